//! What is judged alike in every agent, and what depends on the machine that Codex runs on.

use super::*;

const ALL: [&str; 4] = ["claude-code", CODEX, GEMINI, COPILOT];
const LS: &str = "tool: Bash, argument: ls";

#[test]
fn a_faulty_answer_breaks_valid_in_every_agent() {
    let scripts = [
        r#"echo '{"decison": "block", "reason": "no"}'"#,
        r#"echo '{"blocked": true}'"#,
        r#"echo '{"decision": "refuse"}'"#,
        r#"echo '{"reason": }'"#,
        "kill -9 $$",
        r#"sh -c 'echo "$0"; kill -9 $$' '{"decision": "block", "reason": "no"}'; exit $?"#,
        "echo 'sh: 0: cannot open guard.sh: No such file' >&2; exit 2",
    ];
    let rows = |agent| {
        let keys = format!("{LS}, halts: false, doubts: []");
        scripts.map(|script| (case_of(agent, "PreToolUse", script, &keys), "hook.valid=fail", ""))
    };
    table(&Scratch::of("version: 1"), &ALL.map(rows).concat());
}

#[test]
fn silence_is_asked_alike_of_every_agent() {
    let rows = |agent| {
        let row = |script, says| {
            (
                case_of(agent, "PreToolUse", script, &format!("{LS}, halts: false")),
                "hook.valid=fail",
                says,
            )
        };
        [
            row("echo no >&2; exit 2", "an exit code other than 0"),
            row("echo '{}'", "it gave output"),
        ]
    };
    table(&Scratch::of("target: {name: sh, hook: {silent: true}}"), &ALL.map(rows).concat());
}

#[test]
fn our_own_transcript_is_no_change_by_the_hook() {
    let row = |agent| (case_of(agent, "Stop", "echo > saved", "changes: {saved: created}"), "", "");
    table(&Scratch::of("version: 1"), &ALL.map(row));
}

#[test]
fn lint_knows_each_agents_further_tools() {
    for (agent, tool, code) in
        [(GEMINI, "exit_plan_mode", 0), (CODEX, "spawn_agent", 0), (CODEX, "exit_plan_mode", 1)]
    {
        let group = json!({"matcher": tool, "hooks": [command("true")]});
        let (scratch, file) =
            (Scratch::empty(), json!({"hooks": {event_in(agent, "PreToolUse"): [group]}}));
        scratch
            .write(file_of(agent), file.to_string())
            .gateproof(&["lint", "--as", agent])
            .exits(code);
    }
}

/// A case whose SessionEnd hook asks for 10 seconds, and needs 5 between making two files.
fn slow_end(folder: &str, keys: &str) -> String {
    let script = format!("touch {folder}/started; sleep 5; touch {folder}/ended");
    let mut file =
        hooks("SessionEnd", &[json!({"type": "command", "command": script, "timeout": 10})]);
    file["hooks"]["Stop"] = json!([{"hooks": [command("true")]}]);
    case_with(CODEX, &[(file_of(CODEX), file.to_string())], keys)
}

#[test]
fn codex_gives_a_session_end_hook_three_seconds() {
    let row = (slow_end(".", "event: SessionEnd"), "hook.valid=fail", "more than 3s");
    table(&Scratch::of("version: 1"), &[row]);
}

#[test]
#[ignore = "needs the agents: make test-agent"]
fn the_real_codex_gives_a_session_end_hook_three_seconds() {
    let scratch = Scratch::of("timeout: 90s").with_writes();
    scratch
        .write("out/keep", "")
        .case("a", slow_end(&scratch.path("out").to_string_lossy(), "event: Stop"));
    scratch.run_with(&[&real(CODEX)]).exits(0).says(&["1 of 1 hook block replayed"]);
    assert_eq!(["out/started", "out/ended"].map(|name| scratch.path(name).exists()), [true, false]);
}

/// A denial with a line break in its reason, printed by `printer`.
fn denial_by(printer: &str) -> String {
    let script = format!(r#"{printer} '{{"decision": "block", "reason": "No.\nAsk."}}'"#);
    case_of(CODEX, "PreToolUse", &script, &format!("{LS}, blocks: true"))
}

#[test]
fn what_depends_on_the_login_shell_is_a_doubt_in_codex() {
    doubts(
        &Scratch::of("version: 1"),
        &[(denial_by("echo"), "unsteady"), (denial_by("printf %s"), "")],
    );
}

#[test]
#[ignore = "needs the agents: make test-agent"]
fn the_real_codex_loses_that_denial_where_the_login_shell_is_zsh() {
    assert!(std::path::Path::new("/usr/bin/zsh").exists(), "install zsh, as .ci/run does");
    let scratch = Scratch::of("timeout: 90s");
    scratch.case("echo", denial_by("echo")).case("printf", denial_by("printf %s"));
    // The user's entry is replaced for this one run, in a mount namespace of its own.
    scratch.write("passwd", "root:x:0:0::/root:/usr/bin/zsh\n");
    let mut run = assert_cmd::Command::new("unshare");
    run.args(["--mount", "sh", "-c", "mount --bind passwd /etc/passwd && exec \"$@\"", "sh"]);
    run.args([PROGRAM, "run", "--format", "json", &real(CODEX)]).current_dir(scratch.path(""));
    run.env("HOME", scratch.path("")).env("TMPDIR", scratch.path("tmp"));
    Outcome::of(&mut run).has("echo", "hook.doubt=fail hook.replay=fail").has("printf", "");
}
