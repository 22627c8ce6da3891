//! The moments at which an agent runs hooks, by the names that cases use.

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

impl Event {
    pub const PERMISSION_DENIED: Self = Self::Other("PermissionDenied");
    pub const PERMISSION_REQUEST: Self = Self::Other("PermissionRequest");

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

    /// Whether it is about one tool call.
    pub fn has_tool(self) -> bool {
        self.is_guard()
            || [Self::PostToolUse, Self::PostToolUseFailure, Self::PERMISSION_DENIED]
                .contains(&self)
    }

    /// Whether its hooks rule on a call before it is made.
    pub fn is_guard(self) -> bool {
        self == Self::PreToolUse || self == Self::PERMISSION_REQUEST
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
