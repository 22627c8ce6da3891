//! The matrix as suites of rows and columns, which every format lays out in its own way.

use std::collections::{BTreeMap, BTreeSet};

use super::data::{CaseReport, Cell, Programs, Report, XfailReport};
use crate::agents::AgentKind;
use crate::base::diagnostic::count;
use crate::checks::{Status, Surface};

/// Beside other suites, a green one with more lines than this is folded into one.
const LONG_SUITE: usize = 25;

pub struct Grid<'a> {
    pub report: &'a Report,
    pub has_many_suites: bool,
    /// Whether some case ran against more than one target, so that targets are columns.
    is_side_by_side: bool,
    /// Whether any agent's part but Claude Code's was played, so that agents are named.
    has_agents: bool,
}

/// One suite, with the columns that it uses.
pub struct Sheet<'a> {
    pub name: &'a str,
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Row<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Column<'a> {
    pub surface: Surface,
    pub agent: Option<AgentKind>,
    pub target: Option<Programs<'a>>,
}

pub struct Row<'a> {
    /// The case's run on each target and as each agent.
    pub runs: &'a [CaseReport],
    /// One for each column. `None` where the case does not cover it.
    pub cells: Vec<Option<(&'a CaseReport, &'a Cell)>>,
}

/// A row as text, or several green ones folded together.
pub struct Line {
    pub name: String,
    pub cells: Vec<(Status, String)>,
}

/// The cells that are expected to fail for one reason.
pub struct Reason<'a> {
    pub xfail: &'a XfailReport,
    pub cells: Vec<(&'a CaseReport, Surface)>,
}

impl<'a> Grid<'a> {
    pub fn of(report: &'a Report) -> Self {
        let mut pairs = report.cases.array_windows();
        Self {
            report,
            has_many_suites: pairs.clone().any(|[a, b]| a.suite != b.suite),
            is_side_by_side: pairs.any(|[a, b]| is_same_case(a, b) && a.programs() != b.programs()),
            has_agents: report
                .cases
                .iter()
                .any(|case| case.agent.unwrap_or_default() != AgentKind::default()),
        }
    }

    /// "Gate conformance", with the targets that were held to it.
    pub fn title(&self) -> String {
        let targets: BTreeSet<_> =
            self.report.cases.iter().flat_map(|case| case.programs().all()).collect();
        let targets: Vec<_> = targets.into_iter().map(ToString::to_string).collect();
        if targets.is_empty() {
            "Gate conformance".to_owned()
        } else {
            format!("Gate conformance: {}", targets.join(", "))
        }
    }

    /// What tells one case's results from all others in the report.
    pub fn name(&self, case: &CaseReport) -> String {
        let Column { agent, target, .. } = self.column(case, Surface::Hook);
        let name = if self.has_many_suites {
            format!("{}/{}", case.suite, case.name)
        } else {
            case.name.clone()
        };
        let marks = [agent.map(|agent| agent.to_string()), target.and_then(Programs::label)];
        marks.into_iter().flatten().fold(name, |name, mark| format!("{name} [{mark}]"))
    }

