//! What a user and a model must do for the real CLI to fire one event.

use serde_json::{Value, json};

use super::containment::{OUR_CALL, admit};
use super::session::resolved;
use crate::agents::AgentError;
use crate::agents::claude_code::payload::Identity;
use crate::agents::claude_code::plugin::Plugin;
use crate::agents::claude_code::registry::list;
use crate::agents::claude_code::transcript::Transcript;
use crate::agents::hooks::{Event, Firing, Said, Scene, ToolRequest, session_of};
use crate::agents::replay::{LAST_WORD, Script, Turn};
use crate::workspace::{FileError, Layout, RelPath, shell_word};

struct Scenario {
    script: Script,
    /// The session that is resumed, if it is not empty.
    earlier: Transcript,
}

fn cannot<T>(why: impl Into<String>) -> Result<T, AgentError> {
    Err(AgentError::Unreplayable(why.into()))
}

/// The script for the event. It writes the files that the session needs to start from.
pub fn script(scene: &Scene<'_>) -> Result<Script, AgentError> {
    let (firing, event, layout) = (scene.firing, scene.firing.event, scene.layout());
    let plugin = scene.plugin().map(Plugin::of);
    require_scriptable(firing)?;
    if plugin.as_ref().is_some_and(|plugin| plugin.manifest.has_dependencies()) {
        return cannot("the plugin loads only beside its `dependencies`");
    }
    // Lists of the settings add up, so one of the case's would undo our limit to loopback.
    if list(&scene.registry, &["allowedHttpHookUrls"]).is_some_and(|urls| !urls.is_empty()) {
        return cannot("its `allowedHttpHookUrls` would let the CLI call other machines");
    }
    let sent = scene
        .action
        .as_ref()
        .map(|action| &action.sent)
        .filter(|_| event.has_tool() || event == Event::POST_TOOL_BATCH);
    if let Some(call) = sent {
        admit(call, &firing.cwd.under(layout.project()), layout)?;
        if event == Event::PostToolUseFailure && call.tool != "Bash" {
            return cannot("only a Bash call can be made to fail");
        }
    }
    let is_fresh = event == Event::SESSION_END && firing.conversation.is_empty();
    let said = if is_fresh { Vec::new() } else { Transcript::before(firing).0 };
    let (earlier, this_turn) = firing.split_at_turn(&said);
    let script = Script {
        verdict: firing.verdict.clone(),
        blocked_stop: firing.is_second_stop().then_some(event),
        commands_fail: event == Event::PostToolUseFailure,
        ..Script::asking(firing.prompt.as_deref().unwrap_or("Hello."))
    };
    let mut scenario = Scenario { script, earlier: Transcript(earlier.to_vec()) };
    if event.is_in_a_turn() {
        scenario.lead_up(firing, this_turn, plugin.as_ref(), layout)?;
        scenario.bring_about(firing, sent)?;
    } else if firing.skill.is_some() || firing.subagent.is_some() || !firing.cwd.is_root() {
        return cannot(format!(
            "{event} comes outside a turn, so a replay cannot give it a `cwd`, a `skill` or a `subagent`"
        ));
    } else {
        scenario.start_for(firing)?;
    }
    scenario.configure(scene)?;
    Ok(Script { turns: resolved(&scenario.script.turns, layout), ..scenario.script })
}

impl Scenario {
    fn configure(&mut self, scene: &Scene<'_>) -> Result<(), FileError> {
        let (firing, workspace, layout) =
            (scene.firing, scene.executor.workspace(), scene.layout());
        if let Some(plugin) = scene.plugin().filter(|_| !firing.user_config.is_empty()) {
            let name = format!("{}@inline", plugin.name);
            self.script.settings["pluginConfigs"] = json!({name: {"options": firing.user_config}});
        }
        if !self.earlier.0.is_empty() {
            // A profile's own id need not be one that the CLI would resume.
            let session = Identity::new(session_of(layout), layout);
            workspace.write(
                layout.home(),
                &session.transcript,
                self.earlier.text(&session, layout).as_bytes(),
            )?;
            self.script.flags.extend(["--resume".to_owned(), session.id]);
        }
        // The hooks of a project's agent run only once the user has trusted the project.
        if firing.subagent.is_some() {
            let state = json!({"projects": {scene.project(): {"hasTrustDialogAccepted": true}}});
            let file = RelPath::parse(".claude.json").unwrap_or_default();
            workspace.write(layout.home(), &file, state.to_string().as_bytes())?;
        }
        Ok(())
    }

