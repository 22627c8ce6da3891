//! Runs one case, or one question to the target, in a workspace of its own.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::stages::CaseRun;
use super::{Engine, Model, Place, Raised, Stop, TargetInfo, Trial, Warning};
use crate::agents::{Answer, Program};
use crate::case::{Case, Derivation, Suite};
use crate::checks::doubts::rules::denied_rules;
use crate::checks::{BlockId, Conditions, doubts};
use crate::gate::Fault;
use crate::workspace::{CaseTurn, Executor, Naming, Proxy, Sharing, Variation, WorkspaceSetup};

/// A failure that may be of our own making is not the last word, until it has come this often.
const MOST_DISTURBED_TRIALS: usize = 8;
const VERSION_TIMEOUT: Duration = Duration::from_secs(30);

/// How a trial differs from the plain one.
#[derive(Clone, Copy, Default)]
struct TrialOptions<'a> {
    model: Option<&'a dyn Model>,
    answer: Option<&'a Answer>,
    proxy: Option<&'a dyn Proxy>,
    /// In place of the case's own.
    setup: Option<&'a WorkspaceSetup>,
    /// The block before which it ends.
    until: Option<BlockId>,
}

impl Engine {
    /// Runs a case once, in a workspace of its own. It spends no money.
    pub fn execute(&self, case: &Case) -> Trial {
        match case.question().map(|_| self.answer_alone(case)).transpose() {
            Ok(answer) => self.execute_given(case, answer.as_ref()),
            Err(fault) => {
                // If a hook is what wore the CLI out, firing it here says how.
                let fired =
                    matches!(fault, Fault::Agent(_)).then(|| self.execute_given(case, None));
                if let Some(trial) = fired.filter(|trial| {
                    trial.stop.as_ref().is_some_and(|stop| stop.fault.is_breakdown())
                }) {
                    return trial;
                }
                let stop = Stop::new(
                    fault,
                    Place::Block(BlockId(0)),
                    case.blocks().next().map(|block| &block.span),
                );
                Trial { stop: Some(stop), conditions: self.conditions_of(case), ..Trial::default() }
            }
        }
    }

    /// What Claude Code decides of a policy's call, in a process and a workspace of its own.
    pub(super) fn answer_alone(&self, case: &Case) -> Result<Answer, Fault> {
        self.at_block(case, BlockId(0), |executor| {
            self.ask_agent(executor, &[case])?.swap_remove(0)
        })
    }

    /// Answers for the first of `cases`, one at least.
    pub(super) fn ask_agent(
        &self,
        executor: &Executor<'_>,
        cases: &[&Case],
    ) -> Result<Vec<Result<Answer, Fault>>, Fault> {
        let program = self.options.program_of(cases[0].agent).ok_or(Fault::NoAgent)?;
        let questions = Vec::from_iter(cases.iter().filter_map(|case| case.question()));
        let answers = program.decide(executor, cases[0].installation(), &questions)?;
        Ok(answers.into_iter().map(|answer| Ok(answer?)).collect())
    }

    /// Runs a case once, where a policy's call has its `answer` already.
    pub(super) fn execute_given(&self, case: &Case, answer: Option<&Answer>) -> Trial {
        self.prepare(case);
        let once = || {
            self.in_turn(&case.suite, |turn| {
                self.trial(case, turn, TrialOptions { answer, ..TrialOptions::default() }, |_| ()).0
            })
        };
        let mut trial = once();
        for _ in 1..MOST_DISTURBED_TRIALS {
            if !trial.warnings.contains(&Warning::Disturbed) {
                break;
            }
            trial = once();
        }
        trial
    }

