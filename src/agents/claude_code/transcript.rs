//! The transcript file, as Claude Code has written it by the time of an event.

use serde_json::{Value, json};

use super::payload::{Identity, MODEL};
use crate::agents::hooks::{Event, Firing, Said, Scene, expand};
use crate::workspace::{FileError, Layout};

const FIRST_PROMPT: &str = "Hello.";

/// What has been said, in order. It starts with the user, if it is not empty.
pub struct Transcript(pub Vec<Said>);

impl Transcript {
    /// All that the case has said before the event, with what any session must have had by then.
    pub fn before(firing: &Firing) -> Self {
        let mut said = firing.conversation.clone();
        let (event, source) = (firing.event, firing.payload.get("source").and_then(Value::as_str));
        let goes_on = match event {
            Event::SessionStart => matches!(source, Some("resume" | "fork" | "compact")),
            _ => event == Event::PRE_COMPACT || event == Event::POST_COMPACT,
        };
        let opens = event.has_prompt()
            || super::events::row(event).common == super::events::Common::Session;
        if !matches!(said.first(), Some(Said::User(_))) && (goes_on || !opens || !said.is_empty()) {
            said.insert(0, Said::User(FIRST_PROMPT.to_owned()));
        }
        if event == Event::Stop && matches!(said.last(), Some(Said::Agent(_))) {
            said.pop();
        }
        let is_between_turns = goes_on || opens || event == Event::SESSION_END;
        let lacks_an_end = matches!(said.last(), Some(Said::User(_) | Said::Call(_)));
        if event == Event::Stop || (is_between_turns && lacks_an_end) {
            said.push(Said::Agent(firing.last_words().unwrap_or("Done.").to_owned()));
        }
        Self(said)
    }

    /// The file's text at `event`, if there is a file yet.
    pub fn at(mut self, event: Event, session: &Identity, layout: &Layout) -> Option<String> {
        if self.0.is_empty() {
            return None;
        }
        // The file lags behind a turn's first call, so a hook cannot count on the prompt.
        if event.has_tool() {
            self.0.pop_if(|last| matches!(last, Said::User(_)));
        }
        Some(self.text(session, layout))
    }

    pub fn text(&self, session: &Identity, layout: &Layout) -> String {
        let uuid = |number: usize| format!("00000000-0000-4000-9000-{number:012}");
        let messages = self.0.iter().enumerate().flat_map(|(index, said)| messages(index, said));
        let lines = messages.enumerate().map(|(number, message)| {
            let second = std::time::UNIX_EPOCH
                + std::time::Duration::from_secs(1_767_225_600 + number as u64);
            json!({
                "type": message["role"],
                "message": expand(&message, layout),
                "uuid": uuid(number),
                "parentUuid": number.checked_sub(1).map(uuid),
                "isSidechain": false,
                "timestamp": humantime::format_rfc3339_millis(second).to_string(),
                "cwd": layout.project(),
                "sessionId": session.id,
            })
        });
        // Lines that are no message come around them, and a hook must pass over those.
        let other = |kind: &str| json!({"type": kind, "sessionId": session.id});
        let all = [other("queue-operation")].into_iter().chain(lines).chain([other("last-prompt")]);
        all.map(|line| line.to_string() + "\n").collect()
    }
}

pub fn write_transcripts(scene: &Scene<'_>) -> Result<(), FileError> {
    let (firing, identity) = (scene.firing, &Identity::of(scene));
    let (workspace, layout) = (scene.executor.workspace(), scene.layout());
    let written = firing.transcript.as_ref().map(|text| layout.expand(text));
    if let Some(text) =
        written.or_else(|| Transcript::before(firing).at(firing.event, identity, layout))
    {
        workspace.write(layout.home(), &identity.transcript, text.as_bytes())?;
    }
    if firing.event == Event::SubagentStop {
        let last = firing.last_words().unwrap_or("Done.").to_owned();
        let own = Transcript(vec![Said::User("Do the subtask.".to_owned()), Said::Agent(last)]);
        workspace.write(
            layout.home(),
            &identity.of_subagent(),
            own.text(identity, layout).as_bytes(),
        )?;
    }
    Ok(())
}

fn messages(index: usize, said: &Said) -> Vec<Value> {
    let from_agent = |block: Value, stop_reason: &str| {
        json!({
            "id": format!("msg_before_{index}"), "type": "message", "role": "assistant", "model": MODEL,
            "content": [block], "stop_reason": stop_reason, "usage": {"input_tokens": 0, "output_tokens": 0},
        })
    };
    match said {
        Said::User(text) => vec![json!({"role": "user", "content": text})],
        Said::Agent(text) => vec![from_agent(json!({"type": "text", "text": text}), "end_turn")],
        Said::Call(call) => {
            let id = format!("toolu_before_{index}");
            let used =
                json!({"type": "tool_use", "id": id, "name": call.tool, "input": call.input});
            let result = json!({"type": "tool_result", "tool_use_id": id, "content": ""});
            vec![from_agent(used, "tool_use"), json!({"role": "user", "content": [result]})]
        }
    }
}
