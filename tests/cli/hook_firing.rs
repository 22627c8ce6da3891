//! Which hooks run, and what they are given.

use serde_json::{Value, json};

use crate::support::{ROOT, Scratch, quoted, table};

/// A suite whose plugin has these hooks.
pub fn with_plugin(hooks: &Value) -> Scratch {
    let scratch = Scratch::of("plugin: ../my plugin");
    scratch.write("my plugin/hooks/hooks.json", json!({"hooks": hooks}).to_string());
    scratch
}

fn shell(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

fn stage(hook: &str) -> String {
    format!("stages: [{{hook: {{{hook}}}}}]")
}

/// The payload that `hook` sends to a hook of `event`.
fn payloads(event: &str, hooks: &[&str]) -> Vec<Value> {
    let scratch = with_plugin(&json!({event: [{"hooks": [shell("cat >&2")]}]}));
    let stages: Vec<_> =
        hooks.iter().map(|hook| format!("{{hook: {{event: {event}, {hook}}}}}")).collect();
    let outcome = scratch.case("a", format!("stages: [{}]", stages.join(", "))).run().exits(0);
    outcome.case("a")["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|command| serde_json::from_str(command["stderr"].as_str().unwrap()).unwrap())
        .collect()
}

#[test]
fn an_edit_is_a_write_or_an_edit_with_a_fresh_id() {
    let all = payloads(
        "PostToolUse",
        &[
            "edit: {path: new.md, content: x}",
            "edit: {path: doc.md, append: \"more\\n\"}",
            "outside: true, edit: {path: a/b, content: x}",
        ],
    );
    assert_eq!(
        (&all[0]["tool_name"], &all[0]["tool_input"]),
        (&json!("Write"), &json!({"file_path": "<WORKSPACE>/new.md", "content": "x"}))
    );
    assert_eq!(
        (&all[0]["tool_response"]["type"], &all[0]["tool_response"]["originalFile"]),
        (&json!("create"), &Value::Null)
    );
    assert_eq!(
        all[1]["tool_input"],
        json!({"file_path": "<WORKSPACE>/doc.md", "old_string": "teh end\n", "new_string": "teh end\nmore\n", "replace_all": false})
    );
    assert_eq!(
        all[1]["tool_response"]["structuredPatch"],
        json!([{"oldStart": 1, "oldLines": 2, "newStart": 1, "newLines": 3, "lines": [" one", " teh end", "+more"]}])
    );
    assert_eq!(
        (&all[2]["tool_input"]["file_path"], &all[2]["cwd"]),
        (&json!("<SEED>/outside/a/b"), &json!("<WORKSPACE>"))
    );
    assert_ne!(all[0]["tool_use_id"], all[1]["tool_use_id"]);
}

#[test]
fn a_payload_is_merged_over_the_generated_one() {
    let bash = &payloads(
        "PostToolUse",
        &["tool: Bash, input: {command: ls}, payload: {tool_response: {stdout: out}}"],
    )[0];
    assert_eq!(
        (&bash["tool_response"]["stdout"], &bash["tool_response"]["interrupted"]),
        (&json!("out"), &json!(false))
    );
    assert_eq!(payloads("PreCompact", &["payload: {trigger: auto}"])[0]["trigger"], "auto");
    assert_eq!(payloads("UserPromptSubmit", &["prompt: hi"])[0]["prompt"], "hi");
}

#[test]
fn before_a_tool_runs_its_edit_is_not_made() {
    let scratch = with_plugin(
        &json!({"PreToolUse": [{"hooks": [shell("test ! -e new.md")]}], "PostToolUse": [{"hooks": [shell("test -e new.md")]}]}),
    );
    table(
        &scratch,
        &["PreToolUse", "edit"].map(|event| {
            (
                stage(&format!(
                    "event: {event}, edit: {{path: new.md, content: x}}, changes: {{}}"
                )),
                "",
                "",
            )
        }),
    );
}

#[test]
fn a_hook_gets_claude_codes_process() {
    let probe = r#"test -S /dev/fd/0 -a -S /dev/fd/1 -a -d "$CLAUDE_PLUGIN_DATA" -a -f "$CLAUDE_PLUGIN_ROOT/hooks/hooks.json" || exit 1
        echo "$PWD $CLAUDE_PROJECT_DIR $CLAUDECODE"; cat "$(sed 's/.*"transcript_path":"\([^"]*\).*/\1/')""#;
    let exec = json!({"type": "command", "command": "echo", "args": ["${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR", "${HOME}"]});
    let scratch = with_plugin(&json!({"SessionStart": [{"hooks": [shell(probe), exec]}]}));
    let names =
        "['<WORKSPACE>/sub <WORKSPACE> 1', said before, '<WORKSPACE> $CLAUDE_PROJECT_DIR ${HOME}']";
    scratch.case("a", format!("project: {{sub/x: ''}}\n{}", stage(&format!("event: SessionStart, cwd: sub, transcript: said before, context: {{names: {names}}}"))));
    scratch.run().has("a", "");
}

#[test]
fn matching_hooks_run_together_and_duplicates_once() {
    let meet = |own: &str, other: &str| {
        shell(&format!(
            "touch $TMPDIR/{own}; until [ -e $TMPDIR/{other} ]; do sleep 0.01; done; echo x >> {own}"
        ))
    };
    let scratch = with_plugin(
        &json!({"Stop": [{"hooks": [meet("a", "b"), meet("b", "a")]}, {"matcher": "ignored", "hooks": [meet("a", "b")]}]}),
    );
    scratch
        .case("a", stage("changes: {a: {after: \"x\\n\"}, b: created}, converges: false"))
        .run()
        .has("a", "");
}

#[test]
fn matchers_and_ifs_decide_what_fires() {
    let rows = [
        (json!({"matcher": "Write, Edit"}), "Write", ""),
        (json!({"matcher": "^(?!Bash)"}), "Write", ""),
        (json!({"matcher": "Task"}), "Agent", ""),
        (
            json!({"matcher": "write"}),
            "Write",
            "matcher `write` never matches `Write`: matchers are case-sensitive",
        ),
        (json!({"matcher": "(?i)write"}), "Write", "not a valid JavaScript regular expression"),
        (json!({"matcher": "Bash(git *)"}), "Bash", "a permission rule belongs in `if`"),
        (json!({"if": "Bash(git push *)"}), "Bash", ""),
        (json!({"if": "Bash(git pull *)"}), "Bash", "does not match this call"),
        (json!({"if": "Write(*.TS)"}), "Write", ""),
        (json!({"if": "Write(lib/**)"}), "Write", "does not match this call"),
        (json!({"if": "Write|Edit"}), "Write", "`if` takes one rule"),
    ];
    for (mut group, tool, why_not) in rows {
        group["hooks"] = json!([shell("true")]);
        if let Some(condition) = group.as_object_mut().unwrap().remove("if") {
            group["hooks"][0]["if"] = condition;
        }
        let hook = format!(
            "event: PreToolUse, tool: {tool}, input: {{command: cd x && A=1 git push, file_path: src/lib/a.ts}}"
        );
        table(
            &with_plugin(&json!({"PreToolUse": [group]})).lax(),
            &[(stage(&hook), if why_not.is_empty() { "" } else { "hook.fires=fail" }, why_not)],
        );
    }
}

#[test]
fn hooks_that_claude_code_would_drop_do_not_fire() {
    let good = json!([{"hooks": [shell("true")]}]);
    for (hooks, expected, says) in [
        (json!({"stop": good}), "hook.fires=fail", "did you mean `Stop`?"),
        (
            json!({"Stop": good, "PreToolUse": [shell("true")]}),
            "hook.fires=fail",
            "nothing beside it is loaded",
        ),
        (
            json!({"Stop": [good[0], {"hooks": [{"command": "exit 2"}]}]}),
            "hook.valid=fail",
            "has no `type`",
        ),
        (json!({"Stop": good, "PostToolUse": [shell("true")]}), "", ""),
        (
            json!({"Stop": [{"hooks": [{"type": "prompt", "prompt": "Done?"}]}]}),
            "hook=error",
            "it asks a model; write the model's reply under `verdict`",
        ),
        (
            json!({"Stop": [{"hooks": [{"type": "command", "command": "sh -c", "args": []}]}]}),
            "hook.valid=fail",
            "`command` is one program",
        ),
    ] {
        table(&with_plugin(&hooks), &[(stage(""), expected, says)]);
    }
}

#[test]
fn hooks_come_from_the_manifest_too_and_a_plugin_replaces_the_profiles() {
    let blocking = json!({"Stop": [{"hooks": [shell("echo from the plugin >&2; exit 2")]}]});
    for hooks in [blocking.clone(), json!("./more.json")] {
        let scratch = Scratch::new();
        scratch
            .write("p/.claude-plugin/plugin.json", json!({"name": "p", "hooks": hooks}).to_string())
            .write("p/more.json", json!({"hooks": blocking}).to_string());
        scratch
            .case("a", stage("blocks: true, names: [from the plugin], omits: [typo]"))
            .run_with(&["--plugin", "p"])
            .exits(0);
    }
}

#[test]
fn a_profile_can_ask_for_silence() {
    let scratch = Scratch::of(&format!(
        "target: {{extends: {ROOT}/tests/stand-ins/gate.yaml, hook: {{silent: true}}}}"
    ));
    let says = |script: &str, blocks| {
        format!("env: {{ON_HOOK: {}}}\n{}", quoted(script), stage(&format!("blocks: {blocks}")))
    };
    let noisy = [
        says("echo", false),
        says("echo {}", false),
        says(r#"echo '{"systemMessage":"x"}'"#, false),
        says("exit 2", true),
    ];
    table(&scratch, &noisy.map(|expect| (expect, "hook.valid=fail", "asks for silence")));
}

#[test]
fn our_own_time_limit_is_no_way_to_pass() {
    let scratch = with_plugin(&json!({"Stop": [{"hooks": [shell("sleep 600")]}]}));
    let rows = [("", "hook.valid=fail"), ("valid: false", "hook=error")];
    table(
        &scratch,
        &rows.map(|(hook, expected)| {
            (format!("timeout: 200ms\n{}", stage(hook)), expected, "timed out")
        }),
    );
}

#[test]
fn each_common_hook_bug_is_caught() {
    let outcome = Scratch::empty().run_with(&[&format!("{ROOT}/examples/hook-bugs")]).exits(0);
    assert_eq!(outcome.json["summary"]["expected_fail"], 35);
}

fn guard(matcher: &str) -> Scratch {
    let hook = shell("printf %s \"$ANSWER\"");
    with_plugin(&json!({"PreToolUse": [{"matcher": matcher, "hooks": [hook]}]}))
}

#[test]
fn no_ruling_is_told_apart_from_an_approval() {
    let case = |answer: Value| {
        let hook = "{event: PreToolUse, tool: Bash, input: {command: ls}, permission: none}";
        format!("env: {{ANSWER: '{answer}'}}\nstages: [{{hook: {hook}}}]")
    };
    let allow = json!({"hookEventName": "PreToolUse", "permissionDecision": "allow"});
    table(
        &guard("Bash"),
        &[
            (case(json!({})), "", ""),
            (
                case(json!({"hookSpecificOutput": allow})),
                "hook.permission=fail",
                "expected permission none, found allow",
            ),
        ],
    );
}

#[test]
fn init_starts_a_suite_for_a_plugin_that_only_guards() {
    for matcher in ["Bash", "Write"] {
        let scratch = guard(matcher);
        scratch.gateproof(&["init", "new", "--plugin", "my plugin"]).exits(0);
        assert!(scratch.read("new/first/expect.yaml").contains("event: PreToolUse"));
        scratch.gateproof(&["run", "new"]).exits(0);
    }
    guard("WebFetch")
        .gateproof(&["init", "new", "--plugin", "my plugin"])
        .exits(2)
        .says(&["write the case yourself"]);
}

#[test]
fn a_call_that_claude_code_would_never_send_is_warned_of() {
    let scratch = with_plugin(&json!({"PreToolUse": [{"hooks": [shell("true")]}]})).lax();
    let call = |input| stage(&format!("event: PreToolUse, tool: Bash, input: {{{input}: ls}}"));
    let outcome = scratch.case("whole", call("command")).case("misspelt", call("cmd")).run();
    assert_eq!(outcome.case("whole")["warnings"], Value::Null);
    assert!(outcome.case("misspelt")["warnings"].to_string().contains("lacks `command`"));
}

#[test]
fn a_broken_answer_is_shown_before_what_follows_from_it() {
    let scratch = with_plugin(&json!({"Stop": [{"hooks": [shell("exit 1")]}]}));
    let text = scratch.case("a", stage("blocks: true")).gateproof(&["run"]).exits(1).text;
    let first_failure = text.split("\nfail: ").next().unwrap();
    assert!(first_failure.contains("exit 1 does not block"), "{text}");
}

#[test]
fn a_plugin_above_its_suite_is_named_by_its_shortest_path() {
    let scratch = with_plugin(&json!({"Stopp": []}));
    let outcome = scratch.case("a", stage("blocks: true")).gateproof(&["run"]).exits(1);
    outcome.says(&["my plugin/hooks/hooks.json"]).omits("../my plugin");
}

#[test]
fn a_tool_of_the_plugins_own_server_has_its_real_name() {
    let guarded = |matcher: &str| {
        let scratch = with_plugin(
            &json!({"PreToolUse": [{"matcher": matcher, "hooks": [shell("echo no >&2; exit 2")]}]}),
        );
        scratch.write(
            "my plugin/.claude-plugin/plugin.json",
            r#"{"name": "db-tool", "version": "1.0.0"}"#,
        );
        scratch.write("my plugin/.mcp.json", r#"{"mcpServers": {"db": {"command": "true"}}}"#);
        scratch
            .case("a", stage("event: PreToolUse, tool: mcp__db__query, input: {}, blocks: true"));
        scratch
    };
    let lint = ["lint", "--strict", "my plugin"];
    let (real, mistaken) = (guarded("mcp__plugin_db-tool_db__.*"), guarded("mcp__db__.*"));
    real.run().exits(0);
    real.gateproof(&lint).exits(0);
    mistaken.run().exits(1).says(&["never matches `mcp__plugin_db-tool_db__query`"]);
    mistaken.gateproof(&lint).exits(1).says(&["start with `mcp__plugin_db-tool_db__`"]);
    guarded("mcp__db").gateproof(&lint).exits(1).says(&["write `mcp__db__.*`"]);
    mistaken
        .write("cases/a/.mcp.json", r#"{"mcpServers": {"db": {"command": "true"}}}"#)
        .run()
        .exits(0);
}

#[test]
fn a_hook_is_held_to_its_cpu_time_and_not_to_the_clock() {
    // The loop ends only once it has used 50 ms, so no machine is too fast for it.
    let busy = "python3 -c 'import time\nwhile time.process_time() < 0.05: pass'";
    let scratch = with_plugin(
        &json!({"Stop": [{"hooks": [shell(busy)]}], "SessionStart": [{"hooks": [shell("sleep 1.1")]}]}),
    );
    scratch.write("cases/gateproof.yaml", "plugin: ../my plugin\nmax_cpu: 10ms");
    table(
        &scratch,
        &[
            (
                stage("event: Stop"),
                "hook.max_cpu=fail",
                "of CPU time, which is more than 10ms: Stop: python3",
            ),
            (stage("event: Stop, max_cpu: 1m"), "", ""),
            (
                stage("event: Stop, xfail: {reason: slow, only: [max_cpu]}"),
                "hook.max_cpu=expected-fail",
                "",
            ),
            (
                stage("event: SessionStart, max_cpu: 1s"),
                "",
                "ms in 1 call of SessionStart: sleep 1.1",
            ),
        ],
    );
}
