//! The ways in which something could not be observed.

use std::fmt;
use std::path::PathBuf;

use super::Finding;
use crate::agents::{AgentError, NotRunnable};
use crate::base::diagnostic::{Span, code_list, quoted};
use crate::workspace::{
    Attempt, CallLogError, Ending, FileError, RelPath, SetupError, SnapshotError, StartError,
};

/// An error: it satisfies no xfail and ends its case.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    #[error(transparent)]
    Setup(#[from] SetupError),
    #[error("{} lies above the workspace, where the target would obey it; remove it, or point TMPDIR elsewhere", .0.display())]
    ConfigAbove(PathBuf),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("the gate crashed: {0}")]
    Crashed(Crash),
    #[error("{fault}; and it does not print {}, as the xfail says", quoted(expected))]
    OtherCrash { fault: Box<Fault>, expected: String },
    #[error("`contained` is broken: a command tried to {}, which was refused{}", attempts[0], then.iter().map(|fault| format!("; then {fault}")).collect::<String>())]
    Uncontained { attempts: Vec<Attempt>, then: Option<Box<Fault>> },
    #[error("the command {0}")]
    Ended(Ending),
    #[error("the command exited {code}, where only {} is a result", code_list(accepted).replace(", ", " or "))]
    Exit { code: u8, accepted: Vec<u8> },
    #[error(
        "the command exited {0}, which this target also does when it breaks; write `exit: {0}` if it is meant"
    )]
    AmbiguousExit(u8),
    #[error(transparent)]
    Unreadable(#[from] Unreadable),
    #[error(
        "exit {exit} means that {}, so the gate has a bug or has crashed. If this is meant, write `exit: {exit}` in the case",
        if *failing {
            "nothing fails, but the report has failing findings"
        } else {
            "something was found, but the report has no finding"
        }
    )]
    Contradiction { exit: u8, failing: bool },
    #[error(
        "the command exited {0} with an error message and no report; if that is no crash, list {0} as `clean` in the profile's `exit`"
    )]
    NoReport(u8),
    #[error("the target's version is needed for an xfail, and its version command failed: {0}")]
    NoVersion(String),
    #[error("the target is {outside} where you run gateproof, and in a workspace {inside}")]
    OtherVersion { outside: String, inside: String },

    #[error("the gate says that it did not run: {0}")]
    DidNotRun(String),
    #[error("the gate says that it ignores the file: {0}; write `reads: false` if that is meant")]
    Ignored(String),
    #[error(
        "the gate could not parse the file, so a lack of findings proves nothing; correct the file, or list this in the check's `report`: {0}"
    )]
    Unparsed(Finding),
    #[error(
        "a finding would be left out for its path, though it seems to be about `{subject}`; make the gate print paths from the project's root: {finding}"
    )]
    Mislaid { finding: Finding, subject: RelPath },
    #[error("the context is empty; if that is an answer, set `allow_empty: true` in the profile")]
    EmptyContext,
    #[error("the fix's patch does not apply: {0}")]
    Patch(String),
    #[error("the step's lookup found nothing with {}; it saw {}", quoted(wanted), if seen.is_empty() { "no entries".to_owned() } else { code_list(seen) })]
    NoMatch { wanted: String, seen: Vec<String> },
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Snapshot(#[from] SnapshotError),
    #[error("the calls of the shim `{0}` cannot be known: {1}")]
    CallLog(String, CallLogError),
    #[error(transparent)]
    HookNotRunnable(#[from] NotRunnable),
    #[error("{0}")]
    Unobserved(String),
    #[error(
        "this needs the real Claude Code: install it with `npm install -g @anthropic-ai/claude-code`, and pass `--agent claude`"
    )]
    NoAgent,
    #[error("the agent's run broke down: {0}")]
    Agent(String),
    #[error("the total budget is spent")]
    OverBudget,
    #[error("the eval's `total_budget` is spent")]
    OverOwnBudget,
    #[error("the API has answered 401 to the credentials, so no more sessions start")]
    Unauthorized,
    #[error("the run was interrupted")]
    Interrupted,
}

impl Fault {
    /// A command that was refused something may well break down for that reason.
    #[must_use]
    pub fn after(self, attempts: Vec<Attempt>) -> Self {
        if attempts.is_empty() || matches!(self, Self::Interrupted) {
            self
        } else {
            Self::Uncontained { attempts, then: Some(Box::new(self)) }
        }
    }

    /// Whether the gate ran and gave no result, which is what `xfail.crash` expects.
    pub fn is_breakdown(&self) -> bool {
        match self {
            Self::Crashed(_)
            | Self::OtherCrash { .. }
            | Self::Ended(_)
            | Self::Exit { .. }
            | Self::AmbiguousExit(_)
            | Self::Unreadable(_)
            | Self::Contradiction { .. }
            | Self::NoReport(_)
            | Self::DidNotRun(_)
            | Self::Ignored(_)
            | Self::EmptyContext
            | Self::Patch(_) => true,
            Self::Setup(_)
            | Self::Uncontained { .. }
            | Self::ConfigAbove(_)
            | Self::Start(_)
            | Self::NoVersion(_)
            | Self::OtherVersion { .. }
            | Self::Unparsed(_)
            | Self::Mislaid { .. }
            | Self::NoMatch { .. }
            | Self::File(_)
            | Self::Snapshot(_)
            | Self::CallLog(..)
            | Self::HookNotRunnable(_)
            | Self::Unobserved(_)
            | Self::NoAgent
            | Self::Agent(_)
            | Self::OverBudget
            | Self::OverOwnBudget
            | Self::Unauthorized
            | Self::Interrupted => false,
        }
    }
}

/// A sign that a program died.
#[derive(Clone, Debug)]
pub struct Crash {
    /// The sign's key under `crashes`.
    pub sign: String,
    pub called: String,
    /// The first line that shows it, unless the sign is an exit code.
    pub line: Option<String>,
    /// Whether the gate's own code never ran.
    pub is_unstarted: bool,
}

impl fmt::Display for Crash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.called)?;
        self.line.iter().try_for_each(|line| write!(f, ", {}", quoted(line)))
    }
}

/// Output that does not have the shape that its profile gives it.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct Unreadable {
    pub message: String,
    /// The line of the profile that does not fit.
    pub profile: Span,
}

impl Unreadable {
    pub fn new(profile: &Span, message: impl Into<String>) -> Self {
        Self { message: message.into(), profile: profile.clone() }
    }
}

impl From<AgentError> for Fault {
    fn from(error: AgentError) -> Self {
        match error {
            AgentError::File(error) => error.into(),
            AgentError::Start(error) => error.into(),
            AgentError::Hook(hook) => hook.into(),
            AgentError::Unobserved(why) | AgentError::Unreplayable(why) => Self::Unobserved(why),
            AgentError::Ended(Ending::Cancelled) => Self::Interrupted,
            AgentError::Ended(ending) => Self::Ended(ending),
            AgentError::Broke(why) => Self::Agent(why),
        }
    }
}
