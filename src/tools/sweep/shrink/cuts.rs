//! The ways in which a file can be made smaller. None knows a language.

use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::Regex;

/// Stretches of a text, in order, that are taken out together.
pub type Cut = Vec<Range<usize>>;

/// Every start is tried only in a text of at most so many lines or tokens.
const FEW: usize = 300;

/// What a text is divided into.
#[derive(Clone, Copy)]
pub enum Grain {
    /// From an unindented line after an empty one, up to the next such.
    Paragraphs,
    /// A line that is nested so deeply, with the lines that are indented under it.
    Blocks(usize),
    Lines,
    Tokens,
}

#[derive(Clone, Copy)]
pub enum CutKind {
    /// So many parts at a time.
    Runs(Grain, usize),
    /// The same, from every start.
    Windows(Grain, usize),
    /// A block's first line, and the indent of the rest.
    Headers,
    /// What is in brackets, or the brackets, or both.
    Brackets,
}

impl CutKind {
    /// Those at the end come first, since a use goes more easily than its definition.
    pub fn cuts(self, text: &[u8]) -> Vec<Cut> {
        match self {
            Self::Runs(grain, size) => grain.parts(text).rchunks(size).map(<[_]>::to_vec).collect(),
            Self::Windows(grain, size) => {
                let parts = grain.parts(text);
                parts
                    .windows(size)
                    .rev()
                    .map(<[_]>::to_vec)
                    .filter(|_| parts.len() <= FEW)
                    .collect()
            }
            Self::Headers => headers(text),
            Self::Brackets => brackets(text),
        }
    }
}

pub fn apply(text: &[u8], cut: &Cut) -> Vec<u8> {
    let (mut kept, mut from) = (Vec::new(), 0);
    for range in cut {
        kept.extend(&text[from..range.start]);
        from = range.end;
    }
    kept.extend(&text[from..]);
    kept
}

impl Grain {
    pub fn parts(self, text: &[u8]) -> Vec<Range<usize>> {
        let lines = lines(text);
        match self {
            Self::Lines => lines.into_iter().map(|line| line.range).collect(),
            Self::Tokens => tokens(text),
            Self::Paragraphs => {
                let paragraphs =
                    lines.chunk_by(|above, line| above.indent.is_some() || line.indent != Some(0));
                paragraphs.map(extent).collect()
            }
            Self::Blocks(depth) => blocks(&lines, depth).into_iter().map(extent).collect(),
        }
    }
}

struct Line {
    range: Range<usize>,
    /// `None` for an empty line.
    indent: Option<usize>,
    /// It starts with a closing bracket.
    closes: bool,
}

fn lines(text: &[u8]) -> Vec<Line> {
    let mut start = 0;
    let line = |line: &[u8]| {
        let indent = line.iter().position(|byte| !byte.is_ascii_whitespace());
        start += line.len();
        Line {
            range: start - line.len()..start,
            indent,
            closes: indent.is_some_and(|at| b")]}".contains(&line[at])),
        }
    };
    text.split_inclusive(|byte| *byte == b'\n').map(line).collect()
}

fn extent(lines: &[Line]) -> Range<usize> {
    lines[0].range.start..lines[lines.len() - 1].range.end
}

fn blocks(lines: &[Line], depth: usize) -> Vec<&[Line]> {
    let (mut found, mut rest) = (Vec::new(), lines);
    while let Some((head, below)) = rest.split_first() {
        let is_inside = |line: &&Line| {
            line.indent.is_none()
                || (head.indent.is_some()
                    && (line.indent > head.indent || (line.indent == head.indent && line.closes)))
        };
        let block;
        (block, rest) = rest.split_at(1 + below.iter().take_while(is_inside).count());
        match depth {
            0 => found.push(block),
            _ => found.extend(blocks(&block[1..], depth - 1)),
        }
    }
    found
}

fn headers(text: &[u8]) -> Vec<Cut> {
    let lines = lines(text);
    let nested = (0..)
        .map(|depth| blocks(&lines, depth))
        .take_while(|blocks| !blocks.is_empty() && lines.len() <= FEW);
    let without_header = |block: &[Line]| {
        let (head, body) = block.split_first()?;
        let own = head.indent?;
        let step =
            body.iter().find_map(|line| line.indent)?.checked_sub(own).filter(|step| *step > 0)?;
        let of_line = |line: &Line| match line.indent? {
            indent if indent == own => Some(line.range.clone()),
            indent => Some(line.range.start..line.range.start + step.min(indent)),
        };
        Some([head.range.clone()].into_iter().chain(body.iter().filter_map(of_line)).collect())
    };
    nested.flatten().filter_map(without_header).collect()
}

/// Each with the spaces after it. The file's last line end is none, as linters mind its loss.
fn tokens(text: &[u8]) -> Vec<Range<usize>> {
    static TOKEN: LazyLock<Option<Regex>> =
        LazyLock::new(|| Regex::new(r"(?:\w+|\r\n|(?s:.)|(?s-u:.))[ \t]*").ok());
    let body = text.strip_suffix(b"\r\n").or_else(|| text.strip_suffix(b"\n")).unwrap_or(text);
    TOKEN.iter().flat_map(|token| token.find_iter(body)).map(|token| token.range()).collect()
}

fn brackets(text: &[u8]) -> Vec<Cut> {
    let (mut open, mut cuts) = (Vec::new(), Vec::new());
    let tokens = tokens(text);
    for (index, token) in tokens.iter().enumerate().filter(|_| tokens.len() <= FEW) {
        if b"([{".contains(&text[token.start]) {
            open.push(index);
        } else if b")]}".contains(&text[token.start])
            && let Some(first) = open.pop()
        {
            let (opening, closing) = (tokens[first].clone(), token.start..token.start + 1);
            let called = tokens[first.saturating_sub(1)].start..opening.end;
            let (whole, inside) = (opening.start..closing.end, opening.end..closing.start);
            cuts.extend([
                vec![opening, closing.clone()],
                vec![called, closing],
                vec![inside],
                vec![whole],
            ]);
        }
    }
    cuts.reverse();
    cuts
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    fn results(kind: CutKind, text: &str) -> Vec<String> {
        let cuts = kind.cuts(text.as_bytes());
        cuts.iter().map(|cut| String::from_utf8(apply(text.as_bytes(), cut)).unwrap()).collect()
    }

    #[test]
    fn a_block_takes_its_body_and_its_closing_bracket() {
        let text = "a {\n  b\n  c\n}\nd\n";
        assert_eq!(
            results(CutKind::Runs(Grain::Blocks(0), 1), text),
            ["a {\n  b\n  c\n}\n", "d\n"]
        );
        assert_eq!(results(CutKind::Headers, text), ["b\nc\nd\n"]);
    }

    proptest! {
        #![proptest_config(seeded())]
        #[test]
        fn every_cut_lies_in_its_text_and_keeps_letters_whole(text in "[ a\\té({\\[\\]})\\r\\n]{0,40}") {
            let grains = [Grain::Paragraphs, Grain::Blocks(0), Grain::Blocks(1), Grain::Lines, Grain::Tokens];
            let kinds = grains.into_iter().flat_map(|grain| [CutKind::Runs(grain, 2), CutKind::Windows(grain, 3)]);
            for kind in kinds.chain([CutKind::Headers, CutKind::Brackets]) {
                prop_assert!(results(kind, &text).iter().all(|smaller| smaller.len() <= text.len()));
            }
        }
    }
}
