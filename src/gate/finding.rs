//! A gate's findings, in one shape whatever the gate.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use derive_more::Display;
use litemap::LiteMap;
use parking_lot::Mutex;
use serde_json::Value;
use strum::{EnumIter, IntoEnumIterator, IntoStaticStr};

use super::MessageTest;
use crate::base::yaml::flow_scalar;

#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display, EnumIter, IntoStaticStr,
)]
#[display("{}", self.name())]
#[strum(serialize_all = "snake_case")]
pub enum Field {
    Rule,
    File,
    Line,
    Column,
    EndLine,
    EndColumn,
    Block,
    Quote,
    Message,
    Severity,
    Fails,
    Suggested,
    Replacement,
    /// A field that a profile adds, by its name.
    Further(&'static str),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FieldKind {
    Text,
    Number,
    Flag,
}

impl Field {
    /// What the gate offers to do about a finding. Only a check that asks gets it.
    pub const SUGGESTIONS: Self = Self::Further("suggestions");
    /// In a suggestion: the file's text once it is taken.
    pub const AFTER: Self = Self::Further("after");

    /// Those that no profile has to add.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::iter().filter(|field| !matches!(field, Self::Further(_)))
    }

    /// Each name is kept for the life of the process, so that a field can be copied like any other.
    pub fn further(name: &str) -> Self {
        static NAMES: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
        let mut names = NAMES.lock();
        let kept = names.get(name).copied().unwrap_or_else(|| String::from(name).leak());
        names.insert(kept);
        Self::Further(kept)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::all().find(|field| field.name() == name)
    }

    pub fn name(self) -> &'static str {
        if let Self::Further(name) = self { name } else { self.into() }
    }

    pub fn kind(self) -> FieldKind {
        match self {
            Self::Line | Self::Column | Self::EndLine | Self::EndColumn => FieldKind::Number,
            Self::Fails | Self::Suggested => FieldKind::Flag,
            _ => FieldKind::Text,
        }
    }
}

/// It is shown as it would be written in a case.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Display)]
pub enum FieldValue {
    #[display("{}", flow_scalar(_0))]
    Text(String),
    Number(usize),
    Flag(bool),
    #[display("[{}]", _0.iter().map(ToString::to_string).collect::<Vec<_>>().join(", "))]
    Suggestions(Box<[Finding]>),
    /// Only a matcher has one.
    Message(Box<MessageTest>),
}

/// The fields of one finding, or those that a matcher asks for. A tree would take three times the memory.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Finding(pub LiteMap<Field, FieldValue>);

impl Finding {
    pub fn text(&self, field: Field) -> Option<&str> {
        match self.0.get(&field)? {
            FieldValue::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.keys().filter_map(|field| self.text(*field))
    }

    #[must_use]
    pub fn with_texts(&self, change: impl Fn(&str) -> String) -> Self {
        let changed = |(field, value): (&Field, &FieldValue)| match value {
            FieldValue::Text(text) => (*field, FieldValue::Text(change(text))),
            other => (*field, other.clone()),
        };
        Self(self.0.iter().map(changed).collect())
    }

    pub fn number(&self, field: Field) -> Option<usize> {
        match self.0.get(&field)? {
            FieldValue::Number(number) => Some(*number),
            _ => None,
        }
    }

    pub fn tally(&self) -> Tally {
        if self.0.get(&Field::Fails) == Some(&FieldValue::Flag(false)) {
            Tally::Reporting
        } else {
            Tally::Failing
        }
    }

    /// The fields of `wanted` that this finding does not meet. A message is met by a part of it.
    pub fn differences<'a>(&'a self, wanted: &'a Self) -> impl Iterator<Item = Field> + 'a {
        let differs = |(field, value): &(&Field, &FieldValue)| match (field, value) {
            (Field::Message, FieldValue::Text(part)) => {
                !self.text(Field::Message).is_some_and(|message| message.contains(part))
            }
            (_, FieldValue::Message(test)) => {
                !self.text(**field).is_some_and(|message| test.holds(message))
            }
            (_, FieldValue::Suggestions(wanted)) => !self.suggests(wanted),
            _ => self.0.get(field) != Some(value),
        };
        wanted.0.iter().filter(differs).map(|(field, _)| *field)
    }

    /// Whether it has just these suggestions, in this order.
    fn suggests(&self, wanted: &[Self]) -> bool {
        let Some(FieldValue::Suggestions(own)) = self.0.get(&Field::SUGGESTIONS) else {
            return false;
        };
        own.len() == wanted.len() && own.iter().zip(wanted).all(|(own, wanted)| own.meets(wanted))
    }

    pub fn meets(&self, wanted: &Self) -> bool {
        self.differences(wanted).next().is_none()
    }
}

/// Written as a matcher, ready to paste into a case.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: Vec<_> =
            self.0.iter().map(|(field, value)| format!("{field}: {value}")).collect();
        write!(f, "{{{}}}", fields.join(", "))
    }
}

/// The two counts of a check.
#[derive(Clone, Copy, Debug, PartialEq, Display)]
#[display(rename_all = "lowercase")]
pub enum Tally {
    Failing,
    Reporting,
}

/// What one check reported.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    pub list: Vec<Finding>,
    /// The failing and the reporting count, where the report states them.
    pub stated: Option<(usize, usize)>,
    /// The rule that each other name stands for, as far as the findings tell.
    pub aliases: BTreeMap<String, String>,
    /// The raw report as JSON.
    pub document: Value,
    /// What the gate says of work that it could not do, by the sign of the profile that found it.
    pub diagnostics: Vec<Vec<String>>,
}

impl Findings {
    pub fn count(&self, tally: Tally) -> usize {
        match (self.stated, tally) {
            (Some((count, _)), Tally::Failing) | (Some((_, count)), Tally::Reporting) => count,
            (None, _) => self.of(tally).count(),
        }
    }

    pub fn of(&self, tally: Tally) -> impl Iterator<Item = &Finding> {
        self.list.iter().filter(move |finding| finding.tally() == tally)
    }
}
