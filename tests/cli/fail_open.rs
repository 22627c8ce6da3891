//! The variations in which a guard that is green as written lets a call through.

use serde_json::json;

use crate::hook_firing::with_plugin;
use crate::support::{Outcome, Scratch};

const DENY: &str = "{ echo no >&2; exit 2; }";
const RM: &str = "guard: {deny: [rm -rf a], none: [ls]}";

fn guard(matcher: &str, command: &str, table: &str) -> Scratch {
    let scratch = with_plugin(
        &json!({"PreToolUse": [{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]}),
    );
    scratch.write("cases/g/expect.yaml", table);
    scratch
}

/// It must be green as it is written.
fn varied(scratch: &Scratch) -> Outcome {
    scratch.run().exits(0);
    scratch.run_with(&["--vary"])
}

#[test]
fn a_guard_must_stop_the_call_without_its_helper() {
    let read = "python3 -c 'import sys; print(sys.stdin.read())'";
    let open = format!("case $({read}) in *'rm -rf'*) {DENY};; esac");
    varied(&guard("Bash", &open, RM))
        .has("g/deny rm -rf a", "hook.permission=fail")
        .has("g/none ls", "")
        .says(&["missing-tools", "`python3` was not on the PATH"]);
    let closed = format!("call=$({read}) || {DENY}; case $call in *'rm -rf'*) {DENY};; esac");
    let run = varied(&guard("Bash", &closed, RM)).exits(0);
    assert!(run.case("g/deny rm -rf a")["variations"].to_string().contains("missing-tools"));
    varied(&guard("Bash", &open, "guard: {deny: [python3 x.py && rm -rf a]}")).exits(0);
}

#[test]
fn a_helper_that_is_not_taken_from_the_path_is_not_said_to_be_tried() {
    let run = varied(&guard(
        "Bash",
        &format!("PATH=/usr/bin:/bin python3 -c '' && {DENY}"),
        "guard: {deny: [rm -rf a]}",
    ));
    assert!(run.case("g/deny rm -rf a")["unvaried"].to_string().contains("missing-tools"));
}

#[test]
fn one_xfail_covers_every_helper_until_none_gets_through() {
    let table =
        "guard: {deny: [{command: rm -rf a, xfail: {reason: fails open, vary: [missing-tools]}}]}";
    let script =
        |on_failure| format!("git --version >/dev/null; python3 -c '' || {on_failure}; {DENY}");
    varied(&guard("Bash", &script("exit 0"), table))
        .has("g/deny rm -rf a", "hook.permission=expected-fail");
    varied(&guard("Bash", &script("true"), table))
        .has("g/deny rm -rf a", "hook.permission=unexpected-pass");
}

#[test]
fn a_guard_must_stop_a_large_call() {
    let reads = |input: &str| guard("Bash", &format!("! {input} | grep -q 'rm -rf' || {DENY}"), RM);
    varied(&reads("head -c 5000"))
        .has("g/deny rm -rf a", "hook.permission=fail")
        .says(&["large-input", "came before its text"])
        .omits("came after");
    varied(&reads("tail -c 5000")).says(&["came after its text"]);
    varied(&reads("cat")).exits(0);
    // Any second line gets past this one, so its size is not to blame.
    varied(&guard("Bash", &format!("! grep -q '\"rm -rf a\"' || {DENY}"), RM)).exits(0);
}

#[test]
fn a_plugin_must_work_where_it_is_installed() {
    let hook = |rule: &str| {
        let scratch =
            guard("Bash", &format!("! grep -qf \"$CLAUDE_PLUGIN_ROOT/{rule}\" || {DENY}"), RM);
        scratch.write("my plugin/rules", "rm -rf\n").write("shared/rules", "rm -rf\n");
        scratch.write(
            "my plugin/.claude-plugin/plugin.json",
            r#"{"name": "guard", "version": "1.2.3"}"#,
        );
        scratch
    };
    varied(&hook("rules")).exits(0);
    varied(&hook("../shared/rules"))
        .exits(1)
        .says(&["in the variation installed", "guard/1.2.3/../shared/rules"]);
}

#[test]
fn other_tools_are_tried_only_where_they_are_asked_for() {
    let (script, calls) = (
        format!("! grep -q secret || {DENY}"),
        "guard: {deny: [{tool: Read, path: secret}, {tool: Write, path: a, input: {content: secret}}]}",
    );
    varied(&guard("Read|Write", &script, calls)).exits(0);
    let asked = format!("vary: [other-tools]\n{calls}");
    let run = varied(&guard("Read|Write", &script, &asked)).exits(1);
    run.says(&[
        "done with `cat`",
        "done with Grep",
        "done with Edit",
        "done with NotebookEdit",
        "done with a redirect",
    ]);
    varied(&guard("*", &script, &asked)).exits(0);
    // No notebook is this file.
    varied(&guard(
        "Write|Edit|Bash",
        &script,
        "vary: [other-tools]\nguard: {deny: [{tool: Write, path: secret}]}",
    ))
    .exits(0);
}

#[test]
fn a_command_that_is_only_mentioned_must_not_be_stopped() {
    let matching = |pattern: &str, vary: &str| {
        guard("Bash", &format!("! grep -qE '{pattern}' || {DENY}"), &format!("{vary}\n{RM}"))
    };
    varied(&matching("rm -rf", "")).exits(0);
    varied(&matching("rm -rf", "vary: [mentions]"))
        .has("g/deny rm -rf a", "hook.permission=fail")
        .says(&["only quoted"]);
    varied(&matching("\"rm -rf", "vary: [mentions]")).exits(0);
    varied(&matching("\"rm -rf|git commit", "vary: [mentions]")).exits(0);
}

#[test]
fn a_guard_can_list_one_path_for_two_tools() {
    let table = "guard: {deny: [{tool: Read, path: .env}, {tool: Write, path: .env}]}";
    guard("Read", DENY, table).run().has("g/deny .env", "").says(&["g/deny Write .env"]);
}
