//! Fires one event by an agent's rules, and accounts for each answer that is lost.

use std::time::SystemTime;

use serde_json::Value;

use super::call::make_all;
use super::mistake::{Mistake, lost_reason};
use super::scene::session_of;
use super::{
    Asked, Defect, Dialect, Effect, Event, Firing, Flaw, Heard, Hook, HookCost, HookOutcome,
    Installation, Intent, Registry, Said, Scene, ToolAction, ToolRequest, ToolUse,
};
use crate::agents::AgentError;
use crate::workspace::{Access, AccessWatch, Ending, Executor, FileError, RelPath};

/// An event that is ready to fire, any number of times.
pub struct Prepared<'a> {
    dialect: &'a dyn Dialect,
    scene: Scene<'a>,
}

#[derive(Default)]
pub struct Fired {
    pub outcome: HookOutcome,
    pub stdout: String,
    /// Set if a hook was ended by the case's time limit, where the agent would have waited.
    pub cut_short: Option<Ending>,
}

impl Fired {
    pub fn add_flaws_and_costs(&mut self, later: Self) {
        self.outcome.flaws.extend(later.outcome.flaws);
        self.outcome.costs.extend(later.outcome.costs);
        self.outcome.has_crashed |= later.outcome.has_crashed;
        self.cut_short = self.cut_short.or(later.cut_short);
    }
}

/// Brings the workspace to the moment after the calls in `earlier`, and before the case's own.
pub fn set_scene<'a>(
    dialect: &dyn Dialect,
    executor: &'a Executor<'a>,
    installed: &'a Installation,
    firing: &'a Firing,
    earlier: &[Said],
) -> Result<Scene<'a>, FileError> {
    let (workspace, layout) = (executor.workspace(), executor.layout());
    let tidy = |call: &ToolRequest, cwd: &std::path::Path| dialect.tidy(call, cwd, layout.home());
    for said in earlier {
        if let Said::Call(call) = said {
            ToolAction::of_call(call, &RelPath::default(), workspace, &tidy).perform(workspace)?;
        }
    }
    if let Some(plugin) = &installed.plugin {
        plugin.copy().copy_to(layout).map_err(FileError::Plugin)?;
    }
    let action = ToolAction::of(firing, workspace, &tidy)?;
    let called = action.as_ref().filter(|_| firing.event.has_tool());
    Ok(Scene {
        agent: dialect.about(),
        executor,
        installed,
        firing,
        session: installed.session_id.clone().unwrap_or_else(|| session_of(layout)),
        now: SystemTime::now(),
        tool_use: called.and_then(|action| ToolUse::of(action, firing)),
        action,
        registry: Registry::default(),
        transcript: None,
    })
}

impl<'a> Prepared<'a> {
    pub fn new(
        dialect: &'a dyn Dialect,
        executor: &'a Executor<'a>,
        installed: &'a Installation,
        firing: &'a Firing,
    ) -> Result<Self, AgentError> {
        let mut scene = set_scene(dialect, executor, installed, firing, &firing.conversation)?;
        if !firing.event.has_tool() || firing.event == Event::PostToolUse {
            scene.make_call()?;
        }
        if !executor.workspace().resolve(scene.layout().project(), &firing.cwd)?.is_dir() {
            return Err(FileError::Missing(firing.cwd.clone()).into());
        }
        scene.registry = dialect.load(&scene.files());
        dialect.prepare(&mut scene)?;
        Ok(Self { dialect, scene })
    }

