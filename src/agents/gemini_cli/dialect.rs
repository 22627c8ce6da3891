//! Gemini CLI's part in the hook engine.

use serde_json::Value;

use super::events::{EVENTS, TITLE, is_known};
use super::variables::{as_loaded, withheld};
use super::{answer, config, payload};
use crate::agents::hooks::{
    About, Asked, Dialect, Effect, Event, Files, Heard, Hook, HookCall, HookOutcome, Intent,
    Phrasing, Registry, Reply, Scene, ToolUse, subject_of,
};
use crate::agents::{AgentError, NotRunnable};
use crate::workspace::{Launch, Stdin, shell_word};

const ABOUT: About = About {
    id: "gemini-cli",
    title: TITLE,
    npm_package: "@google/gemini-cli",
    is_native: false,
    config_places: &config::PLACES,
    own_manifests: &[config::MANIFEST],
};

pub struct GeminiCli;

impl Dialect for GeminiCli {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn phrasings(&self, event: Event) -> &'static [Phrasing] {
        match event {
            Event::PreToolUse => &[Phrasing::Denial, Phrasing::Halt, Phrasing::Replacement],
            Event::UserPromptSubmit | Event::PostToolUse => {
                &[Phrasing::Block, Phrasing::Halt, Phrasing::Context, Phrasing::TwoContexts]
            }
            Event::Stop => &[Phrasing::Block, Phrasing::Halt],
            Event::SessionStart => &[Phrasing::Context, Phrasing::TwoContexts],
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
        scene.require_translation(&EVENTS, scene.tool_use.is_some())?;
        // A dotenv file changes no variable that is set.
        let mut dotenv = std::mem::take(&mut scene.registry.variables);
        let set = scene.variables();
        dotenv.retain(|(name, _)| !set.contains_key(name));
        scene.registry.variables = dotenv;
        scene
            .write_transcript(&format!(".gemini/tmp/project/chats/session-{}.jsonl", scene.session))
    }

    fn payload(&self, scene: &Scene<'_>) -> Result<Value, AgentError> {
        scene.amend(payload::build(scene))
    }

    fn misses(&self, asked: Asked<'_>) -> Result<Option<String>, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        let Some((matcher, subject)) = hook.matcher.as_ref().zip(subject_of(payload)) else {
            return Ok(None);
        };
        let fits =
            config::fits(matcher, subject, hook.event).map_err(|stuck| hook.refusal(stuck))?;
        let why = || format!("the matcher `{}` does not fit `{subject}`", matcher.value);
        Ok((!fits).then(|| scene.flaw(hook, why()).to_string()))
    }

    fn call(&self, asked: Asked<'_>) -> Result<HookCall, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        let plans =
            scene.layout().home().join(".gemini/tmp/project").join(&scene.session).join("plans");
        let own = [
            ("GEMINI_PROJECT_DIR", scene.project()),
            ("GEMINI_CWD", scene.project()),
            ("GEMINI_PLANS_DIR", plans.display().to_string()),
            ("GEMINI_SESSION_ID", scene.session.clone()),
            ("CLAUDE_PROJECT_DIR", scene.project()),
        ];
        let paste = |script: String, (name, value): &(&str, String)| {
            script.replace(&format!("${name}"), &shell_word(value))
        };
        let script = own.iter().fold(as_loaded(hook.script(), hook, scene), paste);
        let of_hook =
            hook.own_variables().map(|(name, value)| (name, as_loaded(&value, hook, scene)));
        let variables =
            own.map(|(name, value)| (name.to_owned(), value)).into_iter().chain(of_hook);
        let launch = scene.bash(hook, &script, withheld(scene), variables)?;
        Ok(HookCall::Process(Launch { stdin: Some(Stdin::Socket(payload.to_string())), ..launch }))
    }

    fn is_sequential(&self, hooks: &[&Hook]) -> bool {
        hooks.iter().any(|hook| hook.group.get("sequential").and_then(config::flag) == Some(true))
    }

    fn is_repeat(&self, hook: &Hook, earlier: &Hook, scene: &Scene<'_>) -> bool {
        let name =
            |hook: &Hook| hook.node.get("name").and_then(|name| name.text().map(str::to_owned));
        let command = |hook: &Hook| as_loaded(hook.script(), hook, scene);
        name(hook) == name(earlier) && command(hook) == command(earlier)
    }

    fn pass_on(&self, Heard { hook, reply, effect }: &Heard<'_>, payload: &mut Value) -> bool {
        if reply.exit_code() != Some(0) {
            return true;
        }
        for (key, value) in effect.rewrite.iter().filter_map(Value::as_object).flatten() {
            payload["tool_input"][key] = value.clone();
        }
        if let Some(context) = effect.context.as_ref().filter(|_| hook.event.has_prompt()) {
            payload["prompt"] =
                format!("{}\n\n{context}", payload["prompt"].as_str().unwrap_or_default()).into();
        }
        true
    }

    fn hear(&self, asked: Asked<'_>, reply: &Reply) -> Result<Effect, NotRunnable> {
        let Asked { hook, scene, .. } = asked;
        let effect = answer::hear(hook, reply).map_err(|what| scene.unobserved(hook, &what))?;
        Ok(effect.unless_output_is_held(reply))
    }

    fn why_lost(&self, intent: Intent, hook: &Hook, reply: &Reply) -> Option<&'static str> {
        Some(answer::why_lost(intent, hook.event, reply))
    }

    fn settle(
        &self,
        heard: &[Heard<'_>],
        _: &Value,
        scene: &Scene<'_>,
    ) -> Result<HookOutcome, NotRunnable> {
        Ok(answer::settle(heard, scene))
    }

    fn caveats(&self, _: &[&Hook], scene: &Scene<'_>) -> Vec<&'static str> {
        let of_payload = match &scene.tool_use {
            Some(ToolUse::Shell { .. }) => {
                Some("in Gemini CLI, `tool_name` is `run_shell_command`")
            }
            Some(_) => Some(
                "in Gemini CLI, `tool_name` is `write_file`, `replace` or `read_file`, and a relative `file_path` stays relative",
            ),
            None => (scene.firing.event == Event::Stop)
                .then_some("in Gemini CLI, the agent's last words are in `prompt_response`"),
        };
        let of_variables = (!withheld(scene).is_empty()).then_some(
            "Gemini CLI withholds variables from hooks here, since `environmentVariableRedaction` is on or GITHUB_SHA is set; a handler gets one back with `\"env\": {\"NAME\": \"$NAME\"}`",
        );
        of_variables.into_iter().chain(of_payload).collect()
    }
}
