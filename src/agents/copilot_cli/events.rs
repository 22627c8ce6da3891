//! Copilot CLI's events, and its names for them.

use crate::agents::hooks::{Event, Hook};

pub const TITLE: &str = "Copilot CLI";

/// Those that were observed.
pub const EVENTS: [Event; 7] = [
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PostToolUse,
    Event::PostToolUseFailure,
    Event::Stop,
    Event::SESSION_END,
];

/// How an event's name is written picks the payload that its hooks get, and the answers that count.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Native,
    Claude,
}

impl Spelling {
    pub fn of(hook: &Hook) -> Self {
        if hook.written_event == hook.event.name() { Self::Claude } else { Self::Native }
    }
}

/// What Copilot CLI itself calls the event.
pub fn native_name(event: Event) -> &'static str {
    match event {
        Event::SessionStart => "sessionStart",
        Event::UserPromptSubmit => "userPromptSubmitted",
        Event::PreToolUse => "preToolUse",
        Event::PostToolUse => "postToolUse",
        Event::PostToolUseFailure => "postToolUseFailure",
        Event::Stop => "agentStop",
        Event::SESSION_END => "sessionEnd",
        other => other.name(),
    }
}

/// They are documented, and were not run.
const OTHER_EVENTS: [&str; 6] = [
    "permissionRequest",
    "subagentStart",
    "subagentStop",
    "preCompact",
    "errorOccurred",
    "notification",
];

pub fn event_called(name: &str) -> Option<Event> {
    EVENTS.into_iter().find(|event| [event.name(), native_name(*event)].contains(&name))
}

pub fn is_known(name: &str) -> bool {
    OTHER_EVENTS.iter().any(|known| known.eq_ignore_ascii_case(name))
        || event_called(name).is_some()
}
