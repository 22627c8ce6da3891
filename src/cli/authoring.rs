//! What `init`, `new` and `inspect` share: finding the suite, and making a case's folder.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Exit, Failure, console, engine};
use crate::bless::Drafter;
use crate::machine::{Fixture, Host, RelPath};
use crate::outcome::Report;
use crate::plan::{self, CASE_FILE, Entry, Overrides, SUITE_FILE, Suite};
use crate::run::{Options, Runner};
use crate::{report, spec};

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
    plan::tidy(
        &found.unwrap_or_else(|| if Path::new("cases").is_dir() { "cases" } else { "." }.into()),
    )
}

pub fn load_suite(
    folder: &Path,
    overrides: &Overrides,
    host: &Host,
) -> Result<Arc<Suite>, Failure> {
    let suite = Suite::load(folder, overrides, host)?;
    if suite.missing.is_empty() { Ok(Arc::new(suite)) } else { Err(suite.missing.into()) }
}

/// Does `work` with a drafter for the files in `folder`.
pub fn with_drafter<T: Send>(
    folder: &Path,
    suite: &Arc<Suite>,
    host: &Host,
    work: impl Fn(&Drafter<'_>) -> Result<T, Failure> + Sync,
) -> Result<T, Failure> {
    let (supervisor, options) =
        (engine::supervisor()?, Options { full_output: true, ..Options::default() });
    let runner = Runner::new(&options, &supervisor, host)?;
    let name = folder.strip_prefix(&suite.folder).unwrap_or(folder).to_string_lossy().into_owned();
    let entry = Entry {
        suite_name: "".into(),
        suite_root: suite.folder.as_path().into(),
        name,
        folder: folder.to_owned(),
        suite: Ok(Arc::clone(suite)),
    };
    let result =
        runner.each(&[entry], |entry| work(&Drafter { runner: &runner, entry, suite }))?.pop();
    supervisor.kill_orphans();
    result.filter(|_| !runner.is_interrupted()).unwrap_or_else(|| Err(Failure::new("interrupted")))
}

/// Copies files and folders into `folder`, and returns where each went. A relative path is kept;
/// of one that is absolute or leads upwards, only the last name.
pub fn copy_in(sources: &[PathBuf], folder: &Path) -> Result<Vec<RelPath>, Failure> {
    let copy = |source: &PathBuf| {
        let failed = |error: &dyn std::fmt::Display| {
            Failure::new(format!("cannot copy {}: {error}", source.display()))
        };
        let own = |path: &Path| RelPath::parse(path.to_str()?).ok().filter(|path| !path.is_root());
        let path = own(source)
            .or_else(|| own(source.file_name()?.as_ref()))
            .ok_or_else(|| failed(&"it has no name of its own"))?;
        let copy = path.under(folder);
        if copy.symlink_metadata().is_ok() || path.as_path() == CASE_FILE {
            return Err(failed(&format!("the case would have two files called {path}")));
        }
        fs::create_dir_all(if source.is_dir() { &copy } else { copy.parent().unwrap_or(folder) })
            .map_err(|error| failed(&error))?;
        match source.metadata().map_err(|error| failed(&error))? {
            kind if kind.is_dir() => Fixture::scan(source, &[])
                .and_then(|files| files.copy_to(&copy))
                .map_err(|error| failed(&error))?,
            kind if kind.is_file() => {
                fs::copy(source, copy).map(drop).map_err(|error| failed(&error))?
            }
            _ => return Err(failed(&"it is not a regular file")),
        }
        Ok(path)
    };
    sources.iter().map(copy).collect()
}

/// Makes the new folder `folder` and fills it. If that fails, the folder is taken away again.
pub fn in_new_folder<T>(
    folder: &Path,
    fill: impl FnOnce() -> Result<T, Failure>,
) -> Result<T, Failure> {
    let made =
        folder.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| fs::create_dir(folder));
    made.map_err(|error| cannot_create(folder, &error))?;
    fill().inspect_err(|_| drop(fs::remove_dir_all(folder)))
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
        _ => Failure::new(format!("cannot create {}: {error}", path.display())),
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
        ("expect", plan::case_schema(suite.profile.as_ref())),
        ("gateproof", spec::schema::suite()),
    ] {
        let path = suite.folder.join(SCHEMA_FOLDER).join(format!("{name}.schema.json"));
        if !path.exists() {
            create(&path, &report::json(&schema))?;
        }
    }
    Ok(())
}

/// Writes an `expect.yaml` of what the gate does with `paths`, and runs it.
pub fn write_case(
    folder: &Path,
    paths: &[RelPath],
    suite: &Arc<Suite>,
    host: &Host,
) -> Result<Exit, Failure> {
    let depth = folder.strip_prefix(&suite.folder).unwrap_or(folder).components().count();
    let report = with_drafter(folder, suite, host, |drafter| {
        let (text, notes) = drafter.draft(paths)?;
        notes.iter().for_each(|note| console::err(&format!("note: {}\n", report::line(note))));
        create(&folder.join(CASE_FILE), &(schema_line(CASE_FILE, depth) + &text))?;
        Ok(Report::of(
            drafter
                .runner
                .case(drafter.entry)
                .map(|executed| executed.report)
                .into_iter()
                .collect(),
        ))
    })?;
    write_missing_schemas(suite)?;
    let advice = "It holds what the gate did, which need not be what it should do: read it.";
    console::out(&format!(
        "{}Wrote {}. {advice}\n",
        report::failures(&report),
        report::line(&plan::tidy(&folder.join(CASE_FILE)).display().to_string())
    ))?;
    Ok(Exit::of(&report))
}
