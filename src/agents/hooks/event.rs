//! The moments at which an agent runs hooks, by the names that cases use.

use derive_more::Display;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

/// A hook event. Those that most agents have, under some name, have a variant of their own.
#[derive(Clone, Copy, Debug, PartialEq, Display, EnumIter, IntoStaticStr)]
#[display("{}", self.name())]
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

    pub const POST_COMPACT: Self = Self::Other("PostCompact");
    pub const POST_TOOL_BATCH: Self = Self::Other("PostToolBatch");
    pub const PRE_COMPACT: Self = Self::Other("PreCompact");
    pub const SESSION_END: Self = Self::Other("SessionEnd");
    pub const SUBAGENT_START: Self = Self::Other("SubagentStart");
    pub const PROMPT_EXPANSION: Self = Self::Other("UserPromptExpansion");
    pub const FILE_CHANGED: Self = Self::Other("FileChanged");

    pub fn named(name: &'static str) -> Self {
        Self::iter().find(|event| event.name() == name).unwrap_or(Self::Other(name))
    }

    pub fn name(self) -> &'static str {
        if let Self::Other(name) = self { name } else { self.into() }
    }

    /// Whether it is about one tool call.
    pub fn has_tool(self) -> bool {
        self.is_guard()
            || [Self::PostToolUse, Self::PostToolUseFailure, Self::PERMISSION_DENIED]
                .contains(&self)
    }

    /// Whether it is about what the user has just typed.
    pub fn has_prompt(self) -> bool {
        self == Self::UserPromptSubmit || self == Self::PROMPT_EXPANSION
    }

    /// Whether it comes of what the model does.
    pub fn is_in_a_turn(self) -> bool {
        let others = ["PostToolBatch", "SubagentStart", "TaskCreated", "TaskCompleted"];
        (self.has_tool() && self != Self::PERMISSION_DENIED)
            || self.is_stop()
            || others.contains(&self.name())
    }

    pub fn is_stop(self) -> bool {
        matches!(self, Self::Stop | Self::SubagentStop)
    }

    /// Whether its hooks rule on a call before it is made.
    pub fn is_guard(self) -> bool {
        self == Self::PreToolUse || self == Self::PERMISSION_REQUEST
    }
}
