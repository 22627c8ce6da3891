//! A further fact or a piece of advice under a problem.

use std::fmt;

use serde::{Deserialize, Serialize};

/// What kind of thing a note says.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum Label {
    Because,
    Called,
    Closest,
    Command,
    Expected,
    Extra,
    Flaky,
    Found,
    Help,
    Judge,
    Listed,
    Note,
    Output,
    Profile,
    Reason,
    Source,
    Trials,
}

impl Label {
    pub fn note(self, text: impl Into<String>) -> Note {
        Note { label: Some(self), text: text.into() }
    }
}

/// In JSON it is one string, `label: text`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
pub struct Note {
    /// `None` for a note of a stored report whose label this version does not know.
    pub label: Option<Label>,
    pub text: String,
}

impl fmt::Display for Note {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.label {
            Some(label) => write!(f, "{label}: {}", self.text),
            None => f.write_str(&self.text),
        }
    }
}

impl From<Note> for String {
    fn from(note: Note) -> Self {
        note.to_string()
    }
}

impl From<String> for Note {
    fn from(stored: String) -> Self {
        let labelled = stored
            .split_once(": ")
            .and_then(|(name, text)| Some(name.parse::<Label>().ok()?.note(text)));
        labelled.unwrap_or(Self { label: None, text: stored })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stored_note_keeps_its_text_whatever_its_label() {
        assert_eq!(Note::from("help: a: b".to_owned()), Label::Help.note("a: b"));
        for stored in ["help: a: b", "newer: c", "no label"] {
            assert_eq!(Note::from(stored.to_owned()).to_string(), stored);
        }
    }
}
