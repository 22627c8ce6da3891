//! The matrix as a grid and as lines, and the summary under it.

use std::collections::BTreeSet;
use std::fmt::Write as _;

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{Attribute, Cell, Color, Table};

use super::Names;
use super::style::{self, line};
use crate::diagnostic::count;
use crate::outcome::{CaseReport, Report, Status, Surface};

pub fn table(report: &Report) -> String {
    let (names, surfaces) = (Names::of(report), report.surfaces());
    let mut table = Table::new();
    table.load_style(UTF8_FULL_CONDENSED).force_no_tty().enforce_styling().style_text_only();
    table
        .set_header(["case".to_owned()].into_iter().chain(surfaces.iter().map(Surface::to_string)));
    let mut reasons = String::new();
    for case in &report.cases {
        let name = line(&names.case(case));
        table.add_row(
            [Cell::new(&name)]
                .into_iter()
                .chain(surfaces.iter().map(|surface| cell(case.status_of(*surface)))),
        );
        for (surface, cell) in &case.surfaces {
            for xfail in cell.reasons() {
                let issue =
                    xfail.issue.as_ref().map(|issue| format!(" ({issue})")).unwrap_or_default();
                let _ = writeln!(
                    reasons,
                    "  {name}, {surface}: {}",
                    line(&format!("{}{issue}", xfail.reason))
                );
            }
        }
    }
    let heading = if reasons.is_empty() { "" } else { "\nExpected failures:\n" };
    format!("{}\n{table}\n{heading}{reasons}", line(&title(report)))
}

/// "Gate conformance", with the targets that were held to it.
pub fn title(report: &Report) -> String {
    let targets: BTreeSet<_> =
        report.cases.iter().filter_map(|case| case.target.as_ref()).collect();
    let targets: Vec<_> = targets.iter().map(ToString::to_string).collect();
    if targets.is_empty() {
        "Gate conformance".to_owned()
    } else {
        format!("Gate conformance: {}", targets.join(", "))
    }
}

fn cell(status: Status) -> Cell {
    let cell = Cell::new(status);
    match status {
        Status::NotCovered => cell.add_attribute(Attribute::Dim),
        Status::Pass => cell.fg(Color::Green),
        Status::ExpectedFail => cell.fg(Color::Yellow),
        Status::UnexpectedPass => cell.fg(Color::Magenta).add_attribute(Attribute::Bold),
        Status::Fail | Status::Error => cell.fg(Color::Red).add_attribute(Attribute::Bold),
    }
}

/// One line for each case and surface, in the layout of neokapi's own harness.
pub fn lines(report: &Report) -> String {
    let names = Names::of(report);
    let mut text = "Gate conformance\n".to_owned();
    for case in &report.cases {
        for surface in case.surfaces.keys() {
            let _ = writeln!(
                text,
                "  {:<31} {surface:<8} {}",
                line(&names.case(case)),
                status_with_reasons(case, *surface)
            );
        }
    }
    text
}

fn status_with_reasons(case: &CaseReport, surface: Surface) -> String {
    match (case.status_of(surface), case.surfaces.get(&surface)) {
        (status @ Status::ExpectedFail, Some(cell)) => {
            let reasons: Vec<_> = cell.reasons().iter().map(|xfail| line(&xfail.reason)).collect();
            format!("{status}: {}", reasons.join("; "))
        }
        (status, _) => status.to_string(),
    }
}

pub fn summary(report: &Report) -> String {
    let counts = report
        .summary
        .by_status()
        .into_iter()
        .filter(|(status, number)| *number > 0 || *status == Status::Pass);
    let parts: Vec<_> = counts
        .map(|(status, number)| format!("{0}{number} {status}{0:#}", style::of(status)))
        .collect();
    let interrupted = if report.interrupted.is_some() { ", interrupted" } else { "" };
    format!(
        "{}: {} ({:.2}s{interrupted})\n",
        count(report.summary.cases, "case"),
        parts.join(", "),
        report.duration_ms as f64 / 1000.0
    )
}
