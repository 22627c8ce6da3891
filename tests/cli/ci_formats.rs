//! JUnit, Markdown, annotations, shards, merging and baselines.

use crate::support::{Outcome, Scratch, quoted};

const PASSING: &str = "stages: [{files: [{path: doc.md, check: {failing: 1}}]}]";
const FAILING: &str = "stages: [{files: [{path: doc.md, check: {failing: 2}}]}]";

/// A suite with every status, and hostile text in names, reasons and output.
pub fn hostile() -> Scratch {
    let scratch = Scratch::new();
    let noise = r#"printf '<script>document.title="taken"</script>|```\n::error::x\n\033[31m\0]]>\357\277\276'"#;
    scratch.case(
        "<b>|`x`",
        format!(
            "env: {{ON_FIX: {}}}\nstages: [{{files: [{{path: doc.md, fix: {{after: other}}}}]}}]",
            quoted(noise)
        ),
    );
    scratch.case(
        "known",
        "stages: [{files: [{path: doc.md, check: {failing: 2, xfail: \"<i>a|b\\n@team\"}}]}]",
    );
    scratch.case("stale", "stages: [{files: [{path: doc.md, check: {failing: 1, xfail: old}}]}]");
    scratch
        .case("fine", format!("tags: [smoke]\n{PASSING}"))
        .case("broken", format!("env: {{ON_CHECK: exit 9}}\n{PASSING}"));
    scratch
}

#[test]
fn junit_has_a_test_for_each_covered_cell() {
    let scratch = hostile();
    scratch.run_with(&["--junit", "out.xml"]).exits(1);
    let text = scratch.read("out.xml");
    let xml = roxmltree::Document::parse(&text).unwrap();
    let tests = xml.descendants().filter(|node| node.has_tag_name("testcase"));
    let seen: Vec<_> = tests
        .map(|test| {
            (
                test.attribute("name").unwrap(),
                test.first_element_child().map(|child| child.tag_name().name()),
            )
        })
        .collect();
    let expected = [
        ("<b>|`x` fix", Some("failure")),
        ("broken check", Some("error")),
        ("fine check", None),
        ("known check", Some("skipped")),
        ("stale check", Some("failure")),
    ];
    assert_eq!(seen, expected);
    assert!(xml.descendants().any(|node| {
        node.attribute("message").is_some_and(|message| message.starts_with("<i>a|b"))
    }));
    assert!(
        xml.descendants().any(|node| node.text().is_some_and(|text| text.contains("\\u{0}]]>")))
    );
}

#[test]
fn markdown_keeps_text_as_text() {
    use pulldown_cmark::{Event, Options, Parser, Tag};
    let scratch = hostile();
    scratch.run_with(&["--markdown", "out.md"]);
    let text = scratch.read("out.md");
    let events: Vec<_> = Parser::new_ext(&text, Options::ENABLE_TABLES).collect();
    assert!(
        !events
            .iter()
            .any(|event| matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Code(_))),
        "{text}"
    );
    assert_eq!(
        events.iter().filter(|event| matches!(event, Event::Start(Tag::CodeBlock(_)))).count(),
        3
    );
    assert!(
        text.contains("| &lt;b&gt;\\|\\`x\\` | not covered | ❌ fail |") && !text.contains("@team"),
        "{text}"
    );
}

#[test]
fn markdown_stays_within_githubs_limit_and_keeps_the_red_rows() {
    let scratch = Scratch::new();
    let mut report = scratch.case("a", PASSING).case("z", FAILING).run().json;
    let copies = (0..4000).map(|index| {
        let mut case = report["cases"][usize::from(index >= 3700)].clone();
        case["name"] = format!("case-{index:04}").into();
        case
    });
    report["cases"] = copies.collect();
    scratch
        .write("big.json", report.to_string())
        .gateproof(&["report", "big.json", "--markdown", "out.md"])
        .exits(1);
    let text = scratch.read("out.md");
    assert!(
        text.len() <= 65_536
            && text.contains("| case-3999 |")
            && text.contains("more rows do not fit")
    );
}

#[test]
fn on_github_failures_are_annotations_and_the_summary_is_written() {
    let scratch = hostile();
    let mut command = scratch.write("summary.md", "earlier\n").command(&["run"]);
    command.env("GITHUB_ACTIONS", "true").env("GITHUB_STEP_SUMMARY", scratch.path("summary.md"));
    let outcome = Outcome::of(&mut command).says(&["::error file=cases/stale/expect.yaml,line=1,col=61,title=unexpected-pass%3A stale%2C check::"]);
    assert_eq!(outcome.text.lines().filter(|line| line.trim_start().starts_with("::")).count(), 4);
    assert!(scratch.read("summary.md").starts_with("earlier\n## Gate conformance"));
}

#[test]
fn three_shards_merged_are_one_run() {
    let scratch = hostile();
    let files = ["1.json", "2.json", "3.json"];
    let shards = || {
        (1..)
            .zip(files)
            .map(|(index, file)| {
                scratch.run_with(&["--shard", &format!("{index}/3"), "--json", file]).json
            })
            .collect::<Vec<_>>()
    };
    let before = shards();
    let merged =
        scratch.gateproof(&[&["report", "--format", "lines"], &files[..]].concat()).exits(1);
    assert_eq!(merged.stdout, scratch.gateproof(&["run", "--format", "lines"]).stdout);
    scratch.gateproof(&["report", "1.json", "3.json"]).exits(2).says(&["shard 2/3 is missing"]);
    scratch
        .gateproof(&["report", "1.json", "2.json", "3.json", "2.json"])
        .exits(2)
        .says(&["shard 2/3 is repeated"]);
    scratch.case("added", PASSING);
    let names = |shard: &serde_json::Value| {
        shard["cases"]
            .as_array()
            .unwrap()
            .iter()
            .map(|case| case["name"].clone())
            .filter(|name| name != "added")
            .collect::<Vec<_>>()
    };
    assert!(before.iter().map(names).eq(shards().iter().map(names)));
    assert_eq!(scratch.run_with(&["--shard", "1/100000"]).exits(0).json["summary"]["cases"], 0);
}

