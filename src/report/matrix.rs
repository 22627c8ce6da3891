//! The matrix for a terminal: as a grid, as lines, and the summary under it.

use std::fmt::Write as _;

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{Attribute, Cell, Color, Table};

use super::grid::Grid;
use super::style::{self, line};
use crate::diagnostic::count;
use crate::outcome::{Report, Status};

/// An empty table in the style of all of ours.
pub fn blank_table(header: impl IntoIterator<Item = String>) -> Table {
    let mut table = Table::new();
    table.load_style(UTF8_FULL_CONDENSED).force_no_tty().enforce_styling().style_text_only();
    table.set_header(header);
    table
}

pub fn table(report: &Report) -> String {
    let grid = Grid::of(report);
    let headings = grid
        .columns()
        .into_iter()
        .map(|column| column.heading().lines().map(line).collect::<Vec<_>>().join("\n"));
    let mut table = blank_table(["case".to_owned()].into_iter().chain(headings));
    for row in grid.rows() {
        let cells = row.cells.iter().map(|cell| {
            cell.map_or_else(
                || painted(Status::NotCovered, &Status::NotCovered.to_string()),
                |(_, cell)| painted(cell.status, &cell.label()),
            )
        });
        table.add_row([Cell::new(line(&row.name))].into_iter().chain(cells));
    }
    let reasons: String = grid
        .reasons()
        .iter()
        .map(|(cell, reason)| format!("  {}: {}\n", line(cell), line(reason)))
        .collect();
    let heading = if reasons.is_empty() { "" } else { "\nExpected failures:\n" };
    format!("{}\n{table}\n{heading}{reasons}", line(&grid.title()))
}

fn painted(status: Status, label: &str) -> Cell {
    let cell = Cell::new(line(label));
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
    let grid = Grid::of(report);
    let mut text = "Gate conformance\n".to_owned();
    for case in &report.cases {
        for (surface, cell) in &case.surfaces {
            let reasons = cell
                .reasons()
                .into_iter()
                .filter(|_| cell.status == Status::ExpectedFail)
                .map(|xfail| xfail.reason.as_str());
            let details = line(
                &cell
                    .remarks
                    .iter()
                    .map(String::as_str)
                    .chain(reasons)
                    .collect::<Vec<_>>()
                    .join("; "),
            );
            let _ = writeln!(
                text,
                "  {:<31} {surface:<8} {}{}{details}",
                line(&grid.name(case)),
                cell.status,
                if details.is_empty() { "" } else { ": " }
            );
        }
    }
    text
}

/// What differs from the baseline, if there is one.
pub fn comparison(report: &Report) -> String {
    let Some(comparison) = &report.since_baseline else { return String::new() };
    let mut text = String::new();
    for (heading, changes) in
        comparison.sections().into_iter().filter(|(_, changes)| !changes.is_empty())
    {
        let _ = writeln!(text, "{heading}:");
        text.extend(changes.iter().map(|one| {
            format!(
                "  {}, {}: {}, was {}\n",
                line(&format!("{}/{}", one.suite, one.label())),
                one.surface,
                one.now,
                one.was
            )
        }));
    }
    if text.is_empty() { "Nothing differs from the baseline.\n\n".to_owned() } else { text + "\n" }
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
    let batched = report.cases.iter().filter(|case| case.batch.is_some()).count();
    let variations = report.cases.iter().map(|case| case.variations.len()).sum();
    let unvaried: usize = report.cases.iter().map(|case| case.unvaried.len()).sum();
    let doubts = report.open_doubts().count();
    let replays = report.cases.iter().filter_map(|case| case.replays);
    let (replayed, blocks) = replays.fold((0, 0), |(replayed, blocks), case| {
        (replayed + case.replayed, blocks + case.replayed + case.not_replayed)
    });
    let remarks = [
        Some(format!("{:.2}s", report.duration_ms as f64 / 1000.0)),
        (batched > 0).then(|| format!("{batched} in batches")),
        (variations > 0).then(|| count(variations, "variation")),
        (unvaried > 0).then(|| format!("{} not applicable", count(unvaried, "variation"))),
        (blocks > 0).then(|| format!("{replayed} of {} replayed", count(blocks, "hook block"))),
        (doubts > 0).then(|| count(doubts, "doubt")),
        report.shard.as_ref().map(|shard| format!("shard {}/{}", shard.index, shard.total)),
        (report.evals_left_out > 0)
            .then(|| format!("{} left out", count(report.evals_left_out, "eval"))),
        report.interrupted.map(|_| "interrupted".to_owned()),
    ];
    format!(
        "{}: {} ({})\n",
        count(report.summary.cases, "case"),
        parts.join(", "),
        remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
    )
}
