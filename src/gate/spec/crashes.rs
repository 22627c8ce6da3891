//! `crashes:` in a profile or a suite, and the built-in signs that it overrules.

use schemars::JsonSchema;

use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Decode, Entries, Node, Text, apply, keys, mismatch, words};

pub type Crashes = Entries<Overruling>;

/// `false` switches a built-in sign off. A regular expression replaces one, or adds one.
#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub enum Overruling {
    Off(#[schemars(with = "bool")] ()),
    Pattern(Text),
}

impl Decode for Overruling {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        match node.boolean() {
            Some(false) => Some(Self::Off(())),
            Some(true) => mismatch(node, "false, or a regular expression", problems),
            None => Text::decode(node, problems).map(Self::Pattern),
        }
    }
}

/// A sign as `src/builtin/signs` writes it. With both `pattern` and `exit`, both must be seen.
#[apply(keys)]
pub struct Sign {
    pub called: String,
    pub means: Option<Meaning>,
    pub pattern: Option<String>,
    pub exit: Option<u8>,
}

#[apply(words)]
pub enum Meaning {
    Crashed,
    /// A crash before the gate's own code ran.
    Unstarted,
    /// No crash, but the gate may have gone on without something that it needs.
    Missing,
    /// A program that a hook calls was called wrongly. It is a doubt, and only on a hook's stderr.
    Misused,
    /// It failed. That is a doubt too, but a hook that checks work may be passing the failure on.
    Failed,
}
