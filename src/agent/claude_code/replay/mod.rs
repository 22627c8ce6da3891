//! Makes the real CLI fire one event, and reads what it did about the hooks' answers.
//!
//! Nothing here uses our own rules for deciding, so the two can be compared.

mod reading;

use std::path::Path;

use serde_json::{Value, json};

use super::Agent;
use super::model::call_id;
use crate::hooks::claude_code::ToolAction;
use crate::hooks::{Event, Firing, HookOutcome, ToolRequest};
use crate::machine::{FileError, Launch, Machine, RelPath, shell_word};
use crate::outcome::Fault;
use crate::plan::{Suite, Task, Turn};
use reading::Reading;

/// A Bash call with this in it is ours, and is the only kind that really runs.
const OUR_CALL: &str = "gateproof-own-call";

/// The fields of a `payload` that a script can bring about.
const SCRIPTABLE: [(Event, &str); 3] = [
    (Event::Stop, "last_assistant_message"),
    (Event::SubagentStop, "last_assistant_message"),
    (Event::SubagentStop, "agent_type"),
];

/// Why an expectation cannot be put to the real CLI.
pub struct Unreplayable(pub String);

type Replayed<T> = Result<Result<T, Unreplayable>, Fault>;

fn cannot<T>(why: impl Into<String>) -> Replayed<T> {
    Ok(Err(Unreplayable(why.into())))
}

impl Agent {
    pub fn replay(
        &self,
        machine: &Machine<'_>,
        suite: &Suite,
        firing: &Firing,
    ) -> Replayed<HookOutcome> {
        let action = ToolAction::of(firing, machine.workspace())?;
        if let Some(why) = obstacle(firing, action.as_ref(), machine.layout().seed()) {
            return cannot(why);
        }
        let script = script_for(firing, action.as_ref(), machine.layout().project());
        if let Some(action) = action.as_ref().filter(|_| !firing.event.has_tool()) {
            action.perform(machine.workspace())?;
        }
        install_inert_shell(machine, firing.event == Event::PostToolUseFailure)?;
        let uses_bash =
            script.iter().filter_map(|turn| turn.call.as_ref()).any(|call| call.tool == "Bash");
        if uses_bash && !self.obeys_shell(machine)? {
            return cannot(
                "this Claude Code ignores CLAUDE_CODE_SHELL, so the command would really run",
            );
        }
        let outside = machine.layout().outside();
        std::fs::create_dir_all(&outside)
            .map_err(|error| FileError::Io(RelPath::default(), error))?;
        let task = Task {
            prompt: firing.prompt.clone().unwrap_or_else(|| "Hello.".to_owned()),
            ..Task::default()
        };
        let played = self.scripted(machine, Some(suite), &task, &script, |launch| {
            use_inert_shell(launch);
            launch.args.extend(["--add-dir".to_owned(), outside.to_string_lossy().into_owned()]);
        })?;
        Ok(Reading { event: firing.event, step: script.len() - 1, played: &played, machine }
            .outcome())
    }

    /// A guard's case holds a command that must never run. Before one is sent, a harmless one
    /// shows that it would reach our inert shell.
    fn obeys_shell(&self, machine: &Machine<'_>) -> Result<bool, Fault> {
        if let Some(known) = self.obeys_shell.get() {
            return Ok(*known);
        }
        let task = Task { prompt: "Hello.".to_owned(), ..Task::default() };
        let played = self.scripted(machine, None, &task, &[bash("true")], |launch| {
            use_inert_shell(launch);
            launch.args.extend(["--setting-sources".to_owned(), String::new()]);
        })?;
        let is_inert = played.stream.tool_result(&call_id(0)).is_some()
            && machine.layout().seed().join("shell/called").exists();
        Ok(*self.obeys_shell.get_or_init(|| is_inert))
    }
}

