//! Calls a gate as its profile says, and reads what it answers.

mod check;
mod document;
mod edits;
mod finding;
mod fix;
mod json;
mod line;
mod position;
mod queries;
mod record;
mod refusal;
mod report;
mod sarif;
mod scope;
mod shares;
mod symptoms;

use std::sync::Arc;

pub use check::{Checked, check};
pub use edits::{Suggested, add_suggestions, apply_edits, suggested_texts};
pub use fix::{Fixed, fix};
pub use queries::{RuleNames, TargetVersion, all_rules, context, log, named_step, version};
pub use scope::Whereabouts;
pub use shares::{Folders, Share};
pub use symptoms::{Ended, Examiner, Symptom};

use super::Fault;
use super::profile::{ExitMeaning, Exits};
use crate::workspace::{Ending, Executor, Launch, Ran};

/// What a block has said, which decides whether an odd answer is an error.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    pub asserts_exit: bool,
    pub has_xfail: bool,
    pub expects_ignored: bool,
    pub expects_diagnostics: bool,
}

/// Runs a command that must end by exiting, with whatever code.
pub fn exited(executor: &Executor<'_>, launch: &Launch) -> Result<(u8, Arc<Ran>), Fault> {
    let ran = executor.run(launch.clone())?;
    match ran.output.ending {
        Ending::Exited(code) => Ok((code, ran)),
        Ending::Cancelled => Err(Fault::Interrupted),
        other => Err(Fault::Ended(other)),
    }
}

/// Runs a command that must exit 0.
pub fn succeed(executor: &Executor<'_>, launch: &Launch) -> Result<Arc<Ran>, Fault> {
    Ok(accepted(executor, launch, &Exits::default(), Tolerance::default())?.1)
}

/// Runs a command whose exit code must be one of its results.
fn accepted(
    executor: &Executor<'_>,
    launch: &Launch,
    exits: &Exits,
    tolerance: Tolerance,
) -> Result<(u8, Arc<Ran>), Fault> {
    let (code, ran) = exited(executor, launch)?;
    accept(code, exits, tolerance).map(|()| (code, ran))
}

fn accept(code: u8, exits: &Exits, tolerance: Tolerance) -> Result<(), Fault> {
    match exits.0.get(&code) {
        None => Err(Fault::Exit { code, accepted: exits.0.keys().copied().collect() }),
        Some(ExitMeaning::Ambiguous) if !tolerance.asserts_exit && !tolerance.has_xfail => {
            Err(Fault::AmbiguousExit(code))
        }
        Some(_) => Ok(()),
    }
}
