//! What a run is given besides its cases.

use std::num::NonZeroUsize;

#[cfg(feature = "cli")]
use crate::agent::Agent;
#[cfg(feature = "cli")]
use crate::agent::Played;
#[cfg(feature = "cli")]
use crate::outcome::Fault;
#[cfg(feature = "cli")]
use crate::plan::Suite;
#[cfg(feature = "cli")]
use crate::plan::Task;
#[cfg(feature = "cli")]
use crate::workspace::Executor;

#[derive(Debug, Default)]
pub struct Options {
    /// How many cases run at once; one for each core if `None`.
    pub jobs: Option<NonZeroUsize>,
    /// Whether workspaces are left on disk.
    pub keep: bool,
    /// Start the gate for each row on its own.
    pub no_batch: bool,
    /// No doubt will be shown, so none is a reason to run a row again alone.
    pub ignores_doubts: bool,
    /// Whether commands' output is kept in full where nothing went wrong too.
    pub full_output: bool,
    /// The real Claude Code, for `agent` blocks and for replaying hooks.
    #[cfg(feature = "cli")]
    pub agent: Option<Agent>,
    /// The programs of other agents, in which their runs of a hook are replayed.
    #[cfg(feature = "cli")]
    pub programs: Vec<crate::agent::Program>,
}

/// Plays the agent in a block that has no script.
pub trait Model {
    #[cfg(feature = "cli")]
    fn play(&self, executor: &Executor<'_>, suite: &Suite, task: &Task) -> Result<Played, Fault>;
}
