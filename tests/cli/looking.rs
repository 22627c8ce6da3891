//! The gate really looked: it read the file and could parse it, and each law was tried.

use crate::support::{Scratch, check, doubts, fix, prints, scripted, table};

const BLIND: &str = r#"echo '{"findings":[]}'"#;

#[test]
fn a_file_that_the_gate_never_read_is_a_doubt() {
    doubts(
        &Scratch::new(),
        &[
            (check(BLIND, "failing: 0"), "unread"),
            (check(&format!("ls -l \"$1\" >/dev/null; {BLIND}"), "failing: 0"), "unread"),
            (check(BLIND, "failing: 0, reads: false"), ""),
            (check("", "failing: 1"), ""),
            (prints(r#"{"findings":[]}"#, "failing: 0"), ""),
            (fix("true", ""), "unread"),
            (fix("true", "reads: false"), ""),
            (fix("cat \"$1\" >/dev/null", ""), ""),
        ],
    );
}

#[test]
fn an_earlier_read_does_not_count_for_a_later_block() {
    let stage = "files: [{path: doc.md, check: {failing: 1}, fix: {}}]";
    doubts(&Scratch::new(), &[(scripted("FIX", "true", stage), "unread")]);
}

#[test]
fn reads_can_be_asserted_either_way() {
    table(
        &Scratch::new(),
        &[
            (check(BLIND, "failing: 0, reads: true"), "check.reads=fail", "never read `doc.md`"),
            (check("", "failing: 1, reads: false"), "check.reads=fail", ""),
            (fix("true", "reads: true"), "fix.reads=fail", ""),
            (parser(IDLE, "", "check: {reads: true}"), "check=error", "no byte to read"),
        ],
    );
}

#[test]
fn a_gate_that_says_it_ignores_the_file_passes_only_where_that_is_asserted() {
    let sign = "errors: [{pattern: '^skipped (?<file>.+)', ignored: true}]";
    let scratch = Scratch::extending(&format!("check: {{report: {{{sign}}}}}, fix: {{{sign}}}"));
    let skips = |file| format!("cat \"$1\" >/dev/null; echo skipped {file} >&2; {BLIND}");
    table(
        &scratch,
        &[
            (check(&skips("doc.md"), "failing: 0"), "check=error", "skipped doc.md"),
            (check(&skips("doc.md"), "reads: false"), "", ""),
            (check(&skips("other.md"), "failing: 0"), "", ""),
            (fix(&skips("doc.md"), ""), "fix=error", ""),
            (fix(&skips("doc.md"), "reads: false"), "", ""),
        ],
    );
}

/// A gate to which a file with `(` does not parse, and whose fix runs `fixer`.
fn parser(fixer: &str, source: &str, blocks: &str) -> String {
    let finding = r#"{"rule":"SYNTAX","line":1,"quote":"(","message":"m","fails":true}"#;
    let checker =
        format!(r#"if grep -q '(' "$1"; then echo '{{"findings":[{finding}]}}'; else {BLIND}; fi"#);
    let env = serde_json::json!({"ON_CHECK": checker, "ON_FIX": fixer});
    format!(
        "env: {env}\nproject: {{a.md: '{source}'}}\nstages: [{{files: [{{path: a.md, {blocks}}}]}}]"
    )
}

const UNPARSED: &str = r#"check: {report: {unparsed: "$.findings[?@.rule == 'SYNTAX']"}}"#;
const IDLE: &str = "cat \"$1\" >/dev/null";

#[test]
fn a_file_that_does_not_parse_satisfies_no_silence() {
    table(
        &Scratch::extending(UNPARSED),
        &[
            (parser(IDLE, "(", "check: {absent: [{rule: R1}]}"), "check=error", "parse"),
            (parser(IDLE, "(", "check: {reporting: 0}"), "check=error", ""),
            (parser(IDLE, "(", "fix: {}"), "fix=error", ""),
            (
                parser(
                    IDLE,
                    "(",
                    "check: {report: [{rule: SYNTAX}], absent: [{rule: R1}]}, fix: {}",
                ),
                "",
                "",
            ),
            (parser(IDLE, "a", "check: {absent: [{rule: R1}]}, fix: {}"), "", ""),
        ],
    );
}

#[test]
fn a_fix_must_not_break_the_syntax() {
    let breaks = "printf '(' > \"$1\"";
    let scratch = Scratch::extending(UNPARSED).lax();
    table(
        &scratch,
        &[
            (parser(breaks, "a", "fix: {after: '('}"), "", ""),
            (
                parser(breaks, "a", "fix: {after: '(', parses: true}"),
                "fix.parses=fail",
                "no longer parses",
            ),
            (parser(breaks, "((", "fix: {after: '(', parses: true}"), "", ""),
        ],
    );
    scratch.run_with(&["--strict"]).has("row0", "fix.parses=fail").has("row2", "");
}

#[test]
fn a_fixer_is_believed_when_it_says_that_it_failed() {
    let scratch = Scratch::extending("fix: {loops: '^no end', breaks_syntax: '^reverted'}");
    table(
        &scratch,
        &[
            (fix(&format!("{IDLE}; echo no end >&2"), ""), "fix.converges=fail", "its fixes loop"),
            (fix(&format!("{IDLE}; echo reverted >&2"), ""), "fix.parses=fail", "broke the syntax"),
            (fix(IDLE, ""), "", ""),
        ],
    );
}

#[test]
fn a_law_that_was_not_tried_has_not_held() {
    let first_only = "[ -e \"$TMPDIR/ran\" ] && exit 1; touch \"$TMPDIR/ran\"; echo the > \"$1\"";
    table(
        &Scratch::new(),
        &[
            (
                fix("rm \"$1\"", "changes: {doc.md: removed}, converges: true"),
                "fix=error",
                "cannot be fixed again",
            ),
            (fix(first_only, "names: [the]"), "fix=error", ""),
        ],
    );
}

#[test]
fn in_a_folder_the_files_that_matter_must_be_read() {
    let reads = |files: &str, keys: &str| {
        let stage = format!("files: [{{path: ., check: {{{keys}}}}}]");
        format!(
            "project: {{gate.toml: x, b.md: x}}\n{}",
            scripted("CHECK", &format!("cat {files} >/dev/null; {BLIND}"), &stage)
        )
    };
    doubts(
        &Scratch::extending("check: {report: {fields: {file: $.file}}}"),
        &[
            (reads("gate.toml", "failing: 0"), "unread"),
            (reads("gate.toml doc.md", "failing: 0"), ""),
            (reads("doc.md", "absent: [{file: b.md}]"), "unread"),
            (reads("b.md", "absent: [{file: b.md}]"), ""),
        ],
    );
}

#[test]
fn a_syntax_error_does_not_stand_in_for_a_finding() {
    let scratch = Scratch::extending(UNPARSED);
    doubts(
        &scratch,
        &[
            (parser(IDLE, "(", "check: {failing: 1}"), "unparsed"),
            (parser(IDLE, "(", "check: {report: [{rule: SYNTAX}]}"), ""),
        ],
    );
    scratch
        .case("row1", parser(IDLE, "(", "check: {failing: 3}"))
        .gateproof(&["bless"])
        .exits(1)
        .says(&["--allow-blind"]);
}
