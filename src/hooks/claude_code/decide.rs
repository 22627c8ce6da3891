//! One pure function from the hooks' outputs to what Claude Code does.

use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::answer::{self, Answer, Stdout};
use super::mistake::Mistake;
use super::tool::lacking_keys;
use crate::diagnostic::quoted;
use crate::hooks::{Dispatch, Event, Flaw, HookCommand, HookOutcome, Permission, Reply};
use crate::machine::Ending;

/// A longer context reaches the model only as a preview and the path of a file.
const LONGEST_CONTEXT: usize = 10_000;
const PREVIEW: usize = 2_000;

/// The events without a variant of their own that the documentation says a hook can block.
const OTHERS_THAT_BLOCK: [&str; 11] = [
    "ConfigChange",
    "Elicitation",
    "ElicitationResult",
    "PermissionRequest",
    "PostToolBatch",
    "PreCompact",
    "TaskCompleted",
    "TaskCreated",
    "TeammateIdle",
    "UserPromptExpansion",
    "WorktreeCreate",
];

/// With `silent`, a hook that does not block must say nothing.
pub fn decide(event: Event, dispatch: Dispatch, replies: Vec<Reply>, silent: bool) -> HookOutcome {
    let tool = dispatch.tool.as_deref();
    let mut outcome = HookOutcome {
        fired: replies.len(),
        passed_over: dispatch.passed_over,
        dead: dispatch.dead,
        ..HookOutcome::default()
    };
    let mut as_finished: Vec<_> = dispatch.commands.iter().zip(replies).collect();
    as_finished.sort_by_key(|(_, reply)| reply.elapsed);
    let mut answers = Vec::new();
    for (hook, reply) in &as_finished {
        let mut mistakes = Vec::new();
        let mut answer = heard(event, hook, reply, &mut mistakes);
        drop_ignored(event, &mut answer, &mut mistakes);
        if hook.is_async {
            if answer.block.is_some() || answer.halt.is_some() || answer.permission.is_some() {
                mistakes.push(Mistake::Async);
            }
            answer = Answer::default();
        }
        mistakes.extend(answer.updated_input.as_ref().and_then(|input| partial_input(tool, input)));
        if silent && mistakes.is_empty() {
            mistakes.extend(noise(reply, &answer).map(Mistake::NotSilent));
        }
        for mistake in mistakes {
            outcome.flaws.push(Flaw { hook: hook.place.to_string(), why: mistake.to_string() });
        }
        let lost = lost_reason(&answer, reply);
        outcome.lost_reasons.extend(lost.map(|why| Flaw { hook: hook.place.to_string(), why }));
        answers.push(answer);
    }
    outcome.flaws.extend(dispatch.lost);
    combine(event, tool, &answers, &mut outcome);
    outcome
}

/// What Claude Code takes one hook to have said, from its stdout and its exit code together.
fn heard(event: Event, hook: &HookCommand, reply: &Reply, mistakes: &mut Vec<Mistake>) -> Answer {
    let code = match &reply.ending {
        Ok(Ending::Exited(code)) => *code,
        // What it printed before it died still counts, as it does beside any other exit code.
        Ok(Ending::Signalled(_)) if matches!(answer::read(event, &reply.stdout), Stdout::Answer(answer) if answer.decides()) => {
            1
        }
        other => {
            mistakes.push(other.clone().map_or_else(Mistake::Unstarted, Mistake::Died));
            return Answer::default();
        }
    };
    let stdout = answer::read(event, &reply.stdout);
    let says_missing = matches!(stdout, Stdout::Empty)
        && ["no such file", "can't open"]
            .iter()
            .any(|words| reply.stderr.to_lowercase().contains(words));
    let mut answer = match (stdout, code) {
        (Stdout::Answer(answer), _) => *answer,
        // It still blocks, but its stderr does not reach the model.
        (Stdout::Refused(mistake @ Mistake::WrongEvent(_)), 2) => {
            mistakes.push(mistake);
            Answer { block: Some(String::new()), ..Answer::default() }
        }
        (_, 2) => Answer::default(),
        (Stdout::Refused(mistake), _) => {
            mistakes.push(mistake);
            Answer::default()
        }
        (Stdout::Text(text), 0) => {
            if answer::holds_decision(&text) {
                mistakes.push(Mistake::JsonAmidText);
            }
            Answer { context: takes_plain_text(event).then_some(text), ..Answer::default() }
        }
        (Stdout::Empty, 0) if answer::holds_decision(&reply.stderr) => {
            mistakes.push(Mistake::JsonOnStderr);
            Answer::default()
        }
        _ => Answer::default(),
    };
    let forgives_missing = matches!(event, Event::Stop | Event::SubagentStop)
        || (event == Event::UserPromptSubmit && hook.of_plugin);
    let is_denied =
        answer.block.is_some() || matches!(answer.permission, Some((Permission::Deny, _)));
    match code {
        2 if says_missing && forgives_missing => {
            mistakes.push(Mistake::TakenForMissingScript(event))
        }
        2 if !is_denied => {
            if says_missing && is_interpreters_complaint(&reply.stderr) {
                mistakes.push(Mistake::MissingScript);
            }
            answer.block = Some(reply.stderr.trim().to_owned());
        }
        0 | 2 => {}
        _ if answer.decides() => {}
        _ => mistakes.push(Mistake::Exit(code)),
    }
    // Beside a block that works, a stray key has lost nothing.
    if answer.block.is_none() && !is_denied {
        mistakes.append(&mut answer.misplaced);
    }
    answer
}

