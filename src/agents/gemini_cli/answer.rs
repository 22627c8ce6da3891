//! What Gemini CLI makes of its hooks' replies. Beside any JSON, the exit code means nothing.

use serde_json::{Value, json};

use super::config::SHORTEST_LIMIT;
use crate::agents::hooks::{
    Effect, Event, Heard, Hook, HookOutcome, Intent, Permission, Reply, Scene, ToolUse,
};
use crate::workspace::Ending;

pub fn hear(hook: &Hook, reply: &Reply) -> Result<Effect, String> {
    let (event, text) = (hook.event, text_of(reply));
    if matches!(reply.ending, Err(_) | Ok(Ending::TimedOut(_))) {
        return Ok(Effect::failed(format!(
            "the hook {}, and `timeout` is in milliseconds",
            reply.ended()
        )));
    }
    let (json, code) = (json_of(text), reply.exit_code().unwrap_or(0));
    let is_json = json.is_some();
    let answer = json.unwrap_or_else(|| match code {
        _ if text.is_empty() => Value::Null,
        0 | 1 => json!({"systemMessage": text}),
        _ => json!({"decision": "deny", "reason": text}),
    });
    let nested = &answer["hookSpecificOutput"];
    if let Some(key) =
        ["tailToolCallRequest", "clearContext"].iter().find(|key| nested.get(key).is_some())
    {
        return Err(format!("`{key}`"));
    }
    if event == Event::SESSION_END && (is_json || code == 2) {
        return Err(format!("an answer on {event}"));
    }
    let mut effect = obey(event, &answer);
    let is_meant = matches!(reply.exit_code(), Some(0 | 2))
        || (is_json && effect.blocks && reply.exit_code().is_some());
    if !is_meant {
        let result = if effect.blocks { ", which counts as a block" } else { "" };
        effect.failure = Some(format!("the hook {}{result}", reply.ended()));
    }
    if hook.timeout < Some(SHORTEST_LIMIT) {
        effect.unsteady = Some(
            "`timeout` is in milliseconds, so a slower machine ends the hook before it answers",
        );
    }
    Ok(effect)
}

fn text_of(reply: &Reply) -> &str {
    let [out, error] = [&reply.stdout, &reply.stderr]
        .map(|text| text.trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}'));
    if out.is_empty() { error } else { out }
}

fn json_of(text: &str) -> Option<Value> {
    match serde_json::from_str(text).ok()? {
        Value::String(inner) => serde_json::from_str(&inner).ok(),
        other => Some(other),
    }
}

fn obey(event: Event, answer: &Value) -> Effect {
    let text = |value: &Value| value.as_str().filter(|text| !text.is_empty()).map(str::to_owned);
    let (nested, is_guard) = (&answer["hookSpecificOutput"], event.is_guard());
    if text(nested).is_some() {
        let why = "a string as `hookSpecificOutput` voids the answers of all hooks";
        return Effect { voids_all: true, ..Effect::failed(why) };
    }
    let can_decide = ![Event::SessionStart, Event::SESSION_END].contains(&event);
    let mut effect = match answer["decision"].as_str() {
        _ if !can_decide => Effect::default(),
        _ if answer["continue"] == false => Effect {
            halts: true,
            shown: text(&answer["stopReason"]).into_iter().collect(),
            ..Effect::default()
        },
        Some("deny" | "block") => Effect::block(is_guard, None),
        Some("ask") if is_guard => {
            Effect { blocks: true, permission: Some(Permission::Ask), ..Effect::default() }
        }
        _ => Effect::default(),
    };
    effect.rewrite =
        nested.get("tool_input").filter(|input| is_guard && input.is_object()).cloned();
    effect.reason = text(&answer["reason"]).filter(|_| can_decide);
    let is_mute =
        effect.blocks && effect.reason.is_none() && effect.permission != Some(Permission::Ask);
    effect.lacks_reason = is_mute.then_some("put it under a top-level `reason`");
    effect.shown.extend(text(&answer["systemMessage"]));
    if matches!(event, Event::SessionStart | Event::UserPromptSubmit | Event::PostToolUse) {
        effect.context = text(&nested["additionalContext"]);
    }
    effect
}

/// The first key that `input` needs in order to stand in for the call's.
fn lacking_key(input: &Value, tool_use: &ToolUse) -> Option<&'static str> {
    let required: &[&str] = match tool_use {
        ToolUse::Shell { .. } => &["command"],
        ToolUse::Read { .. } => &["file_path"],
        ToolUse::Write { .. } => &["file_path", "content"],
        ToolUse::Edit { .. } => &["file_path", "instruction", "old_string", "new_string"],
    };
    required.iter().copied().find(|key| !input[key].is_string())
}

pub fn settle(heard: &[Heard<'_>], scene: &Scene<'_>) -> HookOutcome {
    let (event, mut outcome) =
        (scene.firing.event, Effect::sum(heard.iter().map(|one| &one.effect)));
    // The tool gets the last new input alone, whatever the hooks before it were given.
    let lacking = outcome
        .updated_input
        .as_ref()
        .zip(scene.tool_use.as_ref())
        .and_then(|(input, call)| lacking_key(input, call));
    if let Some((key, last)) = lacking.zip(heard.iter().rfind(|one| one.effect.rewrite.is_some())) {
        outcome
            .flaws
            .extend(Effect::refused_input(key).failure.map(|why| scene.flaw(last.hook, why)));
        (outcome.blocks, outcome.updated_input) = (true, None);
    }
    if heard.iter().any(|one| one.effect.voids_all) {
        (outcome.blocks, outcome.halts, outcome.permission, outcome.updated_input) =
            (false, false, None, None);
        outcome.context.clear();
    }
    if outcome.halts {
        outcome.blocks = matches!(event, Event::UserPromptSubmit | Event::PreToolUse);
        outcome.permission = None;
    }
    // With nobody to ask, the run ends.
    outcome.halts |= outcome.permission == Some(Permission::Ask);
    if outcome.blocks && !outcome.halts {
        outcome.shown.extend(outcome.reasons.iter().cloned());
    }
    if !outcome.blocks || outcome.halts || event == Event::UserPromptSubmit {
        outcome.reasons.clear();
    }
    if outcome.blocks || outcome.halts {
        outcome.context.clear();
    }
    outcome
}

pub fn why_lost(intent: Intent, event: Event, reply: &Reply) -> &'static str {
    let text = text_of(reply);
    match (intent, json_of(text)) {
        (Intent::Block | Intent::Ask | Intent::Halt, _) if event == Event::SessionStart => {
            "nothing can stop a session's start"
        }
        (_, None) if text.is_empty() => "an exit code without any text decides nothing",
        (Intent::Context, None) if !text.contains('{') => "plain text is shown to the user only",
        (_, None) => "the output is not JSON alone, so it is only shown to the user",
        (Intent::Block, _) => {
            "it reads only a top-level `decision` of `deny` or `block`, and beside any JSON it ignores the exit code"
        }
        (Intent::Ask, _) => "it reads only a top-level `decision` of `ask`",
        (Intent::Rewrite, _) => "it reads a new input only from `hookSpecificOutput.tool_input`",
        (Intent::Context, _) => {
            "it reads `hookSpecificOutput.additionalContext` only, at a start, at a prompt and after a tool"
        }
        (Intent::Halt, _) => "`continue` counts only at the top of one object",
    }
}
