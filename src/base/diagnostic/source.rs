//! A file's text, and ranges of it.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use derive_more::Deref;

/// The decoded text of one file, with line feeds for line ends.
#[derive(Debug)]
pub struct Source {
    path: PathBuf,
    text: String,
    line_starts: OnceLock<Vec<usize>>,
}

impl Source {
    pub fn new(path: impl Into<PathBuf>, text: impl Into<String>) -> Arc<Self> {
        Arc::new(Self { path: path.into(), text: text.into(), line_starts: OnceLock::new() })
    }

    /// The path as the user gave it, which is also how messages name the file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The span of `range`, moved onto character boundaries inside the text.
    pub fn span(self: &Arc<Self>, range: Range<usize>) -> Span {
        let start = self.text.floor_char_boundary(range.start);
        let end = self.text.floor_char_boundary(range.end).max(start);
        Span { source: Arc::clone(self), range: start..end }
    }

    /// The offset at which the 1-based `line` starts, or the end of the text.
    pub fn line_start(&self, line: usize) -> usize {
        let start = self.line_starts().get(line.saturating_sub(1));
        start.copied().unwrap_or(self.text.len())
    }

    fn line_starts(&self) -> &[usize] {
        self.line_starts.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', self.text.as_bytes()).map(|at| at + 1);
            std::iter::once(0).chain(later).collect()
        })
    }
}

/// A range of a [`Source`], always on character boundaries.
#[derive(Clone)]
pub struct Span {
    source: Arc<Source>,
    range: Range<usize>,
}

impl Span {
    pub fn source(&self) -> &Arc<Source> {
        &self.source
    }

    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    pub fn text(&self) -> &str {
        &self.source.text[self.range()]
    }

    /// The line on which the span starts, from 1.
    pub fn line(&self) -> usize {
        let starts = self.source.line_starts();
        starts.partition_point(|&start| start <= self.range.start)
    }

    /// The character at which the span starts in its line, from 1.
    pub fn column(&self) -> usize {
        let before = self.source.line_start(self.line())..self.range.start;
        self.source.text[before].chars().count() + 1
    }

    pub fn contains(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source)
            && self.range.start <= other.range.start
            && other.range.end <= self.range.end
    }

    /// Whether `other` is the same place, in this reading of the file or in another.
    pub fn is_at(&self, other: &Self) -> bool {
        self.source.path == other.source.path && self.range == other.range
    }

    /// The folder of the file, against which paths written in it are resolved.
    pub fn folder(&self) -> &Path {
        self.source.path.parent().unwrap_or(Path::new(""))
    }

    pub fn wrap<T>(&self, value: T) -> Spanned<T> {
        Spanned { value, span: self.clone() }
    }
}

impl PartialEq for Span {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.source, &other.source) && self.range == other.range
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.path.display(), self.line())
    }
}

impl fmt::Debug for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}:{}", self.column())
    }
}

/// A value and where it was written.
#[derive(Clone, Debug, Deref)]
pub struct Spanned<T> {
    #[deref]
    pub value: T,
    pub span: Span,
}

/// Whatever is written somewhere.
pub trait Placed {
    fn place(&self) -> &Span;
}

impl Placed for Span {
    fn place(&self) -> &Span {
        self
    }
}

impl<T> Placed for Spanned<T> {
    fn place(&self) -> &Span {
        &self.span
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positions_count_characters_from_one() {
        let span = Source::new("a", "one\né😀x\n").span(10..11);
        assert_eq!((span.line(), span.column(), span.text()), (2, 3, "x"));
    }

    #[test]
    fn a_range_outside_the_text_or_inside_a_character_is_mended() {
        let source = Source::new("a", "é");
        assert_eq!(source.span(1..9).text(), "é");
        assert_eq!(source.span(7..9).text(), "");
    }
}
