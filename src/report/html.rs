//! One self-contained page: the matrix, with each cell opening on its details.

use askama::Template;

use super::failures::{of_cell, transcript};
use super::grid::Grid;
use super::style::plain;
use super::{comparison, notices, summary};
use crate::diagnostic::printable;
use crate::outcome::{AssertionReport, CaseReport, Cell, Report, Status, Surface};

#[derive(Template)]
#[template(path = "page.html")]
struct Page {
    title: String,
    summary: String,
    notices: String,
    headings: Vec<String>,
    rows: Vec<RowView>,
}

struct RowView {
    name: String,
    /// What the filter looks in.
    words: String,
    description: String,
    status: String,
    cells: Vec<Option<CellView>>,
}

struct CellView {
    heading: String,
    status: String,
    label: String,
    assertions: Vec<AssertionView>,
    /// Lines, each with its class.
    failures: Vec<(&'static str, String)>,
    transcript: String,
}

struct AssertionView {
    status: String,
    place: String,
    key: String,
    line: usize,
    remark: String,
    diff: Vec<(&'static str, String)>,
}

pub fn html(report: &Report) -> String {
    let grid = Grid::of(report);
    let columns = grid.columns();
    let rows = grid.rows().into_iter().map(|row| {
        let cases = || row.cells.iter().flatten().map(|(case, _)| *case);
        let first = cases().next();
        let cells = row.cells.iter().zip(&columns).map(|(cell, column)| {
            cell.filter(|(_, cell)| cell.status != Status::NotCovered)
                .map(|(case, cell)| cell_view(&grid.name(case), case, column.surface, cell))
        });
        RowView {
            words: safe(&format!(
                "{} {}",
                row.name,
                first.map(|case| case.tags.join(" ")).unwrap_or_default()
            ))
            .to_lowercase(),
            description: safe(
                first.and_then(|case| case.description.as_deref()).unwrap_or_default(),
            ),
            status: cases().map(|case| case.status).max().unwrap_or_default().to_string(),
            cells: cells.collect(),
            name: safe(&row.name),
        }
    });
    let page = Page {
        title: safe(&grid.title()),
        summary: plain(&summary(report)),
        notices: plain(&(comparison(report) + &notices(report))),
        headings: columns.iter().map(|column| safe(&column.heading())).collect(),
        rows: rows.collect(),
    };
    // Rendering into a string cannot fail.
    page.render().unwrap_or_default()
}

fn cell_view(name: &str, case: &CaseReport, surface: Surface, cell: &Cell) -> CellView {
    let commands =
        case.commands.iter().filter(|command| command.surface.is_none_or(|own| own == surface));
    CellView {
        heading: safe(&format!("{name}: {surface}")),
        status: cell.status.to_string(),
        label: safe(&cell.label()),
        assertions: cell.assertions.iter().map(assertion_view).collect(),
        failures: coloured(&plain(&of_cell(name, case, surface)), "   │ "),
        transcript: plain(&commands.map(transcript).collect::<String>()),
    }
}

fn assertion_view(one: &AssertionReport) -> AssertionView {
    let reason = one.xfail.as_ref().map(|xfail| format!("xfail: {}", xfail.reason));
    let remarks: Vec<_> = one
        .variation
        .map(|variation| variation.to_string())
        .into_iter()
        .chain(one.problem.as_ref().map(|problem| problem.message.clone()))
        .chain(reason)
        .collect();
    AssertionView {
        status: one.status.to_string(),
        place: safe(&format!("{} {}", one.stage, one.subject)),
        key: safe(&one.key),
        line: one.line,
        remark: safe(&remarks.join("; ")),
        // A red assertion's diff is shown with its failure.
        diff: coloured(
            &safe(one.diff.as_deref().filter(|_| !one.status.is_red()).unwrap_or_default()),
            "",
        ),
    }
}

fn coloured(text: &str, gutter: &str) -> Vec<(&'static str, String)> {
    let class = |line: &str| match line.strip_prefix(gutter).and_then(|rest| rest.chars().next()) {
        Some('+') => "added",
        Some('-') => "removed",
        _ => "",
    };
    text.trim_end().lines().map(|line| (class(line), line.to_owned())).collect()
}

/// The template escapes markup; this spells out what a browser would drop or reorder.
fn safe(text: &str) -> String {
    printable(text).into_owned()
}
