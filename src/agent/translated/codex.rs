//! Replays in Codex, over the Responses API.
//!
//! A command asks for more rights than the sandbox gives. Its PreToolUse hooks run, and then the
//! approval policy `never`, which no file and no hook can overrule, refuses it.

use serde_json::{Value, json};

use super::play::{DUMMY_KEY, Play, Played, between};
use super::script::Call;
use super::{Driver, Glimpse};
use crate::hooks::translated::{Action, Files, Stage};
use crate::hooks::{Event, codex};
use crate::outcome::Fault;
use crate::workspace::{Launch, Owner};

const HELD_BACK: &str = "approval policy is Never";

#[derive(Debug)]
pub struct Codex;

impl Driver for Codex {
    fn shell_call(&self, command: &str) -> Call {
        Call {
            tool: "exec_command",
            input: json!({"cmd": command, "sandbox_permissions": "require_escalated"}),
        }
    }

    fn call(&self, call: Call, stage: &Stage<'_>) -> Result<Call, &'static str> {
        match &stage.action {
            Some(Action::Shell { .. }) if stage.scene.firing.event != Event::PreToolUse => {
                Err("Codex fires this event only for a command that has really run")
            }
            Some(Action::Shell { command, .. }) => {
                let mut call = self.shell_call(command);
                call.input["workdir"] =
                    json!(stage.scene.firing.cwd.under(stage.layout().project()));
                Ok(call)
            }
            _ => Ok(Call { input: call.input["command"].clone(), ..call }),
        }
    }

    fn prepare(&self, play: &Play<'_>, url: &str) -> Result<Launch, Fault> {
        install_plugin(play)?;
        // As flags they outrank every file. A JSON string is a TOML string too.
        let mut settings = vec![
            format!(
                "model_providers.scripted={{name=\"scripted\",base_url=\"{url}/v1\",env_key=\"SCRIPTED_KEY\",wire_api=\"responses\"}}"
            ),
            format!("projects={{{}={{trust_level=\"trusted\"}}}}", json!(play.project)),
        ];
        let fixed = [
            "model=\"gpt-5.5\"",
            "model_provider=\"scripted\"",
            "approval_policy=\"never\"",
            "sandbox_mode=\"workspace-write\"",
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

    fn turn(&self, call: Option<&Call>, words: &str) -> Vec<Value> {
        let item = match call {
            None => {
                json!({"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": words}]})
            }
            Some(Call { tool, input: Value::String(patch) }) => {
                json!({"type": "custom_tool_call", "call_id": "call_0", "name": tool, "input": patch})
            }
            Some(Call { tool, input }) => {
                json!({"type": "function_call", "call_id": "call_0", "name": tool, "arguments": input.to_string()})
            }
        };
        vec![
            json!({"type": "response.output_item.done", "item": item}),
            json!({"type": "response.completed", "response": {"id": "scripted"}}),
        ]
    }

    fn read(&self, played: &Played<'_>) -> Option<Glimpse> {
        let (script, news) = (played.play.script, played.news("input"));
        let (event, own) = (script.event, usize::from(script.is_second_stop));
        let ended = statuses(&played.stderr, event).into_iter().nth(own).unwrap_or_default();
        let (is_blocked, is_stopped) = (ended.contains(&"Blocked"), ended.contains(&"Stopped"));
        let result = news.iter().find_map(|item| item["output"].as_str());
        let is_over = played.next().is_none();
        let has_happened = match event {
            _ if !ended.is_empty() => true,
            Event::Stop => played.has_reached_event(),
            Event::PostToolUse => result.is_some_and(|text| text.starts_with("Exit code: 0")),
            _ => !is_over,
        };
        let glimpse = has_happened.then(|| Glimpse {
            fired: Some(ended.len().saturating_sub(own)),
            halts: is_stopped && is_over,
            context: context(played),
            ..Glimpse::default()
        })?;
        Some(match event {
            Event::PreToolUse => {
                let reason = result
                    .and_then(|text| Some(text.split_once("blocked by PreToolUse hook: ")?.1));
                let is_refused = result
                    .is_some_and(|text| text.contains("updatedInput") && !text.contains(HELD_BACK));
                Glimpse { blocks: is_refused, ..glimpse }.denied(event, reason)
            }
            Event::PostToolUse => {
                glimpse.denied(event, result.filter(|_| is_blocked || is_stopped))
            }
            Event::Stop => {
                let prompts = news
                    .iter()
                    .flat_map(texts_of)
                    .flat_map(|text| between(text, "<hook_prompt ", "</hook_prompt>"));
                let reasons =
                    prompts.filter_map(|text| Some(text.split_once("\">")?.1.to_owned())).collect();
                Glimpse { blocks: !is_over, reasons, ..glimpse }
            }
            _ => Glimpse { blocks: is_blocked || is_stopped, ..glimpse },
        })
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
fn context(played: &Played<'_>) -> Option<Vec<String>> {
    let (event, news) = (played.play.script.event, played.news("input"));
    let mut parts = news.split(|item| item["role"] == "user").rev();
    let has_fired = |other| !statuses(&played.stderr, other).is_empty();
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
fn install_plugin(play: &Play<'_>) -> Result<(), Fault> {
    let manifest = codex::manifest_of(&Files { project: None, home: None, plugin: play.plugin })
        .and_then(Result::ok);
    let Some((root, plugin)) = play.plugin_root().zip(play.plugin) else { return Ok(()) };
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
