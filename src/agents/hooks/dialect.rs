//! What gateproof must know of a coding agent in order to play its part.

use std::path::Path;

use serde_json::Value;

use super::{
    About, Effect, Event, Files, Heard, Hook, HookCall, HookOutcome, Intent, Phrasing, Registry,
    Reply, Scene, ToolRequest,
};
use crate::agents::{AgentError, NotRunnable};

/// One agent's ways with hooks, as they were observed. A dialect starts no process.
pub trait Dialect: Sync {
    fn about(&self) -> &'static About;

    /// The answers that the agent was seen to obey on `event`. Advice offers no others.
    fn phrasings(&self, event: Event) -> &'static [Phrasing];

    /// Whether it has an event of this name, in a file that several agents read.
    fn knows_event(&self, name: &str) -> bool;

    /// Reads the hooks from wherever the agent does, in the order in which it does.
    fn load(&self, files: &Files<'_>) -> Registry;

    /// The input that a tool gets when the model sends `call` from `cwd`.
    fn tidy(&self, call: &ToolRequest, _cwd: &Path, _home: &Path) -> Value {
        call.input.clone()
    }

    /// Refuses a scene that was not observed in the agent, and adds the agent's own files to any
    /// other. What it writes is there before the hooks' changes are looked for.
    fn prepare(&self, scene: &mut Scene<'_>) -> Result<(), AgentError>;

    fn payload(&self, scene: &Scene<'_>) -> Result<Value, AgentError>;

    /// Why a hook of the event does not run for `payload`, if it does not.
    fn misses(&self, asked: Asked<'_>) -> Result<Option<String>, NotRunnable>;

    /// Whether `hook` is left out because `earlier` runs.
    fn is_repeat(&self, _hook: &Hook, _earlier: &Hook, _scene: &Scene<'_>) -> bool {
        false
    }

    /// Whether `hooks` run one after another.
    fn is_sequential(&self, _hooks: &[&Hook]) -> bool {
        false
    }

    /// Makes `payload` what the next hook in such a row gets. False if no more hooks run.
    fn pass_on(&self, _heard: &Heard<'_>, _payload: &mut Value) -> bool {
        true
    }

    fn call(&self, asked: Asked<'_>) -> Result<HookCall, NotRunnable>;

    /// What the agent makes of one reply.
    fn hear(&self, asked: Asked<'_>, reply: &Reply) -> Result<Effect, NotRunnable>;

    /// Why the agent, without a word, passed over what a hook meant. `None` if `hear` has a flaw
    /// for each such loss.
    fn why_lost(&self, intent: Intent, hook: &Hook, reply: &Reply) -> Option<&'static str>;

    /// What the agent does about all that the hooks want. `heard` is in the order of loading.
    fn settle(
        &self,
        heard: &[Heard<'_>],
        payload: &Value,
        scene: &Scene<'_>,
    ) -> Result<HookOutcome, NotRunnable>;

    /// What a hook that was written for Claude Code does not find here.
    fn caveats(&self, _ran: &[&Hook], _scene: &Scene<'_>) -> Vec<&'static str> {
        Vec::new()
    }
}

/// One hook, with what it is sent.
#[derive(Clone, Copy)]
pub struct Asked<'a> {
    pub hook: &'a Hook,
    pub payload: &'a Value,
    pub scene: &'a Scene<'a>,
}
