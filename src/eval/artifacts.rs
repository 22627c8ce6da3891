//! What is kept of each trial: its transcript, its end state and its grades.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::diagnostic::Diagnostic;
use crate::machine::{Fixture, RelPath, write_atomically};

pub const TRANSCRIPT: &str = "transcript.jsonl";
const END_STATE: &str = "project";

/// The folder of one run.
pub struct Artifacts {
    pub folder: PathBuf,
}

impl Artifacts {
    /// Names a new folder under `results`. It is made when its first trial is kept.
    pub fn new(results: &Path) -> Self {
        Self {
            folder: results.join("runs").join(
                humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "-"),
            ),
        }
    }

    /// Shows that results can be kept, before anything is paid for.
    pub fn prepare(results: &Path) -> Result<(), Diagnostic> {
        // The tag keeps the search for cases, and backup tools, out of the end states.
        let marks = [
            ("CACHEDIR.TAG", "Signature: 8a477f597d28d172789f06886806bc55\n"),
            (".gitignore", "*\n"),
        ];
        let written = marks.into_iter().try_for_each(|(name, text)| {
            write_atomically(&results.join("runs").join(name), text.as_bytes())
        });
        written.map_err(|error| {
            Diagnostic::new(format!("cannot write to {}: {error}", results.display()))
                .help("name another folder with --results")
        })
    }

    /// The run that `--rejudge` names. `latest` is the newest in which an agent played.
    pub fn find(results: &Path, name: &Path) -> Result<PathBuf, Diagnostic> {
        let has_played = |run: &PathBuf| {
            walkdir::WalkDir::new(run)
                .into_iter()
                .flatten()
                .any(|entry| entry.file_name() == TRANSCRIPT)
        };
        let latest = || {
            fs::read_dir(results.join("runs"))
                .ok()?
                .flatten()
                .map(|entry| entry.path())
                .filter(has_played)
                .max()
        };
        let found =
            if name == "latest" { latest() } else { Some(name.to_owned()).filter(has_played) };
        found.ok_or_else(|| {
            Diagnostic::new(format!("`{}` is not a run with transcripts", name.display()))
                .help(format!("runs are kept in {}", results.join("runs").display()))
        })
    }

    /// How many trials of a case the run at `run` made.
    pub fn trials_in(run: &Path, case: &str) -> usize {
        let numbers =
            fs::read_dir(run.join(case)).into_iter().flatten().flatten().filter_map(|entry| {
                entry.file_name().to_str()?.strip_prefix("trial-")?.parse().ok()
            });
        numbers.max().unwrap_or(0)
    }
}

pub fn trial_folder(run: &Path, case: &str, number: usize) -> PathBuf {
    run.join(case).join(format!("trial-{number}"))
}

/// The transcript is written last, so a trial that has one is whole. The repository's own folder
/// is left out: its objects are compressed, and could not be searched for credentials.
pub fn keep(trial: &Path, project: &Path, transcript: &str) -> io::Result<()> {
    fs::create_dir_all(trial.join(END_STATE))?;
    let copied = Fixture::scan(project, &[git_folder()])
        .and_then(|files| files.copy_to(&trial.join(END_STATE)));
    write_atomically(
        &trial.join(if copied.is_ok() { TRANSCRIPT } else { "transcript-without-end-state.jsonl" }),
        transcript.as_bytes(),
    )?;
    copied.map_err(io::Error::other)
}

/// Puts a kept end state in place of `project`, and returns the transcript.
pub fn restore(trial: &Path, project: &Path) -> io::Result<String> {
    let transcript = fs::read_to_string(trial.join(TRANSCRIPT))?;
    for entry in fs::read_dir(project)? {
        match entry? {
            entry if entry.file_name() == git_folder().as_path() => {}
            entry if entry.file_type()?.is_dir() => fs::remove_dir_all(entry.path())?,
            entry => fs::remove_file(entry.path())?,
        }
    }
    Fixture::scan(&trial.join(END_STATE), &[])
        .and_then(|files| files.copy_to(project))
        .map_err(io::Error::other)?;
    Ok(transcript)
}

fn git_folder() -> RelPath {
    RelPath::parse(".git").unwrap_or_default()
}
