//! What Codex sends to a hook.

use serde_json::{Value, json};
use similar::TextDiff;

use crate::hooks::Event;
use crate::hooks::translated::{Action, Stage};

const TURN_ID: &str = "00000000-0000-7000-8000-000000000001";

pub fn call(action: &Action, stage: &Stage<'_>) -> Option<(&'static str, Value)> {
    let marked = |sign: char, text: &str| {
        String::from_iter(text.lines().map(|line| format!("{sign}{line}\n")))
    };
    let body = match action {
        Action::Shell { command, description } => {
            let mut input = json!({"command": command});
            if let Some(text) = description
                .as_ref()
                .filter(|_| stage.scene.firing.event == Event::PERMISSION_REQUEST)
            {
                input["description"] = json!(text);
            }
            return Some(("Bash", input));
        }
        Action::Read { .. } => return None,
        Action::Write { path, content } => {
            format!("*** Add File: {path}\n{}", marked('+', content))
        }
        Action::Edit { path, old, new } => match stage.versions() {
            Some((Some(before), after)) => {
                format!("*** Update File: {path}\n{}", hunks(&before, &after))
            }
            _ => format!("*** Update File: {path}\n@@\n{}{}", marked('-', old), marked('+', new)),
        },
    };
    Some(("apply_patch", json!({"command": format!("*** Begin Patch\n{body}*** End Patch\n")})))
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

pub fn build(stage: &Stage<'_>) -> Result<Value, String> {
    let (firing, event) = (stage.scene.firing, stage.scene.firing.event);
    let is_shell = matches!(stage.action, Some(Action::Shell { .. }));
    let mut payload = json!({"session_id": stage.session});
    if ![Event::SessionStart, Event::SESSION_END].contains(&event) {
        payload["turn_id"] = json!(TURN_ID);
    }
    payload["transcript_path"] =
        json!(stage.transcript(&format!(".codex/sessions/rollout-{}.jsonl", stage.session))?);
    payload["cwd"] = if is_shell {
        json!(firing.cwd.under(stage.layout().project()))
    } else {
        json!(stage.project())
    };
    payload["hook_event_name"] = json!(event.name());
    if event != Event::SESSION_END {
        payload["model"] = json!("gpt-5.5");
        payload["permission_mode"] =
            json!(if event == Event::PERMISSION_REQUEST { "default" } else { "bypassPermissions" });
    }
    match event {
        Event::SessionStart => payload["source"] = json!("startup"),
        Event::UserPromptSubmit => payload["prompt"] = json!(stage.prompt()),
        Event::SESSION_END => payload["reason"] = json!("other"),
        Event::Stop => {
            payload["stop_hook_active"] = json!(false);
            payload["last_assistant_message"] = json!(stage.last_words());
        }
        _ => {}
    }
    if let Some(action) = &stage.action
        && let Some((tool, input)) = call(action, stage)
    {
        payload["tool_name"] = json!(tool);
        payload["tool_input"] = input;
        if event == Event::PostToolUse {
            payload["tool_response"] = json!(response(action, stage));
        }
        if event != Event::PERMISSION_REQUEST {
            payload["tool_use_id"] = json!("call_0");
            if action.is_edit() {
                payload["tool_target_is_remote"] = json!(false);
            }
        }
    }
    Ok(payload)
}

fn response(action: &Action, stage: &Stage<'_>) -> String {
    let Some(path) = action.path() else { return stage.output() };
    let mark = if matches!(action, Action::Write { .. }) { 'A' } else { 'M' };
    format!(
        "Exit code: 0\nWall time: 0.1 seconds\nOutput:\nSuccess. Updated the following files:\n{mark} {path}\n"
    )
}
