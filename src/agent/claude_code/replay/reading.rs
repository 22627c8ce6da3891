//! Reads what the real CLI did about the hooks' answers.

use serde_json::Value;
use walkdir::WalkDir;

use super::Unreplayable;
use crate::agent::claude_code::model::{Speaker, call_id};
use crate::agent::{Played, Stream};
use crate::diagnostic::clip;
use crate::hooks::{Event, HookOutcome, Permission};
use crate::machine::Machine;

/// What the CLI's stream, its transcript and its requests say about one firing.
pub struct Reading<'a> {
    pub event: Event,
    /// The script's turn that brings the event about.
    pub step: usize,
    pub played: &'a Played,
    pub machine: &'a Machine<'a>,
}

impl Reading<'_> {
    pub fn outcome(&self) -> Result<HookOutcome, Unreplayable> {
        let stream = &self.played.stream;
        let fired = self.hook_responses();
        let result = stream.tool_result(&call_id(self.step));
        if fired == 0 {
            self.require_event(result.as_ref())?;
        }
        let mut outcome = HookOutcome {
            fired,
            passed_over: vec!["Claude Code ran none".to_owned()],
            ..HookOutcome::default()
        };
        for note in self.attachments() {
            let text = |value: &Value| {
                self.machine.layout().redact_text(value.as_str().unwrap_or_default())
            };
            match note["type"].as_str().unwrap_or_default() {
                "hook_success" if note["content"] != "" => {
                    outcome.context.push(text(&note["content"]))
                }
                "hook_additional_context" => outcome
                    .context
                    .extend(note["content"].as_array().into_iter().flatten().map(text)),
                "hook_system_message" => outcome.shown.push(text(&note["content"])),
                "hook_blocking_error" => outcome
                    .reasons
                    .push(bare_reason(&text(&note["blockingError"]["blockingError"]))),
                "hook_stopped_continuation" => {
                    outcome.halts = true;
                    outcome.shown.push(text(&note["message"]));
                }
                _ => {}
            }
        }
        match self.event {
            Event::PreToolUse => self.read_ruling(result, &mut outcome),
            Event::UserPromptSubmit => self.read_prompt(&mut outcome),
            Event::Stop => outcome.blocks = self.played.requests_of(Speaker::Main) > self.step + 1,
            Event::SubagentStop => {
                outcome.blocks = self.played.requests_of(Speaker::Subagent(self.step)) > 1
            }
            _ => outcome.blocks = !outcome.reasons.is_empty() && !outcome.halts,
        }
        let told = self.played.told(self.machine.layout());
        if matches!(self.event, Event::Stop | Event::SubagentStop) {
            outcome.reasons = [self.stop_feedback(), outcome.context.clone()].concat();
        }
        outcome.reasons.retain(|text| told.contains(text));
        outcome.context.retain(|text| told.contains(text));
        Ok(outcome)
    }

    /// How many hooks answered the event, once the script had reached its turn.
    fn hook_responses(&self) -> usize {
        let id = call_id(self.step);
        let events = self
            .played
            .stream
            .events
            .iter()
            .skip_while(|event| self.event.has_tool() && !has_call(event, &id));
        events
            .filter(|event| {
                event["subtype"] == "hook_response" && event["hook_event"] == self.event.name()
            })
            .count()
    }

    /// With no hook run, the event itself must be seen to have happened.
    fn require_event(&self, result: Option<&(&Value, String)>) -> Result<(), Unreplayable> {
        let has_failed = |event: &Value| event["message"]["content"][0]["is_error"] == true;
        let was_ruled_on =
            |event: &Value| event["tool_result_meta"][0]["permission_decision"]["decision"].clone();
        let has_happened = match (self.event, result) {
            (Event::SessionStart | Event::UserPromptSubmit, _) => true,
            (Event::Stop, _) => self.played.requests_of(Speaker::Main) > self.step,
            (Event::PreToolUse, Some((event, _))) => {
                !has_failed(event) || was_ruled_on(event).is_string()
            }
            (Event::PostToolUseFailure, Some((event, _))) => was_ruled_on(event) == "accept",
            (_, Some((event, _))) => !has_failed(event),
            (_, None) => false,
        };
        let why = result.map_or("another hook ended the session first".into(), |(_, text)| {
            clip(text.lines().next().unwrap_or_default(), 200)
        });
        if has_happened {
            Ok(())
        } else {
            Err(Unreplayable(format!("the CLI never got to {}: {why}", self.event)))
        }
    }

    /// What the CLI's transcript records of this firing's hooks.
    fn attachments(&self) -> Vec<Value> {
        let files = WalkDir::new(self.machine.layout().home().join(".claude/projects"))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let in_subagent = self.event == Event::SubagentStop;
        let transcripts = files
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
        let own = transcripts.filter(|path| {
            path.parent().is_some_and(|folder| folder.ends_with("subagents")) == in_subagent
        });
        let entries = own.flat_map(|path| {
            Stream::parse(std::fs::read_to_string(path).unwrap_or_default()).events
        });
        let is_of_event = |note: &Value| {
            note["hookEvent"] == self.event.name() || (in_subagent && note["hookEvent"] == "Stop")
        };
        let mut notes: Vec<_> =
            entries.map(|mut entry| entry["attachment"].take()).filter(is_of_event).collect();
        // A Stop hook that blocks is fired again; each firing has an id of its own.
        let firing = match self.event {
            Event::Stop | Event::SubagentStop => {
                notes.first().map(|note| note["toolUseID"].clone())
            }
            event => event.has_tool().then(|| call_id(self.step).into()),
        };
        notes.retain(|note| firing.as_ref().is_none_or(|id| note["toolUseID"] == *id));
        notes
    }

    /// What the model was told when it was first kept from stopping.
    fn stop_feedback(&self) -> Vec<String> {
        let next = if self.event == Event::Stop {
            (Speaker::Main, self.step + 1)
        } else {
            (Speaker::Subagent(self.step), 1)
        };
        let told = self
            .played
            .exchanges
            .iter()
            .find(|exchange| (exchange.speaker, exchange.step) == next)
            .map(|exchange| self.machine.layout().redact_text(&exchange.told));
        let reason =
            |text: &str| bare_reason(text.split("\n</system-reminder>").next().unwrap_or(text));
        told.iter()
            .flat_map(|told| told.split("Stop hook feedback:\n").skip(1))
            .map(reason)
            .collect()
    }

    fn read_ruling(&self, result: Option<(&Value, String)>, outcome: &mut HookOutcome) {
        let stream = &self.played.stream;
        let asked = stream.system("permission_denied").find(|denial| {
            denial["tool_use_id"] == call_id(self.step) && denial["decision_reason_type"] == "hook"
        });
        let (event, text) = result.unwrap_or((&Value::Null, String::new()));
        let ruling = &event["tool_result_meta"][0]["permission_decision"];
        let is_refused_input =
            text.contains("updatedInput") && event["message"]["content"][0]["is_error"] == true;
        outcome.permission = match (ruling["decision"].as_str(), ruling["source"].as_str()) {
            _ if stream.result()["terminal_reason"] == "tool_deferred" => Some(Permission::Defer),
            _ if asked.is_some() => Some(Permission::Ask),
            (Some("reject"), Some("hook")) if !is_refused_input => Some(Permission::Deny),
            (Some("accept"), Some("hook")) => Some(Permission::Allow),
            _ => None,
        };
        outcome.blocks = is_refused_input || outcome.permission > Some(Permission::Allow);
        match outcome.permission {
            Some(Permission::Deny) => outcome.reasons.push(bare_reason(
                text.split_once("hook error: ").map_or(&text, |(_, reason)| reason),
            )),
            Some(Permission::Ask) => {
                outcome.reasons.push(text.clone());
                outcome.shown.push(text);
            }
            _ => {}
        }
    }

    fn read_prompt(&self, outcome: &mut HookOutcome) {
        outcome.blocks = self.played.requests_of(Speaker::Main) == 0;
        for notice in self.played.stream.system("informational").filter(|_| outcome.blocks) {
            let dropped = &notice["prompt_submit_outcome"];
            outcome.halts |= dropped.is_object() && dropped["kind"] != "blocked_by_hook";
            outcome.shown.extend(
                dropped["reason"].as_str().or(notice["content"].as_str()).map(str::to_owned),
            );
        }
    }
}

fn has_call(event: &Value, id: &str) -> bool {
    event["message"]["content"]
        .as_array()
        .is_some_and(|blocks| blocks.iter().any(|block| block["id"] == id))
}

/// A reason without what the CLI puts around it: the command before stderr, and the plugin's name.
fn bare_reason(text: &str) -> String {
    let text = text.split("\n\nThis hook comes from").next().unwrap_or(text);
    let framed = text
        .split_once("]: ")
        .filter(|(command, _)| command.starts_with('[') && command.contains([' ', '/']));
    framed.map_or(text, |(_, reason)| reason).trim().to_owned()
}
