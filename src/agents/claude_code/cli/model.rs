//! A Messages API on 127.0.0.1 that answers from a script, at no cost.

use serde_json::{Value, json};

use crate::agents::hooks::Event;
use crate::agents::replay::{LAST_WORD, Response, Script, Turn};

/// One request that the model answered.
pub struct Exchange {
    pub speaker: Speaker,
    /// How many turns the model had already had in this conversation.
    pub step: usize,
    /// The text of every message that is not the model's own.
    pub told: String,
}

impl Exchange {
    /// `request` is one of `all`.
    pub fn of(script: &Script, request: &Value, all: &[Value]) -> Self {
        let (speaker, (own, others)) = (speaker_of(script, request), messages(request));
        // A resumed conversation has had turns before the script's first.
        let first =
            all.iter().find(|one| speaker == Speaker::Main && speaker_of(script, one) == speaker);
        let earlier = first.map_or(0, |first| messages(first).0.len());
        let told = Vec::from_iter(others.iter().flat_map(|message| texts(&message["content"])));
        Self { speaker, step: own.len().saturating_sub(earlier), told: told.join("\n") }
    }

    /// Whether it is a prompt hook's question, which has the event's payload in it.
    pub fn asks_about(&self, event: Event) -> bool {
        self.speaker == Speaker::Aside
            && self.told.contains(&format!("\"hook_event_name\":\"{event}\""))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Speaker {
    Main,
    /// The subagent of the script's turn with this index.
    Subagent(usize),
    /// A question without tools, such as a prompt hook's.
    Aside,
}

impl Speaker {
    /// Who has the last turn of `script`, and which of theirs it is.
    pub fn at_end_of(script: &Script) -> (Self, usize) {
        let last = script.turns.len().saturating_sub(1);
        match script.turns.last().map_or(0, |turn| turn.subagent.len()) {
            0 => (Self::Main, last),
            turns => (Self::Subagent(last), turns - 1),
        }
    }

    /// The id of the tool call that its turn `step` makes.
    pub fn call_id(self, step: usize) -> String {
        format!("toolu_{}", self.turn_name(step))
    }

    pub fn message_id(self, step: usize) -> String {
        format!("msg_{}", self.turn_name(step))
    }

    fn turn_name(self, step: usize) -> String {
        match self {
            Self::Main => format!("main_{step}"),
            Self::Subagent(index) => format!("sub{index}_{step}"),
            Self::Aside => format!("aside_{step}"),
        }
    }
}

pub const PATH: &str = "/v1/messages";

/// The reply to the last of `requests`.
pub fn reply(script: &Script, requests: &[Value]) -> Response {
    let Some(request) = requests.last() else { return Response::Enough };
    let Exchange { speaker, step, .. } = Exchange::of(script, request, requests);
    let turn = match speaker {
        Speaker::Main => script.turns.get(step),
        Speaker::Subagent(index) => script.turns[index].subagent.get(step),
        Speaker::Aside => None,
    };
    let verdict = script
        .verdict
        .as_ref()
        .filter(|_| speaker == Speaker::Aside)
        .map(|verdict| json!(verdict).to_string());
    let say = turn
        .map_or(verdict.as_deref().or(Some(LAST_WORD)), |turn| turn.say.as_deref())
        .map(|text| json!({"type": "text", "text": text}));
    let id = speaker.call_id(step);
    let call = turn
        .and_then(|turn| turn.call.as_ref())
        .map(|call| json!({"type": "tool_use", "id": id, "name": call.tool, "input": call.input}));
    respond(&speaker.message_id(step), request, say.into_iter().chain(call).collect())
}

/// A message of the model's with these blocks, in the form that `request` asks for.
pub fn respond(id: &str, request: &Value, content: Vec<Value>) -> Response {
    let message = message(id, request, content);
    if request["stream"] == true {
        Response::Events(events(message))
    } else {
        Response::Json(message)
    }
}

/// The model's own messages in a request, and the others.
fn messages(request: &Value) -> (Vec<&Value>, Vec<&Value>) {
    request["messages"]
        .as_array()
        .into_iter()
        .flatten()
        .partition(|message| message["role"] == "assistant")
}

fn speaker_of(script: &Script, request: &Value) -> Speaker {
    let opening = messages(request).1.into_iter().find(|message| message["role"] == "user");
    let opening = opening.map(|message| texts(&message["content"])).unwrap_or_default();
    let starts = |turn: &Turn| {
        turn.call.as_ref().is_some_and(|call| {
            call.tool == "Agent" && opening.iter().any(|text| call.input["prompt"] == *text)
        })
    };
    if request["tools"].as_array().is_none_or(Vec::is_empty) {
        return Speaker::Aside;
    }
    script.turns.iter().position(starts).map_or(Speaker::Main, Speaker::Subagent)
}

/// The texts of a message's content, with those inside tool results.
pub fn texts(content: &Value) -> Vec<&str> {
    match content {
        Value::String(text) => vec![text],
        Value::Array(blocks) => blocks
            .iter()
            .flat_map(|block| texts(block.get("text").unwrap_or(&block["content"])))
            .collect(),
        _ => Vec::new(),
    }
}

fn message(id: &str, request: &Value, content: Vec<Value>) -> Value {
    let stop_reason = if content.iter().any(|block| block["type"] == "tool_use") {
        "tool_use"
    } else {
        "end_turn"
    };

    json!({
        "id": id, "type": "message", "role": "assistant", "model": request["model"], "content": content,
        "stop_reason": stop_reason, "usage": {"input_tokens": 0, "output_tokens": 0},
    })
}

/// A whole message as server-sent events.
fn events(mut message: Value) -> String {
    let (content, stop_reason) =
        (std::mem::replace(&mut message["content"], json!([])), message["stop_reason"].take());
    let mut events = vec![json!({"type": "message_start", "message": message})];
    for (index, mut block) in content.as_array().into_iter().flatten().cloned().enumerate() {
        let delta = match block["type"].as_str() {
            Some("text") => {
                json!({"type": "text_delta", "text": std::mem::replace(&mut block["text"], "".into())})
            }
            _ => {
                json!({"type": "input_json_delta", "partial_json": std::mem::replace(&mut block["input"], json!({})).to_string()})
            }
        };
        events.push(json!({"type": "content_block_start", "index": index, "content_block": block}));
        events.push(json!({"type": "content_block_delta", "index": index, "delta": delta}));
        events.push(json!({"type": "content_block_stop", "index": index}));
    }
    events.push(json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": {"output_tokens": 0}}));
    events.push(json!({"type": "message_stop"}));
    events
        .iter()
        .map(|event| {
            format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap_or_default())
        })
        .collect()
}
