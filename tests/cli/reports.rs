//! The grid, the lines, the JSON, and what a failure shows.

use serde_json::json;

use crate::support::{Outcome, Scratch};

const MIXED: &str = "stages:
  - name: first
    files:
      - path: doc.md
        check:
          failing: 1
          report:
            - {rule: R8, xfail: not yet}
            - {rule: R9, xfail: nor this}
        context: {names: [R1]}
";

#[test]
fn lines_are_laid_out_as_neokapis() {
    let expected = "Gate conformance
  a                               check    expected-fail: not yet; nor this
  a                               fix      not covered
  a                               context  pass
  a                               hook     not covered
";
    Scratch::new()
        .case("a", MIXED)
        .command(&["run", "--format", "lines"])
        .assert()
        .success()
        .stdout(expected);
}

#[test]
fn the_grid_has_the_reasons_and_a_summary_under_it() {
    let outcome = Scratch::new().case("a", MIXED).gateproof(&["run"]).exits(0);
    let expected = "Gate conformance: gate 1.4.2
┌──────┬───────────────┬─────────┐
│ case ┆ check         ┆ context │
╞══════╪═══════════════╪═════════╡
│ a    ┆ expected-fail ┆ pass    │
└──────┴───────────────┴─────────┘

Expected failures:
  a, check: not yet
  a, check: nor this

1 case: 0 pass, 1 expected-fail (";
    assert!(outcome.stdout.starts_with(expected), "{}", outcome.stdout);
}

#[test]
fn json_has_the_fixed_fields_and_is_sorted_whatever_the_jobs() {
    let scratch = Scratch::new().lax();
    scratch.case("b", MIXED).case("a", format!("env: {{ON_CONTEXT: sleep 0.3; echo R1}}\n{MIXED}"));
    let outcome = scratch.run_with(&["-j", "4", "--json", "out/report.json"]).exits(0);
    assert_eq!(scratch.read("out/report.json"), outcome.stdout);
    let case = &outcome.json["cases"][1];
    assert_eq!(
        [&outcome.json["schema"], &case["suite"], &case["name"], &case["status"]],
        ["gateproof.report/v1", "cases", "b", "expected-fail"]
    );
    assert_eq!(case["surfaces"]["fix"], json!({"status": "not-covered", "assertions": []}));
    let assertions = case["surfaces"]["check"]["assertions"].as_array().unwrap();
    let fixed: Vec<_> = assertions
        .iter()
        .map(|one| json!([one["stage"], one["key"], one["line"], one["status"]]))
        .collect();
    assert_eq!(fixed[0], json!(["first", "failing", 6, "pass"]));
    assert_eq!(fixed[2], json!(["first", "report", 9, "expected-fail"]));
    assert_eq!(fixed[3], json!(["first", "read_only", 5, "pass"]));
}

#[test]
fn a_failed_check_shows_the_closest_finding_the_report_and_how_to_rerun() {
    let scratch = Scratch::new();
    scratch.case(
        "a b",
        "stages: [{name: s, files: [{path: doc.md, check: {report: [{rule: R1, line: 3}]}}]}]",
    );
    scratch.gateproof(&["run", "--timeout", "9s"]).exits(1).says(&[
        "fail: a b, stage \"s\", check doc.md",
        "--> cases/a b/expect.yaml:1:",
        "closest: {rule: R1, line: 2, quote: teh, message: a typo, fails: true}  (line differs)",
        "│ {\"score\":90,",
        "rerun: gateproof run 'cases/a b' --timeout 9s --keep",
    ]);
}

#[test]
fn keep_prints_a_line_that_repeats_the_command() {
    let scratch = Scratch::with("pass_env: [TOKEN]");
    scratch.case("a", "env: {ON_HOOK: 'cut -c1-14; pwd; exit 1'}\nstages: [{hook: {}}]");
    let outcome = Outcome::of(scratch.command(&["run", "--keep"]).env("TOKEN", "hunter2"))
        .exits(1)
        .omits("hunter2");
    let line = outcome.text.lines().find(|line| line.contains("env -i")).unwrap();
    let repeated = std::process::Command::new("sh").args(["-c", line]).output().unwrap();
    let project = scratch.leftovers()[0].join("project");
    assert_eq!(
        String::from_utf8(repeated.stdout).unwrap(),
        format!("{{\"session_id\":\n{}\n", project.display())
    );
}

#[test]
fn a_gates_output_cannot_drive_the_terminal_or_the_ci_runner() {
    let expect = r#"env: {ON_CHECK: 'printf "\033[2J\377\0\n::error::x\n##[error]y"'}
stages: [{files: [{path: doc.md, check: {failing: 0}}]}]"#;
    let outcome = Scratch::new()
        .case("a", expect)
        .gateproof(&["run"])
        .says(&["\\u{1b}[2J\\xff\\u{0}", "│ ::error::x"])
        .omits("\x1b")
        .omits("##[");
    assert!(outcome.text.lines().all(|line| !line.trim_start().starts_with("::")));
}

#[test]
fn runs_in_two_versions_of_an_agent_stand_side_by_side() {
    let scratch = crate::support::suite(&[(
        "a",
        "stages: [{agent: {prompt: hi, script: [Done.], output: {names: [Done]}, finishes: false}}]",
    )]);
    scratch
        .write(
            "newer",
            scratch.read("agent").replace("0.0.1", "0.0.2").replace("said=Done.", "said=No."),
        )
        .chmod("newer", 0o755);
    scratch
        .gateproof(&["run", "--agent", "./agent", "--json", "1.json", "--junit", "1.xml"])
        .exits(0)
        .says(&["claude-code 0.0.1"]);
    assert!(scratch.read("1.xml").contains(r#"<property name="claude-code" value="0.0.1"/>"#));
    scratch.gateproof(&["run", "--agent", "./newer", "--json", "2.json"]).exits(1);
    let both = scratch.gateproof(&["report", "1.json", "2.json", "--format", "lines"]).exits(1);
    let cells = both.stdout.lines().filter(|line| line.contains(" agent "));
    let ends = Vec::from_iter(cells.map(|line| line.split_once("claude-code ").unwrap().1));
    assert_eq!(ends, ["0.0.1] agent    pass", "0.0.2] agent    fail"]);
}
