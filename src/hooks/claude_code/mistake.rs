//! The ways in which Claude Code refuses or loses a hook's answer.

use std::fmt;

use crate::base::diagnostic::code_list;
use crate::hooks::Event;
use crate::workspace::Ending;

#[derive(Clone, Debug, PartialEq)]
pub enum Mistake {
    /// It was killed or timed out.
    Died(Ending),
    Unstarted(String),
    Exit(u8),
    BrokenJson(String),
    /// The JSON is refused whole, for this reason.
    Schema(String),
    WrongEvent(Event),
    JsonAmidText,
    JsonOnStderr,
    BelongsInside(&'static str),
    BelongsAtTop(&'static str),
    /// A key as it is written, and as it should be.
    Misspelt(String, &'static str),
    /// The event takes no notice of this.
    Ignored(&'static str, Event),
    Async,
    TakenForMissingScript(Event),
    MissingScript,
    PartialInput(Vec<&'static str>),
    /// The profile asks for silence, and this broke it.
    NotSilent(&'static str),
    TextFromServer,
    NoPath,
    OutlivesSession(std::time::Duration),
}

impl Mistake {
    /// Whether Claude Code sees that the hook failed, which is what `onFailure` is about.
    pub fn is_failure(&self) -> bool {
        matches!(
            self,
            Self::Died(_)
                | Self::Unstarted(_)
                | Self::Exit(_)
                | Self::BrokenJson(_)
                | Self::Schema(_)
                | Self::WrongEvent(_)
                | Self::TextFromServer
        )
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Died(ending) => {
                write!(f, "it {ending}, so its answer is dropped and the agent carries on")
            }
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
            Self::Unstarted(why) if !why.starts_with("cannot start") => write!(f, "{why}, so the agent carries on without it"),
            Self::Unstarted(why) => {
                write!(f, "{why}; with `args`, `command` is one program and no shell runs it")
            }
            Self::Exit(126) => {
                f.write_str("exit 126 does not block: the script is not executable; `chmod +x` it")
            }
            Self::Exit(127) => f.write_str(
                "exit 127 does not block: the shell found no such command; check the path, \
                 and that any \"${CLAUDE_PLUGIN_ROOT}\" in it is in double quotes",
            ),
            Self::Exit(code) => write!(
                f,
                "exit {code} does not block: exit 2 does. If no block was meant, it crashed"
            ),
            Self::BrokenJson(why) => write!(
                f,
                "its JSON does not parse ({why}), so it is dropped; print one JSON object"
            ),
            Self::Schema(why) => write!(f, "its JSON is refused whole: {why}"),
            Self::WrongEvent(event) => {
                write!(f, "its JSON is refused whole: `hookEventName` must be \"{event}\"")
            }
            Self::Misspelt(key, proper) => write!(f, "its `{key}` is ignored; write `{proper}`"),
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
            Self::MissingScript => f.write_str(
                "it blocks only because its script is missing; check the path, and that any \
                 \"${CLAUDE_PLUGIN_ROOT}\" in it is in double quotes",
            ),
            Self::PartialInput(keys) => write!(
                f,
                "`updatedInput` replaces the whole input and lacks a proper {}, so the call is refused",
                code_list(keys)
            ),
            Self::NotSilent(what) => {
                write!(f, "the profile asks for silence unless it blocks, and it gave {what}")
            }
        }
    }
}
