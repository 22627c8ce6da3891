//! What Copilot CLI sends to a hook, in its two spellings.

use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use super::Spelling;
use crate::hooks::Event;
use crate::hooks::translated::{Action, Stage};

/// The native name of each tool, and the one that it has in Claude Code's spelling.
pub const TOOLS: [(&str, &str); 4] =
    [("bash", "Bash"), ("view", "Read"), ("create", "Write"), ("edit", "Edit")];
const NATIVE_KEYS: [(&str, &str); 9] = [
    ("session_id", "sessionId"),
    ("initial_prompt", "initialPrompt"),
    ("tool_name", "toolName"),
    ("tool_input", "toolArgs"),
    ("tool_result", "toolResult"),
    ("result_type", "resultType"),
    ("text_result_for_llm", "textResultForLlm"),
    ("transcript_path", "transcriptPath"),
    ("stop_reason", "stopReason"),
];

pub fn call(action: &Action, stage: &Stage<'_>) -> (&'static str, Value) {
    // Copilot CLI asks its model for absolute paths, and passes on whatever it gets.
    let path = match action.path() {
        Some(path) if stage.scene.firing.edit.is_some() => json!(stage.absolute(path)),
        written => json!(written),
    };
    match action {
        Action::Shell { command, description } => (
            "bash",
            json!({"command": command, "description": description.as_deref().unwrap_or("Run a command")}),
        ),
        Action::Read { .. } => ("view", json!({"path": path})),
        Action::Write { content, .. } => ("create", json!({"path": path, "file_text": content})),
        Action::Edit { old, new, .. } => {
            ("edit", json!({"path": path, "old_str": old, "new_str": new}))
        }
    }
}

/// The payload with Claude Code's spelling of the keys.
pub fn build(stage: &Stage<'_>) -> Result<Value, String> {
    let event = stage.scene.firing.event;
    let mut payload = json!({
        "hook_event_name": event.name(), "session_id": stage.session, "timestamp": stage.timestamp(), "cwd": stage.project(),
    });
    if let Some(action) = &stage.action {
        let (tool, input) = call(action, stage);
        payload["tool_name"] = json!(tool);
        payload["tool_input"] = input;
        if event == Event::PostToolUse {
            payload["tool_result"] =
                json!({"result_type": "success", "text_result_for_llm": result(action, stage)});
        }
    }
    match event {
        Event::SessionStart => {
            payload["source"] = json!("new");
            payload["initial_prompt"] = json!(stage.prompt());
        }
        Event::UserPromptSubmit => payload["prompt"] = json!(stage.prompt()),
        Event::PostToolUseFailure => payload["error"] = json!("No match found"),
        Event::SESSION_END => payload["reason"] = json!("complete"),
        Event::Stop => {
            payload["transcript_path"] =
                json!(stage.transcript(&format!(
                    ".copilot/session-state/{}/events.jsonl",
                    stage.session
                ))?);
            payload["stop_reason"] = json!("end_turn");
            payload["stop_hook_active"] = json!(false);
        }
        _ => {}
    }
    Ok(payload)
}

fn result(action: &Action, stage: &Stage<'_>) -> String {
    let path = stage.absolute(action.path().unwrap_or_default());
    match action {
        Action::Write { content, .. } => {
            format!("Created file {} with {} characters", path.display(), content.chars().count())
        }
        Action::Edit { .. } => format!("File {} updated with changes.", path.display()),
        _ => format!("{}\n<shellId: 0 completed with exit code 0>", stage.output().trim_end()),
    }
}

pub fn with_tool_name(mut payload: Value, spelling: Spelling) -> Value {
    let names = TOOLS.iter().find(|(native, _)| payload["tool_name"] == *native);
    if let Some((_, translated)) = names.filter(|_| spelling == Spelling::Claude) {
        payload["tool_name"] = json!(translated);
    }
    payload
}

pub fn spelt(payload: &Value, spelling: Spelling, stage: &Stage<'_>) -> Value {
    if spelling == Spelling::Claude {
        return payload.clone();
    }
    let mut native = with_native_keys(payload);
    native["timestamp"] =
        json!(stage.now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64);
    native
}

fn with_native_keys(map: &Value) -> Value {
    let entries =
        map.as_object().into_iter().flatten().filter(|(key, _)| *key != "hook_event_name");
    let native = |(key, value): (&String, &Value)| {
        let name = NATIVE_KEYS
            .iter()
            .find(|(own, _)| own == key)
            .map_or(key.as_str(), |(_, native)| native);
        (
            name.to_owned(),
            if key == "tool_result" { with_native_keys(value) } else { value.clone() },
        )
    };
    Value::Object(entries.map(native).collect())
}