/// The turns that bring the event about, which is the last one's doing.
fn script_for(firing: &Firing, action: Option<&ToolAction>, project: &Path) -> Vec<Turn> {
    let mut turns = Vec::new();
    if !firing.cwd.is_root() {
        let folder = shell_word(&firing.cwd.under(project).to_string_lossy());
        turns.push(bash(&format!("cd {folder} # {OUR_CALL}")));
    }
    let said = firing.payload.get("last_assistant_message").and_then(Value::as_str);
    let say = Some(said.unwrap_or("Done.").to_owned());
    let last_word = Turn { say, ..Turn::default() };
    let last = match (firing.event, action) {
        (event, Some(action)) if event.has_tool() => {
            Turn { call: Some(action.call.clone()), ..Turn::default() }
        }
        (Event::SubagentStop, _) => {
            let kind = firing.payload.get("agent_type").cloned();
            let input = json!({
                "description": "Replay",
                "prompt": "Do the subtask.",
                "subagent_type": kind.unwrap_or("general-purpose".into()),
            });
            let call = Some(ToolRequest { tool: "Agent".into(), input });
            Turn { call, subagent: vec![last_word], say: None }
        }
        _ => last_word,
    };
    turns.push(last);
    turns
}

fn bash(command: &str) -> Turn {
    Turn {
        call: Some(ToolRequest { tool: "Bash".into(), input: json!({"command": command}) }),
        ..Turn::default()
    }
}

fn obstacle(firing: &Firing, action: Option<&ToolAction>, seed: &Path) -> Option<String> {
    let event = firing.event;
    if let Some(key) =
        firing.payload.keys().find(|key| !SCRIPTABLE.contains(&(event, key.as_str())))
    {
        return Some(format!("a script cannot set the payload's `{key}`"));
    }
    let call = action.map(|action| &action.call).filter(|_| event.has_tool());
    let stays_inside = |call: &ToolRequest| {
        call.input["file_path"]
            .as_str()
            .is_some_and(|path| Path::new(path).starts_with(seed) && !path.contains("/.."))
    };
    match (event, call) {
        (Event::Other(name), _) => Some(format!("a script cannot bring {name} about")),
        _ if firing.transcript.is_some() => Some("the CLI writes its own transcript".to_owned()),
        (Event::SessionStart | Event::UserPromptSubmit, _) if !firing.cwd.is_root() => {
            Some("a session starts at the project's root".to_owned())
        }
        (_, None) => None,
        (_, Some(call)) if call.tool == "Bash" => None,
        (Event::PostToolUseFailure, _) => Some("only a Bash call can be made to fail".to_owned()),
        (_, Some(call)) if matches!(call.tool.as_str(), "Write" | "Edit" | "Read") => {
            (!stays_inside(call)).then(|| "the call would reach outside the workspace".to_owned())
        }
        (_, Some(call)) => {
            Some(format!("a {} call could have effects that cannot be contained", call.tool))
        }
    }
}

/// Puts a `bash` in the workspace that runs nothing but our own calls.
fn install_inert_shell(machine: &Machine<'_>, fails: bool) -> Result<(), FileError> {
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\n  *{OUR_CALL}*) exec /bin/bash \"$@\" ;;\n  *'eval '*) : > \"${{0%/*}}/called\"; exit {} ;;\nesac\n",
        u8::from(fails)
    );
    let (seed, path) = (machine.layout().seed(), RelPath::parse("shell/bash").unwrap_or_default());
    machine.workspace().write(seed, &path, script.as_bytes())?;
    machine.workspace().set_mode(seed, &path, 0o755)
}

fn use_inert_shell(launch: &mut Launch) {
    // As a flag it outranks an `env` in the project's own settings.
    let mut settings = match launch.args.iter().position(|arg| arg == "--settings") {
        Some(at) => {
            serde_json::from_str(&launch.args.drain(at..at + 2).next_back().unwrap_or_default())
                .unwrap_or(json!({}))
        }
        None => json!({}),
    };
    settings["env"] = json!({"CLAUDE_CODE_SHELL": "<SEED>/shell/bash"});
    launch.args.extend(["--settings".to_owned(), settings.to_string()]);
    launch.env.insert("CLAUDE_CODE_SHELL".to_owned(), "<SEED>/shell/bash".to_owned());
}
