//! Takes one case through its stages on one machine.

use super::ledger::{Ledger, Stop};
use super::observer::Observer;
use super::target_facts::Facts;
use super::{Record, Runner};
use crate::diagnostic::Span;
use crate::machine::{Launch, Machine};
use crate::outcome::{CaseReport, Fault, Observation, TargetInfo, Verdict};
use crate::plan::{Case, Step};
use crate::{judge, target};

pub const WORKSPACE_PREFIX: &str = "gateproof-";

/// Fixed names and dates make the commit's id the same on every run.
const GIT_SETUP: &str = "git init -q --template= && git symbolic-ref HEAD refs/heads/main \
    && git config user.name gateproof && git config user.email gateproof@example.invalid && git config maintenance.auto false \
    && git add -A && GIT_AUTHOR_DATE=2000-01-01T00:00:00Z GIT_COMMITTER_DATE=2000-01-01T00:00:00Z git commit -q --allow-empty -m 'Initial commit'";

/// Runs `case`, and writes what came of it into `report`.
pub fn execute(runner: &Runner<'_>, mut case: Case, report: &mut CaseReport) -> Record {
    let facts = runner.facts_of(&case.suite);
    let version = facts.version.as_ref().and_then(|version| version.as_ref().ok());
    report.description = case.description.clone();
    report.tags = case.tags.clone();
    report.target = case.suite.profile.as_ref().map(|profile| TargetInfo {
        name: profile.name.clone(),
        version: version.map(|(text, _)| text.clone()),
    });
    let settled = settle_xfails(&mut case, &facts);

    let mut ledger = Ledger::new(&case, report, runner.options.keep);
    let mut blocks = Vec::new();
    match settled.and_then(|()| plant(runner, &case, &facts)) {
        Err(stop) => ledger.stop(stop, None),
        Ok(machine) => {
            if let Err(stop) = run_stages(&case, &machine, &mut ledger, &mut blocks) {
                ledger.stop(stop, Some(&machine));
            }
            ledger.close(machine);
        }
    }
    Record { case, blocks }
}

/// Drops the xfails that are for other versions of the target.
fn settle_xfails(case: &mut Case, facts: &Facts) -> Result<(), Stop> {
    for assertion in case
        .stages
        .iter_mut()
        .flat_map(|stage| &mut stage.blocks)
        .flat_map(|block| &mut block.assertions)
    {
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

fn plant<'a>(runner: &Runner<'a>, case: &Case, facts: &Facts) -> Result<Machine<'a>, Stop> {
    let planted = match &facts.config_above {
        Some(file) => Err(Fault::ConfigAbove(file.clone())),
        None => case
            .seed
            .plant(&runner.temp_dir, WORKSPACE_PREFIX, runner.supervisor)
            .map_err(Fault::from),
    };
    planted.map_err(|fault| Stop::before_stages(fault, None))
}

fn run_stages(
    case: &Case,
    machine: &Machine<'_>,
    ledger: &mut Ledger<'_>,
    blocks: &mut Vec<(Observation, Vec<Verdict>)>,
) -> Result<(), Stop> {
    if let Some(span) = &case.git {
        make_repository(machine).map_err(|fault| Stop::before_stages(fault, Some(span)))?;
        machine.take_log();
    }
    let mut observer = Observer::new(machine, &case.suite);
    for stage in &case.stages {
        let stop = |span: &Span, surface, fault| Stop {
            fault,
            span: Some(span.clone()),
            stage: Some(stage.name.clone()),
            surface,
        };
        for step in &stage.steps {
            observer.forget();
            run_step(machine, step).map_err(|fault| stop(&step.span, None, fault))?;
            ledger.step(stage, machine);
        }
        for block in &stage.blocks {
            let seen = observer
                .observe(block)
                .map_err(|fault| stop(&block.span, Some(block.probe.surface()), fault))?;
            let verdicts = judge::block(block, &seen);
            ledger.warn(observer.take_warnings());
            ledger.block(stage, block, &verdicts, machine);
            blocks.push((seen, verdicts));
        }
    }
    Ok(())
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
