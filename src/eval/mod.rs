//! Runs in which a real model plays: the only part of gateproof that can spend money.

mod aggregate;
mod artifacts;
mod history;
mod rubric;
mod session;
mod statistics;
mod trial;
pub mod triggers;

use std::path::PathBuf;

pub use aggregate::Outcome;
pub use artifacts::Artifacts;
pub use history::{History, Rollup, plugin_hash};
pub use session::{Settings, Spender};

use crate::diagnostic::Diagnostic;
use crate::plan::Case;
use crate::run::Runner;
use crate::source::Entry;
use rubric::{Grade, Judge};
use trial::Source;

/// One eval, and how many trials it gets.
pub struct Eval<'a> {
    pub entry: &'a Entry,
    pub case: Case,
    pub trials: usize,
}

impl Eval<'_> {
    pub fn has_rubric(&self) -> bool {
        self.case.eval().is_some_and(|(_, task)| !task.grading.rubric.is_empty())
    }
}

pub struct Evaluator<'a> {
    pub runner: &'a Runner<'a>,
    pub spender: &'a Spender<'a>,
    /// Where this run's trials are kept.
    pub artifacts: &'a Artifacts,
    /// The earlier run whose trials are graded again, in place of new ones.
    pub rejudge: Option<PathBuf>,
    /// Whether the judge is skipped for a trial that a code grader has failed.
    pub is_fast: bool,
}

impl Evaluator<'_> {
    /// The most that the evals can cost if every session uses its whole budget and is retried.
    pub fn ceiling(&self, evals: &[Eval<'_>]) -> f64 {
        let played =
            if self.rejudge.is_some() { 0 } else { evals.iter().map(|eval| eval.trials).sum() };
        let judged: usize =
            evals.iter().filter(|eval| eval.has_rubric()).map(|eval| eval.trials).sum();
        self.spender.ceiling(played, if judged > 0 { judged + Judge::SELF_CHECKS } else { 0 })
    }

    /// Runs every trial of every eval under one cap, and tells `finished` of each.
    pub fn run(
        &self,
        evals: &[Eval<'_>],
        finished: impl Fn() + Sync,
    ) -> Result<Vec<Outcome>, Diagnostic> {
        if let Some(first) = evals.iter().find(|eval| eval.has_rubric()) {
            self.runner
                .each(&[&first.case.suite], |suite| {
                    Judge { runner: self.runner, spender: self.spender, suite }.self_check()
                })?
                .pop()
                .transpose()?;
        }
        let all: Vec<_> = evals
            .iter()
            .flat_map(|eval| (1..=eval.trials).map(move |number| (eval, number)))
            .collect();
        let trials = self.runner.each(&all, |&(eval, number)| {
            let trial = self.trial(
                eval,
                number,
                self.rejudge.as_deref().map_or(Source::Live, Source::Recorded),
            );
            finished();
            trial
        })?;
        let mut trials = trials.into_iter();
        Ok(evals
            .iter()
            .filter_map(|eval| {
                let target = self.runner.target_of(&eval.case.suite);
                aggregate::outcome(eval, target, trials.by_ref().take(eval.trials).collect())
            })
            .collect())
    }
}
