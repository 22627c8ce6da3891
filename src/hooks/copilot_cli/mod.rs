//! GitHub Copilot CLI's dialect, as observed in 1.0.102.

mod answer;
mod config;
mod payload;

use serde_json::Value;

use super::translated::{Action, Effect, Files, Hook, Origin, Registry, Rules, Stage, amend};
use super::{AgentKind, Event, HookOutcome, Intent, Reply};
use crate::workspace::{Launch, Stdin, shell_word};

const HOOK_FOLDER: &str = "COPILOT_HOOK_DIR";
const TITLE: &str = "Copilot CLI";
const EVENTS: [Event; 7] = [
    Event::SessionStart,
    Event::UserPromptSubmit,
    Event::PreToolUse,
    Event::PostToolUse,
    Event::PostToolUseFailure,
    Event::Stop,
    Event::SESSION_END,
];

/// How an event's name is written picks the payload that its hooks get, and the answers that count.
#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Native,
    Claude,
}

impl Spelling {
    fn of(hook: &Hook) -> Self {
        if hook.written_event == hook.event.name() { Self::Claude } else { Self::Native }
    }
}

/// What Copilot CLI itself calls the event.
pub fn native_name(event: Event) -> &'static str {
    match event {
        Event::SessionStart => "sessionStart",
        Event::UserPromptSubmit => "userPromptSubmitted",
        Event::PreToolUse => "preToolUse",
        Event::PostToolUse => "postToolUse",
        Event::PostToolUseFailure => "postToolUseFailure",
        Event::Stop => "agentStop",
        Event::SESSION_END => "sessionEnd",
        other => other.name(),
    }
}

#[derive(Debug)]
pub struct CopilotCli;

impl Rules for CopilotCli {
    fn agent(&self) -> AgentKind {
        AgentKind::CopilotCli
    }

    fn events(&self) -> &'static [Event] {
        &EVENTS
    }

    fn config_places(&self) -> &'static [&'static str] {
        &config::PLACES
    }

    fn own_manifests(&self) -> &'static [&'static str] {
        &config::MANIFESTS[..3]
    }

    fn load(&self, files: &Files<'_>) -> Registry {
        config::load(files)
    }

    fn call(&self, action: &Action, stage: &Stage<'_>) -> Option<(&'static str, Value)> {
        // A command that fails fires the event of success.
        let can_happen = stage.scene.firing.event != Event::PostToolUseFailure || action.is_edit();
        can_happen.then(|| payload::call(action, stage))
    }

    fn payload(&self, hook: &Hook, stage: &Stage<'_>) -> Result<Value, String> {
        let mut payload = amend(payload::build(stage)?, stage, self)?;
        if payload["source"] == "startup" {
            payload["source"] = "new".into();
        }
        Ok(payload::with_tool_name(payload, Spelling::of(hook)))
    }

    fn misses(&self, hook: &Hook, payload: &Value) -> Result<Option<String>, String> {
        let Some((matcher, tool)) = hook.matcher.as_ref().zip(payload["tool_name"].as_str()) else {
            return Ok(None);
        };
        let fits =
            config::fits(matcher, tool, Spelling::of(hook)).map_err(|stuck| stuck.to_string())?;
        Ok((!fits).then(|| {
            format!("the matcher `{}` must fit the whole of `{tool}`, and does not", matcher.value)
        }))
    }

    fn launch(&self, hook: &Hook, payload: &Value, stage: &Stage<'_>) -> Launch {
        let mut variables = vec![("COPILOT_CLI".to_owned(), "1".to_owned())];
        let (mut script, mut folder) =
            (hook.script().to_owned(), stage.layout().project().to_owned());
        variables.extend(
            ["COPILOT", "CLAUDE"].map(|prefix| (format!("{prefix}_PROJECT_DIR"), stage.project())),
        );
        if let Some((root, plugin)) = stage.package_of(hook).zip(stage.plugin) {
            let data =
                stage.layout().home().join(".copilot/plugin-data/_direct").join(&plugin.name);
            for prefix in ["", "COPILOT_", "CLAUDE_"] {
                script = script.replace(&format!("${{{prefix}PLUGIN_ROOT}}"), &root);
                variables.push((format!("{prefix}PLUGIN_ROOT"), root.clone()));
            }
            variables.extend(
                ["COPILOT", "CLAUDE"]
                    .map(|prefix| (format!("{prefix}_PLUGIN_DATA"), data.display().to_string())),
            );
            folder = root.into();
        }
        let file = hook.node.span.source().path();
        if file.starts_with(".github/hooks") {
            variables.push((HOOK_FOLDER.into(), format!("{}/.github/hooks", stage.project())));
        } else if file.starts_with("~/.copilot/hooks") {
            let home = stage.layout().home().display();
            variables.push((HOOK_FOLDER.into(), format!("{home}/.copilot/hooks")));
        }
        folder.extend(hook.node.get("cwd").and_then(|cwd| cwd.text()));
        if folder != stage.layout().project() {
            script = format!("cd {} || exit\n{script}", shell_word(&folder.to_string_lossy()));
        }
        variables.extend(hook.own_variables());
        let text = payload::spelt(payload, Spelling::of(hook), stage).to_string();
        Launch { stdin: Some(Stdin::Pipe(text)), ..stage.bash(hook, &script, variables) }
    }

    fn is_sequential(&self, _: &[&Hook]) -> bool {
        true
    }

    fn ends_chain(&self, event: Event, effect: &Effect) -> bool {
        event.is_guard() && effect.blocks
    }

    fn hear(&self, hook: &Hook, reply: &Reply, stage: &Stage<'_>) -> Result<Effect, String> {
        answer::hear(hook, reply, stage.action.as_ref())
    }

    fn why_lost(&self, intent: Intent, hook: &Hook, reply: &Reply) -> &'static str {
        answer::why_lost(intent, hook, reply)
    }

    fn settle(&self, event: Event, _: &[Effect], outcome: &mut HookOutcome) {
        outcome.reasons.drain(..outcome.reasons.len().saturating_sub(1));
        if outcome.blocks && !event.is_guard() {
            outcome.context.clear();
        }
    }

    fn caveats(&self, stage: &Stage<'_>, ran: &[&Hook]) -> Vec<&'static str> {
        let event = stage.scene.firing.event;

        let caveats = [
            (
                stage.action.as_ref().is_some_and(|action| action.path().is_some()),
                "Copilot CLI gives a file tool no `file_path`: its keys are `path`, with `file_text`, or `old_str` and `new_str`",
            ),
            (
                event == Event::PostToolUse,
                "Copilot CLI sends `tool_result`, and no `tool_response`",
            ),
            (event == Event::Stop, "Copilot CLI sends no `last_assistant_message`"),
            (
                ran.iter().any(|hook| hook.origin == Origin::Plugin),
                "Copilot CLI starts a plugin's hook in the plugin's folder; the project is in `CLAUDE_PROJECT_DIR`",
            ),
        ];
        caveats.into_iter().filter_map(|(applies, caveat)| applies.then_some(caveat)).collect()
    }
}
