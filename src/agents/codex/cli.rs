//! Replays in Codex, over the Responses API.
//!
//! A command asks for more rights than the sandbox gives. Its PreToolUse hooks run, and then the
//! approval policy `never`, which no file and no hook can overrule, refuses it.

use serde_json::{Value, json};

use super::config::manifest_of;
use super::{Codex, payload};
use crate::agents::AgentError;
use crate::agents::hooks::{Event, Files, Scene, ToolRequest, ToolUse};
use crate::agents::replay::{Cli, DUMMY_KEY, Play, Played, Response, Script, Visible, between};
use crate::workspace::{Launch, Owner, Stream};

const HELD_BACK: &str = "approval policy is Never";

impl Cli for Codex {
    /// Only a plugin's hooks get any.
    fn mark_of_children(&self) -> &'static str {
        "PLUGIN_ROOT"
    }

    fn shell_call(&self, command: &str) -> ToolRequest {
        ToolRequest {
            tool: "exec_command".into(),
            input: json!({"cmd": command, "sandbox_permissions": "require_escalated"}),
        }
    }

    fn script(&self, scene: &Scene<'_>) -> Result<Script, AgentError> {
        let call = match &scene.tool_use {
            Some(ToolUse::Shell { .. }) if scene.firing.event != Event::PreToolUse => {
                let why = "Codex fires this event only for a command that has really run";
                return Err(AgentError::Unreplayable(why.to_owned()));
            }
            Some(ToolUse::Shell { command, .. }) => {
                let mut call = self.shell_call(command);
                call.input["workdir"] = json!(scene.firing.cwd.under(scene.layout().project()));
                Some(call)
            }
            other => other
                .as_ref()
                .and_then(|tool_use| payload::call(tool_use, scene))
                .map(|call| ToolRequest { input: call.input["command"].clone(), ..call }),
        };
        Script::of_one_turn(scene, call)
    }

    fn launch(&self, play: &Play<'_>, url: &str) -> Result<Launch, AgentError> {
        install_plugin(play)?;
        // As flags they outrank every file. A JSON string is a TOML string too.
        let mut settings = vec![
            format!(
                "model_providers.scripted={{name=\"scripted\",base_url=\"{url}/v1\",env_key=\"SCRIPTED_KEY\",wire_api=\"responses\"}}"
            ),
            format!("projects={{{}={{trust_level=\"trusted\"}}}}", json!(play.project)),
        ];
        // Codex's own sandbox needs mounts, and cannot start inside ours. It stays on for a shell call, which must not run.
        let only_edits = play
            .script
            .turns
            .iter()
            .flat_map(|turn| &turn.call)
            .all(|call| call.tool == "apply_patch");
        let sandbox = if only_edits && play.executor.is_contained() {
            "sandbox_mode=\"danger-full-access\""
        } else {
            "sandbox_mode=\"workspace-write\""
        };
        let fixed = [
            "model=\"gpt-5.5\"",
            "model_provider=\"scripted\"",
            "approval_policy=\"never\"",
            sandbox,
            "analytics.enabled=false",
            "check_for_update_on_startup=false",
            "allow_login_shell=false",
        ];
        settings.extend(fixed.map(str::to_owned));
        let blocker = play.first_stop_blocker();
        settings.extend(blocker.map(|command| {
            format!("hooks.Stop=[{{hooks=[{{type=\"command\",command={}}}]}}]", json!(command))
        }));
        let mut launch = Launch::new(
            Owner::Agent,
            "",
            [
                "exec",
                "--dangerously-bypass-hook-trust",
                "--skip-git-repo-check",
                "--color",
                "never",
            ],
        );
        launch.args.extend(settings.into_iter().flat_map(|setting| ["-c".to_owned(), setting]));
        launch.args.extend(["--".to_owned(), play.script.prompt.clone()]);
        launch.env.insert("SCRIPTED_KEY".into(), DUMMY_KEY.into());
        Ok(launch)
    }

    fn is_turn(&self, path: &str) -> bool {
        path == "/v1/responses"
    }

    fn reply(&self, script: &Script, requests: &[Value]) -> Response {
        script.reply(requests, turn)
    }

    fn read(&self, played: &Played<'_>, scene: &Scene<'_>) -> Result<Option<Visible>, AgentError> {
        Ok(read(played, scene.firing.event))
    }
}

/// For each time that the event fired, how each of its hooks ended.
fn statuses(stderr: &str, event: Event) -> Vec<Vec<&str>> {
    let start = format!("hook: {event}");
    let lines: Vec<_> =
        stderr.lines().filter_map(|line| line.strip_prefix(&start)).map(str::trim).collect();
    lines
        .split(|status| status.is_empty())
        .filter(|ended| !ended.is_empty())
        .map(Vec::from)
        .collect()
}