    /// Runs the case that `steps` make of `case`, unless one of them does not suit it.
    pub fn execute_derived(&self, case: &Case, steps: &[Derivation<'_>]) -> Option<(Case, Trial)> {
        let derived = case.derive(steps)?;
        let trial = self.execute(&derived);
        Some((derived, trial))
    }

    /// The same for a row of a batch, whose `proxy` runs the gate.
    pub(super) fn execute_by(
        &self,
        case: &Case,
        setup: Option<&WorkspaceSetup>,
        turn: &Arc<CaseTurn>,
        proxy: &dyn Proxy,
    ) -> Trial {
        self.trial(
            case,
            turn,
            TrialOptions { proxy: Some(proxy), setup, ..TrialOptions::default() },
            |_| (),
        )
        .0
    }

    /// The same for an eval, in whose block `model` plays.
    pub fn execute_with(&self, case: &Case, model: &dyn Model) -> Trial {
        self.prepare(case);
        let turn = self.turn(&case.suite, Sharing::Unordered);
        self.trial(
            case,
            &turn,
            TrialOptions { model: Some(model), ..TrialOptions::default() },
            |_| (),
        )
        .0
    }

    /// Does `act` in a workspace of its own that has been brought up to just before `block`.
    pub fn at_block<T>(
        &self,
        case: &Case,
        block: BlockId,
        act: impl Fn(&Executor<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.prepare(case);
        self.in_turn(&case.suite, |turn| self.at_block_in(case, turn, block, &act))
    }

    pub(super) fn at_block_in<T>(
        &self,
        case: &Case,
        turn: &Arc<CaseTurn>,
        block: BlockId,
        act: impl FnOnce(&Executor<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let options = TrialOptions { until: Some(block), ..TrialOptions::default() };
        match self.trial(case, turn, options, act) {
            (_, Some(result)) => result,
            (trial, None) => Err(trial.stop.map_or(Fault::Interrupted, |stop| *stop.fault)),
        }
    }

    /// Does `act`, which may spend money, in a workspace that has the suite's tools and no case's files.
    pub fn in_bare_workspace<T>(
        &self,
        suite: &Suite,
        act: impl FnOnce(&Executor<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.outside_a_case(suite, &self.turn(suite, Sharing::Unordered), act)
    }

    /// The same for a question to the target, which can be asked again.
    pub(super) fn ask_target<T>(
        &self,
        suite: &Suite,
        ask: impl Fn(&Executor<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        self.in_turn(suite, |turn| self.outside_a_case(suite, turn, &ask))
    }

    /// Each agent's program that the run was given, with its version.
    pub fn agent_clis(&self) -> Vec<TargetInfo> {
        let setup = WorkspaceSetup {
            system_path: true,
            timeout: VERSION_TIMEOUT,
            ..WorkspaceSetup::default()
        };
        let ask = |program: &Program| {
            let turn = self.workspaces.turns.take(
                Path::new(""),
                Sharing::Unordered,
                self.supervisor.cancel(),
            );
            let mut executor = self.executor(&setup, None, &turn).ok()?;
            let version = program.ask_version(&executor);
            executor.kill_strays();
            version
        };
        let describe = |program: &Arc<Program>| {
            // The main thread may start no command.
            let version = program
                .version
                .get_or_init(|| thread::scope(|scope| scope.spawn(|| ask(program)).join().ok()?));
            TargetInfo { name: program.agent.to_string(), version: version.clone() }
        };
        BTreeSet::from_iter(self.options.programs.iter().map(describe)).into_iter().collect()
    }

    fn outside_a_case<T>(
        &self,
        suite: &Suite,
        turn: &Arc<CaseTurn>,
        act: impl FnOnce(&Executor<'_>) -> Result<T, Fault>,
    ) -> Result<T, Fault> {
        let mut executor = self.executor(&suite.setup, None, turn)?;
        let result = act(&executor);
        executor.kill_strays();
        let mut warnings = self.warnings.lock();
        for warning in executor.take_attempts().into_iter().flatten().map(Warning::Refused) {
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        result
    }

    pub(super) fn turn(&self, suite: &Suite, sharing: Sharing) -> Arc<CaseTurn> {
        self.workspaces.turns.take(&suite.folder, sharing, self.supervisor.cancel())
    }

    /// Does `act` beside other cases, and again alone if it turns out to need the shared temp folders.
    pub(super) fn in_turn<T>(&self, suite: &Suite, act: impl Fn(&Arc<CaseTurn>) -> T) -> T {
        let beside_others = {
            let turn = self.turn(suite, Sharing::Beside);
            Some(act(&turn)).filter(|_| !turn.is_void())
        };
        beside_others.unwrap_or_else(|| act(&self.turn(suite, Sharing::Alone)))
    }

    /// Whether nothing says that the case's `rule` is unknown to the target.
    pub fn has_the_rule_of(&self, case: &Case) -> bool {
        self.prepare(case);
        self.details_of(&case.suite).admit(case).is_ok()
    }

    /// Asks the target all that `case` needs to know. That takes turns of its own, so it comes before the case's.
    pub(super) fn prepare(&self, case: &Case) {
        let details = self.details_of(&case.suite);
        if case.selection.unverified_rule().is_some() || denies_listed_rules(case) {
            let list = || Some(self.rule_names(&case.suite)?.map_err(|fault| fault.to_string()));
            details.rules.get_or_init(list);
        }
    }

    fn conditions_of(&self, case: &Case) -> Conditions {
        let version = self.details_of(&case.suite).version().map(|version| version.number.clone());
        Conditions { version, variation: case.variation(), agent: case.agent }
    }

    /// Runs `case`, and then, unless it has stopped, does `then`.
    fn trial<T>(
        &self,
        case: &Case,
        turn: &Arc<CaseTurn>,
        TrialOptions { model, answer, proxy, setup, until }: TrialOptions<'_>,
        then: impl FnOnce(&Executor<'_>) -> T,
    ) -> (Trial, Option<T>) {
        let details = self.details_of(&case.suite);
        let mut trial = Trial { conditions: self.conditions_of(case), ..Trial::default() };
        let executor = details.admit(case).and_then(|()| {
            self.executor(setup.unwrap_or(&case.setup), case.variation(), turn)
                .map_err(|fault| Stop::new(fault, Place::Setup, None))
        });
        let executor = match executor {
            Ok(executor) => executor.with_proxy(proxy),
            Err(stop) => return (Trial { stop: Some(stop), ..trial }, None),
        };
        // A listing that fails shows no rule to be misspelt, and `audit` reports the failure.
        let rules = details
            .rules
            .get()
            .filter(|_| denies_listed_rules(case))
            .and_then(|rules| rules.as_ref()?.as_deref().ok());
        let target_watch = self.target_use.watch(case, executor.layout());
        let outside_watch = case.outside_watch(self.workspaces.folder());
        let stop = CaseRun::new(case, &executor, &self.options, model, rules, &mut trial)
            .given(answer)
            .run(until)
            .err();
        let result = if stop.is_none() { Some(then(&executor)) } else { None };
        trial.stop = stop;
        trial.helpers = case.setup.helpers.used(executor.layout());
        let has_ended = !trial
            .stop
            .as_ref()
            .is_some_and(|stop| matches!(*stop.fault, Fault::Ended(_) | Fault::Interrupted));
        if trial.is_red() && has_ended && executor.was_disturbed() {
            trial.warn([Warning::Disturbed]);
        }
        if let Some(watch) = &target_watch {
            self.target_use.note(case, &trial, watch);
        }
        self.close(executor, self.options.keep && until.is_none() && !turn.is_void(), &mut trial);
        trial
            .doubts
            .extend(case.doubts.iter().filter_map(|doubt| Raised::of_case(case, doubt.clone())));
        if let Some((path, is_linked)) = outside_watch.and_then(|watch| watch.first_change()) {
            let raised = Raised::of_case(case, doubts::case::wrote_outside(&path));
            trial.doubts.extend(
                raised.map(|raised| Raised { is_red: raised.is_red || is_linked, ..raised }),
            );
        }
        (trial, result)
    }

    pub(super) fn executor(
        &self,
        setup: &WorkspaceSetup,
        variation: Option<Variation>,
        turn: &Arc<CaseTurn>,
    ) -> Result<Executor<'_>, Fault> {
        let naming =
            if variation == Some(Variation::OddPath) { Naming::Odd } else { Naming::Plain };
        Ok(Executor::new(setup, naming, &self.workspaces, &self.supervisor, turn)?)
    }

    /// Ends what the case left running, and removes or keeps its workspace.
    fn close(&self, mut executor: Executor<'_>, keep: bool, trial: &mut Trial) {
        trial.warn(executor.kill_strays().into_iter().map(Warning::Stray));
        trial.warn(executor.take_attempts().into_iter().flatten().map(Warning::Refused));
        if keep {
            trial.workspace = Some(executor.keep());
        } else {
            executor.release();
        }
    }
}

/// Whether the case says that some rule is not there, and the tool can list all that it might mean.
fn denies_listed_rules(case: &Case) -> bool {
    let listing = case.suite.rule_listing().and_then(|(listing, _)| listing.list.as_ref());
    listing.is_some_and(|listing| !listing.is_extensible)
        && case.blocks().any(|block| denied_rules(block).next().is_some())
}
