//! What is concluded about a case from all its trials.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Observed, Raised, TargetInfo, Trial, Warning};
use crate::base::diagnostic::{Diagnostic, Span};
use crate::case::Case;
use crate::checks::{AssertionId, Block, BlockId, Doubt, Status, Xfail};
use crate::workspace::Variation;

/// One row of the matrix, before it is put into words.
#[derive(Debug)]
pub struct CaseResult {
    pub target: Option<TargetInfo>,
    pub elapsed: Duration,
    /// An error here says why the case could not be tried.
    pub results: Result<Results, Vec<Diagnostic>>,
}

impl CaseResult {
    pub fn status(&self) -> Status {
        self.results.as_ref().map_or(Status::Error, Results::status)
    }
}

#[derive(Debug)]
pub struct Results {
    pub case: Case,
    /// The trials that the conclusions rest on. The first is of the case as it is written.
    pub trials: Vec<Trial>,
    pub conclusions: Vec<Conclusion>,
    /// The variations in which the case was run as well.
    pub variations: Vec<Variation>,
    /// Those that were asked for, and that no file of the case suits.
    pub unvaried: Vec<Variation>,
    pub warnings: Vec<Warning>,
    pub doubts: Vec<Raised>,
}

#[derive(Clone, Debug)]
pub struct Conclusion {
    pub topic: Topic,
    pub status: Status,
    pub xfail: Option<Arc<Xfail>>,
    pub evidence: Evidence,
    /// How several trials stood to it, where that is worth saying.
    pub agreement: Option<Agreement>,
}

/// What a conclusion is about.
#[derive(Clone, Debug, PartialEq)]
pub enum Topic {
    Assertion(AssertionId),
    /// A doubt that fails its block.
    Doubt(BlockId, Doubt),
    /// The steps that come after this block, the case's last.
    LastSteps(BlockId),
    /// Whether the agent's own program decides as this block says.
    Replay(BlockId),
    /// A statement of an eval's rubric, or its threshold.
    Rubric(BlockId, Span),
    /// Whether enough of an eval's trials completed.
    Completion(BlockId),
    /// That every trial of an eval ends within its budget.
    Budget(BlockId),
}

#[derive(Clone, Debug)]
pub enum Evidence {
    /// The verdict of the trial with this index, or the stop that cut it off.
    Trial(usize),
    /// What no one trial shows, with the problem if there is one.
    Stated(Option<Box<Diagnostic>>),
}

#[derive(Clone, Debug)]
pub enum Agreement {
    /// It had this status in only some of the runs.
    Flaky { status: Status, alike: usize, runs: usize },
    /// It holds in some of an eval's completed trials, and the one that is shown is kept here.
    Sampled { holding: usize, completed: usize, kept_in: PathBuf },
}

impl Results {
    /// The results of a case that was tried once.
    pub fn of(case: Case, trial: Trial) -> Self {
        Self {
            conclusions: Conclusion::of_trial(&case, &trial, 0),
            warnings: trial.warnings.clone(),
            doubts: trial.doubts.clone(),
            trials: vec![trial],
            variations: Vec::new(),
            unvaried: Vec::new(),
            case,
        }
    }

    /// `None` if no replay was asked for.
    pub fn replays(&self) -> Option<Replays> {
        let replayed =
            self.conclusions.iter().filter(|one| matches!(one.topic, Topic::Replay(_))).count();
        let not_replayed =
            self.warnings.iter().filter(|one| matches!(one, Warning::NotReplayed { .. })).count();
        (replayed + not_replayed > 0).then_some(Replays { replayed, not_replayed })
    }

    pub fn status(&self) -> Status {
        self.conclusions.iter().map(|conclusion| conclusion.status).max().unwrap_or_default()
    }

    /// Adds the doubts of another trial that no earlier one has raised.
    pub fn add_doubts(&mut self, trial: &Trial) {
        let is_new = |raised: &&Raised| {
            let mut known = self.doubts.iter().filter(|known| known.is_red == raised.is_red);
            !known.any(|known| known.is(raised.block, raised.doubt.kind))
        };
        let new: Vec<_> = trial.doubts.iter().filter(is_new).cloned().collect();
        self.doubts.extend(new);
    }