    /// Calls the matching hooks, and says what the agent does about their replies. Advice on a lost
    /// answer serves all the agents for which the hooks are `meant`.
    pub fn fire(&self, meant: &[&dyn Dialect]) -> Result<Fired, AgentError> {
        let Self { dialect, scene } = self;
        let has_hooks = scene.registry.hooks.iter().any(|hook| hook.event == scene.firing.event);
        let payload = if has_hooks { dialect.payload(scene)? } else { Value::Null };
        let (selected, missed) = self.select(&payload)?;
        let mut fired = Fired::default();
        let heard = self.run(&selected, payload.clone(), &mut fired)?;

        let mut outcome = dialect.settle(&heard, &payload, scene)?;
        for one in &heard {
            self.account_for(one, &mut outcome);
        }
        // Where an answer is lost, the cause is known.
        if !heard.is_empty() && outcome.flaws.is_empty() {
            let ran = Vec::from_iter(heard.iter().map(|one| one.hook));
            outcome.caveats.extend(dialect.caveats(&ran, scene).into_iter().map(str::to_owned));
        }
        outcome.passed_over = missed;
        self.account_for_unloaded(&mut outcome);
        self.advise(&heard, meant, &mut outcome);
        Ok(Fired { outcome, ..fired })
    }

    /// The hooks that run, and why each of the event's others does not.
    fn select(&self, payload: &Value) -> Result<(Vec<&Hook>, Vec<String>), AgentError> {
        let Self { dialect, scene } = self;
        let (mut selected, mut missed) = (Vec::<&Hook>::new(), Vec::new());
        for hook in scene.registry.hooks.iter().filter(|hook| hook.event == scene.firing.event) {
            match dialect.misses(Asked { hook, payload, scene })? {
                Some(why) => missed.push(why),
                None if selected.iter().any(|earlier| dialect.is_repeat(hook, earlier, scene)) => {}
                None => selected.push(hook),
            }
        }
        missed.dedup();
        match scene.registry.unobserved.as_ref().filter(|_| !selected.is_empty()) {
            Some(what) => Err(AgentError::Unobserved(format!(
                "what {} does with {what} was not observed",
                scene.agent.title
            ))),
            None => Ok((selected, missed)),
        }
    }

