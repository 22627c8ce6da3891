//! A run with many cases, or with much to say, can still be read.

use crate::support::{Scratch, check, fix, quoted};

const PASSING: &str = "stages: [{files: [{path: doc.md, check: {failing: 1}}]}]";

/// A table of `green` rows that pass, and then these rows.
fn rows(green: usize, more: &str) -> String {
    let rows: String =
        (0..green).map(|n| format!("  fine{n}: {{source: \"a{n}\\n\"}}\n")).collect();
    format!("defaults: {{path: a.md, check: {{failing: 0}}}}\nrows:\n{rows}{more}")
}

#[test]
fn a_tables_green_rows_fold_into_one_line_and_its_red_rows_stay() {
    let scratch = Scratch::new();
    let more = "  known: {source: teh, xfail: later}\n  wrong: {source: teh}\n";
    scratch.write("cases/words/expect.yaml", rows(5, more)).case("alone", PASSING);
    scratch
        .gateproof(&["run", "--markdown", "short.md"])
        .says(&["words (6 green rows) ┆ 5 pass, 1 expected-fail", "│ words/wrong ", "│ alone "])
        .omits("fine0");
    let all = scratch.gateproof(&["run", "-v", "--markdown", "long.md"]);
    all.says(&["│ words/fine0 ", "│ words/known "]).omits("green rows");
    let [short, long] = ["short.md", "long.md"].map(|file| scratch.read(file));
    assert!(short.contains("6 green rows") && !short.contains("fine0"), "{short}");
    assert!(long.contains("fine0"), "{long}");
    let lines = scratch.gateproof(&["run", "--format", "lines"]).stdout;
    assert_eq!(lines.lines().filter(|line| line.contains("words/fine0")).count(), 4, "{lines}");
}

#[test]
fn each_suite_shows_the_columns_that_it_uses() {
    let scratch = Scratch::new();
    scratch.case("a", PASSING).write("other/gateproof.yaml", scratch.read("cases/gateproof.yaml"));
    scratch.write("other/b/doc.md", "teh").write("other/b/expect.yaml", fix("", "names: [the]"));
    let outcome = scratch.gateproof(&["run", "cases", "other"]).exits(0);
    outcome.says(&["│ cases ┆ check │", "│ other ┆ fix  │"]).omits("not covered");
}

#[test]
fn a_failed_check_shows_the_findings_that_were_read_and_little_of_the_raw_report() {
    let finding = r#"{"rule": "R7", "line": 1, "quote": "one", "fails": true}"#;
    let script =
        format!(r#"cat $1 >/dev/null; printf '{{"findings": [{finding}], "pad": "%050000d"}}' 0"#);
    let outcome = Scratch::new().case("a", check(&script, "failing: 0")).gateproof(&["run"]);
    assert!(outcome.text.len() < 4_000, "{}", outcome.text);
    outcome.says(&["findings:\n   │ {rule: R7, line: 1", "bytes are cut here; -v shows more"]);
}

#[test]
fn failures_with_one_cause_are_shown_once() {
    let scratch = Scratch::new();
    for name in ["a", "b", "c"] {
        scratch.case(name, check("echo no licence >&2; exit 9", "failing: 0"));
    }
    scratch.case("d", check("echo no disk >&2; exit 9", "failing: 0"));
    let outcome = scratch.gateproof(&["run"]).exits(1);
    assert_eq!(outcome.text.matches("│ no licence").count(), 1, "{}", outcome.text);
    outcome.says(&["the same in 2 more cases:\n     b (cases/b/expect.yaml:2)", "│ no disk"]);
}

#[test]
fn a_case_that_does_not_compile_is_one_error() {
    let scratch = Scratch::new();
    scratch.case("a", "stagez: []").case("b", fix("", "names: [the], failing: 0"));
    let outcome = scratch.gateproof(&["run", "--junit", "out.xml"]).exits(2);
    assert_eq!(outcome.stdout.matches("error (not run)").count(), 1, "{}", outcome.text);
    assert_eq!(scratch.read("out.xml").matches("<error ").count(), 1);
}

#[test]
fn no_format_grows_past_10_mib_and_each_says_what_it_cut() {
    let scratch = Scratch::new();
    for index in 0..300 {
        let flood =
            format!("yes '<{index}> & \"more\" of it' | head -c 300000 | tee /dev/stderr; exit 9");
        scratch.case(&format!("c{index}"), check(&flood, "failing: 0"));
    }
    let files = ["out.xml", "out.html", "out.md"];
    let outcome = scratch.gateproof(&[
        "run",
        "--junit",
        files[0],
        "--html",
        files[1],
        "--markdown",
        files[2],
    ]);
    let texts = files.map(|file| scratch.read(file));
    for text in texts.iter().chain([&outcome.text]) {
        assert!(text.len() < 10 << 20, "{} bytes of {}", text.len(), &text[..100]);
        assert!(text.contains("c299") && text.contains("bytes are cut here"), "{}", &text[..100]);
    }
}

#[test]
fn no_text_starts_a_command_of_a_ci_runner_and_the_repeat_line_still_repeats() {
    let orders =
        "##vso[task.complete]\n::error::x\n ::stop-commands::y\n##teamcity[message]\n##[error]z";
    let scratch = Scratch::new();
    let script = format!("printf %s '{orders}'; exit 9");
    let name = "::a ##vso[b] ##teamcity[c]";
    scratch
        .case(name, format!("description: {}\n{}", quoted(orders), check(&script, "failing: 0")));
    scratch.case("known", check("", &format!("failing: 7, xfail: {}", quoted(orders))));
    scratch.case("invalid", format!("{}: 1", quoted(orders)));
    for format in ["table", "lines", "json"] {
        let outcome = scratch.gateproof(&["run", "-v", "--keep", "--format", format]);
        for line in outcome.text.lines().chain(outcome.stdout.lines()) {
            let has_order =
                ["##vso[", "##teamcity[", "##["].iter().any(|order| line.contains(order));
            assert!(!has_order && !line.trim_start().starts_with("::"), "{format}: {line}");
        }
    }
    assert!(scratch.gateproof(&["run", "--format", "json"]).case(name).is_object());
    let text = scratch.gateproof(&["run", "--keep"]).stdout;
    let (_, rest) = text.split_once("= repeat it with:\n").unwrap();
    let (repeat, _) = rest.split_once("   = rerun:").unwrap();
    let output = std::process::Command::new("sh").args(["-c", repeat]).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), orders, "{repeat}");
}
