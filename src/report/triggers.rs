//! The figures of a corpus of queries, for a terminal.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use super::eval::{changed_conditions, estimate_note, percent};
use super::line;
use super::matrix::blank_table;
use crate::base::diagnostic::{clip, count};
use crate::tools::eval::triggers::{Gaps, Metrics, Query, TriggerHistory, Triggers};

pub fn triggers(triggers: &Triggers) -> String {
    let mut text = String::new();
    for query in triggers.queries.iter().filter(|query| !query.is_correct()) {
        let (kind, seen) = if query.is_conclusive() {
            ("wrong", query.fired.join(", "))
        } else {
            ("inconclusive", query.died.join("; "))
        };
        let _ = writeln!(
            text,
            "{kind}: {}",
            line(&format!("{:?} is for {}: {seen}", clip(&query.query, 200), query.owner))
        );
        let _ = writeln!(text, "  its trials are kept in {}", line(&query.kept_in));
    }
    let fired: BTreeSet<_> =
        triggers.confusion.iter().flat_map(|(owner, row)| row.keys().chain([owner])).collect();
    let mut table = blank_table(
        ["owner \\ fired".to_owned()].into_iter().chain(fired.iter().map(|name| line(name))),
    );
    for (owner, row) in &triggers.confusion {
        table.add_row(
            [line(owner)]
                .into_iter()
                .chain(fired.iter().map(|name| row.get(*name).unwrap_or(&0).to_string())),
        );
    }
    let clis = String::from_iter(triggers.agent_clis.iter().map(|cli| line(&format!(" of {cli}"))));
    let metrics = &triggers.metrics;
    let [activation, accuracy, false_positive, pass_all] =
        [metrics.activation, metrics.accuracy, metrics.false_positive, metrics.pass_all]
            .map(percent);
    format!(
        "{text}Confusion matrix, in trials{clis}\n{table}\nactivation {activation}, accuracy {accuracy}, false positives {false_positive}, pass^k {pass_all}, cost {}\n{}",
        triggers.cost,
        estimate_note(triggers.cost)
    )
}

/// How the queries of the newest run fare, beside the last run that had any of them.
pub fn change(history: &TriggerHistory) -> String {
    let (Some(run), Some((before, pairs))) = (history.runs.last(), history.comparable()) else {
        return String::new();
    };
    let mut text = format!(
        "\nSince {}, for {} of both runs:\n",
        line(&before.run),
        count(pairs.len(), "query")
    );
    let [old, new] = [0, 1].map(|side| Metrics::of(pairs.iter().map(|pair| pair[side])));
    let moved =
        |of: fn(&Metrics) -> Option<f64>| format!("{} -> {}", percent(of(&old)), percent(of(&new)));
    let _ = writeln!(
        text,
        "  activation {}, accuracy {}, false positives {}",
        moved(|all| all.activation),
        moved(|all| all.accuracy),
        moved(|all| all.false_positive)
    );
    let word = |query: &Query| if query.is_correct() { "right" } else { "wrong" };
    for [old, new] in pairs.iter().filter(|[old, new]| word(old) != word(new)) {
        let _ = writeln!(text, "  {}: {} -> {}", quoted(&new.query), word(old), word(new));
    }
    text + &changed_conditions(&before.conditions, &run.conditions)
}

pub fn gaps(gaps: &Gaps) -> String {
    let unasked = gaps
        .owners_without_query
        .iter()
        .map(|owner| format!("warning: no query is for `{}`\n", line(owner)));
    let repeated = gaps
        .repeated_queries
        .iter()
        .map(|query| format!("warning: {} is there twice\n", quoted(query)));
    let conflicting = gaps
        .conflicting_queries
        .iter()
        .map(|query| format!("error: {} has two owners\n", quoted(query)));
    String::from_iter(unasked.chain(repeated).chain(conflicting))
        + &format!("The corpus has {}.\n", count(gaps.queries, "query"))
}

fn quoted(query: &str) -> String {
    line(&format!("{:?}", clip(query, 200)))
}
