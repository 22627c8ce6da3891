//! Where every doubt is raised and worded. The kinds are listed in `doubt.rs`.

pub mod absent;
pub mod case;
mod effects;
pub mod findings;
pub mod hook;
pub mod output;
pub mod rules;

pub use effects::is_emptied;

use crate::checks::{Block, Conditions, Doubt, Observation};
use crate::workspace::Variation;

/// The doubts about what happened in a block and was not asked for.
pub(super) fn unasked(block: &Block, seen: &Observation, conditions: &Conditions) -> Vec<Doubt> {
    // These two ask only whether the call is stopped, and the case could not have foreseen the rest.
    let is_unforeseen =
        matches!(conditions.variation, Some(Variation::MissingTools | Variation::Mentions));
    let of_hook = seen
        .hook
        .iter()
        .filter(|_| !is_unforeseen)
        .flat_map(|outcome| hook::about_outcome(block, outcome));
    of_hook.chain(effects::about_changes(block, seen, conditions)).collect()
}
