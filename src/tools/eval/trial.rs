//! One trial: the case runs as any other, with a real or a recorded agent, and is then graded.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::json;

use super::artifacts::{END_STATE, GRADES, trial_folder};
use super::brief::{Brief, files_named};
use super::grade::Grade;
use super::judge::{Judge, reason_of};
use super::player::Player;
use super::statistics::share;
use super::{Arm, Eval, Evaluator};
use crate::agents::Session;
use crate::agents::claude_code::cli::{Happening, Stream};
use crate::checks::laws::loads;
use crate::checks::{Assertion, AssertionId, Block, Channel, Claim, Grading, Status};
use crate::engine::{Trial, TrialReport, Warning};
use crate::workspace::write_atomically;

/// The bytes of each trial's transcript that a report holds.
const IN_REPORT: usize = 32 << 10;

pub struct GradedTrial {
    pub trial: Trial,
    pub elapsed: Duration,
    pub folder: PathBuf,
    /// An error here excludes the trial.
    pub played: Result<Completed, String>,
    pub report: TrialReport,
}

pub struct Completed {
    /// From 1.
    pub number: usize,
    pub session: Session,
    pub output: String,
    /// Empty without a rubric, or if the judge failed on a trial that fails anyway.
    pub grades: Vec<Grade>,
    /// It was stopped for having spent its whole budget.
    pub ran_out: bool,
    pub has_passed: bool,
}

/// Routing is, so one trial's miss of it has not failed anything yet.
pub fn is_decided_by_majority(block: &Block, id: AssertionId) -> bool {
    matches!(block.assertion(id), Some(Assertion { claim: Claim::Routes(_), .. }))
}

/// One trial that is to be made.
pub struct Attempt<'a> {
    evaluator: &'a Evaluator<'a>,
    eval: &'a Eval<'a>,
    arm: Arm,
    number: usize,
    /// Where its transcript and end state are, which for a replay is in the earlier run.
    folder: PathBuf,
    /// Where its grades go.
    own_folder: PathBuf,
}

impl<'a> Attempt<'a> {
    pub fn new(evaluator: &'a Evaluator<'a>, eval: &'a Eval<'a>, arm: Arm, number: usize) -> Self {
        let folder_in = |run: &Path| trial_folder(run, &eval.entry.name, arm, number);
        let own_folder = folder_in(&evaluator.artifacts.folder);
        let folder = evaluator
            .rejudge
            .as_ref()
            .map_or_else(|| own_folder.clone(), |run| folder_in(&run.folder));
        Self { evaluator, eval, arm, number, folder, own_folder }
    }

    pub fn run(&self) -> GradedTrial {
        let Self { evaluator, eval, arm, number, .. } = *self;
        // An excluded trial still counts as attempted when the run is graded again.
        let _ = fs::create_dir_all(&self.own_folder);
        let player = Player {
            spender: evaluator.rejudge.is_none().then_some(evaluator.spender),
            eval,
            arm,
            folder: &self.folder,
            broken: RefCell::default(),
            warnings: RefCell::default(),
        };
        let started = Instant::now();
        let mut trial = evaluator.engine.execute_with(&eval.case, &player);
        for attempt in 1..evaluator.spender.settings.attempts {
            if player.broken.borrow().len() == attempt {
                trial = evaluator.engine.execute_with(&eval.case, &player);
            }
        }
        let elapsed = started.elapsed();
        trial.warnings.extend(player.warnings.take());
        // A report of many trials would drown in their raw streams.
        trial.commands.clear();
        let text = self.session_of(&trial).map(|session| session.stream.clone());
        let stream = Stream::parse(text.or(player.broken.take().pop()).unwrap_or_default());
        let played = self.complete(&mut trial, &stream);
        let status = match &played {
            Ok(done) if done.has_passed => Status::Pass,
            Ok(_) => Status::Fail,
            Err(_) => Status::Error,
        };
        self.keep_grades(&trial, &played, status);
        let report = TrialReport {
            number,
            without_plugin: arm == Arm::WithoutPlugin,
            status,
            folder: self.folder.display().to_string(),
            transcript: self.for_a_reader(&stream, &played),
        };
        GradedTrial { trial, elapsed, folder: self.folder.clone(), played, report }
    }

