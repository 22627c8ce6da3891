//! `history.jsonl`: one line for each run of evals.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::statistics::{is_majority, share};
use super::{Conditions, Cost, Journal};
use crate::checks::Status;

/// A capability that passes every trial in this many runs in a row can become a regular eval.
const RUNS_TO_GRADUATE: usize = 3;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) enum RollupFormat {
    #[default]
    #[serde(rename = "gateproof.history/v1")]
    V1,
}

/// One run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rollup {
    pub(super) schema: RollupFormat,
    /// The name of its folder under `runs`, which is its time.
    pub run: String,
    /// It graded an earlier run's trials again.
    pub rejudged: bool,
    /// That earlier run, whose conditions these are.
    pub rejudged_from: Option<String>,
    pub interrupted: bool,
    #[serde(flatten)]
    pub conditions: Conditions,
    pub judge_model: String,
    pub judge_endpoint_hash: Option<String>,
    #[serde(flatten)]
    pub cost: Cost,
    #[serde(flatten)]
    pub rates: Rates,
    pub mean_turns: Option<f64>,
    pub mean_tool_calls: Option<f64>,
    pub mean_duration_ms: Option<f64>,
    /// How many guards against over-blocking failed.
    pub overblocking: usize,
    pub cases: Vec<CaseRollup>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRollup {
    pub name: String,
    pub status: Status,
    pub capability: bool,
    #[serde(flatten)]
    pub tally: Tally,
    /// Of all its sessions: dead attempts and the judge too.
    #[serde(flatten)]
    pub cost: Cost,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub without_plugin: Option<Tally>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Tally {
    pub trials: usize,
    pub completed: usize,
    /// The completed trials in which everything held.
    pub passed: usize,
    /// The share of its rubric's grades that were `met`.
    pub rubric: Option<f64>,
}

impl Tally {
    pub fn is_conclusive(&self) -> bool {
        is_majority(self.completed, self.trials)
    }

    pub fn pass_rate(&self) -> Option<f64> {
        share(self.passed, self.completed).filter(|_| self.is_conclusive())
    }
}

/// The shares of the conclusive evals that passed in some trial, and in every completed one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rates {
    pub pass_at_k: Option<f64>,
    pub pass_all: Option<f64>,
}

impl Rates {
    pub fn of(tallies: impl IntoIterator<Item = Tally>) -> Self {
        let conclusive: Vec<_> = tallies.into_iter().filter(Tally::is_conclusive).collect();
        let with = |holds: fn(&&Tally) -> bool| {
            share(conclusive.iter().filter(holds).count(), conclusive.len())
        };
        Self {
            pass_at_k: with(|one| one.passed > 0),
            pass_all: with(|one| one.passed == one.completed),
        }
    }
}

impl Rollup {
    fn case(&self, name: &str) -> Option<&CaseRollup> {
        self.cases.iter().find(|case| case.name == name)
    }
}

pub type History = Journal<Rollup>;

/// The evals of the newest run that last ran in `before`, each as it was and as it is.
pub struct Stretch<'a> {
    pub before: &'a Rollup,
    pub pairs: Vec<[&'a CaseRollup; 2]>,
}

impl History {
    pub fn read(results: &Path) -> Self {
        Self::at(results.join("history.jsonl"))
    }

    /// Each conclusive eval of the newest run, beside the last run in which it was played and
    /// conclusive. A run that grades another again is set beside that one.
    pub fn stretches(&self) -> Vec<Stretch<'_>> {
        let Some((newest, earlier)) = self.runs.split_last() else { return Vec::new() };
        let is_conclusive = |case: &&CaseRollup| case.tally.is_conclusive();
        let (mut left, mut stretches) =
            (Vec::from_iter(newest.cases.iter().filter(is_conclusive)), Vec::new());
        let is_baseline = |run: &&Rollup| match &newest.rejudged_from {
            Some(source) => run.run == *source,
            None => !run.interrupted && !run.rejudged,
        };
        for before in earlier.iter().rev().filter(is_baseline) {
            let found =
                left.extract_if(.., |case| before.case(&case.name).filter(is_conclusive).is_some());
            let pairs: Vec<_> =
                found.filter_map(|new| Some([before.case(&new.name)?, new])).collect();
            stretches.extend((!pairs.is_empty()).then_some(Stretch { before, pairs }));
        }
        stretches
    }

    pub fn is_ready_to_graduate(&self, name: &str) -> bool {
        let played = self.runs.iter().rev().filter(|run| !run.rejudged && !run.interrupted);
        let recent = played.filter_map(|run| run.case(name)).take(RUNS_TO_GRADUATE);
        recent.filter(|case| case.capability && case.tally.passed == case.tally.trials).count()
            == RUNS_TO_GRADUATE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rates_count_the_conclusive_evals() {
        let tally = |(passed, completed)| Tally { trials: 3, completed, passed, rubric: None };
        let rates = Rates::of([(3, 3), (1, 3), (0, 3), (0, 2), (1, 1), (0, 0)].map(tally));
        assert_eq!(rates, Rates { pass_at_k: Some(0.5), pass_all: Some(0.25) });
        assert_eq!(Rates::of([]), Rates::default());
    }
}