fn takes_plain_text(event: Event) -> bool {
    matches!(
        event,
        Event::SessionStart | Event::UserPromptSubmit | Event::Other("UserPromptExpansion")
    )
}

/// Whether stderr is a shell or an interpreter saying that it has no script to run.
fn is_interpreters_complaint(stderr: &str) -> bool {
    static COMPLAINT: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"(?m)^\S*(?:[Pp]ython[0-9.]*: can't open file|sh: 0: (?:cannot|Can't) open|awk: .*(?:cannot|can't) open)|^Can't open perl script").expect("the pattern is valid")
    });
    COMPLAINT.is_match(stderr)
}

fn drop_ignored(event: Event, answer: &mut Answer, mistakes: &mut Vec<Mistake>) {
    let can_block = match event {
        Event::SessionStart => false,
        Event::Other(name) => OTHERS_THAT_BLOCK.contains(&name),
        _ => true,
    };
    if !can_block && answer.block.take().is_some() {
        mistakes.push(Mistake::Ignored("a block, by `decision` or by exit 2,", event));
    }
    if matches!(event, Event::SessionStart | Event::PostToolUseFailure)
        && answer.halt.take().is_some()
    {
        mistakes.push(Mistake::Ignored("`continue: false`", event));
    }
}

fn partial_input(tool: Option<&str>, input: &Value) -> Option<Mistake> {
    let lacking = lacking_keys(tool?, input);
    (!lacking.is_empty()).then_some(Mistake::PartialInput(lacking))
}

fn noise(reply: &Reply, answer: &Answer) -> Option<&'static str> {
    let blocks = answer.block.is_some()
        || answer
            .permission
            .as_ref()
            .is_some_and(|(permission, _)| *permission != Permission::Allow);
    match reply.ending {
        Ok(Ending::Exited(1..)) => Some("an exit code other than 0"),
        _ if answer.system_message.is_some() => {
            Some("a `systemMessage`, as a guard does that could not run")
        }
        _ if !blocks && !reply.stdout.is_empty() => Some("output"),
        _ => None,
    }
}

fn combine(event: Event, tool: Option<&str>, answers: &[Answer], outcome: &mut HookOutcome) {
    let all = |part: fn(&Answer) -> &Option<String>| {
        answers.iter().filter_map(|answer| part(answer).clone()).collect::<Vec<_>>()
    };
    let (blocks, halts) = (all(|answer| &answer.block), all(|answer| &answer.halt));
    outcome.halts = !halts.is_empty();
    outcome.shown = [all(|answer| &answer.system_message), halts].concat();
    outcome.context = all(|answer| &answer.context).into_iter().map(as_delivered).collect();
    outcome.blocks = !blocks.is_empty();
    match event {
        _ if event.is_guard() => rule_on_call(tool, answers, outcome),
        Event::UserPromptSubmit | Event::Other("UserPromptExpansion") => {
            // The prompt is dropped, so the model is never called: the reason is for the user.
            outcome.blocks |= outcome.halts;
            outcome.shown.extend(blocks.into_iter().filter(|_| !outcome.halts));
            outcome.context.retain(|_| !outcome.blocks);
        }
        Event::Stop | Event::SubagentStop => {
            // Context can only be delivered by keeping the agent going.
            outcome.reasons = [blocks, outcome.context.clone()].concat();
            outcome.blocks = !outcome.reasons.is_empty() && !outcome.halts;
        }
        _ => {
            outcome.blocks &= !outcome.halts;
            outcome.reasons = blocks;
        }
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
    let is_refused = updated.is_some_and(|input| partial_input(tool, input).is_some());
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

/// What a hook said elsewhere, when it refuses something and the place for its reason is empty.
fn lost_reason(answer: &Answer, reply: &Reply) -> Option<String> {
    let refusal = answer
        .permission
        .as_ref()
        .filter(|(ruling, _)| matches!(ruling, Permission::Deny | Permission::Ask));
    let mut reasons = refusal
        .map(|(_, reason)| reason)
        .into_iter()
        .chain(&answer.block)
        .chain(&answer.halt)
        .peekable();
    reasons.peek()?;
    if reasons.any(|reason| !reason.trim().is_empty()) {
        return None;
    }
    let plain = Some(reply.stdout.trim()).filter(|text| !text.starts_with('{'));
    let places = [
        answer.aside.as_ref().map(|(key, text)| (format!("under `{key}`"), text.as_str())),
        plain.map(|text| ("on stdout".to_owned(), text)),
        Some(("on stderr".to_owned(), reply.stderr.trim())),
    ];
    let (place, text) = places.into_iter().flatten().find(|(_, text)| !text.is_empty())?;
    Some(format!("it gives the agent no reason, and {} {place} reaches nobody", quoted(text)))
}
