//! `init`, `new` and `inspect`.

use serde_json::{Value, json};

use crate::hook_firing::with_plugin;
use crate::support::{ROOT, Scratch, wordgate};

fn profile() -> String {
    format!("{ROOT}/tests/stand-ins/gate.yaml")
}

#[test]
fn from_nothing_to_a_blessed_case_with_no_file_written_by_hand() {
    let scratch = Scratch::empty();
    scratch.write("docs/a.md", "teh one\n");
    scratch.gateproof(&["init", "--target", &profile()]).exits(0).says(&["has no `sample`"]);
    scratch.gateproof(&["new", "typos/one", "docs/a.md"]).exits(0);
    let expected = "# yaml-language-server: $schema=../../.schema/expect.schema.json
stages:
  - files:
      - path: docs/a.md
        check:
          failing: 1
          reporting: 0
          report:
            - {rule: R1, line: 1, quote: teh, fails: true}
        fix:
          after: |
            the one
        context:
          names: [R1]
";
    assert_eq!(scratch.read("cases/typos/one/expect.yaml"), expected);
    scratch.write("cases/typos/one/docs/a.md", "first\nteh one\n").run().exits(1);
    scratch.gateproof(&["bless"]).exits(0);
    assert_eq!(scratch.run().exits(0).json["summary"]["pass"], 2);
}

#[test]
fn nothing_is_overwritten_and_a_failure_leaves_nothing() {
    let scratch = Scratch::new();
    scratch.case("a", "kept").write("b.md", "");
    for args in
        [&["init", "--target", "ruff"][..], &["new", "a", "b.md"], &["new", "a", "--from", "a"]]
    {
        scratch.gateproof(args).exits(2).says(&["already exists"]);
    }
    scratch.gateproof(&["new", "b", "gone.md"]).exits(2);
    scratch.gateproof(&["new", "../b", "b.md"]).exits(2);
    scratch
        .gateproof(&["init", "other", "--target", "ruff", "--bin", "./gone"])
        .exits(2)
        .says(&["was not found"]);
    assert!(
        scratch.read("cases/a/expect.yaml") == "kept"
            && !scratch.path("cases/b").exists()
            && !scratch.path("other").exists()
    );
}

#[test]
fn a_copied_case_keeps_its_schema_in_reach() {
    let scratch = Scratch::new();
    scratch
        .case("a", "# yaml-language-server: $schema=../s.json\n")
        .gateproof(&["new", "deep/b", "--from", "a"])
        .exits(0);
    assert_eq!(
        [scratch.read("cases/deep/b/expect.yaml"), scratch.read("cases/deep/b/doc.md")],
        ["# yaml-language-server: $schema=../../s.json\n", "one\nteh end\n"]
    );
}

#[test]
fn the_local_schema_knows_the_profile() {
    let scratch = Scratch::empty();
    scratch.gateproof(&["init", "--target", "kapi", "--bin", &wordgate()]).exits(0);
    let validator = jsonschema::validator_for(
        &serde_json::from_str(&scratch.read("cases/.schema/expect.schema.json")).unwrap(),
    )
    .unwrap();
    let accepts = |stage: &str| {
        validator.is_valid(&serde_yaml::from_str::<Value>(&format!("stages: [{stage}]")).unwrap())
    };
    assert!(accepts(
        "{steps: [{keep: a, use: b}, {kapi: [x], actor: agent}], hook: {log: {caught: 1}}}"
    ));
    assert!(
        !accepts("{steps: [{kepe: a}]}")
            && !accepts("{hook: {log: {cought: 1}}}")
            && !accepts("{files: [{path: a, check: {report: [{line: 1}]}}]}")
    );
}

#[test]
fn a_plugin_gets_hook_cases() {
    let scratch = Scratch::empty();
    scratch
        .write("a.py", "breakpoint()\n")
        .gateproof(&["init", "--plugin", &format!("{ROOT}/examples/plugin")])
        .exits(0);
    scratch.gateproof(&["new", "debugger", "a.py"]).exits(0);
    assert!(
        scratch
            .read("cases/debugger/expect.yaml")
            .contains("blocks: true\n      names: [\"a.py:1: remove the debugger call\"]")
    );
}

