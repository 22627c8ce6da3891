//! What the user and the scripted model do.

use std::path::Path;

use serde_json::Value;

use super::Response;
use crate::agents::AgentError;
use crate::agents::hooks::{Event, Scene, ToolRequest, ToolUse, Verdict, folded};
use crate::workspace::Layout;

/// What the model says once its script has run out.
pub const LAST_WORD: &str = "Done.";

#[derive(Clone, Debug, Default)]
pub struct Script {
    pub prompt: String,
    /// In a replay, the last of them brings the event about.
    pub turns: Vec<Turn>,
    /// Permission rules that are granted, besides those for the turns' calls.
    pub allow: Vec<String>,
    /// The model's reply to a hook that asks it.
    pub verdict: Option<Verdict>,
    /// The kind of stop whose first firing is blocked, since the case is about the second.
    pub blocked_stop: Option<Event>,
    /// Whether a command that is held back seems to fail.
    pub commands_fail: bool,
    /// What the CLI is given for this script alone.
    pub flags: Vec<String>,
    pub settings: Value,
}

/// One message of a scripted model.
#[derive(Clone, Debug, Default)]
pub struct Turn {
    pub say: Option<String>,
    pub call: Option<ToolRequest>,
    /// The turns of the subagent that the call starts.
    pub subagent: Vec<Turn>,
}

impl Turn {
    pub fn saying(words: &str) -> Self {
        Self { say: Some(words.to_owned()), ..Self::default() }
    }

    pub fn calling(call: ToolRequest) -> Self {
        Self { call: Some(call), ..Self::default() }
    }
}

impl Script {
    pub fn asking(prompt: &str) -> Self {
        Self { prompt: prompt.to_owned(), ..Self::default() }
    }

    /// A prompt, and then at most one `call` or the agent's last words.
    pub fn of_one_turn(scene: &Scene<'_>, call: Option<ToolRequest>) -> Result<Self, AgentError> {
        let (firing, event) = (scene.firing, scene.firing.event);
        let is_scripted = |(key, value): (&String, &Value)| match key.as_str() {
            "stop_hook_active" | "last_assistant_message" => true,
            "source" => value == "startup",
            _ => false,
        };
        if let Some((key, _)) = firing.payload.iter().find(|field| !is_scripted(*field)) {
            return Err(AgentError::Unreplayable(format!("`payload.{key}` cannot be scripted")));
        }
        let path = scene.tool_use.as_ref().and_then(ToolUse::path);
        let obstacles = [
            (
                matches!(event, Event::Other(_) | Event::PostToolUseFailure),
                "a script cannot cause the event and see its effect",
            ),
            (firing.transcript.is_some(), "a `transcript` cannot be scripted"),
            (
                path.is_some_and(|path| {
                    !is_in_workspace(path, scene.layout().project(), scene.layout())
                }),
                "the call would reach outside the workspace",
            ),
            (scene.prompt().starts_with(['/', '!']), "the prompt would be a command of the CLI"),
            (scene.registry.calls_out, "an `http` hook would be called"),
        ];
        if let Some((_, why)) = obstacles.iter().find(|(applies, _)| *applies) {
            return Err(AgentError::Unreplayable((*why).to_owned()));
        }
        let stops = usize::from(event == Event::Stop) + usize::from(firing.is_second_stop());
        let last_words = vec![Turn::saying(scene.last_words()); stops];
        Ok(Self {
            turns: call.map_or(last_words, |call| vec![Turn::calling(call)]),
            blocked_stop: firing.is_second_stop().then_some(event),
            ..Self::asking(scene.prompt())
        })
    }

    /// A skill can hold commands too.
    pub fn may_run_commands(&self) -> bool {
        self.prompt.starts_with('/') || self.turns.iter().any(|turn| turn.call.is_some())
    }

    /// The turn that answers the last of `requests`, as the server-sent `events` of a call or of words.
    pub fn reply(
        &self,
        requests: &[Value],
        events: impl Fn(Option<&ToolRequest>, &str) -> Vec<Value>,
    ) -> Response {
        // Some agents never cap a Stop hook's blocks, and all that matters has been seen.
        if requests.len() > self.turns.len() + 1 {
            return Response::Enough;
        }
        let turn = self.turns.get(requests.len() - 1).cloned().unwrap_or_default();
        let data = |event: &Value| event.as_str().map_or_else(|| event.to_string(), str::to_owned);
        let events = events(turn.call.as_ref(), turn.say.as_deref().unwrap_or(LAST_WORD));
        Response::Events(events.iter().map(|event| format!("data: {}\n\n", data(event))).collect())
    }
}

/// Whether a path that a call has `written` stays in the workspace, with its links followed.
pub fn is_in_workspace(written: &str, cwd: &Path, layout: &Layout) -> bool {
    let path = folded(&layout.expand(written), cwd, layout.home());
    let there = Path::new(&path).ancestors().find(|part| part.symlink_metadata().is_ok());
    there
        .and_then(|part| part.canonicalize().ok())
        .is_some_and(|real| real.starts_with(layout.seed()))
}
