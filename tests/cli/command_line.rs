//! Finding and choosing cases, flags, and exit codes.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::{ROOT, Scratch, wordgate};

const PASSING: &str = "stages: [{files: [{path: doc.md, check: {failing: 1}}]}]";

#[test]
fn a_case_has_the_same_name_however_it_is_selected() {
    let scratch = Scratch::with("name: spelling").lax();
    scratch.case("deep/er/a", PASSING).write("cases/deep/er/a/fixture/expect.yaml", "not a case");
    for path in [
        "cases",
        ".",
        "cases/deep",
        "./cases/deep/er/a/",
        "cases/deep/er/a/expect.yaml",
        "tmp/../cases",
    ] {
        let outcome = scratch.run_with(&[path, "cases/deep/er"]).exits(0);
        assert_eq!(
            (&outcome.case("deep/er/a")["suite"], &outcome.json["summary"]["cases"]),
            (&"spelling".into(), &1.into())
        );
    }
    scratch
        .command(&["list", "."])
        .current_dir(scratch.path("cases/deep/er/a"))
        .assert()
        .success()
        .stdout("deep/er/a\n");
}

#[test]
fn with_a_target_no_suite_file_is_needed() {
    let (scratch, target) = (Scratch::empty(), format!("{ROOT}/tests/stand-ins/gate.yaml"));
    scratch.case("a", PASSING).run().exits(2).says(&["has no target"]);
    for path in ["cases", "cases/a"] {
        assert_eq!(
            scratch.run_with(&[path, "--target", &target]).exits(0).case("a")["suite"],
            "cases"
        );
    }
}

#[test]
fn a_missing_target_stops_a_run_and_not_a_validation() {
    let scratch = Scratch::new();
    scratch
        .case("a", PASSING)
        .run_with(&["--bin", "./gone"])
        .exits(2)
        .says(&["the target `./gone` was not found"]);
    scratch.command(&["validate", "--bin", "./gone"]).assert().success().stdout("1 case valid\n");
}

#[test]
fn selecting_nothing_is_a_usage_error() {
    let scratch = Scratch::new();
    scratch.command(&["run"]).assert().code(2).stderr(contains("no case was found"));
    scratch.case("a", PASSING);
    for args in [
        ["run", "--filter", "zz"],
        ["run", "--tag", "zz"],
        ["run", "-j", "0"],
        ["run", "--timeout", "soon"],
        ["run", "cases", "gone"],
    ] {
        scratch.command(&args).assert().code(2).stdout("");
    }
}

#[test]
fn filters_and_tags_choose_cases() {
    let scratch = Scratch::new();
    scratch
        .case("fix/one", PASSING)
        .case("fix/two", format!("tags: [slow]\n{PASSING}"))
        .case("other", PASSING);
    for (args, names) in [
        (["--filter", "fix"], "fix/one\nfix/two\n"),
        (["--filter", "*e"], "fix/one\n"),
        (["--tag", "slow"], "fix/two\n"),
    ] {
        scratch.command(&["list", args[0], args[1]]).assert().success().stdout(names);
    }
}

#[test]
fn the_timeout_flag_beats_the_suite() {
    let scratch = Scratch::with("timeout: 10m\nenv: {ON_CHECK: sleep 600}");
    scratch
        .case("a", PASSING)
        .run_with(&["--timeout", "200ms"])
        .exits(1)
        .says(&["timed out after 200ms"]);
}

#[test]
fn targets_lists_and_prints_the_built_in_profiles() {
    Scratch::empty()
        .command(&["targets"])
        .assert()
        .success()
        .stdout(contains("kapi").and(contains("check, fix, context, hook")));
    Scratch::empty()
        .command(&["targets", "ruff"])
        .assert()
        .success()
        .stdout(contains("--output-format"));
}

#[test]
fn the_kapi_profile_refuses_a_report_that_contradicts_itself() {
    let summary = |failing| format!(r#""summary":{{"failing":{failing},"reporting":0}}"#);
    let rows = [
        (format!("{{{}}}", summary(0)), 0, 0, ""),
        (
            format!(
                "{{{},\"findings\":null}}\n{}",
                summary(0),
                r#"{"error":"failed","code":"gate"}"#
            ),
            0,
            0,
            "",
        ),
        (format!(r#"{{{}}} {{"error":"after"}}"#, summary(0)), 0, 1, "a second JSON value"),
        ("{}".to_owned(), 0, 1, "nothing at `$.summary`"),
        (
            format!("{{{}}}", summary(2)),
            3,
            1,
            "counts 2 failing and 0 reporting, but lists 0 findings",
        ),
        (format!("{{{}}}", summary(0)), 3, 1, "exit 3 means that something was found"),
        (
            format!(r#"{{{},"findings":[{{"fails":true}}]}}"#, summary(1)),
            0,
            1,
            "exit 0 means that nothing fails",
        ),
        (format!(r#"{{{},"verdict":"did_not_run"}}"#, summary(0)), 0, 1, "did not run"),
        (format!(r#"{{{},"schema":"other/v1"}}"#, summary(0)), 0, 1, "the schema other/v1"),
    ];
    for (report, exit, code, says) in rows {
        let scratch =
            Scratch::of("target: {extends: kapi, check: {command: [$bin, gate.sh]}}").lax();
        scratch
            .case("a", "stages: [{files: [{path: doc.md, check: {failing: 0}}]}]")
            .write("cases/a/gate.sh", format!("echo '{report}'; exit {exit}"));
        scratch.run_with(&["--bin", "/bin/sh"]).exits(code).says(&[says]);
    }
}

#[test]
fn the_kapi_profile_builds_kapis_command_lines() {
    let expect = r#"stages:
  - steps:
      - {actor: agent, kapi: [context, note, --term, a, --instead-of, b]}
      - {keep: "Write a, not b.", use: b, advisory: true}
      - {narrow: "Write b, not a.", to: docs}
      - {narrow: "Write c.", to: docs}
    hook: {}
"#;
    let scratch = Scratch::of("target: kapi");
    scratch.case("a", expect).write("cases/a/kapi.yaml", "name: k").write("cases/a/docs/a.md", "");
    let outcome = scratch
        .run_with(&["--bin", &wordgate()])
        .has("a", "hook=error")
        .says(&["found nothing with \"Write c.\"; it saw `Write b, not a.`"]);
    let commands: Vec<_> = outcome.case("a")["commands"]
        .as_array()
        .unwrap()
        .iter()
        .map(|one| one["command"].as_str().unwrap())
        .collect();
    assert_eq!(commands[2], "kapi rules --keep w1 --use b --advisory -p kapi.yaml");
    assert_eq!(commands[4], "kapi rules narrow w1 --to docs -p kapi.yaml");
    scratch.case("a", "stages: [{steps: [{actor: agent, kapi: [store, import]}], hook: {}}]");
    scratch.run_with(&["--bin", &wordgate()]).says(&["only a person can do this"]);
    scratch
        .case("a", "stages: [{steps: [{kapi: [rules], to: docs}], hook: {}}]")
        .run()
        .exits(2)
        .says(&["it goes with `narrow`"]);
}
