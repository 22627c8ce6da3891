//! What Codex makes of one hook's reply. It drops the whole of an answer for any part that it does not know.

use serde_json::Value;

use crate::agents::claude_code;
use crate::agents::hooks::shape::Shape;
use crate::agents::hooks::{Effect, Event, Hook, Permission, Reply};
use crate::workspace::Ending;

/// A text that is longer than this keeps only its start and its end.
const TOKENS: usize = 2_500;
const TOKENS_OF_DENIAL: usize = 12_000;

pub fn hear(hook: &Hook, reply: &Reply) -> Result<Effect, String> {
    let event = hook.event;
    // At the end of a session, Codex waits even for these.
    if hook.has_flag("async") && event != Event::SESSION_END {
        return Ok(Effect::default());
    }
    let has_answer = reply.stdout.trim_start().starts_with('{') || reply.exit_code() == Some(2);
    if event == Event::SESSION_END && has_answer {
        return Err(format!("an answer on {event}"));
    }
    let blocks_on_failure =
        hook.node.get("onFailure").is_some_and(|word| word.text() == Some("block"));
    match read(event, reply) {
        Ok(effect) => Ok(within_limits(effect, hook)),
        Err(_) if blocks_on_failure && event == Event::PreToolUse => {
            Ok(Effect { fails_closed: true, ..Effect::block(true, None) })
        }
        Err(_) if blocks_on_failure => Err(format!("`onFailure` on {event}")),
        Err(why) => Ok(Effect::failed(why)),
    }
}

/// An error says why Codex marks the hook as failed.
fn read(event: Event, reply: &Reply) -> Result<Effect, String> {
    let (text, complaint) = (reply.stdout.trim(), reply.stderr.trim());
    match reply.exit_code() {
        Some(0) => {}
        Some(2) if event == Event::SessionStart => {
            return Err("nothing can block a session's start".into());
        }
        Some(2) if complaint.is_empty() => {
            return Err("exit 2 counts only with a reason on stderr".into());
        }
        Some(2) => return Ok(block(event, complaint)),
        None if event == Event::SESSION_END && matches!(reply.ending, Ok(Ending::TimedOut(_))) => {
            return Err(format!(
                "the hook {}, and no `timeout` gives it more than 3s on {event}",
                reply.ended()
            ));
        }
        _ => return Err(format!("the hook {}, and only exits 0 and 2 count", reply.ended())),
    }
    match serde_json::from_str::<Value>(text) {
        Ok(answer) if answer.is_object() => {
            check_keys(event, &answer)?;
            obey(event, &answer)
        }
        _ if text.is_empty() => Ok(Effect::default()),
        _ if text.starts_with(['{', '[']) => {
            Err("output that starts with `{` or `[` must be one JSON object".into())
        }
        _ if event == Event::Stop => Err("the output of a Stop hook must be JSON".into()),
        _ if matches!(event, Event::SessionStart | Event::UserPromptSubmit) => {
            Ok(Effect { context: Some(text.to_owned()), ..Effect::default() })
        }
        _ => Ok(Effect::default()),
    }
}

fn check_keys(event: Event, answer: &Value) -> Result<(), String> {
    let is_guard = event == Event::PreToolUse;
    let can_decide = ![Event::SessionStart, Event::PERMISSION_REQUEST].contains(&event);
    let of_top = |key: &str| match key {
        "continue" | "suppressOutput" => Some(Shape::Flag),
        "stopReason" | "systemMessage" => Some(Shape::Text),
        "decision" if is_guard => Some(Shape::OneOf(&["block", "approve"])),
        "decision" if can_decide => Some(Shape::OneOf(&["block"])),
        "reason" if can_decide => Some(Shape::Text),
        "hookSpecificOutput" if event != Event::Stop => Some(Shape::Map),
        _ => None,
    };
    let of_nested = |key: &str| match key {
        "hookEventName" => Some(Shape::Text),
        "decision" if event == Event::PERMISSION_REQUEST => Some(Shape::Map),
        "additionalContext" if event != Event::PERMISSION_REQUEST => Some(Shape::Text),
        "permissionDecision" if is_guard => Some(Shape::OneOf(&["allow", "deny", "ask"])),
        "permissionDecisionReason" if is_guard => Some(Shape::Text),
        "updatedInput" if is_guard => Some(Shape::Map),
        _ => None,
    };
    let nested = &answer["hookSpecificOutput"];
    let top =
        answer.as_object().into_iter().flatten().map(|(key, value)| (key, value, of_top(key)));
    let inner =
        nested.as_object().into_iter().flatten().map(|(key, value)| (key, value, of_nested(key)));
    for (key, value, shape) in top.chain(inner) {
        let shape = shape.ok_or_else(|| {
            format!("it refuses an answer on {event} that has the key `{key}` there")
        })?;
        let may_be_null = !matches!(shape, Shape::Flag);
        if !(shape.fits(value) || (value.is_null() && may_be_null)) {
            return Err(format!("`{key}` must be {shape}"));
        }
    }
    let names_event =
        nested["hookEventName"].as_str().and_then(claude_code::events::named).is_some();
    if nested.is_object() && !names_event {
        return Err("`hookSpecificOutput` needs the `hookEventName`".into());
    }
    Ok(())
}

