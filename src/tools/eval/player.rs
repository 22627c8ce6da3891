//! Plays an eval's agent block, live or from what was kept, and keeps what a live session leaves.

use std::cell::RefCell;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::artifacts::{BROKEN_DOWN, TRANSCRIPT};
use super::{Arm, Eval, Spender, artifacts};
use crate::agents::claude_code::cli::{Live, Recording};
use crate::agents::hooks::Installation;
use crate::agents::replay::Script;
use crate::case::Suite;
use crate::checks::{Claim, Task, ToolTest};
use crate::engine::{Model, Warning};
use crate::gate::Fault;
use crate::workspace::{Attempt, Executor, Secrets, write_atomically};

/// An empty file that marks a trial in which the agent changed the repository.
const CHANGED_GIT: &str = "changed-git";
/// What the session was refused, if it was contained.
const REFUSED: &str = "refused.json";

pub struct Player<'a> {
    /// Without one, the trial in `folder` is played back.
    pub spender: Option<&'a Spender<'a>>,
    pub eval: &'a Eval<'a>,
    pub arm: Arm,
    pub folder: &'a Path,
    /// The transcripts of the attempts that died.
    pub broken: RefCell<Vec<String>>,
    pub warnings: RefCell<Vec<Warning>>,
}

impl Model for Player<'_> {
    fn play(
        &self,
        executor: &Executor<'_>,
        suite: &Suite,
        task: &Task,
    ) -> Result<Recording, Fault> {
        let project = executor.layout().project();
        let Some(spender) = self.spender else {
            if let Some(what) = self.needed_and_not_kept() {
                return Err(Fault::Unobserved(format!(
                    "it cannot be graded again, since {what} not kept"
                )));
            }
            let kept = fs::read(self.folder.join(REFUSED)).ok();
            executor.recall_attempts(kept.and_then(|json| serde_json::from_slice(&json).ok()));
            return artifacts::restore(self.folder, project)
                .map(Recording::recorded)
                .map_err(|error| Fault::Agent(format!("the trial was not kept whole: {error}")));
        };
        let (installed, prompt) = match self.arm {
            Arm::WithPlugin => (&suite.installation, &task.prompt),
            Arm::WithoutPlugin => (&Installation::default(), &task.grading.plain_prompt),
        };
        let script = Script { allow: task.allow.clone(), ..Script::asking(prompt) };
        let live = Live { budget_usd: self.eval.budget_usd, ..spender.trial() };
        let repository = repository_state(project);
        let played = spender.play(executor, installed, &script, &live, &self.eval.budget)?;
        let has_changed_git = repository != repository_state(project);
        for secrets in [&spender.settings.credentials, &executor.layout().secrets] {
            scrub(executor.layout().seed(), secrets);
        }
        let transcript = played.stream.text();
        // To use up a whole budget or to call a forbidden tool is the agent's own doing, so such a
        // trial counts however it ends.
        let has_failed = played.stream.ran_out() || self.calls_forbidden_tool(&played);
        let Some(why) = played.stream.breakdown().filter(|_| !has_failed) else {
            let mask = |attempt: Attempt| {
                attempt.with_text(|text| spender.settings.credentials.mask_text(text))
            };
            let attempts =
                executor.take_attempts().map(|all| Vec::from_iter(all.into_iter().map(mask)));
            if let Some(Ok(json)) = attempts.as_ref().map(serde_json::to_vec) {
                let _ = write_atomically(&self.folder.join(REFUSED), &json);
            }
            executor.recall_attempts(attempts);
            if has_changed_git {
                let _ = write_atomically(&self.folder.join(CHANGED_GIT), b"");
            }
            self.keep(&self.folder.join(TRANSCRIPT), project, transcript);
            return Ok(played);
        };
        self.broken.borrow_mut().push(transcript.to_owned());
        let attempt = self.folder.join(format!("attempt-{}", self.broken.borrow().len()));
        self.keep(&attempt.join(BROKEN_DOWN), project, transcript);
        self.warnings.borrow_mut().push(Warning::AttemptDied { folder: attempt, why: why.clone() });

        Err(Fault::Agent(why))
    }
}

impl Player<'_> {
    fn calls_forbidden_tool(&self, played: &Recording) -> bool {
        let calls = played.stream.calls();
        self.eval.case.eval().iter().flat_map(|(block, _)| &block.assertions).any(|assertion| {
            matches!(&assertion.claim, Claim::Tools(ToolTest::Forbidden(name)) if calls.iter().any(|call| call.is(name)))
        })
    }

    /// Only the transcript and the project's files are kept, and a grader may need more.
    fn needed_and_not_kept(&self) -> Option<&'static str> {
        let (case, has_changed_git) = (&self.eval.case, self.folder.join(CHANGED_GIT).exists());
        let (block, _) = case.eval()?;
        let has_later_block = case.blocks().last().is_some_and(|last| last.id != block.id);
        block.assertions.iter().find_map(|assertion| match &assertion.claim {
            Claim::Calls(..) => Some("the calls of shims are"),
            claim if has_changed_git && (has_later_block || matches!(claim, Claim::Script(..))) => {
                Some("the agent's changes to `.git` are")
            }
            Claim::Script(script, _) if script.contains("~/") || script.contains("HOME") => {
                Some("HOME is")
            }
            _ => None,
        })
    }

    fn keep(&self, file: &Path, project: &Path, transcript: &str) {
        if let Err(error) = artifacts::keep(file, project, transcript) {
            let folder = self.folder.to_owned();
            self.warnings
                .borrow_mut()
                .push(Warning::TrialNotKept { folder, why: error.to_string() });
        }
    }
}

/// The index is left out, since `git status` rewrites it. What is added to it makes an object.
fn repository_state(project: &Path) -> Vec<(PathBuf, Option<SystemTime>)> {
    let entries =
        walkdir::WalkDir::new(project.join(".git")).sort_by_file_name().into_iter().flatten();
    let files = entries.filter(|entry| entry.file_type().is_file() && entry.file_name() != "index");
    files
        .map(|file| {
            (file.path().to_owned(), file.metadata().ok().and_then(|it| it.modified().ok()))
        })
        .collect()
}

/// An agent can put its environment into a file, a name or a link, from where it would reach diffs
/// and artifacts.
fn scrub(setup: &Path, credentials: &Secrets) {
    use std::os::unix::ffi::OsStringExt;
    let masked = |text: &std::ffi::OsStr| {
        let bytes = credentials.mask(text.as_encoded_bytes().to_vec());
        Some(std::ffi::OsString::from_vec(bytes)).filter(|masked| masked != text)
    };
    let entries =
        walkdir::WalkDir::new(setup).min_depth(1).contents_first(true).sort_by_file_name();
    for entry in entries.into_iter().flatten() {
        let path = entry.path();
        if let Some(target) = fs::read_link(path).ok().and_then(|target| masked(target.as_os_str()))
        {
            let _ = fs::remove_file(path).and_then(|()| std::os::unix::fs::symlink(target, path));
        } else if entry.file_type().is_file()
            && let Ok(bytes) = fs::read(path)
        {
            let scrubbed = credentials.mask(bytes.clone());
            if scrubbed != bytes && write_atomically(path, &scrubbed).is_err() {
                let _ = fs::remove_file(path);
            }
        }
        if let Some(name) = masked(entry.file_name())
            && fs::rename(path, path.with_file_name(name)).is_err()
        {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    }
}
