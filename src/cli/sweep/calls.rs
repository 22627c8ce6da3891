//! `gateproof sweep --calls`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Args, shared_files};
use crate::agents::Survey;
use crate::base::diagnostic::{Diagnostic, relative, tidy};
use crate::base::yaml::Draft;
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::case::{HookFiles, Overrides, ProjectHooks, Suite};
use crate::cli::copying::{hook_files, note_what_is_left_out};
use crate::cli::progress::Progress;
use crate::cli::{Exit, Failure, authoring, console, overwrite, running};
use crate::tools::sweep::calls::{CallSummary, CallSweep, files_under};
use crate::workspace::Host;

pub fn main(args: &Args, root: &Path, host: &Host) -> Result<Exit, Failure> {
    let files = files_under(&args.paths)?;
    let load = |overrides: Overrides| -> Result<_, Failure> {
        let suite = Suite::load_for_hooks(root, &overrides, host)?;
        suite.require_programs()?;
        Ok(suite)
    };
    let mut suite = load(args.target.overrides())?;
    let older = |plugin: &PathBuf| {
        load(Overrides { plugin: Some(plugin.clone()), ..args.target.overrides() }).map(Arc::new)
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
    if !survey.files.is_empty() {
        suite.project_hooks = Some(ProjectHooks::all_of(Path::new(""), &survey)?);
    }
    // Saving has notes of its own.
    if let Some(hooks) = suite.project_hooks.as_ref().filter(|_| args.save.is_none()) {
        note_what_is_left_out(&hooks.files);
    }
    let (suite, project) = (Arc::new(suite), shared_files(&args.with)?);

    let (engine, progress) = (running::engine(args.jobs.options(), host)?, Progress::new(0));
    let home = host.var("HOME").map(PathBuf::from);
    let sweep = CallSweep {
        engine: &engine,
        suite: &suite,
        against: against.as_ref(),
        project: &project,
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
        save(&summary, folder, &survey, (args, &suite), host)?;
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
    host: &Host,
) -> Result<(), Failure> {
    let Some(table) = summary.as_table() else { return Ok(()) };
    let absolute =
        std::path::absolute(folder).map_err(|error| Failure::cannot("create", folder, error))?;
    let depth = absolute.ancestors().position(|above| above.join(SUITE_FILE).is_file());
    let case = if depth.unwrap_or(0) == 0 { folder.join("past-calls") } else { folder.to_owned() };
    let root = absolute.ancestors().nth(depth.unwrap_or(0)).unwrap_or(&absolute);
    authoring::all_or_nothing(root, &case, || {
        let hooks = if depth.is_some() {
            let existing = Suite::load_for_hooks(root, &args.target.overrides(), host)?;
            hook_files(Path::new(""), survey, &existing)?
        } else {
            note_what_is_left_out(&HookFiles::tracked(Path::new(""), survey)?);
            start_suite(folder, suite, host)?;
            HookFiles::default()
        };
        let mut files = shared_files(&args.with)?;
        files.extend(&hooks.fixture);
        authoring::create(&case.join(CASE_FILE), &(hooks.heading().to_owned() + &table.to_yaml()))?;
        files.copy_to(&case).map_err(|error| Failure::new(error.to_string()))
    })?;
    console::out(&format!(
        "Wrote {}. Its rows hold your past calls, so read it before you commit it.\n",
        case.join(CASE_FILE).display()
    ))
}

/// Writes the settings of a suite in `folder`, which tests the same hooks as `swept`.
fn start_suite(folder: &Path, swept: &Suite, host: &Host) -> Result<(), Failure> {
    let real = fs::create_dir_all(folder).and_then(|()| folder.canonicalize());
    let real = real.map_err(|error| Failure::cannot("create", folder, error))?;
    let plugin = swept.plugin.as_ref().map(|plugin| ("plugin", &plugin.root));
    let project = swept.project_hooks.as_ref().map(|_| ("hooks_from", &host.cwd));
    let hooks = plugin
        .or(project)
        .map(|(key, place)| (key, Draft::text(tidy(&relative(place, &real)).display())));
    let keys = [("version", Draft::Number(1))].into_iter().chain(hooks);
    authoring::create(&folder.join(SUITE_FILE), &Draft::map(keys).to_yaml())
}
