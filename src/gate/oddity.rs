//! What is odd about a gate's answer, though it can be read.

use super::Unreadable;
use crate::base::diagnostic::Span;
use crate::workspace::{RelPath, Stream};

/// The checks decide what each means for a case.
#[derive(Clone, Debug, PartialEq)]
pub enum Oddity {
    TextAfterJson(String),
    FindingOutsideSection(String),
    /// A finding on the stream that the profile does not read.
    FindingOn(Stream, String),
    /// The gate's warning about its own run.
    OwnWarning(String),
    Unmapped(Unreadable),
    /// A finding is at column 0, and the profile's mapping here does not say what that means.
    ColumnZero(Span),
    /// A severity that would fail, were it not for its letter case.
    NearSeverity(String),
    /// A line of stderr which says that a program was not found.
    SaysMissing(String),
    /// A line of stderr which says that a program was called wrongly.
    SaysMisused(String),
    /// One which says that it failed.
    SaysFailed(String),
    /// A sign of a crash on the stdout of a command that exits 0.
    QuietCrash {
        called: String,
        line: String,
    },
    /// A stack that starts in this file of the project.
    StackInProject {
        called: String,
        file: RelPath,
    },
}
