//! The moments at which Claude Code runs hooks.

use std::fmt;

/// A hook event. Those with a variant of their own have a generated payload and known decisions.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Event {
    SessionStart,
    UserPromptSubmit,
    PreToolUse,
    PostToolUse,
    PostToolUseFailure,
    Stop,
    SubagentStop,
    Other(&'static str),
}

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
    (Event::Other("PermissionDenied"), Some("tool_name")),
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

impl Event {
    pub const PERMISSION_REQUEST: Self = Self::Other("PermissionRequest");

    pub fn named(name: &str) -> Option<Self> {
        EVENTS.iter().map(|(event, _)| *event).find(|event| event.name() == name)
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        EVENTS.iter().map(|(event, _)| event.name())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::SessionStart => "SessionStart",
            Self::UserPromptSubmit => "UserPromptSubmit",
            Self::PreToolUse => "PreToolUse",
            Self::PostToolUse => "PostToolUse",
            Self::PostToolUseFailure => "PostToolUseFailure",
            Self::Stop => "Stop",
            Self::SubagentStop => "SubagentStop",
            Self::Other(name) => name,
        }
    }

    /// The payload field that a matcher is compared with. With none, matchers are ignored.
    pub fn matched_field(self) -> Option<&'static str> {
        EVENTS.iter().find(|(event, _)| *event == self)?.1
    }

    pub fn has_tool(self) -> bool {
        self.matched_field() == Some("tool_name")
    }

    /// Whether its hooks guard permissions, so that one that cannot be read drops the whole plugin.
    pub fn is_guard(self) -> bool {
        self == Self::PreToolUse || self == Self::PERMISSION_REQUEST
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
