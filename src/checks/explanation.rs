//! A mismatch in words.

use std::fmt::Display;

use crate::base::diagnostic::{Label, Note, clip};

/// The most items of one kind that an explanation lists.
pub(super) const MOST_LISTED: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Explanation {
    pub message: String,
    pub notes: Vec<Note>,
    pub diff: Option<String>,
}

impl Explanation {
    pub(super) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub(super) fn note(mut self, label: Label, text: impl Display) -> Self {
        self.notes.push(label.note(clip(&text.to_string(), 2000)));
        self
    }

    pub(super) fn list(
        mut self,
        label: Label,
        items: impl IntoIterator<Item = impl Display>,
    ) -> Self {
        let mut items = items.into_iter();
        self = items
            .by_ref()
            .take(MOST_LISTED)
            .fold(self, |explanation, item| explanation.note(label, item));
        match items.count() {
            0 => self,
            more => self.note(label, format!("and {more} more")),
        }
    }

    pub(super) fn diff(self, diff: String) -> Self {
        Self { diff: Some(self.diff.unwrap_or_default() + &diff), ..self }
    }
}
