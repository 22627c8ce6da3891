//! A Messages API on 127.0.0.1 that answers from a script, at no cost.

use std::net::SocketAddr;
use std::sync::OnceLock;

use parking_lot::Mutex;
use serde_json::{Value, json};

use crate::agent::server::{
    Response, {self},
};
use crate::hooks::{Event, Verdict};
use crate::outcome::Fault;
use crate::plan::Turn;

/// What the model says once its script has run out.
const LAST_WORD: &str = "Done.";

/// One request that the model answered.
pub struct Exchange {
    pub speaker: Speaker,
    /// How many turns the model had already had in this conversation.
    pub step: usize,
    /// The text of every message that is not the model's own.
    pub told: String,
}

impl Exchange {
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

/// What the model has to say.
pub struct Script<'a> {
    turns: &'a [Turn],
    /// Its reply to a prompt hook.
    verdict: Option<&'a Verdict>,
    /// How many turns a resumed conversation had before the script's first.
    earlier: OnceLock<usize>,
}

impl<'a> Script<'a> {
    pub fn new(turns: &'a [Turn], verdict: Option<&'a Verdict>) -> Self {
        Self { turns, verdict, earlier: OnceLock::new() }
    }
}

/// Serves `script` for as long as `client` runs, and returns the requests in order.
pub fn serve<T>(
    script: &Script<'_>,
    client: impl FnOnce(SocketAddr) -> T,
) -> Result<(T, Vec<Exchange>), Fault> {
    let exchanges = Mutex::new(Vec::new());
    let answer = |path: &str, request: Value| {
        if path != "/v1/messages" {
            return Response::NotScripted;
        }
        let (exchange, content) = reply(script, &request);
        let message = message(&exchange.speaker.message_id(exchange.step), &request, content);
        exchanges.lock().push(exchange);
        if request["stream"] == true {
            Response::Events(events(message))
        } else {
            Response::Json(message)
        }
    };
    Ok((server::serve(answer, client)?, exchanges.into_inner()))
}

fn reply(script: &Script<'_>, request: &Value) -> (Exchange, Vec<Value>) {
    let (own, others): (Vec<&Value>, Vec<&Value>) = request["messages"]
        .as_array()
        .into_iter()
        .flatten()
        .partition(|message| message["role"] == "assistant");
    let opening = others
        .iter()
        .find(|message| message["role"] == "user")
        .map(|message| texts(&message["content"]))
        .unwrap_or_default();
    let starts = |turn: &Turn| {
        turn.call.as_ref().is_some_and(|call| {
            call.tool == "Agent" && opening.iter().any(|text| call.input["prompt"] == *text)
        })
    };
    let (speaker, turns) = match script.turns.iter().position(starts) {
        _ if request["tools"].as_array().is_none_or(Vec::is_empty) => (Speaker::Aside, &[][..]),
        Some(index) => (Speaker::Subagent(index), script.turns[index].subagent.as_slice()),
        None => (Speaker::Main, script.turns),
    };
    let earlier =
        if speaker == Speaker::Main { *script.earlier.get_or_init(|| own.len()) } else { 0 };
    let step = own.len().saturating_sub(earlier);
    let turn = turns.get(step);
    let verdict = script
        .verdict
        .filter(|_| speaker == Speaker::Aside)
        .map(|verdict| json!(verdict).to_string());
    let say = turn
        .map_or(verdict.as_deref().or(Some(LAST_WORD)), |turn| turn.say.as_deref())
        .map(|text| json!({"type": "text", "text": text}));
    let id = speaker.call_id(step);
    let call = turn
        .and_then(|turn| turn.call.as_ref())
        .map(|call| json!({"type": "tool_use", "id": id, "name": call.tool, "input": call.input}));
    let told =
        others.iter().flat_map(|message| texts(&message["content"])).collect::<Vec<_>>().join("\n");
    (Exchange { speaker, step, told }, say.into_iter().chain(call).collect())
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
