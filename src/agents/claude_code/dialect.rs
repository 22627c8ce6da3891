//! Claude Code's part in the hook engine.

use std::path::Path;

use serde_json::Value;

use super::calling::{Calling, data_folder};
use super::decide::decide;
use super::hear::AnswerReader;
use super::overruling::strictest_rule;
use super::plugin::Handler;
use super::transcript::write_transcripts;
use super::{events, input, payload, registry, select};
use crate::agents::hooks::{
    About, Asked, Dialect, Effect, Event, Files, Heard, Hook, HookCall, HookOutcome, Intent,
    Phrasing, Registry, Reply, Scene, ToolRequest,
};
use crate::agents::{AgentError, NotRunnable};
use crate::workspace::FileError;

const ABOUT: About = About {
    id: "claude-code",
    title: "Claude Code",
    npm_package: "@anthropic-ai/claude-code",
    is_native: true,
    config_places: &registry::SETTINGS_FILES,
    own_manifests: &[],
};

pub struct ClaudeCode;

impl Dialect for ClaudeCode {
    fn about(&self) -> &'static About {
        &ABOUT
    }

    fn phrasings(&self, event: Event) -> &'static [Phrasing] {
        match event {
            Event::PreToolUse => &[
                Phrasing::Denial,
                Phrasing::Question,
                Phrasing::Halt,
                Phrasing::Context,
                Phrasing::Rewrite,
            ],
            Event::PERMISSION_REQUEST => &[Phrasing::Refusal],
            Event::UserPromptSubmit | Event::PostToolUse => {
                &[Phrasing::Block, Phrasing::Halt, Phrasing::Context, Phrasing::TwoContexts]
            }
            Event::Stop => &[Phrasing::Block, Phrasing::Halt, Phrasing::Context],
            Event::SessionStart => &[Phrasing::Context, Phrasing::TwoContexts],
            _ => &[],
        }
    }

    fn knows_event(&self, name: &str) -> bool {
        events::named(name).is_some()
    }

    fn load(&self, files: &Files<'_>) -> Registry {
        registry::load(files)
    }

    fn tidy(&self, call: &ToolRequest, cwd: &Path, home: &Path) -> Value {
        input::as_hooks_see(call, cwd, home)
    }

    fn prepare(&self, scene: &mut Scene<'_>) -> Result<(), AgentError> {
        write_transcripts(scene)?;
        if let Some(data) = scene.plugin().map(data_folder) {
            std::fs::create_dir_all(data.under(scene.layout().home()))
                .map_err(|error| FileError::Io(data, error))?;
        }
        registry::complete(scene)?;
        let of_event = scene.registry.hooks.iter().filter(|hook| hook.event == scene.firing.event);
        scene.registry.dead =
            of_event.filter_map(|hook| select::dead_part(&Handler::of(hook.clone()))).collect();
        Ok(())
    }

    fn payload(&self, scene: &Scene<'_>) -> Result<Value, AgentError> {
        Ok(payload::build(scene))
    }

    fn misses(&self, asked: Asked<'_>) -> Result<Option<String>, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        select::misses(&Handler::of(hook.clone()), payload, scene)
    }

    fn is_repeat(&self, hook: &Hook, earlier: &Hook, _: &Scene<'_>) -> bool {
        hook.kind == earlier.kind && hook.origin == earlier.origin
    }

    fn call(&self, asked: Asked<'_>) -> Result<HookCall, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        Calling { scene, input: payload.to_string() + "\n" }.of(hook)
    }

    fn hear(&self, asked: Asked<'_>, reply: &Reply) -> Result<Effect, NotRunnable> {
        let Asked { hook, payload, scene } = asked;
        let (tool, verdict) = (payload["tool_name"].as_str(), scene.firing.verdict.as_ref());
        AnswerReader { handler: &Handler::of(hook.clone()), reply, tool, verdict }.effect()
    }

    fn why_lost(&self, _: Intent, _: &Hook, _: &Reply) -> Option<&'static str> {
        None
    }

    fn settle(
        &self,
        heard: &[Heard<'_>],
        payload: &Value,
        scene: &Scene<'_>,
    ) -> Result<HookOutcome, NotRunnable> {
        let outcome = decide(scene.firing.event, payload["tool_name"].as_str(), heard);
        Ok(HookOutcome { overruling: strictest_rule(&outcome, heard, payload, scene)?, ..outcome })
    }
}
