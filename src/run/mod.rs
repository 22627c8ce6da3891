//! The only place where cases execute. It emits events and prints nothing.

mod execution;
mod ledger;
mod observer;
mod replay;
mod target_facts;
mod watcher;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Instant;

use rayon::prelude::*;

use crate::agent::{Agent, Played};
use crate::diagnostic::Diagnostic;
use crate::machine::{Host, Machine, Supervisor, shell_word};
use crate::outcome::{CaseReport, Fault, Observation, Report, Verdict};
use crate::plan::{Case, Entry, Suite, Task};
use target_facts::FactCache;

#[derive(Debug, Default)]
pub struct Options {
    /// How many cases run at once; one for each core if `None`.
    pub jobs: Option<NonZeroUsize>,
    /// Whether workspaces are left on disk.
    pub keep: bool,
    /// The real Claude Code, for `agent` blocks and for replaying hooks.
    pub agent: Option<Agent>,
    /// The flags that a command needs to run a case again in the same way, as shell words.
    pub rerun_flags: Vec<String>,
}

/// Plays the agent in a block that has no script.
pub trait Model {
    fn play(&self, machine: &Machine<'_>, suite: &Suite, task: &Task) -> Result<Played, Fault>;
}

/// What is special about one execution of a case.
#[derive(Clone, Copy, Default)]
pub struct Conditions<'a> {
    /// With a model, the project is also a git repository.
    pub model: Option<&'a dyn Model>,
    pub workspace_prefix: Option<&'a str>,
}

/// A case that has ended.
pub struct Executed {
    pub report: CaseReport,
    /// `None` if the case did not compile.
    pub record: Option<Record>,
}

/// What was claimed and what was seen, for those that look at a run a second time.
pub struct Record {
    pub case: Case,
    /// One for each block that was observed, in order. An error cuts it short.
    pub blocks: Vec<(Observation, Vec<Verdict>)>,
}

pub struct Runner<'a> {
    options: &'a Options,
    supervisor: &'a Supervisor,
    /// Where workspaces are made, canonical.
    temp_dir: PathBuf,
    facts: FactCache,
}

impl<'a> Runner<'a> {
    pub fn new(
        options: &'a Options,
        supervisor: &'a Supervisor,
        host: &Host,
    ) -> Result<Self, Diagnostic> {
        let wanted = host.temp_dir();
        let unusable = |why: &dyn std::fmt::Display| {
            Diagnostic::new(format!("cannot use {} for workspaces: {why}", wanted.display()))
                .help("point TMPDIR at another folder")
        };
        let temp_dir = wanted.canonicalize().map_err(|error| unusable(&error))?;
        if temp_dir.to_str().is_none_or(|path| path.contains(':')) {
            return Err(unusable(&"its name cannot stand in a PATH"));
        }
        Ok(Self { options, supervisor, temp_dir, facts: FactCache::default() })
    }

    /// Runs the cases in parallel, starting them in order, and keeps what `each` makes of every one
    /// as it ends. After an interrupt, no more are started.
    pub fn map<T: Send>(
        &self,
        entries: &[Entry],
        each: impl Fn(&Entry, Executed) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let jobs = self
            .options
            .jobs
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get);
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(jobs.min(entries.len()).max(1)).build();
        let pool = pool.map_err(|error| {
            Diagnostic::new(format!("cannot start {jobs} threads: {error}"))
                .help("ask for fewer with -j")
        })?;
        let waiting = entries.iter().take_while(|_| self.supervisor.cancel().interrupt().is_none());
        Ok(pool
            .install(|| waiting.par_bridge().map(|entry| each(entry, self.case(entry))).collect()))
    }

    /// Runs the cases, telling `finished` of each as it ends.
    pub fn report(
        &self,
        entries: &[Entry],
        finished: impl Fn(&CaseReport) + Sync,
    ) -> Result<Report, Diagnostic> {
        let started = Instant::now();
        let cases = self.map(entries, |_, executed| {
            finished(&executed.report);
            executed.report
        })?;
        Ok(self.conclude(cases, started))
    }

    /// Makes the report of a run that began at `started`, and clears up after it.
    pub fn conclude(&self, cases: Vec<CaseReport>, started: Instant) -> Report {
        let orphans = self.supervisor.kill_orphans();
        Report {
            interrupted: self.supervisor.cancel().interrupt(),
            duration_ms: started.elapsed().as_millis() as u64,
            warnings: orphans
                .iter()
                .map(|command| format!("a case left {command} running; it was killed"))
                .collect(),
            ..Report::of(cases)
        }
    }

    pub fn case(&self, entry: &Entry) -> Executed {
        let started = Instant::now();
        let mut report = CaseReport {
            suite: entry.suite_name.to_string(),
            name: entry.name.clone(),
            file: entry.file().display().to_string(),
            ..CaseReport::default()
        };
        let runnable = entry.compile().and_then(|case| {
            if case.suite.missing.is_empty() { Ok(case) } else { Err(case.suite.missing.clone()) }
        });
        let record = match runnable {
            Ok(case) => {
                let record = self.execute(case, Conditions::default(), &mut report);
                self.options
                    .agent
                    .iter()
                    .for_each(|agent| self.replay(agent, &record, &mut report));
                Some(record)
            }
            Err(problems) => {
                report.invalid = problems;
                None
            }
        };
        report.settle();
        report.duration_ms = started.elapsed().as_millis() as u64;
        if report.status.is_red() && report.invalid.is_empty() {
            let folder = entry.folder.to_string_lossy();
            let folder = shell_word(&if folder.starts_with('-') {
                format!("./{folder}")
            } else {
                folder.into_owned()
            });
            let words = ["gateproof", "run", &folder]
                .into_iter()
                .chain(self.options.rerun_flags.iter().map(String::as_str))
                .chain(["--keep"]);
            report.rerun = Some(words.collect::<Vec<_>>().join(" "));
        }
        Executed { report, record }
    }
}
