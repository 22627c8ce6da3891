//! Runs a great many cases as cheaply as batches allow, to find those that are worth running alone.
//!
//! Unlike in a run, a red trial is returned as its batch gave it. Whoever reports it must first see it alone.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use parking_lot::Mutex;

use super::admission::Admitted;
use super::{Numbered, PARTS, together};
use crate::base::diagnostic::Diagnostic;
use crate::case::Case;
use crate::checks::DoubtKind;
use crate::checks::doubts;
use crate::engine::{Engine, Raised, Trial};
use crate::gate::Fault;
use crate::workspace::Ending;

const MOST_ROWS: usize = 1000;
const MOST_BYTES: usize = 1 << 20;
/// After a timeout, smaller batches get less time, down to this.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(3);

/// What the caller knows of its cases.
pub struct Screening<'a> {
    /// Whether a trial's stop is its own file's doing, and not that of another in its batch.
    pub is_own: &'a (dyn Fn(&Case, &Trial) -> bool + Sync),
    /// A name for each case. Once one has hung, no more of that name are run, since each might hang too.
    pub families: &'a [&'a str],
}

struct Screener<'a> {
    engine: &'a Engine,
    screening: &'a Screening<'a>,
    hung: Mutex<HashSet<&'a str>>,
}

impl Engine {
    /// So many cases keep every job busy.
    pub fn screening_size(&self) -> usize {
        self.jobs() * MOST_ROWS
    }

    /// What `then` makes of each case's trial, or `None` if it was not run.
    pub fn screen<T: Send>(
        &self,
        cases: &[Case],
        screening: &Screening<'_>,
        then: impl Fn(usize, Trial) -> T + Sync,
    ) -> Result<Vec<Option<T>>, Diagnostic> {
        let admitted = Vec::from_iter(cases.iter().map(|case| {
            Admitted::of(case)
                .ok()
                .filter(|_| !self.options.no_batch)
                .map(Admitted::sharing_its_config)
        }));
        let (mut alike, mut units) = (BTreeMap::<_, Vec<Vec<usize>>>::new(), Vec::new());
        for (index, row) in admitted.iter().enumerate() {
            let Some(row) = row else {
                units.push(vec![index]);
                continue;
            };
            let batches =
                alike.entry((&row.case.suite.folder, &row.key, row.bare.is_some())).or_default();
            match batches
                .last_mut()
                .filter(|open| open.len() < MOST_ROWS.min(MOST_BYTES / row.size))
            {
                Some(open) => open.push(index),
                None => batches.push(vec![index]),
            }
        }
        units.splice(..0, alike.into_values().flatten());
        let screener = Screener { engine: self, screening, hung: Mutex::default() };
        let done = self.each_of(&units, cases.len(), |unit| {
            let batch = Vec::from_iter(
                unit.iter().filter_map(|&index| Some((index, admitted[index].as_ref()?))),
            );
            let trials = match batch.first() {
                Some((_, row)) => screener.settle(&batch, row.case.setup.timeout),
                None => Vec::from_iter(screener.alone(unit[0], &cases[unit[0]])),
            };
            Vec::from_iter(trials.into_iter().map(|(index, trial)| (index, then(index, trial))))
        })?;
        let mut all = Vec::from_iter(cases.iter().map(|_| None));
        for (index, result) in done.into_iter().flatten() {
            all[index] = Some(result);
        }
        Ok(all)
    }
}

impl Screener<'_> {
    fn is_wanted(&self, index: usize) -> bool {
        !self.hung.lock().contains(self.screening.families[index])
    }

    fn alone(&self, index: usize, case: &Case) -> Option<(usize, Trial)> {
        let trial = self.is_wanted(index).then(|| self.engine.execute(case))?;
        if trial
            .stop
            .as_ref()
            .is_some_and(|stop| matches!(*stop.fault, Fault::Ended(Ending::TimedOut(_))))
        {
            self.hung.lock().insert(self.screening.families[index]);
        }
        Some((index, trial))
    }

    /// Rows that another may have stopped try again without it, or in smaller batches.
    fn settle(&self, batch: &[Numbered<'_, '_>], timeout: Duration) -> Vec<(usize, Trial)> {
        let batch =
            Vec::from_iter(batch.iter().copied().filter(|(index, _)| self.is_wanted(*index)));
        if batch.len() < 2 || self.engine.interrupt().is_some() {
            return batch
                .iter()
                .take(1)
                .filter_map(|(index, row)| self.alone(*index, row.case))
                .collect();
        }
        let outcome = together(self.engine, &batch, timeout);
        let (mut trials, mut settled, mut rest) =
            (outcome.trials.into_iter(), Vec::new(), Vec::new());
        for &(index, row) in &batch {
            match trials
                .next()
                .flatten()
                .filter(|trial| trial.stop.is_none() || (self.screening.is_own)(row.case, trial))
            {
                Some(trial) => settled.push((index, trial)),
                None => rest.push((index, row)),
            }
        }
        let size = if settled.is_empty() { rest.len().div_ceil(PARTS) } else { rest.len().max(1) };
        let timeout = if outcome.has_timed_out {
            (timeout / 4).max(SHORTEST_TIMEOUT).min(timeout)
        } else {
            timeout
        };
        let (parts, settle) = (rest.chunks(size), |part| self.settle(part, timeout));
        if outcome.has_timed_out {
            // In turn, so that the same variant is always the first to hang.
            settled.extend(parts.flat_map(settle));
        } else {
            settled.extend(
                self.engine
                    .meanwhile(Vec::from_iter(parts), settle)
                    .into_iter()
                    .flatten()
                    .flatten(),
            );
        }

        // A crash that no row shows by itself would otherwise be lost.
        let is_explained = |(_, trial): &(usize, Trial)| {
            trial.stop.is_some()
                || trial.doubts.iter().any(|raised| raised.doubt.kind == DoubtKind::BatchCrash)
        };
        if let Some(how) = outcome
            .crash
            .filter(|_| settled.len() == batch.len() && !settled.iter().any(is_explained))
        {
            settled[0].1.doubts.extend(Raised::of_case(
                batch[0].1.case,
                doubts::case::batch_crash(&how, batch.len()),
            ));
        }
        settled
    }
}
