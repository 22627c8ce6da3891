//! What gateproof must know of a coding agent in order to play its part.
//!
//! A dialect starts no process. It says which commands an event runs, and what their replies mean.

use std::fmt::Debug;

use super::{Caller, Firing, HookOutcome};
use crate::base::diagnostic::Span;
use crate::workspace::{Env, FileError, Variables, Workspace};

/// One agent, with the hooks that a suite has given it.
pub trait Dialect: Debug + Send + Sync {
    /// Brings the workspace to the moment before the event, and reads the hooks that are set there.
    fn open<'a>(&'a self, scene: Scene<'a>) -> Result<Box<dyn HookSession + 'a>, Unfired>;
}

/// Where and how an event is to happen.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub workspace: &'a Workspace,
    pub firing: &'a Firing,
    /// Variables for the hooks, besides the agent's own.
    pub env: &'a Env,
    /// The variables of the agent's own process.
    pub inherited: &'a Variables,
    /// The session's id, if the profile fixes one.
    pub session_id: Option<&'a str>,
    /// Whether a hook that does not block must say nothing.
    pub must_be_silent: bool,
}

/// An event that is ready to fire, any number of times.
pub trait HookSession {
    /// Has the matching hooks called, and says what the agent does about their replies.
    fn fire(&self, caller: &mut dyn Caller) -> Result<HookOutcome, Unfired>;
}

/// Why an event has no outcome.
#[derive(Debug, thiserror::Error)]
pub enum Unfired {
    #[error(transparent)]
    Scene(#[from] FileError),
    #[error(transparent)]
    Hook(#[from] NotRunnable),
    /// What the case asks for was not observed in the agent.
    #[error("{0}")]
    Unobserved(String),
}

/// A hook that would run in the agent, and whose effect cannot be known without it.
#[derive(Debug, thiserror::Error)]
#[error("the hook at {place} cannot be tested here: {why}")]
pub struct NotRunnable {
    pub place: Span,
    pub why: String,
}
