//! Replays in Gemini CLI, over the Gemini API.
//!
//! It finds `bash` on the PATH, for its hooks and for its shell tool. Ours starts the real one for
//! a hook only, which it knows by variables that no answer of a hook can change.

use serde_json::{Value, json};

use super::play::{DUMMY_KEY, Play, Played, between};
use super::script::Call;
use super::{Driver, Glimpse};
use crate::base::yaml::Json;
use crate::hooks::translated::{Files, Stage, Syntax};
use crate::hooks::{Event, Permission, gemini_cli};
use crate::outcome::Fault;
use crate::workspace::{FileError, Launch, Owner};

const INERT_BASH: &str = "#!/bin/sh
[ -z \"${GEMINI_CLI+tool}\" ] && [ -n \"$GEMINI_PLANS_DIR\" ] || exit 0
PATH=${PATH#*:}
exec /bin/bash \"$@\"
";

#[derive(Debug)]
pub struct GeminiCli;

impl Driver for GeminiCli {
    fn shell_call(&self, command: &str) -> Call {
        Call { tool: "run_shell_command", input: json!({"command": command}) }
    }

    fn call(&self, call: Call, _: &Stage<'_>) -> Result<Call, &'static str> {
        Ok(call)
    }

    fn prepare(&self, play: &Play<'_>, url: &str) -> Result<Launch, Fault> {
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
        let path = play.env.get("PATH").cloned().or(inherited).unwrap_or_default();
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
        launch.env.extend(variables.map(|(name, value)| (name.to_owned(), value.to_owned())));
        Ok(launch)
    }

    fn is_turn(&self, path: &str) -> bool {
        path.ends_with(":streamGenerateContent")
    }

    fn turn(&self, call: Option<&Call>, words: &str) -> Vec<Value> {
        let part = call.map_or(
            json!({"text": words}),
            |call| json!({"functionCall": {"name": call.tool, "args": call.input}}),
        );
        vec![
            json!({"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}),
        ]
    }

    fn read(&self, played: &Played<'_>) -> Option<Glimpse> {
        let (script, log) = (played.play.script, played.stderr.clone() + &played.stdout);
        let (event, own) = (script.event, usize::from(script.is_second_stop));
        let plans = between(
            &log,
            &format!("Created execution plan for {}: ", gemini_cli::name_of(event)),
            " ",
        );
        let fired = plans
            .get(own)
            .and_then(|count| count.parse::<usize>().ok())
            .map_or(0, |count| count - own);
        let last = played.news("contents").last().and_then(|message| message["parts"].as_array());
        let parts = last.map(Vec::as_slice).unwrap_or_default();
        let texts = || parts.iter().filter_map(|part| part["text"].as_str());
        let response =
            parts.first().map_or(&Value::Null, |part| &part["functionResponse"]["response"]);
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
        let glimpse = has_happened.then(|| Glimpse {
            fired: Some(fired),
            context: Some(Vec::new()),
            ..Glimpse::default()
        })?;
        Some(match event {
            Event::SessionStart if is_over => Glimpse { context: None, ..glimpse },
            Event::SessionStart => Glimpse {
                context: Some(
                    texts().filter(|text| !is_alone(text)).flat_map(context_in).collect(),
                ),
                ..glimpse
            },
            Event::UserPromptSubmit => Glimpse {
                blocks: is_over,
                halts: is_stopped,
                context: Some(texts().filter(is_alone).flat_map(context_in).collect()),
                ..glimpse
            },
            Event::PreToolUse if is_over => Glimpse {
                blocks: true,
                halts: true,
                permission: (!is_stopped).then_some(Permission::Ask),
                ..glimpse
            },
            Event::PreToolUse => {
                Glimpse { blocks: error.contains("modification by hook"), ..glimpse }
                    .denied(event, error.strip_prefix("Tool execution blocked: "))
            }
            Event::PostToolUse => {
                let context = Some(context_in(response["output"].as_str().unwrap_or(error)));
                Glimpse { halts: is_stopped, context, ..glimpse }
                    .denied(event, log.contains("Tool result blocked: ").then_some(error))
            }
            _ => Glimpse {
                blocks: !is_over,
                halts: is_stopped,
                reasons: texts().take(1).map(str::to_owned).collect(),
                ..glimpse
            },
        })
    }
}

/// Adds what an offline run needs to the user's settings. A file that it would refuse is left to it.
fn write_settings(play: &Play<'_>) -> Result<(), Fault> {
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
    for (key, value) in own.as_object().into_iter().flatten() {
        settings[key] = value.clone();
    }
    play.write(&play.home.join(".gemini/settings.json"), &settings.to_string())?;
    let Some(command) = play.first_stop_blocker() else { return Ok(()) };
    let extension = play.home.join(".gemini/extensions/gateproof-replay");
    let hooks =
        json!({"hooks": {"AfterAgent": [{"hooks": [{"type": "command", "command": command}]}]}});
    play.write(
        &extension.join(gemini_cli::MANIFEST),
        r#"{"name": "gateproof-replay", "version": "1.0.0"}"#,
    )?;
    play.write(&extension.join("hooks/hooks.json"), &hooks.to_string())
}
