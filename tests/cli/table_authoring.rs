//! `bless` and `new` on tables.

use crate::support::{Outcome, Scratch};
use crate::tables::TYPOS;

const FILE: &str = "cases/t/expect.yaml";
const EXACT: &str = "defaults: {path: a.md, check: {exact: true}}\nrows:\n";

/// Blessing `before` with `flags` gives `after`, and leaves nothing failing.
fn blesses(flags: &[&str], before: &str, after: &str) {
    let scratch = Scratch::new();
    scratch.case("t", before).gateproof(&[&["bless"], flags].concat()).exits(0);
    assert_eq!(scratch.read(FILE), after);
}

fn refuses(flags: &[&str], table: &str, why: &str) {
    let scratch = Scratch::new();
    scratch.case("t", table).gateproof(&[&["bless"], flags].concat()).exits(1).says(&[why]);
    assert_eq!(scratch.read(FILE), table);
}

#[test]
fn every_row_is_blessed_in_one_rewrite() {
    let table = |count, line, after| {
        format!(
            "defaults: {{path: a.md}}\nrows:\n  a: {{source: \"teh\\n\", check: {{failing: {count}}}}} # kept\n  b:\n    source: \"\\nteh\\n\"\n    check: {{report: [{{rule: R1, line: {line}}}]}}\n    fix: {{after: \"{after}\"}}\n"
        )
    };
    blesses(&[], &table(3, 9, "x"), &table(1, 2, "\\nthe\\n"));
}

#[test]
fn what_all_rows_share_is_not_blessed_for_one() {
    refuses(&["--findings"], TYPOS, "other rows share it");
    let listed = "defaults: {path: a.md, check: {exact: true, report: [{rule: R1}]}}\nrows: {a: {source: \"teh\\nteh\\n\"}}\n";
    refuses(&["--findings"], listed, "other rows share it");
}

#[test]
fn a_new_wording_is_taken_on_request() {
    let table = |first: &str, line| {
        format!(
            "{EXACT}  a: {{source: \"teh\\n\", check: {{report: [{{message: {first}}}]}}}}\n  b: {{source: \"\\nteh\\n\", check: {{report: [{{rule: R1, line: {line}, message: '{first}'}}]}}}}\n  c: {{source: \"teh\\nteh\\n\", check: {{report: [{{rule: R1, message: {first}, count: 2}}]}}}}\n"
        )
    };
    refuses(&[], &table("misspelt", 1), "pass --messages");
    blesses(&["--messages"], &table("misspelt", 1), &table("a typo", 2));
    let other_rule =
        format!("{EXACT}  a: {{source: teh, check: {{report: [{{rule: R2, message: x}}]}}}}\n");
    refuses(&["--messages"], &other_rule, "--findings");
}

#[test]
fn findings_that_came_or_went_are_taken_on_request() {
    const NEW: &str = "{rule: R1, line: 1, quote: teh, fails: true}";
    let row = |rest: &str| {
        format!("{EXACT}  a:\n    source: \"teh\\nteh\\n\"\n{rest}  z: {{source: x}}\n")
    };
    let second = NEW.replace("line: 1", "line: 2");
    for (before, after) in [
        (String::new(), format!("    check:\n      report:\n        - {NEW}\n        - {second}\n")),
        ("    check: {failing: 2}\n".into(), format!("    check: {{failing: 2, report: [{NEW}, {second}]}}\n")),
        (
            "    check: {report: [{rule: R7}, {line: 2}, {rule: R8}, {rule: R9}]}\n".into(),
            format!("    check: {{report: [{{line: 2}}, {NEW}]}}\n"),
        ),
        (
            "    check:\n      report:\n      - rule: R9 # gone\n        line: 1\n      # stays\n      - line: 2\n      failing: 2\n".into(),
            format!("    check:\n      report:\n      # stays\n      - line: 2\n      - {NEW}\n      failing: 2\n"),
        ),
    ] {
        refuses(&[], &row(&before), "--findings");
        blesses(&["--findings"], &row(&before), &row(&after));
        blesses(&["--findings"], &row(&before).replace('\n', "\r\n"), &row(&after).replace('\n', "\r\n"));
    }
}

#[test]
fn the_last_finding_goes_only_with_leave_to_be_blind() {
    let row =
        |report: &str| format!("{EXACT}  a:\n    source: x\n    check:\n      report:{report}\n");
    let before = row("\n        - rule: R1");
    refuses(&["--findings"], &before, "--allow-blind");
    blesses(&["--findings", "--allow-blind"], &before, &row(" []"));
}