/// A hook's context is a developer's message, in a place that tells its event.
fn context(news: &[Value], log: &str, event: Event) -> Option<Vec<String>> {
    let mut parts = news.split(|item| item["role"] == "user").rev();
    let has_fired = |other| !statuses(log, other).is_empty();
    let part = match event {
        Event::PreToolUse if has_fired(Event::PostToolUse) => return None,
        Event::PostToolUse if has_fired(Event::PreToolUse) => return None,
        Event::SessionStart => parts.nth(1),
        _ => parts.next(),
    };
    let messages = part.unwrap_or_default().iter().filter(|item| item["role"] == "developer");
    Some(messages.flat_map(texts_of).map(str::to_owned).collect())
}

fn texts_of(item: &Value) -> impl Iterator<Item = &str> {
    item["content"].as_array().into_iter().flatten().filter_map(|part| part["text"].as_str())
}

/// A plugin that Codex refuses is left out, and then none of its hooks fires.
fn install_plugin(play: &Play<'_>) -> Result<(), AgentError> {
    let plugin = play.installed.plugin.as_ref();
    let manifest = manifest_of(&Files { project: None, home: None, plugin }).and_then(Result::ok);
    let Some((root, plugin)) = play.plugin_root().zip(plugin) else { return Ok(()) };
    let name =
        manifest.as_ref().and_then(|manifest| manifest.get("name")?.text()).unwrap_or(&plugin.name);
    let seed = play.executor.layout().seed();
    let source = root.replacen(&*seed.to_string_lossy(), ".", 1);
    let listing = json!({"name": "replay", "owner": {"name": "gateproof"}, "plugins": [{"name": name, "source": source}]});
    play.write(&seed.join(".claude-plugin/marketplace.json"), &listing.to_string())?;
    play.start(Launch::new(
        Owner::Agent,
        "",
        ["plugin", "marketplace", "add", &seed.to_string_lossy()],
    ))?;
    play.start(Launch::new(Owner::Agent, "", ["plugin", "add", &format!("{name}@replay")]))
        .map(drop)
}

fn turn(call: Option<&ToolRequest>, words: &str) -> Vec<Value> {
    let item = match call {
        None => {
            json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": words}]})
        }
        Some(ToolRequest { tool, input: Value::String(patch) }) => {
            json!({"type": "custom_tool_call", "call_id": "call_0", "name": tool, "input": patch})
        }
        Some(ToolRequest { tool, input }) => {
            json!({"type": "function_call", "call_id": "call_0", "name": tool, "arguments": input.to_string()})
        }
    };
    vec![
        json!({"type": "response.output_item.done", "item": item}),
        json!({"type": "response.completed", "response": {"id": "scripted"}}),
    ]
}

fn read(played: &Played<'_>, event: Event) -> Option<Visible> {
    let (log, news, own) =
        (played.printed(Stream::Stderr), played.news("input"), played.own_stops());
    let ended = statuses(&log, event).into_iter().nth(own).unwrap_or_default();
    let (is_blocked, is_stopped) = (ended.contains(&"Blocked"), ended.contains(&"Stopped"));
    let result = news.iter().find_map(|item| item["output"].as_str());
    let is_over = played.next().is_none();
    let has_happened = match event {
        _ if !ended.is_empty() => true,
        Event::Stop => played.has_reached_event(),
        Event::PostToolUse => result.is_some_and(|text| text.starts_with("Exit code: 0")),
        _ => !is_over,
    };
    let visible = has_happened.then(|| Visible {
        fired: Some(ended.len().saturating_sub(own)),
        halts: is_stopped && is_over,
        context: context(news, &log, event),
        ..Visible::default()
    })?;
    Some(match event {
        Event::PreToolUse => {
            let reason =
                result.and_then(|text| Some(text.split_once("blocked by PreToolUse hook: ")?.1));
            let is_refused = result
                .is_some_and(|text| text.contains("updatedInput") && !text.contains(HELD_BACK));
            Visible { blocks: is_refused, ..visible }.denied(event, reason)
        }
        Event::PostToolUse => visible.denied(event, result.filter(|_| is_blocked || is_stopped)),
        Event::Stop => {
            let prompts = news
                .iter()
                .flat_map(texts_of)
                .flat_map(|text| between(text, "<hook_prompt ", "</hook_prompt>"));
            let reasons =
                prompts.filter_map(|text| Some(text.split_once("\">")?.1.to_owned())).collect();
            Visible { blocks: !is_over, reasons, ..visible }
        }
        _ => Visible { blocks: is_blocked || is_stopped, ..visible },
    })
}
