//! One process for many rows, since starting a gate is nearly all that a row costs.
//!
//! Only a green is taken from a batch, and only while a sample of those is the same alone.
//! Every other result comes from running the row alone.

mod admission;
mod sample;
mod scheduler;
mod screen;
mod workspace;

use std::collections::BTreeMap;
use std::mem;
use std::time::Duration;

use admission::{Admitted, stands};
pub use screen::Screening;
use workspace::BatchWorkspace;

use super::{Alone, Engine, Raised, Trial, Warning, policy};
use crate::case::Case;
use crate::checks::{DoubtKind, doubts};
use crate::gate::Fault;
use crate::workspace::{Sharing, WorkspaceSetup};

/// A batch takes no further row once it has this many bytes for each that it may hold, since their findings are all held at once.
pub const BYTES_PER_ROW: u64 = 656;
/// How many smaller batches are made of one that was spoilt.
const PARTS: usize = 8;

/// A row with its place among those that are run.
type Numbered<'r, 'a> = (usize, &'r Admitted<'a>);

/// What came of running some rows together.
#[derive(Default)]
struct Outcome {
    /// One for each row, or none at all if the batch was spoilt.
    trials: Vec<Option<Trial>>,
    /// How a shared command died.
    crash: Option<String>,
    has_timed_out: bool,
}

/// Rows of one suite, on their way to a trial each.
struct Rows<'a> {
    engine: &'a Engine,
    cases: &'a [&'a Case],
    trials: Vec<Option<Trial>>,
    /// For each row, the reason to give if it ends up alone.
    reasons: Vec<Alone>,
    /// The rows of each batch that crashed, and how it did.
    crashes: Vec<(Vec<usize>, String)>,
}

pub fn admit(case: &Case) -> Result<(), Alone> {
    if case.question().is_some() { Ok(()) } else { Admitted::of(case).map(drop) }
}

/// A trial for each of `cases`, which are of one suite. It is `None` if the run ended before the row's turn.
pub fn execute(engine: &Engine, cases: &[&Case]) -> Vec<Option<Trial>> {
    if cases.iter().all(|case| case.question().is_some()) {
        return policy::execute(engine, cases);
    }
    let mut rows = Rows {
        engine,
        cases,
        trials: cases.iter().map(|_| None).collect(),
        reasons: vec![Alone::Unlike; cases.len()],
        crashes: Vec::new(),
    };
    rows.run_in_batches();
    if let Some(witness) = rows.check_alone() {
        rows.reasons[witness] = Alone::Spoilt;
        rows.run_alone(&rows.indices(|trial| trial.is_none_or(|trial| trial.batch.is_some())));
        rows.trials[witness].iter_mut().for_each(|trial| trial.warn([Warning::BatchDiffers]));
    }
    rows.doubt_the_crashes();
    for (trial, reason) in rows.trials.iter_mut().zip(rows.reasons) {
        if let Some(trial) = trial.as_mut().filter(|trial| trial.batch.is_none()) {
            trial.alone = Some(reason);
        }
    }
    rows.trials
}