#[test]
fn markers_are_never_blessed() {
    let table = "defaults: {path: a.md, check: {markers: '<(?<rule>R\\d)>'}}\nrows: {a: {source: \"<R1>\\nteh\\n\"}}\n";
    refuses(&["--findings", "--allow-blind"], table, "does not change this key");
}

#[test]
fn a_rows_xfail_is_that_of_its_one_block() {
    let row = |keys: &str| format!("{EXACT}  a:\n    source: teh\n{keys}");
    let scratch = Scratch::new();
    scratch.case("t", row("    xfail: not yet\n")).run().exits(0).says(&["1 expected-fail"]);
    scratch.case("t", row("    xfail: not yet\n    fix: {}\n")).run().says(&["which block"]);
    let mended = "    check: {report: [{rule: R1}]}\n";
    blesses(&[], &row(&format!("    xfail: not yet\n{mended}")), &row(mended));
}

fn piped(scratch: &Scratch, input: &str, args: &[&str]) -> Outcome {
    Outcome::of(scratch.command(args).write_stdin(input))
}

#[test]
fn new_adds_a_row_from_a_file_or_from_standard_input() {
    let before = format!("{EXACT}  old:\n    source: |+\n      x\n\n# the end\n");
    let scratch = Scratch::new();
    scratch.case("t", &before).write("in.md", "teh\n").write(".rc", "x\n");
    scratch
        .gateproof(&["new", "t/from a file", "in.md", ".rc"])
        .exits(0)
        .says(&["Added t/from a file."]);
    piped(&scratch, "fine\r\n", &["new", "t/piped", "-", "--path", "b.txt"]).exits(0);
    let added = "  from a file:
    source: |
      teh
    project:
      .rc: |
        x
    check:
      failing: 1
      reporting: 0
      report:
        - {rule: R1, line: 1, quote: teh, fails: true}
    fix:
      after: |
        the
  piped:
    path: b.txt
    source: \"fine\\r\\n\"
    check:
      failing: 0
      reporting: 0
    fix: {}
";
    assert_eq!(scratch.read(FILE), before.replace("# the end", &format!("{added}# the end")));
    scratch.run().exits(0).has("t/old", "").has("t/piped", "");
    scratch.gateproof(&["new", "t/old", "in.md"]).exits(2).says(&["has a row `old` already"]);
}

#[test]
fn new_makes_a_table_or_says_why_not() {
    let scratch = Scratch::new();
    scratch.write("in.md", "teh\n").write("bad.md", b"\xff").case("files", "each: '*.md'");
    piped(&scratch, "teh", &["new", "t/a", "-"]).exits(2).says(&["--path"]);
    assert!(!scratch.path("cases/t").exists());
    scratch.gateproof(&["new", "a", "in.md", "--row"]).exits(2).says(&["a row needs a table"]);
    scratch.gateproof(&["new", "files/a", "in.md"]).exits(2).says(&["its rows are files"]);
    scratch.gateproof(&["new", "t/a", "bad.md", "--row"]).exits(2).says(&["UTF-8"]);
    scratch.gateproof(&["new", "t/a", "in.md", "--row"]).exits(0);
    scratch.run().has("t/a", "");
}

#[test]
fn new_lists_a_command_under_the_ruling_that_it_gets() {
    let scratch = Scratch::new();
    let script = "! grep -q force || { echo no >&2; exit 2; }";
    let plugin = serde_json::json!({"hooks": {"PreToolUse": [{"matcher": "Bash", "hooks": [{"type": "command", "command": script}]}]}});
    scratch
        .write("cases/gateproof.yaml", "plugin: ../plugin\n")
        .write("plugin/hooks/hooks.json", plugin.to_string());
    for command in ["git push --force", "ls", "echo 'a: b' # force"] {
        scratch.gateproof(&["new", "t", "--command", command]).exits(0);
    }
    let lists = "guard:\n  deny:\n    - git push --force\n    - \"echo 'a: b' # force\"\n  none:\n    - ls\n";
    assert!(scratch.read(FILE).ends_with(lists), "{}", scratch.read(FILE));
    scratch.gateproof(&["new", "t", "--command", "ls"]).exits(2).says(&["already"]);
}

#[test]
fn a_new_row_overrules_the_defaults_that_do_not_fit_it() {
    let scratch = Scratch::new();
    let defaults = "{path: a.md, check: {report: [{rule: R1}]}, fix: {after: \"the\\n\"}}";
    scratch.case("t", format!("defaults: {defaults}\nrows:\n  a: {{source: \"teh\\n\"}}\n"));
    piped(&scratch, "fine\n", &["new", "t/b", "-"]).exits(0);
}
