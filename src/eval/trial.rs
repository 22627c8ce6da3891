//! One trial: the case runs as any other, with a real or a recorded agent in its block.

use std::cell::{Cell, RefCell};
use std::fs;
use std::path::{Path, PathBuf};

use std::time::{Duration, Instant};

use super::aggregate::is_decided_by_majority;
use super::artifacts::{self, trial_folder};
use super::session::ATTEMPTS;
use super::{Eval, Evaluator, Grade, Judge};
use crate::agent::{Played, Stream};
use crate::machine::{Machine, Secrets, write_atomically};
use crate::outcome::{Channel, Fault, Session, Status, Warning};
use crate::plan::{Suite, Task};
use crate::run::{Model, Trial};

#[derive(Clone, Copy)]
pub enum Source<'a> {
    Live,
    /// The folder of an earlier run.
    Recorded(&'a Path),
}

pub struct GradedTrial {
    pub trial: Trial,
    pub elapsed: Duration,
    pub folder: PathBuf,
    /// An error here excludes the trial.
    pub played: Result<Completed, String>,
}

pub struct Completed {
    pub session: Session,
    pub output: String,
    pub grades: Vec<Grade>,
}

struct Player<'a> {
    evaluator: &'a Evaluator<'a>,
    source: Source<'a>,
    folder: &'a Path,
    broke_down: Cell<bool>,
    warnings: RefCell<Vec<Warning>>,
}

impl Model for Player<'_> {
    fn play(&self, machine: &Machine<'_>, suite: &Suite, task: &Task) -> Result<Played, Fault> {
        let (spender, project) = (self.evaluator.spender, machine.layout().project());
        if let Source::Recorded(_) = self.source {
            return artifacts::restore(self.folder, project)
                .map(Played::recorded)
                .map_err(|error| Fault::Agent(format!("the trial was not kept whole: {error}")));
        }
        let played = spender.play(machine, Some(suite), task, spender.trial()).and_then(|played| {
            let Some(why) = played.stream.breakdown() else { return Ok(played) };
            let _ = write_atomically(
                &self.folder.join("broken-down.jsonl"),
                played.stream.text().as_bytes(),
            );
            Err(Fault::Agent(why))
        });
        self.broke_down.set(matches!(played, Err(Fault::Agent(_))));
        let played = played?;
        scrub(machine.layout().seed(), &spender.settings.credentials);
        if let Err(error) = artifacts::keep(self.folder, project, played.stream.text()) {
            self.warnings.borrow_mut().push(Warning::TrialNotKept {
                folder: self.folder.to_owned(),
                why: error.to_string(),
            });
        }
        Ok(played)
    }
}

/// An agent can write its environment to a file, from where it would reach diffs and artifacts.
fn scrub(seed: &Path, credentials: &Secrets) {
    for file in walkdir::WalkDir::new(seed)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
    {
        let Ok(bytes) = fs::read(file.path()) else { continue };
        let scrubbed = credentials.scrub(bytes.clone());
        if scrubbed != bytes && write_atomically(file.path(), &scrubbed).is_err() {
            let _ = fs::remove_file(file.path());
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn trial(&self, eval: &Eval<'_>, number: usize, source: Source<'_>) -> GradedTrial {
        let own_folder = trial_folder(&self.artifacts.folder, &eval.entry.name, number);
        let folder = if let Source::Recorded(run) = source {
            trial_folder(run, &eval.entry.name, number)
        } else {
            own_folder.clone()
        };
        // An excluded trial still counts as attempted when the run is graded again.
        let _ = fs::create_dir_all(&own_folder);
        let player = Player {
            evaluator: self,
            source,
            folder: &folder,
            broke_down: Cell::new(false),
            warnings: RefCell::default(),
        };
        let started = Instant::now();
        let mut trial = self.runner.execute_with(&eval.case, &player);
        for _ in 1..ATTEMPTS {
            if player.broke_down.take() {
                trial = self.runner.execute_with(&eval.case, &player);
            }
        }
        let elapsed = started.elapsed();
        trial.warnings.extend(player.warnings.take());
        // The transcript is in the trial's folder, and a report of many trials would drown in them.
        trial.commands.clear();
        let played = self.complete(eval, &trial);
        if let Ok(Completed { grades, .. }) = &played
            && !grades.is_empty()
            && let Ok(json) = serde_json::to_vec_pretty(grades)
        {
            let _ = write_atomically(&own_folder.join("grades.json"), &json);
        }
        GradedTrial { trial, elapsed, folder, played }
    }

    fn complete(&self, eval: &Eval<'_>, trial: &Trial) -> Result<Completed, String> {
        let why_not = || {
            trial
                .stop
                .as_ref()
                .map_or("it did not run".to_owned(), |stop| stop.diagnostic().message)
        };
        let (block, task) = eval.case.eval().ok_or_else(why_not)?;
        let seen = &trial.block(block.id).ok_or_else(why_not)?.seen;
        let session = seen.session.clone().ok_or_else(why_not)?;
        let statements: Vec<_> =
            task.grading.rubric.iter().map(|statement| statement.as_str()).collect();
        let has_failed = trial.verdicts().any(|verdict| {
            verdict.status == Status::Fail && !is_decided_by_majority(block, verdict.id)
        });
        let grades = if statements.is_empty() || (self.is_fast && has_failed) {
            Grade::unknown(statements.len(), "not judged, since a code grader had failed")
        } else {
            let transcript = format!(
                "[user] {}\n{}",
                task.prompt,
                Stream::parse(session.stream.clone()).narrative()
            );
            let judge =
                Judge { runner: self.runner, spender: self.spender, suite: &eval.case.suite };
            judge
                .grade(&statements, &transcript)
                .map_err(|fault| format!("the judge could not be asked: {fault}"))?
        };
        Ok(Completed {
            output: seen.text(Channel::Output).unwrap_or_default().into_owned(),
            session,
            grades,
        })
    }
}
