//! An event as a case asks for it, which each dialect puts in its agent's terms.

use serde_json::{Map, Value};

use super::Event;
use crate::workspace::{Edit, RelPath};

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
    /// What was said and done before the event.
    pub conversation: Vec<Said>,
    /// The skill that is in use.
    pub skill: Option<String>,
    /// The subagent inside which the event happens.
    pub subagent: Option<String>,
    /// The values that the user gave the plugin's options.
    pub user_config: Map<String, Value>,
    /// What a model replies to a hook that asks it.
    pub verdict: Option<Verdict>,
    /// What a server on another machine replies to a hook that asks it.
    pub response: Option<Response>,
}

impl Firing {
    /// An event that has nothing but its call.
    pub fn of_call(event: Event, call: ToolRequest) -> Self {
        Self {
            event,
            edit: None,
            outside: false,
            call: Some(call),
            prompt: None,
            payload: Map::new(),
            cwd: RelPath::default(),
            transcript: None,
            conversation: Vec::new(),
            skill: None,
            subagent: None,
            user_config: Map::new(),
            verdict: None,
            response: None,
        }
    }

    /// What was said before the turn in which the event happens, and from that turn's prompt on.
    pub fn split_at_turn<'a>(&self, said: &'a [Said]) -> (&'a [Said], &'a [Said]) {
        let last_prompt = said.iter().rposition(|one| matches!(one, Said::User(_)));
        said.split_at(if self.event.is_in_a_turn() { last_prompt.unwrap_or(0) } else { said.len() })
    }

    /// Whether the stop in question follows one that was blocked.
    pub fn is_second_stop(&self) -> bool {
        self.event.is_stop() && self.payload.get("stop_hook_active") == Some(&true.into())
    }

    /// The agent's last words, if nothing has happened since.
    pub fn last_words(&self) -> Option<&str> {
        let written = self.payload.get("last_assistant_message").and_then(Value::as_str);
        match self.conversation.last() {
            Some(Said::Agent(text)) => written.or(Some(text)),
            _ => written,
        }
    }
}

#[derive(Clone, Debug)]
pub enum Said {
    User(String),
    Agent(String),
    Call(ToolRequest),
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Verdict {
    pub ok: bool,
    pub reason: String,
    /// Whether the model holds that the condition can never be met.
    pub impossible: bool,
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: u16,
    pub body: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ToolRequest {
    pub tool: String,
    pub input: Value,
}

/// Lays `over` on `base`, object by object.
pub fn merge(base: &mut Value, over: &Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (base, over) => *base = over.clone(),
    }
}

impl ToolRequest {
    pub fn new(tool: &str, input: Value) -> Self {
        Self { tool: tool.to_owned(), input }
    }
}
