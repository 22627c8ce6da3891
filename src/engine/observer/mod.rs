//! Does what a block says, and gathers whatever its claims need to be judged.

mod comparing;
mod folder;
mod linting;
mod passes;

use std::rc::Rc;
use std::sync::Arc;

use passes::Checker;

use crate::agents::hooks::Event;

use super::crashes::Examination;
use super::tracker::Tracker;
use super::{Model, Options, Phase, Warning};
use crate::agents::Answer;
use crate::agents::claude_code::cli;
use crate::agents::hooks::{Firing, Prepared};
use crate::agents::replay::Script;
use crate::case::{Case, Suite};
use crate::checks::doubts::{hook, output, rules};
use crate::checks::laws::valid;
use crate::checks::{Action, Block, Channel, Conditions, Need, Observation, SecondRun, Task};
use crate::gate::profile::{Context, GateCall};
use crate::gate::target::{Ended, Examiner, RuleNames, Symptom, Tolerance};
use crate::gate::{Fault, target};
use crate::workspace::{Attempt, Executor, Launch, Ran, Shim, Stream};

pub struct Observer<'a> {
    executor: &'a Executor<'a>,
    case: &'a Case,
    suite: &'a Suite,
    options: &'a Options,
    model: Option<&'a dyn Model>,
    /// Every rule of the target, if the case needs them and the profile can list them.
    rules: Option<&'a [RuleNames]>,
    /// What Claude Code has decided of the case's call, if it is a policy's.
    pub answer: Option<&'a Answer>,
    conditions: Conditions,
    /// Whether an earlier step or block has run a command.
    has_run: bool,
    pub tracker: Tracker<'a>,
    checker: Rc<Checker<'a>>,
    commands: Vec<(Phase, Arc<Ran>)>,
    pub warnings: Vec<Warning>,
}

impl<'a> Observer<'a> {
    pub fn new(
        executor: &'a Executor<'a>,
        case: &'a Case,
        options: &'a Options,
        model: Option<&'a dyn Model>,
        rules: Option<&'a [RuleNames]>,
        conditions: Conditions,
    ) -> Self {
        Self {
            executor,
            case,
            suite: &case.suite,
            options,
            model,
            rules,
            conditions,
            answer: None,
            has_run: false,
            tracker: Tracker::new(executor, &case.suite),
            checker: Rc::new(Checker::new(executor, false)),
            commands: Vec::new(),
            warnings: Vec::new(),
        }
    }

    /// The commands that have run since this was last asked.
    pub fn take_commands(&mut self) -> Vec<(Phase, Arc<Ran>)> {
        self.end(Phase::Main);
        self.has_run |= !self.commands.is_empty();
        std::mem::take(&mut self.commands)
    }

    pub fn observe(&mut self, block: &Block) -> Result<Observation, Fault> {
        let mut observed = self.action(block);
        match &mut observed {
            Ok(seen) => seen.doubts.extend(rules::about_rules(
                block,
                self.suite.profile.as_ref(),
                seen,
                self.rules,
            )),
            Err(_) => self.tracker.forget(),
        }
        self.end(Phase::Main);
        let examination = Examination {
            case: self.case,
            layout: self.executor.layout(),
            block,
            conditions: &self.conditions,
            commands: self
                .commands
                .iter()
                .map(|(_, ran)| &**ran)
                .filter(|ran| ran.launch.is_under_test())
                .collect(),
        };
        match (examination.conclude(observed), self.executor.take_attempts()) {
            (Ok(seen), attempts) => Ok(Observation {
                attempts: attempts.map(|own| with_those_of(seen.answer.as_ref(), own)),
                secrets: self.executor.layout().secrets.clone(),
                ..seen
            }),
            (Err(fault), attempts) => Err(fault.after(attempts.unwrap_or_default())),
        }
    }

    /// Fails if a step ran the target, and that died and still exited 0. A case's own script answers for itself.
    pub fn examine_step(&mut self) -> Result<(), Fault> {
        self.end(Phase::Main);
        let layout = self.executor.layout();
        let examiner = Examiner::new(&self.suite.signs, layout);
        // What a step's shim refused is not the next block's doing.
        Shim::take_refusals(layout);
        for (_, ran) in self.commands.iter().filter(|(_, ran)| ran.launch.is_under_test()) {
            if let Some(Symptom::Crash(crash)) = examiner.examine(&Ended::from(&**ran)) {
                return Err(Fault::Crashed(crash));
            }
        }
        Ok(())
    }

