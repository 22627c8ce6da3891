//! The figures of evals and triggers, for a terminal.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use super::line;
use super::matrix::blank_table;
use super::style::quote_block;
use crate::diagnostic::clip;
use crate::eval::triggers::Triggers;
use crate::eval::{History, Outcome, Rollup};

fn percent(share: Option<f64>) -> String {
    share.map_or("n/a".to_owned(), |share| format!("{:.0}%", share * 100.0))
}

/// The newest run of `history`, and how it differs from the one before.
pub fn rollup(history: &History) -> String {
    let Some((run, earlier)) = history.runs.split_last() else { return String::new() };
    let mut table =
        blank_table(["eval", "passed", "completed", "rubric", "cost", ""].map(str::to_owned));
    for case in &run.cases {
        let remark = if history.is_ready_to_graduate(&case.name) {
            "ready to graduate"
        } else if case.capability {
            "capability"
        } else {
            ""
        };
        let (passed, completed) = (
            format!("{} of {}", case.passed, case.completed),
            format!("{} of {}", case.completed, case.trials),
        );
        table.add_row([
            line(&case.name),
            passed,
            completed,
            percent(case.rubric),
            format!("${:.2}", case.cost_usd),
            remark.to_owned(),
        ]);
    }
    let mut text = format!(
        "\n{table}\npass@k {}, pass^k {}, over-blocking {}, cost ${:.2}\n",
        percent(run.pass_at_k),
        percent(run.pass_all),
        run.overblocking,
        run.cost_usd
    );
    if let (Some(turns), Some(calls), Some(milliseconds)) =
        (run.mean_turns, run.mean_tool_calls, run.mean_duration_ms)
    {
        let _ = writeln!(
            text,
            "A trial took {turns:.1} turns, {calls:.1} tool calls and {:.1}s on average.",
            milliseconds / 1000.0
        );
    }
    text + &earlier
        .iter()
        .rfind(|before| !before.interrupted)
        .map(|before| change(before, run))
        .unwrap_or_default()
}

fn change(before: &Rollup, run: &Rollup) -> String {
    let mut text = format!("\nSince {}:\n", line(&before.run));
    let _ = writeln!(
        text,
        "  pass@k {} -> {}, pass^k {} -> {}",
        percent(before.pass_at_k),
        percent(run.pass_at_k),
        percent(before.pass_all),
        percent(run.pass_all)
    );
    let _ = writeln!(text, "  cost ${:.2} -> ${:.2}", before.cost_usd, run.cost_usd);
    for (old, new) in run
        .cases
        .iter()
        .filter_map(|case| Some((before.case(&case.name)?, case)))
        .filter(|(old, new)| (old.status, old.rubric) != (new.status, new.rubric))
    {
        let _ = writeln!(
            text,
            "  {}: {} -> {}, rubric {} -> {}",
            line(&new.name),
            old.status,
            new.status,
            percent(old.rubric),
            percent(new.rubric)
        );
    }
    if before.model != run.model {
        let _ = writeln!(
            text,
            "  model {} -> {}",
            line(before.model.as_deref().unwrap_or("unknown")),
            line(run.model.as_deref().unwrap_or("unknown"))
        );
    }
    text + match &run.plugin_hash {
        Some(_) if run.plugin_hash == before.plugin_hash => {
            "  The plugin is unchanged, so any drift comes from the model, the judge or the cases.\n"
        }
        Some(_) => "  The plugin has changed.\n",
        None => "",
    }
}

/// Up to `most` judged trials, spread over the evals, each with the agent's own result.
pub fn sample(outcomes: &[Outcome], most: usize) -> String {
    let mut judged: Vec<_> = outcomes
        .iter()
        .flat_map(|outcome| {
            outcome.completed.iter().enumerate().map(move |(index, done)| (index, outcome, done))
        })
        .collect();
    judged.retain(|(.., done)| !done.grades.is_empty());
    judged.sort_by_key(|(index, ..)| *index);
    let mut text = String::new();
    for (_, outcome, done) in judged.into_iter().take(most) {
        let _ = write!(
            text,
            "\n{}: the agent said\n{}",
            line(&outcome.name),
            quote_block(&clip(&done.output, 2000))
        );
        for (statement, grade) in outcome.grading.rubric.iter().zip(&done.grades) {
            let _ = writeln!(
                text,
                "   {:?}: {} ({})",
                grade.verdict,
                line(statement),
                line(&grade.reason)
            );
        }
    }
    text
}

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
    let metrics = &triggers.metrics;
    let [activation, accuracy, false_positive, pass_all] =
        [metrics.activation, metrics.accuracy, metrics.false_positive, metrics.pass_all]
            .map(percent);
    format!(
        "{text}Confusion matrix, in trials\n{table}\nactivation {activation}, accuracy {accuracy}, false positives {false_positive}, pass^k {pass_all}, cost ${:.2}\n",
        triggers.cost_usd
    )
}
