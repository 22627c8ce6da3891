//! `history.jsonl`: one line for each run.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::Outcome;
use super::statistics::{mean, pass_rates};
use crate::hooks::claude_code::plugin::Plugin;
use crate::machine::is_executable;
use crate::outcome::Status;
use crate::yaml::decode_lossy;

/// A capability that passes every trial in this many runs in a row can become a regular eval.
const RUNS_TO_GRADUATE: usize = 3;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
enum RollupFormat {
    #[default]
    #[serde(rename = "gateproof.history/v1")]
    V1,
}

/// One run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Rollup {
    schema: RollupFormat,
    /// The name of its folder under `runs`, which is its time.
    pub run: String,
    /// It graded an earlier run's trials again.
    pub rejudged: bool,
    pub interrupted: bool,
    pub model: Option<String>,
    pub judge_model: String,
    pub plugin_hash: Option<String>,
    pub cost_usd: f64,
    pub pass_at_k: Option<f64>,
    pub pass_all: Option<f64>,
    pub mean_turns: Option<f64>,
    pub mean_tool_calls: Option<f64>,
    pub mean_duration_ms: Option<f64>,
    /// How many guards against over-blocking failed.
    pub overblocking: usize,
    pub cases: Vec<CaseRollup>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CaseRollup {
    pub name: String,
    pub status: Status,
    pub capability: bool,
    pub trials: usize,
    pub completed: usize,
    pub passed: usize,
    /// The share of its rubric's grades that were `met`.
    pub rubric: Option<f64>,
    pub cost_usd: f64,
}

impl Rollup {
    /// The figures of `outcomes`. What is known only to the caller is left for it to set.
    pub fn of(outcomes: &[Outcome]) -> Self {
        let sessions =
            || outcomes.iter().flat_map(|outcome| &outcome.completed).map(|done| &done.session);
        let (pass_at_k, pass_all) = pass_rates(
            &outcomes
                .iter()
                .map(|outcome| (outcome.passed, outcome.completed.len()))
                .collect::<Vec<_>>(),
        );
        let case = |outcome: &Outcome| CaseRollup {
            name: outcome.name.clone(),
            status: outcome.result.status(),
            capability: outcome.grading.is_capability,
            trials: outcome.attempted,
            completed: outcome.completed.len(),
            passed: outcome.passed,
            rubric: outcome.rubric,
            cost_usd: outcome
                .completed
                .iter()
                .fold(0.0, |sum, done| sum + done.session.usage.cost_usd),
        };
        Self {
            model: sessions().find_map(|session| session.model.clone()),
            pass_at_k,
            pass_all,
            mean_turns: mean(sessions().map(|session| session.usage.turns as f64)),
            mean_tool_calls: mean(sessions().map(|session| session.calls.len() as f64)),
            mean_duration_ms: mean(sessions().map(|session| session.usage.duration_ms as f64)),
            overblocking: outcomes.iter().filter(|outcome| outcome.is_overblocking).count(),
            cases: outcomes.iter().map(case).collect(),
            ..Self::default()
        }
    }

    pub fn case(&self, name: &str) -> Option<&CaseRollup> {
        self.cases.iter().find(|case| case.name == name)
    }
}

pub struct History {
    path: PathBuf,
    /// Oldest first.
    pub runs: Vec<Rollup>,
    /// Lines that were torn, or are of a newer format. They stay in the file.
    pub unreadable: usize,
    ends_in_mid_line: bool,
}

impl History {
    pub fn read(results: &Path) -> Self {
        let path = results.join("history.jsonl");
        let text = decode_lossy(&fs::read(&path).unwrap_or_default()).into_owned();
        let lines = || text.lines().filter(|line| !line.trim().is_empty());
        let runs: Vec<_> = lines().filter_map(|line| serde_json::from_str(line).ok()).collect();
        Self {
            path,
            unreadable: lines().count() - runs.len(),
            runs,
            ends_in_mid_line: !text.is_empty() && !text.ends_with('\n'),
        }
    }

    pub fn append(&mut self, run: Rollup) -> io::Result<()> {
        let line = format!(
            "{}{}\n",
            if self.ends_in_mid_line { "\n" } else { "" },
            serde_json::to_string(&run)?
        );
        self.runs.push(run);
        OpenOptions::new().create(true).append(true).open(&self.path)?.write_all(line.as_bytes())
    }

    pub fn is_ready_to_graduate(&self, name: &str) -> bool {
        let recent = self
            .runs
            .iter()
            .rev()
            .filter(|run| !run.rejudged && !run.interrupted)
            .filter_map(|run| run.case(name))
            .take(RUNS_TO_GRADUATE);
        recent.filter(|case| case.capability && case.passed == case.trials).count()
            == RUNS_TO_GRADUATE
    }
}

/// A hash of the plugin's own files, without the suite and the results that may be inside it.
pub fn plugin_hash(plugin: &Plugin, results: &Path) -> String {
    let results = results.canonicalize().unwrap_or_else(|_| results.to_owned());
    let mut hash = Sha256::new();
    for path in plugin
        .files()
        .into_iter()
        .filter(|path| !path.canonicalize().is_ok_and(|real| real.starts_with(&results)))
    {
        let bytes = fs::read(&path).unwrap_or_default();
        hash.update(format!(
            "{} {} {}\n",
            path.strip_prefix(&plugin.folder).unwrap_or(&path).display(),
            is_executable(&path),
            bytes.len()
        ));
        hash.update(bytes);
    }
    hash.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
