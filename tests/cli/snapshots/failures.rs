//! Each way in which a case can be red.

use super::{assert_every_format, assert_session};
use crate::support::suite;

const CHECKS: &str = "\
description: Every assertion of a check is wrong.
tags: [slow]
env: {ON_CHECK: 'echo x > litter; ON_CHECK= gate check $1'}
stages:
  - name: first
    files:
      - path: doc.md
        check:
          exit: 0
          failing: 2
          reporting: 1
          json: {$.score: 100, $.gone: 1}
          report:
            - {rule: R1, line: 1}
            - {rule: R1, count: 2}
            - {quote: teh}
          absent: [{rule: R1}]
      - path: doc.md
        check: {exact: true, read_only: false}
        context: {names: [R2], omits: [R1]}
";

const FIXES: &str = r#"
env: {ON_FIX: 'echo more >> doc.md; echo x > litter; chmod 600 litter'}
stages:
  - files:
      - path: doc.md
        fix:
          after: "one\nthe end\n"
          names: [the]
          omits: [teh]
          failing: 0
      - path: doc.md
        fix:
          changes: {gone.md: removed}
          converges: false
"#;

const COMMANDS: &str = r#"
env: {ON_SETUP: 'vcs add; echo ready; echo x >> ~/log; chmod 600 ~/log; rm -f doc.md'}
shims: {vcs: [{args: [add]}]}
stages:
  - commands:
      - args: [setup]
        exit: 3
        stdout: {equals: "done\n", matches: ^done}
        stderr: {names: [warning]}
        changes: {doc.md: modified, ~/log: {mode: 755}}
        converges: true
        calls: {vcs: [[commit]]}
      - args: [version]
        converges: {stdout: {names: [nothing]}}
"#;

const HOOKS: &str = "\
stages:
  - hook: {blocks: false, halts: true, context: {names: [hint]}, log: {failing: 0}}
  - hook: {event: PreToolUse, tool: Bash, input: {}, permission: deny, updated_input: {a: 1}}
";

#[test]
fn checks() {
    assert_every_format("checks", &suite(&[("wrong", CHECKS)]), &["run"]);
}

#[test]
fn fixes_and_commands() {
    let removes =
        "env: {ON_FIX: rm doc.md}\nstages: [{files: [{path: doc.md, fix: {names: [the]}}]}]";
    let scratch = suite(&[("fix", FIXES), ("command", COMMANDS), ("removes", removes)]);
    assert_every_format("changes", &scratch, &["run"]);
}

#[test]
fn hooks() {
    let lost = "env: {ON_HOOK: exit 1}\nstages: [{hook: {blocks: true, names: [typo]}}]";
    assert_every_format("hooks", &suite(&[("wrong", HOOKS), ("lost", lost)]), &["run"]);
}

#[test]
fn errors() {
    let checking = |settings: &str| {
        let file = "{path: doc.md, check: {failing: 1}, fix: {names: [the]}}";
        format!("{settings}\nstages: [{{files: [{file}]}}]")
    };
    let scratch = suite(&[
        ("exit", &checking("env: {ON_CHECK: exit 9}")),
        ("signal", &checking("env: {ON_CHECK: kill -KILL $$}")),
        ("timeout", &checking("timeout: 1s\nenv: {ON_CHECK: exec sleep 60}")),
        ("garbage", &checking("env: {ON_CHECK: echo what}")),
        ("ambiguous", &checking("env: {ON_FIX: exit 1}")),
        ("second-run", &checking("env: {ON_FIX: 'grep -q teh $1 || exit 5; echo the > $1'}")),
        ("missing", "stages: [{files: [{path: gone.md, context: {names: [R1]}}]}]"),
        (
            "first-step",
            "stages: [{steps: [{sh: exit 4}], hook: {}, commands: [{args: [version]}]}]",
        ),
        ("last-step", "stages: [{commands: [{args: [version]}]}, {steps: [{remove: gone}]}]"),
        ("invalid", "stages: [{files: [{path: doc.md, check: {faling: 1}}]}]"),
    ]);
    assert_every_format("errors", &scratch, &["run"]);
}

#[test]
fn expected_failures() {
    let checking = |check: &str| format!("stages: [{{files: [{{path: doc.md, check: {check}}}]}}]");
    let scratch = suite(&[
        (
            "known",
            &checking("{failing: 0, xfail: {reason: too keen, issue: 'https://example.com/1'}}"),
        ),
        ("stale", &checking("{failing: 1, xfail: blind}")),
        ("other-version", &checking("{failing: 1, xfail: {reason: blind, versions: '<1'}}")),
    ]);
    assert_every_format("xfails", &scratch, &["run"]);
}

#[test]
fn a_run_that_cannot_start() {
    let scratch = suite(&[("a", "stages: [{files: [{path: doc.md, check: {failing: 1}}]}]")]);
    scratch.case("b", "tags: [slow]\nstages: [{hook: {blocks: maybe}}]");
    scratch.write("cases/c/expect.yml", "");
    let lines = [
        "validate",
        "list --tag slow",
        "run --filter zzz",
        "run --filter a --bin ./gone",
        "run --target rough",
        "run gate",
    ];
    assert_session("refusals", &scratch, &lines, &[]);
    scratch.write("tmp/gate.toml", "");
    assert_session("config-above", &scratch, &["run cases/a"], &[]);
}
