//! The profile language, on canned output. The real tools are in `examples/`.

use crate::support::{Outcome, Scratch, table};

/// Runs one check whose command prints `output`.
fn check(report: &str, output: &str, claims: &str) -> Outcome {
    check_with("command: [cat, out]", report, output, claims)
}

fn check_with(keys: &str, report: &str, output: &str, claims: &str) -> Outcome {
    let scratch = Scratch::of(&format!(
        "target:\n  check:\n    {keys}\n    report:\n      {}\n",
        report.replace('\n', "\n      ")
    ))
    .lax();
    scratch
        .case("a", format!("stages: [{{files: [{{path: doc.md, check: {{{claims}}}}}]}}]"))
        .write("cases/a/out", output)
        .run()
}

#[test]
fn fields_come_from_records_parents_keys_templates_and_constants() {
    let report = "format: json
findings: $.*.notes[*]
fields:
  rule: X{$.id}
  file: $key
  block: $parent.name
  line: [$.row, $.fallback, null]
  message: fixed text
  severity: {from: $.level, map: {1: warning, 2: error}}
fails_on: [error]";
    let output = r#"{"a": {"name": "n", "notes": [{"id": 7, "fallback": "2", "level": 2}, {"id": 8, "level": 1}]}}"#;
    let claims = "failing: 1, reporting: 1, report: [{rule: X7, file: notes, block: n, line: 2, message: fixed, severity: error}]";
    check(report, output, claims).has("a", "");
}

#[test]
fn json_lines_are_filtered_and_regex_lines_must_all_be_known() {
    let lines = "format: jsonl\nfindings: $[?@.type == 'typo']\nfields: {quote: $.word}";
    check(
        lines,
        "{\"type\":\"typo\",\"word\":\"teh\"}\n\n{\"type\":\"binary\"}\n",
        "exact: true, report: [{quote: teh}]",
    )
    .has("a", "");
    check(lines, "{}\nnoise\n", "failing: 0")
        .has("a", "check=error")
        .says(&["line 2 of the output is not JSON"]);
    let regex = "format: regex\npattern: '^(?<file>\\S+?):(?<line>\\d+)(:(?<column>\\d+))? (?<rule>\\w+)$'\nignore: ^banner";
    check(
        regex,
        "banner 1\r\n./doc.md:2:1 A\r\ndoc.md:1 B\n",
        "failing: 2, report: [{file: doc.md, column: 1}, {rule: B}]",
    )
    .has("a", "");
    check(regex, "doc.md line 2: A\n", "failing: 0")
        .has("a", "check=error")
        .says(&["matches neither `pattern` nor `ignore`"]);
}

