//! The doubts about a block: above all, what happened and was not asked for.

use std::collections::HashSet;

use crate::agents::hooks::{HookOutcome, Permission};
use crate::base::diagnostic::{clip, code_list};
use crate::base::yaml::decode_lossy;
use crate::checks::laws::{confined, fires};
use crate::checks::{
    Action, Block, ChangeClaim, Claim, Conditions, Doubt, DoubtKind, FileTest, Observation,
};
use crate::workspace::{Change, TreeEntry, TreePath};

/// The most paths that one doubt names.
const MOST_NAMED: usize = 5;

/// The doubts that no claim settles by asserting the thing itself.
pub fn raised(block: &Block, seen: &Observation, conditions: &Conditions) -> Vec<Doubt> {
    // What an xfail covers did not happen, so it vouches for nothing that did.
    let firm = block.assertions.iter().filter(|one| one.xfail_in(conditions).is_none());
    let claims: Vec<&Claim> = firm.map(|assertion| &assertion.claim).collect();
    let mut doubts = Vec::new();
    if let Some(hook) = &seen.hook {
        doubts.extend(unasked_decisions(block, hook));
        // Where a hook was expected and none fired, `fires` names the same matcher.
        let is_named =
            hook.fired == 0 && block.assertions.iter().any(|one| one.upholds(&fires::SWITCH));
        let dead = hook.dead.first().filter(|_| !is_named);
        doubts.extend(dead.map(|flaw| DoubtKind::DeadMatcher.because(flaw.to_string())));
        doubts.extend(
            hook.lost_reasons.first().map(|flaw| DoubtKind::LostReason.because(flaw.to_string())),
        );
        doubts.extend(
            hook.unsteady.first().map(|flaw| DoubtKind::Unsteady.because(flaw.to_string())),
        );
    }
    if let Some(changes) = &seen.changes {
        let changes: Vec<_> = changes.iter().filter(|change| !change.implied).collect();
        doubts.extend(Harm { block, seen, claims }.doubts(&changes));
    }
    doubts
}

/// Each of these has one key, and a case that writes the key has thought of it, even under an xfail.
fn unasked_decisions(block: &Block, hook: &HookOutcome) -> Vec<Doubt> {
    let lacks = |is_it: fn(&Claim) -> bool| !block.claims().any(is_it);
    let mut doubts = Vec::new();
    if hook.halts && lacks(|claim| matches!(claim, Claim::Halts(_))) {
        doubts.push(DoubtKind::Halts.because("the hook ends the agent's whole run"));
    }
    if hook.permission == Some(Permission::Allow)
        && lacks(|claim| matches!(claim, Claim::Permission(_)))
    {
        doubts.push(
            DoubtKind::Grants
                .because("the hook allows the call, which skips the user's own permission prompt"),
        );
    }
    if let Some(input) = &hook.updated_input
        && lacks(|claim| matches!(claim, Claim::UpdatedInput(_)))
    {
        let message = format!("the hook rewrites the call to {}", clip(&input.to_string(), 200));
        doubts.push(DoubtKind::Rewrites.because(message));
    }
    doubts
}

/// What a block's changes cost, beside the claims that could answer for them.
struct Harm<'a> {
    block: &'a Block,
    seen: &'a Observation,
    claims: Vec<&'a Claim>,
}

impl<'a> Harm<'a> {
    fn doubts(&self, changes: &[&Change]) -> Vec<Doubt> {
        if matches!(self.block.action, Action::Agent(_)) {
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
