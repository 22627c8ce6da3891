//! SARIF is read by its 2.1.0 specification.

use serde_json::{Value, json};

use crate::support::{Scratch, doubts, prints, table};

fn scratch() -> Scratch {
    let gate = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stand-ins/gate");
    Scratch::of(&format!(
        "target: {{name: gate, bin: {gate}, check: {{command: [$bin, check, $path], exit: [0], report: {{format: sarif}}}}}}"
    ))
}

/// A case whose gate prints a log of one run with these properties, and one rule that is an error.
fn run(properties: Value, keys: &str) -> String {
    let rule = json!({"id": "R1", "defaultConfiguration": {"level": "error"}, "messageStrings": {"m": {"text": "no {0} {{here}}"}}});
    let mut run = json!({"tool": {"driver": {"name": "gate", "rules": [rule]}}, "results": []});
    let Value::Object(properties) = properties else { panic!("a run is an object") };
    run.as_object_mut().unwrap().extend(properties);
    prints(&json!({"version": "2.1.0", "runs": [run]}).to_string(), keys)
}

fn result(result: Value, keys: &str) -> String {
    run(json!({"results": Value::Array(vec![result])}), keys)
}

fn passes(rows: impl IntoIterator<Item = String>) {
    let rows: Vec<_> = rows.into_iter().map(|row| (row, "", "")).collect();
    table(&scratch().lax(), &rows);
}

#[test]
fn a_level_comes_from_the_result_then_an_override_then_the_rule() {
    let overridden = json!({
        "results": [{"ruleId": "R1"}],
        "invocations": [{"executionSuccessful": true, "ruleConfigurationOverrides": [
            {"descriptor": {"index": 0}, "configuration": {"level": "note"}}
        ]}],
    });
    let in_extension = json!({
        "tool": {"driver": {"name": "gate"}, "extensions": [{"name": "pack", "rules": [{"id": "X", "defaultConfiguration": {"level": "error"}}]}]},
        "results": [{"rule": {"index": 0, "toolComponent": {"index": 0}}}],
    });
    passes([
        result(json!({"ruleId": "R1"}), "failing: 1"),
        result(json!({"ruleId": "R1/sub"}), "failing: 1"),
        result(json!({"ruleIndex": 0}), "report: [{rule: R1, severity: error}]"),
        result(json!({"ruleId": "R1", "level": "note"}), "failing: 0, reporting: 1"),
        result(json!({"ruleId": "R9"}), "report: [{severity: warning}]"),
        run(overridden, "report: [{rule: R1, severity: note}]"),
        run(in_extension, "report: [{rule: X, fails: true}]"),
    ]);
}

#[test]
fn what_passed_or_is_suppressed_is_no_finding() {
    let none = "failing: 0, reporting: 0";
    passes([
        result(json!({"ruleId": "R1", "kind": "pass"}), none),
        result(json!({"ruleId": "R1", "kind": "notApplicable"}), none),
        result(json!({"ruleId": "R1", "baselineState": "absent"}), none),
        result(json!({"ruleId": "R1", "suppressions": [{"kind": "inSource"}]}), none),
        result(json!({"ruleId": "R1", "suppressions": [{"status": "rejected"}]}), "failing: 1"),
        result(json!({"ruleId": "R1", "suppressions": []}), "failing: 1"),
        result(json!({"ruleId": "R1", "kind": "review"}), "report: [{severity: none}]"),
    ]);
}

#[test]
fn messages_and_places_are_resolved() {
    let at = |artifact: Value, region: Value| {
        let place = Value::from_iter([("artifactLocation", artifact), ("region", region)]);
        let properties = json!({
            "artifacts": [{"location": {"uri": "doc.md"}}],
            "originalUriBaseIds": {"SUB": {"uri": "sub/", "uriBaseId": "ROOT"}, "ROOT": {}},
            "results": [{"ruleId": "R1", "locations": [{"physicalLocation": place}]}],
        });
        move |entry: &str| {
            format!(
                "project: {{sub/a.md: x}}\n{}",
                run(properties, &format!("report: [{{{entry}}}]"))
            )
        }
    };
    let doc = || json!({"uri": "doc.md"});
    passes([
        result(
            json!({"ruleId": "R1", "message": {"id": "m", "arguments": ["teh"]}}),
            "report: [{message: 'no teh {here}'}]",
        ),
        at(json!({"index": 0}), json!({"startLine": 2}))("file: doc.md, line: 2, quote: teh end"),
        at(json!({"uri": "a.md", "uriBaseId": "SUB"}), json!({"startLine": 1}))("file: sub/a.md"),
        at(doc(), json!({"charOffset": 4, "charLength": 3}))("line: 2, column: 1, quote: teh"),
        at(doc(), json!({"byteOffset": 8, "byteLength": 3}))("line: 2, column: 5, quote: end"),
        at(json!({"uri": "gone.md"}), json!({"snippet": {"text": "was"}}))("quote: was"),
    ]);
}

fn notified(list: &str, level: &str) -> String {
    let notification = json!([{"level": level, "message": {"text": "cannot parse doc.md"}}]);
    run(json!({"invocations": [{"executionSuccessful": true, list: notification}]}), "failing: 0")
}

#[test]
fn a_run_that_went_wrong_is_no_result() {
    table(
        &scratch(),
        &[
            (notified("toolExecutionNotifications", "error"), "check=error", "cannot parse doc.md"),
            (notified("toolConfigurationNotifications", "error"), "check=error", ""),
            (run(json!({"results": null}), "failing: 0"), "check=error", "`results`"),
            (
                run(json!({"invocations": [{"executionSuccessful": false}]}), "failing: 0"),
                "check=error",
                "",
            ),
            (prints(r#"{"version":"2.1.0","runs":null}"#, "failing: 0"), "check=error", ""),
        ],
    );
    doubts(
        &scratch(),
        &[
            (notified("toolExecutionNotifications", "warning"), "tool-warning"),
            (notified("toolExecutionNotifications", "note"), ""),
        ],
    );
}

#[test]
fn columns_of_an_unknown_unit_and_a_syntax_error_are_not_relied_on() {
    let place = json!({"artifactLocation": {"uri": "wide.md"}, "region": {"startLine": 1, "startColumn": 4, "endColumn": 5}});
    let after_a_letter = |kind: Value, keys| {
        let properties = json!({"columnKind": kind, "results": [{"ruleId": "R1", "locations": [{"physicalLocation": place}]}]});
        format!(
            "project: {{wide.md: é abc}}\n{}",
            run(properties, keys).replace("path: doc.md", "path: wide.md")
        )
    };
    doubts(
        &scratch(),
        &[
            (after_a_letter(Value::Null, "absent: [{quote: a}]"), "mapping"),
            (after_a_letter(Value::Null, "report: [{line: 1}]"), ""),
            (after_a_letter(json!("unicodeCodePoints"), "report: [{quote: b}]"), ""),
        ],
    );
    table(
        &scratch(),
        &[(
            result(json!({"ruleId": "invalid-syntax"}), "absent: [{rule: R1}]"),
            "check=error",
            "parse",
        )],
    );
}
