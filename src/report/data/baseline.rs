//! Finds what differs between a report and an earlier one.

use std::collections::{BTreeMap, BTreeSet};

use super::comparison::{CaseChange, CellChange};
use super::{CaseReport, Comparison, Report};
use crate::checks::{Status, Surface};

impl CaseChange {
    fn of(case: &CaseReport) -> Self {
        Self { suite: case.suite.clone(), name: case.name.clone(), agent: case.agent, target: None }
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
                let target = case.programs().label().filter(|_| has_many);
                comparison.add(&CaseChange { target, ..CaseChange::of(case) }, old, new);
            }
        }
        comparison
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
    let mut gone =
        olds.iter().filter(|old| news.iter().all(|new| new.programs() != old.programs()));
    let best = olds.iter().min_by_key(|old| old.status);
    let earlier = |new: &&'a CaseReport| {
        let same = olds.iter().find(|old| old.programs() == new.programs());
        (same.or_else(|| gone.next()).or(best).copied(), Some(*new))
    };
    let mut pairs: Vec<_> = news.iter().map(earlier).collect();
    pairs.extend(gone.map(|old| (Some(*old), None)));
    pairs
}