    fn action(&mut self, block: &Block) -> Result<Observation, Fault> {
        // A fix with `passes` goes on from the check of its own entry, which has run just before.
        let follows_check = block.passes().is_some_and(|(check, _)| !check.claims.is_empty());
        if !follows_check {
            let next = self.case.blocks().find(|other| other.id > block.id);
            let is_checked_for_passes = matches!(block.action, Action::Check(_))
                && next.is_some_and(|next| next.passes().is_some());
            self.checker = Rc::new(Checker::new(
                self.executor,
                is_checked_for_passes || block.passes().is_some(),
            ));
        }
        match &block.action {
            Action::Check(call) => self.check(block, call),
            Action::Fix(call, recheck) => self.fix(block, call, recheck.as_deref()),
            Action::Context(call) => self.context(block, call),
            Action::Command(launch) => self.command(block, launch),
            Action::Hook(firing) => self.hook(block, firing, None),
            Action::Policy(firing, _) => self.policy(block, firing),
            Action::Agent(task) => self.agent(block, task),
        }
    }

    fn context(&mut self, block: &Block, call: &GateCall<Context>) -> Result<Observation, Fault> {
        let tolerance = self.tolerance(block);
        self.tracker.require(&call.path.in_project())?;
        self.tracker.track(block, || {
            let mut oddities = Vec::new();
            let (text, rules) = target::context(self.executor, call, tolerance, &mut oddities)?;
            Ok(Observation {
                doubts: oddities.iter().map(output::of_oddity).collect(),
                texts: [(Channel::Context, text)].into(),
                rules: rules.map(|rules| rules.concat()),
                ..Observation::default()
            })
        })
    }

    fn command(&mut self, block: &Block, launch: &Launch) -> Result<Observation, Fault> {
        let executor = self.executor;
        let mut seen = self.tracker.track(block, || {
            let (code, ran) = target::exited(executor, launch)?;
            let texts = [
                (Channel::Stdout, ran.output.text(Stream::Stdout)),
                (Channel::Stderr, ran.output.text(Stream::Stderr)),
            ];
            Ok(Observation { exit: Some(code), texts: texts.into(), ..Observation::default() })
        })?;
        seen.second_run = self.second_run(block, || {
            let (code, ran) = target::exited(executor, launch)?;
            Ok(SecondRun {
                exit: Some(code),
                stdout: ran.output.text(Stream::Stdout),
                ..SecondRun::default()
            })
        })?;
        Ok(seen)
    }

    /// Of the hooks of a `later` event, only the flaws and the costs are kept.
    fn hook(
        &mut self,
        block: &Block,
        firing: &Firing,
        later: Option<&Firing>,
    ) -> Result<Observation, Fault> {
        let (executor, suite) = (self.executor, self.suite);
        self.tracker.forget();

        let prepare = |firing| {
            Prepared::new(self.case.agent.dialect(), executor, self.case.installation(), firing)
        };
        let (prepared, later) = (prepare(firing)?, later.map(prepare).transpose()?);

        let meant = Vec::from_iter(self.case.agents.iter().map(|agent| agent.dialect()));
        let expects_crash = block.expected_crash(&self.conditions).is_some();
        let demands_valid = !expects_crash
            && block.assertions.iter().any(|assertion| {
                assertion.upholds(&valid::SWITCH) && assertion.xfail_in(&self.conditions).is_none()
            });
        let mut seen = self.tracker.track(block, || {
            let mut fired = prepared.fire(&meant)?;
            if let Some(later) = &later {
                fired.add_flaws_and_costs(later.fire(&meant)?);
            }
            // Our own limit is not the hook's, so running into it must not be a way to pass.
            if let Some(ending) = fired.cut_short
                && !demands_valid
            {
                return Err(Fault::Ended(ending));
            }
            Ok(Observation { hook: Some(fired.outcome), ..Observation::default() })
        })?;
        seen.doubts.extend(hook::about_firing(firing));
        if let Some(log) = suite.profile.as_ref().and_then(|profile| profile.log.as_ref())
            && block.has_need(Need::Log)
        {
            let mut oddities = Vec::new();
            seen.log = self.follow_up(|| target::log(executor, log, &mut oddities))?;
            seen.doubts.extend(oddities.iter().map(output::of_oddity));
        }
        seen.second_run = self.second_run(block, || {
            let fired = prepared.fire(&meant)?;
            // A hook that crashes the second time changes nothing, and must not pass for that.
            let known = seen.hook.iter().flat_map(|first| &first.flaws);
            let new = fired
                .outcome
                .flaws
                .iter()
                .find(|flaw| known.clone().all(|old| old.hook != flaw.hook));
            let breakdown = new
                .map(ToString::to_string)
                .or(fired.cut_short.map(|ending| format!("a hook {ending}")));
            Ok(SecondRun { breakdown, stdout: fired.stdout, ..SecondRun::default() })
        })?;
        Ok(seen)
    }

