//! What a text or a file must be like.

use regex::Regex;

use crate::base::diagnostic::Spanned;
use crate::workspace::{ChangeKind, Content, Secrets, TreePath};

#[derive(Clone, Debug)]
pub enum TextTest {
    Names(Phrase),
    Omits(Phrase),
    Equals(String),
    Matches(Regex),
}

#[derive(Clone, Debug)]
pub enum FileTest {
    Is(Content),
    Text(TextTest),
    Mode(u32),
}

/// One entry of `changes`.
#[derive(Clone, Debug)]
pub struct ChangeClaim {
    pub path: TreePath,
    /// `None` for a file that is written, whether or not it was there.
    pub kind: Option<ChangeKind>,
    pub tests: Vec<Spanned<FileTest>>,
}

/// A claim about an agent's tool calls. Each is named like `Edit`, or by a prefix like `Edit(docs/`.
#[derive(Clone, Debug)]
pub enum ToolTest {
    Required(String),
    Forbidden(String),
    Ordered(Vec<String>),
    /// These calls, and no others, were denied.
    Denied(Vec<String>),
}

/// What `names` and `omits` look for.
#[derive(Clone, Debug)]
pub struct Phrase {
    pub text: String,
    pub ignores_case: bool,
}

impl Phrase {
    pub fn is_in(&self, text: &str) -> bool {
        text.contains(&self.text)
            || (self.ignores_case && text.to_lowercase().contains(&self.text.to_lowercase()))
    }

    pub fn is(&self, text: &str) -> bool {
        text == self.text || (self.ignores_case && text.to_lowercase() == self.text.to_lowercase())
    }
}

impl TextTest {
    pub fn fault(&self, text: &str) -> Option<TextFault> {
        match self {
            Self::Names(part) if !part.is_in(text) => Some(TextFault::Lacks(part.text.clone())),
            Self::Omits(part) if part.is_in(text) => Some(TextFault::Has(part.text.clone())),
            Self::Equals(whole) if text != whole => Some(TextFault::Differs(whole.clone())),
            Self::Matches(regex) if !regex.is_match(text) => {
                Some(TextFault::NoMatch(regex.to_string()))
            }
            Self::Names(_) | Self::Omits(_) | Self::Equals(_) | Self::Matches(_) => None,
        }
    }

    /// Whether it speaks of a secret by its placeholder, and so is about the masked text.
    pub fn names_one_of(&self, secrets: &Secrets) -> bool {
        secrets.are_named_in(match self {
            Self::Names(part) | Self::Omits(part) => &part.text,
            Self::Equals(whole) => whole,
            Self::Matches(regex) => regex.as_str(),
        })
    }
}

/// How a text fails a test.
#[derive(Clone, Debug)]
pub enum TextFault {
    Lacks(String),
    Has(String),
    Differs(String),
    NoMatch(String),
}
