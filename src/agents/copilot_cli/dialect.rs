//! Copilot CLI's part in the hook engine.

use serde_json::Value;

use super::events::{EVENTS, Spelling, TITLE, is_known};
use super::{answer, config, payload};
use crate::agents::hooks::{
    About, Asked, Dialect, Effect, Event, Files, Heard, Hook, HookCall, HookOutcome, Intent,
    Origin, Phrasing, Registry, Reply, Scene, ToolUse,
};
use crate::agents::{AgentError, NotRunnable};
use crate::workspace::{Launch, Stdin, shell_word};

const HOOK_FOLDER: &str = "COPILOT_HOOK_DIR";

const ABOUT: About = About {
    id: "copilot-cli",
    title: TITLE,
    npm_package: "@github/copilot",
    is_native: false,
    config_places: &config::PLACES,
    own_manifests: config::MANIFESTS.split_at(3).0,
};

pub struct CopilotCli;

impl Dialect for CopilotCli {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    /// Where the event has its name in Claude Code's spelling.
    fn phrasings(&self, event: Event) -> &'static [Phrasing] {
        match event {
            Event::PreToolUse => {
                &[Phrasing::Denial, Phrasing::Question, Phrasing::Context, Phrasing::Rewrite]
            }
            Event::UserPromptSubmit | Event::PostToolUse => {
                &[Phrasing::Block, Phrasing::BareContext, Phrasing::TwoContexts]
            }
            Event::Stop => &[Phrasing::Block],
            Event::SessionStart => &[Phrasing::BareContext, Phrasing::TwoContexts],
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
        let event = scene.firing.event;
        // A command that fails fires the event of success.
        let can_happen =
            |tool_use: &ToolUse| event != Event::PostToolUseFailure || tool_use.is_edit();
        scene.require_translation(&EVENTS, scene.tool_use.as_ref().is_some_and(can_happen))?;
        if event == Event::Stop {
            scene.write_transcript(&format!(
                ".copilot/session-state/{}/events.jsonl",
                scene.session
            ))?;
        }
        Ok(())
    }

    fn payload(&self, scene: &Scene<'_>) -> Result<Value, AgentError> {
        let mut payload = scene.amend(payload::build(scene))?;
        if payload["source"] == "startup" {
            payload["source"] = "new".into();
        }
        Ok(payload)
    }

    fn misses(&self, asked: Asked<'_>) -> Result<Option<String>, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        let (spelling, payload) =
            (Spelling::of(hook), payload::with_tool_name(payload, Spelling::of(hook)));
        let Some((matcher, tool)) = hook.matcher.as_ref().zip(payload["tool_name"].as_str()) else {
            return Ok(None);
        };
        let fits = config::fits(matcher, tool, spelling).map_err(|stuck| hook.refusal(stuck))?;
        let why = || {
            format!("the matcher `{}` must fit the whole of `{tool}`, and does not", matcher.value)
        };
        Ok((!fits).then(|| scene.flaw(hook, why()).to_string()))
    }

    fn call(&self, asked: Asked<'_>) -> Result<HookCall, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        let mut variables = vec![("COPILOT_CLI".to_owned(), "1".to_owned())];
        let (mut script, mut folder) =
            (hook.script().to_owned(), scene.layout().project().to_owned());
        variables.extend(
            ["COPILOT", "CLAUDE"].map(|prefix| (format!("{prefix}_PROJECT_DIR"), scene.project())),
        );
        if let Some((root, plugin)) = scene.package_of(hook).zip(scene.plugin()) {
            let data =
                scene.layout().home().join(".copilot/plugin-data/_direct").join(&plugin.name);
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
            variables.push((HOOK_FOLDER.into(), format!("{}/.github/hooks", scene.project())));
        } else if file.starts_with("~/.copilot/hooks") {
            let home = scene.layout().home().display();
            variables.push((HOOK_FOLDER.into(), format!("{home}/.copilot/hooks")));
        }
        folder.extend(hook.node.get("cwd").and_then(|cwd| cwd.text()));
        if folder != scene.layout().project() {
            script = format!("cd {} || exit\n{script}", shell_word(&folder.to_string_lossy()));
        }
        variables.extend(hook.own_variables());
        let text = payload::spelt(payload, Spelling::of(hook), scene).to_string();
        let launch = scene.bash(hook, &script, Vec::new(), variables)?;
        Ok(HookCall::Process(Launch { stdin: Some(Stdin::Pipe(text)), ..launch }))
    }

    fn is_sequential(&self, _: &[&Hook]) -> bool {
        true
    }

    fn pass_on(&self, Heard { hook, effect, .. }: &Heard<'_>, payload: &mut Value) -> bool {
        if let Some(input) = &effect.rewrite {
            payload["tool_input"] = input.clone();
        }
        !(hook.event.is_guard() && effect.blocks)
    }

    fn hear(&self, asked: Asked<'_>, reply: &Reply) -> Result<Effect, NotRunnable> {
        let Asked { hook, scene, .. } = asked;
        let effect = answer::hear(hook, reply, scene.tool_use.as_ref());
        Ok(effect.map_err(|what| scene.unobserved(hook, &what))?.unless_output_is_held(reply))
    }

    fn why_lost(&self, intent: Intent, hook: &Hook, reply: &Reply) -> Option<&'static str> {
        Some(answer::why_lost(intent, hook, reply))
    }

    fn settle(
        &self,
        heard: &[Heard<'_>],
        _: &Value,
        scene: &Scene<'_>,
    ) -> Result<HookOutcome, NotRunnable> {
        let mut outcome = Effect::sum(heard.iter().map(|one| &one.effect));
        outcome.reasons.drain(..outcome.reasons.len().saturating_sub(1));
        if outcome.blocks && !scene.firing.event.is_guard() {
            outcome.context.clear();
        }
        Ok(outcome)
    }

    fn caveats(&self, ran: &[&Hook], scene: &Scene<'_>) -> Vec<&'static str> {
        let event = scene.firing.event;

        let caveats = [
            (
                scene.tool_use.as_ref().is_some_and(|tool_use| tool_use.path().is_some()),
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
