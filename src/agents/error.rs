//! Why an event or a session has no outcome.

use crate::base::diagnostic::Span;
use crate::workspace::{Ending, FileError, StartError};

#[derive(Debug, thiserror::Error)]
pub enum AgentError {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error(transparent)]
    Hook(#[from] NotRunnable),
    /// What the case asks for was not observed in the agent.
    #[error("{0}")]
    Unobserved(String),
    /// We ended a hook, or were interrupted.
    #[error("the command {0}")]
    Ended(Ending),
    /// The agent's own program broke down.
    #[error("{0}")]
    Broke(String),
    /// Why an expectation cannot be put to the agent's own program.
    #[error("{0}")]
    Unreplayable(String),
}

/// A hook that would run in the agent, and whose effect cannot be known without it.
#[derive(Debug, thiserror::Error)]
#[error("the hook at {place} cannot be tested here: {why}")]
pub struct NotRunnable {
    pub place: Span,
    pub why: String,
}
