//! Codex's events, and its names for them.

use crate::agents::hooks::Event;

pub const TITLE: &str = "Codex";

/// Those that were observed.
pub const EVENTS: [Event; 7] = [
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PERMISSION_REQUEST,
    Event::PostToolUse,
    Event::Stop,
    Event::SESSION_END,
];

/// They are in Codex's schema, and were not run.
const OTHER_EVENTS: [&str; 7] = [
    "SubagentStart",
    "SubagentStop",
    "PreCompact",
    "PostCompact",
    "PreModelRequest",
    "PostModelRequest",
    "Interrupt",
];

pub fn event_called(name: &str) -> Option<Event> {
    EVENTS.into_iter().find(|event| event.name() == name)
}

pub fn is_known(name: &str) -> bool {
    OTHER_EVENTS.contains(&name) || event_called(name).is_some()
}

/// As in `pre_tool_use`.
pub fn snake_case(event: Event) -> String {
    let letter = |(at, letter): (usize, char)| {
        (at > 0 && letter.is_uppercase()).then_some('_').into_iter().chain(letter.to_lowercase())
    };
    event.name().char_indices().flat_map(letter).collect()
}
