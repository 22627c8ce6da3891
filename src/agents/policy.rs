//! What an agent decides of a tool call, by its permission rules and its hooks together.

use derive_more::Display;

use super::hooks::ToolRequest;
use crate::base::yaml::{apply, words};
use crate::workspace::Attempt;

/// From the most lenient to the strictest.
#[apply(words)]
#[derive(PartialOrd, Display)]
#[display(rename_all = "lowercase")]
pub enum Decision {
    Runs,
    Asks,
    Refused,
}

/// Claude Code's permission modes, but for `auto`, in which a model decides.
pub const MODES: [&str; 5] = ["default", "acceptEdits", "plan", "dontAsk", "bypassPermissions"];

#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub call: &'a ToolRequest,
    /// One of [`MODES`], in place of that of the settings.
    pub mode: Option<&'static str>,
}

/// What a process must be started with.
#[derive(Clone, Copy, PartialEq)]
pub struct SessionKind {
    pub mode: Option<&'static str>,
    pub fetches: bool,
}

#[derive(Clone, Debug)]
pub struct Answer {
    pub decision: Decision,
    /// What the model is told of a refusal, or the user of a question.
    pub reason: String,
    /// What decided it, as far as the agent tells.
    pub causes: Vec<String>,
    pub is_a_hooks: bool,
    /// Whether it came to the hooks that answer in the user's place.
    pub asked_hooks: bool,
    /// What the hooks were refused meanwhile.
    pub attempts: Vec<Attempt>,
}

impl Decision {
    /// What follows "the call".
    pub fn as_verb(self) -> &'static str {
        match self {
            Self::Runs => "runs",
            Self::Asks => "needs the user's approval",
            Self::Refused => "is refused",
        }
    }
}

impl Question<'_> {
    pub fn session_kind(&self) -> SessionKind {
        SessionKind { mode: self.mode, fetches: self.call.tool == "WebFetch" }
    }
}
