//! The real Claude Code, against the scripted model.

use serde_json::json;

use crate::hook_firing::with_plugin;
use crate::support::{ROOT, Scratch, claude};

fn guard(command: &str) -> Scratch {
    with_plugin(
        &json!({"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]}),
    )
}

#[test]
fn without_an_agent_a_script_is_an_error_that_says_how_to_get_one() {
    guard("true")
        .case("a", "stages: [{agent: {prompt: hi, script: [Hello.]}}]")
        .run()
        .has("a", "agent=error")
        .says(&["npm install", "--agent"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_sample_plugin_and_the_hook_bugs_hold_in_the_real_cli() {
    let suites = ["plugin", "hook-bugs"].map(|name| format!("{ROOT}/examples/{name}"));
    Scratch::empty()
        .run_with(&[&suites[0], &suites[1], "--agent", &claude()])
        .exits(0)
        .says(&["43 of 43 hook blocks replayed"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_hook_that_differs_in_the_real_cli_fails_its_cell() {
    // Only the real CLI has a base URL in its environment.
    let scratch = guard("test -n \"$ANTHROPIC_BASE_URL\" || exit 2");
    let victim = scratch.write("victim", "").path("victim");
    scratch.case("a", format!("stages: [{{hook: {{event: PreToolUse, tool: Bash, input: {{command: rm {}}}, blocks: true}}}}]", victim.display()));
    scratch
        .run_with(&["--agent", &claude()])
        .has("a", "hook.replay=fail")
        .says(&["in Claude Code, the hook does not block"]);
    assert!(victim.exists(), "the command that got past the guard was really run");
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_callers_key_never_reaches_the_agent() {
    let scratch = Scratch::of("version: 1\npass_env: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN]");
    let hooks =
        json!({"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "env"}]}]}});
    scratch.write("cases/a/.claude/settings.json", hooks.to_string());
    scratch.case("a", "stages: [{agent: {prompt: hi, script: [Hello.], told: {names: [gateproof-dummy-key], omits: [made-up-for-this-test]}}}]");
    let mut command = scratch.command(&["run", "--agent", &claude()]);
    command
        .envs([
            ("ANTHROPIC_API_KEY", "made-up-for-this-test"),
            ("ANTHROPIC_AUTH_TOKEN", "made-up-for-this-test"),
        ])
        .assert()
        .success();
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn each_key_of_a_session_can_fail() {
    let expect = "stages:
  - agent:
      prompt: Go.
      script:
        - {tool: Bash, input: {command: touch made}}
        - {tool: Write, input: {file_path: doc.md, content: new}}
        - Done.
        - Never said.
      files: {made: exists, doc.md: unchanged}
      changes: {}
      tools: {required: [Bash], forbidden: [Write(doc]}
      denied: []
      told: {omits: [not allowed]}
      output: {names: [Never]}
      then: [{sh: test -e made}]
";
    let scratch = guard("echo not allowed >&2; exit 2");
    scratch
        .write("my plugin/.claude-plugin/plugin.json", r#"{"name": "p", "skills": "./gone"}"#)
        .case("a", expect);
    let keys =
        ["files", "changes", "tools", "denied", "told", "output", "then", "loads", "finishes"]
            .map(|key| format!("agent.{key}=fail"));
    scratch
        .run_with(&["--agent", &claude()])
        .has("a", &keys.join(" "))
        .says(&["called: Bash(touch made) (denied)", "Path not found"]);
    let settings = scratch.read("cases/gateproof.yaml") + "\nlaws: {loads: false, finishes: false}";
    scratch.write("cases/gateproof.yaml", settings);
    scratch.run_with(&["--agent", &claude()]).has("a", &keys[..7].join(" "));
}
