//! `gateproof init`.

use std::io;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use super::authoring::{
    ChosenBy, all_or_nothing, create, load_suite, make_folder, schema_line, write_case,
};
use super::copying::hook_files;
use super::{Exit, Failure, console};
use crate::agents::Survey;
use crate::agents::claude_code::plugin::Plugin;
use crate::base::builtin::Builtin;
use crate::base::diagnostic::Diagnostic;
use crate::base::yaml::flow_scalar;
use crate::case::Overrides;
use crate::case::spec::SUITE_FILE;
use crate::report;
use crate::report::data::not_contained;
use crate::workspace::{Fixture, Host, RelPath, obstacle};

#[derive(clap::Args)]

pub struct Args {
    /// The suite's folder
    #[arg(value_name = "DIR", default_value = "cases")]
    folder: PathBuf,
    /// A built-in profile or a profile file
    #[arg(long, value_name = "NAME|FILE")]
    target: Option<String>,
    /// The target's program, if it is not on your PATH
    #[arg(long, value_name = "PATH", requires = "target")]
    bin: Option<PathBuf>,
    /// The Claude Code plugin whose hooks are tested
    #[arg(long, value_name = "DIR")]
    plugin: Option<PathBuf>,
    /// Run the hooks without asking, on a system that cannot contain them
    #[arg(long)]
    yes: bool,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let (file, case) = (args.folder.join(SUITE_FILE), args.folder.join("first"));
    let project = args.plugin.as_deref().unwrap_or(Path::new(""));
    let plugin = args.plugin.as_ref().and_then(|folder| Plugin::read(folder).ok());
    let survey = if args.target.is_some() {
        Survey::default()
    } else {
        Survey::of(project, plugin.as_ref())
    };
    if args.target.is_none() && args.plugin.is_none() && survey.agents.is_empty() {
        let problem =
            Diagnostic::new("there is nothing to test: no agent has hooks in this project");
        return Err(problem.help("name a linter with --target, or a plugin with --plugin").into());
    }
    if let Some(why) =
        obstacle().filter(|_| !args.yes && (args.target.is_none() || plugin.is_some()))
    {
        confirm(why, &Survey::of(project, plugin.as_ref()).hooks)?;
    }
    let exit = all_or_nothing(&args.folder, &case, || {
        // Its paths are written relative to the folder, which must exist for that.
        std::fs::create_dir_all(&args.folder)
            .map_err(|error| Failure::cannot("create", &args.folder, error))?;
        let agents = survey.agents.iter().map(|agent| agent.id()).collect::<Vec<_>>().join(", ");
        let agents =
            if survey.has_others() { format!("agents: [{agents}]\n") } else { String::new() };
        create(&file, &(suite_text(args) + &agents))?;
        first_case(&args.folder, &case, hook_files(project, &survey)?, host)
    })?;
    let path = if args.folder == Path::new("cases") {
        String::new()
    } else {
        format!(" {}", args.folder.display())
    };
    console::out(&format!(
        "Wrote {}. Run the suite with `gateproof run{path}`, and add a case with `gateproof new NAME FILE...`.\n",
        file.display()
    ))?;
    Ok(exit)
}

/// Shows the hooks that would run with all of the user's rights, and goes on only after a yes.
fn confirm(obstacle: &str, hooks: &[String]) -> Result<(), Failure> {
    if hooks.is_empty() {
        return Ok(());
    }
    let list = String::from_iter(hooks.iter().map(|hook| format!("  {}\n", report::line(hook))));
    console::err(&format!(
        "{}\nThe first case would run these hooks:\n{list}",
        not_contained(obstacle)
    ));
    let mut answer = String::new();
    if io::stdin().is_terminal() {
        console::err("Run them? [y/N] ");
        let _ = io::stdin().read_line(&mut answer);
    }
    if ["y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
        return Ok(());
    }
    Err(Diagnostic::new("no hook was run, and nothing was written")
        .help("read the hooks, and then pass --yes")
        .into())
}

fn suite_text(args: &Args) -> String {
    let from_suite = |path: &Path| flow_scalar(&relative(path, &args.folder).to_string_lossy());
    let target = args.target.as_ref().map(|name| {
        if Builtin::Profile.source(name).is_none() && Path::new(name).exists() {
            from_suite(name.as_ref())
        } else {
            flow_scalar(name)
        }
    });
    let bin = args.bin.as_ref().map(|bin| {
        if bin.exists() { from_suite(bin) } else { flow_scalar(&bin.to_string_lossy()) }
    });
    let target = match (target, bin) {
        (Some(target), Some(bin)) => format!("target:\n  extends: {target}\n  bin: {bin}\n"),
        (target, _) => target.map(|target| format!("target: {target}\n")).unwrap_or_default(),
    };
    let plugin = args
        .plugin
        .as_ref()
        .map(|plugin| format!("plugin: {}\n", from_suite(plugin)))
        .unwrap_or_default();
    format!("{}version: 1\n{target}{plugin}", schema_line(SUITE_FILE, 0))
}

fn first_case(
    suite_folder: &Path,
    folder: &Path,
    mut fixture: Fixture,
    host: &Host,
) -> Result<Exit, Failure> {
    let suite = load_suite(suite_folder, &Overrides::default(), host)?;
    let plain = [("notes.md".to_owned(), "# Notes\n".to_owned())];
    let sample = suite
        .profile
        .as_ref()
        .map(|profile| profile.sample.as_slice())
        .filter(|sample| !sample.is_empty())
        .unwrap_or(&plain);
    if suite.profile.as_ref().is_some_and(|profile| profile.sample.is_empty()) {
        console::err(
            "note: the profile has no `sample`, so the first case is a plain file; add a case in which the gate finds something\n",
        );
    }

    let mut paths = Vec::new();
    for (written, text) in sample {
        let path = RelPath::parse(written).map_err(|error| {
            Failure::new(format!("the profile's sample `{written}` is refused: {error}"))
        })?;
        fixture.add_text(&path, text);
        paths.push(path);
    }
    make_folder(folder)?;
    let chosen_by = if suite.profile.is_some() { ChosenBy::User } else { ChosenBy::Us };
    write_case(folder, &fixture, &paths[..1], chosen_by, &suite, host)
}

/// `path` as seen from `folder`. An absolute path stays as it is.
fn relative(path: &Path, folder: &Path) -> PathBuf {
    let (Ok(target), Ok(folder)) = (std::path::absolute(path), folder.canonicalize()) else {
        return path.to_owned();
    };
    let shared = target.components().zip(folder.components()).take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| Path::new("..").as_os_str());
    let relative: PathBuf = up.chain(target.iter().skip(shared)).collect();
    if path.is_absolute() {
        path.to_owned()
    } else if relative.starts_with("..") {
        relative
    } else {
        Path::new(".").join(relative)
    }
}
