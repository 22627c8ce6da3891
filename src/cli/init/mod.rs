//! `gateproof init`.

mod policy;
mod rules;

use std::io;
use std::io::IsTerminal;
use std::path::{Path, PathBuf};

use rules::RuleRepository;

use super::authoring::{
    ChosenBy, all_or_nothing, create, load_suite, make_folder, schema_line, write_case,
    write_missing_schemas,
};
use super::copying::hook_files;
use super::{Exit, Failure, console};
use crate::agents::Survey;
use crate::agents::claude_code::plugin::Plugin;
use crate::base::builtin::Builtin;
use crate::base::diagnostic::{Diagnostic, relative};
use crate::base::yaml::flow_scalar;
use crate::case::Overrides;
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::report;
use crate::report::data::not_contained;
use crate::workspace::{Fixture, Host, RelPath, is_the_systems, obstacle, shell_word};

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
    /// The Claude Code program. With it, the project's permission rules get a `policy` table
    #[arg(long, value_name = "PATH", conflicts_with = "target")]
    agent: Option<PathBuf>,
    /// Run the hooks without asking, on a system that cannot contain them
    #[arg(long)]
    yes: bool,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let project = args.plugin.as_deref().unwrap_or(Path::new(""));
    let plugin = args.plugin.as_ref().and_then(|folder| Plugin::read(folder).ok());
    let survey = if args.target.is_some() {
        Survey::default()
    } else {
        Survey::of(project, plugin.as_ref())
    };
    let rulesets = if args.plugin.is_some() {
        Vec::new()
    } else {
        RuleRepository::find(args.target.as_deref(), &host.cwd)
    };
    let has_gate = rulesets.is_empty() || !survey.agents.is_empty() || args.agent.is_some();
    let mut exit = if has_gate {
        of_gate(args, project, plugin.as_ref(), &survey, host)?
    } else {
        Exit::Success
    };
    // A suite has one target and one ruleset, so further ones get suites of their own.
    let mut suites = Vec::from_iter(has_gate.then(|| args.folder.clone()));
    for rules in &rulesets {
        let folder =
            match rules.ruleset.as_deref().and_then(Path::file_name).filter(|_| rulesets.len() > 1)
            {
                Some(name) => args.folder.join(name),
                None if has_gate || rulesets.len() > 1 => args.folder.join("rules"),
                None => args.folder.clone(),
            };
        let own = of_rules(args, &folder, rules, host)?;
        exit = if exit == Exit::Success { own } else { exit };
        suites.push(folder);
    }
    let files =
        Vec::from_iter(suites.iter().map(|suite| suite.join(SUITE_FILE).display().to_string()));
    let is_usual = args.folder == Path::new("cases");
    let path = if is_usual { String::new() } else { format!(" {}", args.folder.display()) };
    let agent =
        args.agent.iter().map(|agent| format!(" --agent {}", shell_word(&agent.to_string_lossy())));
    let path = path + &String::from_iter(agent);
    if args.agent.is_none() && !survey.rules.is_empty() {
        console::note(policy::HINT);
    }
    console::out(&format!(
        "The suite's settings are in {}. Run it with `gateproof run{path}`, and add a case with `gateproof new`.\n",
        files.join(" and ")
    ))?;
    Ok(exit)
}

/// Writes a suite for custom rules. Its first case is their own tests, if they have any.
fn of_rules(
    args: &Args,
    folder: &Path,
    rules: &RuleRepository,
    host: &Host,
) -> Result<Exit, Failure> {
    let case = folder.join(if rules.tests.is_empty() { "first" } else { "own-tests" });
    all_or_nothing(folder, &case, || {
        make_suite_folder(folder)?;
        let own_bin = rules.bin.as_ref().map(|bin| relative(bin, &host.cwd));
        let target =
            target_text(Some(&rules.target), args.bin.as_deref().or(own_bin.as_deref()), folder);
        let ruleset =
            rules.ruleset.as_ref().map(|path| format!("ruleset: {}\n", written(path, folder)));
        create(&folder.join(SUITE_FILE), &suite_text(&(target + &ruleset.unwrap_or_default())))?;
        if rules.tests.is_empty() {
            return first_case(folder, &case, Fixture::default(), host);
        }
        make_folder(&case)?;
        let globs = Vec::from_iter(rules.tests.iter().map(|glob| written(glob, &case)));
        let globs = if let [only] = &globs[..] {
            format!(" {only}")
        } else {
            String::from_iter(globs.iter().map(|glob| format!("\n  - {glob}")))
        };
        let file = case.join(CASE_FILE);
        create(&file, &format!("{}native:{globs}\n", schema_line(CASE_FILE, 1)))?;
        write_missing_schemas(&*load_suite(folder, &Overrides::default(), host)?)?;
        console::out(&format!(
            "Wrote {}, which runs the {} tests that you have.\n",
            file.display(),
            rules.target
        ))?;
        Ok(Exit::Success)
    })
}

