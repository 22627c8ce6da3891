//! Runs many cases in parallel, and the rows of a suite together where their gate allows it.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use super::{CaseResult, Engine, Reruns, Results, batch};
use crate::base::diagnostic::Diagnostic;
use crate::case::Case;
use crate::case::source::FoundCase;

/// The indices of the entries that one thread starts on.
type Unit = Vec<usize>;

impl Engine {
    /// Gives each entry's index and result to `then` as soon as it is there. An eval has no result.
    pub fn run_all<T: Send>(
        &self,
        entries: &[FoundCase],
        reruns: Reruns,
        then: impl Fn(usize, Option<CaseResult>) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let may_batch = self.options.may_batch() && reruns.repeats == 0;
        let units = units(entries, may_batch);
        let done = self
            .each_of(&units, entries.len(), |unit| self.run_unit(entries, unit, reruns, &then))?;
        let mut done: Vec<_> = done.into_iter().flatten().collect();
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    /// What `then` makes of each entry of `unit` that was started.
    fn run_unit<T: Send>(
        &self,
        entries: &[FoundCase],
        unit: &Unit,
        reruns: Reruns,
        then: &(impl Fn(usize, Option<CaseResult>) -> T + Sync),
    ) -> Vec<(usize, T)> {
        let alone = |(index, why)| {
            let mut result = self.run_unless_eval(&entries[index], reruns);
            if let Some(CaseResult { results: Ok(results), .. }) = &mut result {
                results.trials[0].alone = why;
            }
            (index, then(index, result))
        };
        if let [only] = unit[..] {
            return vec![alone((only, None))];
        }
        let (mut rows, mut cases, mut others) = (Vec::new(), Vec::new(), Vec::new());
        for &index in unit {
            let case =
                entries[index].compile().ok().filter(|case| case.suite.require_programs().is_ok());
            match case.map(|case| batch::admit(&case).map(|()| case)) {
                Some(Ok(case)) => {
                    rows.push(index);
                    cases.push(case);
                }
                refused => others.push((index, refused.and_then(Result::err))),
            }
        }
        let together = || {
            let ended = rows.into_iter().zip(self.run_together(cases, reruns));
            Vec::from_iter(
                ended.filter_map(|(index, result)| Some((index, then(index, Some(result?))))),
            )
        };
        let (together, others) = rayon::join(together, || self.meanwhile(others, alone));
        together.into_iter().chain(others.into_iter().flatten()).collect()
    }

    fn run_together(&self, cases: Vec<Case>, reruns: Reruns) -> Vec<Option<CaseResult>> {
        let target = cases.first().and_then(|case| self.target_of(&case.suite));
        let started = Instant::now();
        let trials = batch::execute(self, &Vec::from_iter(&cases));
        let judged =
            cases.into_iter().zip(trials).map(|(case, trial)| Some(Results::of(case, trial?)));
        let mut judged: Vec<_> = judged.collect();
        self.follow_up(judged.iter_mut().flatten().collect(), reruns);
        let elapsed = started.elapsed().div_f64(judged.len().max(1) as f64);
        let result = |results| CaseResult { target: target.clone(), elapsed, results: Ok(results) };
        judged.into_iter().map(|results| results.map(result)).collect()
    }
}

/// Rows of one suite, or of one policy, form a unit, at the place of the first. Any other case is its own.
fn units(entries: &[FoundCase], may_batch: bool) -> Vec<Unit> {
    let (mut units, mut open) = (Vec::<Unit>::new(), HashMap::new());
    let mut policies = HashMap::new();
    for (index, entry) in entries.iter().enumerate() {
        if may_batch && entry.source.is_of_policy() {
            let at = *policies.entry(entry.folder()).or_insert_with(|| {
                units.push(Vec::new());
                units.len() - 1
            });
            units[at].push(index);
            continue;
        }
        let suite = entry.suite.as_ref().ok().filter(|_| may_batch);
        let batching =
            suite.and_then(|suite| Some((suite, suite.profile.as_ref()?.batch.as_ref()?)));
        let Some(((suite, batching), weight)) = batching.zip(entry.source.weight()) else {
            units.push(vec![index]);
            continue;
        };
        let (at, bytes) = open.entry(Arc::as_ptr(suite)).or_insert((units.len(), 0));
        if units.get(*at).is_none_or(|unit| {
            unit.len() == batching.most_rows
                || *bytes > batching.most_rows as u64 * batch::BYTES_PER_ROW
        }) {
            (*at, *bytes) = (units.len(), 0);
            units.push(Vec::new());
        }
        *bytes += weight;
        units[*at].push(index);
    }
    units
}
