//! The page of a run of 10,000 rows.

use serde_json::Value;

use super::{ROWS, TITLE, Tab};
use crate::support::{Scratch, check};

const DRAWN: &str = "document.querySelectorAll('.row').length";

/// Ten tables in two suites, of which each has one red row, and one ordinary case that sorts last.
fn long_run() -> Scratch {
    let scratch = Scratch::new();
    scratch.case("green", check("", "failing: 1")).case("red", check("", "failing: 2"));
    let mut report = scratch.run().json;
    let copy = |index: usize| {
        let mut case = report["cases"][usize::from(index % 5_000 == 4_321)].clone();
        let table = format!("table-{}", index / 1_000);
        case["suite"] = ["a", "b"][index / 5_000].into();
        case["name"] = format!("{table}/row-{index:04}").into();
        case["table"] = table.into();
        case["surfaces"]["check"]["assertions"][0]["asserts"] =
            format!("claim {index} {}", "x".repeat(900)).into();
        case
    };
    let mut last = report["cases"][0].clone();
    (last["suite"], last["name"]) = ("b".into(), "zebra".into());
    report["cases"] = (0..10_000).map(copy).chain([last]).collect::<Value>();
    scratch.write("all.json", report.to_string());
    scratch.gateproof(&["report", "all.json", "--html", "report.html"]).exits(1);
    assert!(scratch.read("report.html").len() < 10 << 20);
    scratch
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn red_cases_come_first_and_no_group_hides_a_match() {
    let scratch = long_run();
    let mut tab = Tab::open(&scratch, 1440);
    assert_eq!(tab.text(ROWS), "table-4/row-4321 | table-9/row-9321 | zebra");
    let headings =
        "1 red case in a | 1 red case in b | 4,999 green cases in a | 5,000 green cases in b";
    assert_eq!(tab.text("#view h2"), headings);

    tab.filter("row-");
    assert_eq!(tab.eval("document.querySelectorAll('[aria-expanded=false]').length"), 0);
    tab.click(".more", "Show more (9,801 cases)");
    assert_eq!(tab.eval(DRAWN), 399);
    tab.filter("321");
    assert_eq!(tab.eval(DRAWN), 20);
    assert_eq!(tab.text("#chips button:not([hidden])"), "all 20 | red 2 | fail 2 | pass 18");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn a_link_to_any_row_draws_few_and_shows_it_with_its_assertions() {
    let scratch = long_run();
    let mut tab = Tab::open(&scratch, 1440);
    for (name, asserts) in
        [("b/table-8/row-8999", "claim 8999 xx"), ("b/zebra", "the check has 1 failing finding")]
    {
        tab.visit_part(&format!("cell={name}: check"));
        assert!(tab.eval(DRAWN).as_u64().unwrap() <= 200);
        assert!(
            tab.is_in_view("[aria-current]")
                && tab.is_in_view("table:has([aria-current]) thead th"),
            "{name}"
        );
        assert!(tab.text(".assertions").contains(asserts), "{name}");
    }
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn back_returns_to_the_place_and_the_focus() {
    let scratch = long_run();
    let mut tab = Tab::open(&scratch, 1440);
    for width in [1440, 390] {
        tab.resize(width);
        tab.visit_part("q=");
        tab.click(".group button", "table-3");
        tab.click(".more", "Show more");
        tab.click(".row:nth-child(300) .badge", "pass");
        assert_eq!(tab.text(TITLE), "a/table-3/row-3295: check");
        tab.back();
        assert_eq!([tab.text(TITLE), tab.text(".row:has(:focus) th")], ["", "row-3295"]);
        assert!(tab.is_in_view(":focus"), "at {width}");
        // As with the keyboard, so that the list does not scroll to the filter first.
        tab.eval("document.querySelector('#chips .red').click()");
        tab.back();
        assert_eq!(tab.text(".row:has(:focus) th"), "row-3295");
        assert!(tab.is_in_view(":focus"), "at {width}");
    }
}
