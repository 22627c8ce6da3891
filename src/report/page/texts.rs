//! The page's texts. Each is stored once, and where they are too much, all long ones are cut alike.

use std::borrow::Cow;

use indexmap::IndexSet;
use serde::Serialize;

use crate::base::diagnostic::printable;
use crate::report::budget::{excerpt, weight};

/// What a text is for. Each kind has room of its own, so a flood of one cannot crowd out another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A name or a command, which is of no use in part.
    Whole,
    /// What a case gave and asserted.
    Premise,
    /// What explains a cell that did not pass.
    Failure,
    /// What a command printed in a cell that passed.
    Output,
}

impl Kind {
    /// The bytes for all texts of the kind, and the least and the most that one of them keeps.
    fn room(self) -> (usize, usize, usize) {
        match self {
            Self::Whole => (usize::MAX, usize::MAX, usize::MAX),
            Self::Premise => (3 << 20, 200, 4 << 10),
            Self::Failure => (3 << 20, 200, 64 << 10),
            Self::Output => (1 << 20, 0, 64 << 10),
        }
    }
}

/// A text's place in the page's list of them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
pub struct Text(usize);

#[derive(Default)]
pub struct Texts<'a>(IndexSet<(Kind, Cow<'a, str>)>);

impl<'a> Texts<'a> {
    pub fn add(&mut self, kind: Kind, text: impl Into<Cow<'a, str>>) -> Text {
        Text(self.0.insert_full((kind, text.into())).0)
    }

    /// The same, or `None` for an empty text.
    pub fn add_some(&mut self, kind: Kind, text: impl Into<Cow<'a, str>>) -> Option<Text> {
        Some(text.into()).filter(|text| !text.is_empty()).map(|text| self.add(kind, text))
    }

    pub fn into_list(self) -> Vec<String> {
        let kinds = [Kind::Whole, Kind::Premise, Kind::Failure, Kind::Output];
        let shares = kinds.map(|kind| self.share_of(kind));
        let cut = |(kind, text): (Kind, Cow<'_, str>)| {
            let (text, share) = (printable(&text), shares[kind as usize]);
            let limit = share.saturating_mul(text.len()) / weight(&text).max(1);
            excerpt(&text, limit, "run this case alone to see them")
        };
        self.0.into_iter().map(cut).collect()
    }

    /// The most that each text of `kind` may weigh. What the short ones leave goes to the long ones.
    fn share_of(&self, kind: Kind) -> usize {
        let (mut left, least, most) = kind.room();
        let own = self.0.iter().filter(|(own, _)| *own == kind);
        let mut weights = Vec::from_iter(own.map(|(_, text)| weight(&printable(text))));
        weights.sort_unstable();
        for (index, weight) in weights.iter().enumerate() {
            let share = left / (weights.len() - index);
            if *weight > share {
                return share.clamp(least, most);
            }
            left -= weight;
        }
        most
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_text_keeps_as_much_as_the_first_and_a_short_one_stays_whole() {
        let mut texts = Texts::default();
        for index in 1_000..5_000 {
            texts.add(Kind::Premise, format!("{index}{}", "x".repeat(1_900)));
        }
        texts.add(Kind::Premise, "short");
        let list = texts.into_list();
        assert_eq!([list[0].len(), list[4_000].len()], [list[3_999].len(), 5]);
        assert!((500..1_000).contains(&list[0].len()), "{}", list[0]);
    }
}
