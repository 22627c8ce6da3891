//! What `init`, `new` and `inspect` share: finding the suite, and making a case's folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::{Exit, Failure, console, running};
use crate::agents::{AgentKind, Survey};
use crate::base::diagnostic::tidy;
use crate::case::source::{Directory, FoundCase};
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::case::{Overrides, Suite, spec};
use crate::engine::{Engine, Options, Reruns};
use crate::report::data::Report;
use crate::tools::bless::Drafter;
use crate::workspace::{Fixture, Host, RelPath};
use crate::{case, report};

const SCHEMA_FOLDER: &str = ".schema";

/// The nearest suite at or above `folder`; else `./cases`; else the working directory.
pub fn suite_folder(folder: &Path, host: &Host) -> PathBuf {
    let depth = host.cwd.components().count();
    let upwards = folder
        .ancestors()
        .map(Path::to_owned)
        .chain((1..depth).map(|up| std::iter::repeat_n("..", up).collect()));
    let mut candidates: Vec<_> = upwards.collect();
    candidates.insert(folder.ancestors().count(), "cases".into());
    let found = candidates.into_iter().find(|candidate| candidate.join(SUITE_FILE).is_file());
    tidy(&found.unwrap_or_else(|| if Path::new("cases").is_dir() { "cases" } else { "." }.into()))
}

pub fn load_suite(
    folder: &Path,
    overrides: &Overrides,
    host: &Host,
) -> Result<Arc<Suite>, Failure> {
    let suite = Suite::load(folder, overrides, host)?;
    suite.require_programs()?;
    Ok(Arc::new(suite))
}

/// Does `work` with a drafter for a case at `folder` that has the files of `fixture`.
pub fn with_drafter<T: Send>(
    folder: &Path,
    fixture: &Fixture,
    suite: &Arc<Suite>,
    (host, agent): (&Host, Option<&Path>),
    work: impl Fn(&Drafter<'_>) -> Result<T, Failure> + Sync,
) -> Result<T, Failure> {
    let programs = Vec::from_iter(
        agent.map(|path| running::program(AgentKind::default(), path, host)).transpose()?,
    );
    let engine =
        running::engine(Options { programs, full_output: true, ..Options::default() }, host)?;
    let drafter = Drafter {
        engine: &engine,
        suite,
        folder,
        fixture,
        agent: suite.agents.named().first().copied(),
    };
    let result = engine.each(&[drafter], work)?.pop();
    engine.clear_up();
    result
        .filter(|_| engine.interrupt().is_none())
        .unwrap_or_else(|| Err(Failure::new("interrupted")))
}

/// Refuses a folder that exists.
pub fn make_folder(folder: &Path) -> Result<(), Failure> {
    let made =
        folder.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::create_dir(folder));
    made.map_err(|error| cannot_create(folder, &error))
}

/// If `work` fails, removes whatever it made of the suite's own files, of `case`, and of their folders.
pub fn all_or_nothing<T>(
    suite: &Path,
    case: &Path,
    work: impl FnOnce() -> Result<T, Failure>,
) -> Result<T, Failure> {
    let is_missing = |path: &&Path| {
        !path.as_os_str().is_empty()
            && path.symlink_metadata().is_err_and(|error| error.kind() == io::ErrorKind::NotFound)
    };
    let planned = [
        case.to_owned(),
        suite.join(SUITE_FILE),
        schema_file(suite, "expect"),
        schema_file(suite, "gateproof"),
    ];
    let new: Vec<_> =
        planned.iter().filter_map(|path| path.ancestors().take_while(is_missing).last()).collect();
    work().inspect_err(|_| {
        for path in new {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir_all(path));
        }
    })
}

fn schema_file(suite: &Path, name: &str) -> PathBuf {
    suite.join(SCHEMA_FOLDER).join(format!("{name}.schema.json"))
}

pub fn create(path: &Path, text: &str) -> Result<(), Failure> {
    let written = path
        .parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::File::create_new(path)?.write_all(text.as_bytes()));
    written.map_err(|error| cannot_create(path, &error))
}

fn cannot_create(path: &Path, error: &io::Error) -> Failure {
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            Failure::new(format!("{} already exists, and is left as it is", path.display()))
        }
        _ => Failure::cannot("create", path, error),
    }
}

/// The comment that gives an editor the schema of `file`, for a file `depth` folders below its suite.
pub fn schema_line(file: &str, depth: usize) -> String {
    format!(
        "# yaml-language-server: $schema={}{SCHEMA_FOLDER}/{}\n",
        if depth == 0 { "./".into() } else { "../".repeat(depth) },
        file.replace(".yaml", ".schema.json")
    )
}

pub fn write_missing_schemas(suite: &Suite) -> Result<(), Failure> {
    for (name, schema) in [
        ("expect", case::case_schema(suite.profile.as_ref())),
        ("gateproof", spec::schema::suite()),
    ] {
        let path = schema_file(&suite.folder, name);
        if !path.exists() {
            create(&path, &report::json(&schema))?;
        }
    }
    Ok(())
}

/// Who chose a new case's files. Only a user misses what is not tested of them.
#[derive(Clone, Copy, PartialEq)]
pub enum ChosenBy {
    User,
    Us,
}

/// Fills `folder` with `fixture` and an `expect.yaml` of what the gate does with `paths`, and runs it.
pub fn write_case(
    folder: &Path,
    fixture: &Fixture,
    paths: &[RelPath],
    chosen_by: ChosenBy,
    suite: &Arc<Suite>,
    host: &Host,
) -> Result<Exit, Failure> {
    let depth = folder.strip_prefix(&suite.folder).unwrap_or(folder).components().count();
    let report = with_drafter(folder, fixture, suite, (host, None), |drafter| {
        fixture.copy_to(folder).map_err(|error| Failure::new(error.to_string()))?;
        let survey = Survey::of(folder, suite.plugin.as_deref());
        let is_unnamed = suite.agents.is_default() && survey.has_others();
        let case =
            drafter.draft(paths, &if is_unnamed { survey.agents } else { suite.agents.named() })?;
        for note in
            case.file_notes.iter().filter(|_| chosen_by == ChosenBy::User).chain(&case.notes)
        {
            console::note(note);
        }
        create(
            &folder.join(CASE_FILE),
            &(schema_line(CASE_FILE, depth) + &case.document.to_yaml()),
        )?;
        Ok(first_run(FoundCase::single(suite, Directory(folder.to_owned())), drafter.engine))
    })?;
    write_missing_schemas(suite)?;
    let advice = "It records what the gate did, so check that this is right.";
    console::out(&format!(
        "{}Wrote {}. {advice}\n",
        report::failures(&report),
        report::line(&tidy(&folder.join(CASE_FILE)).display().to_string())
    ))?;
    Ok(Exit::of(&report))
}

pub fn is_config(path: &RelPath, suite: &Suite) -> bool {
    let text = path.to_string();
    let in_profile = suite.profile.as_ref().is_some_and(|profile| {
        profile.is_config(path.as_path())
            || profile.sample.iter().skip(1).any(|(path, _)| *path == text)
    });
    in_profile || text.starts_with('.')
}

/// Runs what was just written, as each of its agents.
pub fn first_run(entry: FoundCase, engine: &Engine) -> Report {
    let run = |entry| report::build::of_case(entry, &engine.run(entry, Reruns::default()), &[]);
    Report::of(entry.for_each_agent().iter().map(run).collect())
}
