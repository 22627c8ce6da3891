//! What Gemini CLI sends to a hook.

use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::events::name_of;
use crate::agents::hooks::{Event, Scene, ToolRequest, ToolUse};

pub fn call(tool_use: &ToolUse, scene: &Scene<'_>) -> ToolRequest {
    match tool_use {
        ToolUse::Shell { command, description } => {
            let (mut input, cwd) = (json!({"command": command}), &scene.firing.cwd);
            if let Some(text) = description {
                input["description"] = json!(text);
            }
            if !cwd.is_root() {
                input["dir_path"] = json!(cwd.to_string());
            }
            ToolRequest::new("run_shell_command", input)
        }
        ToolUse::Read { path } => ToolRequest::new("read_file", json!({"file_path": path})),
        ToolUse::Write { path, content } => {
            ToolRequest::new("write_file", json!({"file_path": path, "content": content}))
        }
        ToolUse::Edit { path, old, new } => ToolRequest::new(
            "replace",
            json!({"file_path": path, "old_string": old, "new_string": new, "instruction": "Make this change."}),
        ),
    }
}

pub fn build(scene: &Scene<'_>) -> Value {
    let event = scene.firing.event;

    let mut payload = json!({
        "session_id": scene.session, "transcript_path": scene.transcript, "cwd": scene.project(),
        "hook_event_name": name_of(event), "timestamp": scene.timestamp(),
    });
    match event {
        Event::SessionStart => payload["source"] = json!("startup"),
        Event::UserPromptSubmit => payload["prompt"] = json!(scene.prompt()),
        Event::SESSION_END => payload["reason"] = json!("exit"),
        Event::Stop => {
            payload["prompt"] = json!(scene.prompt());
            payload["prompt_response"] = json!(scene.last_words());
            payload["stop_hook_active"] = json!(false);
        }
        _ => {}
    }
    if let Some(tool_use) = &scene.tool_use {
        let ToolRequest { tool, input } = call(tool_use, scene);
        payload["tool_name"] = json!(tool);
        payload["tool_input"] = input;
        if event == Event::PostToolUse {
            payload["tool_response"] = response(tool_use, scene);
        }
    }
    payload
}

fn response(tool_use: &ToolUse, scene: &Scene<'_>) -> Value {
    let Some(path) = tool_use.path().map(|path| scene.absolute(path)) else {
        let output = scene.output();
        let (output, told) =
            (output.trim(), if output.trim().is_empty() { "(empty)" } else { output.trim() });
        let content = format!(
            "<untrusted_context>\nOutput: {told}\nProcess Group PGID: 1\n</untrusted_context>"
        );
        return json!({"llmContent": content, "returnDisplay": output});
    };
    let (before, after) = scene.versions().unwrap_or_default();
    let (shown, name) = (path.display(), path.file_name().unwrap_or_default().to_string_lossy());
    let (summary, sides) = match (tool_use, &before) {
        (ToolUse::Edit { .. }, _) => {
            (format!("modified file: {shown} (1 replacements)"), ["Current", "Proposed"])
        }
        (_, Some(_)) => (format!("overwrote file: {shown}"), ["Original", "Written"]),
        (_, None) => (format!("created and wrote to new file: {shown}"), ["Original", "Written"]),
    };
    let original = before.as_deref().unwrap_or_default();
    let diff = TextDiff::configure()
        .timeout(std::time::Duration::from_secs(1))
        .diff_lines(original, &after);
    let [old, new] = sides.map(|side| format!("{name}\t{side}"));
    let lines = |tag| diff.iter_all_changes().filter(move |change| change.tag() == tag);
    let chars = |tag| {
        lines(tag)
            .map(|change| change.value().trim_end_matches('\n').chars().count())
            .sum::<usize>()
    };
    json!({
        "llmContent": format!("Successfully {summary}. Here is the updated code:\n{after}"),
        "returnDisplay": {
            "fileDiff": format!("Index: {name}\n{}\n{}", "=".repeat(67), diff.unified_diff().header(&old, &new)),
            "fileName": name, "filePath": path, "originalContent": original, "newContent": after,
            "diffStat": {
                "model_added_lines": lines(ChangeTag::Insert).count(), "model_removed_lines": lines(ChangeTag::Delete).count(),
                "model_added_chars": chars(ChangeTag::Insert), "model_removed_chars": chars(ChangeTag::Delete),
                "user_added_lines": 0, "user_removed_lines": 0, "user_added_chars": 0, "user_removed_chars": 0,
            },
            "isNewFile": before.is_none(), "isBuildFile": false,
        },
    })
}
