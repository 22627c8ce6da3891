//! Studies the rows of a suite's tables together, where their gate allows it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use super::{CaseResult, Results, Study, batch, vary};
use crate::case::source::FoundCase;

/// Entries, each with its index, that one thread starts on.
pub type Unit<'e> = Vec<(usize, &'e FoundCase)>;

impl Study<'_> {
    /// Rows of one suite form a unit, at the place of the first. Any other case is its own.
    pub(super) fn units<'e>(&self, entries: &'e [FoundCase]) -> Vec<Unit<'e>> {
        let (mut units, mut open) = (Vec::<Unit<'e>>::new(), HashMap::new());
        for (index, entry) in entries.iter().enumerate() {
            let Some(weight) = entry.source.weight().filter(|_| self.may_batch(entry)) else {
                units.push(vec![(index, entry)]);
                continue;
            };
            let suite = entry.suite.as_ref().ok().map(Arc::as_ptr);
            let (at, bytes) = open.entry(suite).or_insert((units.len(), 0));
            if units
                .get(*at)
                .is_none_or(|unit| unit.len() == batch::MOST_ROWS || *bytes > batch::MOST_BYTES)
            {
                (*at, *bytes) = (units.len(), 0);
                units.push(Vec::new());
            }
            *bytes += weight;
            units[*at].push((index, entry));
        }
        units
    }

    fn may_batch(&self, entry: &FoundCase) -> bool {
        let profile = entry.suite.as_ref().ok().and_then(|suite| suite.profile.as_ref());
        self.runner.batches()
            && self.repeats == 0
            && profile.is_some_and(|profile| profile.batch.is_some())
    }

    /// What `then` makes of each entry of `unit` that was started.
    pub(super) fn unit<'e, T: Send>(
        &self,
        unit: &Unit<'e>,
        then: &(impl Fn(&'e FoundCase, Option<CaseResult>) -> T + Sync),
    ) -> Vec<(usize, T)> {
        let alone = |(index, entry)| (index, then(entry, self.case(entry)));
        if let [only] = unit[..] {
            return vec![alone(only)];
        }
        let (mut rows, mut cases, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for &(index, entry) in unit {
            match entry.compile() {
                Ok(case) if case.suite.missing.is_empty() && batch::can_join(&case) => {
                    rows.push((index, entry));
                    cases.push(case);
                }
                _ => others.push((index, entry)),
            }
        }
        let together = || {
            let target = cases.first().and_then(|case| self.runner.target_of(&case.suite));
            let started = Instant::now();
            let trials = batch::execute(self.runner, &Vec::from_iter(&cases));
            let judged =
                cases.into_iter().zip(trials).map(|(case, trial)| Some(Results::of(case, trial?)));
            let mut judged: Vec<_> = judged.collect();
            if self.vary {
                let green =
                    judged.iter_mut().flatten().filter(|results| !results.status().is_red());
                vary::add_variations(self.runner, &mut Vec::from_iter(green), |cases| {
                    batch::execute(self.runner, cases)
                });
            }
            let elapsed = started.elapsed().div_f64(rows.len().max(1) as f64);
            let result =
                |results| CaseResult { target: target.clone(), elapsed, results: Ok(results) };
            let ended = rows
                .into_iter()
                .zip(judged)
                .filter_map(|(row, results)| Some((row, result(results?))));
            ended
                .map(|((index, entry), result)| (index, then(entry, Some(result))))
                .collect::<Vec<_>>()
        };
        let (together, others) = rayon::join(together, || self.runner.meanwhile(others, alone));
        together.into_iter().chain(others.into_iter().flatten()).collect()
    }
}
