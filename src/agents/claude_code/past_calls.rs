//! The tool calls in a transcript that Claude Code has written.

use std::path::PathBuf;

use serde_json::{Map, Value};

use super::KNOWN;
use crate::agents::hooks::ToolRequest;

pub enum TranscriptLine {
    Known {
        cwd: Option<PathBuf>,
        /// The keys of a hook's payload that it sets. A permission mode holds until another is named.
        payload: Map<String, Value>,
        calls: Vec<ToolRequest>,
    },
    Unknown,
    Broken,
}

pub fn read_transcript_line(line: &str) -> TranscriptLine {
    let Ok(entry) = serde_json::from_str::<Value>(line) else { return TranscriptLine::Broken };
    if !entry["type"].as_str().is_some_and(|kind| KNOWN.transcript_lines.contains(&kind)) {
        return TranscriptLine::Unknown;
    }
    let blocks = entry["message"]["content"].as_array().filter(|_| entry["type"] == "assistant");
    let uses = blocks
        .into_iter()
        .flatten()
        .filter(|block| block["type"] == "tool_use" && block["input"].is_object());
    let calls = uses.filter_map(|block| {
        Some(ToolRequest::new(block["name"].as_str()?, block["input"].clone()))
    });
    let payload = [("permissionMode", "permission_mode"), ("agentId", "agent_id")]
        .into_iter()
        .filter_map(|(written, sent)| Some((sent.to_owned(), entry[written].as_str()?.into())));
    TranscriptLine::Known {
        payload: payload.collect(),
        cwd: entry["cwd"].as_str().map(PathBuf::from),
        calls: calls.collect(),
    }
}
