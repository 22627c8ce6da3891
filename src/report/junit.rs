//! JUnit XML: one test case for each case and covered surface.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::failures::of_cell;
use super::style::plain;
use crate::diagnostic::printable;
use crate::outcome::{CaseReport, Cell, DoubtReport, Report, Status, Surface};

pub fn junit(report: &Report) -> String {
    let mut by_suite: Vec<&CaseReport> = report.cases.iter().collect();
    by_suite.sort_by_key(|case| (&case.suite, &case.target));
    let has_many_targets =
        by_suite.array_windows().any(|[a, b]| a.suite == b.suite && a.target != b.target);
    let mut xml = quick_junit::Report::new("gateproof");
    xml.set_time(Duration::from_millis(report.duration_ms));
    for cases in by_suite.chunk_by(|a, b| (&a.suite, &a.target) == (&b.suite, &b.target)) {
        let target = cases[0]
            .target
            .as_ref()
            .filter(|_| has_many_targets)
            .map(|target| format!(" [{target}]"));
        let name = cases[0].suite.clone() + &target.unwrap_or_default();
        let mut suite = TestSuite::new(text(&name));
        for case in cases {
            let covered =
                case.surfaces.iter().filter(|(_, cell)| cell.status != Status::NotCovered);
            suite.add_test_cases(
                covered.map(|(surface, cell)| test_case(&name, case, *surface, cell)),
            );
        }
        if let Some(doubts) = warnings(report.doubts.iter()) {
            suite.set_system_err(doubts);
        }
        xml.add_test_suite(suite);
    }
    // Writing to a string cannot fail.
    xml.to_string().unwrap_or_default()
}

fn test_case(suite: &str, case: &CaseReport, surface: Surface, cell: &Cell) -> TestCase {
    let mut status = match cell.status {
        Status::NotCovered | Status::Pass => TestCaseStatus::success(),
        Status::ExpectedFail => TestCaseStatus::skipped(),
        Status::Fail | Status::UnexpectedPass => {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        }
        Status::Error => TestCaseStatus::non_success(NonSuccessKind::Error),
    };
    if cell.status == Status::ExpectedFail {
        status.set_message(text(
            &cell
                .reasons()
                .iter()
                .map(|xfail| xfail.reason.as_str())
                .collect::<Vec<_>>()
                .join("; "),
        ));
    } else if cell.status.is_red() {
        let problems = cell
            .assertions
            .iter()
            .filter(|one| one.status == cell.status)
            .filter_map(|one| one.problem.as_deref());
        let first = problems.chain(&case.invalid).next().map(|problem| problem.message.as_str());
        status
            .set_message(text(first.unwrap_or_default()))
            .set_type(cell.status.to_string())
            .set_description(text(&plain(&of_cell(&case.name, case, surface))));
    }
    let milliseconds = case
        .commands
        .iter()
        .filter(|command| command.surface == Some(surface))
        .fold(0, |sum, command| command.duration_ms.saturating_add(sum));
    let mut test = TestCase::new(text(&format!("{} {surface}", case.label())), status);
    test.set_classname(text(suite)).set_time(Duration::from_millis(milliseconds));
    if let Some(doubts) =
        warnings(case.doubts.iter().filter(|doubt| doubt.surface == Some(surface)))
    {
        test.set_system_err(doubts);
    }
    test
}

fn warnings<'a>(doubts: impl Iterator<Item = &'a DoubtReport>) -> Option<String> {
    let lines: String =
        doubts.filter(|doubt| !doubt.fails).map(|doubt| format!("warning: {doubt}\n")).collect();
    if lines.is_empty() { None } else { Some(text(&lines)) }
}

/// XML cannot hold most control characters, and the writer would drop a tab without a trace.
fn text(raw: &str) -> String {
    printable(raw).replace('\t', "\\t")
}
