//! JUnit XML: one test case for each case and covered surface.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};

use super::budget::Allowance;
use super::data::{CaseReport, Cell, DoubtReport, Report};
use super::failures::of_cell;
use super::style::plain;
use crate::base::diagnostic::{clip, printable};
use crate::checks::{Status, Surface};

/// The bytes that the failures of one run may take.
const ROOM: usize = 5 << 20;
const NO_ROOM: &str = "There is no room for the details; run this case alone.";

pub fn junit(report: &Report) -> String {
    let mut by_suite: Vec<&CaseReport> = report.cases.iter().collect();
    by_suite.sort_by_key(|case| (&case.suite, case.programs()));
    let has_many_targets =
        by_suite.array_windows().any(|[a, b]| a.suite == b.suite && a.programs() != b.programs());
    let mut xml = quick_junit::Report::new("gateproof");
    xml.set_time(Duration::from_millis(report.duration_ms));
    let red = report.cases.iter().flat_map(cells).filter(|(_, cell)| cell.status.is_red());
    let mut room = Allowance::new(ROOM, red.count());
    for cases in by_suite.chunk_by(|a, b| (&a.suite, a.programs()) == (&b.suite, b.programs())) {
        let target = cases[0]
            .programs()
            .label()
            .filter(|_| has_many_targets)
            .map(|target| format!(" [{target}]"));
        let name = cases[0].suite.clone() + &target.unwrap_or_default();
        let mut suite = TestSuite::new(text(&name));
        suite.add_properties(
            cases[0]
                .agent_clis
                .iter()
                .map(|cli| (text(&cli.name), text(cli.version.as_deref().unwrap_or("unknown")))),
        );
        for case in cases {
            suite.add_test_cases(
                cells(case)
                    .map(|(surface, cell)| test_case(&name, case, *surface, cell, &mut room)),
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

/// A case that does not compile is one test.
fn cells(case: &CaseReport) -> impl Iterator<Item = (&Surface, &Cell)> {
    let covered = case.surfaces.iter().filter(|(_, cell)| cell.status != Status::NotCovered);
    covered.take(if case.invalid.is_empty() { usize::MAX } else { 1 })
}

fn test_case(
    suite: &str,
    case: &CaseReport,
    surface: Surface,
    cell: &Cell,
    room: &mut Allowance,
) -> TestCase {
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
            .set_message(text(&clip(first.unwrap_or_default(), 200)))
            .set_type(cell.status.to_string())
            .set_description(
                room.take(|| text(&plain(&of_cell(&case.label(), case, surface))))
                    .unwrap_or_else(|| NO_ROOM.to_owned()),
            );
    }
    let milliseconds = case
        .commands
        .iter()
        .filter(|command| command.surface == Some(surface))
        .fold(0, |sum, command| command.duration_ms.saturating_add(sum));
    let part = if case.invalid.is_empty() { surface.to_string() } else { "compiles".to_owned() };
    let mut test = TestCase::new(text(&format!("{} {part}", case.label())), status);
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