    pub fn column<'c>(&self, case: &'c CaseReport, surface: Surface) -> Column<'c> {
        let agent = case.agent.filter(|_| self.has_agents && surface == Surface::Hook);
        Column { surface, agent, target: self.is_side_by_side.then(|| case.programs()) }
    }

    pub fn sheets(&self) -> Vec<Sheet<'a>> {
        self.report
            .cases
            .chunk_by(|a, b| a.suite == b.suite)
            .map(|cases| self.sheet(cases))
            .collect()
    }

    fn sheet(&self, cases: &'a [CaseReport]) -> Sheet<'a> {
        let used = cases
            .iter()
            .flat_map(|case| case.used_surfaces().map(|surface| self.column(case, surface)));
        let mut columns: BTreeSet<_> = used.collect();
        // A case that does not compile has its one error in the first column that it could have used.
        let could_use =
            |case: &CaseReport, column: &Column<'_>| *column == self.column(case, column.surface);
        for case in cases.iter().filter(|case| !case.invalid.is_empty()) {
            if !columns.iter().any(|column| could_use(case, column)) {
                columns.insert(self.column(
                    case,
                    if case.agent.is_some() { Surface::Hook } else { Surface::Check },
                ));
            }
        }
        let cell_of = |case: &'a CaseReport, column: &Column<'_>| {
            let is_shown = match case.invalid.as_slice() {
                [] => {
                    could_use(case, column) && case.status_of(column.surface) != Status::NotCovered
                }
                _ => columns
                    .iter()
                    .find(|first| could_use(case, first))
                    .is_some_and(|first| first == column),
            };
            let cell = case.surfaces.get(&column.surface).or_else(|| case.surfaces.values().next());
            Some(case).filter(|_| is_shown).zip(cell)
        };
        // A check is run for each agent too, and shows the worst of those runs.
        let worst = |runs: &'a [CaseReport], column| {
            runs.iter()
                .rev()
                .filter_map(|case| cell_of(case, column))
                .max_by_key(|(_, cell)| cell.status)
        };
        let row =
            |runs| Row { runs, cells: columns.iter().map(|column| worst(runs, column)).collect() };
        let rows = cases.chunk_by(is_same_case).map(row).collect();
        Sheet { name: &cases[0].suite, columns: columns.into_iter().collect(), rows }
    }

    /// The lines of a sheet. Unless `shows_all`, each table's green rows are one line.
    pub fn lines(&self, sheet: &Sheet<'_>, shows_all: bool) -> Vec<Line> {
        let mut lines = Vec::new();
        for rows in sheet
            .rows
            .chunk_by(|a, b| a.runs[0].table.is_some() && a.runs[0].table == b.runs[0].table)
        {
            let (red, green): (Vec<_>, Vec<_>) = rows.iter().partition(|row| row.status().is_red());
            match &rows[0].runs[0].table {
                Some(table) if !shows_all && green.len() > 1 => {
                    let noun = if red.is_empty() { "row" } else { "green row" };
                    lines.push(folded(format!("{table} ({})", count(green.len(), noun)), &green));
                    lines.extend(red.into_iter().map(Row::line));
                }
                _ => lines.extend(rows.iter().map(Row::line)),
            }
        }
        let is_green = sheet.rows.iter().all(|row| !row.status().is_red());
        if is_green && !shows_all && self.has_many_suites && lines.len() > LONG_SUITE {
            return vec![folded(
                format!("all {}", count(sheet.rows.len(), "case")),
                &Vec::from_iter(&sheet.rows),
            )];
        }
        lines
    }

    /// In the order in which they first occur.
    pub fn reasons(&self) -> Vec<Reason<'a>> {
        let (mut reasons, mut places) = (Vec::<Reason<'_>>::new(), BTreeMap::new());
        for case in &self.report.cases {
            for (surface, xfail) in case.surfaces.iter().flat_map(|(surface, cell)| {
                cell.reasons().into_iter().map(move |xfail| (*surface, xfail))
            }) {
                let place = *places.entry((&xfail.reason, &xfail.issue)).or_insert(reasons.len());
                reasons
                    .extend((place == reasons.len()).then(|| Reason { xfail, cells: Vec::new() }));
                reasons[place].cells.push((case, surface));
            }
        }
        reasons
    }

    /// Each reason with its cells, as "case, surface". Past three, the cells are only counted.
    pub fn reason_lines(&self) -> impl Iterator<Item = (String, String)> {
        self.reasons().into_iter().flat_map(|Reason { xfail, cells }| {
            let reason = xfail
                .issue
                .iter()
                .fold(xfail.reason.clone(), |reason, issue| format!("{reason} ({issue})"));
            let mut names: Vec<_> = cells
                .iter()
                .take(3)
                .map(|(case, surface)| format!("{}, {surface}", self.name(case)))
                .collect();
            if cells.len() > names.len() {
                names = vec![format!("{}, and {}", names[0], count(cells.len() - 1, "more cell"))];
            }
            names.into_iter().map(move |name| (name, reason.clone()))
        })
    }
}

impl Column<'_> {
    pub fn heading(&self) -> String {
        let parts =
            [self.agent.map(|agent| agent.to_string()), self.target.and_then(Programs::label)];
        parts.into_iter().flatten().fold(self.surface.to_string(), |text, part| text + "\n" + &part)
    }
}

impl Row<'_> {
    pub fn status(&self) -> Status {
        self.runs.iter().map(|case| case.status).max().unwrap_or_default()
    }

    fn line(&self) -> Line {
        let is_invalid = self.runs.iter().all(|case| !case.invalid.is_empty());
        let blank = (
            Status::NotCovered,
            if is_invalid { String::new() } else { Status::NotCovered.to_string() },
        );
        let cells = self.cells.iter().map(|cell| {
            cell.map_or(blank.clone(), |(case, cell)| (cell.status, label(case, cell)))
        });
        Line { name: self.runs[0].name.clone(), cells: cells.collect() }
    }
}

pub fn label(case: &CaseReport, cell: &Cell) -> String {
    if case.invalid.is_empty() { cell.label() } else { "error (not run)".to_owned() }
}

fn folded(name: String, rows: &[&Row<'_>]) -> Line {
    let cell = |column: usize| {
        let mut counts = BTreeMap::<_, usize>::new();
        for (_, cell) in rows.iter().filter_map(|row| row.cells[column]) {
            *counts.entry(cell.status).or_default() += 1;
        }
        let parts: Vec<_> =
            counts.iter().map(|(status, number)| format!("{number} {status}")).collect();
        counts
            .last_key_value()
            .map_or((Status::NotCovered, Status::NotCovered.to_string()), |(worst, _)| {
                (*worst, parts.join(", "))
            })
    };
    Line { name, cells: (0..rows[0].cells.len()).map(cell).collect() }
}

fn is_same_case(a: &CaseReport, b: &CaseReport) -> bool {
    (&a.suite, &a.name) == (&b.suite, &b.name)
}
