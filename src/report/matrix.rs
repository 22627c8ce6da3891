//! The matrix for a terminal: as a grid, as lines, and the summary under it.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write as _;

use comfy_table::presets::UTF8_FULL_CONDENSED;
use comfy_table::{Attribute, Cell, Color, Table};

use super::budget::first;
use super::data::Report;
use super::failures::MOST_LISTED;
use super::grid::Grid;
use super::style;
use super::style::line;
use crate::base::diagnostic::{clip, count};
use crate::checks::Status;
use crate::engine::HookTimes;

/// The most lines of the grids of one run.
const MOST_LINES: usize = 5_000;

/// An empty table in the style of all of ours.
pub fn blank_table(header: impl IntoIterator<Item = String>) -> Table {
    let mut table = Table::new();
    table.load_style(UTF8_FULL_CONDENSED).force_no_tty().enforce_styling().style_text_only();
    table.set_header(header);
    table
}

/// One grid for each suite, and the reasons of the expected failures.
pub fn table(report: &Report, shows_all: bool) -> String {
    let grid = Grid::of(report);
    let (mut text, mut room) =
        (line(&grid.title()) + "\n", if shows_all { usize::MAX } else { MOST_LINES });
    for sheet in grid.sheets() {
        let headings = sheet
            .columns
            .iter()
            .map(|column| column.heading().lines().map(line).collect::<Vec<_>>().join("\n"));
        let corner = if grid.has_many_suites { line(sheet.name) } else { "case".to_owned() };
        let (mut table, mut lines) =
            (blank_table([corner].into_iter().chain(headings)), grid.lines(&sheet, shows_all));
        let left_out = lines.len().saturating_sub(room);
        if left_out > 0 {
            lines.sort_by_key(|row| !row.cells.iter().any(|(status, _)| status.is_red()));
            lines.truncate(room);
        }
        room -= lines.len();
        for row in lines {
            let cells = row.cells.iter().map(|(status, label)| painted(*status, label));
            table.add_row([Cell::new(line(&clip(&row.name, 120)))].into_iter().chain(cells));
        }
        let _ = writeln!(text, "{table}");
        if left_out > 0 {
            let _ = writeln!(text, "  … and {}; -v shows all", count(left_out, "more row"));
        }
    }
    let reasons = grid
        .reason_lines()
        .map(|(cell, reason)| format!("  {}: {}\n", line(&cell), line(&clip(&reason, 2_000))));
    match first(reasons, MOST_LISTED, "--html and --json have them") {
        none if none.is_empty() => text,
        reasons => format!("{text}\nExpected failures:\n{reasons}"),
    }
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

/// One line for each cell of the matrix, in the layout of neokapi's own harness.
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
    for (heading, entries) in comparison.sections() {
        let lines = entries.iter().map(|entry| format!("  {}\n", line(&entry.to_string())));
        let _ = write!(
            text,
            "{heading}:\n{}",
            first(lines, MOST_LISTED, "--html and --json have them")
        );
    }
    if text.is_empty() { "Nothing differs from the baseline.\n\n".to_owned() } else { text + "\n" }
}

/// The median and the slowest time of each hook.
pub fn hook_times(report: &Report) -> String {
    let mut times = HookTimes::default();
    times.add(report.cases.iter().flat_map(|case| case.hook_times.clone()));
    let lines = times.summary().into_iter().map(|one| format!("  {}\n", line(&one.to_string())));
    match first(lines, MOST_LISTED, "--json has them") {
        none if none.is_empty() => none,
        lines => format!("Hook times:\n{lines}\n"),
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
    let batched = report.cases.iter().filter(|case| case.batch.is_some()).count();
    let variations = report.cases.iter().map(|case| case.variations.len()).sum();
    let unvaried: usize = report.cases.iter().map(|case| case.unvaried.len()).sum();
    let doubts = report.open_doubts().count();
    let replays = report.cases.iter().filter_map(|case| case.replays);
    let (replayed, blocks) = replays.fold((0, 0), |(replayed, blocks), case| {
        (replayed + case.replayed, blocks + case.replayed + case.not_replayed)
    });
    let clis = BTreeSet::from_iter(
        report.cases.iter().flat_map(|case| &case.agent_clis).map(ToString::to_string),
    );
    let remarks = [
        Some(format!("{:.2}s", report.duration_ms as f64 / 1000.0)),
        (!clis.is_empty()).then(|| line(&format!("in {}", Vec::from_iter(clis).join(" and ")))),
        (batched > 0).then(|| format!("{batched} in batches")),
        why_alone(report),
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
        "{}{}: {} ({})\n",
        report.caveat().map(|text| line(&text) + "\n").unwrap_or_default(),
        count(report.summary.cases, "case"),
        parts.join(", "),
        remarks.into_iter().flatten().collect::<Vec<_>>().join(", ")
    )
}

fn why_alone(report: &Report) -> Option<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for why in report.cases.iter().filter_map(|case| case.alone) {
        *counts.entry(why).or_default() += 1;
    }
    let parts = Vec::from_iter(counts.iter().map(|(why, rows)| format!("{rows} alone {why}")));
    (!parts.is_empty()).then(|| parts.join(", "))
}
