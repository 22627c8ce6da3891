//! The HTML report, in a real browser.

mod chromium;
mod details;
mod long_runs;

use chromium::Tab;
use serde_json::json;

use crate::ci_formats::hostile;
use crate::support::{Scratch, check, fix};

const ROWS: &str = ".row th";
const TITLE: &str = "#panel h2";

/// Two long failures, one of them beside an xfail, two more xfails and a table.
fn sample() -> Scratch {
    let scratch = Scratch::new();
    let known = |issue| format!("failing: 2, xfail: {{reason: too keen, issue: '{issue}'}}");
    let long = |length| format!("cat $1 >/dev/null; seq {length} > $1; printf '%0300d' 0");
    let mixed =
        fix(&long(90), "after: x").replace("fix: {", "check: {failing: 2, xfail: blind}, fix: {");
    scratch.case("long", fix(&long(80), "after: x")).case("mixed", mixed);
    scratch.case("linked", check("", &known("https://example.com/1")));
    scratch.case("scripted", check("", &known("javascript:alert(1)")));
    scratch.case("space", fix("", r#"after: "one \nthe end\n""#));
    let rows: String = (0..12).map(|n| format!("  word {n}: {{source: a{n}}}\n")).collect();
    let table = format!("defaults: {{path: a.md, check: {{failing: 0}}}}\nrows:\n{rows}");
    scratch.write("cases/table/expect.yaml", table);
    scratch.run_with(&["--html", "report.html", "--json", "new.json"]).exits(1);
    scratch
}

/// Writes `old.json`, in which `long` passed against an older gate.
fn add_older(scratch: &Scratch) {
    scratch.case("long", fix("", "names: [the]")).run_with(&["--json", "old.json"]);
    scratch.write("old.json", scratch.read("old.json").replace("1.4.2", "1.3.0"));
}

fn open_cell(tab: &mut Tab, row: &str, status: &str) {
    tab.filter(row);
    tab.click(".row .badge", status);
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn the_text_of_gates_and_cases_stays_text() {
    let scratch = hostile();
    scratch.run_with(&["--html", "report.html"]);
    let mut tab = Tab::open(&scratch, 1440);
    assert_eq!(tab.text(ROWS), "broken | <b>|`x` | stale | fine | known");
    open_cell(&mut tab, "<b>", "fail");
    assert!(tab.text("#panel").contains("<script>document.title"));
    open_cell(&mut tab, "known", "expected-fail");
    assert!(tab.text("#panel").contains("Expected to fail: <i>a|b"));
    assert_eq!(tab.eval("document.querySelectorAll('b, i').length"), 0);
    assert_eq!(tab.eval("document.title"), "Gate conformance: gate 1.4.2");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn xfails_are_one_list_and_only_a_web_address_is_a_link() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 1440);
    let links = "[...panel.querySelectorAll('a')].map((link) => link.href)";
    open_cell(&mut tab, "linked", "expected-fail");
    assert_eq!(tab.eval(links), json!(["https://example.com/1"]));
    open_cell(&mut tab, "scripted", "expected-fail");
    assert_eq!(tab.eval(links), json!([]));
    assert!(tab.text("#panel").contains("javascript:alert(1)"));
    tab.filter(" ");
    tab.click("#chips button", "expected-fail");
    assert_eq!(tab.text(ROWS), "mixed | linked | scripted");
    tab.click("#tabs button", "Expected failures");
    assert_eq!(tab.text("#view .link"), "linked: check | mixed: check | scripted: check");
    assert!(tab.text("#view").contains("blind"));
    tab.click("#view .link", "mixed");
    assert_eq!(tab.text(TITLE), "mixed: check");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn the_address_holds_the_cell_and_the_filter() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 1440);
    let seen = |tab: &mut Tab| {
        let parts = [TITLE, "#chips [aria-pressed=true]", ROWS].map(|part| tab.text(part));
        format!("{}; {}", parts.join("; "), tab.eval("words.value"))
    };
    tab.click("#chips button", "red");
    open_cell(&mut tab, "spa", "fail");
    let expected = "space: fix; red 1; space; \"spa\"";
    assert_eq!(seen(&mut tab), expected);
    tab.reload();
    assert_eq!(seen(&mut tab), expected);
    tab.click("#tabs button", "Expected failures");
    assert_eq!(tab.text(ROWS), "");
    tab.back();
    assert_eq!(seen(&mut tab), expected);
    let address = tab.eval("location.href");
    tab.visit(address.as_str().unwrap());
    assert_eq!(seen(&mut tab), expected);
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn two_versions_leave_room_for_the_details_and_their_differences_are_marked() {
    let scratch = sample();
    add_older(&scratch);
    scratch.gateproof(&["report", "old.json", "new.json", "--html", "report.html"]).exits(1);
    let mut tab = Tab::open(&scratch, 1280);
    for width in [1280, 1130] {
        tab.resize(width);
        let panel = tab.eval("panel.clientWidth").as_u64().unwrap();
        assert!(panel > 450, "the panel is {panel} px of {width}");
        assert_eq!(tab.eval("document.documentElement.scrollWidth > innerWidth"), false);
    }
    assert_eq!(tab.text(".row:has(.mark) th"), "long");
    tab.click("#chips button", "between versions");
    assert_eq!(tab.text(ROWS), "long");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn what_differs_from_the_baseline_is_marked_filtered_and_listed() {
    let scratch = sample();
    add_older(&scratch);
    scratch.gateproof(&["report", "new.json", "--baseline", "old.json", "--html", "report.html"]);
    let mut tab = Tab::open(&scratch, 1440);
    assert_eq!(tab.text(".row:has(.mark) th"), "long");
    tab.click("#chips button", "since the baseline");
    open_cell(&mut tab, "o", "fail");
    assert_eq!(tab.text(ROWS), "long");
    tab.click("#chips button", "all");
    open_cell(&mut tab, "space", "fail");
    tab.click("#tabs button", "Since the baseline");
    tab.click("#view .link", "long, fix: fail, was pass");
    assert_eq!(tab.text(TITLE), "long: fix");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn a_cell_opens_at_its_top_and_a_trailing_space_is_visible() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 1440);
    assert_eq!(tab.eval("panel.scrollTop = 500; panel.scrollTop"), 500);
    open_cell(&mut tab, "mixed", "fail");
    tab.click(".row .badge.fail", "");
    assert_eq!(tab.eval("panel.scrollTop"), 0);
    open_cell(&mut tab, "space", "fail");
    assert_eq!(tab.text("#panel .removed").trim(), "-one·");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn the_focus_moves_to_the_panel_and_back_and_nothing_is_wider_than_the_window() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 1440);
    let too_wide =
        "[document.documentElement, panel].map((one) => one.scrollWidth > one.clientWidth)";
    for width in [1440, 390] {
        tab.resize(width);
        assert_eq!(tab.eval(too_wide), json!([false, false]), "at {width}");
        tab.eval("document.querySelector('.row .badge.fail').focus()");
        tab.press("Enter");
        assert_eq!(tab.eval("document.activeElement.id"), "panel");
        assert_eq!(tab.eval(too_wide), json!([false, false]), "at {width}");
        assert_eq!(
            tab.eval("panel.contains(document.elementFromPoint(innerWidth - 40, 400))"),
            true
        );
        tab.press("Escape");
        assert_eq!(tab.text(".row:has(:focus) th"), "long");
    }
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn the_filter_takes_words_in_any_order_and_counts_what_it_shows() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 1440);
    assert_eq!(tab.text(ROWS), "long | mixed | space | linked | scripted");
    tab.click(".group button", "table");
    assert!(tab.text(ROWS).contains("word 11"));
    for (words, rows, count) in [
        ("LONG ", "long", "Showing 1 of 17 cases."),
        ("11 table", "word 11", "Showing 1 of 17 cases."),
        ("nothing", "", "Showing 0 of 17 cases."),
    ] {
        tab.filter(words);
        assert_eq!([tab.text(ROWS), tab.text("#count")], [rows, count]);
    }
    assert_eq!(tab.text("#view"), "No case matches this filter.");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn escape_in_the_filter_ends_the_filter_and_close_opens_nothing_else() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 1440);
    open_cell(&mut tab, "space", "fail");
    tab.eval("words.focus()");
    tab.press("Escape");
    assert_eq!(tab.eval("words.value"), "");
    assert_eq!([tab.text("#count"), tab.text(TITLE)], ["Showing 17 of 17 cases.", "space: fix"]);
    tab.click("#close", "");
    assert_eq!([tab.text(TITLE), tab.text(".row:has(:focus) th")], ["", "space"]);
    tab.reload();
    assert_eq!(tab.text(TITLE), "");
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn a_link_to_a_cell_that_is_gone_says_so_and_offers_the_cases_others() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 1440);
    for (cell, others) in [("nobody: fix", ""), ("space: check", "space: fix")] {
        tab.visit_part(&format!("cell={cell}"));
        assert!(tab.text("#panel").contains(&format!("This report has no cell “{cell}”")));
        assert_eq!(tab.text("#panel .link"), others);
    }
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn an_agents_name_finds_its_column_and_a_phone_shows_all_four() {
    let scratch = Scratch::of("version: 1");
    let hooks = json!([{"hooks": [{"type": "command", "command": "echo no >&2; exit 2"}]}]);
    let case = crate::support::guarded(&hooks, "permission: deny");
    scratch.case("all", format!("agents: [claude-code, codex, gemini-cli, copilot-cli]\n{case}"));
    scratch.case("own", &case).run_with(&["--html", "report.html"]).exits(1);
    let mut tab = Tab::open(&scratch, 390);
    let off_screen =
        "[...document.querySelectorAll('.row .badge')].map((one) => one.getBoundingClientRect())
        .map((box) => box.right > innerWidth || box.bottom > innerHeight || box.height < 44)";
    assert_eq!(tab.eval(off_screen), json!([false, false, false, false, false]));
    for (agent, chips) in [("codex", "all 1 | red 1 | fail 1"), ("claude-code", "all 2 | pass 2")] {
        tab.filter(agent);
        assert_eq!(tab.text("#chips button:not([hidden])"), chips);
    }
    assert!(tab.text("#count").contains("once for each agent"));
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn on_a_phone_close_stays_in_view_and_every_button_fits_a_finger() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 390);
    tab.click(".row .badge", "fail");
    assert_eq!(tab.eval("panel.scrollTop = 900; panel.scrollTop"), 900);
    assert!(tab.is_in_view("#close"));
    let heights = "Math.min(...[...document.querySelectorAll('button')].map((one) => one.offsetHeight || 99))";
    assert_eq!(tab.eval(heights), 44);
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn on_a_phone_the_filters_fade_out_and_the_last_can_be_scrolled_clear() {
    let scratch = sample();
    let mut tab = Tab::open(&scratch, 390);
    assert_eq!(tab.eval("getComputedStyle(chips).maskImage.includes('32px')"), true);
    assert_eq!(tab.eval("chips.scrollLeft = 9999; chips.scrollLeft > 0"), true);
    let room = "chips.getBoundingClientRect().right - Math.max(
        ...[...chips.children].map((one) => one.getBoundingClientRect().right))";
    assert!(tab.eval(room).as_f64().unwrap() >= 31.0);
}

#[test]
#[ignore = "needs Chromium: make test-browser"]
fn an_evals_cell_opens_on_each_trials_transcript() {
    let scratch = Scratch::new();
    scratch.case(
        "a",
        "stages: [{agent: {prompt: 'sh: echo bad', trials: 2, output: {names: [good]}}}]",
    );
    let agent = format!("--agent={}/tests/stand-ins/agent", crate::support::ROOT);
    let mut command = scratch.command(&["eval", &agent, "--html", "report.html"]);
    command.env("ANTHROPIC_API_KEY", "made-up-for-a-stand-in").assert().code(1);
    let mut tab = Tab::open(&scratch, 1440);
    assert_eq!(tab.text("summary"), "Trial 1 fail | Trial 2 fail");
    tab.click("summary", "Trial 2");
    assert!(tab.text("details[open]").contains("[agent] bad"));
}
