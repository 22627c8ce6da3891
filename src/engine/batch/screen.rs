//! Runs a great many cases as cheaply as batches allow, to find those that are worth running alone.
//!
//! Unlike in a run, a red trial is returned as its batch gave it. Whoever reports it must first see it alone.

use std::collections::BTreeMap;
use std::time::Duration;

use super::admission::Admitted;
use super::{Numbered, PARTS, together};
use crate::base::diagnostic::Diagnostic;
use crate::case::Case;
use crate::checks::DoubtKind;
use crate::checks::doubts;
use crate::engine::{Engine, Raised, Trial};

const MOST_ROWS: usize = 1000;
const MOST_BYTES: usize = 1 << 20;
/// After a timeout, smaller batches get less time, down to this.
const SHORTEST_TIMEOUT: Duration = Duration::from_secs(3);

/// Whether a trial's stop is its own file's doing, and not that of another in its batch.
pub type IsOwn<'a> = dyn Fn(&Case, &Trial) -> bool + Sync + 'a;

impl Engine {
    /// So many cases keep every job busy.
    pub fn screening_size(&self) -> usize {
        self.jobs() * MOST_ROWS
    }

    /// What `then` makes of each case's trial, or `None` if an interrupt came first.
    pub fn screen<T: Send>(
        &self,
        cases: &[Case],
        is_own: &IsOwn<'_>,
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
        let done = self.each_of(&units, cases.len(), |unit| {
            let batch = Vec::from_iter(
                unit.iter().filter_map(|&index| Some((index, admitted[index].as_ref()?))),
            );
            let trials = match batch.first() {
                Some((_, row)) => self.settle(&batch, row.case.setup.timeout, is_own),
                None => vec![(unit[0], self.execute(&cases[unit[0]]))],
            };
            Vec::from_iter(trials.into_iter().map(|(index, trial)| (index, then(index, trial))))
        })?;
        let mut all = Vec::from_iter(cases.iter().map(|_| None));
        for (index, result) in done.into_iter().flatten() {
            all[index] = Some(result);
        }
        Ok(all)
    }

    /// Rows that another may have stopped try again without it, or in smaller batches.
    fn settle(
        &self,
        batch: &[Numbered<'_, '_>],
        timeout: Duration,
        is_own: &IsOwn<'_>,
    ) -> Vec<(usize, Trial)> {
        if let [(index, row)] = batch {
            return vec![(*index, self.execute(row.case))];
        }
        let outcome = together(self, batch, timeout);
        let (mut trials, mut settled, mut rest) =
            (outcome.trials.into_iter(), Vec::new(), Vec::new());
        for &(index, row) in batch {
            match trials
                .next()
                .flatten()
                .filter(|trial| trial.stop.is_none() || is_own(row.case, trial))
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
        let parts = self.meanwhile(Vec::from_iter(rest.chunks(size)), |part| {
            self.settle(part, timeout, is_own)
        });
        settled.extend(parts.into_iter().flatten().flatten());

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
