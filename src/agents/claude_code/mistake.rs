//! The ways in which Claude Code alone refuses or loses a hook's answer.

use std::fmt;

use crate::agents::hooks::Event;
use crate::base::diagnostic::code_list;

#[derive(Clone, Debug, PartialEq)]
pub enum Mistake {
    /// The JSON is refused whole, for this reason.
    Schema(String),
    WrongEvent(Event),
    JsonAmidText,
    JsonOnStderr,
    BelongsInside(&'static str),
    BelongsAtTop(&'static str),

    /// The event takes no notice of this.
    Ignored(&'static str, Event),
    Async,
    TakenForMissingScript(Event),

    PartialInput(Vec<&'static str>),

    TextFromServer,
    NoPath,
    OutlivesSession(std::time::Duration),
}

impl Mistake {
    /// Whether Claude Code counts the hook as failed for it.
    pub fn is_failure(&self) -> bool {
        matches!(self, Self::Schema(_) | Self::WrongEvent(_) | Self::TextFromServer)
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::TextFromServer => f.write_str("its server answered with text, which is dropped; answer with a JSON object or nothing"),
            Self::NoPath => f.write_str("it prints no path, so there is no worktree"),
            Self::OutlivesSession(limit) => write!(
                f,
                "SessionEnd hooks are cancelled after {}; only the `timeout` of a hook in the settings extends that",
                humantime::format_duration(*limit)
            ),
            Self::Ignored(what, Event::PERMISSION_REQUEST) => write!(
                f,
                "{what} has no effect on PermissionRequest; it heeds only `hookSpecificOutput.decision.behavior`"
            ),
            Self::Schema(why) => write!(f, "its JSON is refused whole: {why}"),
            Self::WrongEvent(event) => {
                write!(f, "its JSON is refused whole: `hookEventName` must be \"{event}\"")
            }
            Self::JsonAmidText => f.write_str(
                "its decision is read as plain text: print one JSON object on stdout, with \
                 nothing around it",
            ),
            Self::JsonOnStderr => {
                f.write_str("its JSON is on stderr, where it is not read: print it on stdout")
            }
            Self::BelongsInside(key) => write!(
                f,
                "`{key}` belongs inside `hookSpecificOutput`, with `hookEventName`; at the \
                 top it is ignored"
            ),
            Self::BelongsAtTop(key) => write!(
                f,
                "`{key}` belongs at the top level; inside `hookSpecificOutput` it is ignored"
            ),
            Self::Ignored(what, event) => write!(f, "{what} has no effect on {event}"),
            Self::Async => f.write_str(
                "it is `async`, so nothing waits for its decision or its failure; remove `async` to block",
            ),
            Self::TakenForMissingScript(event) => write!(
                f,
                "exit 2 does not block {event} when stderr says \"No such file\" or \"can't \
                 open\": it is taken for a missing script; check the script's path, or reword \
                 the reason"
            ),
            Self::PartialInput(keys) => write!(
                f,
                "`updatedInput` replaces the whole input and lacks a proper {}, so the call is refused",
                code_list(keys)
            ),
            }
    }
}
