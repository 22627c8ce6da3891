//! The engine, with its pool of workers and the workspaces in which cases run.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use parking_lot::Mutex;
use rayon::prelude::*;

use super::target_details::{DetailsCache, TargetDetails};
use super::target_use::TargetUse;
use super::{Options, TargetInfo, Warning};
use crate::base::diagnostic::Diagnostic;
use crate::case::Suite;
use crate::gate::target::RuleNames;
use crate::gate::{Fault, target};
use crate::workspace::{Host, Interrupt, Supervisor, WorkspacePool};

/// Runs cases. It owns all that a run needs.
pub struct Engine {
    pub options: Options,
    pub(super) supervisor: Arc<Supervisor>,
    pub(super) workspaces: WorkspacePool,
    details: DetailsCache,
    pub(super) target_use: TargetUse,
    is_closing: AtomicBool,
    /// About commands that belong to no case.
    pub(super) warnings: Mutex<Vec<Warning>>,
}

impl Engine {
    /// An engine for a process of our own, whose signals and orphans it takes charge of.
    pub fn start(options: Options, host: &Host) -> Result<Self, Diagnostic> {
        let supervisor = host
            .supervisor()
            .map_err(|error| Diagnostic::new(format!("cannot handle signals: {error}")))?;
        Self::under(supervisor, options, host)
    }

    /// An engine for the next run of the same process. It remembers nothing of the targets.
    pub fn renewed(&self, host: &Host) -> Result<Self, Diagnostic> {
        Self::under(Arc::clone(&self.supervisor), self.options.clone(), host)
    }

    pub(super) fn under(
        supervisor: Arc<Supervisor>,
        options: Options,
        host: &Host,
    ) -> Result<Self, Diagnostic> {
        let folder = host.temp_dir();
        let workspaces = WorkspacePool::inside(&folder).map_err(|error| {
            Diagnostic::new(format!("cannot use {} for workspaces: {error}", folder.display()))
                .help("point TMPDIR at another folder")
        })?;
        Ok(Self {
            options,
            supervisor,
            workspaces,
            details: DetailsCache::default(),
            target_use: TargetUse::default(),
            is_closing: AtomicBool::new(false),
            warnings: Mutex::default(),
        })
    }

    /// Does `work` for each item in parallel, starting them in order. After an interrupt, or
    /// [`Self::start_no_more`], no more are started. The results are in the order of the items.
    pub fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        self.each_of(items, items.len(), work)
    }

    /// The same for items that hold `size` pieces of work between them.
    pub(super) fn each_of<I: Send, T: Send>(
        &self,
        items: impl IntoIterator<Item = I, IntoIter: Send>,
        size: usize,
        work: impl Fn(I) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let jobs = if size > 1 { self.jobs() } else { 1 };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(size).max(1)).build();
        let pool = pool.map_err(|error| {
            Diagnostic::new(format!("cannot start {jobs} threads: {error}"))
                .help("ask for fewer with -j")
        })?;

        let waiting = items.into_iter().enumerate().take_while(|_| self.may_start());
        let mut done: Vec<_> = pool
            .install(|| waiting.par_bridge().map(|(index, item)| (index, work(item))).collect());
        done.sort_unstable_by_key(|(index, _)| *index);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    /// From within [`Self::each`], shares more work out among its threads. An item that is not
    /// started gives `None`.
    pub(super) fn meanwhile<I: Send, T: Send>(
        &self,
        items: impl IntoParallelIterator<Item = I, Iter: IndexedParallelIterator>,
        work: impl Fn(I) -> T + Sync,
    ) -> Vec<Option<T>> {
        items
            .into_par_iter()
            .with_max_len(1)
            .map(|item| self.may_start().then(|| work(item)))
            .collect()
    }

    /// How many commands run at once.
    pub fn jobs(&self) -> usize {
        let wanted = self.options.jobs.or_else(|| thread::available_parallelism().ok());
        wanted.map_or(1, NonZeroUsize::get).min(self.supervisor.most_commands())
    }

    pub fn start_no_more(&self) {
        self.is_closing.store(true, Ordering::Relaxed);
    }

    pub fn interrupt(&self) -> Option<Interrupt> {
        self.supervisor.cancel().interrupt()
    }

    /// Kills what no workspace could be blamed for, and removes the used ones. Call it when no case runs any more.
    pub fn clear_up(&self) -> Vec<Warning> {
        let orphans = self.supervisor.kill_orphans().into_iter().map(Warning::Orphan);
        let leftovers = self.workspaces.take_leftovers().into_iter();
        let leftovers = leftovers.map(|leftover| Warning::Leftover(leftover.to_string()));
        self.warnings.lock().drain(..).chain(orphans).chain(leftovers).collect()
    }

    pub fn target_of(&self, suite: &Suite) -> Option<TargetInfo> {
        let name = suite.profile.as_ref()?.name.clone();
        let version = self.details_of(suite).version().map(|version| version.printed.clone());
        Some(TargetInfo { name, version })
    }

    /// Refuses a run that was told to test `program`, and in which nothing ran it.
    pub fn require_use_of_target(&self, program: &Path, is_whole: bool) -> Result<(), Diagnostic> {
        if !self.target_use.is_unused(is_whole) {
            return Ok(());
        }
        let unused = Diagnostic::new(format!(
            "{} was named as the program to test, and no case ran it",
            program.display()
        ));
        Err(unused.help(
            "write `$bin` in the profile's commands, or call it by the profile's name in a hook",
        ))
    }

    fn may_start(&self) -> bool {
        self.interrupt().is_none() && !self.is_closing.load(Ordering::Relaxed)
    }

    /// All the rules under test, if the profile can list them.
    pub fn rule_names(&self, suite: &Suite) -> Option<Result<Vec<RuleNames>, Fault>> {
        let (listing, path) = suite.rule_listing()?;
        Some(self.ask_target(suite, |executor| target::all_rules(executor, listing, path)))
    }

    pub(super) fn details_of(&self, suite: &Suite) -> Arc<TargetDetails> {
        self.details.get_or_find(suite, || {
            let Some(profile) = suite.profile.as_ref().filter(|_| suite.require_programs().is_ok())
            else {
                return TargetDetails::default();
            };
            let ask = |launch| self.ask_target(suite, |executor| target::version(executor, launch));
            let outside = profile
                .callers_version
                .as_ref()
                .and_then(|typed| self.callers_version(suite, typed));
            TargetDetails::new(
                profile,
                profile.version.as_ref().map(ask),
                outside,
                self.workspaces.folder(),
            )
        })
    }
}
