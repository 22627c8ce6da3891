//! All that a gate said is accounted for.

use crate::support::{Scratch, check, doubts, prints, scripted, table};

const CLEAN: &str = r#"{"findings":[]}"#;
const FINDING: &str = r#"{"rule":"R1","line":2,"quote":"teh","message":"m","fails":true}"#;

#[test]
fn a_value_that_would_be_lost_is_an_error() {
    let found = format!(r#"{{"findings":[{FINDING}]}}"#);
    let second = "a second JSON value";
    table(
        &Scratch::new(),
        &[
            (prints(&format!("{CLEAN}\n{found}"), "failing: 0"), "check=error", second),
            (prints(&format!("{CLEAN}{found}"), "failing: 0"), "check=error", second),
            (prints(&format!("{CLEAN}\nnext file:\n{found}"), "failing: 0"), "check=error", second),
            (prints(&format!("{CLEAN}\n{{\"findings\":[{{"), "failing: 0"), "check=error", second),
            (
                prints(&format!(r#"{{"findings":[{FINDING}],"findings":[]}}"#), "failing: 0"),
                "check=error",
                "repeats the key `findings`",
            ),
        ],
    );
}

#[test]
fn text_that_the_profile_does_not_read_is_a_doubt() {
    let on_stderr =
        format!(r#"cat "$1" >/dev/null; echo '{CLEAN}'; echo '{{"findings":[{FINDING}]}}' >&2"#);
    doubts(
        &Scratch::new(),
        &[
            (prints(&format!("{CLEAN}\n1 file skipped"), "failing: 0"), "extra-output"),
            (prints(&format!("{CLEAN}\n[warn] 1 file skipped"), "failing: 0"), "extra-output"),
            (prints(&format!("{CLEAN}\ndone"), "failing: 0, doubts: [extra-output]"), ""),
            (prints(&format!("{CLEAN}\n\n"), "failing: 0"), ""),
            (check(&on_stderr, "failing: 0"), "extra-output"),
        ],
    );
    doubts(
        &Scratch::extending("check: {report: {ignore: '^done$'}}"),
        &[
            (prints(&format!("{CLEAN}\ndone"), "failing: 0"), ""),
            (prints(&format!("{CLEAN}\ndone\nbut"), "failing: 0"), "extra-output"),
        ],
    );
}

fn in_file(file: &str) -> String {
    format!(
        r#"{{"findings":[{{"rule":"R1","file":"{file}","line":2,"quote":"teh","message":"m","fails":true}}]}}"#
    )
}

#[test]
fn a_finding_in_another_file_is_a_doubt() {
    let scratch = Scratch::extending("check: {report: {fields: {file: $.file}}}");
    let with_other = |expect: String| format!("project: {{other.md: \"one\\nteh\\n\"}}\n{expect}");
    doubts(
        &scratch,
        &[
            (prints(&in_file("doc.md"), "failing: 1"), ""),
            (prints(&in_file("./doc.md"), "failing: 1"), ""),
            (with_other(prints(&in_file("other.md"), "failing: 1")), "other-file"),
            (with_other(prints(&in_file("other.md"), "report: [{file: other.md}]")), ""),
            (prints(&in_file("gone.md"), "failing: 1"), "no-such-file"),
            (prints(CLEAN, "absent: [{file: dok.md}]"), "no-such-file"),
        ],
    );
}

#[test]
fn a_finding_under_another_spelling_of_the_path_is_never_dropped() {
    let scratch = Scratch::extending("check: {scope: project, report: {fields: {file: $.file}}}");
    let case = |file| {
        let script = format!("cat sub/a.md >/dev/null; echo '{}'", in_file(file));
        let stage = "files: [{path: sub/a.md, check: {failing: 0}}]";
        format!("project: {{sub/a.md: \"one\\nteh\\n\"}}\n{}", scripted("CHECK", &script, stage))
    };
    table(
        &scratch,
        &[
            (case("a.md"), "check=error", "would be left out for its path"),
            (case("SUB/A.md"), "check=error", ""),
            (case("/build/sub/a.md"), "check=error", ""),
            (case("doc.md"), "", ""),
        ],
    );
}

#[test]
fn a_severity_that_differs_only_by_case_is_a_doubt() {
    let scratch = Scratch::extending(
        "check: {report: {fields: {fails: null, severity: $.level}, fails_on: [error]}}",
    );
    let at = |level: &str| {
        format!(
            r#"{{"findings":[{{"rule":"R1","line":2,"quote":"teh","message":"m","level":"{level}"}}]}}"#
        )
    };
    doubts(
        &scratch,
        &[
            (prints(&at("Error"), "failing: 0"), "severity-case"),
            (prints(&at("warning"), "failing: 0"), ""),
            (prints(&at("error"), "failing: 1"), ""),
        ],
    );
}

#[test]
fn an_absent_rule_that_the_gate_does_not_have_is_a_doubt() {
    let listing = "rules: {command: [printf, 'R1\\nR2\\n'], list: {format: regex, pattern: '^(?<rule>.+)$', names: [$.rule]}}";
    doubts(
        &Scratch::extending(listing),
        &[
            (check("", "absent: [{rule: R2}]"), ""),
            (check("", "absent: [{rule: R22}]"), "unknown-rule"),
        ],
    );
    doubts(
        &Scratch::new(),
        &[
            (check("", "absent: [{rule: R22}]"), ""),
            (check("", "absent: [{rule: r1}]"), "unknown-rule"),
        ],
    );
}

#[test]
fn an_absent_entry_that_could_not_have_matched_is_a_doubt() {
    let fields = "fields: {file: $.file, severity: $.level, quote: [$.quote, null]}";
    let denies = |quote: &str, entry: &str| {
        let finding = format!(
            r#"{{"rule":"R1","file":"doc.md","line":2,"level":"error",{quote}"message":"m","fails":true}}"#
        );
        format!(
            "project: {{sub/b.md: x}}\n{}",
            prints(&format!(r#"{{"findings":[{finding}]}}"#), &format!("absent: [{{{entry}}}]"))
        )
    };
    let never = "never-matches";
    doubts(
        &Scratch::extending(&format!("check: {{report: {{{fields}}}}}")),
        &[
            (denies("", "rule: R1, quote: teh"), never),
            (denies(r#""quote":"teh e...","#, "quote: teh end"), never),
            (denies("", "severity: Error"), never),
            (denies("", "file: sub"), never),
            (denies("", "file: sub/b.md"), never),
            (denies("", "line: 99"), never),
            (denies("", "rule: R2, quote: teh"), ""),
            (denies(r#""quote":"teh","#, "quote: teh end"), ""),
            (denies("", "line: 3"), ""),
        ],
    );
}
