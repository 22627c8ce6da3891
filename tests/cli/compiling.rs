//! What is refused before anything runs, and what is read like a clean file.

use predicates::prelude::*;
use predicates::str::contains;

use crate::support::Scratch;

const CLEAN: &str = "stages:\n  - files:\n      - path: doc.md\n        check: {failing: 1, exact: yes, report: [{quote: teh}]}\n        fix:\n          after: |\n            one\n            the end\n";

#[test]
fn whatever_would_be_ignored_or_could_not_fail_is_refused() {
    let file = |rest: &str| format!("stages: [{{files: [{{path: doc.md, {rest}}}]}}]");
    let stage = |rest: &str| format!("stages: [{{{rest}}}, {{hook: {{}}}}]");
    let rows = [
        (file("check: {faling: 1}"), "did you mean `failing`?"),
        (file("check: {failing: 1, failing: 2}"), "duplicate key `failing`"),
        (file("fix: "), "found no value"),
        (file("check: {}"), "asserts nothing"),
        (file("check: {args: [-x], report: [], exact: false}"), "asserts nothing"),
        (file("context: {}"), "asserts nothing"),
        (file("context: {names: ['']}"), "every text holds the empty text"),
        (file("check: {report: [{}]}"), "an empty matcher"),
        (file("check: {absent: [{xfail: why}]}"), "an empty matcher"),
        (file("check: {absent: [{rule: R, count: 1}]}"), "`count` would be ignored"),
        (file("check: {report: [{column: 1}]}"), "cannot supply `column`"),
        (file("check: {failing: '1'}"), "found the quoted text"),
        (file("check: {failing: 1.5}"), "a whole number"),
        (file("check: {exit: 9}"), "exit 9 is an error for this target"),
        (file("check: {json: {score: 1}}"), "invalid JSONPath"),
        (file("fix: {xfail: false}"), "not a boolean"),
        (file("fix: {xfail: ''}"), "gives no reason"),
        (file("fix: {xfail: {reason: r, only: [converge]}}"), "did you mean `converges`?"),
        (file("fix: {xfail: {reason: r, versions: soon}}"), "invalid versions"),
        (file("check: {read_only: true, xfail: why}"), "covers nothing"),
        (file("fix: {after: a, after_file: doc.md}"), "keep one"),
        (file("fix: {after_file: gone.md}"), "cannot read `gone.md`"),
        (file("fix: {unchanged: [../x]}"), "leaves its root"),
        (stage("files: [{path: /etc/hosts, fix: {}}]"), "is absolute"),
        (stage("files: [{path: doc.md}]"), "nothing is asserted of this path"),
        (stage("steps: [{sh: ls, remove: a}]"), "two actions, `sh` and `remove`"),
        (stage("steps: [{}]"), "no action"),
        (stage("steps: [{sh: ls, actor: agent}]"), "`actor` would be ignored"),
        (stage("steps: [{run: [], actor: robot}]"), "no actor `robot`"),
        (stage("steps: [{write: {path: a, content: x, append: y}}]"), "only one of"),
        (stage("steps: [{write: {path: a/../../b}}]"), "leaves its root"),
        (stage("hook: {blocks: false, names: [x]}"), "not expected to block"),
        (stage("hook: {names: [x]}"), "not expected to block"),
        (stage("hook: {event: PreTooluse}"), "did you mean `PreToolUse`?"),
        (stage("hook: {event: PreToolUse}"), "needs a tool call"),
        (stage("hook: {event: edit}"), "needs an `edit`"),
        (stage("hook: {tool: Bash}"), "`tool` would be ignored"),
        (stage("hook: {permission: deny}"), "`permission` would be ignored"),
        (stage("hook: {log: {caught: 1}}"), "unknown key `caught`"),
        (stage("commands: [{args: [], stdout: {matches: '('}}]"), "invalid regular expression"),
        (stage("agent: {prompt: p, script: [x], rubric: [y]}"), "it is for an eval"),
        ("stages: [{steps: [{sh: ls}]}]".to_owned(), "the case asserts nothing"),
        ("description: only".to_owned(), "the case asserts nothing"),
        ("# nothing\n".to_owned(), "the file is empty"),
        ("stages:\n\t- x".to_owned(), "invalid YAML"),
        (format!("timeout: 30\n{CLEAN}"), "with its unit"),
        (format!("description: {}\n{CLEAN}", "x".repeat(4 << 20)), "larger than 4 MiB"),
        (format!("tags: {}", "[".repeat(70)), ""),
    ];
    let scratch = Scratch::new();
    for (expect, says) in rows {
        scratch
            .case("a", expect)
            .gateproof(&["validate"])
            .exits(2)
            .says(&["cases/a/expect.yaml", says]);
    }
}

