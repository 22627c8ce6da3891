//! What the page says of one cell.

use super::{Tab, open_cell, sample};
use crate::support::{Scratch, check, hook};

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn a_green_cell_says_what_it_asserted_where_and_how_to_run_it() {
    let scratch = Scratch::new();
    let row = "typo: {source: \"teh end\\n\", check: {report: [{quote: teh}]}, fix: {after: \"the end\\n\"}}";
    scratch.write("cases/t/expect.yaml", format!("defaults: {{path: a.md}}\nrows:\n  {row}\n"));
    scratch.run_with(&["--html", "report.html"]).exits(0);
    let mut tab = Tab::open(&scratch, 1440);
    for (column, parts) in [
        (
            "check",
            ["a finding matches {quote: teh} report, line 3", "the gate reads the file law reads"],
        ),
        (
            "fix",
            [
                "`a.md` is exactly: after, line 3\nthe end",
                "a second run changes nothing law converges",
            ],
        ),
    ] {
        tab.visit_part(&format!("cell=t/typo: {column}"));
        let text = tab.text("#panel");
        for part in parts.into_iter().chain(["SOURCE\nteh end", "Written in cases/t/expect.yaml"]) {
            assert!(text.contains(part), "{part:?} is not in:\n{text}");
        }
    }
    tab.click("[aria-label='To run it again'] button", "Copy");
    assert_eq!(tab.pasted(), "gateproof run cases/t/typo --keep");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn a_case_that_is_a_folder_shows_its_file_and_its_config() {
    let scratch = Scratch::extending("config_files: [gate.conf]");
    scratch.case("a", check("", "failing: 1")).write("cases/a/gate.conf", "be strict");
    scratch.run_with(&["--html", "report.html"]).exits(0);
    let mut tab = Tab::open(&scratch, 1440);
    tab.visit_part("cell=a: check");
    let text = tab.text("#panel");
    assert!(text.contains("one\nteh end") && text.contains("gate.conf:\nbe strict"), "{text}");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn an_expected_failure_says_why_an_answer_is_not_valid() {
    let scratch = Scratch::new();
    scratch.case("lost", hook("exit 1", "xfail: {reason: known, only: [valid]}"));
    scratch.case("other", check("", "failing: 1")).run_with(&["--html", "report.html"]).exits(0);
    let mut tab = Tab::open(&scratch, 1440);
    open_cell(&mut tab, "lost", "expected-fail");
    let text = tab.text("[aria-label='What failed as expected']");
    assert!(text.contains("exit 1 does not block"), "{text}");
    assert!(tab.text(".assertions").contains("the hooks do not block"));
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn a_diff_has_a_heading() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 1440);
    open_cell(&mut tab, "space", "fail");
    assert_eq!(tab.text("h5:has(+ .diff)"), "Diff");
}