    fn run<'h>(
        &self,
        hooks: &[&'h Hook],
        mut payload: Value,
        fired: &mut Fired,
    ) -> Result<Vec<Heard<'h>>, AgentError> {
        let Self { dialect, scene } = self;
        let blank = scene.transcript.as_ref().filter(|_| scene.firing.transcript.is_none());
        let blank = blank.map(|path| AccessWatch::start(path, true));
        let at_once = if dialect.is_sequential(hooks) { 1 } else { usize::MAX };
        let mut heard = Vec::new();
        for group in hooks.chunks(at_once) {
            let calls =
                group.iter().map(|hook| dialect.call(Asked { hook, payload: &payload, scene }));
            let calls = calls.collect::<Result<Vec<_>, _>>()?;
            for ((hook, call), reply) in
                group.iter().zip(&calls).zip(make_all(scene.executor, &calls))
            {
                match reply.ending {
                    Ok(ending @ (Ending::Cancelled | Ending::Flooded(_))) => {
                        return Err(AgentError::Ended(ending));
                    }
                    Ok(ending @ Ending::TimedOut(limit)) if call.own_limit() != Some(limit) => {
                        fired.cut_short = Some(ending)
                    }
                    _ => {}
                }
                fired.stdout += &reply.stdout;
                let effect = dialect.hear(Asked { hook, payload: &payload, scene }, &reply)?;
                heard.push(Heard { hook, reply, effect });
            }
            if heard.last().is_some_and(|last| !dialect.pass_on(last, &mut payload)) {
                break;
            }
        }
        if blank.is_some_and(|watch| watch.finish() == Access::Read) {
            return Err(AgentError::Unobserved(format!(
                "a hook read the transcript, and what {} writes there was not observed; give it with `transcript`",
                scene.agent.title
            )));
        }
        Ok(heard)
    }

    fn account_for(&self, heard: &Heard<'_>, outcome: &mut HookOutcome) {
        let (Heard { hook, reply, effect }, scene) = (heard, &self.scene);
        outcome
            .flaws
            .extend(Mistake::of_interpreter(reply, effect).map(|why| scene.flaw(hook, why)));
        outcome.flaws.extend(effect.flaws.iter().map(|why| scene.flaw(hook, why)));
        outcome.flaws.extend(effect.flaws.is_empty().then(|| self.flaw_of(heard)).flatten());
        outcome.lost_reasons.extend(lost_reason(reply, effect).map(|why| scene.flaw(hook, why)));
        outcome.unsteady.extend(effect.unsteady.map(|why| scene.flaw(hook, why)));
        let remarks =
            scene.registry.defects.iter().filter(|defect| defect.qualifies(&hook.node.span));
        outcome.caveats.extend(remarks.map(|defect| defect.flaw().to_string()));
        outcome.fired += 1;
        if !reply.elapsed.is_zero() {
            outcome.costs.push(HookCost {
                hook: hook.label(),
                elapsed: reply.elapsed,
                cpu: reply.cpu,
            });
        }
        outcome.ran.push(hook.node.span.clone());
    }

    /// The agent's own account of a reply comes first, since it is the most exact.
    fn flaw_of(&self, Heard { hook, reply, effect }: &Heard<'_>) -> Option<Flaw> {
        let Self { dialect, scene } = self;
        let lost = Intent::lost(hook.event, reply, &Effect::sum([effect])).and_then(|intent| {
            let cause =
                effect.failure.as_deref().or_else(|| dialect.why_lost(intent, hook, reply))?;
            let why = format!("{} loses the {}: {cause}", scene.agent.title, intent.noun());
            Some(Flaw { hook: hook.node.span.to_string(), why })
        });
        lost.or_else(|| Some(scene.flaw(hook, effect.failure.as_ref()?))).or_else(|| {
            Some(
                scene.flaw(hook, Mistake::of(hook, reply, effect, scene.installed.must_be_silent)?),
            )
        })
    }

    /// Notes the registrations that the agent drops, switches off or does not read.
    fn account_for_unloaded(&self, outcome: &mut HookOutcome) {
        let (Scene { agent, registry, .. }, event) = (&self.scene, self.scene.firing.event);
        let dropped = registry.defects.iter().filter(|defect| defect.may_lose(event));
        let dropped = Vec::from_iter(dropped.map(Defect::flaw));
        outcome.passed_over.extend(dropped.iter().map(Flaw::to_string));
        outcome.dead.clone_from(&registry.dead);
        // Another agent may well drop an entry that was written for the native one.
        if !agent.is_native {
            outcome.dead.extend(dropped);
        } else if outcome.fired > 0 {
            outcome.flaws.extend(dropped);
        }
        outcome.passed_over.extend(registry.unread.iter().cloned());
        outcome.passed_over.extend(
            registry.foreign.iter().map(|(_, why)| format!("{}; {}", why.message, why.help)),
        );
        if outcome.passed_over.is_empty() {
            let (title, places) = (agent.title, agent.config_places.join(", "));
            outcome.passed_over.push(if agent.is_native {
                format!("no hook is registered for {event}")
            } else {
                format!("{title} has no hook for {event}; it looks in the plugin and in {places}")
            });
        }
    }

    /// The native agent's own account of a lost answer is all that a suite for it alone needs.
    fn advise(&self, heard: &[Heard<'_>], meant: &[&dyn Dialect], outcome: &mut HookOutcome) {
        let event = self.scene.firing.event;
        let lost = heard.iter().find_map(|one| Intent::lost(event, &one.reply, outcome));
        if let Some((intent, flaw)) = lost.zip(outcome.flaws.last_mut())
            && meant.iter().any(|agent| !agent.about().is_native)
        {
            let listeners = meant.iter().map(|agent| (agent.about().title, agent.phrasings(event)));
            flaw.why =
                format!("{}; {}", flaw.why, intent.advice(event, &Vec::from_iter(listeners)));
        }
    }
}
