//! One process for many rows, since starting a gate is nearly all that a row costs.
//!
//! Only a green is taken from a batch. Every other result comes from running the row alone.

mod admission;
mod hub;
mod meeting;

use std::collections::BTreeMap;

use super::{Runner, Trial};
use crate::plan::Case;
use admission::{Admitted, stands};
use hub::Hub;

/// The most rows in a batch. Each holds a thread and a workspace while it lasts.
pub const MOST_ROWS: usize = 200;

pub fn can_join(case: &Case) -> bool {
    Admitted::of(case).is_some()
}

/// A trial for each of `rows`, which are of one suite. It is `None` if the run ended before the row's turn.
pub fn execute(runner: &Runner<'_>, rows: &[&Case]) -> Vec<Option<Trial>> {
    let admitted: Vec<_> = rows.iter().map(|case| Admitted::of(case)).collect();
    let mut companies = BTreeMap::<_, Vec<_>>::new();
    for (index, row) in admitted.iter().enumerate() {
        if let Some(row) = row {
            companies.entry(&row.company).or_default().push((index, row));
        }
    }
    let companies: Vec<_> = companies.into_values().filter(|company| company.len() > 1).collect();
    let batches = runner.meanwhile(&companies, |company| {
        let (indexes, members): (Vec<_>, Vec<_>) = company.iter().copied().unzip();
        Vec::from_iter(indexes.into_iter().zip(together(runner, &members).unwrap_or_default()))
    });
    let mut trials: Vec<Option<Trial>> = rows.iter().map(|_| None).collect();
    for (index, trial) in batches.into_iter().flatten().flatten() {
        trials[index] = trial;
    }

    let was_failed: Vec<_> =
        trials.iter().map(|trial| trial.as_ref().is_some_and(is_failed)).collect();
    alone_unless(runner, rows, &mut trials, stands);
    let passes_alone = |(trial, was_failed): (&Option<Trial>, &bool)| {
        *was_failed && trial.as_ref().is_some_and(|trial| !trial.is_red())
    };
    if trials.iter().zip(&was_failed).any(passes_alone) {
        // The gate does not judge each file on its own after all, so no green of the batch is trusted.
        alone_unless(runner, rows, &mut trials, |trial| trial.batch.is_none());
    }
    trials
}

/// Whether the gate answered, and not as the row says.
fn is_failed(trial: &Trial) -> bool {
    trial.verdicts().any(|verdict| verdict.status.is_red())
}

fn together(runner: &Runner<'_>, rows: &[&Admitted<'_>]) -> Option<Vec<Option<Trial>>> {
    let first = rows.first()?;
    let state = &first.case.suite.profile.as_ref()?.state;
    let machine = runner.machine(&first.hub_seed(), first.case.variation()).ok()?;
    let mut hub = Hub::new(machine, state)?;
    let target_watch = runner.target_use.watch(first.case, hub.machine.layout());
    let mut trials = meeting::hold(runner, &hub, rows);
    if let Some(watch) = &target_watch {
        runner.target_use.note(first.case, &Trial::default(), watch);
    }
    for trial in trials.iter_mut().flatten() {
        trial.batch = Some(rows.len());
    }
    hub.machine.kill_strays().is_empty().then_some(trials)
}

/// Replaces each trial that is missing, or is not to be kept, by that of the row alone.
fn alone_unless(
    runner: &Runner<'_>,
    rows: &[&Case],
    trials: &mut [Option<Trial>],
    is_kept: fn(&Trial) -> bool,
) {
    let open: Vec<_> =
        (0..rows.len()).filter(|&index| !trials[index].as_ref().is_some_and(is_kept)).collect();
    let alone = runner.meanwhile(&open, |&index| runner.execute(rows[index]));
    for (index, trial) in open.into_iter().zip(alone) {
        trials[index] = trial;
    }
}
