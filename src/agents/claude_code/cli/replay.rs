//! Makes the real CLI fire one event, and reads what it did about the hooks' answers.
//!
//! Nothing here uses our own rules for deciding, or our idea of what hooks are given, so the two
//! can be compared.

use serde_json::{Value, json};

use super::containment::{install_inert_shell, only_stand_in_servers};
use super::model::Speaker;
use super::reading::Reading;
use super::record::{DEBUG_FILE, Record};
use super::{Recording, model, scenario, session};
use crate::agents::AgentError;
use crate::agents::claude_code::ClaudeCode;
use crate::agents::hooks::{Scene, ToolRequest};
use crate::agents::replay::{Cli, Play, Played, Response, Script, Visible};
use crate::workspace::{FileError, Launch, RelPath};

/// Keeps the agent from stopping once, so that the next Stop has `stop_hook_active`.
const ONE_MORE_TURN: &str = "grep -q '\"stop_hook_active\":true' || { echo 'Go on.' >&2; exit 2; }";

impl Cli for ClaudeCode {
    fn mark_of_children(&self) -> &'static str {
        "CLAUDECODE"
    }

    /// A plugin under evaluation may need another service's key.
    fn withheld(&self) -> &'static [&'static str] {
        &["ANTHROPIC_", "CLAUDE_"]
    }

    fn shell_call(&self, command: &str) -> ToolRequest {
        ToolRequest::new("Bash", json!({"command": command}))
    }

    fn script(&self, scene: &Scene<'_>) -> Result<Script, AgentError> {
        scenario::script(scene)
    }

    fn launch(&self, play: &Play<'_>, url: &str) -> Result<Launch, AgentError> {
        let (shell, mut settings) = (install_inert_shell(play)?, session::settings(play));
        // As a flag it outranks an `env` in the project's own settings.
        settings["env"] = json!({"CLAUDE_CODE_SHELL": shell});
        if let Some(event) = play.script.blocked_stop {
            let own = json!({"hooks": [{"type": "command", "command": ONE_MORE_TURN}]});
            let groups = &mut settings["hooks"][event.name()];
            *groups = groups.as_array().into_iter().flatten().chain([&own]).cloned().collect();
        }
        let mut launch = session::scripted_launch(play, url, settings)?;
        if !play.script.mcp_tools().is_empty() {
            launch.args.extend(only_stand_in_servers(play, url));
        }
        let outside = play.layout().outside();
        std::fs::create_dir_all(&outside)
            .map_err(|error| FileError::Io(RelPath::default(), error))?;
        for (flag, path) in
            [("--add-dir", outside), ("--debug-file", play.own_folder().join(DEBUG_FILE))]
        {
            launch.args.extend([flag.to_owned(), path.display().to_string()]);
        }
        let own = [("CLAUDE_CODE_SHELL", &*shell), ("CLAUDE_CODE_ENABLE_TODO_TOOLS", "1")];
        launch.set(own);
        Ok(launch)
    }

    fn is_turn(&self, path: &str) -> bool {
        path == model::PATH
    }

    fn reply(&self, script: &Script, requests: &[Value]) -> Response {
        model::reply(script, requests)
    }

    fn read(&self, played: &Played<'_>, scene: &Scene<'_>) -> Result<Option<Visible>, AgentError> {
        let (play, (speaker, step)) = (played.play, Speaker::at_end_of(played.play.script));
        let record = Record {
            firing: scene.firing,
            play,
            speaker,
            step,
            played: &Recording::of(played)?,
            layout: play.layout(),
        };
        Ok(Some(Reading(record).outcome()?.into()))
    }
}
