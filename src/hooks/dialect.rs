//! What gateproof must know of a coding agent in order to play its part.
//!
//! A dialect starts no process. It says which commands an event runs, and what their replies mean.

use std::fmt::Debug;

use serde_json::{Map, Value};

use super::{Caller, Event, Firing, HookOutcome, ToolRequest};
use crate::diagnostic::Span;
use crate::machine::{Env, FileError, Workspace};

/// One agent, with the hooks that a suite has given it.
pub trait Dialect: Debug + Send + Sync {
    /// The agent's name in a sentence.
    fn name(&self) -> &'static str;

    /// The events that a case can fire.
    fn events(&self) -> Vec<Event>;

    /// The files of a machine in which the agent looks for hooks. `~/` is HOME.
    fn config_files(&self) -> &'static [&'static str];

    /// The keys that the agent always sends with a call of this tool, and which `call` lacks.
    fn lacking_keys(&self, call: &ToolRequest) -> Vec<&'static str>;

    /// The input of a call of `tool` with its one main argument, if the tool is known to have one.
    fn input_for(&self, tool: &str, argument: &str) -> Option<Map<String, Value>>;

    /// The keys that the payload of `event` is known to have.
    fn payload_keys(&self, event: Event) -> Vec<&'static str>;

    /// Whether a field of this name holds true or false, wherever it is in a payload.
    fn is_flag(&self, key: &str) -> bool;

    /// The names of the options that the plugin lets its user set.
    fn plugin_options(&self) -> Vec<&str>;

    /// Brings the workspace to the moment before the event, and reads the hooks that are set there.
    fn open<'a>(&'a self, scene: Scene<'a>) -> Result<Box<dyn HookSession + 'a>, FileError>;
}

/// Where and how an event is to happen.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    pub workspace: &'a Workspace,
    pub firing: &'a Firing,
    /// Variables for the hooks, besides the agent's own.
    pub env: &'a Env,
    /// The session's id, if the profile fixes one.
    pub session_id: Option<&'a str>,
    /// Whether a hook that does not block must say nothing.
    pub must_be_silent: bool,
}

/// An event that is ready to fire, any number of times.
pub trait HookSession {
    /// Has the matching hooks called, and says what the agent does about their replies.
    fn fire(&self, caller: &mut dyn Caller) -> Result<HookOutcome, NotRunnable>;
}

/// A hook that would run in the agent, and whose effect cannot be known without it.
#[derive(Debug, thiserror::Error)]
#[error("the hook at {place} cannot be tested here: {why}")]
pub struct NotRunnable {
    pub place: Span,
    pub why: String,
}