    fn session_of<'t>(&self, trial: &'t Trial) -> Option<&'t Session> {
        trial.block(self.eval.case.eval()?.0.id)?.seen.session.as_ref()
    }

    fn complete(&self, trial: &mut Trial, stream: &Stream) -> Result<Completed, String> {
        let why_not = || {
            trial
                .stop
                .as_ref()
                .map_or("it did not run".to_owned(), |stop| stop.diagnostic().message)
        };
        let (block, task) = self.eval.case.eval().ok_or_else(why_not)?;
        let seen = &trial.block(block.id).ok_or_else(why_not)?.seen;
        let session = seen.session.clone().ok_or_else(why_not)?;
        let output = seen.text(Channel::Output).unwrap_or_default().into_owned();
        let counts = |id| {
            self.arm == Arm::WithPlugin
                || !block.assertion(id).is_some_and(|own| own.upholds(&loads::SWITCH))
        };
        let red: Vec<_> = trial
            .verdicts()
            .filter(|verdict| verdict.status.is_red() && counts(verdict.id))
            .collect();
        let ran_out = stream.ran_out();
        let is_red =
            ran_out || if self.arm == Arm::WithPlugin { trial.is_red() } else { !red.is_empty() };
        let has_failed = ran_out
            || red.iter().any(|verdict| {
                verdict.status == Status::Fail && !is_decided_by_majority(block, verdict.id)
            });
        let statements: Vec<_> =
            task.grading.rubric.iter().map(|statement| statement.as_str()).collect();
        let mut grades = if statements.is_empty() || (self.evaluator.is_fast && has_failed) {
            Grade::unknown(statements.len(), "not judged, since a code grader had failed")
        } else {
            match self.judge(&statements, stream, &mut trial.warnings) {
                Ok(grades) => grades,
                // To exclude this trial would hide a failure that needs no judge.
                Err(_) if has_failed => Vec::new(),
                Err(why) => return Err(format!("the judge failed: {why}")),
            }
        };
        for (grade, text) in grades.iter_mut().zip(statements) {
            text.clone_into(&mut grade.text);
        }
        let has_passed = !is_red && meets_rubric(&task.grading, &grades);
        Ok(Completed { number: self.number, session, output, grades, ran_out, has_passed })
    }

    fn judge(
        &self,
        statements: &[&str],
        stream: &Stream,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<Grade>, String> {
        let mut happenings = self.happenings(stream);
        happenings.extend(files_named(statements, &self.folder.join(END_STATE)));
        let brief = Brief::of(&happenings, Judge::ROOM);
        warnings.extend(
            (brief.cut > 0)
                .then_some(Warning::JudgeSawPart { number: self.number, bytes: brief.cut }),
        );
        let Evaluator { engine, spender, .. } = self.evaluator;
        let judge =
            Judge { engine, spender, suite: &self.eval.case.suite, budget: &self.eval.budget };
        judge.grade(statements, &brief.text, &self.own_folder).map_err(reason_of)
    }

    /// They start with the prompt that the agent got, which for a replay may not be today's.
    fn happenings(&self, stream: &Stream) -> Vec<Happening> {
        let recorded = self
            .evaluator
            .rejudge
            .as_ref()
            .and_then(|run| run.origin.prompts.get(&self.eval.entry.name));
        let prompt = self.eval.case.eval().map(|(_, task)| match self.arm {
            Arm::WithPlugin => recorded.unwrap_or(&task.prompt),
            Arm::WithoutPlugin => &task.grading.plain_prompt,
        });
        let asked = prompt.map(|prompt| Happening { who: "user", text: prompt.clone() });
        asked.into_iter().chain(stream.narrative()).collect()
    }

    fn for_a_reader(&self, stream: &Stream, played: &Result<Completed, String>) -> String {
        let mut happenings = self.happenings(stream);
        match played {
            Ok(done) => happenings.extend(done.grades.iter().map(|grade| Happening {
                who: "judge",
                text: format!(
                    "statement {} is {}: {}",
                    grade.statement,
                    grade.verdict.name(),
                    grade.reason
                ),
            })),
            Err(why) => happenings.push(Happening { who: "excluded", text: why.clone() }),
        }
        Brief::of(&happenings, IN_REPORT).text
    }

    fn keep_grades(&self, trial: &Trial, played: &Result<Completed, String>, status: Status) {
        let graded = trial.verdicts().filter_map(|verdict| {
            let assertion = self.eval.case.assertions().find(|one| one.id == verdict.id)?;
            Some(json!({"key": assertion.key.to_string(), "line": assertion.span.line(), "status": verdict.status}))
        });
        let result = json!({
            "schema": "gateproof.trial/v1",
            "status": status,
            "excluded": played.as_ref().err(),
            "ran_out_of_budget": played.as_ref().is_ok_and(|done| done.ran_out),
            "assertions": graded.collect::<Vec<_>>(),
        });
        let grades = json!(played.as_ref().map_or(&[][..], |done| &done.grades));
        for (name, value) in [("result.json", result), (GRADES, grades)] {
            let _ =
                write_atomically(&self.own_folder.join(name), format!("{value:#}\n").as_bytes());
        }
    }
}

fn meets_rubric(grading: &Grading, grades: &[Grade]) -> bool {
    let least = grading.threshold.as_ref().map_or(1.0, |threshold| threshold.value);
    share(grades.iter().filter(|grade| grade.is_met()).count(), grades.len())
        .is_none_or(|score| score >= least)
}
