//! What the scripted model does to bring an event about.

use std::path::Path;

use serde_json::Value;

use super::Program;
use crate::base::diagnostic::tidy;
use crate::hooks::Event;
use crate::hooks::translated::Stage;
use crate::workspace::shell_word;

/// The reason with which our own hook blocks a first stop.
pub const GO_ON: &str = "gateproof: go on";

#[derive(Debug)]
pub struct Call {
    pub tool: &'static str,
    pub input: Value,
}

pub struct Script {
    pub event: Event,
    pub prompt: String,
    pub call: Option<Call>,
    pub words: String,
    /// Whether the stop in question follows one that was blocked.
    pub is_second_stop: bool,
}

impl Script {
    /// An error says why the event cannot be brought about.
    pub fn of(stage: &Stage<'_>, program: &Program) -> Result<Self, String> {
        let (firing, event) = (stage.scene.firing, stage.scene.firing.event);
        let is_scripted = |(key, value): (&String, &Value)| match key.as_str() {
            "stop_hook_active" | "last_assistant_message" => true,
            "source" => value == "startup",
            _ => false,
        };
        if let Some((key, _)) = firing.payload.iter().find(|field| !is_scripted(*field)) {
            return Err(format!("`payload.{key}` cannot be scripted"));
        }
        let path = stage.action.as_ref().and_then(|action| action.path());
        let obstacles = [
            (
                matches!(event, Event::Other(_) | Event::PostToolUseFailure),
                "a script cannot bring the event about and see its effect",
            ),
            (firing.transcript.is_some(), "a `transcript` cannot be scripted"),
            (
                path.is_some_and(|path| !is_inside(&stage.absolute(path), stage)),
                "the call would reach outside the workspace",
            ),
            (stage.prompt().starts_with(['/', '!']), "the prompt would be a command of the CLI"),
        ];
        if let Some((_, why)) = obstacles.iter().find(|(applies, _)| *applies) {
            return Err((*why).to_owned());
        }
        let call = stage
            .call(program.rules)
            .map(|(tool, input)| program.driver.call(Call { tool, input }, stage));
        Ok(Self {
            event,
            prompt: stage.prompt().to_owned(),
            call: call.transpose()?,
            words: stage.last_words().to_owned(),
            is_second_stop: event == Event::Stop
                && firing.payload.get("stop_hook_active") == Some(&true.into()),
        })
    }

    /// A command that makes `marker`, if it runs.
    pub fn probe(program: &Program, marker: &Path) -> Self {
        let command = format!("touch {}", shell_word(&marker.to_string_lossy()));
        let call = Some(program.driver.shell_call(&command));
        Self {
            event: Event::PreToolUse,
            prompt: "Hello.".into(),
            call,
            words: "Done.".into(),
            is_second_stop: false,
        }
    }

    /// How many requests come before the event.
    pub fn lead(&self) -> usize {
        usize::from(self.call.is_some() || self.event == Event::Stop)
            + usize::from(self.is_second_stop)
    }
}

fn is_inside(path: &Path, stage: &Stage<'_>) -> bool {
    let path = tidy(path);
    let there = path.ancestors().find(|part| part.symlink_metadata().is_ok());
    there
        .and_then(|part| part.canonicalize().ok())
        .is_some_and(|real| real.starts_with(stage.layout().seed()))
}
