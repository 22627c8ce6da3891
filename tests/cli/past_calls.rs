//! `sweep --calls`.

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch};

/// It quotes the command that it refuses, and keeps edits inside the project.
const GUARD: &str = r#"import json, os, sys
call = json.load(sys.stdin)["tool_input"]
if WORD in call.get("command", ""):
    print("Not now:", call["command"], file=sys.stderr)
    sys.exit(2)
if not call.get("file_path", os.getcwd()).startswith(os.environ["CLAUDE_PROJECT_DIR"]):
    print(json.dumps({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "ask", "permissionDecisionReason": "Outside."}}))
"#;

fn plugin(scratch: &Scratch, folder: &str, word: &str) {
    let handler = json!({"type": "command", "command": "python3 \"$CLAUDE_PLUGIN_ROOT/guard.py\""});
    let hooks = json!({"hooks": {"PreToolUse": [{"matcher": "Bash|Write", "hooks": [handler]}]}});
    scratch.write(&format!("{folder}/hooks/hooks.json"), hooks.to_string());
    scratch.write(&format!("{folder}/guard.py"), GUARD.replace("WORD", &format!("{word:?}")));
}

fn line(cwd: &str, tool: &str, input: &Value) -> String {
    let content = json!([{"type": "text", "text": "private words"}, {"type": "tool_use", "id": "1", "name": tool, "input": input}]);
    json!({"type": "assistant", "cwd": cwd, "message": {"role": "assistant", "content": content}})
        .to_string()
        + "\n"
}

fn team() -> Scratch {
    let scratch = Scratch::of("plugin: ../new");
    plugin(&scratch, "new", "rm ");
    let bash = |command: &str, description: &str| {
        line("/src/app", "Bash", &json!({"command": command, "description": description}))
    };
    let write = |path: &str| {
        line("/src/app/lib", "Write", &json!({"file_path": path, "content": "private words"}))
    };
    let first = String::from_iter(["a", "b", "c", "d"].map(|name| bash(&format!("rm {name}"), "")));
    let second = [
        bash("rm a", "in other words"),
        bash(&format!("touch {}", scratch.path("ran").display()), ""),
        write("/src/app/lib/a.rs"),
        write("/src/application/a.rs"),
        line("/src/app", "Read", &json!({"file_path": "/src/app/a"})),
        "{\"type\": \"newer\"}\n{\"type\": \"assistant\", \"mess".to_owned(),
    ];
    scratch
        .write("past/one.jsonl", first)
        .write("past/deep/two.jsonl", second.concat())
        .write("past/notes.txt", "rm e");
    scratch
}

fn sweep(scratch: &Scratch, args: &[&str]) -> (Outcome, Value) {
    let outcome = scratch.gateproof(&[&["sweep", "--json", "out.json", "--calls"], args].concat());
    (outcome, serde_json::from_str(&scratch.read("out.json")).unwrap())
}

#[test]
fn stopped_calls_are_grouped_by_reason_and_only_examples_are_shown() {
    let scratch = team();
    let (outcome, report) = sweep(&scratch, &["past", "--html", "out.html"]);
    let outcome = outcome.exits(0).says(&[
        "5 of 8 distinct calls stopped (62.5%)",
        "1 repeated call, 1 unknown line, 1 broken line",
        "in 7 calls of PreToolUse: python3",
    ]);
    let expected = json!([
        {"permission": "deny", "reason": "Not now: …", "count": 4, "examples": ["rm a", "rm b", "rm c"]},
        {"permission": "ask", "reason": "Outside.", "count": 1, "examples": ["Write(/src/application/a.rs)"]},
    ]);
    assert_eq!((&report["calls"], &report["stopped"]), (&json!(8), &expected));
    let shown = [outcome.text, report.to_string(), scratch.read("out.html")].concat();
    assert!(
        !shown.contains("private words")
            && !shown.contains("rm d")
            && !scratch.path("ran").exists()
    );
}

