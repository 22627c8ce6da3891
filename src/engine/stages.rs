//! Takes one case through its stages in one workspace.

use std::ops::Range;

use super::command::Detail;
use super::observer::Observer;
use super::{CommandRecord, Model, Observed, Options, Place, Raised, Stop, Trial, Warning};
use crate::agents::Answer;
use crate::base::diagnostic::Span;
use crate::case::{Case, Step};
use crate::checks::laws::contained;
use crate::checks::{Block, BlockId, judge};
use crate::gate::target::RuleNames;
use crate::gate::{Fault, target};
use crate::workspace::{Executor, Launch, Owner};

/// Fixed names and dates make the commit's id the same on every run.
const GIT_SETUP: &str = "git init -q --template= && git symbolic-ref HEAD refs/heads/main \
    && git config user.name gateproof && git config user.email gateproof@example.invalid \
    && git config maintenance.auto false && git config core.trustctime false && git add -A \
    && GIT_AUTHOR_DATE=2000-01-01T00:00:00Z GIT_COMMITTER_DATE=2000-01-01T00:00:00Z \
    git commit -q --allow-empty -m 'Initial commit'";

/// One run of a case, which fills in a trial.
pub struct CaseRun<'a> {
    case: &'a Case,
    executor: &'a Executor<'a>,
    options: &'a Options,
    observer: Observer<'a>,
    /// A real model expects to work in a git repository.
    has_model: bool,
    trial: &'a mut Trial,
}

impl<'a> CaseRun<'a> {
    pub fn new(
        case: &'a Case,
        executor: &'a Executor<'a>,
        options: &'a Options,
        model: Option<&'a dyn Model>,
        rules: Option<&'a [RuleNames]>,
        trial: &'a mut Trial,
    ) -> Self {
        let observer =
            Observer::new(executor, case, options, model, rules, trial.conditions.clone());
        Self { case, executor, options, observer, has_model: model.is_some(), trial }
    }

    pub fn given(mut self, answer: Option<&'a Answer>) -> Self {
        self.observer.answer = answer;
        self
    }

    /// Runs the stages, or what comes before the block `until`.
    pub fn run(&mut self, until: Option<BlockId>) -> Result<(), Stop> {
        self.set_up()?;
        for (index, stage) in self.case.stages.iter().enumerate() {
            for step in &stage.steps {
                self.step(step, Place::Steps(index), &step.span)?;
            }
            for block in &stage.blocks {
                if until == Some(block.id) {
                    return Ok(());
                }
                self.block(block)?;
            }
        }
        Ok(())
    }

    fn set_up(&mut self) -> Result<(), Stop> {
        self.apply_variation().map_err(|fault| self.stop(fault, Place::Setup, None))?;
        if self.case.git.is_some() || self.has_model {
            make_repository(self.executor)
                .map_err(|fault| self.stop(fault, Place::Setup, self.case.git.as_ref()))?;
            self.executor.take_log();
        }
        Ok(())
    }

    fn step(&mut self, step: &Step, place: Place, span: &Span) -> Result<(), Stop> {
        self.observer.tracker.forget();
        // The step may have undone the variation.
        let done = run_step(self.executor, step)
            .and_then(|()| self.observer.examine_step())
            .and_then(|()| self.apply_variation());
        self.unless_refused(done).map_err(|fault| self.stop(fault, place, Some(span)))?;
        self.record_commands(place, Detail::Brief);
        Ok(())
    }

    /// A step has no laws of its own, so an attempt of its command ends the case.
    fn unless_refused(&self, done: Result<(), Fault>) -> Result<(), Fault> {
        let attempts = self.executor.take_attempts().unwrap_or_default();
        let is_lawful =
            attempts.is_empty() || self.case.suite.laws.setting(&contained::SWITCH) == Some(false);
        match done {
            Ok(()) if is_lawful => Ok(()),
            Ok(()) => Err(Fault::Uncontained { attempts, then: None }),
            Err(fault) => Err(fault.after(attempts)),
        }
    }

    fn block(&mut self, block: &Block) -> Result<(), Stop> {
        let place = Place::Block(block.id);
        let seen = self
            .observer
            .observe(block)
            .map_err(|fault| self.stop(fault, place, Some(&block.span)))?;
        let verdicts = judge::block(block, &seen, &self.trial.conditions);
        self.trial.warn(self.observer.warnings.drain(..));
        let doubts = judge::open_doubts(block, &seen, &verdicts, &self.trial.conditions);
        let raised: Vec<_> =
            doubts.into_iter().map(|doubt| Raised::new(self.case, block.id, doubt)).collect();
        let is_red = verdicts.iter().any(|verdict| verdict.status.is_red())
            || raised.iter().any(|one| one.is_red);
        self.trial.doubts.extend(raised);
        let commands =
            self.record_commands(place, if is_red { Detail::Full } else { Detail::Brief });
        self.trial.blocks.push(Observed { seen, verdicts, commands });
        Ok(())
    }

    fn stop(&mut self, fault: Fault, place: Place, span: Option<&Span>) -> Stop {
        Stop {
            commands: self.record_commands(place, Detail::Full),
            ..Stop::new(fault, place, span)
        }
    }

    /// Adds the commands that have just run to the trial, and says which they are.
    fn record_commands(&mut self, place: Place, detail: Detail) -> Range<usize> {
        let detail = if self.options.full_output { Detail::Full } else { detail };
        let (first, layout) = (self.trial.commands.len(), self.executor.layout());
        for (phase, ran) in self.observer.take_commands() {
            let strays = ran.output.strays.iter();
            self.trial.warn(strays.map(|command| Warning::Stray(layout.redact_text(command))));
            let mut record = CommandRecord::new(&ran, place, phase, detail);
            if self.options.keep {
                record.repeat = self.executor.repeat_line(&ran.launch).ok();
            }
            self.trial.commands.push(record);
        }
        first..self.trial.commands.len()
    }

    /// Brings the content files into the form of the case's variation.
    fn apply_variation(&self) -> Result<(), Fault> {
        let Some(varied) = &self.case.varied else { return Ok(()) };
        for path in &varied.files {
            varied.variation.apply(self.executor.workspace(), path)?;
        }
        Ok(())
    }
}

fn make_repository(executor: &Executor<'_>) -> Result<(), Fault> {
    // The real git, even where the case has a shim of that name or no system folders on its PATH.
    let env = [
        ("PATH", "/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin:<PATH>"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ];
    let env = env.map(|(name, value)| (name.to_owned(), value.to_owned())).into();
    target::succeed(
        executor,
        &Launch { env, ..Launch::new(Owner::Gateproof, "/bin/sh", ["-c", GIT_SETUP]) },
    )
    .map(drop)
}

fn run_step(executor: &Executor<'_>, step: &Step) -> Result<(), Fault> {
    let (workspace, project) = (executor.workspace(), executor.layout().project());
    match step {
        Step::Run(launch) => target::succeed(executor, launch).map(drop),
        Step::Named(step) => target::named_step(executor, step),
        Step::Write(edit) => Ok(edit.apply(workspace, project)?),
        Step::Remove(path) => Ok(workspace.delete(project, path)?),
    }
}