    /// The decision is the CLI's. The call's hooks are also fired as in a `hook` block, to be held to the same laws.
    fn policy(&mut self, block: &Block, firing: &Firing) -> Result<Observation, Fault> {
        let answer = self.answer.ok_or(Fault::NoAgent)?;
        let request = answer
            .asked_hooks
            .then(|| Firing { event: Event::PERMISSION_REQUEST, ..firing.clone() });
        let seen = match self.hook(block, firing, request.as_ref()) {
            Err(Fault::HookNotRunnable(_) | Fault::Unobserved(_)) => Observation::default(),
            seen => seen?,
        };
        Ok(Observation { answer: Some(answer.clone()), ..seen })
    }

    fn agent(&mut self, block: &Block, task: &Task) -> Result<Observation, Fault> {
        let (executor, suite) = (self.executor, self.suite);
        let mut seen = self.tracker.track(block, || {
            let recording = match &task.script {
                None => self.model.ok_or(Fault::NoAgent)?.play(executor, suite, task)?,
                Some(turns) => {
                    let program = self.options.program_of(self.case.agent).ok_or(Fault::NoAgent)?;
                    let script = Script {
                        turns: turns.clone(),
                        allow: task.allow.clone(),
                        ..Script::asking(&task.prompt)
                    };
                    cli::scripted(&program.executable, executor, self.case.installation(), &script)?
                }
            };
            self.warnings.extend(recording.had_aside().then_some(Warning::PromptHook));
            let texts = [
                (Channel::Told, recording.told(executor.layout())),
                (Channel::Output, recording.stream.output()),
            ];
            let session = recording.session(suite.installation.plugin.as_ref());
            Ok(Observation {
                texts: texts.into(),
                session: Some(session),
                ..Observation::default()
            })
        })?;
        for need in block.needs() {
            if let Need::Script(script) = need {
                let (code, _) =
                    self.follow_up(|| target::exited(executor, &Launch::script(script)))?;
                seen.scripts.insert(script.to_owned(), code);
            }
        }
        Ok(seen)
    }

    /// Does `act` as a second run, if the block asks about one.
    fn second_run(
        &mut self,
        block: &Block,
        act: impl FnOnce() -> Result<SecondRun, Fault>,
    ) -> Result<Option<SecondRun>, Fault> {
        if !block.has_need(Need::SecondRun) {
            return Ok(None);
        }
        self.end(Phase::Main);
        let run = self.tracker.again(block, act);
        self.end(Phase::SecondRun);
        run.map(Some)
    }

    fn follow_up<T>(&mut self, act: impl FnOnce() -> Result<T, Fault>) -> Result<T, Fault> {
        self.end(Phase::Main);
        self.tracker.forget();
        let result = act();
        self.end(Phase::FollowUp);
        result
    }

    fn end(&mut self, phase: Phase) {
        self.commands.extend(self.executor.take_log().into_iter().map(|ran| (phase, ran)));
    }

    fn tolerance(&self, block: &Block) -> Tolerance {
        let mut assertions = block.assertions.iter();
        Tolerance {
            asserts_exit: block.has_need(Need::Exit),
            expects_ignored: block.expects_ignored(),
            expects_diagnostics: block.expects_diagnostics(),
            has_xfail: block.expected_crash(&self.conditions).is_none()
                && assertions.any(|assertion| assertion.xfail_in(&self.conditions).is_some()),
        }
    }
}

/// Adds what was refused while Claude Code came to its answer.
fn with_those_of(answer: Option<&Answer>, mut attempts: Vec<Attempt>) -> Vec<Attempt> {
    for attempt in answer.iter().flat_map(|answer| &answer.attempts) {
        attempts.extend((!attempts.contains(attempt)).then(|| attempt.clone()));
    }
    attempts
}
