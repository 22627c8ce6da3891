//! A stand-in for a live model: a Messages API on loopback whose answers a test decides.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};

use serde_json::{Value, json};

pub enum Reply {
    Say(String),
    Call(&'static str, Value),
    Refuse,
    Unauthorized,
    Hang,
}

pub struct Request {
    pub body: Value,
    /// How many turns the model has had in this session.
    pub step: usize,
}

impl Request {
    pub fn is_for_the_judge(&self) -> bool {
        self.tools().iter().all(|tool| *tool == "StructuredOutput")
    }

    pub fn tools(&self) -> Vec<&str> {
        self.body["tools"]
            .as_array()
            .into_iter()
            .flatten()
            .filter_map(|tool| tool["name"].as_str())
            .collect()
    }

    /// Whether a message of the user's holds `text`.
    pub fn holds(&self, text: &str) -> bool {
        self.body["messages"]
            .as_array()
            .unwrap()
            .iter()
            .any(|message| message["role"] == "user" && message.to_string().contains(text))
    }
}

/// Serves `answer`, one request at a time, until the test process ends. Returns its URL.
pub fn serve(answer: impl FnMut(&Request) -> Reply + Send + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, answer) =
        (format!("http://{}", listener.local_addr().unwrap()), Arc::new(Mutex::new(answer)));
    std::thread::spawn(move || {
        for connection in listener.incoming().flatten() {
            let answer = Arc::clone(&answer);
            std::thread::spawn(move || {
                respond(connection, &|request| answer.lock().unwrap()(request))
            });
        }
    });
    url
}

fn respond(mut connection: TcpStream, answer: &dyn Fn(&Request) -> Reply) -> Option<()> {
    let mut reader = BufReader::new(connection.try_clone().ok()?);
    let headers: Vec<_> =
        reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
    let mut body = vec![
        0;
        headers.iter().find_map(|line| line
            .to_lowercase()
            .strip_prefix("content-length: ")?
            .parse()
            .ok())?
    ];
    reader.read_exact(&mut body).ok()?;
    let body: Value = serde_json::from_slice(&body).ok()?;
    let request = Request {
        step: body["messages"]
            .as_array()?
            .iter()
            .filter(|message| message["role"] == "assistant")
            .count(),
        body,
    };
    let (block, delta, stop) = match answer(&request) {
        Reply::Say(text) => (
            json!({"type": "text", "text": ""}),
            json!({"type": "text_delta", "text": text}),
            "end_turn",
        ),
        Reply::Call(tool, input) => {
            let block = json!({"type": "tool_use", "id": format!("toolu_{}", request.step), "name": tool, "input": {}});
            (
                block,
                json!({"type": "input_json_delta", "partial_json": input.to_string()}),
                "tool_use",
            )
        }
        Reply::Refuse => {
            let error = json!({"type": "error", "error": {"type": "invalid_request_error", "message": "scripted"}});
            return write!(
                connection,
                "HTTP/1.1 400 Bad Request\r\nconnection: close\r\n\r\n{error}"
            )
            .ok();
        }
        Reply::Unauthorized => {
            return write!(
                connection,
                "HTTP/1.1 401 Unauthorized\r\nconnection: close\r\n\r\n{{}}"
            )
            .ok();
        }
        Reply::Hang => return reader.read(&mut [0]).ok().map(drop),
    };
    let usage = json!({"input_tokens": 1000, "output_tokens": 0});
    let events = [
        json!({"type": "message_start", "message": {"id": format!("m{}", request.step), "type": "message", "role": "assistant", "model": request.body["model"], "content": [], "usage": usage}}),
        json!({"type": "content_block_start", "index": 0, "content_block": block}),
        json!({"type": "content_block_delta", "index": 0, "delta": delta}),
        json!({"type": "content_block_stop", "index": 0}),
        json!({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": 0}}),
        json!({"type": "message_stop"}),
    ];
    let stream: String = events
        .iter()
        .map(|event| format!("event: {}\ndata: {event}\n\n", event["type"].as_str().unwrap()))
        .collect();
    write!(
        connection,
        "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\nconnection: close\r\n\r\n{stream}"
    )
    .ok()
}
