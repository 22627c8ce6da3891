//! The matrix as rows and columns, which every format lays out in its own way.

use std::collections::BTreeSet;

use crate::hooks::AgentKind;
use crate::outcome::{CaseReport, Cell, Report, Surface, TargetInfo};

pub struct Grid<'a> {
    pub report: &'a Report,
    has_many_suites: bool,
    /// Whether some case ran against more than one target, so that targets are columns.
    is_side_by_side: bool,
    /// The agents that have a hook column each. There are none if only Claude Code's part was played.
    agents: BTreeSet<AgentKind>,
}

pub struct Column<'a> {
    pub target: Option<&'a TargetInfo>,
    pub surface: Surface,
    pub agent: Option<AgentKind>,
}

pub struct Row<'a> {
    pub name: String,
    /// One for each column. `None` where the case has no such surface or did not run on that target.
    pub cells: Vec<Option<(&'a CaseReport, &'a Cell)>>,
}

impl Column<'_> {
    pub fn heading(&self) -> String {
        let parts =
            [self.agent.map(|agent| agent.to_string()), self.target.map(ToString::to_string)];
        parts.into_iter().flatten().fold(self.surface.to_string(), |text, part| text + "\n" + &part)
    }
}

impl<'a> Grid<'a> {
    pub fn of(report: &'a Report) -> Self {
        let mut pairs = report.cases.array_windows();
        let mut agents: BTreeSet<_> = report.cases.iter().filter_map(|case| case.agent).collect();
        if agents.iter().eq([&AgentKind::default()]) {
            agents.clear();
        }
        Self {
            report,
            agents,
            has_many_suites: pairs.clone().any(|[a, b]| a.suite != b.suite),
            is_side_by_side: pairs.any(|[a, b]| is_same_case(a, b) && a.target != b.target),
        }
    }

    /// "Gate conformance", with the targets that were held to it.
    pub fn title(&self) -> String {
        let targets: Vec<_> =
            self.targets().into_iter().flatten().map(ToString::to_string).collect();
        if targets.is_empty() {
            "Gate conformance".to_owned()
        } else {
            format!("Gate conformance: {}", targets.join(", "))
        }
    }

    /// What tells one case's results from all others in the report.
    pub fn name(&self, case: &CaseReport) -> String {
        let target = case.target.as_ref().filter(|_| self.is_side_by_side);
        let agent = case.agent.filter(|_| !self.agents.is_empty());
        self.row_name(case)
            + &agent.map(|agent| format!(" [{agent}]")).unwrap_or_default()
            + &target.map(|target| format!(" [{target}]")).unwrap_or_default()
    }

    pub fn columns(&self) -> Vec<Column<'a>> {
        let targets = if self.is_side_by_side { self.targets() } else { [None].into() };
        let mut columns = Vec::new();
        for surface in self.report.surfaces() {
            let is_split = surface == Surface::Hook && !self.agents.is_empty();
            let agents =
                if is_split { self.agents.iter().copied().map(Some).collect() } else { vec![None] };
            for agent in agents {
                columns.extend(targets.iter().map(|&target| Column { target, surface, agent }));
            }
        }
        columns
    }

    pub fn rows(&self) -> Vec<Row<'a>> {
        let columns = self.columns();
        let row = |runs: &'a [CaseReport]| {
            let cell = |column: &Column<'_>| {
                let fits = |case: &&CaseReport| {
                    (!self.is_side_by_side || case.target.as_ref() == column.target)
                        && column.agent.is_none_or(|agent| case.agent.unwrap_or_default() == agent)
                };
                // A check is run for each agent too, and shows the worst of those runs.
                let cells = runs
                    .iter()
                    .rev()
                    .filter(fits)
                    .filter_map(|case| Some((case, case.surfaces.get(&column.surface)?)));
                cells.max_by_key(|(_, cell)| cell.status)
            };
            Row { name: self.row_name(&runs[0]), cells: columns.iter().map(cell).collect() }
        };
        self.report.cases.chunk_by(is_same_case).map(row).collect()
    }

    /// Each expected failure as "case, surface" and its reason.
    pub fn reasons(&self) -> Vec<(String, String)> {
        let cells = self.report.cases.iter().flat_map(|case| {
            case.surfaces.iter().map(move |(surface, cell)| (case, surface, cell))
        });
        let of_cell = |(case, surface, cell): (&CaseReport, &Surface, &Cell)| -> Vec<_> {
            let with_issue = |reason: &str, issue: &Option<String>| {
                issue.as_ref().map_or(reason.to_owned(), |issue| format!("{reason} ({issue})"))
            };
            cell.reasons()
                .iter()
                .map(|xfail| {
                    (
                        format!("{}, {surface}", self.name(case)),
                        with_issue(&xfail.reason, &xfail.issue),
                    )
                })
                .collect()
        };
        cells.flat_map(of_cell).collect()
    }

    fn row_name(&self, case: &CaseReport) -> String {
        if self.has_many_suites {
            format!("{}/{}", case.suite, case.name)
        } else {
            case.name.clone()
        }
    }

    fn targets(&self) -> BTreeSet<Option<&'a TargetInfo>> {
        self.report.cases.iter().map(|case| case.target.as_ref()).collect()
    }
}

fn is_same_case(a: &CaseReport, b: &CaseReport) -> bool {
    (&a.suite, &a.name) == (&b.suite, &b.name)
}
