//! `gateproof sweep --calls`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Args, shared_files};
use crate::agents::Survey;
use crate::base::diagnostic::{Diagnostic, relative};
use crate::base::yaml::Draft;
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::case::{HookFiles, Overrides, Suite};
use crate::cli::copying::hook_files;
use crate::cli::progress::Progress;
use crate::cli::{Exit, Failure, authoring, console, overwrite, running};
use crate::tools::sweep::calls::{CallSummary, CallSweep, files_under};
use crate::workspace::Host;

pub fn main(args: &Args, root: &Path, host: &Host) -> Result<Exit, Failure> {
    let files = files_under(&args.paths)?;
    let load = |overrides: Overrides| -> Result<_, Failure> {
        let suite = Suite::load_for_hooks(root, &overrides, host)?;
        suite.require_programs()?;
        Ok(Arc::new(suite))
    };
    let suite = load(args.target.overrides())?;
    let older = |plugin: &PathBuf| {
        load(Overrides { plugin: Some(plugin.clone()), ..args.target.overrides() })
    };
    let against = args.against.as_ref().map(older).transpose()?;
    overwrite::refuse(args.outputs(), &[files.clone(), suite.inputs()].concat())?;
    let survey =
        if suite.plugin.is_some() { Survey::default() } else { Survey::of(Path::new(""), None) };
    if suite.plugin.is_none()
        && (against.is_some() || (survey.agents.is_empty() && suite.installation.events.is_none()))
    {
        let what = if against.is_some() {
            "no plugin to compare with the older one"
        } else {
            "no hook to fire"
        };
        return Err(Diagnostic::new(format!("there is {what}"))
            .help("name a plugin with --plugin, or run this in a project that has hooks")
            .into());
    }
    let mut project = shared_files(&args.with)?;
    let hooks = HookFiles::all(Path::new(""), &survey)?;
    project.extend(&hooks.fixture);

    let (engine, progress) = (running::engine(args.jobs.options(), host)?, Progress::new(0));
    let home = host.var("HOME").map(PathBuf::from);
    let sweep = CallSweep {
        engine: &engine,
        suite: &suite,
        against: against.as_ref(),
        project: &project,
        has_repository: hooks.has_repository,
        home,
    };
    let summary = sweep.run(&files, &|| progress.advance(1, "past calls"));
    drop(progress);
    engine.clear_up();
    let summary = summary?;
    args.emit(&summary)?;
    if let Some(why) = summary.shortfall() {
        return Err(why.into());
    }
    if let Some(folder) = args.save.as_ref().filter(|_| summary.interrupted.is_none()) {
        save(&summary, folder, &survey, (args, &suite))?;
    }
    Ok(summary
        .interrupted
        .map_or_else(|| Exit::red_if(!summary.faults.is_empty()), Exit::Interrupted))
}

/// In a suite's own folder the table is `past-calls`. A folder that belongs to no suite becomes one.
fn save(
    summary: &CallSummary,
    folder: &Path,
    survey: &Survey,
    (args, suite): (&Args, &Suite),
) -> Result<(), Failure> {
    let Some(table) = summary.as_table() else { return Ok(()) };
    let absolute =
        std::path::absolute(folder).map_err(|error| Failure::cannot("create", folder, error))?;
    let depth = absolute.ancestors().position(|above| above.join(SUITE_FILE).is_file());
    let case = if depth.unwrap_or(0) == 0 { folder.join("past-calls") } else { folder.to_owned() };
    let mut files = shared_files(&args.with)?;
    let hooks = hook_files(Path::new(""), survey, suite)?;
    files.extend(&hooks.fixture);
    authoring::create(&case.join(CASE_FILE), &(hooks.heading().to_owned() + &table.to_yaml()))?;
    files.copy_to(&case).map_err(|error| Failure::new(error.to_string()))?;
    if depth.is_none() {
        let plugin = suite.plugin.as_ref().map(|plugin| {
            (
                "plugin",
                Draft::text(
                    relative(&plugin.root, &folder.canonicalize().unwrap_or(absolute)).display(),
                ),
            )
        });
        authoring::create(
            &folder.join(SUITE_FILE),
            &Draft::map([("version", Draft::Number(1))].into_iter().chain(plugin)).to_yaml(),
        )?;
    }
    console::out(&format!(
        "Wrote {}. Its rows hold your past calls, so read it before you commit it.\n",
        case.join(CASE_FILE).display()
    ))
}
