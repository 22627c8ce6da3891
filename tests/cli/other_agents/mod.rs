//! Codex, Gemini CLI and Copilot CLI.

mod alike;
mod authoring;
mod matrix;
mod recorded;
mod replays;
mod rules;

use serde_json::{Value, json};

use crate::support::*;

const CODEX: &str = "codex";
const GEMINI: &str = "gemini-cli";
const COPILOT: &str = "copilot-cli";
const OTHERS: [&str; 3] = [CODEX, GEMINI, COPILOT];

fn file_of(agent: &str) -> &'static str {
    match agent {
        CODEX => ".codex/hooks.json",
        GEMINI => ".gemini/settings.json",
        COPILOT => ".github/hooks/a.json",
        _ => ".claude/settings.json",
    }
}

fn event_in<'a>(agent: &str, event: &'a str) -> &'a str {
    match (agent, event) {
        (GEMINI, "UserPromptSubmit") => "BeforeAgent",
        (GEMINI, "PreToolUse") => "BeforeTool",
        (GEMINI, "PostToolUse") => "AfterTool",
        (GEMINI, "Stop") => "AfterAgent",
        _ => event,
    }
}

fn command(script: &str) -> Value {
    json!({"type": "command", "command": script})
}

fn hooks(event: &str, handlers: &[Value]) -> Value {
    json!({"hooks": {event: [{"hooks": handlers}]}})
}

/// A case for `agent` with these files and one hook block.
fn case_with(agent: &str, files: &[(&str, String)], keys: &str) -> String {
    let part = |in_home: bool| -> Value {
        let own = files.iter().filter(|(path, _)| path.starts_with("~/") == in_home);
        own.map(|(path, text)| (path.trim_start_matches("~/").to_owned(), json!(text))).collect()
    };
    let [project, home] = [false, true]
        .map(|in_home| Some(part(in_home)).filter(Value::is_object).unwrap_or(json!({})));
    format!("agents: [{agent}]\nproject: {project}\nhome: {home}\nstages:\n  - hook: {{{keys}}}\n")
}

/// A case in which `agent` runs `script` on `event`.
fn case_of(agent: &str, event: &str, script: &str, keys: &str) -> String {
    let file = hooks(event_in(agent, event), &[command(script)]).to_string();
    case_with(agent, &[(file_of(agent), file)], &format!("event: {event}, {keys}"))
}

/// The `--agent` flag for the real CLI, which is started only where there is no way out.
fn real(agent: &str) -> String {
    claude();
    let variable = format!("{}_UNDER_TEST", agent.trim_end_matches("-cli").to_uppercase());
    format!(
        "--agent={agent}={}",
        std::env::var(variable).expect("run this test with `make test-agent`")
    )
}
