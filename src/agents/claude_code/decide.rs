//! One pure function from what the hooks said to what Claude Code does.

use super::answer::Answer;
use super::events;
use super::events::Consequence;
use super::tool::lacking_keys;
use crate::agents::hooks::{Effect, Event, Flaw, Heard, HookOutcome, Permission};

/// A longer context reaches the model only as a preview and the path of a file.
const LONGEST_CONTEXT: usize = 10_000;
const PREVIEW: usize = 2_000;

/// What one answer would do alone, before its event is taken into account.
pub fn effect_of(event: Event, answer: Answer) -> Effect {
    let (permission, reason) = match (answer.permission, answer.block) {
        (Some((Permission::Deny, reason)), _) | (_, Some(reason)) => {
            (Some(Permission::Deny), Some(reason))
        }
        (ruling, None) => ruling.unzip(),
    };
    Effect {
        blocks: permission > Some(Permission::Allow),
        permission: permission.filter(|_| event.is_guard()),
        halts: answer.halt.is_some() || answer.interrupts,
        reason,
        context: answer.context.map(as_delivered),
        shown: answer.system_message.into_iter().chain(answer.halt).collect(),
        rewrite: answer.updated_input,
        ..Effect::default()
    }
}

pub fn decide(event: Event, tool: Option<&str>, heard: &[Heard<'_>]) -> HookOutcome {
    let mut as_finished = Vec::from_iter(heard);
    as_finished.sort_by_key(|one| one.reply.elapsed);
    let unsteady = if event == Event::PERMISSION_REQUEST {
        keep_first_ruling(&mut as_finished)
    } else {
        Vec::new()
    };
    let effects = Vec::from_iter(as_finished.iter().map(|one| &one.effect));
    let mut outcome = HookOutcome { unsteady, ..Effect::sum(effects.iter().copied()) };
    match events::row(event).answers.block {
        _ if event.is_guard() => rule_on_call(tool, &effects, &mut outcome),
        Some(Consequence::Drops) => {
            // The model is never called, so the reason is for the user.
            outcome.blocks |= outcome.halts;
            outcome.shown.extend(outcome.reasons.drain(..).filter(|_| !outcome.halts));
            outcome.context.retain(|_| !outcome.blocks);
        }
        Some(Consequence::KeepsGoing) => {
            // Context can only be delivered by keeping the agent going.
            outcome.reasons.extend(outcome.context.clone());
            outcome.blocks = !outcome.reasons.is_empty() && !outcome.halts;
        }
        Some(Consequence::TellsModel) => outcome.blocks &= !outcome.halts,
        _ => outcome.reasons.clear(),
    }
    if outcome.halts {
        outcome.reasons.clear();
        outcome.context.clear();
    }
    outcome.reasons.retain(|reason| !reason.is_empty());
    outcome
}

/// Drops each later ruling, and remarks on those that differ from the first.
fn keep_first_ruling(as_finished: &mut Vec<&Heard<'_>>) -> Vec<Flaw> {
    let Some(at) = as_finished.iter().position(|one| one.effect.permission.is_some()) else {
        return Vec::new();
    };
    let first = as_finished[at].effect.permission;
    let later = as_finished.extract_if(at + 1.., |one| one.effect.permission.is_some());
    let why = "another hook rules otherwise, and the first to finish wins";
    let flaw = |one: &Heard<'_>| Flaw { hook: one.hook.node.span.to_string(), why: why.to_owned() };
    later.filter(|one| one.effect.permission != first).map(flaw).collect()
}

/// The strictest ruling wins, and of equal ones the last to finish.
fn rule_on_call(tool: Option<&str>, effects: &[&Effect], outcome: &mut HookOutcome) {
    let winner = effects.iter().max_by_key(|effect| effect.permission);
    outcome.reasons = Vec::from_iter(winner.and_then(|effect| effect.reason.clone()));
    match outcome.permission {
        Some(Permission::Deny) => {}
        Some(Permission::Ask) => outcome.shown.extend(outcome.reasons.clone()),
        Some(Permission::Defer) => (outcome.reasons, outcome.context) = Default::default(),
        Some(Permission::Allow) | None => outcome.reasons.clear(),
    }
    let updated = effects
        .iter()
        .rev()
        .find_map(|effect| effect.rewrite.as_ref())
        .filter(|_| outcome.permission < Some(Permission::Defer));
    let is_refused =
        tool.zip(updated).is_some_and(|(tool, input)| !lacking_keys(tool, input).is_empty());
    outcome.updated_input = updated.filter(|_| !is_refused).cloned();
    outcome.blocks |= is_refused;
}

fn as_delivered(context: String) -> String {
    if context.encode_utf16().count() > LONGEST_CONTEXT {
        context.chars().take(PREVIEW).collect()
    } else {
        context
    }
}
