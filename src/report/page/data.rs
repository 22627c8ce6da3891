//! What the page's script is given. `report.mjs` declares the same shapes.

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;

use super::details::{Assertion, Command, Details, Shared};
use crate::base::diagnostic::{clip, printable};
use crate::checks::{Status, Surface};
use crate::report::data::{CaseReport, Difference};
use crate::report::grid;
use crate::report::grid::{Grid, Sheet, label};

const MOST_WARNINGS: usize = 2_000;

/// A suite, a row and a column, by their numbers.
type Place = (usize, usize, usize);

#[derive(Serialize)]
pub struct Data {
    counts: Vec<(Status, usize)>,
    suites: Vec<Suite>,
    reasons: Vec<Reason>,
    /// `None` without a baseline.
    changes: Option<Vec<(&'static str, Vec<Mention>)>>,
    warnings: Vec<Mention>,
    rules: Vec<Rule>,
    texts: Vec<String>,
    assertions: Vec<Assertion>,
    commands: Vec<Command>,
}

#[derive(Serialize)]
struct Suite {
    name: String,
    columns: Vec<String>,
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    tags: Vec<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    about: Option<String>,
    /// The rules that it shows at work, for the filter.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    rules: Vec<String>,
    cells: Vec<Option<Cell>>,
}

#[derive(Serialize)]
struct Cell {
    status: Status,
    /// Only if it says more than the status.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
    /// Whether another version has another status here.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    differs: bool,
    #[serde(flatten)]
    details: Details,
}

#[derive(Serialize)]
struct Reason {
    reason: String,
    issue: Option<String>,
    cells: Vec<Place>,
}

#[derive(Serialize)]
struct Mention {
    text: String,
    cell: Option<Place>,
}

/// How many cases make it fire, keep it quiet and fix it.
#[derive(Serialize)]
struct Rule {
    name: String,
    counts: [usize; 3],
}

pub fn of(grid: &Grid<'_>) -> Data {
    let (report, sheets) = (grid.report, grid.sheets());
    let places = Places::of(grid, &sheets);
    let reason = |one: grid::Reason<'_>| Reason {
        reason: safe(&one.xfail.reason),
        issue: one.xfail.issue.as_deref().map(safe),
        cells: one
            .cells
            .iter()
            .filter_map(|(case, surface)| places.of_cell(case, Some(*surface)))
            .collect(),
    };
    let change = |entry: Difference<'_>| Mention {
        text: safe(&entry.to_string()),
        cell: places.of_change(&entry),
    };
    let sections =
        report.since_baseline.as_ref().map(|comparison| comparison.sections().into_iter());
    let mut shared = Shared::default();
    Data {
        counts: report.summary.by_status().into(),
        suites: sheets.iter().map(|sheet| suite(sheet, &mut shared)).collect(),
        reasons: grid.reasons().into_iter().map(reason).collect(),
        changes: sections.map(|all| {
            all.map(|(heading, entries)| (heading, entries.into_iter().map(change).collect()))
                .collect()
        }),
        warnings: warnings(grid, &places),
        rules: rules(grid),
        texts: shared.texts.into_list(),
        assertions: Vec::from_iter(shared.assertions),
        commands: Vec::from_iter(shared.commands),
    }
}

struct Places<'a> {
    grid: &'a Grid<'a>,
    sheets: &'a [Sheet<'a>],
    rows: HashMap<(&'a str, &'a str), (usize, usize)>,
}

impl<'a> Places<'a> {
    fn of(grid: &'a Grid<'a>, sheets: &'a [Sheet<'a>]) -> Self {
        let mut rows = HashMap::new();
        for (suite, sheet) in sheets.iter().enumerate() {
            rows.extend(
                sheet
                    .rows
                    .iter()
                    .enumerate()
                    .map(|(at, row)| ((sheet.name, row.runs[0].name.as_str()), (suite, at))),
            );
        }
        Self { grid, sheets, rows }
    }

    /// The case's cell for `surface`, or else its first.
    fn of_cell(&self, case: &CaseReport, surface: Option<Surface>) -> Option<Place> {
        let &(suite, row) = self.rows.get(&(case.suite.as_str(), case.name.as_str()))?;
        let (sheet, wanted) =
            (&self.sheets[suite], surface.map(|surface| self.grid.column(case, surface)));
        let cells = &sheet.rows[row].cells;
        let exact = sheet
            .columns
            .iter()
            .position(|column| Some(*column) == wanted)
            .filter(|at| cells[*at].is_some());
        let own = || {
            cells.iter().position(|cell| cell.is_some_and(|(shown, _)| std::ptr::eq(shown, case)))
        };
        Some((suite, row, exact.or_else(own)?))
    }

    fn of_change(&self, entry: &Difference<'_>) -> Option<Place> {
        let &(suite, row) =
            self.rows.get(&(entry.case.suite.as_str(), entry.case.name.as_str()))?;
        let is_it = |case: &&CaseReport| {
            let target = case.programs().label();
            case.agent == entry.case.agent
                && (entry.case.target.is_none() || entry.case.target == target)
                && entry.cell.is_none_or(|cell| case.status_of(cell.surface) == cell.now)
        };
        self.of_cell(
            self.sheets[suite].rows[row].runs.iter().find(is_it)?,
            entry.cell.map(|cell| cell.surface),
        )
    }
}

