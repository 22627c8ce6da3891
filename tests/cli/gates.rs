//! What real gates need of a profile: standard input, sections, bit masks, units and further fields.

use crate::support::{Scratch, check, doubts, fix, hook, prints, scripted, table};

#[test]
fn a_gate_can_take_its_file_on_standard_input() {
    let scratch = Scratch::extending(
        "check: {command: [$bin, check], stdin: true, report: {fields: {file: $.file}}}, fix: {command: [$bin, fix], stdin: true}",
    ).lax();
    let finds = r#"grep -q teh && echo '{"findings":[{"rule":"R1","file":"<stdin>","line":2,"quote":"teh","message":"m"}]}'"#;
    let command = |keys| {
        scripted("CONTEXT", "cat /dev/stdin", &format!("commands: [{{args: [context], {keys}}}]"))
    };
    table(
        &scratch,
        &[
            (check(finds, "report: [{file: doc.md}], reads: true"), "", ""),
            (check(r#"echo '{"findings":[]}'"#, "reads: true"), "check.reads=fail", ""),
            (fix("sed s/teh/the/", r#"after: "one\nthe end\n""#), "", ""),
            (fix("sed s/e/ee/", "names: [onee]"), "fix.converges=fail", ""),
            (
                command(
                    "stdin: given, stdout: {equals: given}, converges: {stdout: {equals: given}}",
                ),
                "",
                "",
            ),
            (command("stdout: {equals: given}"), "command.stdout=fail", ""),
        ],
    );
}

#[test]
fn a_report_can_be_a_section_of_the_output() {
    let report = r"format: regex, findings: null, fields: null, pattern: '^(?<rule>R\d)$', section: '(?s)^BEGIN$(.*?)^STOP$'";
    let scratch = Scratch::extending(&format!("check: {{report: {{{report}}}}}"));
    doubts(
        &scratch,
        &[
            (prints("hello\nBEGIN\nR1\nSTOP\nbye", "failing: 1"), ""),
            (prints("BEGIN\nSTOP\nR1", "failing: 0"), "extra-output"),
        ],
    );
    table(
        &scratch,
        &[
            (prints("hello", "failing: 0"), "check=error", "no such section"),
            (
                prints("BEGIN\nSTOP\nBEGIN\nR1\nSTOP", "failing: 0"),
                "check=error",
                "a second such section",
            ),
        ],
    );
}

#[test]
fn exit_codes_can_be_a_bit_mask() {
    let exits = |code| check(&format!("ON_CHECK= gate check doc.md; exit {code}"), "failing: 1");
    table(
        &Scratch::extending("check: {exit: {clean: [0], findings: {bits: [2, 16]}}}"),
        &[
            (exits(2), "", ""),
            (exits(18), "", ""),
            (exits(3), "check=error", "exited 3"),
            (exits(0), "check=error", ""),
        ],
    );
}

/// A case in which the gate finds `fields` in a file with this text.
fn finds(text: &str, fields: &str, entry: &str) -> String {
    let case = prints(
        &format!(r#"{{"findings":[{{"message":"m",{fields}}}]}}"#),
        &format!("report: [{{{entry}}}]"),
    );
    format!("project: {{a.md: \"{text}\"}}\n{}", case.replace("path: doc.md", "path: a.md"))
}

#[test]
fn a_place_is_counted_as_its_rule_and_its_tool_count_it() {
    let report = "fields: {quote: null, column: $.at, end_column: $.length}, rule_units: {WIDE: characters}, positions: {unit: bytes, end: length, line_ends: javascript}";
    table(
        &Scratch::extending(&format!("check: {{report: {{{report}}}}}")).lax(),
        &[
            (
                finds("éé ab", r#""rule":"R","line":1,"at":6,"length":2"#, "column: 4, quote: ab"),
                "",
                "",
            ),
            (
                finds(
                    "éé ab",
                    r#""rule":"WIDE","line":1,"at":4,"length":2"#,
                    "column: 4, quote: ab",
                ),
                "",
                "",
            ),
            (
                finds(
                    "aé\\r\\né\\nbc",
                    r#""rule":"R","line":1,"at":2,"length":8"#,
                    "end_line: 3, end_column: 2, quote: \"é\\né\\nb\"",
                ),
                "",
                "",
            ),
            (finds("a\\rb\\Lc", r#""rule":"R","line":3,"at":1,"length":1"#, "quote: c"), "", ""),
        ],
    );
}

#[test]
fn an_entry_can_match_a_replacement_and_any_field_that_the_profile_names() {
    let scratch =
        Scratch::extending("check: {report: {fields: {replacement: $.new, messageId: $.id}}}")
            .lax();
    let fields = r#""rule":"R","line":1,"quote":"a","new":"","id":"unused""#;
    table(
        &scratch,
        &[
            (finds("a", fields, "replacement: '', messageId: unused"), "", ""),
            (finds("a", fields, "replacement: b"), "check.report=fail", ""),
            (finds("a", fields, "messageId: other"), "check.report=fail", "messageId"),
        ],
    );
    scratch
        .case("row0", finds("a", fields, "messageID: x"))
        .run()
        .exits(2)
        .says(&["did you mean `messageId`?"]);
    let slip = Scratch::extending("check: {report: {fields: {endLine: $.end}}}").lax();
    slip.case("a", check("", "failing: 1")).run().exits(2).says(&["did you mean `end_line`?"]);
}

#[test]
fn names_and_omits_can_ignore_case() {
    let context = |keys| {
        scripted(
            "CONTEXT",
            "cat doc.md; echo École",
            &format!("files: [{{path: doc.md, context: {{{keys}}}}}]"),
        )
    };
    table(
        &Scratch::new(),
        &[
            (context("names: [éCOLE]"), "context.names=fail", ""),
            (context("names: [éCOLE], ignore_case: true"), "", ""),
            (fix("", "names: [THE], omits: [ONE], ignore_case: true"), "fix.omits=fail", ""),
            (fix("", "changes: {doc.md: {names: [THE], ignore_case: true}}"), "", ""),
            (hook("", "blocks: true, names: [TYPO], ignore_case: true"), "", ""),
            ("stages: [{commands: [{args: [version], stdout: {omits: [GATE], ignore_case: true}}]}]".to_owned(), "command.stdout=fail", ""),
        ],
    );
    Scratch::new()
        .case("a", fix("", "ignore_case: true"))
        .run()
        .exits(2)
        .says(&["would be ignored"]);
}
