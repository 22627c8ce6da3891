//! The JSON that a hook reads from stdin, shaped as Claude Code 2.1.358 sends it.

use std::hash::{BuildHasher, RandomState};

use serde_json::{Value, json};

use super::events;
use super::events::Common;
use super::tool::response;
use crate::agents::hooks::{Event, Scene, ToolAction, expand, merge};
use crate::workspace::{Layout, RelPath};

pub const EFFORT: &str = "medium";

pub const MODEL: &str = "claude-opus-5-6";
const PROMPT_ID: &str = "00000000-0000-4000-8000-000000000002";
const AGENT_ID: &str = "a0000000000000003";

const COMMON_KEYS: &str = "session_id transcript_path cwd hook_event_name prompt_id permission_mode \
    effort model context_window agent_id agent_type";

/// The keys that the payload of `event` is known to have.
pub fn keys(event: Event) -> Vec<&'static str> {
    let row = events::row(event);
    let of_tools = if event.has_tool() { "tool_name tool_input tool_use_id" } else { "" };
    let own = row.payload.keys().chain(&row.sometimes).map(String::as_str);
    [COMMON_KEYS, of_tools].into_iter().flat_map(str::split_whitespace).chain(own).collect()
}

/// What tells one session from another.
pub struct Identity {
    pub id: String,
    /// In HOME. The file exists only if a case seeds it.
    pub transcript: RelPath,
}

impl Identity {
    pub fn of(scene: &Scene<'_>) -> Self {
        Self::new(scene.session.clone(), scene.layout())
    }

    pub fn new(id: String, layout: &Layout) -> Self {
        let path = format!(
            ".claude/projects/{}/{}.jsonl",
            slug(&layout.project().to_string_lossy()),
            slug(&id)
        );
        Self { id, transcript: RelPath::parse(&path).unwrap_or_default() }
    }

    /// The transcript of the session's one subagent.
    pub fn of_subagent(&self) -> RelPath {
        let session = self.transcript.to_string();
        let path =
            format!("{}/subagents/agent-{AGENT_ID}.jsonl", session.trim_end_matches(".jsonl"));
        RelPath::parse(&path).unwrap_or_default()
    }
}

/// `text` as Claude Code spells it in a file's name.
pub fn slug(text: &str) -> String {
    text.replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

pub fn build(scene: &Scene<'_>) -> Value {
    let (firing, layout, action) = (scene.firing, scene.layout(), scene.action.as_ref());
    let (event, session) = (firing.event, Identity::of(scene));
    let transcript = session.transcript.under(layout.home());
    let mut payload = json!({"session_id": session.id, "transcript_path": transcript, "cwd": firing.cwd.under(layout.project())});
    let mut add = |fields: Value| merge(&mut payload, &fields);
    let row = events::row(event);
    if row.common >= Common::Prompt {
        add(json!({"prompt_id": PROMPT_ID}));
    }
    if row.common >= Common::Turn {
        add(json!({"permission_mode": "default"}));
    }
    if row.common >= Common::Model {
        add(
            json!({"effort": {"level": EFFORT}, "model": MODEL, "context_window": {"context_window_size": 1_000_000}}),
        );
    }
    if firing.subagent.is_some() || event == Event::SubagentStop || event == Event::SUBAGENT_START {
        let kind = firing.subagent.as_deref().unwrap_or("general-purpose");
        add(json!({"agent_id": AGENT_ID, "agent_type": kind}));
    }
    add(json!({"hook_event_name": event.name()}));
    if let Some(action) = action.filter(|_| event.has_tool()) {
        add(json!({"tool_name": action.call.tool, "tool_input": action.call.input}));
    }
    let call_id = format!("toolu_{:020x}", RandomState::new().hash_one(0));
    if event.has_tool() && event != Event::PERMISSION_REQUEST {
        add(json!({"tool_use_id": call_id}));
    }
    add(expand(&row.payload.clone().into(), layout));
    if let Some(words) = firing.last_words().filter(|_| event.is_stop()) {
        add(json!({"last_assistant_message": layout.expand(words)}));
    }
    if let Some(prompt) = &firing.prompt {
        add(of_prompt(event, &layout.expand(prompt)));
    }
    match (event, action) {
        (Event::PostToolUse, Some(action)) => add(json!({"tool_response": response(action)})),
        (Event::POST_TOOL_BATCH, Some(ToolAction { sent, .. })) => add(json!({"tool_calls": [
            {"tool_name": sent.tool, "tool_input": sent.input, "tool_use_id": call_id, "tool_response": ""},
        ]})),
        (Event::SubagentStop, _) => {
            add(json!({"agent_transcript_path": session.of_subagent().under(layout.home())}));
        }
        _ => {}
    }
    add(expand(&firing.payload.clone().into(), layout));
    payload
}

fn of_prompt(event: Event, prompt: &str) -> Value {
    let Some(command) = prompt.strip_prefix('/').filter(|_| event == Event::PROMPT_EXPANSION)
    else {
        return json!({"prompt": prompt});
    };
    let (name, args) = command.split_once(' ').unwrap_or((command, ""));
    let source = if name.contains(':') { "plugin" } else { "projectSettings" };
    json!({"prompt": prompt, "command_name": name, "command_args": args, "command_source": source})
}
