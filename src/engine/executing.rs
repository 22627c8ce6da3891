//! The engine, with its pool of workers and the workspaces in which cases run.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;

use rayon::prelude::*;

use super::executing::doubts::rules::denied_rules;
use super::stages::CaseRun;
use super::target_details::{DetailsCache, TargetDetails};
use super::target_use::TargetUse;
use super::{Model, Options, Place, Raised, Stop, TargetInfo, Trial, Warning};
use crate::base::diagnostic::Diagnostic;
use crate::case::{Case, Derivation, Suite};
use crate::checks::{BlockId, Conditions, doubts};
use crate::gate::target::RuleNames;
use crate::gate::{Fault, target};
use crate::workspace::{
    Executor, Host, Interrupt, Proxy, Supervisor, Variation, WorkspacePool, WorkspaceSetup,
};

const WORKSPACE_PREFIX: &str = "gateproof-";
const ODD_PREFIX: &str = "gateproof-é ü-";

/// Runs cases. It owns all that a run needs.
pub struct Engine {
    pub options: Options,
    supervisor: Arc<Supervisor>,
    workspaces: WorkspacePool,
    details: DetailsCache,
    pub(super) target_use: TargetUse,
    is_closing: AtomicBool,
}

impl Engine {
    /// An engine for a process of our own, whose signals and orphans it takes charge of.
    pub fn start(options: Options, host: &Host) -> Result<Self, Diagnostic> {
        let supervisor = Supervisor::for_main()
            .map_err(|error| Diagnostic::new(format!("cannot handle signals: {error}")))?;
        Self::under(Arc::new(supervisor), options, host)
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
        })
    }

    /// Runs a case once, in a workspace of its own. It spends no money.
    pub fn execute(&self, case: &Case) -> Trial {
        self.trial(case, None, None, None, |_| ()).0
    }

    /// Runs the case that `steps` make of `case`, unless one of them does not suit it.
    pub fn execute_derived(&self, case: &Case, steps: &[Derivation<'_>]) -> Option<(Case, Trial)> {
        let derived = case.derive(steps)?;
        let trial = self.execute(&derived);
        Some((derived, trial))
    }

    /// The same, where `proxy` runs the commands.
    pub(super) fn execute_by(&self, case: &Case, proxy: &dyn Proxy) -> Trial {
        self.trial(case, None, Some(proxy), None, |_| ()).0
    }

    /// The same for an eval, in whose block `model` plays.
    pub fn execute_with(&self, case: &Case, model: &dyn Model) -> Trial {
        self.trial(case, Some(model), None, None, |_| ()).0
    }

    /// Does `act` in a workspace of its own that has been brought up to just before `block`.
    pub fn at_block<T>(
        &self,
        case: &Case,
        block: BlockId,
        act: impl FnOnce(&Executor<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        match self.trial(case, None, None, Some(block), act) {
            (_, Some(result)) => result,
            (trial, None) => Err(trial.stop.map_or(Fault::Interrupted, |stop| *stop.fault)),
        }
    }

    /// Does `act` in a workspace that has the suite's tools and no case's files.
    pub fn in_bare_workspace<T>(
        &self,
        suite: &Suite,
        act: impl FnOnce(&Executor<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut executor = self.executor(&suite.setup, None)?;
        let result = act(&executor);
        executor.kill_strays();
        result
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
    pub(super) fn each_of<I: Sync, T: Send>(
        &self,
        items: &[I],
        size: usize,
        work: impl Fn(&I) -> T + Sync,
    ) -> Result<Vec<T>, Diagnostic> {
        let jobs = if size > 1 { self.jobs() } else { 1 };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(jobs.min(size).max(1)).build();
        let pool = pool.map_err(|error| {
            Diagnostic::new(format!("cannot start {jobs} threads: {error}"))
                .help("ask for fewer with -j")
        })?;

        let waiting = items.iter().enumerate().take_while(|_| self.may_start());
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

    /// Kills what no workspace could be blamed for. Call it when no case runs any more.
    pub fn clear_up(&self) -> Vec<Warning> {
        self.supervisor.kill_orphans().into_iter().map(Warning::Orphan).collect()
    }

    pub fn target_of(&self, suite: &Suite) -> Option<TargetInfo> {
        let name = suite.profile.as_ref()?.name.clone();
        let version = self.details_of(suite).version().map(|version| version.printed.clone());
        Some(TargetInfo { name, version })
    }

    /// The ids of all the rules that the target has, if its profile can list them.
    pub fn rules_of(&self, suite: &Suite) -> Option<Result<Vec<String>, Fault>> {
        let ids = |rules: Vec<RuleNames>| {
            rules.into_iter().filter_map(|names| names.into_iter().next()).collect()
        };
        Some(self.rule_names(suite)?.map(ids))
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

    fn rule_names(&self, suite: &Suite) -> Option<Result<Vec<RuleNames>, Fault>> {
        let listing = suite.profile.as_ref()?.rules.as_ref()?;
        Some(self.in_bare_workspace(suite, |executor| target::all_rules(executor, listing)))
    }

    /// Runs `case` up to the block `until`, and then, unless it has stopped, does `then`.
    fn trial<T>(
        &self,
        case: &Case,
        model: Option<&dyn Model>,
        proxy: Option<&dyn Proxy>,
        until: Option<BlockId>,
        then: impl FnOnce(&Executor<'_>) -> T,
    ) -> (Trial, Option<T>) {
        let details = self.details_of(&case.suite);
        let version = details.version().map(|version| version.number.clone());
        let mut trial = Trial {
            conditions: Conditions { version, variation: case.variation(), agent: case.agent },
            ..Trial::default()
        };
        let executor = details.admit(case).and_then(|()| {
            self.executor(&case.setup, case.variation())
                .map_err(|fault| Stop::new(fault, Place::Setup, None))
        });
        let executor = match executor {
            Ok(executor) => executor.with_proxy(proxy),
            Err(stop) => return (Trial { stop: Some(stop), ..trial }, None),
        };
        // A listing that fails shows no rule to be misspelt, and `audit` reports the failure.
        let rules = case
            .blocks()
            .any(|block| denied_rules(block).next().is_some())
            .then(|| details.rules.get_or_init(|| self.rule_names(&case.suite)?.ok()).as_deref());
        let target_watch = self.target_use.watch(case, executor.layout());
        let outside_watch = case.outside_watch();
        let stop = CaseRun::new(case, &executor, &self.options, model, rules.flatten(), &mut trial)
            .run(until)
            .err();
        let result = if stop.is_none() { Some(then(&executor)) } else { None };
        trial.stop = stop;
        if let Some(watch) = &target_watch {
            self.target_use.note(case, &trial, watch);
        }
        self.close(executor, self.options.keep && until.is_none(), &mut trial);
        let leak = outside_watch.first_change().map(doubts::case::wrote_outside);
        let of_case = case.doubts.iter().cloned().chain(leak);
        trial.doubts.extend(of_case.filter_map(|doubt| Raised::of_case(case, doubt)));
        (trial, result)
    }

    pub(super) fn executor(
        &self,
        setup: &WorkspaceSetup,
        variation: Option<Variation>,
    ) -> Result<Executor<'_>, Fault> {
        let prefix =
            if variation == Some(Variation::OddPath) { ODD_PREFIX } else { WORKSPACE_PREFIX };
        Ok(setup.build(&self.workspaces, prefix, &self.supervisor)?)
    }

    /// Ends what the case left running, and removes or keeps its workspace.
    fn close(&self, mut executor: Executor<'_>, keep: bool, trial: &mut Trial) {
        trial.warn(executor.kill_strays().into_iter().map(Warning::Stray));
        if keep {
            trial.workspace = Some(executor.keep());
        } else if let Err(leftover) = executor.release() {
            trial.warn([Warning::Leftover(leftover.to_string())]);
        }
    }

    fn details_of(&self, suite: &Suite) -> Arc<TargetDetails> {
        self.details.get_or_find(suite, || {
            let Some(profile) = &suite.profile else { return TargetDetails::default() };
            let ask = |launch| {
                self.in_bare_workspace(suite, |executor| target::version(executor, launch))
            };
            TargetDetails::new(profile, profile.version.as_ref().map(ask), self.workspaces.folder())
        })
    }
}
