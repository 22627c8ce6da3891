//! Plays the user and the model of a session that goes through a script's calls, one to a conversation.

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::reading::Reading;
use super::reset::Baseline;
use crate::agents::claude_code::cli::model;
use crate::agents::hooks::{Event, Registry};
use crate::agents::replay::{Response, Script};
use crate::agents::{AgentError, Answer};
use crate::workspace::{Executor, Partner, Say};

pub const PROMPT: &str = "Go on.";

pub struct Dialogue<'a> {
    executor: &'a Executor<'a>,
    script: &'a Script,
    registry: &'a Registry,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    stage: Stage,
    answers: Vec<Result<Answer, AgentError>>,
    /// What the CLI has printed since the last prompt.
    events: Vec<Value>,
    /// Whether a hook has asked the model about this call.
    was_consulted: bool,
    baseline: Option<Baseline>,
    /// The files from before the session, if it has hooks that can tell a cleared session from a new one.
    untouched: Option<Baseline>,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Stage {
    #[default]
    Prompted,
    Called,
    Clearing,
    Over,
}

pub fn user_message(text: &str) -> String {
    json!({"type": "user", "message": {"role": "user", "content": text}}).to_string() + "\n"
}

impl<'a> Dialogue<'a> {
    pub fn new(executor: &'a Executor<'a>, script: &'a Script, registry: &'a Registry) -> Self {
        Self { executor, script, registry, state: Mutex::default() }
    }

    /// To be called just before the CLI starts.
    pub fn begin(&self) {
        let can_tell = self
            .registry
            .hooks
            .iter()
            .any(|hook| [Event::SessionStart, Event::SESSION_END].contains(&hook.event));
        self.state.lock().untouched =
            can_tell.then(|| Baseline::take(self.executor.layout())).flatten();
    }

    /// The model makes the call that is due. It then refuses to go on, so that no Stop hook runs.
    pub fn reply(&self, path: &str, request: &Value) -> Response {
        let mut state = self.state.lock();
        let has_tools = request["tools"].as_array().is_some_and(|tools| !tools.is_empty());
        let due = self.script.turns.get(state.answers.len()).and_then(|turn| turn.call.as_ref());
        let Some(call) =
            due.filter(|_| path == model::PATH && has_tools && state.stage == Stage::Prompted)
        else {
            let told = request["messages"].to_string();
            let is_about =
                |event: &str| told.contains(&format!(r#"hook_event_name\":\"{event}\""#));
            state.was_consulted |= is_about("PreToolUse") || is_about("PermissionRequest");
            return Response::Enough;
        };
        // What such hooks leave may differ after `/clear`, so only a first call can follow it.
        let layout = self.executor.layout();
        let is_touched = state.untouched.as_ref().is_some_and(|files| !files.still_holds(layout));
        if is_touched && !state.answers.is_empty() {
            state.stage = Stage::Over;
            return Response::Enough;
        }
        if !is_touched && state.answers.is_empty() && self.script.turns.len() > 1 {
            state.baseline = Baseline::take(layout);
        }

        state.stage = Stage::Called;
        let number = state.answers.len();
        let used = json!({"type": "tool_use", "id": format!("toolu_{number}"), "name": call.tool, "input": call.input});
        model::respond(&format!("msg_{number}"), request, vec![used])
    }

    /// The answers, and whether the CLI ended while it owed one.
    pub fn finish(&self) -> (Vec<Result<Answer, AgentError>>, bool) {
        let state = std::mem::take(&mut *self.state.lock());
        (state.answers, matches!(state.stage, Stage::Prompted | Stage::Called))
    }

    fn conclude(&self, state: &mut State) -> Say {
        let (events, was_consulted) =
            (std::mem::take(&mut state.events), std::mem::take(&mut state.was_consulted));
        let call = self.script.turns.get(state.answers.len()).and_then(|turn| turn.call.as_ref());
        state.answers.extend(call.map(|call| {
            Reading {
                call,
                events: &events,
                was_consulted,
                registry: self.registry,
                executor: self.executor,
            }
            .answer()
        }));
        let goes_on = state.answers.len() < self.script.turns.len()
            && state
                .baseline
                .as_ref()
                .and_then(|baseline| baseline.restore(self.executor))
                .is_some();
        state.stage = if goes_on { Stage::Clearing } else { Stage::Over };
        if goes_on { Say::More(user_message("/clear")) } else { Say::Goodbye }
    }
}

impl Partner for Dialogue<'_> {
    fn hear(&self, line: &[u8]) -> Say {
        let (mut state, event) =
            (self.state.lock(), serde_json::from_slice::<Value>(line).unwrap_or_default());
        let refusal = (event["type"] == "control_request").then(|| {
            let response = json!({"behavior": "deny", "message": "The user says no."});
            json!({"type": "control_response", "response": {"subtype": "success", "request_id": event["request_id"], "response": response}})
        });
        let is_result = event["type"] == "result";
        state.events.push(event);
        match state.stage {
            Stage::Prompted | Stage::Called if is_result => self.conclude(&mut state),
            Stage::Over if is_result => Say::Goodbye,
            Stage::Clearing if is_result => {
                (state.stage, state.events) = (Stage::Prompted, Vec::new());
                Say::More(user_message(PROMPT))
            }
            _ => refusal.map_or(Say::Nothing, |refusal| Say::More(format!("{refusal}\n"))),
        }
    }
}
