//! What must be observed in order to judge a claim.

use crate::workspace::{Launch, TreePath};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Need<'a> {
    Exit,
    Findings,
    /// The whole report, which is many times the size of its findings.
    Document,
    /// Something that was printed, or that reached the model or the user.
    Text,
    /// What is at this path afterwards, even if it is the tool's own state.
    File(&'a TreePath),
    /// That something is at this path beforehand.
    Existing(&'a TreePath),
    /// Every path that changes.
    Changes,
    SecondRun,
    /// What any of the block's commands was refused.
    Attempts,
    /// Whether the gate read the path.
    Access,
    /// Whether the files still parse.
    Parsing,
    /// The file's text, before a fix and after it.
    FixedText,
    /// What the fix makes of this other text.
    FixOf(&'a str),
    /// The findings, before a fix and after it.
    Tallies,
    /// What a command prints, before a fix and after it.
    Rendering(&'a Launch),
    /// The calls of this shim.
    Calls(&'a str),
    /// What the agent does about its hooks.
    Decision,
    /// What each hook answered, which the agent's own program does not show.
    Answers,
    Log,
    Session,
    /// Signs that something went wrong, in any of the block's commands.
    Symptoms,
    /// How this script exits when it is run afterwards.
    Script(&'a str),
}
