//! What Copilot CLI sends to a hook, in its two spellings.

use std::time::UNIX_EPOCH;

use serde_json::{Value, json};

use super::events::Spelling;
use crate::agents::hooks::{Event, Scene, ToolRequest, ToolUse};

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

pub fn call(tool_use: &ToolUse, scene: &Scene<'_>) -> ToolRequest {
    // Copilot CLI asks its model for absolute paths, and passes on whatever it gets.
    let path = match tool_use.path() {
        Some(path) if scene.firing.edit.is_some() => json!(scene.absolute(path)),
        written => json!(written),
    };
    match tool_use {
        ToolUse::Shell { command, description } => ToolRequest::new(
            "bash",
            json!({"command": command, "description": description.as_deref().unwrap_or("Run a command")}),
        ),
        ToolUse::Read { .. } => ToolRequest::new("view", json!({"path": path})),
        ToolUse::Write { content, .. } => {
            ToolRequest::new("create", json!({"path": path, "file_text": content}))
        }
        ToolUse::Edit { old, new, .. } => {
            ToolRequest::new("edit", json!({"path": path, "old_str": old, "new_str": new}))
        }
    }
}

/// The payload with Claude Code's spelling of the keys.
pub fn build(scene: &Scene<'_>) -> Value {
    let event = scene.firing.event;
    let mut payload = json!({
        "hook_event_name": event.name(), "session_id": scene.session, "timestamp": scene.timestamp(), "cwd": scene.project(),
    });
    if let Some(tool_use) = &scene.tool_use {
        let ToolRequest { tool, input } = call(tool_use, scene);
        payload["tool_name"] = json!(tool);
        payload["tool_input"] = input;
        if event == Event::PostToolUse {
            payload["tool_result"] =
                json!({"result_type": "success", "text_result_for_llm": result(tool_use, scene)});
        }
    }
    match event {
        Event::SessionStart => {
            payload["source"] = json!("new");
            payload["initial_prompt"] = json!(scene.prompt());
        }
        Event::UserPromptSubmit => payload["prompt"] = json!(scene.prompt()),
        Event::PostToolUseFailure => payload["error"] = json!("No match found"),
        Event::SESSION_END => payload["reason"] = json!("complete"),
        Event::Stop => {
            payload["transcript_path"] = json!(scene.transcript);
            payload["stop_reason"] = json!("end_turn");
            payload["stop_hook_active"] = json!(false);
        }
        _ => {}
    }
    payload
}

fn result(tool_use: &ToolUse, scene: &Scene<'_>) -> String {
    let path = scene.absolute(tool_use.path().unwrap_or_default());
    match tool_use {
        ToolUse::Write { content, .. } => {
            format!("Created file {} with {} characters", path.display(), content.chars().count())
        }
        ToolUse::Edit { .. } => format!("File {} updated with changes.", path.display()),
        _ => format!("{}\n<shellId: 0 completed with exit code 0>", scene.output().trim_end()),
    }
}

pub fn with_tool_name(payload: &Value, spelling: Spelling) -> Value {
    let mut payload = payload.clone();
    let names = TOOLS.iter().find(|(native, _)| payload["tool_name"] == *native);
    if let Some((_, translated)) = names.filter(|_| spelling == Spelling::Claude) {
        payload["tool_name"] = json!(translated);
    }
    payload
}

pub fn spelt(payload: &Value, spelling: Spelling, scene: &Scene<'_>) -> Value {
    if spelling == Spelling::Claude {
        return with_tool_name(payload, spelling);
    }
    let mut native = with_native_keys(payload);
    native["timestamp"] =
        json!(scene.now.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64);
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
