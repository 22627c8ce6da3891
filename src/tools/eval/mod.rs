//! Runs in which a real model plays: the only part of gateproof that can spend money.

mod aggregate;
mod artifacts;
mod audit;
mod brief;
mod budget;
mod conditions;
mod grade;
mod history;
mod journal;
mod judge;
mod player;
mod session;
mod statistics;
mod trial;
pub mod triggers;

pub use aggregate::Outcome;
pub use artifacts::{Artifacts, Origin, Recorded};
pub use audit::JudgedTrial;
pub use budget::{Budget, Cost};
pub use conditions::Conditions;
pub use history::{CaseRollup, History, Rates, Rollup, Stretch, Tally};
pub use journal::Journal;
use judge::Judge;
pub use session::{ENDPOINT, Settings, Spender};
use trial::Attempt;

use crate::base::diagnostic::Diagnostic;
use crate::case::Case;
use crate::case::source::FoundCase;
use crate::engine::Engine;

/// One eval, and what it gets.
pub struct Eval<'a> {
    pub entry: &'a FoundCase,
    pub case: Case,
    pub trials: usize,
    /// How many further trials are played without the plugin.
    pub trials_without: usize,
    /// For one trial.
    pub budget_usd: f64,
    pub budget: Budget,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Arm {
    WithPlugin,
    WithoutPlugin,
}

impl Eval<'_> {
    pub fn has_rubric(&self) -> bool {
        self.case.eval().is_some_and(|(_, task)| !task.grading.rubric.is_empty())
    }

    pub fn prompt(&self) -> &str {
        self.case.eval().map_or("", |(_, task)| &task.prompt)
    }

    fn trials_in(&self, arm: Arm) -> usize {
        if arm == Arm::WithPlugin { self.trials } else { self.trials_without }
    }
}

pub struct Evaluator<'a> {
    pub engine: &'a Engine,
    pub spender: &'a Spender<'a>,
    /// Where this run's trials are kept.
    pub artifacts: &'a Artifacts,
    /// The earlier run whose trials are graded again, in place of new ones.
    pub rejudge: Option<Recorded>,
    /// Whether the judge is skipped for a trial that a code grader has failed.
    pub is_fast: bool,
}

impl Evaluator<'_> {
    /// The most that the evals can cost if every session uses its whole budget and is retried.
    pub fn ceiling(&self, evals: &[Eval<'_>]) -> f64 {
        let of_eval = |eval: &Eval<'_>| {
            let played = if self.rejudge.is_some() { 0.0 } else { eval.budget_usd };
            let judged = if eval.has_rubric() { Judge::BUDGET_USD } else { 0.0 };
            let sessions = (eval.trials + eval.trials_without) * self.spender.settings.attempts;
            (sessions as f64 * (played + judged)).min(eval.budget.limit_usd)
        };
        let self_checks = if evals.iter().any(Eval::has_rubric) {
            Judge::SELF_CHECKS * self.spender.settings.attempts
        } else {
            0
        };
        evals.iter().map(of_eval).sum::<f64>() + self_checks as f64 * Judge::BUDGET_USD
    }

    /// Runs every trial of every eval under one cap, and tells `finished` of each.
    pub fn run(
        &self,
        evals: &[Eval<'_>],
        finished: impl Fn() + Sync,
    ) -> Result<Vec<Outcome>, Diagnostic> {
        if let Some(first) = evals.iter().find(|eval| eval.has_rubric()) {
            let (engine, spender, budget) = (self.engine, self.spender, &Budget::new(None));
            let check = |suite: &&_| {
                Judge { engine, spender, suite, budget }.self_check(&self.artifacts.folder)
            };
            engine.each(&[&*first.case.suite], check)?.pop().transpose()?;
        }
        // The trials that decide come first, in case the money does not last.
        let mut attempts = Vec::new();
        for arm in [Arm::WithPlugin, Arm::WithoutPlugin] {
            for eval in evals {
                attempts.extend(
                    (1..=eval.trials_in(arm)).map(|number| Attempt::new(self, eval, arm, number)),
                );
            }
        }
        let run = |attempt: &Attempt<'_>| {
            let trial = attempt.run();
            finished();
            trial
        };
        let mut trials = self.engine.each(&attempts, run)?.into_iter();
        let [with, without] = [Arm::WithPlugin, Arm::WithoutPlugin].map(|arm| {
            Vec::from_iter(
                evals.iter().map(|eval| Vec::from_iter(trials.by_ref().take(eval.trials_in(arm)))),
            )
        });
        let outcome = |((eval, with), without): ((&Eval<'_>, _), _)| {
            aggregate::outcome(eval, self.engine.target_of(&eval.case.suite), with, without)
        };
        Ok(evals.iter().zip(with).zip(without).filter_map(outcome).collect())
    }
}
