//! A stage's `policy` block, which is what a row of a `policy` table becomes.

use super::block::Changes;
use super::doubts::Doubts;
use super::laws::{HasLaws, Laws};
use super::xfail::Xfail;
use crate::agents::{Decision, MODES};
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Entries, Json, Text, Timeout, apply, keys};
use crate::checks::Surface;

#[apply(keys)]
pub struct Policy {
    /// Bash, Read, Write, Edit, WebFetch, WebSearch, or an MCP tool.
    pub tool: Text,
    /// The command, path or URL that the tool is called with. What else it needs is filled in.
    pub argument: Option<Text>,
    /// The tool's input.
    pub input: Option<Spanned<Entries<Json>>>,
    /// The permission mode, in place of that of the settings.
    #[schemars(extend("enum" = MODES))]
    pub mode: Option<Text>,
    /// What Claude Code does with the call.
    pub decision: Spanned<Decision>,
    /// Texts in the reason for the question or the refusal.
    pub names: Vec<Text>,
    /// Texts that are not in it.
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    /// Every path of the project and of HOME (`~/`) that the PreToolUse hooks change.
    pub changes: Option<Spanned<Changes>>,
    /// The most CPU time that any one hook may take; the suite's unless written.
    pub max_cpu: Option<Spanned<Timeout>>,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Doubts that this block raises on purpose.
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}

impl HasLaws for Policy {
    const SURFACE: Option<Surface> = Some(Surface::Policy);
}
