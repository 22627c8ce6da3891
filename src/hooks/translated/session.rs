//! Fires one event by an agent's rules, and accounts for each answer that is lost.

use serde_json::Value;

use super::{Effect, Hook, Registry, Rules, Stage};
use crate::hooks::{
    Call, Caller, Defect, DefectKind, Flaw, HookOutcome, HookSession, Intent, NotRunnable, Reply,
    Unfired,
};
use crate::workspace::{Access, AccessWatch};

pub struct Session<'a> {
    pub rules: &'static dyn Rules,
    pub stage: Stage<'a>,
    pub registry: Registry,
}

impl HookSession for Session<'_> {
    fn fire(&self, caller: &mut dyn Caller) -> Result<HookOutcome, Unfired> {
        let event = self.stage.scene.firing.event;
        let mut outcome = HookOutcome::default();
        let selected = self.select(&mut outcome)?;
        let agent = self.rules.agent().title();
        if let Some(what) = self.registry.unobserved.as_ref().filter(|_| !selected.is_empty()) {
            return Err(Unfired::Unobserved(format!(
                "what {agent} does with {what} was not observed"
            )));
        }
        let blank = self.stage.blank_transcript.get().map(|path| AccessWatch::start(path, true));
        let heard = self.run(selected, caller)?;
        if blank.is_some_and(|watch| watch.finish() == Access::Read) {
            return Err(Unfired::Unobserved(format!(
                "a hook read the transcript, and what {agent} writes there was not observed; give it with `transcript`"
            )));
        }
        let (mut ran, mut effects) = (Vec::new(), Vec::new());
        for (hook, reply, effect) in heard {
            self.account_for(hook, &reply, &effect, &mut outcome);
            add(&effect, &mut outcome);
            ran.push(hook);
            effects.push(effect);
        }
        self.rules.settle(event, &effects, &mut outcome);
        if outcome.blocks || outcome.halts {
            outcome.updated_input = None;
        }
        // Where an answer is lost, the cause is known.
        if !ran.is_empty() && outcome.flaws.is_empty() {
            outcome
                .caveats
                .extend(self.rules.caveats(&self.stage, &ran).into_iter().map(str::to_owned));
        }
        Ok(outcome)
    }
}

