//! Gemini CLI's dialect, as observed in 0.72.0.

mod answer;
mod config;
mod payload;

use std::sync::LazyLock;

pub use config::{MANIFEST, is_own_event};
use regex::{Captures, Regex};
use serde_json::Value;

use super::translated::{Action, Effect, Files, Hook, Registry, Rules, Stage, amend};
use super::{AgentKind, Event, HookOutcome, Intent, Reply};
use crate::workspace::{Launch, Stdin, shell_word};

const TITLE: &str = "Gemini CLI";
const EVENTS: [Event; 6] = [
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PostToolUse,
    Event::Stop,
    Event::SESSION_END,
];

/// What Gemini CLI calls the event.
pub fn name_of(event: Event) -> &'static str {
    match event {
        Event::UserPromptSubmit => "BeforeAgent",
        Event::PreToolUse => "BeforeTool",
        Event::PostToolUse => "AfterTool",
        Event::Stop => "AfterAgent",
        other => other.name(),
    }
}

#[derive(Debug)]
pub struct GeminiCli;

impl Rules for GeminiCli {
    fn agent(&self) -> AgentKind {
        AgentKind::GeminiCli
    }

    fn events(&self) -> &'static [Event] {
        &EVENTS
    }

    fn config_places(&self) -> &'static [&'static str] {
        &config::PLACES
    }

    fn own_manifests(&self) -> &'static [&'static str] {
        &[MANIFEST]
    }

    fn load(&self, files: &Files<'_>) -> Registry {
        config::load(files)
    }

    fn call(&self, action: &Action, stage: &Stage<'_>) -> Option<(&'static str, Value)> {
        Some(payload::call(action, stage))
    }

    fn payload(&self, _: &Hook, stage: &Stage<'_>) -> Result<Value, String> {
        amend(payload::build(stage)?, stage, self)
    }

    fn misses(&self, hook: &Hook, payload: &Value) -> Result<Option<String>, String> {
        let subject =
            ["tool_name", "source", "reason"].iter().find_map(|key| payload[key].as_str());
        let Some((matcher, subject)) = hook.matcher.as_ref().zip(subject) else { return Ok(None) };
        let fits = config::fits(matcher, subject, hook.event).map_err(|stuck| stuck.to_string())?;
        Ok((!fits).then(|| format!("the matcher `{}` does not fit `{subject}`", matcher.value)))
    }

    fn launch(&self, hook: &Hook, payload: &Value, stage: &Stage<'_>) -> Launch {
        let plans =
            stage.layout().home().join(".gemini/tmp/project").join(&stage.session).join("plans");
        let own = [
            ("GEMINI_PROJECT_DIR", stage.project()),
            ("GEMINI_CWD", stage.project()),
            ("GEMINI_PLANS_DIR", plans.display().to_string()),
            ("GEMINI_SESSION_ID", stage.session.clone()),
            ("CLAUDE_PROJECT_DIR", stage.project()),
        ];
        let paste = |script: String, (name, value): &(&str, String)| {
            script.replace(&format!("${name}"), &shell_word(value))
        };
        let script = own.iter().fold(as_loaded(hook.script(), hook, stage), paste);
        let of_hook =
            hook.own_variables().map(|(name, value)| (name, as_loaded(&value, hook, stage)));
        let variables =
            own.map(|(name, value)| (name.to_owned(), value)).into_iter().chain(of_hook);
        Launch {
            stdin: Some(Stdin::Socket(payload.to_string())),
            ..stage.bash(hook, &script, variables)
        }
    }

    fn is_sequential(&self, hooks: &[&Hook]) -> bool {
        hooks.iter().any(|hook| {
            hook.group.get("sequential").is_some_and(|flag| flag.boolean() == Some(true))
        })
    }

    fn is_repeat(&self, hook: &Hook, earlier: &Hook) -> bool {
        let name =
            |hook: &Hook| hook.node.get("name").and_then(|name| name.text().map(str::to_owned));
        let is_same_place =
            hook.origin == earlier.origin || !hook.script().contains("${extensionPath}");
        hook.script() == earlier.script() && name(hook) == name(earlier) && is_same_place
    }

    fn hear(&self, hook: &Hook, reply: &Reply, stage: &Stage<'_>) -> Result<Effect, String> {
        answer::hear(hook, reply, stage.action.as_ref())
    }

    fn why_lost(&self, intent: Intent, hook: &Hook, reply: &Reply) -> &'static str {
        answer::why_lost(intent, hook.event, reply)
    }

    fn settle(&self, event: Event, effects: &[Effect], outcome: &mut HookOutcome) {
        answer::settle(event, effects, outcome);
    }

    fn caveats(&self, stage: &Stage<'_>, _: &[&Hook]) -> Vec<&'static str> {
        match &stage.action {
            Some(Action::Shell { .. }) => vec!["in Gemini CLI, `tool_name` is `run_shell_command`"],
            Some(_) => vec![
                "in Gemini CLI, `tool_name` is `write_file`, `replace` or `read_file`, and a relative `file_path` stays relative",
            ],
            None if stage.scene.firing.event == Event::Stop => {
                vec!["in Gemini CLI, the agent's last words are in `prompt_response`"]
            }
            None => Vec::new(),
        }
    }
}

/// Variables are replaced as the file is loaded, even inside single quotes.
fn as_loaded(text: &str, hook: &Hook, stage: &Stage<'_>) -> String {
    static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$(?:(?<bare>\w+)|\{(?<name>[^}]+?)(?::-(?<default>[^}]*))?\})")
            .expect("the pattern is valid")
    });
    let package = stage.package_of(hook);
    let replace = |found: &Captures<'_>| {
        let name =
            found.name("bare").or_else(|| found.name("name")).map_or("", |name| name.as_str());
        let value =
            match name {
                "extensionPath" => package.clone(),
                "workspacePath" => package.as_ref().map(|_| stage.project()),
                "/" | "pathSeparator" => package.as_ref().map(|_| "/".to_owned()),
                _ => stage.scene.env.get(name).or_else(|| stage.dotenv.get(name)).cloned().or_else(
                    || Some(stage.scene.inherited.get(name)?.to_string_lossy().into_owned()),
                ),
            };
        value.unwrap_or_else(|| {
            found.name("default").map_or(&found[0], |text| text.as_str()).to_owned()
        })
    };
    VARIABLE.replace_all(text, replace).into_owned()
}
