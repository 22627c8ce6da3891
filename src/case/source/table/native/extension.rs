//! Adds a row's own keys to a native test.
//!
//! Nothing is replaced or loosened, since the row could then be green when the test is not.

use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Kind, Node};
use crate::case::spec::block::Fix;

/// `native` with what `own` adds to it, and still at the test's line. Lists are joined entry by entry.
pub(super) fn extended(native: &Node, own: &Node, problems: &mut Diagnostics) -> Node {
    // A step could rewrite the test's file.
    let loosening = [further_finding(native, own), allowed_change(native, own), own.get("steps")];
    for key in loosening.into_iter().flatten() {
        refuse(key, problems);
    }
    let as_maps = own.map_over(native, |own, below| extended(below, own, problems));
    let kind = as_maps.unwrap_or_else(|| match (&native.kind, &own.kind) {
        (Kind::List(inherited), Kind::List(added)) => {
            let both =
                inherited.iter().zip(&**added).map(|(below, own)| extended(below, own, problems));
            let rest = inherited.iter().skip(added.len()).chain(added.iter().skip(inherited.len()));
            Kind::List(both.chain(rest.cloned()).collect())
        }
        _ if own.text().is_some() && own.text() == native.text() => native.kind.clone(),
        _ => {
            refuse(own, problems);
            native.kind.clone()
        }
    });
    Node { kind, ..native.clone() }
}

/// An entry past those of a check that lists all its findings.
fn further_finding<'a>(native: &Node, own: &'a Node) -> Option<&'a Node> {
    native.get("exact").filter(|exact| exact.text() == Some("true"))?;
    let listed = native.get("report").and_then(Node::items).unwrap_or_default();
    own.get("report")?.items()?.get(listed.len())
}

fn allowed_change<'a>(native: &Node, own: &'a Node) -> Option<&'a Node> {
    let (native, own) = (native.get("fix")?, own.get("fix")?);
    let is_unchanged = Fix::ALLOW_A_CHANGE.iter().all(|key| native.get(key).is_none());
    Fix::ALLOW_A_CHANGE.iter().find_map(|key| own.get(key)).filter(|_| is_unchanged)
}

fn refuse(own: &Node, problems: &mut Diagnostics) {
    let help = "change the test, or write `null` to drop this part of it";
    problems.error(own, "this would replace what the test itself says", help);
}
