//! Codex's dialect, as observed in 0.177.3.

mod answer;
mod config;
mod payload;

pub use config::manifest_of;
use serde_json::Value;

use super::translated::{Action, Effect, Files, Hook, Registry, Rules, Stage, amend};
use super::{AgentKind, Event, HookOutcome, Intent, Reply};
use crate::workspace::{Launch, Stdin};

const TITLE: &str = "Codex";
const EVENTS: [Event; 7] = [
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PERMISSION_REQUEST,
    Event::PostToolUse,
    Event::Stop,
    Event::SESSION_END,
];

#[derive(Debug)]
pub struct Codex;

impl Rules for Codex {
    fn agent(&self) -> AgentKind {
        AgentKind::Codex
    }

    fn events(&self) -> &'static [Event] {
        &EVENTS
    }

    fn config_places(&self) -> &'static [&'static str] {
        &config::PLACES
    }

    fn own_manifests(&self) -> &'static [&'static str] {
        &config::MANIFESTS[..1]
    }

    fn load(&self, files: &Files<'_>) -> Registry {
        config::load(files)
    }

    fn call(&self, action: &Action, stage: &Stage<'_>) -> Option<(&'static str, Value)> {
        payload::call(action, stage)
    }

    fn payload(&self, _: &Hook, stage: &Stage<'_>) -> Result<Value, String> {
        amend(payload::build(stage)?, stage, self)
    }

    fn misses(&self, hook: &Hook, payload: &Value) -> Result<Option<String>, String> {
        let subject =
            ["tool_name", "source", "reason"].iter().find_map(|key| payload[key].as_str());
        let miss = hook
            .matcher
            .as_ref()
            .zip(subject)
            .filter(|(matcher, subject)| !config::fits(matcher, subject));
        Ok(miss.map(|(matcher, subject)| {
            format!("the matcher `{}` does not fit `{subject}`", matcher.value)
        }))
    }

    fn launch(&self, hook: &Hook, payload: &Value, stage: &Stage<'_>) -> Launch {
        let mut variables = Vec::new();
        if let Some((root, plugin)) = stage.package_of(hook).zip(stage.plugin) {
            let data = stage.layout().home().join(".codex/plugins/data").join(&plugin.name);
            for prefix in ["", "CLAUDE_"] {
                variables.push((format!("{prefix}PLUGIN_ROOT"), root.clone()));
                variables.push((format!("{prefix}PLUGIN_DATA"), data.display().to_string()));
            }
        }
        let paste = |script: String, (name, value): &(String, String)| {
            script.replace(&format!("${{{name}}}"), value)
        };
        let script = variables.iter().fold(hook.script().to_owned(), paste);
        Launch {
            stdin: Some(Stdin::Pipe(payload.to_string())),
            ..stage.bash(hook, &script, variables)
        }
    }

    fn hear(&self, hook: &Hook, reply: &Reply, _: &Stage<'_>) -> Result<Effect, String> {
        answer::hear(hook, reply)
    }

    fn why_lost(&self, _: Intent, hook: &Hook, reply: &Reply) -> &'static str {
        match reply.stdout.trim() {
            _ if hook.has_flag("async") => "nothing waits for an `async` hook",
            "" => "it reads JSON from stdout only",
            text if text.starts_with('\u{feff}') => "the JSON starts with a byte order mark",
            text if !text.starts_with('{') => "there is other text before the JSON",
            _ => "this answer has no effect on this event",
        }
    }

    fn settle(&self, event: Event, effects: &[Effect], outcome: &mut HookOutcome) {
        if event.is_guard() {
            outcome.reasons.truncate(1);
            let rewrites = effects.iter().filter(|effect| effect.rewrite.is_some());
            outcome.updated_input = rewrites
                .max_by_key(|effect| effect.elapsed)
                .and_then(|slowest| slowest.rewrite.clone());
        }
        if event == Event::Stop && outcome.halts {
            outcome.blocks = false;
            outcome.reasons.clear();
        }
        if matches!(event, Event::SessionStart | Event::UserPromptSubmit) && outcome.blocks {
            outcome.context.clear();
        }
    }

    fn caveats(&self, stage: &Stage<'_>, _: &[&Hook]) -> Vec<&'static str> {
        match &stage.action {
            Some(action) if action.is_edit() => vec![
                "Codex gives an edit no `file_path` or `content`: the tool is `apply_patch`, and the paths are in the `*** Add File:` and `*** Update File:` lines of `tool_input.command`",
            ],
            Some(_) if stage.scene.firing.event == Event::PostToolUse => {
                vec!["in Codex, `tool_response` is a string, with no exit code"]
            }
            _ => Vec::new(),
        }
    }
}
