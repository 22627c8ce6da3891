//! An event as a case asks for it, which each dialect puts in its agent's terms.

use serde_json::{Map, Value};

use super::Event;
use crate::machine::{Edit, RelPath};

#[derive(Clone, Debug)]
pub struct Firing {
    pub event: Event,
    /// What the agent edits: the tool call of a tool event, and otherwise done beforehand.
    pub edit: Option<Edit>,
    /// Whether the edit goes to a folder outside the project.
    pub outside: bool,
    pub call: Option<ToolRequest>,
    pub prompt: Option<String>,
    pub payload: Map<String, Value>,
    pub cwd: RelPath,
    pub transcript: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolRequest {
    pub tool: String,
    pub input: Value,
}