    /// The trial of the case as it is written.
    pub fn trial(&self) -> &Trial {
        &self.trials[0]
    }

    /// Whether the trial with this index is the first, or shows something that the first did not.
    pub fn rests_on(&self, index: usize) -> bool {
        index == 0
            || self
                .conclusions
                .iter()
                .any(|one| matches!(one.evidence, Evidence::Trial(own) if own == index))
    }

    /// Each block that this trial observed.
    pub fn observed(&self) -> impl Iterator<Item = (&Block, &Observed)> {
        self.case.blocks().zip(&self.trial().blocks)
    }
}

impl Topic {
    pub fn block(&self) -> BlockId {
        match *self {
            Self::Assertion(id) => id.block,
            Self::Doubt(block, _)
            | Self::LastSteps(block)
            | Self::Replay(block)
            | Self::Rubric(block, _)
            | Self::Completion(block)
            | Self::Budget(block) => block,
        }
    }

    /// `None` if `trial` says nothing about it.
    pub fn status_in(&self, trial: &Trial) -> Option<Status> {
        match *self {
            Self::Assertion(id) => Some(trial.status_of(id)),
            Self::Doubt(block, ref doubt) => trial
                .doubts
                .iter()
                .any(|raised| raised.is(block, doubt.kind))
                .then_some(Status::Fail),
            Self::LastSteps(last) if trial.stop.is_some() && trial.block(last).is_some() => {
                Some(Status::Error)
            }
            Self::LastSteps(_)
            | Self::Replay(_)
            | Self::Rubric(..)
            | Self::Completion(_)
            | Self::Budget(_) => None,
        }
    }
}

impl Conclusion {
    /// What one trial says of each of the case's assertions. `index` is its place among the trials.
    pub fn of_trial(case: &Case, trial: &Trial, index: usize) -> Vec<Self> {
        let assertions = case.assertions().map(|assertion| {
            (Topic::Assertion(assertion.id), assertion.xfail_in(&trial.conditions).cloned())
        });
        // A step after the last assertion has none of its own to fail.
        let last_steps = case.blocks().last().map(|block| (Topic::LastSteps(block.id), None));
        let conclude = |(topic, xfail): (Topic, Option<Arc<Xfail>>)| {
            let status = topic.status_in(trial)?;
            let excuse = || {
                if let Topic::Assertion(id) = topic {
                    trial.verdict(id)?.xfail.clone()
                } else {
                    None
                }
            };
            let xfail = xfail.or_else(excuse);
            Some(Self { topic, status, xfail, evidence: Evidence::Trial(index), agreement: None })
        };
        let doubts = trial
            .doubts
            .iter()
            .filter(|raised| raised.is_red)
            .map(|raised| (Topic::Doubt(raised.block, raised.doubt.clone()), None));
        assertions.chain(doubts).chain(last_steps).filter_map(conclude).collect()
    }

    /// A pass, or with a problem a failure.
    pub fn stated(topic: Topic, problem: Option<Diagnostic>) -> Self {
        let status = if problem.is_some() { Status::Fail } else { Status::Pass };
        Self {
            topic,
            status,
            xfail: None,
            evidence: Evidence::Stated(problem.map(Box::new)),
            agreement: None,
        }
    }

    pub fn error(topic: Topic, problem: Diagnostic) -> Self {
        Self { status: Status::Error, ..Self::stated(topic, Some(problem)) }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Replays {
    pub replayed: usize,
    pub not_replayed: usize,
}

/// One trial of an eval.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct TrialReport {
    /// From 1.
    pub number: usize,
    pub without_plugin: bool,
    /// `error` for a trial that is excluded.
    pub status: Status,
    /// Where its transcript and its end state are kept.
    pub folder: String,
    /// What was said and done, and then what the judge made of it. Long texts are cut.
    pub transcript: String,
}
