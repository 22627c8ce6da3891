//! Takes one case through its stages on one machine.

use super::ledger::{Ledger, Stop};
use super::observer::Observer;
use super::target_facts::Facts;
use super::{Model, Record, Runner};
use crate::diagnostic::Span;
use crate::machine::{Launch, Machine, Variation};
use crate::outcome::{CaseReport, Fault, Observation, Verdict};
use crate::plan::{Case, Step};
use crate::{judge, target};

pub const WORKSPACE_PREFIX: &str = "gateproof-";
const ODD_PREFIX: &str = "gateproof-é ü-";

/// Fixed names and dates make the commit's id the same on every run.
const GIT_SETUP: &str = "git init -q --template= && git symbolic-ref HEAD refs/heads/main \
    && git config user.name gateproof && git config user.email gateproof@example.invalid && git config maintenance.auto false \
    && git add -A && GIT_AUTHOR_DATE=2000-01-01T00:00:00Z GIT_COMMITTER_DATE=2000-01-01T00:00:00Z git commit -q --allow-empty -m 'Initial commit'";

/// One pass over a case.
pub struct Execution<'a> {
    pub runner: &'a Runner<'a>,
    pub case: &'a Case,
    /// With a model, the project is also a git repository.
    pub model: Option<&'a dyn Model>,
}

impl Runner<'_> {
    /// Runs `case`, and writes what came of it into `report`.
    pub(super) fn execute(
        &self,
        mut case: Case,
        model: Option<&dyn Model>,
        report: &mut CaseReport,
    ) -> Record {
        let facts = self.facts_of(&case.suite);
        report.description = case.description.clone();
        report.tags = case.tags.clone();
        let fit = check_fit(&mut case, &facts);

        let execution = Execution { runner: self, case: &case, model };
        let mut ledger = Ledger::new(&case, report, self.options.keep);
        ledger.full_output = self.options.full_output;
        let mut blocks = Vec::new();
        match fit.and_then(|()| execution.build()) {
            Err(stop) => ledger.stop(stop, None),
            Ok(machine) => {
                if let Err(stop) = execution.advance(&machine, None, &mut ledger, &mut blocks) {
                    ledger.stop(stop, Some(&machine));
                }
                ledger.close(machine);
            }
        }
        Record { case, blocks }
    }
}

/// Refuses a machine on which results would be wrong, and drops the xfails that are for other
/// versions or variations.
fn check_fit(case: &mut Case, facts: &Facts) -> Result<(), Stop> {
    if let Some(file) = &facts.config_above {
        return Err(Stop::before_stages(Fault::ConfigAbove(file.clone()), None));
    }
    let variation = case.varied.as_ref().map(|varied| varied.variation);
    for assertion in case
        .stages
        .iter_mut()
        .flat_map(|stage| &mut stage.blocks)
        .flat_map(|block| &mut block.assertions)
    {
        assertion.xfail.take_if(|xfail| {
            !xfail.vary.is_empty()
                && variation.is_none_or(|variation| !xfail.vary.contains(&variation))
        });
        let Some((versions, span)) = assertion
            .xfail
            .as_ref()
            .and_then(|xfail| Some((xfail.versions.as_ref()?, &xfail.span)))
        else {
            continue;
        };
        match &facts.version {
            Some(Ok((_, version))) if versions.matches(version) => {}
            Some(Err(why)) => {
                return Err(Stop::before_stages(Fault::NoVersion(why.clone()), Some(span)));
            }
            _ => assertion.xfail = None,
        }
    }
    Ok(())
}

impl<'a> Execution<'a> {
    pub fn build(&self) -> Result<Machine<'a>, Stop> {
        let prefix = if self
            .case
            .varied
            .as_ref()
            .is_some_and(|varied| varied.variation == Variation::OddPath)
        {
            ODD_PREFIX
        } else {
            WORKSPACE_PREFIX
        };
        self.case
            .seed
            .build(&self.runner.workspaces, prefix, self.runner.supervisor)
            .map_err(|error| Stop::before_stages(error.into(), None))
    }

    /// Runs the stages, or what comes before the block with the index `until`.
    pub fn advance(
        &self,
        machine: &Machine<'_>,
        until: Option<usize>,
        ledger: &mut Ledger<'_>,
        blocks: &mut Vec<(Observation, Vec<Verdict>)>,
    ) -> Result<(), Stop> {
        let case = self.case;
        dress(case, machine).map_err(|fault| Stop::before_stages(fault, None))?;
        if case.git.is_some() || self.model.is_some() {
            make_repository(machine)
                .map_err(|fault| Stop::before_stages(fault, case.git.as_ref()))?;
            machine.take_log();
        }
        let mut observer = Observer::new(machine, &case.suite, self.runner.options, self.model);
        for stage in &case.stages {
            let stop = |span: &Span, surface, commands, fault| Stop {
                fault: Box::new(fault),
                span: Some(span.clone()),
                stage: Some(stage.name.clone()),
                surface,
                commands,
            };
            for step in &stage.steps {
                observer.watcher.forget();
                run_step(machine, step)
                    .map_err(|fault| stop(&step.span, None, observer.take_commands(), fault))?;
                dress(case, machine).map_err(|fault| stop(&step.span, None, Vec::new(), fault))?;
                ledger.step(stage, &observer.take_commands(), machine);
            }
            for block in &stage.blocks {
                if Some(blocks.len()) == until {
                    return Ok(());
                }
                let seen = observer.observe(block).map_err(|fault| {
                    stop(&block.span, Some(block.probe.surface()), observer.take_commands(), fault)
                })?;
                let verdicts = judge::block(block, &seen);
                ledger.warn(observer.warnings.drain(..));
                ledger.block(stage, block, &verdicts, &observer.take_commands(), machine);
                blocks.push((seen, verdicts));
            }
        }
        Ok(())
    }
}

/// Brings the content files into the form of the case's variation. A step may have undone it.
fn dress(case: &Case, machine: &Machine<'_>) -> Result<(), Fault> {
    let Some(varied) = &case.varied else { return Ok(()) };
    Ok(varied
        .files
        .iter()
        .try_for_each(|path| varied.variation.apply(machine.workspace(), path))?)
}

fn make_repository(machine: &Machine<'_>) -> Result<(), Fault> {
    // The real git, even where the case has a shim of that name or no system folders on its PATH.
    let env = [
        ("PATH", "/usr/bin:/bin:/usr/local/bin:/opt/homebrew/bin:<PATH>"),
        ("GIT_CONFIG_NOSYSTEM", "1"),
        ("GIT_CONFIG_GLOBAL", "/dev/null"),
    ];
    target::succeed(
        machine,
        &Launch {
            env: env.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
            ..Launch::shell(GIT_SETUP)
        },
    )
    .map(drop)
}

fn run_step(machine: &Machine<'_>, step: &Step) -> Result<(), Fault> {
    let (workspace, project) = (machine.workspace(), machine.layout().project());
    match step {
        Step::Run(launch) => target::succeed(machine, launch).map(drop),
        Step::Named(step) => target::named_step(machine, step),
        Step::Write(edit) => Ok(edit.apply(workspace, project)?),
        Step::Remove(path) => Ok(workspace.delete(project, path)?),
    }
}
