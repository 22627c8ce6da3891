//! Makes the real CLI fire one event, and reads what it did about the hooks' answers.
//!
//! Nothing here uses our own rules for deciding, so the two can be compared.

use std::path::Path;

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::hooks::ToolAction;
use super::model::{Speaker, call_id};
use super::{Agent, Played, Stream};
use crate::diagnostic::clip;
use crate::machine::{FileError, Launch, Machine, RelPath, shell_word};
use crate::outcome::{Fault, HookOutcome, Permission};
use crate::plan::{Firing, Suite, Task, ToolRequest, Turn};
use crate::plugin::Event;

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
        let mut script = Vec::new();
        if !firing.cwd.is_root() {
            script.push(bash(&format!(
                "cd {} # {OUR_CALL}",
                shell_word(&firing.cwd.under(machine.layout().project()).to_string_lossy())
            )));
        }
        let last_word = || Turn {
            say: Some(
                firing
                    .payload
                    .get("last_assistant_message")
                    .and_then(Value::as_str)
                    .unwrap_or("Done.")
                    .to_owned(),
            ),
            ..Turn::default()
        };
        script.push(match (firing.event, &action) {
            (event, Some(action)) if event.has_tool() => Turn { call: Some(action.call.clone()), ..Turn::default() },
            (Event::SubagentStop, _) => {
                let kind = firing.payload.get("agent_type").cloned().unwrap_or("general-purpose".into());
                let input = json!({"description": "Replay", "prompt": "Do the subtask.", "subagent_type": kind});
                Turn { call: Some(ToolRequest { tool: "Agent".into(), input }), subagent: vec![last_word()], say: None }
            }
            _ => last_word(),
        });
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

/// What the CLI's stream, its transcript and its requests say about one firing.
struct Reading<'a> {
    event: Event,
    /// The script's turn that brings the event about.
    step: usize,
    played: &'a Played,
    machine: &'a Machine<'a>,
}

