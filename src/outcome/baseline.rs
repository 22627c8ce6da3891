//! What differs between a report and an earlier one.

use std::collections::{BTreeSet, HashMap, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseReport, Report, Status, Surface};
use crate::hooks::AgentKind;

/// The cells and the cases that differ from a baseline.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Comparison {
    pub newly_failing: Vec<CellChange>,
    pub newly_passing: Vec<CellChange>,
    /// Cells that were covered, and are not now. Those of a case that is gone are among them.
    pub lost_coverage: Vec<CellChange>,
    /// Cells that have come under an xfail.
    pub newly_expected: Vec<CellChange>,
    pub new_cases: Vec<CaseChange>,
    /// They are known only when whole suites were run.
    pub gone_cases: Vec<CaseChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CellChange {
    #[serde(flatten)]
    pub case: CaseChange,
    pub surface: Surface,
    pub was: Status,
    pub now: Status,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct CaseChange {
    pub suite: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentKind>,
}

/// One line of a comparison.
pub struct Entry<'a> {
    pub case: &'a CaseChange,
    pub cell: Option<&'a CellChange>,
}

impl CaseChange {
    fn of(case: &CaseReport) -> Self {
        Self { suite: case.suite.clone(), name: case.name.clone(), agent: case.agent }
    }
}

impl std::fmt::Display for Entry<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let CaseChange { suite, name, agent } = self.case;
        write!(f, "{suite}/{name}{}", AgentKind::suffix(*agent))?;
        self.cell
            .iter()
            .try_for_each(|cell| write!(f, ", {}: {}, was {}", cell.surface, cell.now, cell.was))
    }
}

impl Comparison {
    /// Unless `is_whole`, a case that `report` lacks was only not selected.
    pub fn of(report: &Report, baseline: &Report, is_whole: bool) -> Self {
        let (mut comparison, mut earlier) =
            (Self::default(), HashMap::<_, Vec<&CaseReport>>::new());
        for case in &baseline.cases {
            earlier.entry((&case.suite, case.label())).or_default().push(case);
        }
        for case in &report.cases {
            let candidates =
                earlier.get(&(&case.suite, case.label())).map(Vec::as_slice).unwrap_or_default();
            let same_target = candidates.iter().find(|old| old.target == case.target);
            comparison.add(case, same_target.or(candidates.last()).copied(), Some(case));
            comparison.new_cases.extend(candidates.is_empty().then(|| CaseChange::of(case)));
        }
        comparison.new_cases.dedup();
        for case in &report.cases {
            earlier.remove(&(&case.suite, case.label()));
        }
        for gone in baseline
            .cases
            .iter()
            .filter(|case| is_whole && earlier.remove(&(&case.suite, case.label())).is_some())
        {
            comparison.add(gone, Some(gone), None);
            comparison.gone_cases.push(CaseChange::of(gone));
        }
        comparison
    }

    /// The lists that are not empty, under their headings.
    pub fn sections(&self) -> Vec<(&'static str, Vec<Entry<'_>>)> {
        fn cells(changes: &[CellChange]) -> Vec<Entry<'_>> {
            changes.iter().map(|cell| Entry { case: &cell.case, cell: Some(cell) }).collect()
        }
        fn cases(changes: &[CaseChange]) -> Vec<Entry<'_>> {
            changes.iter().map(|case| Entry { case, cell: None }).collect()
        }
        let (gone, mut lost): (HashSet<_>, _) =
            (self.gone_cases.iter().collect(), cells(&self.lost_coverage));
        lost.retain(|entry| !gone.contains(entry.case));
        let all = [
            ("Newly failing", cells(&self.newly_failing)),
            ("Newly expected to fail", cells(&self.newly_expected)),
            ("Newly passing", cells(&self.newly_passing)),
            ("Lost coverage", lost),
            ("Cases that are gone", cases(&self.gone_cases)),
            ("New cases", cases(&self.new_cases)),
        ];
        all.into_iter().filter(|(_, entries)| !entries.is_empty()).collect()
    }

    fn add(&mut self, named: &CaseReport, old: Option<&CaseReport>, new: Option<&CaseReport>) {
        let mut surfaces: BTreeSet<_> =
            old.into_iter().chain(new).flat_map(|case| case.surfaces.keys().copied()).collect();
        // A case that does not compile is in error on every surface, and that is one change.
        if [old, new].into_iter().flatten().any(|case| !case.invalid.is_empty()) {
            let valid = [old, new].into_iter().flatten().find(|case| case.invalid.is_empty());
            let used = valid.and_then(|case| case.used_surfaces().next());
            surfaces = [used.unwrap_or(Surface::Check)].into();
        }
        for surface in surfaces {
            let [was, now] = [old, new]
                .map(|case| case.map_or(Status::NotCovered, |case| case.status_of(surface)));
            let list = match now {
                _ if now.is_red() && !was.is_red() => &mut self.newly_failing,
                Status::Pass if was > Status::Pass => &mut self.newly_passing,
                Status::ExpectedFail if was != now && old.is_some() => &mut self.newly_expected,
                Status::NotCovered
                    if was != now && old.is_some_and(|old| old.invalid.is_empty()) =>
                {
                    &mut self.lost_coverage
                }
                _ => continue,
            };
            list.push(CellChange { case: CaseChange::of(named), surface, was, now });
        }
    }
}
