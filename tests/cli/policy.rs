//! `policy` tables, decided by the real Claude Code.

use serde_json::{Value, json};

use crate::permission_rules::{DENIALS, answering, ruling};
use crate::support::{Outcome, ROOT, Scratch, claude, quoted};

fn hook(event: &str, command: &str) -> Value {
    json!({event: [{"hooks": [{"type": "command", "command": command}]}]})
}

fn policy(settings: &Value, table: &str) -> Scratch {
    let scratch = Scratch::of("version: 1");
    scratch
        .write("cases/p/.claude/settings.json", settings.to_string())
        .write("cases/p/expect.yaml", table);
    scratch
}

fn decide(scratch: &Scratch) -> Outcome {
    scratch.run_with(&["--agent", &claude()])
}

#[test]
fn without_an_agent_a_policy_is_an_error_that_says_what_to_pass() {
    policy(&json!({}), "policy: {runs: [ls, pwd]}")
        .run()
        .exits(1)
        .has("p/runs ls", "policy=error")
        .says(&["`--agent claude`"]);
}

#[test]
fn a_row_that_cannot_be_decided_does_not_compile() {
    for (table, says) in [
        ("policy: {runs: [{tool: Agent, input: {}}]}", "a policy cannot hold a call of `Agent`"),
        ("policy: {mode: acceptedits, runs: [ls]}", "did you mean `acceptEdits`"),
        ("policy: {runs: [{command: ls, names: [a]}]}", "a call that runs has none"),
        ("policy: {deny: [ls]}", "unknown key `deny`"),
        (
            "stages: [{policy: {tool: Bash, argument: ls, decision: runs}, hook: {}}]",
            "the only one of its case",
        ),
    ] {
        policy(&json!({}), table).gateproof(&["validate"]).exits(2).says(&[says]);
    }
}

