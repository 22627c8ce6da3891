//! What Codex sends to a hook.

use serde_json::{Value, json};
use similar::TextDiff;

use crate::agents::hooks::{Event, Scene, ToolRequest, ToolUse};

const TURN_ID: &str = "00000000-0000-7000-8000-000000000001";

pub fn call(tool_use: &ToolUse, scene: &Scene<'_>) -> Option<ToolRequest> {
    let marked = |sign: char, text: &str| {
        String::from_iter(text.lines().map(|line| format!("{sign}{line}\n")))
    };
    let body = match tool_use {
        ToolUse::Shell { command, description } => {
            let mut input = json!({"command": command});
            if let Some(text) =
                description.as_ref().filter(|_| scene.firing.event == Event::PERMISSION_REQUEST)
            {
                input["description"] = json!(text);
            }
            return Some(ToolRequest::new("Bash", input));
        }
        ToolUse::Read { .. } => return None,
        ToolUse::Write { path, content } => {
            format!("*** Add File: {path}\n{}", marked('+', content))
        }
        ToolUse::Edit { path, old, new } => match scene.versions() {
            Some((Some(before), after)) => {
                format!("*** Update File: {path}\n{}", hunks(&before, &after))
            }
            _ => format!("*** Update File: {path}\n@@\n{}{}", marked('-', old), marked('+', new)),
        },
    };
    Some(ToolRequest::new(
        "apply_patch",
        json!({"command": format!("*** Begin Patch\n{body}*** End Patch\n")}),
    ))
}

fn hunks(before: &str, after: &str) -> String {
    let diff =
        TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(before, after);
    let mut text = String::new();
    for hunk in diff.unified_diff().iter_hunks() {
        text += "@@\n";
        text.extend(
            hunk.iter_changes().map(|change| {
                format!("{}{}\n", change.tag(), change.value().trim_end_matches('\n'))
            }),
        );
    }
    text
}

pub fn build(scene: &Scene<'_>) -> Value {
    let (firing, event) = (scene.firing, scene.firing.event);
    let is_shell = matches!(scene.tool_use, Some(ToolUse::Shell { .. }));
    let mut payload = json!({"session_id": scene.session});
    if ![Event::SessionStart, Event::SESSION_END].contains(&event) {
        payload["turn_id"] = json!(TURN_ID);
    }
    payload["transcript_path"] = json!(scene.transcript);
    payload["cwd"] = if is_shell {
        json!(firing.cwd.under(scene.layout().project()))
    } else {
        json!(scene.project())
    };
    payload["hook_event_name"] = json!(event.name());
    if event != Event::SESSION_END {
        payload["model"] = json!("gpt-5.5");
        payload["permission_mode"] =
            json!(if event == Event::PERMISSION_REQUEST { "default" } else { "bypassPermissions" });
    }
    match event {
        Event::SessionStart => payload["source"] = json!("startup"),
        Event::UserPromptSubmit => payload["prompt"] = json!(scene.prompt()),
        Event::SESSION_END => payload["reason"] = json!("other"),
        Event::Stop => {
            payload["stop_hook_active"] = json!(false);
            payload["last_assistant_message"] = json!(scene.last_words());
        }
        _ => {}
    }
    if let Some(tool_use) = &scene.tool_use
        && let Some(ToolRequest { tool, input }) = call(tool_use, scene)
    {
        payload["tool_name"] = json!(tool);
        payload["tool_input"] = input;
        if event == Event::PostToolUse {
            payload["tool_response"] = json!(response(tool_use, scene));
        }
        if event != Event::PERMISSION_REQUEST {
            payload["tool_use_id"] = json!("call_0");
            if tool_use.is_edit() {
                payload["tool_target_is_remote"] = json!(false);
            }
        }
    }
    payload
}

fn response(tool_use: &ToolUse, scene: &Scene<'_>) -> String {
    let Some(path) = tool_use.path() else { return scene.output() };
    let mark = if matches!(tool_use, ToolUse::Write { .. }) { 'A' } else { 'M' };
    format!(
        "Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess. Updated the following files:\n{mark} {path}\n"
    )
}