/// Writes a suite for a tool or for hooks, with a first case of what they do.
fn of_gate(
    args: &Args,
    project: &Path,
    plugin: Option<&Plugin>,
    survey: &Survey,
    host: &Host,
) -> Result<Exit, Failure> {
    let has_first_case =
        args.target.is_some() || args.plugin.is_some() || !survey.agents.is_empty();
    let agent = args.agent.as_deref().filter(|_| has_first_case || !survey.rules.is_empty());
    if !has_first_case && agent.is_none() {
        let problem = Diagnostic::new(
            "there is nothing to test: this project has no custom rules, and no agent has hooks in it",
        );
        let help = if survey.rules.is_empty() {
            "name a linter with --target, or a plugin with --plugin"
        } else {
            policy::HINT
        };
        return Err(problem.help(help).into());
    }
    let with_plugin = Survey::of(project, plugin);
    if let Some(why) =
        obstacle().filter(|_| !args.yes && (args.target.is_none() || plugin.is_some()))
    {
        confirm(why, &with_plugin.hooks)?;
    }
    let (folder, case) = (&args.folder, args.folder.join("first"));
    all_or_nothing(folder, &case, || {
        make_suite_folder(folder)?;
        let mut keys = target_text(args.target.as_deref(), args.bin.as_deref(), folder);
        keys.extend(
            args.plugin.iter().map(|plugin| format!("plugin: {}\n", written(plugin, folder))),
        );
        if args.plugin.is_none() && !survey.files.is_empty() {
            keys += &format!("hooks_from: {}\n", written(Path::new("."), folder));
        }
        if survey.has_others() {
            let agents = Vec::from_iter(survey.agents.iter().map(|agent| agent.id()));
            keys += &format!("agents: [{}]\n", agents.join(", "));
        }
        let is_own = |name: &&String| {
            host.on_path(Path::new(name)).next().is_some_and(|found| !is_the_systems(&found))
        };
        let tools = Vec::from_iter(
            with_plugin.programs.iter().filter(is_own).map(|name| flow_scalar(name)),
        );
        if !tools.is_empty() {
            keys += &format!("tools: [{}]\n", tools.join(", "));
        }
        // A project may have tested its hooks before it comes to its rules.
        let adds_policy = agent.is_some() && folder.join(SUITE_FILE).exists();
        if !adds_policy {
            create(&folder.join(SUITE_FILE), &suite_text(&keys))?;
        }
        let suite = load_suite(folder, &Overrides::default(), host)?;
        let files = hook_files(project, survey, &suite)?.fixture;
        agent
            .iter()
            .try_for_each(|agent| policy::write_policy(&suite, &files, survey, agent, host))?;
        if has_first_case && !adds_policy {
            first_case(folder, &case, files, host)
        } else {
            Ok(Exit::Success)
        }
    })
}

/// Its paths are written relative to the folder, which must exist for that.
fn make_suite_folder(folder: &Path) -> Result<(), Failure> {
    std::fs::create_dir_all(folder).map_err(|error| Failure::cannot("create", folder, error))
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

fn suite_text(keys: &str) -> String {
    format!("{}version: 1\n{keys}", schema_line(SUITE_FILE, 0))
}

fn target_text(target: Option<&str>, bin: Option<&Path>, folder: &Path) -> String {
    let Some(name) = target else { return String::new() };
    let is_file = Builtin::Profile.source(name).is_none() && Path::new(name).exists();
    let target = if is_file { written(name.as_ref(), folder) } else { flow_scalar(name) };
    let bin = bin.map(|bin| {
        if bin.exists() { written(bin, folder) } else { flow_scalar(&bin.to_string_lossy()) }
    });
    match bin {
        Some(bin) => format!("target:\n  extends: {target}\n  bin: {bin}\n"),
        None => format!("target: {target}\n"),
    }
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
        console::note(
            "the profile has no `sample`, so the first case is a plain file; add a case in which the gate finds something",
        );
    }

    let mut paths = Vec::new();
    // With a ruleset, its rules are on in place of those of the sample's config.
    for (written, text) in sample.iter().take(if suite.ruleset.is_some() { 1 } else { usize::MAX })
    {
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

/// `path` as a file in `folder` writes it. An absolute path stays as it is.
fn written(path: &Path, folder: &Path) -> String {
    let seen = match (std::path::absolute(path), folder.canonicalize()) {
        (Ok(target), Ok(folder)) if path.is_relative() => relative(&target, &folder),
        _ => path.to_owned(),
    };
    let seen = if seen.starts_with("..") { seen } else { Path::new(".").join(seen) };
    flow_scalar(&seen.to_string_lossy())
}
