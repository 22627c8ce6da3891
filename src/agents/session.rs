//! What an agent did in one session.

use derive_more::Display;
use serde_json::Value;

use crate::base::diagnostic::clip;

/// For each tool, the first of these fields that its input has says what the call is about.
const MAIN_ARGUMENTS: [&str; 8] =
    ["file_path", "notebook_path", "command", "skill", "subagent_type", "pattern", "url", "query"];

#[derive(Clone, Debug, Default)]
pub struct Session {
    pub calls: Vec<ToolCall>,
    /// Why the plugin is not loaded, or not wholly.
    pub load_problems: Vec<String>,
    /// How many turns of the script were never played.
    pub unplayed: usize,
    /// The hooks that the agent ran.
    pub hook_runs: Vec<HookRun>,
    pub usage: Usage,
    /// The model that the agent says it used.
    pub model: Option<String>,
    /// The agent's own stream of events, as JSON lines.
    pub stream: String,
}

#[derive(Clone, Debug)]
pub struct HookRun {
    pub name: String,
    pub exit: Option<u8>,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Usage {
    pub cost_usd: f64,
    pub turns: u64,
    pub duration_ms: u64,
}

#[derive(Clone, Debug, Display)]
#[display("{}{}", clip(&self.spelling(), 200), if *is_denied { " (denied)" } else { "" })]
pub struct ToolCall {
    pub tool: String,
    pub input: Value,
    /// A hook or a permission rule refused it.
    pub is_denied: bool,
}

impl ToolCall {
    /// The call as `Edit(docs/a.md)`.
    pub fn spelling(&self) -> String {
        let argument = main_argument(&self.input).unwrap_or_default();
        format!("{}({})", self.tool, argument.strip_prefix("<WORKSPACE>/").unwrap_or(argument))
    }

    /// `name` is a tool's name, or with a `(` the start of a call.
    pub fn is(&self, name: &str) -> bool {
        if name.contains('(') {
            self.spelling().starts_with(name)
        } else {
            self.tool == name || (name, self.tool.as_str()) == ("Task", "Agent")
        }
    }
}

/// The command, path or pattern in a tool's input.
pub fn main_argument(input: &Value) -> Option<&str> {
    MAIN_ARGUMENTS.iter().find_map(|key| input[key].as_str())
}
