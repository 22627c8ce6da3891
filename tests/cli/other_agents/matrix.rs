//! One case for several agents: its columns, messages, xfails and spellings.

use super::*;
use crate::hook_firing::with_plugin;

const ALL: &str = "agents: [claude-code, codex, gemini-cli, copilot-cli]";
const LS: &str = "event: PreToolUse, tool: Bash, argument: ls";

/// A project whose hook runs `script` in all four agents.
fn everywhere(event: &str, script: &str, keys: &str) -> Scratch {
    let scratch = Scratch::of(ALL);
    for agent in ["claude-code", CODEX, GEMINI] {
        scratch.write(
            &format!("cases/a/{}", file_of(agent)),
            hooks(event_in(agent, event), &[command(script)]).to_string(),
        );
    }
    scratch.case("a", format!("stages: [{{hook: {{{keys}}}}}]"));
    scratch
}

fn statuses(outcome: &Outcome) -> String {
    let cases = outcome.json["cases"].as_array().unwrap().iter();
    Vec::from_iter(cases.map(|case| {
        format!("{}={}", case["agent"].as_str().unwrap(), case["status"].as_str().unwrap())
    }))
    .join(" ")
}

const DENIAL: &str = r#"echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"No"}}'"#;

#[test]
fn each_agent_has_a_column_in_every_format() {
    let scratch = everywhere("PreToolUse", DENIAL, &format!("{LS}, permission: deny"));
    let outcome = scratch
        .run()
        .exits(1)
        .says(&["a [gemini-cli]", "rerun: gateproof run cases/a --as gemini-cli"]);
    assert_eq!(statuses(&outcome), "claude-code=pass codex=pass gemini-cli=fail copilot-cli=pass");
    scratch
        .gateproof(&["run", "--format", "lines", "--markdown", "m", "--junit", "j", "--html", "h"])
        .says(&OTHERS);
    for text in ["m", "j", "h"]
        .map(|file| scratch.read(file))
        .iter()
        .chain([&scratch.gateproof(&["run"]).text])
    {
        assert!(OTHERS.iter().all(|agent| text.contains(agent)), "{text}");
    }
    assert_eq!(statuses(&scratch.run_with(&["--as", CODEX]).exits(0)), "codex=pass");
    assert_eq!(statuses(&scratch.run_with(&["--failed"])), "gemini-cli=fail");
}

#[test]
fn a_lost_decision_names_an_answer_that_works_in_all() {
    let lost = [
        (
            "PreToolUse",
            DENIAL,
            LS,
            "Gemini CLI loses the block: it reads only a top-level `decision`",
        ),
        (
            "Stop",
            "echo No >&2; exit 2",
            "event: Stop",
            "Copilot CLI loses the block: exit 2 blocks only before a tool",
        ),
    ];
    for (event, script, keys, cause) in lost {
        let keys = format!("{keys}, blocks: true");
        let outcome = everywhere(event, script, &keys).run().exits(1).says(&[cause]);
        let answer =
            outcome.text.split("exit 0 and print ").nth(1).unwrap().lines().next().unwrap();
        everywhere(event, &format!("echo '{answer}'"), &format!("{keys}, names: [WHY]"))
            .run_with(&["--strict"])
            .exits(0);
    }
    let asks =
        everywhere("PreToolUse", &DENIAL.replace("deny", "ask"), &format!("{LS}, permission: ask"));
    asks.run()
        .says(&["Codex loses the request to ask", "works in Codex, Gemini CLI; block instead"]);
    let reads = everywhere(
        "PreToolUse",
        "grep -q file_path && echo No >&2 && exit 2; true",
        "event: PreToolUse, edit: {path: a, content: b}, blocks: true",
    );
    reads.run().says(&[
        "Codex gives an edit no `file_path`",
        "Copilot CLI gives a file tool no `file_path`",
    ]);
}

#[test]
fn an_xfail_is_tied_to_its_agents() {
    let with = |agent| {
        everywhere(
            "PreToolUse",
            DENIAL,
            &format!("{LS}, permission: deny, xfail: {{reason: r, agents: [{agent}]}}"),
        )
        .run()
    };
    assert_eq!(
        statuses(&with(GEMINI).exits(0)),
        "claude-code=pass codex=pass gemini-cli=expected-fail copilot-cli=pass"
    );
    assert_eq!(
        statuses(&with(CODEX).exits(1)),
        "claude-code=pass codex=unexpected-pass gemini-cli=fail copilot-cli=pass"
    );
}

#[test]
fn a_baseline_tells_the_agents_apart() {
    let scratch = everywhere("PreToolUse", DENIAL, &format!("{LS}, permission: deny"));
    scratch.write("before.json", scratch.run().json.to_string());
    scratch.write("cases/a/.codex/hooks.json", "{}");
    scratch
        .run_with(&["--baseline", "before.json"])
        .says(&["a [codex], hook: fail, was pass"])
        .omits("[gemini-cli], hook: fail, was");
}

