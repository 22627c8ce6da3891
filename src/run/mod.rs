//! The only place where cases execute. It emits events and prints nothing.

mod doubts;
mod execution;
mod ledger;
mod observer;
#[cfg(feature = "cli")]
mod replay;
mod reruns;
mod target_facts;
mod watcher;

use std::num::NonZeroUsize;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Instant;

use rayon::prelude::*;

#[cfg(feature = "cli")]
use crate::agent::{Agent, Played};
use crate::diagnostic::Diagnostic;
use crate::machine::{Host, Machine, Supervisor, Workspaces, shell_word};
use crate::outcome::{CaseReport, Fault, Observation, Report, Verdict};
use crate::plan::{Block, Case, Suite, Task};
use crate::source::Entry;
use target_facts::FactCache;

#[derive(Debug, Default)]
pub struct Options {
    /// How many cases run at once; one for each core if `None`.
    pub jobs: Option<NonZeroUsize>,
    /// Whether workspaces are left on disk.
    pub keep: bool,
    /// Whether commands' output is kept in full where nothing went wrong too.
    pub full_output: bool,
    /// Whether no case is started after a red one.
    pub fail_fast: bool,
    /// How many times each case is run besides the first, to see whether it is flaky.
    pub repeats: usize,
    /// Whether each green case is run in its variations too.
    pub vary: bool,
    /// The real Claude Code, for `agent` blocks and for replaying hooks.
    #[cfg(feature = "cli")]
    pub agent: Option<Agent>,
    /// The flags that a command needs to run a case again in the same way, as shell words.
    pub rerun_flags: Vec<String>,
}

/// Plays the agent in a block that has no script.
pub trait Model {
    #[cfg(feature = "cli")]
    fn play(&self, machine: &Machine<'_>, suite: &Suite, task: &Task) -> Result<Played, Fault>;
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

impl Record {
    pub fn observed(&self) -> impl Iterator<Item = (&Block, &Observation, &[Verdict])> {
        self.case
            .blocks()
            .zip(&self.blocks)
            .map(|(block, (seen, verdicts))| (block, seen, verdicts.as_slice()))
    }
}

pub struct Runner<'a> {
    options: &'a Options,
    supervisor: &'a Supervisor,
    workspaces: Workspaces,
    facts: FactCache,
    has_failed: AtomicBool,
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
        Ok(Self {
            options,
            supervisor,
            workspaces: Workspaces::inside(&wanted).map_err(|error| unusable(&error))?,
            facts: FactCache::default(),
            has_failed: AtomicBool::new(false),
        })
    }

    pub fn is_interrupted(&self) -> bool {
        self.supervisor.cancel().interrupt().is_some()
    }

    /// Does `work` for each item in parallel, starting them in order. After an interrupt, or with
    /// `fail_fast` a red case, no more are started. The results are in the order of the items.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let jobs = self
            .options
            .jobs
            .or_else(|| (items.len() > 1).then(thread::available_parallelism)?.ok())
            .map_or(1, NonZeroUsize::get)
            .min(self.supervisor.most_commands());
        let pool =
            rayon::ThreadPoolBuilder::new().num_threads(jobs.min(items.len()).max(1)).build();
        let pool = pool.map_err(|error| {
            Diagnostic::new(format!("cannot start {jobs} threads: {error}"))
                .help("ask for fewer with -j")
        })?;
        let waiting = items
            .iter()
            .enumerate()
            .take_while(|_| !self.is_interrupted() && !self.has_failed.load(Ordering::Relaxed));
        let mut done: Vec<_> = pool
            .install(|| waiting.par_bridge().map(|(index, item)| (index, work(item))).collect());
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    /// Runs the cases, telling `finished` of each as it ends.
    pub fn report(
        &self,
        entries: &[Entry],
        finished: impl Fn(Option<&CaseReport>) + Sync,
    ) -> Result<Report, Diagnostic> {
        let started = Instant::now();
        let cases = self.each(entries, |entry| {
            let report = self.case(entry).map(|executed| executed.report);
            finished(report.as_ref());
            report
        })?;
        let (not_started, evals_left_out) =
            (entries.len() - cases.len(), cases.iter().filter(|case| case.is_none()).count());
        let mut report = Report {
            evals_left_out,
            ..self.conclude(cases.into_iter().flatten().collect(), started)
        };
        report.warnings.extend(
            (not_started > 0)
                .then(|| format!("{not_started} of {} cases were not started", entries.len())),
        );
        Ok(report)
    }

    /// Makes the report of a run that began at `started`, and clears up after it.
    pub fn conclude(&self, cases: Vec<CaseReport>, started: Instant) -> Report {
        let orphans = self.supervisor.kill_orphans();
        let killed =
            orphans.iter().map(|command| format!("a case left {command} running; it was killed"));
        Report {
            interrupted: self.supervisor.cancel().interrupt(),
            duration_ms: started.elapsed().as_millis() as u64,
            warnings: killed.collect(),
            ..Report::of(cases)
        }
    }

    /// Compiles and runs one case. An eval is left out, and gives `None`.
    pub fn case(&self, entry: &Entry) -> Option<Executed> {
        self.unless_eval(entry, entry.compile())
    }

    fn unless_eval(&self, entry: &Entry, case: Result<Case, Vec<Diagnostic>>) -> Option<Executed> {
        let is_eval = case.as_ref().is_ok_and(|case| case.eval().is_some());
        (!is_eval).then(|| self.compiled(entry, case, None))
    }

    /// Runs a case that the caller has compiled. Only with a `model` can this spend money.
    pub fn compiled(
        &self,
        entry: &Entry,
        case: Result<Case, Vec<Diagnostic>>,
        model: Option<&dyn Model>,
    ) -> Executed {
        let mut report = CaseReport {
            suite: entry.suite_name.to_string(),
            name: entry.name.clone(),
            file: entry.file().display().to_string(),
            target: entry.suite.as_ref().ok().and_then(|suite| self.target_of(suite)),
            ..CaseReport::default()
        };
        let started = Instant::now();
        let runnable = case.and_then(|case| {
            if case.suite.missing.is_empty() { Ok(case) } else { Err(case.suite.missing.clone()) }
        });
        let record = runnable
            .map(|case| self.execute_fully(case, model, &mut report))
            .map_err(|problems| report.invalid = problems)
            .ok();
        report.settle();
        report.duration_ms = started.elapsed().as_millis() as u64;
        if report.status.is_red() {
            self.has_failed.fetch_or(self.options.fail_fast, Ordering::Relaxed);
            report.rerun = record.as_ref().map(|_| self.rerun_line(entry, model.is_some()));
        }
        Executed { report, record }
    }

    fn rerun_line(&self, entry: &Entry, is_eval: bool) -> String {
        let folder = entry.folder().to_string_lossy();
        let folder = shell_word(&if folder.starts_with('-') {
            format!("./{folder}")
        } else {
            folder.into_owned()
        });
        let (command, keep) = if is_eval { ("eval", None) } else { ("run", Some("--keep")) };
        let words = ["gateproof", command, &folder]
            .into_iter()
            .chain(self.options.rerun_flags.iter().map(String::as_str))
            .chain(keep);
        words.collect::<Vec<_>>().join(" ")
    }
}
