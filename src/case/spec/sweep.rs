//! `sweep:` in `gateproof.yaml`.

use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Text, apply, keys};

/// The laws that `gateproof sweep` holds a fix to, beyond the usual ones.
#[apply(keys)]
#[derive(Default)]
pub struct Sweep {
    /// No comment is lost.
    pub keeps_comments: Option<Spanned<bool>>,
    /// Rules that have no more findings after the fix than before.
    pub adds_none: Vec<Text>,
    /// A command that prints the same before the fix and after it. It gets the file as `$path`, or else on standard input.
    pub preserves: Vec<Text>,
}
