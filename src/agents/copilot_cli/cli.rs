//! Replays in Copilot CLI, over the chat-completions API.
//!
//! Our own hook comes last and denies every command, which beats any other hook's approval. Where
//! hooks are switched off, ours among them, `--deny-tool` refuses the command.

use serde_json::{Value, json};

use super::events::native_name;
use super::{CopilotCli, payload};
use crate::agents::AgentError;
use crate::agents::hooks::{Event, Permission, Scene, ToolRequest};
use crate::agents::replay::{Cli, DUMMY_KEY, Play, Played, Response, Script, Visible, between};
use crate::workspace::{Launch, Owner};

const HELD_BACK: &str = "gateproof: a replay runs no command";
/// Longer than any case, so that our hook is never the one that is cut short.
const NO_LIMIT_SECONDS: u32 = 1_000_000;

impl Cli for CopilotCli {
    fn mark_of_children(&self) -> &'static str {
        "COPILOT_PROJECT_DIR"
    }

    fn shell_call(&self, command: &str) -> ToolRequest {
        ToolRequest {
            tool: "bash".into(),
            input: json!({"command": command, "description": "Run a command"}),
        }
    }

    fn script(&self, scene: &Scene<'_>) -> Result<Script, AgentError> {
        let call = scene.tool_use.as_ref().map(|tool_use| payload::call(tool_use, scene));
        if call.as_ref().is_some_and(|call| call.tool == "bash")
            && scene.firing.event != Event::PreToolUse
        {
            let why = "Copilot CLI fires this event only for a command that has really run";
            return Err(AgentError::Unreplayable(why.to_owned()));
        }
        Script::of_one_turn(scene, call)
    }

    fn launch(&self, play: &Play<'_>, url: &str) -> Result<Launch, AgentError> {
        let denial = json!({"permissionDecision": "deny", "permissionDecisionReason": HELD_BACK});
        // Exit 2 denies even if nothing else of it is read.
        let guard = json!({"matcher": "bash", "bash": format!("echo '{denial}'; exit 2"), "timeoutSec": NO_LIMIT_SECONDS});
        let blocker: Vec<_> =
            play.first_stop_blocker().map(|command| json!({"bash": command})).into_iter().collect();
        let own = play.own_folder();
        play.write(&own.join("plugin.json"), r#"{"name": "gateproof-replay"}"#)?;
        play.write(
            &own.join("hooks.json"),
            &json!({"hooks": {"preToolUse": [guard], "agentStop": blocker}}).to_string(),
        )?;
        let flags = "--output-format json --allow-all-tools --allow-all-paths --deny-tool shell --trust-folder \
            --disable-builtin-mcps --disable-client-telemetry --no-auto-update";
        let mut launch = Launch::new(Owner::Agent, "", flags.split_whitespace());
        for folder in play.plugin_root().into_iter().chain([own.display().to_string()]) {
            launch.args.extend(["--plugin-dir".to_owned(), folder]);
        }
        launch.args.push(format!("--prompt={}", play.script.prompt));
        let variables = [
            ("XDG_CACHE_HOME", &*play.executable.cache.path().to_string_lossy()),
            ("COPILOT_OFFLINE", "true"),
            ("COPILOT_AUTO_UPDATE", "false"),
            ("COPILOT_PROVIDER_BASE_URL", &format!("{url}/v1")),
            ("COPILOT_PROVIDER_API_KEY", DUMMY_KEY),
            ("COPILOT_MODEL", "gpt-4.1"),
        ];
        launch.set(variables);
        Ok(launch)
    }

    fn is_turn(&self, path: &str) -> bool {
        path == "/v1/chat/completions"
    }

    fn reply(&self, script: &Script, requests: &[Value]) -> Response {
        script.reply(requests, turn)
    }

    fn read(&self, played: &Played<'_>, scene: &Scene<'_>) -> Result<Option<Visible>, AgentError> {
        Ok(read(played, scene.firing.event))
    }
}

fn session_log(play: &Play<'_>) -> String {
    let sessions =
        std::fs::read_dir(play.home.join(".copilot/session-state")).into_iter().flatten().flatten();
    sessions
        .filter_map(|session| std::fs::read_to_string(session.path().join("events.jsonl")).ok())
        .collect()
}

fn turn(call: Option<&ToolRequest>, words: &str) -> Vec<Value> {
    let (delta, reason) = match call {
        None => (json!({"role": "assistant", "content": words}), "stop"),
        Some(call) => {
            let function = json!({"name": call.tool, "arguments": call.input.to_string()});
            let calls =
                json!([{"index": 0, "id": "call_0", "type": "function", "function": function}]);
            (json!({"role": "assistant", "tool_calls": calls}), "tool_calls")
        }
    };
    vec![
        json!({"id": "scripted", "choices": [{"index": 0, "delta": delta}]}),
        json!({"id": "scripted", "choices": [{"index": 0, "delta": {}, "finish_reason": reason}]}),
        json!("[DONE]"),
    ]
}

fn read(played: &Played<'_>, event: Event) -> Option<Visible> {
    let news = played.news("messages");
    let of_role = |role| {
        news.iter()
            .filter(move |message| message["role"] == role)
            .filter_map(|message| message["content"].as_str())
    };
    let (result, is_over) = (of_role("tool").next().unwrap_or_default(), played.next().is_none());
    // The log says whether the event has hooks at all, and not whether a matcher let one run.
    let has_hooks =
        session_log(played.play).contains(&format!("\"hookType\":\"{}\"", native_name(event)));
    let has_happened = match event {
        Event::SessionStart | Event::UserPromptSubmit => has_hooks || !is_over,
        Event::PostToolUse => {
            has_hooks || result.starts_with("Created file") || result.starts_with("File ")
        }
        _ => played.has_reached_event(),
    };
    let visible =
        has_happened.then(|| Visible { fired: (!has_hooks).then_some(0), ..Visible::default() })?;
    let users: Vec<_> = of_role("user").collect();
    let (prompt, before) =
        users.split_last().map_or(("", &[][..]), |(last, before)| (last, before));
    Some(match event {
        Event::SessionStart => Visible {
            context: Some(before.iter().map(|&text| text.to_owned()).collect()),
            ..visible
        },
        Event::UserPromptSubmit => Visible {
            blocks: is_over,
            context: Some(between(prompt, "<system_reminder>\n", "\n</system_reminder>")),
            ..visible
        },
        Event::PreToolUse => {
            let context = users
                .iter()
                .filter_map(|text| text.strip_prefix("Additional context from preToolUse hook:\n"));
            let denial = result
                .strip_prefix("Denied by preToolUse hook")
                .filter(|text| !text.contains(HELD_BACK));
            let reason =
                denial.map(|text| text.split_once(": ").map_or(text, |(_, reason)| reason));
            let mut visible =
                Visible { context: Some(context.map(str::to_owned).collect()), ..visible }
                    .denied(event, reason);
            if denial.is_some_and(|text| text.starts_with(" (unable to ask")) {
                visible.permission = Some(Permission::Ask);
            }
            visible
        }
        Event::PostToolUse => visible.denied(event, result.strip_prefix("Tool result blocked: ")),
        _ => {
            let reason = prompt
                .split("</current_datetime>")
                .last()
                .and_then(|text| text.split("<system_reminder>").next());
            Visible {
                blocks: !is_over,
                reasons: reason.map(|text| text.trim().to_owned()).into_iter().collect(),
                ..visible
            }
        }
    })
}