impl Session<'_> {
    /// The hooks that run, each with its payload. The others are noted in `outcome`.
    fn select(&self, outcome: &mut HookOutcome) -> Result<Vec<(&Hook, Value)>, Unfired> {
        let (event, agent) = (self.stage.scene.firing.event, self.rules.agent().title());
        let mut selected: Vec<(&Hook, Value)> = Vec::new();
        for hook in self.registry.hooks.iter().filter(|hook| hook.event == event) {
            let payload = self.rules.payload(hook, &self.stage).map_err(Unfired::Unobserved)?;
            match self.rules.misses(hook, &payload).map_err(|why| refusal(hook, why))? {
                Some(why) => {
                    outcome.passed_over.push(format!("{}: in {agent}, {why}", hook.node.span))
                }
                None if hook.command.is_none() => {
                    let why =
                        format!("what {agent} does with this type of handler was not observed");
                    return Err(refusal(hook, why).into());
                }
                None if selected.iter().any(|(earlier, _)| self.rules.is_repeat(hook, earlier)) => {
                }
                None => selected.push((hook, payload)),
            }
        }
        let lost = self.registry.defects.iter().filter(|defect| defect.may_lose(event));
        outcome.dead.extend(lost.map(flaw_of));
        outcome.passed_over.extend(outcome.dead.iter().map(Flaw::to_string));
        outcome.passed_over.extend(self.registry.unread.iter().cloned());
        outcome.passed_over.extend(
            self.registry.foreign.iter().map(|(_, why)| format!("{}; {}", why.message, why.help)),
        );
        if outcome.passed_over.is_empty() {
            let places = self.rules.config_places().join(", ");
            outcome.passed_over.push(format!(
                "{agent} has no hook for {event}; it looks in the plugin and in {places}"
            ));
        }
        Ok(selected)
    }

    fn run<'h>(
        &self,
        selected: Vec<(&'h Hook, Value)>,
        caller: &mut dyn Caller,
    ) -> Result<Vec<(&'h Hook, Reply, Effect)>, NotRunnable> {
        let hooks: Vec<_> = selected.iter().map(|(hook, _)| *hook).collect();
        let at_once = if self.rules.is_sequential(&hooks) { 1 } else { usize::MAX };
        let mut heard: Vec<(&Hook, Reply, Effect)> = Vec::new();
        for group in selected.chunks(at_once) {
            let rewrite = heard.iter().rev().find_map(|(_, _, effect)| effect.rewrite.as_ref());
            let call = |(hook, payload): &(&Hook, Value)| {
                let mut payload = payload.clone();
                if let Some(input) = rewrite {
                    payload["tool_input"] = input.clone();
                }
                Call::Process(self.rules.launch(hook, &payload, &self.stage))
            };
            let replies = caller.call(&Vec::from_iter(group.iter().map(call)));
            for ((hook, _), reply) in group.iter().zip(replies) {
                let effect = self.rules.hear(hook, &reply, &self.stage).map_err(|what| {
                    refusal(
                        hook,
                        format!(
                            "what {} does with {what} was not observed",
                            self.rules.agent().title()
                        ),
                    )
                })?;
                heard.push((hook, reply.clone(), Effect { elapsed: reply.elapsed, ..effect }));
            }
            if heard
                .last()
                .is_some_and(|(hook, _, effect)| self.rules.ends_chain(hook.event, effect))
            {
                break;
            }
        }
        Ok(heard)
    }

    fn account_for(&self, hook: &Hook, reply: &Reply, effect: &Effect, outcome: &mut HookOutcome) {
        let (agent, place) = (self.rules.agent().title(), &hook.node.span);
        let flaw = |why: String| Flaw { hook: place.to_string(), why };
        let in_agent = |why: &str| flaw(format!("in {agent}, {why}"));
        let mut alone = HookOutcome::default();
        add(effect, &mut alone);
        let lost = Intent::lost(hook.event, reply, &alone);
        let is_noise = !effect.blocks && !reply.stdout.is_empty();
        outcome.flaws.extend(match (lost, &effect.failure) {
            (Some(intent), failure) => {
                let cause =
                    failure.as_deref().unwrap_or_else(|| self.rules.why_lost(intent, hook, reply));
                Some(flaw(format!("{agent} loses the {}: {cause}", intent.noun())))
            }
            (None, Some(failure)) => Some(in_agent(failure)),
            (None, None) if self.stage.scene.must_be_silent && is_noise => Some(flaw(
                "the profile asks for silence unless it blocks, and it gave output".into(),
            )),
            (None, None) => None,
        });
        outcome.lost_reasons.extend(effect.lost_reason.map(in_agent));
        let may_time_out = (effect.blocks && reply.has_strays).then_some(
            "the block is lost at the timeout if the process that the hook left behind holds its output",
        );
        outcome.unsteady.extend(effect.unsteady.or(may_time_out).map(in_agent));
        let is_about_it = |defect: &&Defect| {
            matches!(
                defect.kind,
                DefectKind::IgnoredKey | DefectKind::Variable | DefectKind::Timeout
            ) && defect.diagnostic.at.as_ref().is_some_and(|at| {
                let last_line = place.line() + place.text().matches('\n').count();
                place.source().path().as_os_str() == &*at.file
                    && (place.line()..=last_line).contains(&at.line)
            })
        };
        let remarks = self.registry.defects.iter().filter(is_about_it);
        outcome.caveats.extend(remarks.map(|defect| flaw_of(defect).to_string()));
        outcome.fired += 1;
        outcome.ran.push(place.clone());
    }
}

fn add(effect: &Effect, outcome: &mut HookOutcome) {
    outcome.blocks |= effect.blocks;
    outcome.halts |= effect.halts;
    outcome.permission = outcome.permission.max(effect.permission);
    outcome.reasons.extend(effect.reason.clone());
    outcome.context.extend(effect.context.clone());
    outcome.shown.extend(effect.shown.iter().cloned());
    if effect.rewrite.is_some() {
        outcome.updated_input.clone_from(&effect.rewrite);
    }
}

fn refusal(hook: &Hook, why: String) -> NotRunnable {
    NotRunnable { place: hook.node.span.clone(), why }
}

fn flaw_of(defect: &Defect) -> Flaw {
    let problem = &defect.diagnostic;
    let help = problem.notes.iter().map(|note| format!("; {}", note.text)).collect::<String>();
    Flaw {
        hook: problem.at.as_ref().map(|at| format!("{}:{}", at.file, at.line)).unwrap_or_default(),
        why: problem.message.clone() + &help,
    }
}