impl Reading<'_> {
    fn outcome(&self) -> Result<HookOutcome, Unreplayable> {
        let stream = &self.played.stream;
        let fired = self.hook_responses();
        let result = stream.tool_result(&call_id(self.step));
        if fired == 0 {
            self.require_event(result.as_ref())?;
        }
        let mut outcome = HookOutcome {
            fired,
            passed_over: vec!["Claude Code ran none".to_owned()],
            ..HookOutcome::default()
        };
        for note in self.attachments() {
            let text = |value: &Value| {
                self.machine.layout().redact_text(value.as_str().unwrap_or_default())
            };
            match note["type"].as_str().unwrap_or_default() {
                "hook_success" if note["content"] != "" => {
                    outcome.context.push(text(&note["content"]))
                }
                "hook_additional_context" => outcome
                    .context
                    .extend(note["content"].as_array().into_iter().flatten().map(text)),
                "hook_system_message" => outcome.shown.push(text(&note["content"])),
                "hook_blocking_error" => outcome
                    .reasons
                    .push(bare_reason(&text(&note["blockingError"]["blockingError"]))),
                "hook_stopped_continuation" => {
                    outcome.halts = true;
                    outcome.shown.push(text(&note["message"]));
                }
                _ => {}
            }
        }
        match self.event {
            Event::PreToolUse => self.read_ruling(result, &mut outcome),
            Event::UserPromptSubmit => self.read_prompt(&mut outcome),
            Event::Stop => outcome.blocks = self.played.requests_of(Speaker::Main) > self.step + 1,
            Event::SubagentStop => {
                outcome.blocks = self.played.requests_of(Speaker::Subagent(self.step)) > 1
            }
            _ => outcome.blocks = !outcome.reasons.is_empty() && !outcome.halts,
        }
        let told = self.played.told(self.machine.layout());
        if matches!(self.event, Event::Stop | Event::SubagentStop) {
            outcome.reasons = [self.stop_feedback(), outcome.context.clone()].concat();
        }
        outcome.reasons.retain(|text| told.contains(text));
        outcome.context.retain(|text| told.contains(text));
        Ok(outcome)
    }

    /// How many hooks answered the event, once the script had reached its turn.
    fn hook_responses(&self) -> usize {
        let id = call_id(self.step);
        let events = self
            .played
            .stream
            .events
            .iter()
            .skip_while(|event| self.event.has_tool() && !has_call(event, &id));
        events
            .filter(|event| {
                event["subtype"] == "hook_response" && event["hook_event"] == self.event.name()
            })
            .count()
    }

    /// With no hook run, the event itself must be seen to have happened.
    fn require_event(&self, result: Option<&(&Value, String)>) -> Result<(), Unreplayable> {
        let has_failed = |event: &Value| event["message"]["content"][0]["is_error"] == true;
        let was_ruled_on =
            |event: &Value| event["tool_result_meta"][0]["permission_decision"]["decision"].clone();
        let has_happened = match (self.event, result) {
            (Event::SessionStart | Event::UserPromptSubmit, _) => true,
            (Event::Stop, _) => self.played.requests_of(Speaker::Main) > self.step,
            (Event::PreToolUse, Some((event, _))) => {
                !has_failed(event) || was_ruled_on(event).is_string()
            }
            (Event::PostToolUseFailure, Some((event, _))) => was_ruled_on(event) == "accept",
            (_, Some((event, _))) => !has_failed(event),
            (_, None) => false,
        };
        let why = result.map_or("another hook ended the session first".into(), |(_, text)| {
            clip(text.lines().next().unwrap_or_default(), 200)
        });
        if has_happened {
            Ok(())
        } else {
            Err(Unreplayable(format!("the CLI never got to {}: {why}", self.event)))
        }
    }

    /// What the CLI's transcript records of this firing's hooks.
    fn attachments(&self) -> Vec<Value> {
        let files = WalkDir::new(self.machine.layout().home().join(".claude/projects"))
            .sort_by_file_name()
            .into_iter()
            .flatten();
        let in_subagent = self.event == Event::SubagentStop;
        let transcripts = files
            .map(walkdir::DirEntry::into_path)
            .filter(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
        let own = transcripts.filter(|path| {
            path.parent().is_some_and(|folder| folder.ends_with("subagents")) == in_subagent
        });
        let entries = own.flat_map(|path| {
            Stream::parse(std::fs::read_to_string(path).unwrap_or_default()).events
        });
        let is_of_event = |note: &Value| {
            note["hookEvent"] == self.event.name() || (in_subagent && note["hookEvent"] == "Stop")
        };
        let mut notes: Vec<_> =
            entries.map(|mut entry| entry["attachment"].take()).filter(is_of_event).collect();
        // A Stop hook that blocks is fired again; each firing has an id of its own.
        let firing = match self.event {
            Event::Stop | Event::SubagentStop => {
                notes.first().map(|note| note["toolUseID"].clone())
            }
            event => event.has_tool().then(|| call_id(self.step).into()),
        };
        notes.retain(|note| firing.as_ref().is_none_or(|id| note["toolUseID"] == *id));
        notes
    }

    /// What the model was told when it was first kept from stopping.
    fn stop_feedback(&self) -> Vec<String> {
        let next = if self.event == Event::Stop {
            (Speaker::Main, self.step + 1)
        } else {
            (Speaker::Subagent(self.step), 1)
        };
        let told = self
            .played
            .exchanges
            .iter()
            .find(|exchange| (exchange.speaker, exchange.step) == next)
            .map(|exchange| self.machine.layout().redact_text(&exchange.told));
        let reason =
            |text: &str| bare_reason(text.split("\n</system-reminder>").next().unwrap_or(text));
        told.iter()
            .flat_map(|told| told.split("Stop hook feedback:\n").skip(1))
            .map(reason)
            .collect()
    }

    fn read_ruling(&self, result: Option<(&Value, String)>, outcome: &mut HookOutcome) {
        let stream = &self.played.stream;
        let asked = stream.system("permission_denied").find(|denial| {
            denial["tool_use_id"] == call_id(self.step) && denial["decision_reason_type"] == "hook"
        });
        let (event, text) = result.unwrap_or((&Value::Null, String::new()));
        let ruling = &event["tool_result_meta"][0]["permission_decision"];
        let is_refused_input =
            text.contains("updatedInput") && event["message"]["content"][0]["is_error"] == true;
        outcome.permission = match (ruling["decision"].as_str(), ruling["source"].as_str()) {
            _ if stream.result()["terminal_reason"] == "tool_deferred" => Some(Permission::Defer),
            _ if asked.is_some() => Some(Permission::Ask),
            (Some("reject"), Some("hook")) if !is_refused_input => Some(Permission::Deny),
            (Some("accept"), Some("hook")) => Some(Permission::Allow),
            _ => None,
        };
        outcome.blocks = is_refused_input || outcome.permission > Some(Permission::Allow);
        match outcome.permission {
            Some(Permission::Deny) => outcome.reasons.push(bare_reason(
                text.split_once("hook error: ").map_or(&text, |(_, reason)| reason),
            )),
            Some(Permission::Ask) => {
                outcome.reasons.push(text.clone());
                outcome.shown.push(text);
            }
            _ => {}
        }
    }

    fn read_prompt(&self, outcome: &mut HookOutcome) {
        outcome.blocks = self.played.requests_of(Speaker::Main) == 0;
        for notice in self.played.stream.system("informational").filter(|_| outcome.blocks) {
            let dropped = &notice["prompt_submit_outcome"];
            outcome.halts |= dropped.is_object() && dropped["kind"] != "blocked_by_hook";
            outcome.shown.extend(
                dropped["reason"].as_str().or(notice["content"].as_str()).map(str::to_owned),
            );
        }
    }
}

fn has_call(event: &Value, id: &str) -> bool {
    event["message"]["content"]
        .as_array()
        .is_some_and(|blocks| blocks.iter().any(|block| block["id"] == id))
}

/// A reason without what the CLI puts around it: the command before stderr, and the plugin's name.
fn bare_reason(text: &str) -> String {
    let text = text.split("\n\nThis hook comes from").next().unwrap_or(text);
    let framed = text
        .split_once("]: ")
        .filter(|(command, _)| command.starts_with('[') && command.contains([' ', '/']));
    framed.map_or(text, |(_, reason)| reason).trim().to_owned()
}
