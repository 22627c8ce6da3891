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

/// The doubts about what happened in a block and was not asked for.
pub(super) fn unasked(block: &Block, seen: &Observation, conditions: &Conditions) -> Vec<Doubt> {
    let of_hook = seen.hook.iter().flat_map(|outcome| hook::about_outcome(block, outcome));
    of_hook.chain(effects::about_changes(block, seen, conditions)).collect()
}
