//! Markdown for a job summary or a comment on a pull request.

use super::budget::excerpt;
use super::causes::by_cause;
use super::data::Report;
use super::failures::{invalid_cases, of_group};
use super::grid::{Grid, Line};
use super::style::plain;
use super::{Length, summary};
use crate::base::diagnostic::{clip, printable};
use crate::checks::Status;

/// GitHub takes 65,536 characters in a comment. The rest is room for the notes that say what was cut.
const LIMIT: usize = 64_000;
const LONGEST_FAILURE: usize = 6_000;

pub fn markdown(report: &Report, shows_all: bool) -> String {
    let grid = Grid::of(report);
    let mut page =
        format!("## {}\n\n{}\n", escape(&grid.title()), escape(plain(&summary(report)).trim_end()));
    add_matrix(&mut page, &grid, shows_all);
    for (heading, entries) in
        report.since_baseline.iter().flat_map(|comparison| comparison.sections())
    {
        let items = entries.iter().map(|entry| format!("- {}\n", escape(&entry.to_string())));
        let up_to = (page.len() + LIMIT / 32).min(LIMIT * 5 / 8);
        section(&mut page, heading, items.collect(), up_to);
    }
    let failure = |title: &str, text: &str| {
        let text = excerpt(
            plain(text).trim_end(),
            LONGEST_FAILURE,
            "the terminal and the HTML report have more",
        );
        format!("**{}**\n\n{}\n", escape(title), fenced(&text))
    };
    let invalid = Some(invalid_cases(report))
        .filter(|text| !text.is_empty())
        .map(|text| failure("What does not compile", &text));
    let failures = by_cause(report)
        .into_iter()
        .map(|group| failure(&grid.name(group[0]), &of_group(&grid, &group, Length::Excerpt)));
    section(&mut page, "Failures", invalid.into_iter().chain(failures).collect(), LIMIT * 7 / 8);
    let doubts = report.open_doubts().map(|(case, doubt)| {
        let name = case.map(|case| escape(&grid.name(case)) + ": ").unwrap_or_default();
        format!("- ⚠️ {name}{}\n", escape(&doubt.to_string()))
    });
    section(&mut page, "Doubts", doubts.collect(), LIMIT * 15 / 16);
    section(
        &mut page,
        "Expected failures",
        grid.reason_lines()
            .map(|(cell, reason)| format!("- {}: {}\n", escape(&cell), escape(&reason)))
            .collect(),
        LIMIT,
    );
    page
}

fn add_matrix(page: &mut String, grid: &Grid<'_>, shows_all: bool) {
    let is_red = |row: &Line| row.cells.iter().any(|(status, _)| status.is_red());
    let mut sheets: Vec<_> =
        grid.sheets().into_iter().map(|sheet| (grid.lines(&sheet, shows_all), sheet)).collect();
    // Where not all fit, it is the green rows that go.
    if sheets.iter().flat_map(|(lines, _)| lines).map(|row| row_text(row).len()).sum::<usize>()
        > LIMIT / 16
    {
        sheets.sort_by_key(|(lines, _)| !lines.iter().any(is_red));
        for (lines, _) in &mut sheets {
            lines.sort_by_key(|row| !is_red(row));
        }
    }
    let red = sheets.iter().flat_map(|(lines, _)| lines).filter(|row| is_red(row));
    let of_red: usize = red.map(|row| row_text(row).len()).sum();
    // Green rows leave most of the room to the failures, if there are any.
    let up_to = if of_red > 0 { (of_red + LIMIT / 8).min(LIMIT / 2) } else { LIMIT / 2 };
    let mut rows = Vec::new();
    for (lines, sheet) in sheets {
        let headings: String = sheet
            .columns
            .iter()
            .map(|column| format!(" {} |", escape(&column.heading())))
            .collect();
        let corner = if grid.has_many_suites { escape(sheet.name) } else { "case".to_owned() };
        let mut head =
            format!("\n| {corner} |{headings}\n|---|{}\n", "---|".repeat(sheet.columns.len()));
        rows.extend(lines.iter().map(|row| std::mem::take(&mut head) + &row_text(row)));
    }
    append(page, rows, up_to, "rows");
}

fn row_text(row: &Line) -> String {
    let cells = row.cells.iter().map(|(status, label)| {
        let sign = match status {
            Status::NotCovered => "",
            Status::Pass => "✅ ",
            Status::ExpectedFail => "🟡 ",
            Status::UnexpectedPass | Status::Fail | Status::Error => "❌ ",
        };
        format!(" {sign}{} |", escape(label))
    });
    format!("| {} |{}\n", escape(&row.name), cells.collect::<String>())
}

fn section(page: &mut String, heading: &str, items: Vec<String>, up_to: usize) {
    if !items.is_empty() {
        *page += &format!("\n### {heading}\n\n");
        append(page, items, up_to, "entries");
    }
}

/// Adds items while the page stays within `up_to` bytes, and then says how many it left out.
fn append(page: &mut String, items: Vec<String>, up_to: usize, noun: &str) {
    for (added, item) in items.iter().enumerate() {
        if page.len() + item.len() > up_to {
            *page += &format!(
                "\n_{} more {noun} do not fit here; the JSON and HTML reports have them._\n",
                items.len() - added
            );
            return;
        }
        *page += item;
    }
}

/// `text` on one line, with no markup, link, mention or emoji code left in it.
pub(super) fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in printable(&clip(text, 500)).chars() {
        match c {
            '\n' | '\t' => escaped.push(' '),
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            // GitHub finds mentions after it has resolved escapes, so only a break in the word stops one.
            '@' => escaped += "@&#8203;",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '!' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}

/// A code block whose fence is longer than any run of backticks in it.
pub(super) fn fenced(text: &str) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}text\n{text}\n{fence}\n")
}
