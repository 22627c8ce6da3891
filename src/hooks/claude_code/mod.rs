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
pub use payload::Identity;
pub use tool::{TOOLS, ToolAction};
pub use transcript::Transcript;

use super::{Dialect, Event, HookSession, Scene, ToolRequest};
use crate::machine::FileError;
use plugin::{Hooks, Plugin};
use session::Session;

/// The files besides a plugin's in which Claude Code looks for hooks.
pub const SETTINGS_FILES: [&str; 3] =
    ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"];

#[derive(Debug)]
pub struct ClaudeCode {
    pub plugin: Option<Arc<Plugin>>,
    /// The target's own hooks, which are registered where there is no plugin.
    pub of_target: Option<Hooks>,
}

impl Dialect for ClaudeCode {
    fn name(&self) -> &'static str {
        "Claude Code"
    }

    fn events(&self) -> Vec<Event> {
        events::all().collect()
    }

    fn config_files(&self) -> &'static [&'static str] {
        &SETTINGS_FILES
    }

    fn lacking_keys(&self, call: &ToolRequest) -> Vec<&'static str> {
        tool::lacking_keys(&call.tool, &input::with_proper_keys(call))
    }

    fn input_for(
        &self,
        tool: &str,
        argument: &str,
    ) -> Option<serde_json::Map<String, serde_json::Value>> {
        tool::input_for(tool, argument)
    }

    fn payload_keys(&self, event: Event) -> Vec<&'static str> {
        payload::keys(event)
    }

    fn is_flag(&self, key: &str) -> bool {
        payload::FLAGS.contains(&key)
    }

    fn plugin_options(&self) -> Vec<&str> {
        self.plugin.iter().flat_map(|plugin| plugin.manifest.options()).collect()
    }

    fn open<'a>(&'a self, scene: Scene<'a>) -> Result<Box<dyn HookSession + 'a>, FileError> {
        Ok(Box::new(Session::open(self, scene)?))
    }
}