fn obey(event: Event, answer: &Value) -> Result<Effect, String> {
    let (nested, halts) = (&answer["hookSpecificOutput"], answer["continue"] == false);
    let has_tool = event.has_tool();
    let unsupported = [
        ("continue: false", event.is_guard() && halts),
        ("stopReason", event.is_guard() && answer["stopReason"].is_string()),
        ("suppressOutput", has_tool && answer["suppressOutput"] == true),
    ];
    if let Some((what, _)) = unsupported.iter().find(|(_, is_there)| *is_there) {
        return Err(format!("it refuses an answer on {event} that has `{what}`"));
    }
    let mut effect = match event {
        Event::PreToolUse => ruling(answer)?,
        Event::PERMISSION_REQUEST => permission(&nested["decision"])?,
        _ if halts => halt(event, answer),
        _ => decision(event, answer)?,
    };
    effect.context = nested["additionalContext"].as_str().map(str::to_owned);
    effect.shown.extend(answer["systemMessage"].as_str().map(str::to_owned));
    Ok(effect)
}

fn decision(event: Event, answer: &Value) -> Result<Effect, String> {
    match answer["decision"].as_str() {
        Some("block") => Ok(block(event, reason(&answer["reason"])?)),
        Some(_) => Err("it does not support `decision: approve`".into()),
        None if answer["reason"].is_string() && event.has_tool() => {
            Err("it refuses a `reason` without a `decision`".into())
        }
        None => Ok(Effect::default()),
    }
}

fn ruling(answer: &Value) -> Result<Effect, String> {
    let nested = &answer["hookSpecificOutput"];
    let input = Some(&nested["updatedInput"]).filter(|input| !input.is_null());
    match (nested["permissionDecision"].as_str(), input) {
        (Some("allow"), Some(input)) if !input["command"].is_string() => {
            Ok(Effect::refused_input("command"))
        }
        (Some("allow"), Some(input)) => {
            Ok(Effect { rewrite: Some(input.clone()), ..Effect::default() })
        }
        (_, Some(_)) => {
            Err("it takes `updatedInput` only beside `permissionDecision: allow`".into())
        }
        (Some("deny"), None) => {
            Ok(block(Event::PreToolUse, reason(&nested["permissionDecisionReason"])?))
        }
        (Some(word), None) => Err(format!(
            "it does not support `permissionDecision: {word}`, and the call goes ahead"
        )),
        (None, None) => decision(Event::PreToolUse, answer),
    }
}

fn permission(decision: &Value) -> Result<Effect, String> {
    let mut keys = decision.as_object().into_iter().flat_map(|decision| decision.keys());
    if let Some(key) = keys.find(|key| !["behavior", "message"].contains(&key.as_str())) {
        return Err(format!("it refuses a `decision` that has the key `{key}`"));
    }
    match decision["behavior"].as_str() {
        Some("allow") => Ok(Effect { permission: Some(Permission::Allow), ..Effect::default() }),
        Some("deny") => Ok(Effect::block(true, decision["message"].as_str())),
        _ if decision.is_null() => Ok(Effect::default()),
        _ => Err("`behavior` must be `allow` or `deny`".into()),
    }
}

fn halt(event: Event, answer: &Value) -> Effect {
    let why = answer["stopReason"].as_str();
    let shown = why.map(str::to_owned).into_iter().collect();
    if event == Event::PostToolUse {
        let failure =
            Some("after a tool, `continue: false` only replaces the tool's result".to_owned());
        return Effect {
            shown,
            failure,
            ..Effect::block(false, answer["reason"].as_str().or(why))
        };
    }
    Effect { halts: true, blocks: event != Event::Stop, shown, ..Effect::default() }
}

fn reason(written: &Value) -> Result<&str, String> {
    let reason = written.as_str().map(str::trim).filter(|text| !text.is_empty());
    reason.ok_or_else(|| "a block counts only with a reason".to_owned())
}

fn block(event: Event, reason: &str) -> Effect {
    let told = match event {
        Event::UserPromptSubmit => None,
        Event::PreToolUse => Some(reason.trim_end_matches('.')),
        _ => Some(reason),
    };
    Effect { reason: told.map(str::to_owned), ..Effect::block(event.is_guard(), Some(reason)) }
}

fn within_limits(effect: Effect, hook: &Hook) -> Effect {
    let of_context = match hook.node.get("additionalContextLimit").and_then(|limit| limit.number())
    {
        Some(0) => usize::MAX,
        tokens => tokens.unwrap_or(TOKENS),
    };
    let of_reason = if hook.event.is_guard() { TOKENS_OF_DENIAL } else { TOKENS };
    Effect {
        context: effect.context.map(|text| shortened(text, of_context)),
        reason: effect.reason.map(|text| shortened(text, of_reason)),
        ..effect
    }
}

/// A token counts as four bytes, and Codex's note of the cut takes some of the room.
fn shortened(text: String, tokens: usize) -> String {
    let room = tokens.saturating_mul(4);
    if text.len() <= room {
        return text;
    }
    let end = room.saturating_sub(200) / 2;
    let (head, tail) = (text.floor_char_boundary(end), text.ceil_char_boundary(text.len() - end));
    format!("{}…{}", &text[..head], &text[tail..])
}
