//! What the agents have in common for which a case, written in Claude Code's words, is translated.

mod effect;
mod files;
mod registry;
mod session;
mod stage;

use std::fmt::Debug;
use std::sync::Arc;

pub use effect::Effect;
pub use files::{Files, Syntax};
pub use registry::{Entry, Hook, Origin, Registry, entries};
use serde_json::Value;
use session::Session;
pub use stage::{Action, Stage, amend};

use super::claude_code::plugin::Plugin;
use super::{AgentKind, Dialect, Event, HookOutcome, HookSession, Intent, Reply, Scene, Unfired};
use crate::workspace::Launch;

/// One agent's ways with hooks, as they were observed.
pub trait Rules: Debug + Send + Sync {
    fn agent(&self) -> AgentKind;

    /// The events that were observed.
    fn events(&self) -> &'static [Event];

    fn config_places(&self) -> &'static [&'static str];

    /// The files that show that a plugin is meant for this agent.
    fn own_manifests(&self) -> &'static [&'static str];

    /// Reads the hooks from wherever the agent does, in the order in which it does.
    fn load(&self, files: &Files<'_>) -> Registry;

    /// The name and the input with which the agent calls a tool, if it was seen to have one.
    fn call(&self, action: &Action, stage: &Stage<'_>) -> Option<(&'static str, Value)>;

    /// What `hook` is sent, with the case's own fields.
    fn payload(&self, hook: &Hook, stage: &Stage<'_>) -> Result<Value, String>;

    /// Why the hook's matcher lets `payload` pass, if it does. An error is a matcher that hangs.
    fn misses(&self, hook: &Hook, payload: &Value) -> Result<Option<String>, String>;

    fn launch(&self, hook: &Hook, payload: &Value, stage: &Stage<'_>) -> Launch;

    /// Whether `hooks` run one after another. Each then sees the input as the last one left it.
    fn is_sequential(&self, _hooks: &[&Hook]) -> bool {
        false
    }

    /// Whether `hook` is left out because `earlier` runs.
    fn is_repeat(&self, _hook: &Hook, _earlier: &Hook) -> bool {
        false
    }

    /// Whether no hook runs after one with this effect.
    fn ends_chain(&self, _event: Event, _effect: &Effect) -> bool {
        false
    }

    /// What the agent makes of one reply. An error says what about it was not observed.
    fn hear(&self, hook: &Hook, reply: &Reply, stage: &Stage<'_>) -> Result<Effect, String>;

    /// Why the agent, without a word, passed over what a hook meant.
    fn why_lost(&self, intent: Intent, hook: &Hook, reply: &Reply) -> &'static str;

    /// Settles what several hooks want at once. `outcome` has all their effects added up.
    fn settle(&self, event: Event, effects: &[Effect], outcome: &mut HookOutcome);

    /// What a hook that was written for Claude Code does not find here.
    fn caveats(&self, stage: &Stage<'_>, ran: &[&Hook]) -> Vec<&'static str>;
}

#[derive(Debug)]
pub struct Translated {
    pub rules: &'static dyn Rules,
    pub plugin: Option<Arc<Plugin>>,
}

impl Dialect for Translated {
    fn open<'a>(&'a self, scene: Scene<'a>) -> Result<Box<dyn HookSession + 'a>, Unfired> {
        let mut stage = Stage::of(self.rules, scene, self.plugin.as_deref())?;
        let event = scene.firing.event;
        if !event.has_tool() || event == Event::PostToolUse {
            stage.make_edit()?;
        }
        let registry = self.rules.load(&Files::of_workspace(stage.layout(), stage.plugin));
        stage.dotenv.extend(registry.variables.iter().cloned());
        Ok(Box::new(Session { rules: self.rules, stage, registry }))
    }
}
