//! The one place where results become a report.

mod cells;
mod extra;
mod premises;

use std::time::Duration;

use cells::Builder;

use super::data::{CaseReport, Report};
use crate::case::Case;
use crate::case::source::FoundCase;
use crate::engine::{CaseResult, Results, Trial, Warning};
use crate::workspace;
use crate::workspace::{Interrupt, shell_word};

pub fn of_run(
    cases: Vec<CaseReport>,
    warnings: &[Warning],
    interrupted: Option<Interrupt>,
    elapsed: Duration,
) -> Report {
    Report {
        interrupted,
        uncontained: workspace::obstacle().map(str::to_owned),
        duration_ms: elapsed.as_millis() as u64,
        warnings: warnings.iter().map(Warning::to_string).collect(),
        ..Report::of(cases)
    }
}

/// `rerun_flags` are the shell words that a command needs to run the case in the same way.
pub fn of_case(entry: &FoundCase, result: &CaseResult, rerun_flags: &[String]) -> CaseReport {
    let mut report = CaseReport {
        suite: entry.suite_name.to_string(),
        name: entry.name.clone(),
        table: entry.source.row().map(|_| entry.directory_name().to_owned()),
        agent: entry.agent,
        file: entry.file().display().to_string(),
        target: result.target.clone(),
        duration_ms: result.elapsed.as_millis() as u64,
        ..CaseReport::default()
    };
    match &result.results {
        Ok(results) => {
            Builder::new(results, entry.source.row()).fill(&mut report);
            report.run_alone = Some(rerun_line(entry, &results.case, rerun_flags));
            report.rerun = report.run_alone.as_ref().filter(|_| is_worth_a_rerun(results)).cloned();
        }
        Err(problems) => report.invalid.clone_from(problems),
    }
    report.settle();
    report
}

fn is_worth_a_rerun(results: &Results) -> bool {
    let is_graded = results.case.eval().is_some_and(|(_, task)| !task.grading.is_capability);
    results.status().is_red() || (is_graded && results.trials.iter().any(Trial::is_red))
}

fn rerun_line(entry: &FoundCase, case: &Case, flags: &[String]) -> String {
    let folder = entry.path();
    let folder =
        shell_word(&format!("{}{folder}", if folder.starts_with('-') { "./" } else { "" }));
    let agent = entry.agent.map(|agent| format!("--as {agent}"));
    let flags: String = agent.iter().chain(flags).map(|flag| format!(" {flag}")).collect();
    match case.eval() {
        Some(_) => format!("gateproof eval {folder}{flags}"),
        None => format!("gateproof run {folder}{flags} --keep"),
    }
}
