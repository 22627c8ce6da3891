//! What a sweep needs to know of a language in order to edit a file of it.

use crate::base::yaml::{Entries, Text, apply, keys};

#[apply(keys)]
pub struct Language {
    /// The endings of its files' names, without the dot.
    pub endings: Vec<Text>,
    /// What starts a comment that runs to the end of its line.
    pub line_comment: Option<Text>,
    /// What starts a comment of any length, and what ends it.
    pub block_comment: Vec<Text>,
    /// A regex for a string, or for anything else that is never edited inside.
    pub strings: Option<Text>,
    /// A regex for a word; `\w+` unless written.
    pub word: Option<Text>,
    /// Whether a line break outside brackets ends a statement.
    pub line_ends_statement: Option<bool>,
    /// What goes before a line break that does not.
    pub continuation: Option<Text>,
    /// The signs with which a line goes on from the one above, unless that has a semicolon.
    pub joins_line_above: Option<Text>,
    /// Whether an expression can be put in parentheses.
    pub parentheses: Option<bool>,
    /// Words that are no expression, in any letter case.
    pub keywords: Vec<Text>,
    /// Whether it has no code to lose: a line's start says what the line belongs to, and words may join.
    pub is_prose: Option<bool>,
    /// A line that stands on its own, and that no fix has a reason to remove.
    pub statement: Option<Text>,
    /// Ways to put something around an expression, by name.
    pub expression_edits: Entries<ExpressionEdit>,
    /// Ways to put something around a line, by name.
    pub line_edits: Entries<LineEdit>,
    /// Ways to nest a whole file, by name.
    pub nestings: Entries<Nesting>,
}

#[apply(keys)]
pub struct ExpressionEdit {
    pub before: Option<Text>,
    pub after: Option<Text>,
}

#[apply(keys)]
pub struct LineEdit {
    /// A line to put above it.
    pub above: Option<Text>,
    /// What goes after its indent.
    pub before: Option<Text>,
    /// What goes at its end.
    pub after: Option<Text>,
}

#[apply(keys)]
pub struct Nesting {
    pub head: Option<Text>,
    /// What goes before each line.
    pub indent: Text,
    /// What goes before the first line instead.
    pub first: Option<Text>,
    pub tail: Option<Text>,
}
