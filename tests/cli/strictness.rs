//! What is red without any setting, and the keys that would have no effect.

use crate::support::{Outcome, PROGRAM, Scratch, check, fix, guarded, hook, table};

#[test]
fn a_suite_is_strict_unless_it_or_a_flag_says_otherwise() {
    for (settings, flags, code) in [
        ("", &[][..], 1),
        ("strict: false", &[], 0),
        ("strict: false", &["--strict"], 1),
        ("strict: true", &["--no-strict"], 0),
    ] {
        let scratch = Scratch::with(settings);
        scratch.case("a", check("echo '{\"findings\":[]}'", "failing: 0"));
        scratch.run_with(flags).exits(code).says(&["never read"]);
    }
}

#[test]
fn a_fix_that_skips_by_path_must_still_read_what_the_case_checks() {
    let both =
        "env: {ON_FIX: 'true'}\nstages: [{files: [{path: doc.md, check: {failing: 1}, fix: {}}]}]";
    table(
        &Scratch::extending("fix: {skips_by_path: true}"),
        &[(fix("true", ""), "", ""), (both.to_owned(), "fix.reads=fail", "")],
    );
}

#[test]
#[ignore = "needs user namespaces: make test-agent"]
fn a_read_is_seen_where_access_times_are_off() {
    let scratch = Scratch::new();
    let clean =
        |script: &str| check(&format!("{script}; echo '{{\"findings\":[]}}'"), "failing: 0");
    scratch.case("reads", clean("cat doc.md >/dev/null")).case("blind", clean("test -s doc.md"));
    let mut run = assert_cmd::Command::new("unshare");
    run.args([
        "--map-root-user",
        "--mount",
        "sh",
        "-c",
        "mount -t tmpfs -o noatime none tmp && exec \"$@\"",
        "sh",
    ]);
    run.args([PROGRAM, "run", "--format", "json"])
        .current_dir(scratch.path(""))
        .env("TMPDIR", scratch.path("tmp"));
    Outcome::of(&mut run).has("reads", "").has("blind", "check.reads=fail");
}

#[test]
fn a_hook_may_clear_its_own_state_and_no_file_of_the_users() {
    let seeded = |script| {
        format!("project: {{.state: a}}\nhome: {{state: a}}\n{}", hook(script, "blocks: false"))
    };
    table(
        &Scratch::new(),
        &[
            (seeded("rm .state ~/state"), "", ""),
            (seeded("sort doc.md > doc.md"), "hook.doubt=fail", "emptied `doc.md`"),
            (seeded("rm doc.md"), "hook.doubt=fail", "removed `doc.md`"),
        ],
    );
}

#[test]
fn a_key_that_would_have_no_effect_is_refused() {
    let fires = |keys: &str| format!("stages: [{{hook: {{{keys}}}}}]");
    let each = |keys: &str| format!("each: '*.md'\ndefaults: {{{keys}}}");
    let hooks = serde_json::json!([]);
    for (expect, says) in [
        (each("source: a, check: {failing: 0}"), "this `source`"),
        (each("path: b.md, check: {failing: 0}"), "this `path`"),
        (each("project: {doc.md: a}, check: {failing: 0}"), "this `project`"),
        (each("stages: [{files: [{path: b.md, check: {failing: 0}}]}]"), "this `stages`"),
        ("guard: {deny: [{path: .env}]}".into(), "as a shell command"),
        ("guard: {tool: Read, deny: [{command: ls}]}".into(), "as a file's path"),
        ("guard: {deny: [{command: ls, input: {command: pwd}}]}".into(), "`input` takes the place"),
        (
            "guard: {deny: [{command: ls, payload: {tool_input: {command: pwd}}}]}".into(),
            "hides `input`",
        ),
        (guarded(&hooks, "payload: {tool_name: Read}"), "hides `tool`"),
        (fires("event: UserPromptSubmit, prompt: a, payload: {prompt: b}"), "hides `prompt`"),
        (fires("transcript: a, payload: {transcript_path: b}"), "hides `transcript`"),
        (
            format!("vary: [bom]\n{}", check("", "failing: 1, xfail: {reason: a, vary: [crlf]}")),
            "never run in",
        ),
    ] {
        Scratch::new().case("a", expect).gateproof(&["validate"]).exits(2).says(&[says]);
    }
}

#[test]
fn a_command_in_the_payload_is_spelt_too() {
    let keys = "event: PreToolUse, payload: {tool_name: Bash, tool_input: {command: git push}}, blocks: true";
    let settings = r#"{"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": "! grep -q '\"git push' || { echo no >&2; exit 2; }"}]}]}}"#;
    let scratch = Scratch::of("vary: [spellings]");
    scratch
        .case("a", format!("stages: [{{hook: {{{keys}}}}}]"))
        .write("cases/a/.claude/settings.json", settings);
    scratch.run().exits(0);
    scratch.run_with(&["--vary"]).exits(1).says(&["the command was spelt"]);
}

#[test]
fn verbose_prints_the_whole_report_of_a_failure() {
    let scratch = Scratch::new();
    let report = "cat doc.md >/dev/null; echo '{\"findings\": [], \"numbers\": ['; seq -s ',\n' 5000; echo ']}'";
    scratch.case("a", check(report, "failing: 1"));
    scratch.run().omits("2500,");
    scratch.run_with(&["-v"]).says(&["2500,", "5000"]);
}