#[test]
fn all_problems_of_a_file_come_together_each_with_its_line() {
    let expect = "tag: [a]\nstages:\n  - files:\n      - path: ../a\n        check: {failing: many}\n        fix:\n";
    let outcome = Scratch::new().case("a", expect).run().exits(2).says(&["1 | tag: [a]", "^^^"]);
    let lines: Vec<_> = outcome.case("a")["invalid"]
        .as_array()
        .unwrap()
        .iter()
        .map(|problem| problem["at"]["line"].clone())
        .collect();
    assert_eq!(lines, [1, 4, 5, 6]);
}

#[test]
fn an_invalid_case_is_an_error_row_and_the_others_still_run() {
    let scratch = Scratch::new();
    let outcome = scratch
        .case("bad", "stages: 1")
        .case("good", CLEAN)
        .write("cases/misnamed/expect.yml", CLEAN)
        .run()
        .exits(2);
    assert_eq!(
        ["bad", "good", "misnamed"].map(|name| outcome.case(name)["status"].clone()),
        ["error", "pass", "error"]
    );
}

#[test]
fn files_read_alike_however_they_were_saved() {
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(to_bytes).collect::<Vec<_>>()
    };
    let json = r#"{
	"stages": [{"files": [{"path": "doc.md", "check": {"failing": 1}, "fix": {"after": "one\nthe end\n"}}]}]}"#;
    let merged = "stages:\n  - files:\n      - &doc {path: doc.md, check: {failing: 1}}\n      - *doc\n      - {<<: *doc, fix: {names: [the]}}\n";
    let forms: [Vec<u8>; 7] = [
        format!("\u{feff}{CLEAN}").into(),
        CLEAN.replace('\n', "\r\n").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        format!("%YAML 1.2\n---\n{CLEAN}...\n").into(),
        json.into(),
        merged.into(),
    ];
    let scratch = Scratch::new();
    for (index, bytes) in forms.iter().enumerate() {
        scratch.case(&format!("form{index}"), bytes);
    }
    assert_eq!(scratch.run().exits(0).json["summary"]["pass"], 7);
    scratch
        .case("latin1", b"description: caf\xe9\n")
        .run()
        .exits(2)
        .says(&["latin1/expect.yaml:1", "save the file as UTF-8"]);
}

#[test]
fn a_scalar_keeps_its_spelling() {
    let expect = r#"env: {ON_CHECK: 'echo ''{"findings":[{"quote":"1.10"},{"quote":"no"},{"quote":"0x10"}]}'''}
stages: [{files: [{path: doc.md, check: {report: [{quote: 1.10}, {quote: no}, {quote: 0x10}]}}]}]"#;
    Scratch::new().lax().case("a", expect).run().has("a", "");
}

#[test]
fn a_suite_file_is_checked_as_strictly() {
    for (suite, says) in [
        ("version: 2\nfuture: true", "format version 2"),
        ("targit: ruff", "did you mean `target`?"),
        ("target: rufff", "did you mean `ruff`?"),
        (
            "target: {name: x, check: {command: [$bin, $pth], report: {format: json, findings: $}}}",
            "did you mean `path`?",
        ),
        (
            "target: {name: x, check: {command: [x], report: {format: json, findings: '$.['}}}",
            "invalid JSONPath",
        ),
        ("target: {name: x, context: {command: [x]}}", "the target `x` has no `check`"),
        ("target: gateproof.yaml/x", "does not exist"),
        ("plugin: nowhere", "cannot read the plugin"),
    ] {
        Scratch::of(suite).case("a", CLEAN).gateproof(&["validate"]).exits(2).says(&[says]);
    }
    Scratch::of("target: loop.yaml")
        .write("cases/loop.yaml", "extends: loop.yaml")
        .case("a", CLEAN)
        .run()
        .exits(2)
        .says(&["extends itself"]);
}

#[test]
fn utf16_without_a_byte_order_mark_is_refused_with_that_cause() {
    let scratch = Scratch::new();
    for (name, to_bytes) in
        [("le", u16::to_le_bytes as fn(u16) -> [u8; 2]), ("be", u16::to_be_bytes)]
    {
        scratch.case(
            name,
            format!("{CLEAN}\n# é\n").encode_utf16().flat_map(to_bytes).collect::<Vec<_>>(),
        );
        let place = format!("cases/{name}/expect.yaml:1:");
        scratch.command(&["validate", &format!("cases/{name}")]).assert().code(2).stderr(
            contains("UTF-16 without a byte order mark")
                .and(contains(place))
                .and(contains("save the file as UTF-8")),
        );
    }
}
