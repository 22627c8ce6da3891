//! Doubts about files that changed, and of which the block says nothing.

use std::collections::HashSet;

use crate::base::diagnostic::code_list;
use crate::base::yaml::decode_lossy;
use crate::checks::laws::confined;
use crate::checks::{
    Action, Block, ChangeClaim, Claim, Conditions, Doubt, DoubtKind, FileTest, Need, Observation,
};
use crate::workspace::{Change, Root, TreeEntry, TreePath};

/// The most paths that one doubt names.
const MOST_NAMED: usize = 5;

pub(super) fn about_changes(
    block: &Block,
    seen: &Observation,
    conditions: &Conditions,
) -> Vec<Doubt> {
    // What an xfail covers did not happen, so it vouches for nothing that did.
    let firm = block.assertions.iter().filter(|one| one.xfail_in(conditions).is_none());
    let claims = firm.map(|assertion| &assertion.claim).collect();
    // A hook keeps its own state in HOME and in hidden files, and may clear that.
    let is_hook = block.action.firing().is_some()
        && !block.claims().any(|claim| claim.needs().contains(&Need::Changes));
    let edited = if let Action::Hook(firing) = &block.action {
        firing.edit.as_ref().map(|edit| edit.path.in_project())
    } else {
        None
    };
    let is_state = |path: &TreePath| {
        let is_hidden =
            path.path.as_path().iter().any(|part| part.as_encoded_bytes().starts_with(b"."));
        is_hook && edited.as_ref() != Some(path) && (path.root == Root::Home || is_hidden)
    };
    let changes = Vec::from_iter(
        seen.changes.iter().flatten().filter(|change| !change.implied && !is_state(&change.path)),
    );
    Harm { block, seen, claims }.doubts(&changes)
}

/// What a block's changes cost, beside the claims that could answer for them.
struct Harm<'a> {
    block: &'a Block,
    seen: &'a Observation,
    claims: Vec<&'a Claim>,
}

impl<'a> Harm<'a> {
    fn doubts(&self, changes: &[&Change]) -> Vec<Doubt> {
        if changes.is_empty() || matches!(self.block.action, Action::Agent(_)) {
            return Vec::new();
        }
        let listed: HashSet<_> = self.listed().map(|claim| &claim.path).collect();
        let tests: Vec<_> = self.tests().collect();
        let has_test = |change: &Change, is_it: fn(&FileTest) -> bool| {
            tests.iter().any(|(path, test)| self.real(path) == &change.path && is_it(test))
        };
        let is_free = |change: &Change| match &self.block.action {
            Action::Fix(call, _) if call.has_own_args => {
                let own = call.path.in_project();
                !own.holds(&change.path)
                    && !self.real(&own).holds(&change.path)
                    && !listed.contains(&change.path)
                    && self.block.asserted(&confined::SWITCH).is_none()
            }
            _ => false,
        };
        let about = |kind: DoubtKind, what: &str, is_meant: &dyn Fn(&Change) -> bool| {
            let paths: Vec<_> = changes
                .iter()
                .filter(|change| is_meant(change))
                .map(|change| &change.path)
                .collect();
            let more = paths.len().saturating_sub(MOST_NAMED);
            let more = if more > 0 { format!(" and {more} more") } else { String::new() };
            let named = code_list(paths.iter().take(MOST_NAMED));
            (!paths.is_empty()).then(|| kind.because(format!("the gate {what} {named}{more}")))
        };
        let doubts = [
            about(DoubtKind::Emptied, "emptied", &|change| {
                is_emptied(change) && !has_test(change, |test| matches!(test, FileTest::Is(_)))
            }),
            about(DoubtKind::Removed, "removed", &|change| {
                change.after.is_none() && !listed.contains(&change.path)
            }),
            about(DoubtKind::ModeLost, "changed the mode of", &|change| {
                change.changes_mode()
                    && is_still_a_file(change)
                    && !has_test(change, |test| matches!(test, FileTest::Mode(_)))
            }),
            about(
                DoubtKind::OtherChanges,
                "was given `args` in place of the path, and also changed",
                &is_free,
            ),
        ];
        doubts.into_iter().flatten().collect()
    }

    fn listed(&self) -> impl Iterator<Item = &'a ChangeClaim> {
        self.claims.iter().flat_map(|claim| match claim {
            Claim::Changes { listed, .. } => listed.as_slice(),
            _ => &[],
        })
    }

    fn tests(&self) -> impl Iterator<Item = (&'a TreePath, &'a FileTest)> {
        let own = self.claims.iter().filter_map(|claim| match claim {
            Claim::File(path, test) => Some((path, test)),
            _ => None,
        });
        own.chain(
            self.listed()
                .flat_map(|claim| claim.tests.iter().map(|test| (&claim.path, &test.value))),
        )
    }

    fn real<'p>(&'p self, path: &'p TreePath) -> &'p TreePath {
        self.seen.files.get(path).map_or(path, |named| &named.real)
    }
}

fn is_still_a_file(change: &Change) -> bool {
    [&change.before, &change.after]
        .iter()
        .all(|entry| matches!(entry, Some(TreeEntry::File { .. })))
}

/// Whether a file that had text is left with white space at most.
pub fn is_emptied(change: &Change) -> bool {
    let is_blank = |entry: &Option<TreeEntry>| {
        let content = entry.as_ref()?.content()?;
        Some(content.bytes().is_some_and(|bytes| decode_lossy(bytes).trim().is_empty()))
    };
    (is_blank(&change.before), is_blank(&change.after)) == (Some(false), Some(true))
}
