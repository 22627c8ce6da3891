//! Runs many cases in parallel, and the rows of a suite together where their gate allows it.

use std::collections::HashMap;
use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::{CaseResult, Engine, Reruns, Results, batch};
use crate::base::diagnostic::Diagnostic;
use crate::case::Case;
use crate::case::source::FoundCase;

/// A process that runs between two cases leaves the CPU's caches cold, and our own work then takes
/// several times as long. So this many cases are compiled in one go, and as many results handed on.
const IN_ONE_GO: usize = 32;
/// A result that took longer is handed on at once, so that progress shows.
const QUICK: Duration = Duration::from_millis(20);

/// The indices of the entries that one thread starts on.
type Unit = Vec<usize>;

enum Job<'a> {
    Single(usize, Result<Box<Case>, Vec<Diagnostic>>),
    Rows(&'a Unit),
}

impl<'a> Job<'a> {
    fn of(unit: &'a Unit, entries: &[FoundCase]) -> Self {
        match unit[..] {
            [only] => Self::Single(only, entries[only].compile().map(Box::new)),
            _ => Self::Rows(unit),
        }
    }
}

/// An entry's index and its result.
type Ended = (usize, Option<CaseResult>);

/// The quick, green results that have not been handed on yet.
#[derive(Default)]
struct Waiting(Mutex<Vec<Ended>>);

impl Waiting {
    /// Returns those that are due now.
    fn add(&self, index: usize, result: Option<CaseResult>) -> Vec<Ended> {
        let (can_wait, mut waiting) = (result.as_ref().is_some_and(can_wait), self.0.lock());
        waiting.push((index, result));
        if can_wait && waiting.len() < IN_ONE_GO { Vec::new() } else { mem::take(&mut waiting) }
    }

    fn into_rest(self) -> Vec<Ended> {
        self.0.into_inner()
    }
}

impl Engine {
    /// Gives each entry's index and result to `then`, a red one as soon as it is there. An eval has no result.
    pub fn run_all<T: Send>(
        &self,
        entries: &[FoundCase],
        reruns: Reruns,
        then: impl Fn(usize, Option<CaseResult>) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let may_batch = self.options.may_batch() && reruns.repeats == 0;
        let units = units(entries, may_batch);
        let jobs = units
            .chunks(IN_ONE_GO)
            .flat_map(|some| Vec::from_iter(some.iter().map(|unit| Job::of(unit, entries))));
        let waiting = Waiting::default();
        let hand_on = |results: Vec<Ended>| {
            Vec::from_iter(results.into_iter().map(|(index, result)| (index, then(index, result))))
        };
        let done = self.each_of(jobs, entries.len(), |job| match job {
            Job::Rows(unit) => self.run_rows(entries, unit, reruns, &then),
            Job::Single(index, case) => {
                let result =
                    self.run_compiled_unless_eval(&entries[index], case.map(|case| *case), reruns);
                hand_on(waiting.add(index, result))
            }
        })?;
        let mut done: Vec<_> = done.into_iter().flatten().collect();
        done.extend(hand_on(waiting.into_rest()));
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    /// What `then` makes of each entry of `unit` that was started.
    fn run_rows<T: Send>(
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

fn can_wait(result: &CaseResult) -> bool {
    result.elapsed < QUICK && result.results.as_ref().is_ok_and(|it| !it.status().is_red())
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
