//! A problem in a file, and a collection of them.

use std::fmt::Display;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Label, Note, Placed, Span, clip, suggestion};

/// Something wrong, where it is, and what to do about it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Diagnostic {
    /// What is wrong.
    pub message: String,
    /// Where it is written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub at: Option<Box<Excerpt>>,
    /// Further facts and advice, each starting with a label such as `help:`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<String>")]
    pub notes: Vec<Note>,
}

impl Diagnostic {
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), ..Self::default() }
    }

    pub fn at(span: &Span, message: impl Into<String>) -> Self {
        Self::maybe_at(Some(span), message)
    }

    pub fn maybe_at(span: Option<&Span>, message: impl Into<String>) -> Self {
        Self { at: span.map(|span| Box::new(Excerpt::of(span))), ..Self::new(message) }
    }

    /// Says that something cannot be done with a file, such as "read" or "write to".
    pub fn cannot(verb: &str, path: &Path, why: impl Display) -> Self {
        Self::new(format!("cannot {verb} {}: {why}", path.display()))
    }

    pub fn help(self, help: impl AsRef<str>) -> Self {
        self.note(Label::Help, help.as_ref())
    }

    pub fn note(mut self, label: Label, text: impl Into<String>) -> Self {
        self.notes.push(label.note(text));
        self
    }
}

/// One line of a file with a part marked. It stands alone, so a stored report can show it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Excerpt {
    /// The file, as it was named on the command line.
    pub file: String,
    /// The line, from 1.
    pub line: usize,
    /// The first marked character, from 1.
    pub column: usize,
    /// How many characters are marked.
    pub width: usize,
    /// The line's text, cut if it is very long.
    pub text: String,
}

impl Excerpt {
    const LONGEST_LINE: usize = 400;

    pub fn of(span: &Span) -> Self {
        let source = span.source();
        let first_line = |text| clip(str::lines(text).next().unwrap_or(""), Self::LONGEST_LINE);
        Self {
            file: source.path().display().to_string(),
            line: span.line(),
            column: span.column(),
            width: first_line(span.text()).chars().count(),
            text: first_line(&source.text()[source.line_start(span.line())..]).into_owned(),
        }
    }
}

/// Gathers every problem of a file, so that one run shows them all.
#[derive(Debug, Default)]
pub struct Diagnostics {
    found: Vec<(Option<Span>, Diagnostic)>,
    left_out: usize,
}

impl Diagnostics {
    const MOST: usize = 100;

    /// Records a problem at `span`, with what to do about it.
    pub fn error(&mut self, at: &impl Placed, message: impl Into<String>, help: impl AsRef<str>) {
        let span = at.place();
        if self.found.len() >= Self::MOST {
            self.left_out += 1;
            return;
        }
        let diagnostic = Diagnostic::at(span, message).help(help);
        // An alias repeats its anchor's problems.
        if self.found.iter().all(|(_, known)| *known != diagnostic) {
            self.found.push((Some(span.clone()), diagnostic));
        }
    }

    /// Records that something is missing from `span`, unless a problem inside it, such as a
    /// misspelt key, already explains that.
    pub fn lacking(&mut self, at: &impl Placed, message: impl Into<String>, help: impl AsRef<str>) {
        let span = at.place();
        let mut known = self.found.iter().filter_map(|(at, _)| at.as_ref());
        if !known.any(|inner| span.contains(inner)) {
            self.error(span, message, help);
        }
    }

    /// Records that `name` is no known `kind` of thing, with the nearest that is.
    pub fn unknown<'k>(
        &mut self,
        kind: &str,
        at: &impl Placed,
        name: &str,
        known: impl IntoIterator<Item = &'k str>,
    ) {
        self.error(at, format!("unknown {kind} `{name}`"), suggestion(name, known));
    }

    pub fn push(&mut self, diagnostic: Diagnostic) {
        self.found.push((None, diagnostic));
    }

    /// The value of `result`, or `None` with its problem recorded.
    pub fn keep<T>(&mut self, result: Result<T, Diagnostic>) -> Option<T> {
        result.map_err(|diagnostic| self.push(diagnostic)).ok()
    }

    pub fn is_empty(&self) -> bool {
        self.found.is_empty()
    }

    /// `value` if nothing was recorded, else the problems in the order of the files.
    pub fn finish<T>(self, value: Option<T>) -> Result<T, Vec<Diagnostic>> {
        if let Some(value) = value.filter(|_| self.is_empty()) {
            return Ok(value);
        }
        let mut all: Vec<_> = self.found.into_iter().map(|(_, found)| found).collect();
        all.sort_by_key(|one| one.at.as_ref().map(|at| (at.file.clone(), at.line, at.column)));
        if self.left_out > 0 {
            all.push(Diagnostic::new(format!("{} more problems are not shown", self.left_out)));
        }
        Err(all)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::diagnostic::Source;

    #[test]
    fn a_gap_that_another_problem_explains_is_not_reported() {
        let source = Source::new("a", "check: {faling: 1}\nfix: {}");
        let mut problems = Diagnostics::default();
        problems.error(&source.span(8..14), "unknown key", "");
        problems.lacking(&source.span(7..18), "explained", "");
        problems.lacking(&source.span(24..26), "unexplained", "");
        let messages: Vec<_> =
            problems.finish(Some(())).unwrap_err().into_iter().map(|one| one.message).collect();
        assert_eq!(messages, ["unknown key", "unexplained"]);
    }
}
