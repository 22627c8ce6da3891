//! What is kept of each trial: its transcript, its end state and its grades.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::{Arm, Conditions, History};
use crate::base::diagnostic::Diagnostic;
use crate::workspace::{Fixture, RelPath, write_atomically};

pub const TRANSCRIPT: &str = "transcript.jsonl";
/// The transcript of an attempt that died.
pub const BROKEN_DOWN: &str = "broken-down.jsonl";
pub const GRADES: &str = "grades.json";
pub const END_STATE: &str = "project";
const ORIGIN: &str = "run.json";

/// What a run's trials were played with. It is kept before the first of them starts.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    #[serde(flatten)]
    pub conditions: Conditions,
    /// By the eval's name.
    pub prompts: BTreeMap<String, String>,
}

/// An earlier run.
pub struct Recorded {
    pub folder: PathBuf,
    pub origin: Origin,
}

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

    pub fn name(&self) -> String {
        name_of(&self.folder)
    }

    pub fn keep_origin(&self, origin: &Origin) -> io::Result<()> {
        write_atomically(&self.folder.join(ORIGIN), &serde_json::to_vec_pretty(origin)?)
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
            Diagnostic::cannot("write to", results, error)
                .help("name another folder with --results")
        })
    }
}

impl Recorded {
    /// The run that `--rejudge` names. `latest` is the newest in which an agent played.
    pub fn find(results: &Path, name: &Path) -> Result<Self, Diagnostic> {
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
        let folder = found.ok_or_else(|| {
            Diagnostic::new(format!("`{}` is not a run with transcripts", name.display()))
                .help(format!("runs are kept in {}", results.join("runs").display()))
        })?;
        let kept = fs::read(folder.join(ORIGIN))
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok());
        // Version 0.1 kept no origin, but its history has the plugin's hash.
        let origin = kept.unwrap_or_else(|| {
            let line =
                History::read(results).runs.into_iter().find(|run| run.run == name_of(&folder));
            let conditions = line.map(|run| run.conditions).unwrap_or_default();
            Origin { conditions, prompts: BTreeMap::new() }
        });
        Ok(Self { folder, origin })
    }

    pub fn name(&self) -> String {
        name_of(&self.folder)
    }

    /// How many trials of a case it made.
    pub fn trials_of(&self, case: &str, arm: Arm) -> usize {
        let entries =
            fs::read_dir(arm_folder(&self.folder, case, arm)).into_iter().flatten().flatten();
        let numbers = entries
            .filter_map(|entry| entry.file_name().to_str()?.strip_prefix("trial-")?.parse().ok());
        numbers.max().unwrap_or(0)
    }
}

fn name_of(run: &Path) -> String {
    run.file_name().unwrap_or_default().to_string_lossy().into_owned()
}

fn arm_folder(run: &Path, case: &str, arm: Arm) -> PathBuf {
    match arm {
        Arm::WithPlugin => run.join(case),
        Arm::WithoutPlugin => run.join(case).join("without-plugin"),
    }
}

pub fn trial_folder(run: &Path, case: &str, arm: Arm, number: usize) -> PathBuf {
    arm_folder(run, case, arm).join(format!("trial-{number}"))
}

/// Writes `transcript` to `file`, with the end state beside it. The transcript is written last, so
/// a trial that has one is whole. The repository's own folder is left out: its objects are
/// compressed, and could not be searched for credentials.
pub fn keep(file: &Path, project: &Path, transcript: &str) -> io::Result<()> {
    let end_state = file.with_file_name(END_STATE);
    fs::create_dir_all(&end_state)?;
    let copied =
        Fixture::scan(project, &[git_folder()]).and_then(|files| files.copy_to(&end_state));
    let alone = file.with_file_name("transcript-without-end-state.jsonl");
    write_atomically(if copied.is_ok() { file } else { &alone }, transcript.as_bytes())?;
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
