//! The edits that findings offer: `passes` and `suggestions`. Also the other ways to match a finding.

use crate::support::{Scratch, quoted, table};

const MAPPINGS: &str = "check: {report: {edit: {start: $.fix.from, end: $.fix.to, text: $.fix.text, unit: utf16}, \
    suggestions: {records: '$.others[*]', fields: {id: $.id}}}}";

/// A gate whose findings for `doc.md` are `first` while that holds `teh`, and then `later`.
fn case(first: &str, later: &str, blocks: &str) -> String {
    let script =
        format!(r#"if grep -q teh "$1"; then echo '{{"findings": [{first}]}}'; else {later}; fi"#);
    format!(
        "env: {{ON_CHECK: {}, ON_FIX: exit 9}}\nstages: [{{files: [{{path: doc.md, {blocks}}}]}}]",
        quoted(&script)
    )
}

fn fix(from: i32, to: i32, text: &str) -> String {
    format!(r#""fix": {{"from": {from}, "to": {to}, "text": "{text}"}}"#)
}

fn finding(keys: &str) -> String {
    format!(
        r#"{{"rule": "R1", "line": 2, "quote": "teh", "message": "a typo", "fails": true, {keys}}}"#
    )
}

const CLEAN: &str = r#"echo '{"findings": []}'"#;

#[test]
fn passes_applies_rounds_of_the_findings_own_edits() {
    let mends = finding(&fix(4, 7, "the"));
    let touching =
        [fix(7, 8, "_"), fix(4, 7, "the"), fix(0, 3, "1")].map(|edit| finding(&edit)).join(", ");
    let grows = format!(r#"echo '{{"findings": [{}]}}'"#, finding(&fix(0, 0, "x")));
    let once_more = format!(r#"if grep -q x "$1"; then {CLEAN}; else {grows}; fi"#);
    let one = r#"fix: {passes: 1, after: "one\nthe end\n"}"#;
    table(
        &Scratch::extending(MAPPINGS),
        &[
            (case(&mends, CLEAN, one), "", ""),
            (case(&mends, CLEAN, "fix: {passes: 1}"), "fix.after=fail", "+the end"),
            (case(&touching, CLEAN, r#"fix: {passes: 1, after: "1\nthe end\n"}"#), "", ""),
            (case(&mends, &once_more, one), "", ""),
            (
                case(
                    &mends,
                    &once_more,
                    r#"fix: {passes: 2, after: "xone\nthe end\n", failing: 0}"#,
                ),
                "",
                "",
            ),
            (
                case(&mends, &grows, one),
                "fix.converges=fail",
                "still changes the file after 10 more rounds",
            ),
            (case(&mends, "kill -SEGV $$", one), "fix=error", "SIGSEGV"),
            (
                case(&finding(&fix(7, 4, "")), CLEAN, one),
                "fix=error",
                "an edit is not at a place in the file",
            ),
        ],
    );
}

#[test]
fn an_edit_counts_as_the_tool_does() {
    let scratch = Scratch::extending(MAPPINGS);
    let expect =
        case(&finding(&fix(3, 6, "the")), CLEAN, r#"fix: {passes: 1, after: "\ufeff😀 the\r\n"}"#);
    scratch.case("a", expect).write("cases/a/doc.md", "\u{feff}😀 teh\r\n");
    scratch.run().has("a", "");
}

#[test]
fn suggestions_are_all_listed_in_order() {
    let offers = finding(&format!(
        r#""others": [{{"id": "a", {}}}, {{"id": "b", {}}}]"#,
        fix(4, 7, "the"),
        fix(4, 8, "")
    ));
    let asserts = |list: &str| {
        case(&offers, CLEAN, &format!("check: {{report: [{{suggestions: [{list}]}}]}}"))
    };
    table(
        &Scratch::extending(MAPPINGS),
        &[
            (asserts(r#"{id: a, after: "one\nthe end\n"}, {after: "one\nend\n"}"#), "", ""),
            (asserts("{id: b}, {id: a}"), "check.report=fail", "suggestions differs"),
            (asserts("{id: a}"), "check.report=fail", ""),
            (asserts("{after: other}, {}"), "check.report=fail", ""),
            (asserts(""), "check.report=fail", ""),
        ],
    );
}

#[test]
fn a_message_can_be_matched_whole_and_a_finding_can_be_optional() {
    let check = |keys: &str| crate::support::check("", keys);
    table(
        &Scratch::new(),
        &[
            (check("report: [{message: {equals: a typo}}]"), "", ""),
            (check("report: [{message: {equals: typo}}]"), "check.report=fail", "message differs"),
            (check("report: [{message: {matches: '^a t'}}]"), "", ""),
            (check("absent: [{message: {matches: 'o$'}}]"), "check.absent=fail", ""),
            (
                check(
                    "report: [{line: 1, optional: true}, {line: 2, optional: true}], exact: true",
                ),
                "",
                "",
            ),
            (check("report: [{line: 1, optional: true}], exact: true"), "check.exact=fail", ""),
        ],
    );
}

#[test]
fn what_could_not_work_is_refused() {
    for (mappings, blocks, says) in [
        ("", "fix: {passes: 1}", "has no `check.report.edit`"),
        ("", "check: {report: [{suggestions: []}]}", "unknown key `suggestions`"),
        (MAPPINGS, "fix: {passes: 0}", "from 1 to 10"),
        (MAPPINGS, "fix: {passes: 1, args: []}", "no `args` or `exit`"),
        (MAPPINGS, "check: {report: [{suggestions: [{afetr: a}]}]}", "did you mean `after`?"),
        ("", "check: {report: [{message: {}}]}", "one of `equals` and `matches`"),
        ("", "check: {absent: [{line: 1, optional: true}]}", "`optional` would be ignored"),
        ("", "check: {report: [{line: 1, optional: true}]}", "asserts nothing"),
    ] {
        let scratch = Scratch::extending(mappings);
        scratch.case("a", case("", CLEAN, blocks)).run().exits(2).says(&[says]);
    }
}
