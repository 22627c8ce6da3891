//! Keeps a replay's calls from having any effect outside the workspace.

use std::path::Path;

use serde_json::json;

use super::Unreplayable;
use super::scenario::{Scenario, bash};
use crate::agent::Agent;
use crate::agent::claude_code::driver::Setup;
use crate::agent::claude_code::model::Speaker;
use crate::hooks::claude_code::folded;
use crate::hooks::{Event, ToolRequest};
use crate::outcome::Fault;
use crate::plan::Task;
use crate::workspace::{Executor, FileError, Layout, RelPath};

/// A Bash call with this in it is ours, and is the only kind that really runs.
pub const OUR_CALL: &str = "gateproof-own-call";
const SHELL: &str = "<SEED>/shell/bash";

/// Refuses a call that a case wrote, unless all that it can do stays in the workspace.
pub fn admit(call: &ToolRequest, cwd: &Path, layout: &Layout) -> Result<(), Unreplayable> {
    let is_inside = |key: &str| {
        let Some(written) = call.input[key].as_str() else { return true };
        let path = folded(&layout.expand(written), cwd, layout.home());
        let mut there = Path::new(&path).ancestors().filter(|part| part.symlink_metadata().is_ok());
        let real = there.next().and_then(|part| part.canonicalize().ok());
        real.is_some_and(|real| real.starts_with(layout.seed()))
    };
    let why = match call.tool.as_str() {
        _ if call.input.to_string().contains(OUR_CALL) => {
            format!("its call has `{OUR_CALL}` in it")
        }
        "Bash" | "Skill" | "TaskCreate" | "TaskUpdate" | "TodoWrite" => return Ok(()),
        "Agent" if call.input["isolation"].is_null() => return Ok(()),
        "Write" | "Edit" | "Read" | "Grep" | "Glob" => {
            let is_pattern_inside = call.tool != "Glob" || is_inside("pattern");
            if is_inside("file_path") && is_inside("path") && is_pattern_inside {
                return Ok(());
            }
            "the call would reach outside the workspace".to_owned()
        }
        tool => format!("a {tool} call could have effects that cannot be contained"),
    };
    Err(Unreplayable(why))
}

impl Agent {
    /// Sends the scenario's commands to a shell that runs nothing. False if that cannot be done.
    pub(super) fn contain(
        &self,
        executor: &Executor<'_>,
        event: Event,
        scenario: &mut Scenario,
    ) -> Result<bool, Fault> {
        let outside = executor.layout().outside();
        std::fs::create_dir_all(&outside)
            .map_err(|error| FileError::Io(RelPath::default(), error))?;
        scenario.setup.args.extend(["--add-dir".to_owned(), outside.to_string_lossy().into()]);
        install_inert_shell(executor, event == Event::PostToolUseFailure)?;
        use_inert_shell(&mut scenario.setup);
        // A skill can hold commands too.
        let may_run_commands = scenario.prompt.starts_with('/')
            || scenario.script.iter().any(|turn| turn.call.is_some());
        Ok(!may_run_commands || self.obeys_shell(executor)?)
    }

    /// A guard's case holds a command that must never run. Before one is sent, a harmless one
    /// shows that it would reach our inert shell.
    fn obeys_shell(&self, executor: &Executor<'_>) -> Result<bool, Fault> {
        if let Some(known) = self.obeys_shell.get() {
            return Ok(*known);
        }
        let task = Task { prompt: "Hello.".to_owned(), ..Task::default() };
        let args =
            vec!["--no-session-persistence".into(), "--setting-sources".into(), String::new()];
        let mut setup = Setup { args, ..Setup::default() };
        use_inert_shell(&mut setup);
        let played = self.scripted(executor, None, &task, &[bash("true")], &setup)?;
        let is_inert = played.stream.tool_result(&Speaker::Main.call_id(0)).is_some()
            && executor.layout().seed().join("shell/called").exists();
        Ok(*self.obeys_shell.get_or_init(|| is_inert))
    }
}

/// Puts a `bash` in the workspace that runs nothing but our own calls.
fn install_inert_shell(executor: &Executor<'_>, fails: bool) -> Result<(), FileError> {
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\n  *{OUR_CALL}*) exec /bin/bash \"$@\" ;;\n  *'eval '*) : > \"${{0%/*}}/called\"; exit {} ;;\nesac\n",
        u8::from(fails)
    );
    let (seed, path) = (executor.layout().seed(), RelPath::parse("shell/bash").unwrap_or_default());
    executor.workspace().write(seed, &path, script.as_bytes())?;
    executor.workspace().set_mode(seed, &path, 0o755)
}

fn use_inert_shell(setup: &mut Setup) {
    // As a flag it outranks an `env` in the project's own settings.
    setup.settings["env"] = json!({"CLAUDE_CODE_SHELL": SHELL});
    setup.env.insert("CLAUDE_CODE_SHELL".to_owned(), SHELL.to_owned());
}