#[test]
fn sarif_needs_only_a_command() {
    let result = r#"{"ruleId":"A","level":"error","message":{"text":"m"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"file://$PWD/d%6Fc.md"},"region":{"startLine":2,"startColumn":1,"endColumn":4}}}]}"#;
    let run = |log: &str, claims: &str| {
        let scratch = Scratch::of("target: {extends: sarif, check: {command: [sh, out]}}");
        scratch
            .case("a", format!("stages: [{{files: [{{path: doc.md, check: {{{claims}}}}}]}}]"))
            .write("cases/a/out", format!("cat <<E\n{log}\nE"))
            .run()
    };
    let log = format!(r#"{{"runs":[{{"results":[{result},{{"message":{{"markdown":"x"}}}}]}}]}}"#);
    run(
        &log,
        "failing: 1, reporting: 1, report: [{rule: A, file: doc.md, quote: teh, end_line: 2}]",
    )
    .has("a", "");
    for empty in [
        "{}",
        r#"{"runs":[]}"#,
        r#"{"runs":[{}]}"#,
        r#"{"runs":[{"results":[],"invocations":[{"executionSuccessful":false}]}]}"#,
    ] {
        run(empty, "failing: 0").has("a", "check=error");
    }
}

#[test]
fn a_report_can_be_on_stderr_or_in_a_file_that_must_be_fresh() {
    let (json, claims) = ("format: json\nfindings: $[*]", "failing: 1");
    check_with("command: [sh, -c, cat out >&2]", &format!("{json}\nfrom: stderr"), "[{}]", claims)
        .has("a", "");
    check_with(
        "command: [cp, out, r.json]",
        &format!("{json}\nfile: r.json"),
        "\u{feff}[{}]",
        claims,
    )
    .has("a", "");
    check_with("command: ['true']", &format!("{json}\nfile: out"), "[{}]", claims)
        .has("a", "check=error")
        .says(&["the tool wrote no report"]);
}

#[test]
fn a_crash_is_told_by_an_empty_report_wherever_the_report_goes() {
    let exit_1 = |script| format!("command: [sh, -c, '{script}; exit 1']\n    exit: [0, 1]");
    let crash = exit_1(": > r; echo starting; echo Traceback >&2");
    check_with(&crash, "format: jsonl\nfile: r", "", "failing: 0").has("a", "check=error");
    let ignored = "format: jsonl\nfrom: stderr\nignore: '^lint:'";
    check_with(&exit_1("echo lint: no config >&2"), ignored, "", "failing: 0")
        .has("a", "check=error");
    let chatty = exit_1("cp out r; echo done >&2");
    check_with(&chatty, "format: json\nfindings: $[*]\nfile: r", "[]", "failing: 0").has("a", "");
}

#[test]
fn an_absent_entry_about_a_file_that_is_not_there_is_warned_of() {
    let absent = |file| {
        let report = "format: json\nfindings: $[*]\nfields: {file: $.f}";
        let outcome =
            check(report, "[]", &format!("reads: false, absent: [{{file: {file}}}]")).has("a", "");
        outcome.case("a")["warnings"].to_string()
    };
    assert_eq!(absent("doc.md"), "null");
    assert!(absent("dog.md").contains("`absent` names `dog.md`, which the project does not have"));
}

#[test]
fn a_column_of_zero_is_warned_of_until_the_profile_says_what_it_means() {
    let warnings = |positions| {
        let report = format!("format: jsonl\nfields: {{line: $.l, column: $.c}}\n{positions}");
        check(&report, r#"{"l":1,"c":0}"#, "failing: 1").has("a", "").case("a")["warnings"]
            .to_string()
    };
    assert!(warnings("").contains("columns_from_zero"));
    assert_eq!(warnings("positions: {columns_from_zero: false}"), "null");
}

#[test]
fn a_report_with_too_many_values_is_refused() {
    let list = |item: &str| format!("[{}0]", item.repeat(2_000_000));
    let (json, refusal) = ("format: json\nfindings: $[*]", ["the limit of 2,000,000 values"]);
    check(json, &list("0,"), "failing: 1").has("a", "check=error").says(&refusal);
    check("format: jsonl", &"0\n".repeat(2_000_001), "failing: 1").says(&refusal);
    let groups: String = (0..200).map(|group| format!("(?<g{group}>y)?")).collect();
    check(&format!("format: regex\npattern: 'x{groups}'"), &"x\n".repeat(10_000), "failing: 1")
        .says(&refusal);
    check(json, &format!(r#"[{{"text": "\"{}"}}]"#, list(",")), "failing: 1").has("a", "");
}

#[test]
fn a_whole_project_check_is_filtered_to_the_path() {
    let report = "format: json\nfindings: $[*]\nfields: {file: $.f}";
    check_with(
        "command: [cat, out]\n    scope: project",
        report,
        r#"[{"f":"./doc.md"},{"f":"doc.md.bak"}]"#,
        "failing: 1",
    )
    .has("a", "");
}

#[test]
fn a_faulty_mapping_names_its_line_of_the_profile() {
    let report = |fields: &str| format!("format: json\nfindings: $[*]\nfields:\n  {fields}");
    let output = r#"[{"code":"A","at":{"row":1}}]"#;
    check(&report("rule: $.cod"), output, "absent: [{rule: A}]")
        .has("a", "check=error")
        .says(&["selects nothing", "cases/gateproof.yaml:8: rule: $.cod"]);
    check(&report("rule: $.cod"), output, "failing: 1")
        .has("a", "")
        .says(&["warning: a: cases/gateproof.yaml:8"]);
    check(&report("line: $.at"), output, "failing: 1")
        .has("a", "check=error")
        .says(&["should be a whole number", "gateproof.yaml:8"]);
}

#[test]
fn records_and_output_can_mean_that_the_tool_did_not_run() {
    let report =
        "format: json\nfindings: $[*]\nerrors: [{records: '$[?@.io]', message: $.io}, 0 files]";
    check(report, r#"[{"io":"cannot read"}]"#, "failing: 1")
        .has("a", "check=error")
        .says(&["did not run: cannot read"]);
    check(report, "[]\nchecked 0 files", "failing: 0")
        .has("a", "check=error")
        .says(&["did not run: checked 0 files"]);
}

#[test]
fn a_fix_can_arrive_as_a_patch() {
    let run = |patch: &str| {
        let scratch = Scratch::of(
            "target: {fix: {command: [sh, -c, '! grep -q teh doc.md || cat patch'], patch: true}}",
        );
        scratch
            .case("a", "stages: [{files: [{path: doc.md, fix: {after: \"one\\nthe end\\n\"}}]}]")
            .write("cases/a/patch", patch)
            .run()
    };
    let patch = "--- a/doc.md\n+++ b/doc.md\n@@ -1,2 +1,2 @@\n one\n-teh end\n+the end\n";
    run(patch).has("a", "");
    run(&patch.replace("a/", "").replace("b/", "")).has("a", "");
    for broken in
        [patch.replace(" one", " two"), patch.replace("doc.md", "../doc.md"), "no patch".to_owned()]
    {
        run(&broken).has("a", "fix=error").says(&["patch does not apply"]);
    }
}

#[test]
fn a_context_list_does_not_name_a_rule_that_is_off() {
    let scratch = Scratch::of(
        "target: {context: {command: [cat, out], list: {format: json, records: '$.rules[?@[0] != 0]', names: [$key]}}}",
    );
    let case = |name: &str, claims: &str| {
        scratch
            .case(name, format!("stages: [{{files: [{{path: doc.md, context: {{{claims}}}}}]}}]"));
        scratch.write(&format!("cases/{name}/out"), r#"{"rules": {"no-var": [2], "semi": [0]}}"#)
    };
    case("a", "names: [no-var], omits: [semi, var]");
    case("b", "names: [semi], omits: [no-var]")
        .run()
        .has("a", "")
        .has("b", "context.names=fail context.omits=fail");
}

#[test]
fn extends_merges_maps_and_keeps_paths_relative_to_their_own_file() {
    let scratch =
        Scratch::of("target: {extends: ../profiles/base.yaml, env: {B: own}, context: null}");
    scratch.write("profiles/base.yaml", "name: t\nbin: ./t\nenv: {A: base, B: base}\ncontext: {command: [$bin]}\nrun: [$bin, $$1, $args, --in=$dir]");
    scratch.write("profiles/t", "#!/bin/sh\necho $A $B \"$@\"").chmod("profiles/t", 0o755);
    scratch.case("a", "stages: [{commands: [{args: [x], stdout: {matches: '^base own \\$1 x --in=/.*/profiles$'}}]}]").run().has("a", "");
    scratch
        .case("a", "stages: [{files: [{path: doc.md, context: {names: [x]}}]}]")
        .run()
        .exits(2)
        .says(&["has no `context`"]);
}

const LINE_READER: &str = r"target:
  check:
    command: [/bin/sh, -c, 'eval $$GATE']
    exit: [0, 1]
    report: {format: regex, pattern: '^(?<rule>\w+) (?<line>\d+):(?<column>\d+)-(?<end_column>\d+)$'}";

fn checked_by(gate: &str, check: &str) -> String {
    format!(
        "env: {{GATE: '{gate}'}}\nproject: {{a.md: é😀 teh}}\nstages: [{{files: [{{path: a.md, check: {check}}}]}}]"
    )
}

#[test]
fn a_place_outside_the_text_satisfies_no_absent_quote() {
    let in_bytes = "echo R1 1:8-11";
    table(
        &Scratch::of(LINE_READER).lax(),
        &[
            (
                checked_by(in_bytes, "{absent: [{quote: teh}]}"),
                "check=error",
                "check the profile's `positions`",
            ),
            (
                checked_by(in_bytes, "{report: [{quote: teh}]}"),
                "check.report=fail",
                "no finding matches",
            ),
            (checked_by("echo R1 1:4-7", "{absent: [{quote: teh}]}"), "check.absent=fail", ""),
            (checked_by("echo R1 1:7-7", "{absent: [{quote: teh}]}"), "", ""),
        ],
    );
}

#[test]
fn a_crash_is_not_a_report_without_lines() {
    table(
        &Scratch::of(LINE_READER).lax(),
        &[
            (
                checked_by("echo Traceback >&2; exit 1", "{failing: 0}"),
                "check=error",
                "an error message and no report",
            ),
            (checked_by("echo Done >&2", "{failing: 0}"), "", ""),
            (checked_by("exit 1", "{failing: 0}"), "", ""),
        ],
    );
}
