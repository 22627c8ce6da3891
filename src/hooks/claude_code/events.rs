//! The events that Claude Code has.

use super::tool::TOOLS;
use crate::hooks::Event;

/// Every event, with the field of its payload that a matcher is compared with.
const EVENTS: [(Event, Option<&str>); 31] = [
    (Event::SessionStart, Some("source")),
    (Event::UserPromptSubmit, None),
    (Event::PreToolUse, Some("tool_name")),
    (Event::PostToolUse, Some("tool_name")),
    (Event::PostToolUseFailure, Some("tool_name")),
    (Event::Stop, None),
    (Event::SubagentStop, Some("agent_type")),
    (Event::Other("ConfigChange"), Some("source")),
    (Event::Other("CwdChanged"), None),
    (Event::Other("DirectoryAdded"), Some("source")),
    (Event::Other("Elicitation"), Some("mcp_server_name")),
    (Event::Other("ElicitationResult"), Some("mcp_server_name")),
    (Event::Other("FileChanged"), Some("file_path")),
    (Event::Other("InstructionsLoaded"), Some("load_reason")),
    (Event::Other("MessageDisplay"), None),
    (Event::Other("Notification"), Some("notification_type")),
    (Event::PERMISSION_DENIED, Some("tool_name")),
    (Event::PERMISSION_REQUEST, Some("tool_name")),
    (Event::Other("PostCompact"), Some("trigger")),
    (Event::Other("PostToolBatch"), None),
    (Event::Other("PreCompact"), Some("trigger")),
    (Event::Other("SessionEnd"), Some("reason")),
    (Event::Other("Setup"), Some("trigger")),
    (Event::Other("StopFailure"), Some("error")),
    (Event::Other("SubagentStart"), Some("agent_type")),
    (Event::Other("TaskCompleted"), None),
    (Event::Other("TaskCreated"), None),
    (Event::Other("TeammateIdle"), None),
    (Event::Other("UserPromptExpansion"), Some("command_name")),
    (Event::Other("WorktreeCreate"), None),
    (Event::Other("WorktreeRemove"), None),
];

pub fn all() -> impl Iterator<Item = Event> {
    EVENTS.iter().map(|(event, _)| *event)
}

pub fn named(name: &str) -> Option<Event> {
    all().find(|event| event.name() == name)
}

pub fn names() -> impl Iterator<Item = &'static str> {
    all().map(Event::name)
}

/// The payload field that a matcher is compared with. With none, matchers are ignored.
pub fn matched_field(event: Event) -> Option<&'static str> {
    EVENTS.iter().find(|(known, _)| *known == event)?.1
}

/// The values that a matcher meets in `event`, where they are known.
pub fn matched_names(event: Event) -> &'static [&'static str] {
    match event {
        _ if event.has_tool() => &TOOLS,
        Event::SessionStart => &["startup", "resume", "clear", "compact", "fork"],
        _ => &[],
    }
}
