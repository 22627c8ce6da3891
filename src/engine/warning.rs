//! What is worth knowing and changes no result.

use std::fmt;
use std::path::PathBuf;

use crate::workspace::Variation;

#[derive(Clone, Debug, PartialEq)]
pub enum Warning {
    PromptHook,
    /// A process that the case left running.
    Stray(String),
    /// A process for which no one case can be blamed.
    Orphan(String),
    /// Why a workspace could not be removed.
    Leftover(String),
    KeptVariation(Variation, PathBuf),
    NotReplayed {
        line: usize,
        why: String,
    },
    TrialExcluded {
        number: usize,
        why: String,
    },
    /// An attempt at a trial died, and is kept in this folder.
    AttemptDied {
        folder: PathBuf,
        why: String,
    },
    /// A trial was too long for the judge to read whole.
    JudgeSawPart {
        number: usize,
        bytes: usize,
    },
    TrialNotKept {
        folder: PathBuf,
        why: String,
    },
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PromptHook => {
                f.write_str("a prompt hook asked the scripted model, which cannot answer it")
            }
            Self::Stray(command) => write!(f, "left {command} running; it was killed"),
            Self::Orphan(command) => write!(f, "a case left {command} running; it was killed"),
            Self::Leftover(why) => f.write_str(why),
            Self::KeptVariation(variation, path) => {
                write!(
                    f,
                    "the workspace of the variation {variation} is kept at {}",
                    path.display()
                )
            }
            Self::NotReplayed { line, why } => {
                write!(f, "the hook on line {line} was not replayed: {why}")
            }
            Self::TrialExcluded { number, why } => write!(f, "trial {number} is excluded: {why}"),
            Self::AttemptDied { folder, why } => write!(f, "{} died: {why}", folder.display()),
            Self::JudgeSawPart { number, bytes } => {
                write!(
                    f,
                    "the judge did not see {bytes} bytes of trial {number}, which is too long"
                )
            }
            Self::TrialNotKept { folder, why } => {
                write!(f, "cannot keep the trial in {}: {why}", folder.display())
            }
        }
    }
}