fn suite<'a>(sheet: &Sheet<'a>, shared: &mut Shared<'a>) -> Suite {
    let row = |row: &grid::Row<'a>| {
        let case = &row.runs[0];
        Row {
            name: printable(&case.name).into_owned(),
            table: case.table.as_deref().map(|table| printable(table).into_owned()),
            tags: case.tags.iter().map(|tag| safe(tag)).collect(),
            about: case.description.as_deref().map(safe),
            rules: case.rules.iter().map(|used| safe(&used.rule)).collect(),
            cells: (0..row.cells.len()).map(|column| cell(sheet, row, column, shared)).collect(),
        }
    };
    Suite {
        name: safe(sheet.name),
        columns: sheet.columns.iter().map(|column| safe(&column.heading())).collect(),
        rows: sheet.rows.iter().map(row).collect(),
    }
}

fn cell<'a>(
    sheet: &Sheet<'a>,
    row: &grid::Row<'a>,
    column: usize,
    shared: &mut Shared<'a>,
) -> Option<Cell> {
    let ((case, cell), own) = (row.cells[column]?, sheet.columns[column]);
    let mut versions = sheet
        .columns
        .iter()
        .zip(&row.cells)
        .filter(|(other, _)| (other.surface, other.agent) == (own.surface, own.agent));
    Some(Cell {
        status: cell.status,
        label: Some(safe(&label(case, cell))).filter(|label| *label != cell.status.to_string()),
        differs: versions
            .any(|(_, other)| other.is_some_and(|(_, other)| other.status != cell.status)),
        details: shared.details(case, own.surface, cell),
    })
}

fn warnings(grid: &Grid<'_>, places: &Places<'_>) -> Vec<Mention> {
    let of_run = grid
        .report
        .caveat()
        .into_iter()
        .chain(grid.report.warnings.clone())
        .map(|text| Mention { text: safe(&text), cell: None });
    let of_cases = grid.report.cases.iter().flat_map(|case| {
        let kept = case.workspace.iter().map(|folder| format!("kept in {folder}"));
        let mention = |text: String| Mention {
            text: safe(&format!("{}: {text}", grid.name(case))),
            cell: places.of_cell(case, None),
        };
        case.warnings.iter().cloned().chain(kept).map(mention)
    });
    let mut all = of_run.chain(of_cases);
    let mut shown: Vec<_> = all.by_ref().take(MOST_WARNINGS).collect();
    let more = all.count();
    shown.extend(
        (more > 0)
            .then(|| Mention { text: format!("… and {more} more; --json has them"), cell: None }),
    );
    shown
}

fn rules(grid: &Grid<'_>) -> Vec<Rule> {
    let mut counts = BTreeMap::<_, [usize; 3]>::new();
    for case in &grid.report.cases {
        let target = case.target.as_ref().map(ToString::to_string).unwrap_or_default();
        for used in &case.rules {
            let sums = counts.entry((target.clone(), &used.rule)).or_default();
            sums.iter_mut()
                .zip([used.fires, used.quiet, used.fixed])
                .for_each(|(sum, shows)| *sum += usize::from(shows));
        }
    }
    let has_one_target = counts.first_key_value().map(|(key, _)| key.0.clone())
        == counts.last_key_value().map(|(key, _)| key.0.clone());
    let name = |(target, rule): (String, &String)| {
        safe(&if has_one_target { rule.clone() } else { format!("{rule} ({target})") })
    };
    counts.into_iter().map(|(key, counts)| Rule { name: name(key), counts }).collect()
}

/// The script sets all of it as text; this spells out what a browser would drop or reorder.
fn safe(text: &str) -> String {
    printable(&clip(text, 1_000)).into_owned()
}
