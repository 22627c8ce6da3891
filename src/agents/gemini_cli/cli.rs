//! Replays in Gemini CLI, over the Gemini API.
//!
//! It finds `bash` on the PATH, for its hooks and for its shell tool. Ours starts the real one for
//! a hook only, which it knows by variables that no answer of a hook can change.

use serde_json::{Value, json};

use super::config::MANIFEST;
use super::events::name_of;
use super::{GeminiCli, payload};
use crate::agents::AgentError;
use crate::agents::hooks::{Event, Files, Permission, Scene, Syntax, ToolRequest, merge};
use crate::agents::replay::{Cli, DUMMY_KEY, Play, Played, Response, Script, Visible, between};
use crate::base::yaml::Json;
use crate::workspace::{FileError, Launch, Owner, Stream};

const INERT_BASH: &str = "#!/bin/sh
[ -z \"${GEMINI_CLI+tool}\" ] && [ -n \"$GEMINI_PLANS_DIR\" ] || exit 0
PATH=${PATH#*:}
exec /bin/bash \"$@\"
";

impl Cli for GeminiCli {
    fn mark_of_children(&self) -> &'static str {
        "GEMINI_PROJECT_DIR"
    }

    fn shell_call(&self, command: &str) -> ToolRequest {
        ToolRequest { tool: "run_shell_command".into(), input: json!({"command": command}) }
    }

    fn script(&self, scene: &Scene<'_>) -> Result<Script, AgentError> {
        Script::of_one_turn(
            scene,
            scene.tool_use.as_ref().map(|tool_use| payload::call(tool_use, scene)),
        )
    }

    fn launch(&self, play: &Play<'_>, url: &str) -> Result<Launch, AgentError> {
        write_settings(play)?;
        play.write(&play.own_folder().join("bash"), INERT_BASH)?;
        if let Some(root) = play.plugin_root() {
            let folder = play.home.join(".gemini/extensions");
            let linked = std::fs::create_dir_all(&folder)
                .and_then(|()| std::os::unix::fs::symlink(root, folder.join("plugin")));
            linked.map_err(FileError::Plugin)?;
        }
        let inherited =
            play.executor.variables().get("PATH").map(|path| path.to_string_lossy().into_owned());
        let path = play.installed.env.get("PATH").cloned().or(inherited).unwrap_or_default();
        let prompt = format!("--prompt={}", play.script.prompt);
        let mut launch = Launch::new(
            Owner::Agent,
            "",
            ["--model", "gemini-2.5-flash", "--approval-mode", "yolo", "--debug", &prompt],
        );
        let variables = [
            ("PATH", &*format!("{}:{path}", play.own_folder().display())),
            ("GEMINI_API_KEY", DUMMY_KEY),
            ("GOOGLE_GEMINI_BASE_URL", url),
            ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
            ("GEMINI_CLI_NO_RELAUNCH", "true"),
            ("GEMINI_SANDBOX", "false"),
        ];
        launch.set(variables);
        Ok(launch)
    }

    fn is_turn(&self, path: &str) -> bool {
        path.ends_with(":streamGenerateContent")
    }

    fn reply(&self, script: &Script, requests: &[Value]) -> Response {
        script.reply(requests, turn)
    }

    fn read(&self, played: &Played<'_>, scene: &Scene<'_>) -> Result<Option<Visible>, AgentError> {
        Ok(read(played, scene.firing.event))
    }
}

/// Adds what an offline run needs to the user's settings. A file that it would refuse is left to it.
fn write_settings(play: &Play<'_>) -> Result<(), FileError> {
    let files = Files { project: None, home: Some(&play.home), plugin: None };
    let written = files
        .read("~/.gemini/settings.json", Syntax::JsonWithComments)
        .map(|file| file.map(|node| Json::of(&node)));
    let Ok(mut settings @ Value::Object(_)) = written.unwrap_or(Ok(json!({}))) else {
        return Ok(());
    };
    let own = json!({
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "model": {"disableLoopDetection": true},
        "privacy": {"usageStatisticsEnabled": false},
        "telemetry": {"enabled": false},
        "general": {"enableAutoUpdate": false, "enableAutoUpdateNotification": false},
        "tools": {"useRipgrep": false},
    });
    merge(&mut settings, &own);
    play.write(&play.home.join(".gemini/settings.json"), &settings.to_string())?;
    let Some(command) = play.first_stop_blocker() else { return Ok(()) };
    let extension = play.home.join(".gemini/extensions/gateproof-replay");
    let hooks =
        json!({"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": command}]}]}});
    play.write(&extension.join(MANIFEST), r#"{"name": "gateproof-replay", "version": "1.0.0"}"#)?;
    play.write(&extension.join("hooks/hooks.json"), &hooks.to_string())
}