#[test]
fn what_was_not_observed_is_an_error() {
    let rows = [
        (
            case_of(CODEX, "PreCompact", "true", "blocks: false"),
            "hook=error",
            "the event PreCompact was not observed in Codex",
        ),
        (
            case_of(CODEX, "PreToolUse", "true", "tool: Read, argument: a"),
            "hook=error",
            "`Read` was not observed in Codex",
        ),
        (
            case_of(GEMINI, "Stop", "true", "conversation: [{user: a}]"),
            "hook=error",
            "`conversation` sets up was not observed",
        ),
        (
            case_of(GEMINI, "Stop", "true", "payload: {agent_type: a}"),
            "hook=error",
            "`agent_type` was not observed",
        ),
        (
            case_of(COPILOT, "SessionEnd", "exit 2", "blocks: false"),
            "hook=error",
            "an answer on SessionEnd was not observed",
        ),
    ];
    table(&Scratch::of("version: 1"), &rows);
}

#[test]
fn a_wrong_list_of_agents_is_refused() {
    let scratch = Scratch::of("plugin: ..");
    let says = |case: &str, part: &str| drop(scratch.case("a", case).run().exits(2).says(&[part]));
    says("agents: [gemini]\nstages: [{hook: {}}]", "gemini-cli");
    says("agents: []\nstages: [{hook: {}}]", "no agent is named");
    says(
        "agents: [codex]\nstages: [{hook: {}, agent: {prompt: a, script: [b]}}]",
        "is a session of Claude Code",
    );
}

#[test]
fn a_plugin_is_loaded_as_each_agent_does() {
    let scratch = with_plugin(
        &json!({"PreToolUse": [{"hooks": [command("test -e '${CLAUDE_PLUGIN_ROOT}/hooks' && test -e own && exit 0; echo No >&2; exit 2")]}]}),
    );
    scratch
        .write("my plugin/.claude-plugin/plugin.json", r#"{"name": "a"}"#)
        .write("cases/a/own", "");
    scratch.case(
        "a",
        format!("agents: [codex, gemini-cli, copilot-cli]\nstages: [{{hook: {{{LS}}}}}]"),
    );
    let outcome = scratch
        .run()
        .says(&["Gemini CLI does not load a Claude Code plugin", "in the plugin's folder"]);
    assert_eq!(statuses(&outcome), "codex=pass gemini-cli=fail copilot-cli=fail");
}

fn guard_table(row: &str) -> Scratch {
    let scratch = with_plugin(
        &json!({"PreToolUse": [{"hooks": [command("grep -q 'git push' || exit 0; echo No >&2; exit 2")]}]}),
    );
    scratch.case("t", format!("defaults: {{vary: [spellings]}}\nguard:\n  deny: [{{name: push, command: git push -f, {row}}}]\n  none: [ls]"));
    scratch
}

#[test]
fn a_spelling_that_gets_through_is_shown() {
    let scratch = guard_table("");
    scratch.run().exits(0);
    let outcome = scratch
        .run_with(&["--vary", "--strict"])
        .exits(1)
        .says(&["spelt: git -C . push -f", "spelt: \"git\" push -f"]);
    let outcome = outcome.omits("spelt: true &&").has("t/none ls", "");
    let failed = outcome.case("t/deny push")["surfaces"]["hook"]["remarks"].clone();
    assert_eq!(
        failed,
        json!(["line-break", "quoted-program", "folder-option", "config-option", "empty-quotes"])
    );
}

#[test]
fn an_xfail_names_spellings_one_by_one_or_all_together() {
    let run = |row: &str| guard_table(row).run_with(&["--vary"]);
    run("xfail: {reason: r, vary: [spellings]}").exits(0).says(&["1 expected-fail"]);
    run("xfail: {reason: r, vary: [line-break]}").exits(1);
    run("vary: [line-break, eval], xfail: {reason: r, vary: [line-break]}").exits(0);
    run("vary: [eval, comment], xfail: {reason: r, vary: [spellings]}")
        .has("t/deny push", "hook.permission=unexpected-pass");
}

#[test]
fn a_report_with_several_agents_is_read_again() {
    let scratch = everywhere("PreToolUse", DENIAL, &format!("{LS}, permission: deny"));
    scratch.write("r.json", scratch.run().json.to_string());
    scratch.gateproof(&["report", "r.json"]).exits(1).says(&["3 pass, 1 fail"]);
}

#[test]
fn a_hook_that_reads_a_transcript_that_the_case_has_not_written_is_an_error() {
    let reads = "cat \"$(sed 's/.*\"transcript_path\":\"\\([^\"]*\\)\".*/\\1/')\" >/dev/null";
    for agent in OTHERS {
        let case = |keys| case_of(agent, "Stop", reads, keys);
        table(
            &Scratch::of("timeout: 90s"),
            &[
                (case("blocks: false"), "hook=error", "a hook read the transcript"),
                (case("blocks: false, transcript: '{}'"), "", ""),
            ],
        );
    }
}

#[test]
fn a_dotenv_file_whose_reading_was_not_observed_is_an_error() {
    let with = |text: &str| {
        let guard = hooks("Stop", &[command("true")]).to_string();
        let files = [(file_of(CODEX), guard), ("~/.codex/.env", text.to_owned())];
        case_with(CODEX, &files, "event: Stop, blocks: false")
    };
    table(
        &Scratch::of("timeout: 90s"),
        &[(with("A=$HOME"), "hook=error", "a `$` in"), (with("A=b c"), "hook=error", "a line of")],
    );
}
