//! An entry of `doubts`.

use schemars::json_schema;

use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Decode, Node, named_schema};
use crate::checks::{DoubtKind, Extent};

pub type Doubts = Vec<Spanned<DoubtKind>>;

fn names() -> impl Iterator<Item = &'static str> {
    DoubtKind::ALL.iter().filter(|kind| kind.extent() != Extent::Run).map(|kind| kind.name())
}

impl Decode for DoubtKind {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let name = String::decode(node, problems)?;
        let kind = Self::named(&name);
        if kind.is_none() {
            problems.unknown("doubt", node, &name, names());
        }
        kind
    }
}

named_schema!("Doubt" for DoubtKind, |_| {
    json_schema!({"type": "string", "enum": names().collect::<Vec<_>>()})
});