#[test]
fn a_guard_is_drafted_with_its_permission_and_a_dead_matcher_is_named() {
    let allow = r#"echo '{"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}'"#;
    let init = |matcher| {
        let hooks = json!([{"type": "command", "command": allow}]);
        let quiet = json!([{"hooks": [{"type": "command", "command": "true"}]}]);
        let scratch = with_plugin(
            &json!({"PreToolUse": [{"matcher": matcher, "hooks": hooks}], "Stop": quiet}),
        );
        let outcome = scratch.gateproof(&["init", "new", "--plugin", "my plugin"]).exits(0);
        (outcome, scratch.read("new/first/expect.yaml"))
    };
    assert!(init("Bash").1.contains("blocks: false\n      permission: allow\n"));
    init("bash").0.says(&["no stage fires PreToolUse", "`bash`"]);
}

#[test]
fn inspect_shows_the_raw_report_beside_the_findings() {
    let scratch = Scratch::new();
    scratch.case("a", "").write("b.md", "teh\n");
    scratch.gateproof(&["inspect", "cases/a/doc.md"]).exits(0).says(&[
        "{\"score\":90,",
        "- {rule: R1, line: 2, quote: teh, message: a typo, fails: true}",
    ]);
    scratch.write(
        "p.yaml",
        format!("extends: {}\ncheck: {{report: {{fields: {{rule: $.rool}}}}}}", profile()),
    );
    scratch
        .gateproof(&["inspect", "b.md", "--target", "p.yaml"])
        .exits(1)
        .says(&["p.yaml:2: doubt `mapping`: the mapping of `rule` selects nothing"]);
    assert!(scratch.leftovers().is_empty());
}

#[test]
fn completions_know_the_flags() {
    Scratch::empty().gateproof(&["completions", "bash"]).exits(0).says(&["--fail-fast"]);
}

#[test]
fn what_cannot_be_written_whole_leaves_nothing() {
    let scratch = Scratch::empty();
    let profile = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-ins/gate.yaml");
    // A limit on the size of files stands in for a full disk: the case fits, and its schema does not.
    let on_a_full_disk = |args: &str| {
        let mut command = assert_cmd::Command::new("/bin/sh");
        let script =
            format!("trap '' XFSZ; ulimit -f 8; exec {} {args}", env!("CARGO_BIN_EXE_gateproof"));
        command
            .args(["-c", &script])
            .current_dir(scratch.path(""))
            .env_clear()
            .env("PATH", "/usr/bin:/bin");
        crate::support::Outcome::of(command.env("TMPDIR", scratch.path("tmp")))
            .exits(2)
            .says(&["schema.json"]);
    };
    on_a_full_disk(&format!("init deep/cases --target {profile}"));
    assert!(!scratch.path("deep").exists());
    scratch.write("cases/gateproof.yaml", format!("target: {profile}")).write("doc.md", "teh\n");
    on_a_full_disk("new group/a doc.md");
    assert_eq!(std::fs::read_dir(scratch.path("cases")).unwrap().count(), 1);
}

#[test]
fn init_records_context_tries_a_second_stop_and_names_what_it_did_not_fire() {
    let hook = |command: &str| serde_json::json!({"type": "command", "command": command});
    let hooks = |greeting: &str| {
        let hooks = serde_json::json!({"hooks": {
            "SessionStart": [{"hooks": [hook(&format!("date +%N; echo {greeting}"))]}],
            "Stop": [{"hooks": [hook("true")]}],
            "PreToolUse": [{"matcher": "Bash", "hooks": [hook("true")]}, {"matcher": "Read", "hooks": [hook("true")]}],
            "TaskCreated": [{"hooks": [hook("true")]}],
        }});
        serde_json::to_string_pretty(&hooks).unwrap()
    };
    let scratch = Scratch::empty();
    scratch.write("p/hooks/hooks.json", hooks("House rules"));
    scratch
        .gateproof(&["init", "--plugin", "p"])
        .exits(0)
        .says(&["the PreToolUse hook for \"Read\" at", "the TaskCreated hook at"])
        .omits("for \"Bash\"");
    scratch.gateproof(&["run"]).exits(0);
    scratch.write(
        "p/hooks/hooks.json",
        hooks("Other").replacen("\"true\"", "\"grep -q 'active.:false' || exit 2\"", 1),
    );
    scratch
        .gateproof(&["run"])
        .exits(1)
        .says(&["does not contain \"House rules\"", "the hook blocks"]);
}
