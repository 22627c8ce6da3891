//! The ways in which Claude Code alone refuses or loses a hook's answer.

use crate::agents::hooks::Event;
use crate::base::diagnostic::code_list;

#[derive(Clone, Debug, PartialEq, derive_more::Display)]
pub enum Mistake {
    #[display("its JSON is refused whole: {_0}")]
    Schema(String),
    #[display("its JSON is refused whole: `hookEventName` must be \"{_0}\"")]
    WrongEvent(Event),
    #[display(
        "its decision is read as plain text: print one JSON object on stdout, with nothing around it"
    )]
    JsonAmidText,
    #[display("its JSON is on stderr, where it is not read: print it on stdout")]
    JsonOnStderr,
    #[display(
        "`{_0}` belongs inside `hookSpecificOutput`, with `hookEventName`; at the top it is ignored"
    )]
    BelongsInside(&'static str),
    #[display("`{_0}` belongs at the top level; inside `hookSpecificOutput` it is ignored")]
    BelongsAtTop(&'static str),
    #[display("{_0} has no effect on {_1}{}", if *_1 == Event::PERMISSION_REQUEST { HEEDS_ONLY } else { "" })]
    Ignored(&'static str, Event),
    #[display(
        "it is `async`, so nothing waits for its decision or its failure; remove `async` to block"
    )]
    Async,
    #[display(
        "exit 2 does not block {_0} when stderr says \"No such file\" or \"can't open\": it is taken for a missing script; check the script's path, or reword the reason"
    )]
    TakenForMissingScript(Event),
    #[display(
        "`updatedInput` replaces the whole input and lacks a proper {}, so the call is refused",
        code_list(_0)
    )]
    PartialInput(Vec<&'static str>),
    #[display(
        "its server answered with text, which is dropped; answer with a JSON object or nothing"
    )]
    TextFromServer,
    #[display("it prints no path, so there is no worktree")]
    NoPath,
    #[display("SessionEnd hooks are cancelled after {}; only the `timeout` of a hook in the settings extends that", humantime::format_duration(*_0))]
    OutlivesSession(std::time::Duration),
}

const HEEDS_ONLY: &str = "; it heeds only `hookSpecificOutput.decision.behavior`";

impl Mistake {
    /// Whether Claude Code counts the hook as failed for it.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Schema(_) | Self::WrongEvent(_) | Self::TextFromServer)
    }
}
