//! `sweep:` in `gateproof.yaml`.

use schemars::JsonSchema;

use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Text, decode_fields};

/// The laws that `gateproof sweep` holds a fix to, beyond the usual ones.
#[derive(Debug, Default, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Sweep {
    /// No comment is lost.
    pub keeps_comments: Option<Spanned<bool>>,
    /// Rules that have no more findings after the fix than before.
    #[schemars(default)]
    pub adds_none: Vec<Text>,
    /// A command that prints the same before the fix and after it. It gets the file as `$path`, or else on standard input.
    #[schemars(default)]
    pub preserves: Vec<Text>,
}
decode_fields!(Sweep: keeps_comments, adds_none, preserves);
