//! What Copilot CLI makes of one hook's reply.

use serde_json::Value;

use super::events::Spelling;
use crate::agents::hooks::{Effect, Event, Hook, Intent, Permission, Reply, ToolUse};
use crate::workspace::Ending;

/// How many characters of a hook's context the model gets after a tool.
const CONTEXT_AFTER_TOOL: usize = 10_240;

pub fn hear(hook: &Hook, reply: &Reply, tool_use: Option<&ToolUse>) -> Result<Effect, String> {
    let (event, answer, code) = (hook.event, reply.json(), reply.exit_code());
    let is_unobserved = [Event::PostToolUseFailure, Event::SESSION_END].contains(&event);
    if is_unobserved && (answer.is_object() || code == Some(2)) {
        return Err(format!("an answer on {event}"));
    }
    let ended = format!("the hook {}", reply.ended());
    Ok(match code {
        _ if matches!(reply.ending, Ok(Ending::TimedOut(_))) => Effect::failed(ended),
        Some(0) if event.is_guard() => ruling(&answer, Spelling::of(hook), tool_use),
        Some(2) if event.is_guard() => {
            let reason = answer["permissionDecisionReason"].as_str();
            let lacks_reason =
                reason.is_none().then_some("exit 0 with a `permissionDecision` and its reason");
            Effect { lacks_reason, ..Effect::block(true, reason) }
        }
        _ if event.is_guard() => Effect {
            failure: Some(ended + ", which counts as a denial"),
            ..Effect::block(true, None)
        },
        Some(0) => decision(event, &answer),
        Some(2) => {
            let mut effect = decision(event, &answer);
            effect
                .shown
                .extend(Some(reply.stderr.trim().to_owned()).filter(|text| !text.is_empty()));
            effect
        }
        _ => Effect::failed(ended),
    })
}

fn text(value: &Value) -> Option<String> {
    value.as_str().filter(|text| !text.is_empty()).map(str::to_owned)
}

fn ruling(answer: &Value, spelling: Spelling, tool_use: Option<&ToolUse>) -> Effect {
    let nested =
        if spelling == Spelling::Claude { &answer["hookSpecificOutput"] } else { &Value::Null };
    let field = |key: &str| if nested[key].is_null() { &answer[key] } else { &nested[key] };
    let reason = field("permissionDecisionReason").as_str();
    let input = [&nested["updatedInput"], &answer["modifiedArgs"]]
        .into_iter()
        .find(|input| input.is_object());
    let required = if tool_use.and_then(ToolUse::path).is_some() { "path" } else { "command" };
    let effect = match field("permissionDecision").as_str() {
        Some("deny") => Effect {
            lacks_reason: reason.is_none().then_some("put it under `permissionDecisionReason`"),
            ..Effect::block(true, reason)
        },
        Some("ask") => Effect { permission: Some(Permission::Ask), ..Effect::block(true, reason) },
        _ if input.is_some_and(|input| !input[required].is_string()) => {
            Effect::refused_input(required)
        }
        word => Effect {
            permission: (word == Some("allow")).then_some(Permission::Allow),
            rewrite: input.cloned(),
            ..Effect::default()
        },
    };
    Effect { context: text(field("additionalContext")), ..effect }
}

fn decision(event: Event, answer: &Value) -> Effect {
    let reason = text(&answer["reason"])
        .filter(|_| answer["decision"] == "block" && event != Event::SessionStart);
    let context = text(&answer["additionalContext"]);
    match event {
        Event::Stop => Effect { blocks: reason.is_some(), reason, ..Effect::default() },
        Event::UserPromptSubmit if reason.is_some() => {
            Effect { reason: None, ..Effect::block(false, reason.as_deref()) }
        }
        _ if reason.is_some() => Effect::block(false, reason.as_deref()),
        // Both become part of the tool's result, which the user sees too.
        Event::PostToolUse => {
            let parts: Vec<_> = text(&answer["modifiedResult"]["textResultForLlm"])
                .into_iter()
                .chain(context.map(|text| text.chars().take(CONTEXT_AFTER_TOOL).collect()))
                .collect();
            Effect {
                context: (!parts.is_empty()).then(|| parts.join("\n")),
                shown: parts,
                ..Effect::default()
            }
        }
        _ => Effect { context, ..Effect::default() },
    }
}

pub fn why_lost(intent: Intent, hook: &Hook, reply: &Reply) -> &'static str {
    let (event, answer) = (hook.event, reply.json());
    let is_native = Spelling::of(hook) == Spelling::Native;
    match intent {
        Intent::Halt => "nothing that a hook prints halts the run",
        Intent::Block if event == Event::SessionStart => "nothing can block a session's start",
        Intent::Block if reply.exit_code() == Some(2) => {
            "exit 2 blocks only before a tool, and elsewhere just shows its stderr to the user"
        }
        _ if !answer.is_object() => {
            "it reads stdout only, and only if that is one JSON object alone"
        }
        _ if event.is_guard() && is_native => {
            "under the name `preToolUse` it reads only a top-level `permissionDecision`, `additionalContext` or `modifiedArgs`; name the event `PreToolUse`"
        }
        Intent::Block | Intent::Ask if event.is_guard() => {
            "before a tool it reads only a `permissionDecision` of `deny` or `ask`"
        }
        Intent::Block | Intent::Ask => {
            "it needs a top-level `decision` of `block`, with a `reason`"
        }
        Intent::Context if event == Event::Stop => "it takes no context at a stop",
        Intent::Context => "here it reads `additionalContext` only at the top of the answer",
        Intent::Rewrite => "it takes a new input only before a tool",
    }
}
