//! What differs between a report and an earlier one.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CaseReport, Report};
use crate::agents::AgentKind;
use crate::checks::{Status, Surface};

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
    /// Cells that were red, and are now of another red status.
    pub failing_otherwise: Vec<CellChange>,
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
    /// The target, where a case ran against more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

/// One line of a comparison.
pub struct Difference<'a> {
    pub case: &'a CaseChange,
    pub cell: Option<&'a CellChange>,
}

impl CaseChange {
    fn of(case: &CaseReport) -> Self {
        Self { suite: case.suite.clone(), name: case.name.clone(), agent: case.agent, target: None }
    }
}

impl std::fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let CaseChange { suite, name, agent, target } = self.case;
        write!(f, "{suite}/{name}{}", AgentKind::suffix(*agent))?;
        target.iter().try_for_each(|target| write!(f, " [{target}]"))?;
        self.cell
            .iter()
            .try_for_each(|cell| write!(f, ", {}: {}, was {}", cell.surface, cell.now, cell.was))
    }
}

impl Comparison {
    /// Unless `is_whole`, a case that `report` lacks was only not selected.
    pub fn of(report: &Report, baseline: &Report, is_whole: bool) -> Self {
        let mut runs = BTreeMap::<_, [Vec<&CaseReport>; 2]>::new();
        for (side, report) in [baseline, report].into_iter().enumerate() {
            for case in &report.cases {
                runs.entry((&case.suite, case.label())).or_default()[side].push(case);
            }
        }
        let mut comparison = Self::default();
        for [olds, news] in runs.values().filter(|[_, news]| is_whole || !news.is_empty()) {
            match (olds.first(), news.first()) {
                (None, Some(new)) => comparison.new_cases.push(CaseChange::of(new)),
                (Some(old), None) => comparison.gone_cases.push(CaseChange::of(old)),
                _ => {}
            }
            let has_many = olds.len().max(news.len()) > 1 && !news.is_empty();
            for (old, new) in paired(olds, news) {
                let Some(case) = new.or(old) else { continue };
                let target = case.target.as_ref().filter(|_| has_many).map(ToString::to_string);
                comparison.add(&CaseChange { target, ..CaseChange::of(case) }, old, new);
            }
        }
        comparison
    }

    /// The lists that are not empty, under their headings.
    pub fn sections(&self) -> Vec<(&'static str, Vec<Difference<'_>>)> {
        fn cells(changes: &[CellChange]) -> Vec<Difference<'_>> {
            changes.iter().map(|cell| Difference { case: &cell.case, cell: Some(cell) }).collect()
        }
        fn cases(changes: &[CaseChange]) -> Vec<Difference<'_>> {
            changes.iter().map(|case| Difference { case, cell: None }).collect()
        }
        let (gone, mut lost): (HashSet<_>, _) =
            (self.gone_cases.iter().collect(), cells(&self.lost_coverage));
        lost.retain(|entry| !gone.contains(entry.case));
        let all = [
            ("Newly failing", cells(&self.newly_failing)),
            ("Failing in another way", cells(&self.failing_otherwise)),
            ("Newly expected to fail", cells(&self.newly_expected)),
            ("Newly passing", cells(&self.newly_passing)),
            ("Lost coverage", lost),
            ("Cases that are gone", cases(&self.gone_cases)),
            ("New cases", cases(&self.new_cases)),
        ];
        all.into_iter().filter(|(_, entries)| !entries.is_empty()).collect()
    }

    fn add(&mut self, named: &CaseChange, old: Option<&CaseReport>, new: Option<&CaseReport>) {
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
                _ if now.is_red() && was != now => &mut self.failing_otherwise,
                Status::Pass if was > Status::Pass => &mut self.newly_passing,
                Status::ExpectedFail if was != now && old.is_some() => &mut self.newly_expected,
                Status::NotCovered
                    if was != now && old.is_some_and(|old| old.invalid.is_empty()) =>
                {
                    &mut self.lost_coverage
                }
                _ => continue,
            };
            list.push(CellChange { case: named.clone(), surface, was, now });
        }
    }
}

/// Pairs one case's earlier runs with its later ones. A target that is new takes the place of one
/// that is gone, or else is held to the best of the earlier runs.
fn paired<'a>(
    olds: &[&'a CaseReport],
    news: &[&'a CaseReport],
) -> Vec<(Option<&'a CaseReport>, Option<&'a CaseReport>)> {
    let mut gone = olds.iter().filter(|old| news.iter().all(|new| new.target != old.target));
    let best = olds.iter().min_by_key(|old| old.status);
    let earlier = |new: &&'a CaseReport| {
        let same = olds.iter().find(|old| old.target == new.target);
        (same.or_else(|| gone.next()).or(best).copied(), Some(*new))
    };
    let mut pairs: Vec<_> = news.iter().map(earlier).collect();
    pairs.extend(gone.map(|old| (Some(*old), None)));
    pairs
}
