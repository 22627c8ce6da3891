//! `gateproof new`, where it adds a row to a table.

use std::io::{IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::authoring::{all_or_nothing, is_config, schema_line};
use super::copying::{gather_tracked, hook_files};
use super::{Exit, Failure, authoring, console};
use crate::agents::Survey;
use crate::base::diagnostic::Diagnostic;
use crate::case::source::{Directory, FoundCase};
use crate::case::spec::CASE_FILE;
use crate::case::{HookFiles, Suite};
use crate::report;
use crate::tools::bless::{NewRow, RowDrafter};
use crate::workspace::{Fixture, Host, RelPath};

/// What stands for standard input among the files.
pub const STDIN: &str = "-";
/// A larger file belongs beside a table of `each`.
const MOST_BYTES: u64 = 1 << 20;

pub struct Table<'a> {
    pub folder: &'a Path,
    pub suite: &'a Arc<Suite>,
    pub host: &'a Host,
    /// Claude Code's program, which decides a policy's rows.
    pub agent: Option<&'a Path>,
}

impl Table<'_> {
    pub fn add_command(&self, command: &str) -> Result<Exit, Failure> {
        // A new table needs the hooks that it is to ask, which are the project's if no plugin has them.
        let is_bare =
            (self.suite.plugin.is_none() || self.agent.is_some()) && !self.folder.exists();
        let project = Path::new("");
        let hooks = if is_bare {
            hook_files(project, &Survey::of(project, None), self.suite)?
        } else {
            HookFiles::default()
        };
        self.add(&hooks, |drafter| Ok(drafter.call_row(command, self.agent.is_some())?))
    }

    /// `files` are the one to check, which is written to `path`, and any config files.
    pub fn add_file(
        &self,
        name: &str,
        files: &[PathBuf],
        path: Option<&str>,
    ) -> Result<Exit, Failure> {
        let profile = self.suite.profile.as_ref().filter(|profile| profile.check.is_some());
        let profile = profile.ok_or_else(|| {
            Diagnostic::new("the suite has no target that checks files")
                .help("name one with --target, or add a guard's row with --command")
        })?;
        let (piped, on_disk): (Vec<_>, Vec<_>) =
            files.iter().cloned().partition(|file| file == STDIN);
        let (mut project, mut checked) = (Vec::new(), Vec::new());
        for (file, path) in on_disk.iter().zip(gather_tracked(&on_disk)?.1) {
            let text = text_of(fs::File::open(file), file)?;
            if files.len() > 1 && is_config(&path, self.suite) {
                project.push((path, text));
            } else {
                checked.push((Some(path), text));
            }
        }
        if !piped.is_empty() {
            if io::stdin().is_terminal() {
                console::err("Type the row's source, and end it with Ctrl-D.\n");
            }
            checked.push((None, text_of(Ok(io::stdin()), Path::new("standard input"))?));
        }
        let [(own_path, source)] = &checked[..] else {
            let help = "name one, or make a case of its own outside the table";
            return Err(Diagnostic::new("a row has one file to check").help(help).into());
        };
        self.add(&HookFiles::default(), |drafter| {
            let path = match path {
                Some(path) => RelPath::parse(path).ok().filter(|path| !path.is_root()),
                None => path_for(own_path.clone(), drafter.default_path()),
            };
            let path = path.ok_or_else(|| {
                Diagnostic::new("the row's source has no file to be written to")
                    .help("name one inside the project with --path")
            })?;
            Ok(drafter.file_row(name, (&path, source), &project, profile)?)
        })
    }

    fn add(
        &self,
        hooks: &HookFiles,
        draft: impl Fn(&RowDrafter<'_>) -> Result<NewRow, Failure> + Sync,
    ) -> Result<Exit, Failure> {
        let Self { folder, suite, host, agent } = *self;
        let depth = folder.strip_prefix(&suite.folder).unwrap_or(folder).components().count();
        let heading = schema_line(CASE_FILE, depth) + hooks.heading();
        all_or_nothing(&suite.folder, folder, || {
            if !folder.join(CASE_FILE).exists() {
                authoring::make_folder(folder)?;
                hooks.fixture.copy_to(folder).map_err(|error| Failure::new(error.to_string()))?;
            }
            let report = authoring::with_drafter(
                folder,
                &Fixture::default(),
                suite,
                (host, agent),
                |drafter| {
                    let table = FoundCase::single(suite, Directory(folder.to_owned()));
                    let row = draft(&RowDrafter::new(drafter.engine, table, heading.clone())?)?;
                    let report = authoring::first_run(row.entry.clone(), drafter.engine);
                    row.write()?;
                    Ok(report)
                },
            )?;
            authoring::write_missing_schemas(suite)?;
            console::out(&format!(
                "{}Added {}. It records what the gate did, so check that this is right.\n",
                report::failures(&report),
                report::line(&report.cases[0].name)
            ))?;
            Ok(Exit::of(&report))
        })
    }
}

/// The table's own path, unless the file is of another kind.
fn path_for(own: Option<RelPath>, default: Option<RelPath>) -> Option<RelPath> {
    match (own, default) {
        (Some(own), Some(default))
            if own.as_path().extension() != default.as_path().extension() =>
        {
            Some(own)
        }
        (own, default) => default.or(own),
    }
}

fn text_of(input: io::Result<impl Read>, name: &Path) -> Result<String, Diagnostic> {
    let text = input.and_then(|input| io::read_to_string(input.take(MOST_BYTES + 1)));
    let why = match text {
        Ok(text) if text.len() as u64 <= MOST_BYTES => return Ok(text),
        Ok(_) => "it is larger than 1 MiB".to_owned(),
        Err(error) => error.to_string(),
    };
    Err(Diagnostic::new(format!("cannot put {} into a row: {why}", name.display()))
        .help("a row holds UTF-8 text; keep any other file beside a table of `each`"))
}
