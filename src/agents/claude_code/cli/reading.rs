//! Reads what the real CLI did about the hooks' answers.

use serde_json::Value;

use super::model::Speaker;
use super::record::Record;
use crate::agents::AgentError;
use crate::agents::hooks::{Event, HookOutcome, Permission};
use crate::base::diagnostic::clip;

pub struct Reading<'a>(pub Record<'a>);

impl Reading<'_> {
    pub fn outcome(&self) -> Result<HookOutcome, AgentError> {
        let Record { firing, play, played, layout, .. } = self.0;
        let (event, fired) = (firing.event, self.0.fired());
        if fired == 0 {
            self.require_event()?;
        }

        let mut outcome = HookOutcome { fired, ..HookOutcome::default() };
        self.read_attachments(&mut outcome);
        match event.name() {
            _ if event.is_guard() => self.read_ruling(&mut outcome),
            _ if event.has_prompt() => self.read_prompt(&mut outcome),
            _ if event.is_stop() => self.read_stop(&mut outcome),
            "PreCompact" | "PostCompact" | "PreModelSwitch" => self.read_command(&mut outcome),
            "TaskCreated" | "TaskCompleted" => self.read_task(&mut outcome),
            "PostToolBatch" => outcome.blocks = outcome.halts,
            _ => outcome.blocks = !outcome.reasons.is_empty() && !outcome.halts,
        }
        // No request follows these, so the transcript is all that shows what the model will get.
        let ends_the_run = event == Event::SessionStart && play.script.prompt.starts_with('/');
        if !ends_the_run {
            let asides = played.exchanges.iter().filter(|_| event == Event::PRE_COMPACT);
            let told =
                asides.fold(played.told(layout), |told, one| told + &layout.redact_text(&one.told));
            outcome.reasons.retain(|text| told.contains(text));
            outcome.context.retain(|text| told.contains(text));
        }
        Ok(outcome)
    }

    fn read_attachments(&self, outcome: &mut HookOutcome) {
        let text = |value: &Value| self.0.layout.redact_text(value.as_str().unwrap_or_default());
        for note in self.0.attachments() {
            match note["type"].as_str().unwrap_or_default() {
                "hook_success" if note["content"] != "" => {
                    outcome.context.push(text(&note["content"]));
                }
                "hook_additional_context" => {
                    outcome
                        .context
                        .extend(note["content"].as_array().into_iter().flatten().map(text));
                }
                "hook_system_message" => outcome.shown.push(text(&note["content"])),
                "hook_blocking_error" => {
                    outcome
                        .reasons
                        .push(bare_reason(&text(&note["blockingError"]["blockingError"])));
                }
                "hook_stopped_continuation" => {
                    outcome.halts = true;
                    outcome.shown.push(text(&note["message"]));
                }
                _ => {}
            }
        }
    }

    /// With no hook run, the event itself must be seen to have happened.
    fn require_event(&self) -> Result<(), AgentError> {
        let Record { firing, play, played, .. } = self.0;
        let (event, result) = (firing.event, self.0.result());
        let has_failed = |line: &Value| line["message"]["content"][0]["is_error"] == true;
        let has_happened = match (event, &result) {
            (Event::PROMPT_EXPANSION, _) => !played.stream.output().starts_with("Unknown"),
            _ if play.script.turns.is_empty() => true,
            _ if event.is_stop() || event == Event::SUBAGENT_START => self.0.has_reached_its_turn(),
            (_, None) => false,
            (Event::PERMISSION_REQUEST, Some((line, _))) => {
                ruling(line)["decision"] == "reject" && ruling(line)["source"] != "hook"
            }
            (Event::PreToolUse, Some((line, _))) => {
                !has_failed(line) || ruling(line)["decision"].is_string()
            }
            (Event::PostToolUseFailure, Some((line, _))) => ruling(line)["decision"] == "accept",
            (_, Some((line, _))) => !has_failed(line),
        };
        if has_happened {
            return Ok(());
        }
        let why = result.map_or("the session ended first".into(), |(_, text)| {
            clip(text.lines().next().unwrap_or_default(), 200).into_owned()
        });
        Err(AgentError::Unreplayable(format!("the CLI never got to {event}: {why}")))
    }

    fn read_stop(&self, outcome: &mut HookOutcome) {
        outcome.blocks = self.0.goes_on();
        let told = self.0.told_next();
        let feedback = told.split("Stop hook feedback:\n").skip(1);
        let reason =
            |text: &str| bare_reason(text.split("\n</system-reminder>").next().unwrap_or(text));
        outcome.reasons = feedback.map(reason).chain(outcome.context.clone()).collect();
    }

    fn read_ruling(&self, outcome: &mut HookOutcome) {
        let stream = &self.0.played.stream;
        let asked = stream.system("permission_denied").any(|denial| {
            denial["tool_use_id"] == self.0.call_id() && denial["decision_reason_type"] == "hook"
        });
        let (line, text) = self.0.result().unwrap_or((&Value::Null, String::new()));
        let text = self.0.layout.redact_text(&text);
        let is_refused_input =
            text.contains("updatedInput") && line["message"]["content"][0]["is_error"] == true;
        let interrupts = stream.result()["terminal_reason"] == "aborted_tools";
        outcome.permission =
            match (ruling(line)["decision"].as_str(), ruling(line)["source"].as_str()) {
                _ if stream.result()["terminal_reason"] == "tool_deferred" => {
                    Some(Permission::Defer)
                }
                _ if interrupts => Some(Permission::Deny),
                _ if asked && self.0.firing.event == Event::PreToolUse => Some(Permission::Ask),
                (Some("reject"), Some("hook")) if !is_refused_input => Some(Permission::Deny),
                (Some("accept"), Some("hook")) => Some(Permission::Allow),
                _ => None,
            };
        outcome.blocks = is_refused_input || outcome.permission > Some(Permission::Allow);
        outcome.halts |= interrupts;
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
        // The CLI's own commands make no request either.
        outcome.blocks = outcome.fired > 0 && self.0.played.requests_of(Speaker::Main) == 0;
        for notice in self.0.played.stream.system("informational").filter(|_| outcome.blocks) {
            let dropped = &notice["prompt_submit_outcome"];
            outcome.halts |= (dropped.is_object() && dropped["kind"] != "blocked_by_hook")
                && notice["prompt_hook_notice"]["kind"] != "blocked"
                || notice["prompt_hook_notice"]["kind"] == "stopped";
            let shown = dropped["reason"].as_str().or(notice["content"].as_str());
            outcome.shown.extend(shown.map(|text| self.0.layout.redact_text(text)));
        }
    }

    /// A slash command's own output says whether a hook refused it.
    fn read_command(&self, outcome: &mut HookOutcome) {
        let stream = &self.0.played.stream;
        let event = self.0.firing.event;
        let output = self.0.layout.redact_text(&stream.output());
        outcome.blocks = output.contains("locked by") && output.contains(event.name());
        if outcome.blocks {
            outcome
                .shown
                .push(bare_reason(output.split_once("hook: ").map_or(&output, |(_, why)| why)));
        }
        let echoed = stream.events.iter().filter_map(|line| line["message"]["content"].as_str());
        let echoed = self.0.layout.redact_text(&echoed.collect::<String>());
        let start = format!("{event} [");
        for report in echoed.replace("</local-command-stdout>", "").split(&start).skip(1) {
            let Some((_, printed)) = report.split_once("] completed successfully: ") else {
                continue;
            };
            let answer = serde_json::from_str::<Value>(printed).unwrap_or_default();
            outcome
                .shown
                .push(answer["systemMessage"].as_str().unwrap_or(printed).trim().to_owned());
            outcome.context.push(printed.trim().to_owned());
        }
    }

    fn read_task(&self, outcome: &mut HookOutcome) {
        let text = self.0.result().map(|(_, text)| self.0.layout.redact_text(&text));
        let reason = text.as_deref().and_then(|text| text.split_once("hook feedback:\n"));
        outcome.blocks = reason.is_some();
        outcome.reasons.extend(reason.map(|(_, reason)| bare_reason(reason)));
    }
}

fn ruling(result: &Value) -> &Value {
    &result["tool_result_meta"][0]["permission_decision"]
}

/// A reason without what the CLI puts around it: the command before stderr, and the plugin's name.
fn bare_reason(text: &str) -> String {
    let text = text.split("\n\nThis hook comes from").next().unwrap_or(text);
    let framed = text
        .split_once("]: ")
        .filter(|(command, _)| command.starts_with('[') && command.contains([' ', '/']));
    framed.map_or(text, |(_, reason)| reason).trim().to_owned()
}
