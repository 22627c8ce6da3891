//! The table of Claude Code's events: what each sends, matches and heeds.

use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::{Map, Value};

use super::KNOWN;
use crate::agents::hooks::Event;

static TABLE: LazyLock<IndexMap<String, Row>> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("events.yaml")).expect("the table is well formed")
});

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Row {
    #[serde(default)]
    pub matcher: Matched,
    /// The values that a matcher meets, where there are only a few.
    #[serde(default)]
    names: Vec<String>,
    pub common: Common,
    /// The event's own fields, with the values that they have unless a case gives others.
    #[serde(default)]
    pub payload: Map<String, Value>,
    /// Fields that it has only at times.
    #[serde(default)]
    pub sometimes: Vec<String>,
    #[serde(default)]
    pub answers: Answers,
    pub takes: Option<OwnAnswer>,
}

/// What a matcher is compared with.
#[derive(Debug, Default, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Matched {
    /// Matchers are ignored.
    #[default]
    Nothing,
    Unobserved,
    #[serde(untagged)]
    Field(String),
}

/// How many of the shared fields a payload has. Each level adds to the one before.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, PartialOrd)]
#[serde(rename_all = "kebab-case")]
pub enum Common {
    Session,
    Prompt,
    Turn,
    Model,
}

/// What comes of each kind of answer. `None` has not been observed.
#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Answers {
    /// Exit 2, or `decision: block`.
    pub block: Option<Consequence>,
    /// `continue: false`.
    pub halt: Option<Consequence>,
    /// A hook with `onFailure: block` that fails.
    pub failure: Option<Consequence>,
    /// Plain text on stdout.
    pub text: Option<Reach>,
    pub context: Option<Reach>,
    /// A `systemMessage`.
    pub message: Option<Reach>,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Consequence {
    Lost,
    /// The tool call is denied.
    Denies,
    /// What the user asked for is not done, and the user is told why.
    Drops,
    /// It is not done, and nobody is told why.
    Refuses,
    TellsModel,
    /// The agent may not stop.
    KeepsGoing,
    /// The whole run ends.
    Halts,
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum Reach {
    Nobody,
    Model,
    User,
}

/// An answer that only some events take.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq)]
#[serde(rename_all = "kebab-case")]
pub enum OwnAnswer {
    /// `permissionDecision: deny`, as a block.
    Denial,
    /// An elicitation's `action`.
    Action,
    /// The path of the new worktree, without which there is none.
    Path,
}

pub fn all() -> impl Iterator<Item = Event> {
    names().map(Event::named)
}

pub fn named(name: &str) -> Option<Event> {
    TABLE.get_key_value(name).map(|(name, _)| Event::named(name))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    TABLE.keys().map(String::as_str)
}

pub fn row(event: Event) -> &'static Row {
    &TABLE[event.name()]
}

/// The payload field that a matcher is compared with.
pub fn matched_field(event: Event) -> Option<&'static str> {
    match &row(event).matcher {
        Matched::Field(field) => Some(field),
        Matched::Nothing | Matched::Unobserved => None,
    }
}

/// The values that a matcher meets in `event`, where they are known.
pub fn matched_names(event: Event) -> Vec<&'static str> {
    if event.has_tool() {
        KNOWN.tools.clone()
    } else {
        row(event).names.iter().map(String::as_str).collect()
    }
}

#[cfg(test)]
mod manual {
    #[test]
    fn says_of_each_event_whether_it_was_observed() {
        let manual = include_str!("../../../docs/reference-hooks.md");
        let unobserved = manual.lines().find(|line| line.starts_with("No answer was")).unwrap();
        for event in super::all() {
            let is_observed = super::row(event).answers.block.is_some();
            let name = regex::Regex::new(&format!(r"\b{event}\b")).unwrap();
            assert!(name.is_match(manual), "{event} is missing");
            assert_eq!(name.is_match(unobserved), !is_observed, "{event}");
        }
        assert_eq!(super::all().count(), 35);
    }
}
