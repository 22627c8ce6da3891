//! `audit` names what a suite would miss.

use crate::support::{ROOT, Scratch, check, guarded, hook, prints};

const THOROUGH: &str = "stages:
  - hook: {blocks: true}
  - files:
      - path: doc.md
        check: {failing: 1, reporting: 0, report: [{rule: R1, line: 2}], absent: [{rule: R2}]}
        fix: {after: \"one\\nthe end\\n\"}
        context: {names: [R1]}
";

const LAX: &str = "stages:
  - hook: {halts: false}
  - files:
      - path: doc.md
        check: {absent: [{rule: R2}]}
        fix: {names: [one], args: [doc.md]}
        context: {omits: [R2]}
";

#[test]
fn a_case_that_asserts_all_it_can_scores_one_from_one_run() {
    let scratch = Scratch::new().with_writes();
    let counted = format!(
        "env: {{ON_CONTEXT: echo R1 | tee -a {}}}\n{THOROUGH}",
        scratch.path("runs").display()
    );
    let outcome = scratch
        .case("a", counted)
        .gateproof(&["audit", "--format", "json", "--json", "audit.json", "--min-score", "1"])
        .exits(0);
    assert_eq!(scratch.read("audit.json"), outcome.stdout);
    assert_eq!(
        (&outcome.json["score"], &outcome.json["sabotages"], scratch.read("runs").as_str()),
        (&1.0.into(), &13.into(), "R1\n")
    );
    let rules: Vec<_> = outcome.json["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|rule| {
            format!("{} {} {} {}", rule["rule"], rule["fires"], rule["quiet"], rule["fixed"])
        })
        .collect();
    assert_eq!(rules, ["\"R1\" true false true", "\"R2\" false true false"]);
}

#[test]
fn each_miss_is_shown_at_its_line_with_a_remedy() {
    let scratch = Scratch::new().lax();
    let misses = [
        "failing finding added",
        "reporting finding added",
        "dropped",
        "moved",
        "turned",
        "does nothing",
        "also adds",
        "stray file",
        "names nothing",
        "flipped",
    ];
    scratch.case("a", LAX).gateproof(&["audit"]).exits(0).says(&misses).says(&[
        "cases/a/expect.yaml:5:",
        "help: add `failing: 1`",
        "Score 0.00",
    ]);
    scratch
        .case("b", THOROUGH)
        .gateproof(&["audit", "--min-score", "0.6"])
        .exits(1)
        .says(&["Score 0.56"]);
}

#[test]
fn a_red_suite_has_no_score() {
    Scratch::new()
        .case("a", THOROUGH.replace("line: 2", "line: 3"))
        .gateproof(&["audit"])
        .exits(1)
        .omits("Score");
}

#[test]
fn rules_that_no_case_touches_come_from_the_profiles_listing() {
    let listing = "rules: {command: [echo, R1 R7], list: {format: regex, pattern: '(?<id>R\\d)', names: [$.id]}}";
    let scratch =
        Scratch::of(&format!("target: {{extends: {ROOT}/tests/stand-ins/gate.yaml, {listing}}}"))
            .lax();
    scratch
        .case("a", THOROUGH)
        .gateproof(&["audit"])
        .says(&["│ gate   ┆ R7   ┆ no    ┆ no    ┆ no    │"]);
}

#[test]
fn a_silence_that_no_case_would_notice_is_a_miss() {
    let no_ruling = |keys| {
        guarded(&serde_json::json!([{"hooks": [{"type": "command", "command": "true"}]}]), keys)
    };
    let adds =
        r#"echo '{"hookSpecificOutput":{"hookEventName":"Stop","additionalContext":"more"}}'"#;
    let clean = prints(r#"{"findings":[]}"#, "exact: true");
    for (weak, miss, strong) in [
        (no_ruling("blocks: false"), "turned into `allow`", no_ruling("permission: none")),
        (
            hook(adds, "blocks: true"),
            "context gone silent",
            hook(adds, "blocks: true, context: {names: [more]}"),
        ),
        (clean, "a check that does nothing at all", check("", "failing: 1")),
    ] {
        let scratch = Scratch::new().lax();
        scratch.case("a", weak).gateproof(&["audit", "--min-score", "1"]).exits(1).says(&[miss]);
        scratch.case("a", strong).gateproof(&["audit"]).exits(0).omits(miss);
    }
}

#[test]
fn no_sabotage_is_no_score() {
    let scratch = Scratch::new();
    scratch.case("a", check("", "failing: 2, xfail: not yet"));
    let outcome = scratch.gateproof(&["audit", "--format", "json"]).exits(0);
    assert_eq!(
        (&outcome.json["score"], &outcome.json["sabotages"]),
        (&serde_json::Value::Null, &0.into())
    );
    scratch.gateproof(&["audit", "--min-score", "0"]).exits(1).says(&["No score"]);
}
