//! One pure function from what the hooks said to what Claude Code does.

use super::answer::Answer;
use super::events::{
    Effect, {self},
};
use super::hear::Heard;
use super::select::Selected;
use super::tool::lacking_keys;
use crate::hooks::{Event, Flaw, HookOutcome, Permission};

/// A longer context reaches the model only as a preview and the path of a file.
const LONGEST_CONTEXT: usize = 10_000;
const PREVIEW: usize = 2_000;

/// `heard` is in the order in which the hooks finished.
pub fn decide(
    event: Event,
    tool: Option<&str>,
    heard: Vec<Heard>,
    selected: Selected<'_>,
) -> HookOutcome {
    let Selected { passed_over, lost, dead, .. } = selected;
    let mut outcome =
        HookOutcome { fired: heard.len(), passed_over, dead, ..HookOutcome::default() };
    let (mut answers, mut first_ruling) = (Vec::new(), None);
    for Heard { place, mut answer, mistakes, lost_reason, unsteady } in heard {
        let flaw = |why: String| Flaw { hook: place.to_string(), why };
        outcome.flaws.extend(mistakes.iter().map(|mistake| flaw(mistake.to_string())));
        outcome.lost_reasons.extend(lost_reason.map(flaw));
        outcome.unsteady.extend(unsteady.map(str::to_owned).map(flaw));
        if let Some((ruling, _)) =
            answer.permission.as_ref().filter(|_| event == Event::PERMISSION_REQUEST)
        {
            match first_ruling {
                None => first_ruling = Some(*ruling),
                Some(first) => {
                    let why = "another hook rules otherwise, and the first to finish wins";
                    outcome.unsteady.extend((first != *ruling).then(|| flaw(why.to_owned())));
                    answer = Answer::default();
                }
            }
        }
        answers.push(answer);
        outcome.ran.push(place);
    }
    outcome.flaws.extend(lost);
    combine(event, tool, &answers, &mut outcome);
    outcome
}

fn combine(event: Event, tool: Option<&str>, answers: &[Answer], outcome: &mut HookOutcome) {
    let all = |part: fn(&Answer) -> &Option<String>| {
        answers.iter().filter_map(|answer| part(answer).clone()).collect::<Vec<_>>()
    };
    let (blocks, halts) = (all(|answer| &answer.block), all(|answer| &answer.halt));
    outcome.halts = !halts.is_empty() || answers.iter().any(|answer| answer.interrupts);
    outcome.shown = [all(|answer| &answer.system_message), halts].concat();
    outcome.context = all(|answer| &answer.context).into_iter().map(as_delivered).collect();
    outcome.blocks = !blocks.is_empty();
    match events::row(event).answers.block {
        _ if event.is_guard() => rule_on_call(tool, answers, outcome),
        Some(Effect::Drops) => {
            // The model is never called, so the reason is for the user.
            outcome.blocks |= outcome.halts;
            outcome.shown.extend(blocks.into_iter().filter(|_| !outcome.halts));
            outcome.context.retain(|_| !outcome.blocks);
        }
        Some(Effect::KeepsGoing) => {
            // Context can only be delivered by keeping the agent going.
            outcome.reasons = [blocks, outcome.context.clone()].concat();
            outcome.blocks = !outcome.reasons.is_empty() && !outcome.halts;
        }
        Some(Effect::TellsModel) => {
            outcome.blocks &= !outcome.halts;
            outcome.reasons = blocks;
        }
        _ => {}
    }
    if outcome.halts {
        outcome.reasons.clear();
        outcome.context.clear();
    }
    outcome.reasons.retain(|reason| !reason.is_empty());
}

/// The strictest ruling wins, and of equal ones the last to finish.
fn rule_on_call(tool: Option<&str>, answers: &[Answer], outcome: &mut HookOutcome) {
    let rulings = answers.iter().filter_map(|answer| match (&answer.permission, &answer.block) {
        (Some((Permission::Deny, reason)), _) | (_, Some(reason)) => {
            Some((Permission::Deny, reason))
        }
        (Some((permission, reason)), None) => Some((*permission, reason)),
        (None, None) => None,
    });
    let ruling = rulings.max_by_key(|(permission, _)| *permission);
    outcome.permission = ruling.map(|(permission, _)| permission);
    match ruling {
        Some((Permission::Deny, reason)) => outcome.reasons.push(reason.clone()),
        Some((Permission::Ask, reason)) => {
            outcome.reasons.push(reason.clone());
            outcome.shown.push(reason.clone());
        }
        Some((Permission::Defer, _)) => outcome.context.clear(),
        Some((Permission::Allow, _)) | None => {}
    }
    let updated = answers
        .iter()
        .rev()
        .find_map(|answer| answer.updated_input.as_ref())
        .filter(|_| outcome.permission < Some(Permission::Defer));
    let is_refused =
        tool.zip(updated).is_some_and(|(tool, input)| !lacking_keys(tool, input).is_empty());
    outcome.updated_input = updated.filter(|_| !is_refused).cloned();
    outcome.blocks = is_refused || outcome.permission > Some(Permission::Allow);
}

fn as_delivered(context: String) -> String {
    if context.encode_utf16().count() > LONGEST_CONTEXT {
        context.chars().take(PREVIEW).collect()
    } else {
        context
    }
}
