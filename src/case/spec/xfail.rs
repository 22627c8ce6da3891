//! Expected failures.

use schemars::JsonSchema;

use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Decode, Node, Text, apply, keys};
use crate::workspace::Variation;

/// Why the gate does not do this yet. Each covered assertion must then fail.
#[derive(Debug, JsonSchema)]
#[schemars(untagged)]
pub enum Xfail {
    Reason(String),
    Detailed(Box<DetailedXfail>),
}

impl Decode for Xfail {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        if node.boolean().is_some() {
            problems.error(
                node,
                "`xfail` takes a reason, not a boolean",
                "say why the gate fails here, or remove the key",
            );
            return None;
        }
        match node.entries() {
            Some(_) => DetailedXfail::decode(node, problems).map(Box::new).map(Self::Detailed),
            None => String::decode(node, problems).map(Self::Reason),
        }
    }
}

#[apply(keys)]
pub struct DetailedXfail {
    /// Why the gate fails here.
    pub reason: Text,
    /// The keys of the block that it covers. Laws, `unchanged` and `log` can be named.
    pub only: Option<Spanned<Vec<Text>>>,
    /// The gate crashes here, and prints this text. Nothing else in the block is then judged.
    pub crash: Option<Text>,
    /// The target's versions to which it applies, such as "<0.13".
    pub versions: Option<Text>,
    /// The variations of `--vary` in which it applies. It then does not apply to the plain case.
    pub vary: Option<Spanned<Vec<Variation>>>,
    /// The agents for which it applies. Without `only`, it also excuses `valid` and `fires` there.
    pub agents: Option<Spanned<Vec<AgentKind>>>,
    /// A link to the bug report.
    pub issue: Option<Text>,
}
