//! One process for many rows, since starting a gate is nearly all that a row costs.
//!
//! Only a green is taken from a batch. Every other result comes from running the row alone.

mod admission;
mod scheduler;
mod workspace;

use std::collections::BTreeMap;

use admission::{Admitted, stands};
use workspace::BatchWorkspace;

use super::{Engine, Trial};
use crate::case::Case;
use crate::checks::laws;
use crate::workspace::Sharing;

/// The most rows in a batch. Each holds a thread and a workspace while it lasts.
pub const MOST_ROWS: usize = 200;
/// A batch takes no further row once its files are this large, since their findings are all held at once.
pub const MOST_BYTES: u64 = 128 << 10;
/// How many smaller batches are made of one that was spoilt.
const PARTS: usize = 8;

pub fn can_join(case: &Case) -> bool {
    Admitted::of(case).is_some()
}

/// A trial for each of `rows`, which are of one suite. It is `None` if the run ended before the row's turn.
pub fn execute(engine: &Engine, rows: &[&Case]) -> Vec<Option<Trial>> {
    if let [only] = rows {
        return vec![Some(engine.execute(only))];
    }
    let admitted: Vec<_> = rows.iter().map(|case| Admitted::of(case)).collect();
    let mut by_key = BTreeMap::<_, Vec<_>>::new();
    for (index, row) in admitted.iter().enumerate() {
        if let Some(row) = row {
            by_key.entry(&row.key).or_default().push((index, row));
        }
    }
    let mut trials: Vec<Option<Trial>> = rows.iter().map(|_| None).collect();
    let mut batches: Vec<_> = by_key.into_values().collect();
    let mut is_first_round = true;
    while !batches.is_empty() {
        batches.retain(|batch| batch.len() > 1);
        let mut spoilt = Vec::new();
        for (batch, ended) in
            batches.iter().zip(engine.meanwhile(&batches, |batch| together(engine, batch)))
        {
            let mut fallen = Vec::new();
            let mut ended = ended.flatten().unwrap_or_default().into_iter();
            for &(index, row) in batch {
                trials[index] = ended.next().flatten();
                if !trials[index].as_ref().is_some_and(|trial| stands(trial, &engine.options)) {
                    fallen.push((index, row));
                }
            }
            spoilt.extend((fallen.len() * 2 > batch.len()).then_some(fallen));
        }
        // One row can spoil a batch for all. Smaller ones free the others, unless they fare no better.
        let is_hopeless = !is_first_round && spoilt.len() == batches.len();
        spoilt.retain(|fallen| !is_hopeless && fallen.len() >= 2 * PARTS);
        batches = spoilt
            .iter()
            .flat_map(|fallen| fallen.chunks(fallen.len().div_ceil(PARTS)))
            .map(<[_]>::to_vec)
            .collect();
        is_first_round = false;
    }

    let was_wrong: Vec<_> = rows
        .iter()
        .zip(&trials)
        .map(|(case, trial)| trial.as_ref().is_some_and(|trial| is_wrong(case, trial)))
        .collect();
    alone_unless(engine, rows, &mut trials, |trial| stands(trial, &engine.options));
    let passes_alone = |(trial, was_wrong): (&Option<Trial>, &bool)| {
        *was_wrong && trial.as_ref().is_some_and(|trial| !trial.is_red())
    };
    if trials.iter().zip(&was_wrong).any(passes_alone) {
        // The gate does not judge each file on its own after all, so no green of the batch is trusted.
        alone_unless(engine, rows, &mut trials, |trial| trial.batch.is_none());
    }
    trials
}

/// Whether the findings or the fixed text are not what the row says. A law may break on another row's word.
fn is_wrong(case: &Case, trial: &Trial) -> bool {
    let mut own = case.assertions().filter(|assertion| laws::switch(assertion.key.0).is_none());
    own.any(|assertion| trial.verdict(assertion.id).is_some_and(|verdict| verdict.status.is_red()))
}

fn together(engine: &Engine, batch: &[(usize, &Admitted<'_>)]) -> Option<Vec<Option<Trial>>> {
    let rows: Vec<_> = batch.iter().map(|(_, row)| *row).collect();
    let first = rows.first()?;
    let state = &first.case.suite.profile.as_ref()?.state;
    for row in &rows {
        engine.prepare(row.case);
    }
    let turn = engine.turn(&first.case.suite, Sharing::Batch);
    let executor = engine.executor(&first.shared_setup(), first.case.variation(), &turn).ok()?;
    let mut shared = BatchWorkspace::new(executor, state)?;
    let target_watch = engine.target_use.watch(first.case, shared.executor.layout());
    let mut trials = scheduler::run_rows(engine, &turn, &shared, &rows);
    if let Some(watch) = &target_watch {
        engine.target_use.note(first.case, &Trial::default(), watch);
    }
    for trial in trials.iter_mut().flatten() {
        trial.batch = Some(rows.len());
    }
    let is_tidy = shared.executor.kill_strays().is_empty()
        && shared.executor.take_attempts().is_none_or(|attempts| attempts.is_empty());
    (is_tidy && !turn.is_void()).then_some(trials)
}

/// Replaces each trial that is missing, or is not to be kept, by that of the row alone.
fn alone_unless(
    engine: &Engine,
    rows: &[&Case],
    trials: &mut [Option<Trial>],
    is_kept: impl Fn(&Trial) -> bool,
) {
    let open: Vec<_> =
        (0..rows.len()).filter(|&index| !trials[index].as_ref().is_some_and(&is_kept)).collect();
    let alone = engine.meanwhile(&open, |&index| engine.execute(rows[index]));
    for (index, trial) in open.into_iter().zip(alone) {
        trials[index] = trial;
    }
}
