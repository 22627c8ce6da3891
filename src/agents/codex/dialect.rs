//! Codex's part in the hook engine.

use serde_json::Value;

use super::events::{EVENTS, TITLE, is_known};
use super::{answer, config, payload};
use crate::agents::hooks::{
    About, Asked, Dialect, Effect, Event, Files, Heard, Hook, HookCall, HookOutcome, Intent,
    Phrasing, Registry, Reply, Scene, subject_of,
};
use crate::agents::{AgentError, NotRunnable};
use crate::workspace::{Launch, Stdin};

const ABOUT: About = About {
    id: "codex",
    title: TITLE,
    npm_package: "@openai/codex",
    is_native: false,
    config_places: &config::PLACES,
    own_manifests: &[config::MANIFESTS[0]],
};

/// These reach no hook, in whatever letter case.
const WITHHELD: [&str; 3] = [
    "NODE_REPL_AUTH_TOKEN",
    "CODEX_GUARDIAN_DECISIONS_API_KEY",
    "OPENAI_WORKLOAD_IDENTITY_CONTEXT",
];

pub struct Codex;

impl Dialect for Codex {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn phrasings(&self, event: Event) -> &'static [Phrasing] {
        match event {
            Event::PreToolUse => &[Phrasing::Denial, Phrasing::Context, Phrasing::Rewrite],
            Event::PERMISSION_REQUEST => &[Phrasing::Refusal],
            Event::UserPromptSubmit => &[Phrasing::Block, Phrasing::Halt, Phrasing::Context],
            Event::PostToolUse => &[Phrasing::Block, Phrasing::Context],
            Event::Stop => &[Phrasing::Block, Phrasing::Halt],
            Event::SessionStart => &[Phrasing::Halt, Phrasing::Context],
            _ => &[],
        }
    }

    fn knows_event(&self, name: &str) -> bool {
        is_known(name)
    }

    fn load(&self, files: &Files<'_>) -> Registry {
        config::load(files)
    }

    fn prepare(&self, scene: &mut Scene<'_>) -> Result<(), AgentError> {
        let call = scene.tool_use.as_ref().and_then(|tool_use| payload::call(tool_use, scene));
        scene.require_translation(&EVENTS, call.is_some())?;
        scene.write_transcript(&format!(".codex/sessions/rollout-{}.jsonl", scene.session))
    }

    fn payload(&self, scene: &Scene<'_>) -> Result<Value, AgentError> {
        scene.amend(payload::build(scene))
    }

    fn misses(&self, asked: Asked<'_>) -> Result<Option<String>, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        let miss = hook
            .matcher
            .as_ref()
            .zip(subject_of(payload))
            .filter(|(matcher, subject)| !config::fits(matcher, subject));
        Ok(miss.map(|(matcher, subject)| {
            scene
                .flaw(hook, format!("the matcher `{}` does not fit `{subject}`", matcher.value))
                .to_string()
        }))
    }

    fn call(&self, asked: Asked<'_>) -> Result<HookCall, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        let mut variables = Vec::new();
        if let Some((root, plugin)) = scene.package_of(hook).zip(scene.plugin()) {
            let data = scene.layout().home().join(".codex/plugins/data").join(&plugin.name);
            for prefix in ["", "CLAUDE_"] {
                variables.push((format!("{prefix}PLUGIN_ROOT"), root.clone()));
                variables.push((format!("{prefix}PLUGIN_DATA"), data.display().to_string()));
            }
        }
        let paste = |script: String, (name, value): &(String, String)| {
            script.replace(&format!("${{{name}}}"), value)
        };
        let script = variables.iter().fold(hook.script().to_owned(), paste);
        let withheld =
            scene.variables().into_keys().filter(|name| WITHHELD.contains(&&*name.to_uppercase()));
        let launch = scene.bash(hook, &script, withheld.collect(), variables)?;
        Ok(HookCall::Process(Launch { stdin: Some(Stdin::Pipe(payload.to_string())), ..launch }))
    }

    fn hear(&self, asked: Asked<'_>, reply: &Reply) -> Result<Effect, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        let effect = answer::hear(hook, reply).map_err(|what| scene.unobserved(hook, &what))?;
        let unsteady = super::shell::dependence(hook.script(), &payload.to_string(), &reply.stdout);
        Ok(Effect { unsteady, ..effect }.unless_output_is_held(reply))
    }

    fn settle(
        &self,
        heard: &[Heard<'_>],
        _: &Value,
        scene: &Scene<'_>,
    ) -> Result<HookOutcome, NotRunnable> {
        let (event, mut outcome) =
            (scene.firing.event, Effect::sum(heard.iter().map(|one| &one.effect)));
        if event.is_guard() {
            outcome.reasons.truncate(1);
            let rewrites = heard.iter().filter(|one| one.effect.rewrite.is_some());
            let slowest = rewrites.max_by_key(|one| one.reply.elapsed);
            outcome.updated_input =
                outcome.updated_input.and(slowest.and_then(|one| one.effect.rewrite.clone()));
        }
        if event == Event::Stop && outcome.halts {
            outcome.blocks = false;
            outcome.reasons.clear();
        }
        if matches!(event, Event::SessionStart | Event::UserPromptSubmit) && outcome.blocks {
            outcome.context.clear();
        }
        Ok(outcome)
    }

    fn why_lost(&self, _: Intent, hook: &Hook, reply: &Reply) -> Option<&'static str> {
        Some(match reply.stdout.trim() {
            _ if hook.has_flag("async") => "nothing waits for an `async` hook",
            "" => "it reads JSON from stdout only",
            text if text.starts_with('\u{feff}') => "the JSON starts with a byte order mark",
            text if !text.starts_with('{') => "there is other text before the JSON",
            _ => "this answer has no effect on this event",
        })
    }

    fn caveats(&self, _: &[&Hook], scene: &Scene<'_>) -> Vec<&'static str> {
        match &scene.tool_use {
            Some(tool_use) if tool_use.is_edit() => vec![
                "Codex gives an edit no `file_path` or `content`: the tool is `apply_patch`, and the paths are in the `*** Add File:` and `*** Update File:` lines of `tool_input.command`",
            ],
            Some(_) if scene.firing.event == Event::PostToolUse => {
                vec!["in Codex, `tool_response` is a string, with no exit code"]
            }
            _ => Vec::new(),
        }
    }
}