fn turn(call: Option<&ToolRequest>, words: &str) -> Vec<Value> {
    let part = call.map_or(
        json!({"text": words}),
        |call| json!({"functionCall": {"name": call.tool, "args": call.input}}),
    );
    vec![
        json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}),
    ]
}

fn read(played: &Played<'_>, event: Event) -> Option<Visible> {
    let (log, own) =
        (played.printed(Stream::Stderr) + &played.printed(Stream::Stdout), played.own_stops());
    let plans = between(&log, &format!("Created execution plan for {}: ", name_of(event)), " ");
    let fired =
        plans.get(own).and_then(|count| count.parse::<usize>().ok()).map_or(0, |count| count - own);
    let last = played.news("contents").last().and_then(|message| message["parts"].as_array());
    let parts = last.map(Vec::as_slice).unwrap_or_default();
    let texts = || parts.iter().filter_map(|part| part["text"].as_str());
    let response = parts.first().map_or(&Value::Null, |part| &part["functionResponse"]["response"]);
    let (error, is_over) =
        (response["error"].as_str().unwrap_or_default(), played.next().is_none());
    let is_stopped = is_over && fired > 0 && log.contains("Agent execution stopped");
    let has_happened = match event {
        _ if fired > 0 => true,
        Event::Stop => played.has_reached_event(),
        Event::PostToolUse => response["output"].is_string(),
        _ => !is_over && (error.is_empty() || !log.contains("Created execution plan")),
    };
    let context_in = |text: &str| between(text, "<hook_context>", "</hook_context>");
    let is_alone =
        |text: &&str| text.starts_with("<hook_context>") && text.ends_with("</hook_context>");
    let visible = has_happened.then(|| Visible {
        fired: Some(fired),
        context: Some(Vec::new()),
        ..Visible::default()
    })?;
    Some(match event {
        Event::SessionStart if is_over => Visible { context: None, ..visible },
        Event::SessionStart => Visible {
            context: Some(texts().filter(|text| !is_alone(text)).flat_map(context_in).collect()),
            ..visible
        },
        Event::UserPromptSubmit => Visible {
            blocks: is_over,
            halts: is_stopped,
            context: Some(texts().filter(is_alone).flat_map(context_in).collect()),
            ..visible
        },
        Event::PreToolUse if is_over => Visible {
            blocks: true,
            halts: true,
            permission: (!is_stopped).then_some(Permission::Ask),
            ..visible
        },
        Event::PreToolUse => Visible { blocks: error.contains("modification by hook"), ..visible }
            .denied(event, error.strip_prefix("Tool execution blocked: ")),
        Event::PostToolUse => {
            let context = Some(context_in(response["output"].as_str().unwrap_or(error)));
            Visible { halts: is_stopped, context, ..visible }
                .denied(event, log.contains("Tool result blocked: ").then_some(error))
        }
        _ => Visible {
            blocks: !is_over,
            halts: is_stopped,
            reasons: texts().take(1).map(str::to_owned).collect(),
            ..visible
        },
    })
}