    /// The prompt and the flags for an event that the user causes.
    fn start_for(&mut self, firing: &Firing) -> Result<(), AgentError> {
        let field = |key: &str| firing.payload.get(key).and_then(Value::as_str);
        let cause = ["source", "trigger", "reason"].into_iter().find_map(field);
        match (firing.event.name(), cause) {
            ("SessionStart", None | Some("startup")) if !self.earlier.0.is_empty() => {
                return cannot("a session that starts up has had no conversation");
            }
            ("SessionStart", None | Some("startup" | "resume"))
            | ("SessionEnd", None | Some("other"))
            | ("UserPromptSubmit", None) => {}
            ("UserPromptExpansion", None) if self.script.prompt.starts_with('/') => {}
            ("SessionStart", Some("fork")) => self.script.flags.push("--fork-session".to_owned()),
            ("SessionStart" | "SessionEnd", Some("clear")) => {
                self.script.prompt = "/clear".to_owned()
            }
            ("SessionStart", Some("compact"))
            | ("PreCompact" | "PostCompact", None | Some("manual")) => {
                self.script.prompt =
                    format!("/compact {}", field("custom_instructions").unwrap_or_default());
            }
            ("Setup", None | Some("init" | "maintenance")) => {
                self.script.flags.push(format!("--{}", cause.unwrap_or("init")));
            }
            ("PreModelSwitch", None) => self.script.prompt = "/model sonnet".to_owned(),
            (event, None) => return cannot(format!("a script cannot cause {event}")),
            (event, Some(cause)) => {
                return cannot(format!("a script cannot cause {event} for `{cause}`"));
            }
        }
        Ok(())
    }

    /// The turns before the event: the skill, what the case says was done, and the change of folder.
    fn lead_up(
        &mut self,
        firing: &Firing,
        this_turn: &[Said],
        plugin: Option<&Plugin>,
        layout: &Layout,
    ) -> Result<(), AgentError> {
        if let Some(name) = &firing.skill {
            let of_plugin = plugin.and_then(|plugin| {
                Some(format!(
                    "{}:{}",
                    plugin.name,
                    plugin.skill_called(&plugin.skills(), name)?.name
                ))
            });
            self.script
                .turns
                .push(call("Skill", json!({"skill": of_plugin.as_ref().unwrap_or(name)})));
        }
        let mut words = Vec::new();
        for said in this_turn {
            match said {
                Said::User(text) => self.script.prompt.clone_from(text),
                Said::Agent(text) => words.push(text.as_str()),
                Said::Call(request) => {
                    admit(request, layout.project(), layout)?;
                    let say =
                        Some(std::mem::take(&mut words).join("\n\n")).filter(|say| !say.is_empty());
                    self.script.turns.push(Turn {
                        say,
                        call: Some(request.clone()),
                        ..Turn::default()
                    });
                }
            }
        }
        if !firing.cwd.is_root() {
            let folder = shell_word(&firing.cwd.under(layout.project()).to_string_lossy());
            self.script
                .turns
                .push(call("Bash", json!({"command": format!("cd {folder} # {OUR_CALL}")})));
        }
        Ok(())
    }

    fn bring_about(
        &mut self,
        firing: &Firing,
        sent: Option<&ToolRequest>,
    ) -> Result<(), AgentError> {
        let event = firing.event;
        let field =
            |key: &str, default: &str| firing.payload.get(key).cloned().unwrap_or(default.into());
        let last_word = Turn::saying(firing.last_words().unwrap_or(LAST_WORD));
        let task = || {
            let (subject, description) =
                (field("task_subject", "A task"), field("task_description", "Do it."));
            call("TaskCreate", json!({"subject": subject, "description": description}))
        };
        let turns = match (event.name(), sent) {
            (_, Some(sent)) => vec![call(&sent.tool, sent.input.clone())],
            ("PostToolBatch", None) => {
                return cannot("a batch needs a call: write `tool` or `edit`");
            }
            ("TaskCreated", _) => vec![task()],
            ("TaskCompleted", _) => {
                vec![task(), call("TaskUpdate", json!({"taskId": "1", "status": "completed"}))]
            }
            _ => vec![last_word; if firing.is_second_stop() { 2 } else { 1 }],
        };
        if let Some(sent) = sent.filter(|_| event == Event::PERMISSION_REQUEST) {
            self.script.settings["permissions"] = json!({"ask": [sent.tool]});
        }

        let is_of_subagent = event == Event::SubagentStop || event == Event::SUBAGENT_START;
        if is_of_subagent || firing.subagent.is_some() {
            let kind = field("agent_type", firing.subagent.as_deref().unwrap_or("general-purpose"));
            let input = json!({"description": "Replay", "prompt": "Do the subtask.", "subagent_type": kind});

            self.script.turns.push(Turn { subagent: turns, ..call("Agent", input) });
        } else {
            self.script.turns.extend(turns);
        }
        Ok(())
    }
}

fn require_scriptable(firing: &Firing) -> Result<(), AgentError> {
    let scriptable: &[&str] = match firing.event.name() {
        "Stop" => &["last_assistant_message", "stop_hook_active"],
        "SubagentStop" => &["last_assistant_message", "stop_hook_active", "agent_type"],
        "SubagentStart" => &["agent_type"],
        "SessionStart" => &["source"],
        "SessionEnd" => &["reason"],
        "Setup" | "PostCompact" => &["trigger"],
        "PreCompact" => &["trigger", "custom_instructions"],
        "TaskCreated" | "TaskCompleted" => &["task_subject", "task_description"],
        _ => &[],
    };
    match firing.payload.keys().find(|key| !scriptable.contains(&key.as_str())) {
        Some(key) => cannot(format!("a script cannot set the payload's `{key}`")),
        None if firing.transcript.is_some() => {
            cannot("the CLI writes its own transcript; say what was said under `conversation`")
        }
        None if firing.response.is_some() => cannot("its server is on another machine"),
        None => Ok(()),
    }
}

fn call(tool: &str, input: Value) -> Turn {
    Turn::calling(ToolRequest::new(tool, input))
}
