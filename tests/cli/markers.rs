//! Expectations that are written in the file under test, and counts that are ranges.

use crate::support::{Scratch, check, table};

const BRACES: &str = r"'\{(?<rule>[R0-9, ]+)(:(?<line>[-+]?\d+))?\}'";

fn marked(markers: &str, source: &str, expected: &str, says: &str) {
    let scratch = Scratch::new();
    scratch
        .case("t", format!("each: '*.md'\ndefaults:\n  check: {{markers: {markers}}}"))
        .write("cases/t/doc.md", source);
    scratch.run().has("t/doc.md", expected).says(&[says]);
}

#[test]
fn a_marker_wants_a_finding_on_its_line_or_where_it_says() {
    marked(BRACES, "a\nteh {R1}\n", "", "");
    marked(BRACES, "\u{feff}{R1:+1} {R1:4}\r\nteh\r\n\r\nteh\r\n", "", "");
    marked(BRACES, "teh\n{R1:-1}\n", "", "");
    marked(BRACES, "nothing\n", "", "");
    marked("{pattern: '^# (?<rule>R1)$', line: +1}", "# R1\nteh\n", "", "");
}

#[test]
fn a_marker_with_no_finding_fails_and_so_does_a_finding_with_no_marker() {
    marked(BRACES, "a\nthe {R1}\n", "check.markers=fail", "cases/t/doc.md:2:5");
    marked(BRACES, "teh {R1, R2}\n", "check.markers=fail", "doc.md:1:5");
    marked(BRACES, "teh {R1}\nteh\n", "check.markers=fail", "cases/t/doc.md:2:1");
    marked(BRACES, "teh\nteh\n", "check.markers=fail", "2 findings without a marker");
}

#[test]
fn a_marker_that_is_written_twice_wants_two_findings() {
    marked(BRACES, "teh {R1} {R1}\n", "check.markers=fail", "expected at least 2 such findings");
}

#[test]
fn an_xfail_is_met_by_any_marker_of_the_file() {
    let with_xfail = format!("{BRACES}, xfail: not yet");
    marked(&with_xfail, "teh {R1}\nthe {R1}\n", "check.markers=expected-fail", "");
    marked(&with_xfail, "teh {R1}\n", "check.markers=unexpected-pass", "");
}

#[test]
fn markers_that_could_mean_nothing_are_refused() {
    for (markers, says) in [
        ("'(?<rul>R1)'", "did you mean `rule`?"),
        ("{pattern: R1, line: 1}", "write it with its sign"),
        ("{pattern: one, line: -1}", "names no place in the file"),
    ] {
        Scratch::new()
            .case("a", check("", &format!("markers: {markers}")))
            .run()
            .exits(2)
            .says(&[says]);
    }
}

#[test]
fn a_count_takes_a_range() {
    let two = |count: &str| {
        format!(
            "project: {{b.md: \"teh\\nteh\\n\"}}\nstages: [{{files: [{{path: b.md, check: {{exact: true, report: [{{rule: R1, count: '{count}'}}]}}}}]}}]"
        )
    };
    table(
        &Scratch::new(),
        &[
            (two(">=1"), "", ""),
            (two("2..3"), "", ""),
            (two(">1, <=2"), "", ""),
            (two(">2"), "check.report=fail", "expected at least 3 such findings, found 2"),
            (two("<2"), "check.report=fail", "expected 1 such finding, found 2"),
        ],
    );
    for empty in [">=0", "3..2", "<1", ">x"] {
        Scratch::new()
            .case("a", two(empty))
            .run()
            .exits(2)
            .says(&["a range with room for a finding"]);
    }
}

#[test]
fn a_wrong_finding_is_shown_once_beside_the_one_that_was_expected() {
    let scratch = Scratch::new();
    scratch.case("t", format!("each: '*.md'\ndefaults:\n  check: {{markers: {BRACES}}}"));
    scratch
        .write("cases/t/doc.md", "teh {R2}\n")
        .run()
        .exits(1)
        .says(&["rule differs"])
        .omits("without a marker");
    scratch
        .write("cases/t/doc.md", "teh {R2}\nteh\n")
        .run()
        .says(&["rule differs", "1 finding without a marker"]);
}