#[test]
fn versions_show_side_by_side() {
    let scratch = Scratch::new();
    scratch.case("a", PASSING).run_with(&["--json", "new.json"]);
    scratch.write(
        "old.json",
        scratch
            .read("new.json")
            .replace("1.4.2", "1.3.0")
            .replace("\"pass\"", "\"fail\"")
            .replace("\"fail\": 1,", ""),
    );
    scratch
        .gateproof(&["report", "old.json", "new.json"])
        .exits(1)
        .says(&["┆ gate 1.3.0 ┆ gate 1.4.2 │", "│ a    ┆ fail       ┆ pass       │"]);
    scratch
        .write("next.json", r#"{"schema": "gateproof.report/v2", "cases": []}"#)
        .gateproof(&["report", "next.json"])
        .exits(2)
        .says(&["gateproof.report/v2"]);
}

#[test]
fn a_baseline_lists_what_changed() {
    let scratch = Scratch::new();
    let with_context =
        "stages: [{files: [{path: doc.md, check: {failing: 1}, context: {names: [R1]}}]}]";
    for name in ["breaks", "excused", "goes"] {
        scratch.case(name, PASSING);
    }
    scratch.case("heals", FAILING).case("shrinks", with_context).run_with(&["--json", "old.json"]);
    scratch
        .gateproof(&["run", "--baseline", "old.json"])
        .says(&["Nothing differs from the baseline"]);
    std::fs::remove_dir_all(scratch.path("cases/goes")).unwrap();
    for name in ["heals", "shrinks", "comes"] {
        scratch.case(name, PASSING);
    }
    scratch.case("breaks", FAILING).case("excused", FAILING.replace("2}", "2, xfail: known}"));
    let sections = "\
Newly failing:\n  cases/breaks, check: fail, was pass
Newly expected to fail:\n  cases/excused, check: expected-fail, was pass
Newly passing:\n  cases/heals, check: pass, was fail
Lost coverage:\n  cases/shrinks, context: not covered, was pass
Cases that are gone:\n  cases/goes
New cases:\n  cases/comes\n";
    let outcome = scratch.run_with(&["--baseline", "old.json"]).exits(1).says(&[sections]);
    assert_eq!(outcome.json["since_baseline"]["lost_coverage"][0]["name"], "goes");
    scratch
        .gateproof(&["run", "--baseline", "old.json", "--filter", "heals"])
        .exits(0)
        .omits("gone");
}

#[test]
fn an_annotations_path_starts_at_the_repository_wherever_it_is_checked_out() {
    let scratch = Scratch::new();
    scratch.case("a", FAILING);
    std::fs::create_dir_all(scratch.path("checkout/.git")).unwrap();
    std::fs::create_dir(scratch.path("checkout/gate")).unwrap();
    std::fs::rename(scratch.path("cases"), scratch.path("checkout/gate/cases")).unwrap();
    for (folder, cases) in [("", "checkout/gate/cases"), ("checkout/gate", "cases")] {
        let mut command = scratch.command(&["run", cases]);
        command.current_dir(scratch.path(folder));
        command.env("GITHUB_ACTIONS", "true").env("GITHUB_WORKSPACE", scratch.path(""));
        Outcome::of(&mut command).says(&["::error file=gate/cases/a/expect.yaml,"]);
    }
}

#[test]
fn a_baseline_of_two_versions_holds_each_to_its_own_past() {
    let scratch = Scratch::new();
    for (version, case) in [("0.4", FAILING), ("0.17", PASSING), ("0.18", FAILING)] {
        scratch.case("a", case).run_with(&["--json", version]);
        scratch.write(version, scratch.read(version).replace("1.4.2", version));
    }
    scratch.gateproof(&["report", "0.4", "0.17", "--json", "both"]);
    let since =
        |files: &[&str]| scratch.gateproof(&[&["report", "--baseline=both"], files].concat());
    since(&["0.4", "0.17"]).says(&["Nothing differs"]);
    since(&["0.4", "0.18"])
        .says(&["Newly failing:\n  cases/a [gate 0.18], check: fail, was pass\n\n"]);
    since(&["0.17"]).says(&["Lost coverage:\n  cases/a [gate 0.4], check"]);
    scratch.case("a", format!("env: {{ON_CHECK: exit 9}}\n{PASSING}"));
    let outcome = scratch.run_with(&["--baseline", "0.18"]);
    outcome.says(&["Failing in another way:\n  cases/a, check: error, was fail"]);
}

#[test]
fn a_merge_that_fails_leaves_no_earlier_report_behind() {
    let scratch = Scratch::new();
    scratch.case("a", PASSING).run_with(&["--junit", "out.xml"]).exits(0);
    scratch.run_with(&["--shard", "1/2", "--json", "1.json"]);
    scratch.gateproof(&["report", "1.json", "--junit", "out.xml", "--json", "1.json"]).exits(2);
    assert_eq!(
        [scratch.read("out.xml").is_empty(), scratch.read("1.json").is_empty()],
        [true, false]
    );
}
