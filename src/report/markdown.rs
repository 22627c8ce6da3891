//! Markdown for a job summary or a comment on a pull request.

use super::failures::of_case;
use super::grid::{Grid, Row};
use super::style::plain;
use super::{diagnostics, summary};
use crate::diagnostic::{clip, printable};
use crate::outcome::{Report, Status};

/// GitHub takes 65,536 characters in a comment. The rest is room for the notes that say what was cut.
const LIMIT: usize = 64_000;
const LONGEST_FAILURE: usize = 6_000;

pub fn markdown(report: &Report) -> String {
    let grid = Grid::of(report);
    let columns = grid.columns();
    let mut page =
        format!("## {}\n\n{}\n", escape(&grid.title()), escape(plain(&summary(report)).trim_end()))
            + "\n| case |";
    page.extend(columns.iter().map(|column| format!(" {} |", escape(&column.heading()))));
    page += &format!("\n|---|{}\n", "---|".repeat(columns.len()));

    let worst = |row: &Row<'_>| row.cells.iter().flatten().map(|(_, cell)| cell.status).max();
    let mut rows: Vec<_> = grid.rows().iter().map(|row| (worst(row), row_text(row))).collect();
    // Where not all fit, it is the passing rows that go.
    if rows.iter().map(|(_, text)| text.len()).sum::<usize>() > LIMIT / 2 {
        rows.sort_by_key(|(status, _)| std::cmp::Reverse(*status));
    }
    append(&mut page, rows.into_iter().map(|(_, text)| text).collect(), LIMIT / 2, "rows");

    for (heading, changes) in
        report.since_baseline.iter().flat_map(|comparison| comparison.sections())
    {
        let items = changes.iter().map(|one| {
            format!("- {}, {}: {}, was {}\n", escape(&one.label()), one.surface, one.now, one.was)
        });
        section(&mut page, heading, items.collect(), LIMIT * 5 / 8);
    }
    let failures = report.cases.iter().filter(|case| case.status.is_red()).map(|case| {
        let text = plain(&(diagnostics(&case.invalid) + &of_case(&grid.name(case), case)));
        format!(
            "**{}**\n\n{}\n",
            escape(&grid.name(case)),
            fenced(&clip(text.trim_end(), LONGEST_FAILURE))
        )
    });
    section(&mut page, "Failures", failures.collect(), LIMIT * 7 / 8);
    let doubts = report.open_doubts().map(|(case, doubt)| {
        let name = case.map(|case| escape(&grid.name(case)) + ": ").unwrap_or_default();
        format!("- ⚠️ {name}{}\n", escape(&doubt.to_string()))
    });
    section(&mut page, "Doubts", doubts.collect(), LIMIT * 15 / 16);
    section(
        &mut page,
        "Expected failures",
        grid.reasons()
            .iter()
            .map(|(cell, reason)| format!("- {}: {}\n", escape(cell), escape(reason)))
            .collect(),
        LIMIT,
    );
    page
}

fn row_text(row: &Row<'_>) -> String {
    let cells = row.cells.iter().map(|cell| {
        let (status, label) = cell
            .map_or((Status::NotCovered, Status::NotCovered.to_string()), |(_, cell)| {
                (cell.status, cell.label())
            });
        let sign = match status {
            Status::NotCovered => "",
            Status::Pass => "✅ ",
            Status::ExpectedFail => "🟡 ",
            Status::UnexpectedPass | Status::Fail | Status::Error => "❌ ",
        };
        format!(" {sign}{} |", escape(&label))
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
