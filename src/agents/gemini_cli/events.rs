//! Gemini CLI's events, and its names for them.

use crate::agents::hooks::Event;

pub const TITLE: &str = "Gemini CLI";

/// Those that were observed.
pub const EVENTS: [Event; 6] = [
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PostToolUse,
    Event::Stop,
    Event::SESSION_END,
];

/// What Gemini CLI calls the event.
pub fn name_of(event: Event) -> &'static str {
    match event {
        Event::UserPromptSubmit => "BeforeAgent",
        Event::PreToolUse => "BeforeTool",
        Event::PostToolUse => "AfterTool",
        Event::Stop => "AfterAgent",
        other => other.name(),
    }
}

/// They are in Gemini CLI's source, and were not run.
const OTHER_EVENTS: [&str; 5] =
    ["BeforeModel", "AfterModel", "BeforeToolSelection", "PreCompress", "Notification"];

pub fn event_called(name: &str) -> Option<Event> {
    EVENTS.into_iter().find(|event| name_of(*event) == name)
}

pub fn is_known(name: &str) -> bool {
    OTHER_EVENTS.contains(&name) || event_called(name).is_some()
}
