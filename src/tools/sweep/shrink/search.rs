//! Tries candidates in a fixed order, several at a time, within a budget.

use std::time::{Duration, Instant};

use crate::engine::Engine;

/// What one fault's shrinking may cost.
#[derive(Clone, Copy)]
pub struct Limits {
    pub runs: usize,
    pub time: Duration,
}

pub struct Search<'a> {
    engine: &'a Engine,
    runs_left: usize,
    started: Instant,
    time: Duration,
    /// Whether the budget ended before the candidates did.
    pub was_cut_short: bool,
}

impl<'a> Search<'a> {
    pub fn new(engine: &'a Engine, limits: Limits) -> Self {
        Self {
            engine,
            runs_left: limits.runs,
            started: Instant::now(),
            time: limits.time,
            was_cut_short: false,
        }
    }

    /// The first candidate of which `attempt` makes something, after those for which it failed.
    /// Later ones that ran beside it are not counted, so the number of jobs changes nothing.
    pub fn first<C: Sync, T: Send>(
        &mut self,
        mut candidates: impl Iterator<Item = C>,
        attempt: impl Fn(&C) -> Option<T> + Sync,
        mut failed: impl FnMut(C),
    ) -> Option<T> {
        loop {
            let window: Vec<_> =
                candidates.by_ref().take(self.engine.jobs().min(self.runs_left).max(1)).collect();
            if window.is_empty() {
                return None;
            }
            self.was_cut_short |= self.runs_left == 0
                || self.started.elapsed() > self.time
                || self.engine.interrupt().is_some();
            if self.was_cut_short {
                return None;
            }
            let outcomes = self.engine.each(&window, &attempt).unwrap_or_default();
            for (candidate, outcome) in window.into_iter().zip(outcomes) {
                self.runs_left -= 1;
                if outcome.is_some() {
                    return outcome;
                }
                failed(candidate);
            }
        }
    }
}

/// Half of `count`, then a quarter, and so on down to 1.
pub fn halvings(count: usize) -> impl Iterator<Item = usize> {
    std::iter::successors((count > 0).then(|| count.div_ceil(2)), |size| {
        (*size > 1).then(|| size.div_ceil(2))
    })
}
