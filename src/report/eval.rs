//! The figures of evals, for a terminal.

use std::fmt::Write as _;

use super::line;
use super::matrix::blank_table;
use super::style::quote_block;
use crate::base::diagnostic::{clip, count};
use crate::tools::eval::{
    CaseRollup, Conditions, Cost, History, JudgedTrial, Rates, Rollup, Stretch, Tally,
};

pub(super) fn percent(share: Option<f64>) -> String {
    share.map_or("n/a".to_owned(), |share| format!("{:.0}%", share * 100.0))
}

/// The newest run of `history`, and how each of its evals differs from its own last run.
pub fn rollup(history: &History) -> String {
    let Some(run) = history.runs.last() else { return String::new() };
    let has_arm = run.cases.iter().any(|case| case.without_plugin.is_some());
    let of_arm = ["without the plugin", "the plugin makes"].into_iter().filter(|_| has_arm);
    let headings =
        ["eval", "passed", "completed", "rubric"].into_iter().chain(of_arm).chain(["cost", ""]);
    let mut table = blank_table(headings.map(str::to_owned));
    for case in &run.cases {
        let remark = match case.capability {
            _ if history.is_ready_to_graduate(&case.name) => "ready to graduate",
            true => "capability",
            false => "",
        };
        let Tally { trials, completed, rubric, .. } = case.tally;
        let own = [
            line(&case.name),
            passed(case.tally),
            format!("{completed} of {trials}"),
            percent(rubric),
        ];
        let of_arm = difference(case).into_iter().filter(|_| has_arm);
        table.add_row(
            own.into_iter().chain(of_arm).chain([case.cost.to_string(), remark.to_owned()]),
        );
    }
    let (pass_at_k, pass_all) = (percent(run.rates.pass_at_k), percent(run.rates.pass_all));
    let mut text = format!(
        "\n{table}\npass@k {pass_at_k}, pass^k {pass_all}, over-blocking {}, cost {}\n{}",
        run.overblocking,
        run.cost,
        estimate_note(run.cost)
    );
    let inconclusive = run.cases.iter().filter(|case| !case.tally.is_conclusive()).count();
    if inconclusive > 0 {
        let _ = writeln!(text, "The rates leave out {}.", count(inconclusive, "inconclusive eval"));
    }
    if let (Some(turns), Some(calls), Some(milliseconds)) =
        (run.mean_turns, run.mean_tool_calls, run.mean_duration_ms)
    {
        let seconds = milliseconds / 1000.0;
        let _ = writeln!(
            text,
            "A trial took {turns:.1} turns, {calls:.1} tool calls and {seconds:.1}s on average."
        );
    }
    text + &String::from_iter(history.stretches().iter().map(|stretch| change(stretch, run)))
}

fn passed(tally: Tally) -> String {
    format!("{} of {}", tally.passed, tally.completed)
}

fn difference(case: &CaseRollup) -> [String; 2] {
    let Some(without) = case.without_plugin else { return Default::default() };
    let points = case
        .tally
        .pass_rate()
        .zip(without.pass_rate())
        .map(|(with, without)| (with - without) * 100.0);
    [passed(without), points.map_or("n/a".to_owned(), |points| format!("{points:+.0} points"))]
}

pub(super) fn estimate_note(cost: Cost) -> &'static str {
    let note =
        "~ marks an estimate: a session that did not tell its cost counts at its whole budget.\n";
    if cost.is_estimate { note } else { "" }
}

fn change(Stretch { before, pairs }: &Stretch<'_>, run: &Rollup) -> String {
    let is_all = pairs.len() == run.cases.len() && pairs.len() == before.cases.len();
    let scope = if is_all {
        String::new()
    } else {
        format!(", for {} of both runs", count(pairs.len(), "eval"))
    };
    let mut text = format!("\nSince {}{scope}:\n", line(&before.run));

    let [old, new] = [0, 1].map(|side| Rates::of(pairs.iter().map(|pair| pair[side].tally)));
    let [k_was, k_is, all_was, all_is] =
        [old.pass_at_k, new.pass_at_k, old.pass_all, new.pass_all].map(percent);
    let _ = writeln!(text, "  pass@k {k_was} -> {k_is}, pass^k {all_was} -> {all_is}");
    if !run.rejudged {
        let [old, new] = [0, 1]
            .map(|side| pairs.iter().fold(Cost::default(), |sum, pair| sum + pair[side].cost));
        let _ = writeln!(text, "  cost {old} -> {new}");
    }
    for [old, new] in pairs
        .iter()
        .filter(|[old, new]| (old.status, old.tally.rubric) != (new.status, new.tally.rubric))
    {
        let rubrics = [old.tally.rubric, new.tally.rubric];
        let rubric = if rubrics == [None; 2] {
            String::new()
        } else {
            format!(", rubric {}", rubrics.map(percent).join(" -> "))
        };
        let _ = writeln!(text, "  {}: {} -> {}{rubric}", line(&new.name), old.status, new.status);
    }
    if pairs.iter().any(|pair| pair.iter().all(|case| case.tally.rubric.is_some())) {
        if before.judge_model != run.judge_model {
            let _ = writeln!(
                text,
                "  judge {} -> {}",
                line(&before.judge_model),
                line(&run.judge_model)
            );
        }
        if differs(&before.judge_endpoint_hash, &run.judge_endpoint_hash) == Some(true)
            && run.rejudged
        {
            text += "  The judge's endpoint has changed.\n";
        }
    }
    if run.rejudged {
        return text
            + "  The trials are the same, so any change comes from the judge or the cases.\n";
    }
    text + &changed_conditions(&before.conditions, &run.conditions)
}

/// `None` where one of the two is not known.
fn differs(old: &Option<String>, new: &Option<String>) -> Option<bool> {
    Some(old.as_ref()? != new.as_ref()?)
}

pub(super) fn changed_conditions(before: &Conditions, now: &Conditions) -> String {
    let mut text = String::new();
    if let Some((old, new)) =
        before.model.as_ref().zip(now.model.as_ref()).filter(|(old, new)| old != new)
    {
        let _ = writeln!(text, "  model {} -> {}", line(old), line(new));
    }
    if differs(&before.endpoint_hash, &now.endpoint_hash) == Some(true) {
        text += "  The endpoint has changed.\n";
    }
    text + match differs(&before.plugin_hash, &now.plugin_hash) {
        Some(true) => "  The plugin has changed.\n",
        Some(false) => {
            "  The plugin is unchanged, so any drift comes from the model, the judge or the cases.\n"
        }
        None => "",
    }
}

/// The judge's verdicts on at most `most` trials, spread over the evals.
pub fn sample(mut trials: Vec<JudgedTrial>, most: usize) -> String {
    trials.retain(|trial| !trial.grades.is_empty());
    trials.sort_by_key(|trial| trial.number);
    let mut text = String::new();
    for trial in trials.iter().take(most) {
        let _ = write!(
            text,
            "\n{}: the agent said\n{}",
            line(&trial.eval),
            quote_block(&clip(&trial.output, 2000))
        );
        for grade in &trial.grades {
            let statement = if grade.text.is_empty() {
                format!("statement {}", grade.statement)
            } else {
                line(&grade.text)
            };
            let _ = writeln!(
                text,
                "   {}: {statement} ({})",
                grade.verdict.name(),
                line(&grade.reason)
            );
        }
    }
    text
}
