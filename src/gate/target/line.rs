//! One line of a file, indexed so that many findings in it cost little.

use std::cell::OnceCell;

use crate::gate::spec::reading::{LineEnds, Unit};

pub fn width(c: char, unit: Unit) -> usize {
    match unit {
        Unit::Characters => 1,
        Unit::Utf16 => c.len_utf16(),
        Unit::Bytes => c.len_utf8(),
    }
}

pub struct Line {
    text: String,
    /// Where each character starts, and where the line ends: in bytes, and in UTF-16 units.
    starts: OnceCell<Vec<(usize, usize)>>,
}

impl Line {
    pub fn new(text: &str) -> Self {
        Self { text: text.to_owned(), starts: OnceCell::new() }
    }

    /// How many characters it takes to cover `offset`. Past the end, each unit is one more.
    pub fn characters(&self, offset: usize, unit: Unit) -> usize {
        let in_unit =
            |&(bytes, utf16): &(usize, usize)| if unit == Unit::Bytes { bytes } else { utf16 };
        if unit == Unit::Characters {
            return offset;
        }
        let starts = self.starts();
        match starts.last().map(in_unit).and_then(|end| offset.checked_sub(end)) {
            Some(beyond) => beyond.saturating_add(starts.len() - 1),
            None => starts.partition_point(|start| in_unit(start) < offset),
        }
    }

    /// The text from the character `start` to just before `end`, counted from 0.
    pub fn between(&self, start: usize, end: usize) -> &str {
        let byte = |character: usize| {
            self.starts().get(character).map_or(self.text.len(), |(bytes, _)| *bytes)
        };
        self.text.get(byte(start)..byte(end)).unwrap_or_default()
    }

    /// Its length, with its ending.
    pub fn width(&self, unit: Unit) -> usize {
        match unit {
            Unit::Characters => self.starts().len() - 1,
            Unit::Utf16 => self.starts().last().map_or(0, |(_, utf16)| *utf16),
            Unit::Bytes => self.text.len(),
        }
    }

    pub fn is_ascii(&self) -> bool {
        self.starts().len() > self.text.len()
    }

    fn starts(&self) -> &[(usize, usize)] {
        self.starts.get_or_init(|| {
            let ends = self.text.chars().scan((0, 0), |(bytes, utf16), c| {
                (*bytes, *utf16) = (*bytes + c.len_utf8(), *utf16 + c.len_utf16());
                Some((*bytes, *utf16))
            });
            [(0, 0)].into_iter().chain(ends).collect()
        })
    }
}

/// The lines of `text` with their endings, as the tool counts them.
pub fn lines(text: &str, ends: Option<LineEnds>) -> Vec<Line> {
    let (mut lines, mut start) = (Vec::new(), 0);
    for (at, end) in text.match_indices(['\n', '\r', '\u{2028}', '\u{2029}']) {
        let is_end = match end {
            "\n" => true,
            "\r" => ends.is_some() && !text[at..].starts_with("\r\n"),
            _ => matches!(ends, Some(LineEnds::Javascript)),
        };
        if is_end {
            lines.push(Line::new(&text[start..at + end.len()]));
            start = at + end.len();
        }
    }
    lines.extend((start < text.len()).then(|| Line::new(&text[start..])));
    lines
}
