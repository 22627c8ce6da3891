//! What is worth knowing and changes no result.

use std::path::PathBuf;

use derive_more::Display;

use crate::workspace::{Attempt, Variation};

#[derive(Clone, Debug, PartialEq, Display)]
pub enum Warning {
    #[display("a prompt hook asked the scripted model, which cannot answer it")]
    PromptHook,
    /// A process that the case left running.
    #[display("left {_0} running; it was killed")]
    Stray(String),
    /// A process for which no one case can be blamed.
    #[display("a case left {_0} running; it was killed")]
    Orphan(String),
    /// An attempt that belongs to no block, as of a version command or of a process that was left running.
    #[display("outside any block, a command tried to {_0}, which was refused")]
    Refused(Attempt),
    #[display(
        "a signal interrupted a system call that gateproof was checking, which may be why the case fails"
    )]
    Disturbed,
    #[display(
        "the gate treats this file differently when other files are checked with it, so every row of its batch was run alone; fix the gate, or the profile's `batch`"
    )]
    BatchDiffers,
    /// Why a workspace could not be removed.
    Leftover(String),
    #[display("the workspace of the variation {_0} is kept at {}", _1.display())]
    KeptVariation(Variation, PathBuf),
    #[display("the hook on line {line} was not replayed: {why}")]
    NotReplayed { line: usize, why: String },
    #[display("trial {number} is excluded: {why}")]
    TrialExcluded { number: usize, why: String },
    /// An attempt at a trial died, and is kept in this folder.
    #[display("{} died: {why}", folder.display())]
    AttemptDied { folder: PathBuf, why: String },
    /// A trial was too long for the judge to read whole.
    #[display("the judge did not see {bytes} bytes of trial {number}, which is too long")]
    JudgeSawPart { number: usize, bytes: usize },
    #[display("cannot keep the trial in {}: {why}", folder.display())]
    TrialNotKept { folder: PathBuf, why: String },
}