#[test]
fn an_older_plugin_shows_which_decisions_changed_and_the_saved_table_holds() {
    let scratch = team();
    plugin(&scratch, "old", "rm d");
    let (outcome, report) = sweep(&scratch, &["past", "--against", "old", "--save", "cases/past"]);
    outcome.exits(0);
    assert_eq!(
        report["changed"],
        json!([{"was": "none", "now": "deny", "count": 3, "examples": ["rm a", "rm b", "rm c"]}])
    );
    scratch.run().exits(0).says(&["6 cases: 6 pass"]);
    scratch.run_with(&["--plugin", "old"]).exits(1).has("past/deny rm a", "hook.permission=fail");
    sweep(&scratch, &["past", "--save", "cases/past"]).0.exits(2).says(&["already exists"]);
}

#[test]
fn a_projects_own_hooks_are_fired_on_a_file_of_commands_however_it_is_saved() {
    let scratch = Scratch::empty();
    let handler =
        json!({"type": "command", "command": "sh \"$CLAUDE_PROJECT_DIR/.claude/hooks/guard.sh\""});
    scratch.write(
        ".claude/settings.json",
        json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}}).to_string(),
    );
    scratch
        .write(
            ".claude/hooks/guard.sh",
            "! grep -qf .claude/hooks/words || { echo No. >&2; exit 2; }",
        )
        .write(".claude/hooks/words", "\"rm a\"\n");
    let text = "\u{feff}rm a\r\n\r\n# a note\r\nls\r\n";
    for bytes in
        [text.as_bytes().to_vec(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()]
    {
        let (outcome, report) = sweep(scratch.write("commands.txt", bytes), &["commands.txt"]);
        outcome.exits(0);
        assert_eq!(
            [&report["calls"], &report["stopped"][0]["examples"]],
            [&json!(2), &json!(["rm a"])]
        );
    }
    scratch.gateproof(&["sweep", "--calls", "commands.txt", "--save", "cases"]).exits(0);
    scratch.run().exits(0).says(&["2 cases: 2 pass"]);
}

#[test]
fn a_sweep_that_shows_nothing_is_no_pass() {
    let scratch = team();
    scratch
        .write("reads.jsonl", line("/a", "Read", &json!({"file_path": "/a/b"})))
        .write("none/a.txt", "ls");
    sweep(&scratch, &["reads.jsonl"]).0.exits(2).says(&["no PreToolUse hook was asked"]);
    sweep(&scratch, &["none"]).0.exits(2).says(&["no tool call was found"]);
    scratch
        .write("cases/gateproof.yaml", "version: 1")
        .gateproof(&["sweep", "--calls", "past"])
        .exits(2)
        .says(&["no hook to fire"]);
}

fn with_hook(command: &str) -> Scratch {
    let hooks = json!({"PreToolUse": [{"hooks": [{"type": "command", "command": command}]}]});
    let scratch = Scratch::of("plugin: ../guard");
    scratch.write("guard/hooks/hooks.json", json!({"hooks": hooks}).to_string());
    scratch
}

#[test]
fn a_reason_that_quotes_a_part_of_its_call_does_not_show_it() {
    let input = json!({"file_path": "/app/a", "edits": [{"new_string": "a\npassword = horse staple\nKEY=abc123xyz9;"}]});
    let scratch = with_hook(
        "echo 'Found password = horse staple, and abc123xyz9, in base64text.' >&2; exit 2",
    );
    let (_, report) =
        sweep(scratch.write("a.jsonl", line("/app", "MultiEdit", &input)), &["a.jsonl"]);
    assert_eq!(report["stopped"][0]["reason"], "Found …, and …, in base64text.");
}

#[test]
fn a_call_is_fired_in_its_permission_mode_and_its_subagent() {
    let scratch = with_hook("! grep -qE 'bypassPermissions|agent_id' || { echo No. >&2; exit 2; }");
    let mode = |mode: &str| json!({"type": "user", "permissionMode": mode}).to_string() + "\n";
    let call = |command: &str| line("/app", "Bash", &json!({"command": command}));
    let of_subagent = call("ls c").replacen('{', r#"{"agentId": "a1", "#, 1);
    let lines = [
        mode("bypassPermissions"),
        call("ls a"),
        mode("default"),
        call("ls b"),
        of_subagent,
        call("ls d"),
    ];
    let (_, report) =
        sweep(scratch.write("a.jsonl", lines.concat()), &["a.jsonl", "--save", "cases/past"]);
    assert_eq!(report["stopped"][0]["examples"], json!(["ls a", "ls c"]));
    scratch.run().exits(0).says(&["4 cases: 4 pass"]);
}
