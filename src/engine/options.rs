//! What a run is given besides its cases.

use std::num::NonZeroUsize;
use std::sync::Arc;

use crate::agents::claude_code::cli::Recording;
use crate::agents::{AgentKind, Program};
use crate::case::Suite;
use crate::checks::Task;
use crate::gate::Fault;
use crate::workspace::Executor;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How many cases run at once; one for each core if `None`.
    pub jobs: Option<NonZeroUsize>,
    /// Whether workspaces are left on disk.
    pub keep: bool,
    /// Start the gate for each row on its own.
    pub no_batch: bool,

    /// Whether commands' output is kept in full where nothing went wrong too.
    pub full_output: bool,
    /// The agents' own programs, in which hooks are replayed and `agent` blocks are played.
    pub programs: Vec<Arc<Program>>,
}

/// Plays the agent in a block that has no script.
pub trait Model {
    fn play(&self, executor: &Executor<'_>, suite: &Suite, task: &Task)
    -> Result<Recording, Fault>;
}

impl Options {
    /// A workspace that is kept must be one row's alone.
    pub fn may_batch(&self) -> bool {
        !self.no_batch && !self.keep
    }

    pub fn program_of(&self, agent: AgentKind) -> Option<&Program> {
        self.programs.iter().find(|program| program.agent == agent).map(Arc::as_ref)
    }
}
