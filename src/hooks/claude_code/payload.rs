//! The JSON that a hook reads from stdin, shaped as Claude Code 2.1.358 sends it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, RandomState};

use serde_json::{Value, json};

use super::tool::{ToolAction, expand};
use crate::hooks::{Event, Firing};
use crate::machine::{Layout, RelPath};

pub const EFFORT: &str = "medium";

const PROMPT_ID: &str = "00000000-0000-4000-8000-000000000002";
const AGENT_ID: &str = "a0000000000000003";

/// What tells one session from another.
pub struct Identity {
    pub id: String,
    /// In HOME. The file exists only if a case seeds it.
    pub transcript: RelPath,
}

impl Identity {
    pub fn new(id: Option<&str>, layout: &Layout) -> Self {
        let id = id.map_or_else(|| session_of(layout), str::to_owned);
        let path = format!(
            ".claude/projects/{}/{}.jsonl",
            slug(&layout.project().to_string_lossy()),
            slug(&id)
        );
        Self { id, transcript: RelPath::parse(&path).unwrap_or_default() }
    }
}

/// `text` as Claude Code spells it in a file's name.
pub fn slug(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

pub fn build(
    firing: &Firing,
    session: &Identity,
    action: Option<&ToolAction>,
    layout: &Layout,
) -> Value {
    let event = firing.event;
    let transcript = session.transcript.under(layout.home());
    let mut payload = json!({"session_id": session.id, "transcript_path": transcript, "cwd": firing.cwd.under(layout.project())});
    let mut add = |fields: Value| merge(&mut payload, &fields);
    let is_stop = matches!(event, Event::Stop | Event::SubagentStop);
    if event.has_tool() || is_stop || event == Event::UserPromptSubmit {
        add(json!({"prompt_id": PROMPT_ID, "permission_mode": "default"}));
    }
    if event.has_tool() || is_stop {
        add(
            json!({"effort": {"level": EFFORT}, "model": "claude-opus-5-6", "context_window": {"context_window_size": 1_000_000}}),
        );
    }
    add(json!({"hook_event_name": event.name()}));
    if let Some(action) = action.filter(|_| event.has_tool()) {
        add(json!({"tool_name": action.call.tool, "tool_input": action.call.input}));
    }
    if event.has_tool() && event != Event::PERMISSION_REQUEST {
        // A gate may keep one record for each id, so a constant would hide its second run.
        add(json!({"tool_use_id": format!("toolu_{:020x}", RandomState::new().hash_one(0))}));
    }
    if is_stop {
        add(
            json!({"stop_hook_active": false, "last_assistant_message": "Done.", "background_tasks": [], "session_crons": []}),
        );
    }
    add(match event {
        Event::SessionStart => json!({"source": "startup"}),
        Event::UserPromptSubmit => {
            json!({"prompt": layout.expand(firing.prompt.as_deref().unwrap_or("Hello."))})
        }
        Event::PostToolUse => {
            json!({"tool_response": action.map_or(json!({}), ToolAction::response), "duration_ms": 1})
        }
        Event::PostToolUseFailure => {
            json!({"error": "Exit code 1", "is_interrupt": false, "duration_ms": 1})
        }
        Event::SubagentStop => {
            let own_transcript =
                transcript.with_extension("").join(format!("subagents/agent-{AGENT_ID}.jsonl"));
            json!({"agent_id": AGENT_ID, "agent_type": "general-purpose", "agent_transcript_path": own_transcript})
        }
        Event::PreToolUse | Event::Stop | Event::Other(_) => json!({}),
    });
    add(expand(&firing.payload.clone().into(), layout));
    payload
}

/// Lays `over` on `base`, object by object.
fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over.clone(),
    }
}

/// One id for the whole of a workspace, whose name is random. A hook that keeps state in `/tmp`
/// under its session's id must not meet that of another case or run.
fn session_of(layout: &Layout) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(layout.seed());
    format!("{:08x}-0000-4000-8000-{:012x}", hash >> 32, hash & 0xffff_ffff_ffff)
}