impl Rows<'_> {
    fn run_in_batches(&mut self) {
        let admitted = Vec::from_iter(self.cases.iter().map(|case| Admitted::of(case)));
        let mut by_key = BTreeMap::<_, Vec<_>>::new();
        for (index, row) in
            admitted.iter().enumerate().filter_map(|(index, row)| Some((index, row.as_ref().ok()?)))
        {
            by_key.entry(&row.key).or_default().push((index, row));
        }
        let (mut batches, mut is_first_round) = (Vec::from_iter(by_key.into_values()), true);
        while !batches.is_empty() {
            batches.retain(|batch| batch.len() > 1);
            let outcomes = self.engine.meanwhile(&batches, |batch| {
                together(self.engine, batch, batch[0].1.case.setup.timeout)
            });
            let (mut again, mut spoilt) = (Vec::new(), Vec::new());
            for (batch, outcome) in batches.iter().zip(outcomes) {
                let outcome = outcome.unwrap_or_default();
                // Each smaller batch with the file that hangs would wait as long again.
                let is_worth_dividing = !outcome.has_timed_out;
                let (fallen, cut_short) = self.take(batch, outcome);
                again.push(cut_short);
                spoilt.extend(
                    (is_worth_dividing && fallen.len() * 2 > batch.len()).then_some(fallen),
                );
            }
            // One row can spoil a batch for all. Smaller ones free the others, unless they fare no better.
            let is_hopeless = !is_first_round && spoilt.len() == batches.len();
            spoilt.retain(|fallen| !is_hopeless && fallen.len() >= 2 * PARTS);
            let parts =
                spoilt.iter().flat_map(|fallen| fallen.chunks(fallen.len().div_ceil(PARTS)));
            batches = parts.map(<[_]>::to_vec).chain(again).collect();
            is_first_round = false;
        }
    }

    /// Keeps the trials of `batch`. Returns the rows whose trials do not stand, and those that must try again.
    fn take<'r, 'c>(
        &mut self,
        batch: &[Numbered<'r, 'c>],
        outcome: Outcome,
    ) -> (Vec<Numbered<'r, 'c>>, Vec<Numbered<'r, 'c>>) {
        let indices = || Vec::from_iter(batch.iter().map(|(index, _)| *index));
        self.crashes.extend(outcome.crash.map(|how| (indices(), how)));
        let mut trials = outcome.trials.into_iter();
        for (index, _) in batch {
            let trial = trials.next().flatten();
            let is_cut_off = |trial: &Trial| {
                trial.stop.as_ref().is_some_and(|stop| matches!(*stop.fault, Fault::Interrupted))
            };
            let has_fallen =
                trial.as_ref().is_some_and(|trial| !stands(trial) && !is_cut_off(trial));
            self.reasons[*index] = if has_fallen { Alone::NotGreen } else { Alone::Spoilt };
            self.trials[*index] = trial;
        }
        // A gate that gives up on one file may have given up on those after it too.
        let has_given_up = |(index, _): &Numbered<'_, '_>| {
            let stop = self.trials[*index].as_ref().and_then(|trial| trial.stop.as_ref());
            stop.is_some_and(|stop| matches!(*stop.fault, Fault::DidNotRun(_)))
        };
        let (culprits, others): (Vec<_>, Vec<_>) = batch.iter().copied().partition(has_given_up);
        if culprits.is_empty() {
            let falls =
                |(index, _): &Numbered<'_, '_>| !self.trials[*index].as_ref().is_some_and(stands);
            return (others.into_iter().filter(falls).collect(), Vec::new());
        }
        for (index, _) in &others {
            self.trials[*index] = None;
        }
        (culprits, others)
    }

    /// Runs alone each row that does not stand, and a sample of the others. Returns a row which
    /// shows that the gate does not judge each file on its own after all.
    fn check_alone(&mut self) -> Option<usize> {
        let fallen = self.indices(|trial| !trial.is_some_and(stands));
        let standing = self.trials.iter().enumerate().filter_map(|(index, trial)| {
            Some((index, self.cases[index], trial.as_ref().filter(|trial| stands(trial))?))
        });
        let due = [fallen, sample::choose(&Vec::from_iter(standing))].concat();
        let mut witness = None;
        for (index, batched) in due.iter().copied().zip(self.run_alone(&due)) {
            let Some(batched) = batched else { continue };
            match &self.trials[index] {
                // A run that was cut short says nothing against the batch.
                Some(alone)
                    if self.engine.interrupt().is_none()
                        && sample::differ(self.cases[index], &batched, alone) =>
                {
                    witness = witness.or(Some(index))
                }
                _ if stands(&batched) => self.trials[index] = Some(batched),
                _ => {}
            }
        }
        witness
    }

    /// Returns the trials that these rows had until now.
    fn run_alone(&mut self, indices: &[usize]) -> Vec<Option<Trial>> {
        let alone = self.engine.meanwhile(indices, |&index| self.engine.execute(self.cases[index]));
        indices
            .iter()
            .zip(alone)
            .map(|(&index, trial)| mem::replace(&mut self.trials[index], trial))
            .collect()
    }

    fn indices(&self, is_wanted: impl Fn(Option<&Trial>) -> bool) -> Vec<usize> {
        (0..self.trials.len()).filter(|&index| is_wanted(self.trials[index].as_ref())).collect()
    }

    /// A crash that no row shows alone would otherwise be lost.
    fn doubt_the_crashes(&mut self) {
        for (indices, how) in mem::take(&mut self.crashes).into_iter().rev() {
            let is_unexplained = |&index: &usize| {
                self.trials[index].as_ref().is_some_and(|trial| {
                    trial.stop.is_none()
                        && trial
                            .doubts
                            .iter()
                            .all(|raised| raised.doubt.kind != DoubtKind::BatchCrash)
                })
            };
            if indices.iter().all(is_unexplained) {
                let doubt = doubts::case::batch_crash(&how, indices.len());
                for index in indices {
                    let raised = Raised::of_case(self.cases[index], doubt.clone());
                    self.trials[index]
                        .iter_mut()
                        .for_each(|trial| trial.doubts.extend(raised.clone()));
                }
            }
        }
    }
}

fn together(engine: &Engine, batch: &[Numbered<'_, '_>], timeout: Duration) -> Outcome {
    let rows = Vec::from_iter(batch.iter().map(|(_, row)| *row));
    let first = rows[0].case;
    for row in &rows {
        engine.prepare(row.case);
    }
    let turn = engine.turn(&first.suite, Sharing::Batch);
    let setup = WorkspaceSetup { timeout, ..rows[0].shared_setup() };
    let executor = engine.executor(&setup, first.variation(), &turn).ok();
    let Some(mut shared) = executor.and_then(|executor| BatchWorkspace::new(executor, rows[0]))
    else {
        return Outcome::default();
    };
    let target_watch = engine.target_use.watch(first, shared.executor.layout());
    let mut trials = scheduler::run_rows(engine, &turn, &shared, &rows);
    if let Some(watch) = &target_watch {
        engine.target_use.note(first, &Trial::default(), watch);
    }
    for trial in trials.iter_mut().flatten() {
        trial.batch = Some(rows.len());
    }
    let is_tidy = shared.executor.kill_strays().is_empty()
        && shared.executor.take_attempts().is_none_or(|attempts| attempts.is_empty());
    let crash = shared.crash.take();
    trials.retain(|_| is_tidy && crash.is_none() && !turn.is_void());
    Outcome { trials, crash, has_timed_out: shared.has_timed_out.get() }
}