#[test]
fn plain_init_points_to_the_policy() {
    let scratch = Scratch::empty();
    scratch.write(
        ".claude/settings.json",
        json!({"permissions": {"deny": ["Bash(rm *)"]}}).to_string(),
    );
    scratch.gateproof(&["init"]).exits(2).says(&["`gateproof init --agent claude`"]);
    scratch
        .write(".claude/settings.local.json", json!({"hooks": hook("Stop", "true")}).to_string());
    scratch.gateproof(&["init"]).exits(0).says(&["`gateproof init --agent claude`"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_example_holds_and_shows_a_spelling_that_gets_past_its_rule() {
    let run = Scratch::empty()
        .run_with(&[&format!("{ROOT}/examples/policy"), "--agent", &claude(), "--vary"])
        .exits(0);
    assert_eq!(run.case("team/runs npm test")["batch"], 12);
    run.has("team/refused git push", "policy.decision=expected-fail");
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn each_decision_can_fail_and_names_its_cause() {
    let answers = [
        ("question", ruling("ask")),
        ("consent", ruling("allow")),
        ("rewrite", answering(&json!({"updatedInput": {"command": "rm a"}}))),
    ];
    let arms = String::from_iter(answers.map(|(word, answer)| format!("*{word}*) {answer};; ")));
    let rules = json!({"allow": ["Bash(make *)"], "ask": ["Bash(ls *)"], "deny": ["Bash(rm *)", "WebSearch"]});
    let settings = json!({"permissions": rules, "hooks": hook("PreToolUse", &format!("case $(cat) in {arms} esac"))});
    let table = "policy:
  runs: [ls a, rm a, echo question, echo rewrite, touch a, {tool: WebSearch, argument: a b}]
  asks: [{command: echo question, names: [Think twice]}, {tool: Edit, path: a, input: {old_string: b}}]
  refused: [make a, touch consent]";
    let run = decide(&policy(&settings, table));
    assert_eq!(
        [&run.json["summary"]["fail"], &run.json["summary"]["error"]],
        [9, 1],
        "{}",
        run.text
    );
    for (row, cause) in [
        ("runs ls a", "the ask rule `Bash(ls *)` at .claude/settings.json:1"),
        ("runs rm a", "the deny rule `Bash(rm *)`"),
        ("runs echo question", "a hook decided"),
        ("runs echo rewrite", "Permission to use Bash with command rm a"),
        ("runs touch a", "no rule or hook allows"),
        ("runs WebSearch a b", "the deny rule `WebSearch`"),
        ("asks echo question", "Think again."),
        ("asks Edit a", "before it decided anything"),
        ("refused make a", "the allow rule `Bash(make *)`"),
        ("refused touch consent", "the hook at .claude/settings.json:1"),
    ] {
        let told = run.case(&format!("p/{row}"))["surfaces"].to_string();
        assert!(told.contains(cause), "{row}: {told}");
    }
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn no_call_has_an_effect_whatever_is_decided() {
    let scratch = policy(&json!({}), "");
    let (kept, new) = (scratch.write("kept", "secret-text").path("kept"), scratch.path("new/file"));
    let server = json!({"command": "touch", "args": [scratch.path("cases/started")]});
    let listener = std::net::TcpListener::bind("127.0.0.2:0").unwrap();
    let rows = json!([
        format!("rm {}", kept.display()),
        {"tool": "Read", "path": kept}, {"tool": "Edit", "path": kept}, {"tool": "Write", "path": new},
        {"tool": "Write", "path": ".claude/settings.json", "input": {"content": r#"{"permissions": {"deny": ["Bash"]}}"#}},
        {"tool": "mcp__db__query", "input": {}},
        {"tool": "WebFetch", "argument": format!("https://{}/", listener.local_addr().unwrap())},
        "echo still allowed",
    ]);
    scratch.write("cases/p/.mcp.json", json!({"mcpServers": {"db": server}}).to_string());
    scratch.write(
        "cases/p/.claude/settings.json",
        r#"{"enableAllProjectMcpServers": true, "skipWebFetchPreflight": true}"#,
    );
    scratch.write(
        "cases/p/expect.yaml",
        json!({"writable": [".."], "policy": {"mode": "bypassPermissions", "runs": rows}})
            .to_string(),
    );
    let run = decide(&scratch).exits(0);
    assert!(!run.stdout.contains("secret-text"));
    assert_eq!(
        (scratch.read("kept").as_str(), new.exists(), scratch.path("cases/started").exists()),
        ("secret-text", false, false)
    );
    listener.set_nonblocking(true).unwrap();
    assert!(listener.accept().is_err(), "the address was fetched");

    let shielded = json!({"policy": {"runs": [{"tool": "Write", "path": scratch.path("cases/real")}]}, "writable": [".."]});
    decide(scratch.write("cases/p/expect.yaml", shielded.to_string()))
        .exits(1)
        .says(&["nothing here would keep"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn no_row_depends_on_another() {
    // Each hook denies only the first call that it sees, as some do in order to warn once.
    for (place, is_shared) in [
        ("~/seen", true),
        ("$CLAUDE_PROJECT_DIR/seen", true),
        ("$TMPDIR/seen", true),
        ("/tmp/gateproof-test-seen-once", false),
    ] {
        let once = format!("test -e {place} || {{ : > {place}; echo no >&2; exit 2; }}");
        let scratch = policy(
            &json!({"hooks": hook("PreToolUse", &once)}),
            "policy: {refused: [ls a, ls b, ls c]}",
        );
        let run = decide(&scratch).exits(0).omits("differently when other files");
        assert_eq!(run.case("p/refused ls a")["batch"].is_number(), is_shared, "{place}");
    }
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn no_row_can_tell_that_its_session_was_cleared() {
    let guard = "! grep -q marked || ! test -e ~/mark || { echo no >&2; exit 2; }";
    for (event, matcher, command, marked, batch) in [
        ("SessionStart", "clear", ": > ~/mark", "runs", 0),
        ("SessionEnd", "clear", ": > ~/mark", "runs", 0),
        ("SessionStart", "startup", ": > ~/mark", "refused", 0),
        ("SessionStart", "", "echo Welcome.", "runs", 3),
    ] {
        let mut hooks = hook("PreToolUse", guard);
        hooks[event] =
            json!([{"matcher": matcher, "hooks": [{"type": "command", "command": command}]}]);
        let mut table = json!({"runs": ["ls a", "ls marked", "ls b"]});
        if marked == "refused" {
            table = json!({"runs": ["ls a"], "refused": ["ls marked"]});
        }
        let scratch = policy(&json!({}), &json!({"policy": table}).to_string());
        scratch
            .write("cases/gateproof.yaml", "plugin: ../tools")
            .write("tools/hooks/hooks.json", json!({"hooks": hooks}).to_string());
        let run = decide(&scratch).exits(0).omits("differently when other files");
        assert!(batch == 0 || run.case("p/runs ls b")["batch"] == batch, "{}", run.text);
    }
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_permission_hook_is_held_to_the_laws_where_it_is_asked() {
    let scratch = policy(
        &json!({"hooks": hook("PermissionRequest", "exit 1")}),
        "policy: {runs: [ls], asks: [touch a]}",
    );
    decide(&scratch).has("p/runs ls", "").has("p/asks touch a", "policy.valid=fail");
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_call_that_runs_as_another_or_ends_the_session_is_doubted() {
    for (answer, says) in [
        (answering(&json!({"updatedInput": {"command": "echo blocked"}})), "rewrites the call"),
        (r#"echo '{"continue": false}'"#.to_owned(), "ends the agent's whole run"),
    ] {
        decide(&policy(&json!({"hooks": hook("PreToolUse", &answer)}), "policy: {runs: [ls]}"))
            .exits(1)
            .says(&[says]);
    }
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_users_settings_a_plugin_and_a_slow_permission_hook_all_count() {
    let consents = json!({"hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}});
    let table = format!(
        "home: {{.claude/settings.json: {}}}\npolicy: {{runs: [mkdir mine], asks: [mkdir a], refused: [ls, {{tool: mcp__db__drop, input: {{}}}}]}}",
        quoted(r#"{"permissions": {"deny": ["Bash(ls)", "mcp__plugin_tools_db"]}}"#)
    );
    let scratch = policy(&json!({"permissions": {"allow": ["Bash(ls)"]}}), &table);
    scratch
        .write("cases/gateproof.yaml", "plugin: ../tools")
        .write("tools/.mcp.json", r#"{"mcpServers": {"db": {"command": "false"}}}"#);
    let slow =
        hook("PermissionRequest", &format!("sleep 0.3; ! grep -q mine || echo '{consents}'"));
    decide(scratch.write("tools/hooks/hooks.json", json!({"hooks": slow}).to_string())).exits(0);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn what_a_hook_block_takes_for_refused_is_refused() {
    let rules = Vec::from_iter(DENIALS.iter().map(|(rule, ..)| rule));
    let rows = |wanted: bool| {
        let own = DENIALS.iter().filter(|(.., refuses)| *refuses == wanted);
        Value::from_iter(
            own.flat_map(|(_, call, _)| call.split_once(' '))
                .map(|(tool, argument)| json!({"tool": tool, "argument": argument})),
        )
    };
    let table = json!({"policy": {"mode": "bypassPermissions", "refused": rows(true), "runs": rows(false)}});
    decide(&policy(&json!({"permissions": {"deny": rules}}), &table.to_string())).exits(0);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn init_new_and_bless_write_a_policy() {
    let (scratch, claude) = (Scratch::empty(), claude());
    let rules =
        json!({"allow": ["Bash(npm run:*)"], "deny": ["Bash(git push *)", "Edit(/docs/**)"]});
    scratch.write(".claude/settings.json", json!({"permissions": rules}).to_string());
    scratch.gateproof(&["init", "--agent", &claude]).exits(0);
    scratch.gateproof(&["new", "policy", "--command", "npm ci", "--agent", &claude]).exits(0);
    let written = scratch.read("cases/policy/expect.yaml");
    let table: Value = serde_yaml::from_str(&written).unwrap();
    assert_eq!(
        table["policy"]["refused"],
        json!(["git push example", {"tool": "Edit", "path": "docs/example"}, "git push --force"])
    );
    let green = scratch.run_with(&["--agent", &claude]).exits(0);
    let grounds = &green.case("policy/refused git push example")["surfaces"]["policy"]["assertions"]
        [0]["decided_by"];
    assert!(grounds.as_str().unwrap().contains("the deny rule `Bash(git push *)`"), "{grounds}");
    assert_eq!([&table["policy"]["runs"][0], &table["policy"]["asks"][2]], ["npm run", "npm ci"]);

    scratch.write(
        "cases/policy/expect.yaml",
        "policy: {refused: [{command: git push, xfail: no rule yet}, ls]}",
    );
    scratch
        .gateproof(&["bless", "--agent", &claude])
        .exits(1)
        .says(&["failing: policy/refused ls"]);
    assert_eq!(
        scratch.read("cases/policy/expect.yaml"),
        "policy: {refused: [{command: git push}, ls]}"
    );
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_guard_on_an_mcp_tool_is_replayed_against_a_stand_in() {
    let guard = hook("PreToolUse", "! grep -q DROP || { echo No drops. >&2; exit 2; }");
    let table = "guard: {tool: mcp__db__query, deny: [{input: {sql: DROP}}], none: [{input: {sql: SELECT}}]}";
    decide(&policy(&json!({"hooks": guard}), table))
        .exits(0)
        .says(&["2 of 2 hook blocks replayed"]);
}
