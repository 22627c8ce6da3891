//! What has changed since an earlier report.

use std::collections::HashMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseReport, Report, Status, Surface};
use crate::hooks::AgentKind;

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Comparison {
    /// Cells that are red, and were not.
    pub newly_failing: Vec<CellChange>,
    /// Cells that pass, and were red or expected to fail.
    pub newly_passing: Vec<CellChange>,
    /// Cells that had assertions, and have none.
    pub lost_coverage: Vec<CellChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CellChange {
    pub suite: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentKind>,
    pub surface: Surface,
    pub was: Status,
    pub now: Status,
}

impl CellChange {
    /// The case's name, with its agent unless that is Claude Code.
    pub fn label(&self) -> String {
        self.name.clone() + &AgentKind::suffix(self.agent)
    }
}

impl Comparison {
    /// Unless the report `is_whole`, a case that it lacks was only not selected.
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
        }
        for case in &report.cases {
            earlier.remove(&(&case.suite, case.label()));
        }
        for gone in baseline
            .cases
            .iter()
            .filter(|case| is_whole && earlier.remove(&(&case.suite, case.label())).is_some())
        {
            comparison.add(gone, Some(gone), None);
        }
        comparison
    }

    /// Each list with its heading.
    pub fn sections(&self) -> [(&'static str, &[CellChange]); 3] {
        [
            ("Newly failing", &self.newly_failing),
            ("Newly passing", &self.newly_passing),
            ("Lost coverage", &self.lost_coverage),
        ]
    }

    fn add(&mut self, named: &CaseReport, old: Option<&CaseReport>, new: Option<&CaseReport>) {
        let surfaces: std::collections::BTreeSet<_> =
            old.into_iter().chain(new).flat_map(|case| case.surfaces.keys().copied()).collect();
        for surface in surfaces {
            let [was, now] = [old, new]
                .map(|case| case.map_or(Status::NotCovered, |case| case.status_of(surface)));
            let list = match now {
                _ if now.is_red() && !was.is_red() => &mut self.newly_failing,
                Status::Pass if was > Status::Pass => &mut self.newly_passing,
                // An invalid case is an error everywhere, which says nothing of what it covered.
                Status::NotCovered
                    if was != Status::NotCovered
                        && old.is_some_and(|old| old.invalid.is_empty()) =>
                {
                    &mut self.lost_coverage
                }
                _ => continue,
            };
            list.push(CellChange {
                suite: named.suite.clone(),
                name: named.name.clone(),
                agent: named.agent,
                surface,
                was,
                now,
            });
        }
    }
}
