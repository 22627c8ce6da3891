//! Claude Code's dialect: its events, config places, payloads, environment and decisions.

mod answer;
mod calling;
mod decide;
pub mod events;
mod hear;
mod input;
mod mistake;
mod payload;
pub mod plugin;
mod registry;
mod select;
mod session;
mod tool;
mod transcript;

use std::sync::Arc;

pub use input::{expand, folded};
pub use payload::{Identity, keys as payload_keys};
use plugin::{Hooks, Plugin};
use session::Session;
pub use tool::{TOOLS, ToolAction, input_for};
pub use transcript::Transcript;

use super::{Dialect, HookSession, Scene, ToolRequest, Unfired};

/// The files besides a plugin's in which Claude Code looks for hooks.
pub const SETTINGS_FILES: [&str; 3] =
    ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"];

#[derive(Debug)]
pub struct ClaudeCode {
    pub plugin: Option<Arc<Plugin>>,
    /// The target's own hooks, which are registered where there is no plugin.
    pub of_target: Option<Hooks>,
}

/// What the words of a case mean, whichever agent it is run as.
impl ClaudeCode {
    /// The keys that are always sent with a call of this tool, and which `call` lacks.
    pub fn lacking_keys(call: &ToolRequest) -> Vec<&'static str> {
        tool::lacking_keys(&call.tool, &input::with_proper_keys(call))
    }

    /// Whether a field of this name holds true or false, wherever it is in a payload.
    pub fn is_flag(key: &str) -> bool {
        payload::FLAGS.contains(&key)
    }

    /// The names of the options that the plugin lets its user set.
    pub fn plugin_options(&self) -> Vec<&str> {
        self.plugin.iter().flat_map(|plugin| plugin.manifest.options()).collect()
    }
}

impl Dialect for ClaudeCode {
    fn open<'a>(&'a self, scene: Scene<'a>) -> Result<Box<dyn HookSession + 'a>, Unfired> {
        Ok(Box::new(Session::open(self, scene)?))
    }
}
