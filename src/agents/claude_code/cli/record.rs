//! Finds one firing in all that the real CLI left: its stream, transcripts, log and requests.

use std::fs;

use serde_json::Value;
use walkdir::WalkDir;

use super::model::Speaker;
use super::{Recording, Stream};
use crate::agents::hooks::{Event, Firing};
use crate::agents::replay::Play;
use crate::workspace::Layout;

/// In the replay's own folder.
pub const DEBUG_FILE: &str = "debug.log";

/// What the CLI responds in place of a handler whose type the event does not take.
const NEVER_RUN: &str = "-type hooks are not supported for";

pub struct Record<'a> {
    pub firing: &'a Firing,
    pub play: &'a Play<'a>,
    /// Whose turn brings the event about, and which.
    pub speaker: Speaker,
    pub step: usize,
    pub played: &'a Recording,
    pub layout: &'a Layout,
}

impl Record<'_> {
    pub fn call_id(&self) -> String {
        self.speaker.call_id(self.step)
    }

    /// The event and the text of the result of the call that brings the firing about.
    pub fn result(&self) -> Option<(&Value, String)> {
        self.played.stream.tool_result(&self.call_id())
    }

    pub fn has_reached_its_turn(&self) -> bool {
        self.played.requests_of(self.speaker) > self.step
    }

    pub fn goes_on(&self) -> bool {
        self.played.requests_of(self.speaker) > self.step + 1
    }

    /// How many hooks answered.
    pub fn fired(&self) -> usize {
        let event = self.firing.event;
        let asked = self.played.exchanges.iter().filter(|exchange| exchange.asks_about(event));
        let answered = match event {
            // These have no responses in the stream.
            Event::SESSION_END | Event::PRE_COMPACT | Event::POST_COMPACT => self.logged(),
            _ => self.responses().count().saturating_sub(usize::from(self.firing.is_second_stop())),
        };
        answered + asked.count()
    }

    /// What a session's start or end is called in the CLI's records, as in `SessionStart:resume`.
    fn name(&self) -> String {
        let field =
            |key, default| self.firing.payload.get(key).and_then(Value::as_str).unwrap_or(default);
        match self.firing.event {
            Event::SessionStart => format!("SessionStart:{}", field("source", "startup")),
            Event::SESSION_END => format!("SessionEnd:{}", field("reason", "other")),
            event => event.name().to_owned(),
        }
    }

    fn is_ours(&self, record: &Value, event_key: &str, name_key: &str) -> bool {
        match self.firing.event {
            Event::SessionStart => {
                record[name_key] == self.name() || record[name_key] == "SessionStart"
            }
            Event::SubagentStop if record[event_key] == "Stop" => event_key == "hookEvent",
            event => record[event_key] == event.name(),
        }
    }

    fn responses(&self) -> impl Iterator<Item = &Value> {
        let (event, id) = (self.firing.event, self.speaker.message_id(self.step));
        // A subagent's words are not in the stream, but its calls are.
        let has_turn = event.has_tool() || event == Event::POST_TOOL_BATCH || event == Event::Stop;
        let events = self.played.stream.events.iter();
        events
            .skip_while(move |line| has_turn && line["message"]["id"] != id)
            .filter(|line| line["subtype"] == "hook_response")
            .filter(|line| !line["output"].as_str().is_some_and(|text| text.contains(NEVER_RUN)))
            .filter(|line| self.is_ours(line, "hook_event", "hook_name"))
    }

    fn logged(&self) -> usize {
        let log = fs::read_to_string(self.play.own_folder().join(DEBUG_FILE)).unwrap_or_default();
        let start = format!("] {}", self.name());
        log.lines().filter(|line| line.contains(&start) && line.contains(" [")).count()
    }

    /// What the CLI's transcript records of this firing's hooks.
    pub fn attachments(&self) -> Vec<Value> {
        let files = WalkDir::new(self.layout.home().join(".claude/projects")).sort_by_file_name();
        let in_subagent = self.speaker != Speaker::Main;
        let transcripts = files
            .into_iter()
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"))
            .filter(|path| {
                path.parent().is_some_and(|folder| folder.ends_with("subagents")) == in_subagent
            });
        let mut notes: Vec<_> = transcripts
            .flat_map(|path| Stream::parse(fs::read_to_string(path).unwrap_or_default()).events)
            .map(|mut entry| entry["attachment"].take())
            .filter(|note| self.is_ours(note, "hookEvent", "hookName"))
            .collect();
        // A Stop hook that blocks is fired again; each firing has an id of its own.
        let mut ids: Vec<_> = notes.iter().map(|note| note["toolUseID"].clone()).collect();
        ids.dedup();
        let id = match self.firing.event {
            event if event.is_stop() => {
                ids.get(usize::from(self.firing.is_second_stop())).cloned().unwrap_or_default()
            }
            event if event.has_tool() => self.call_id().into(),
            _ => return notes,
        };
        notes.retain(|note| note["toolUseID"] == id);
        notes
    }

    /// What the model was newly told in the request that follows the firing.
    pub fn told_next(&self) -> String {
        let told = |step| {
            let mut exchanges = self.played.exchanges.iter();
            let found = exchanges.find(|one| (one.speaker, one.step) == (self.speaker, step));
            found.map_or("", |exchange| exchange.told.as_str())
        };
        let (before, after) = (told(self.step), told(self.step + 1));
        self.layout.redact_text(after.strip_prefix(before).unwrap_or(after))
    }
}
