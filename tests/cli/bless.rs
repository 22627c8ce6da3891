//! `bless` accepts outputs, refuses claims, and moves nothing else.

use std::os::unix::fs::PermissionsExt;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::support::{Scratch, check, fix, hook, prints, quoted};

const HEAD: &str = "stages:\n  - files:\n      - path: doc.md\n";

/// The block after blessing, and the exit code.
fn blessed(env: &str, block: &str, flags: &[&str]) -> (String, i32) {
    let (scratch, head) = (Scratch::new().lax(), format!("env: {{{env}}}\n{HEAD}"));
    let code = scratch
        .case("a", format!("{head}        {block}"))
        .gateproof(&[&["bless"], flags].concat())
        .code;
    (scratch.read("cases/a/expect.yaml").strip_prefix(&head).unwrap().trim_start().to_owned(), code)
}

#[test]
fn outputs_are_rewritten_and_stale_xfails_removed() {
    for (before, after) in [
        ("check: {failing: 3, report: [{rule: R1, line: 9, count: 2}]}\n", None),
        (
            "check: {failing: 3,  report: [{rule: R1, line: 9}]} # note\n",
            Some("check: {failing: 1,  report: [{rule: R1, line: 2}]} # note\n"),
        ),
        (
            "check: {report: [{rule: R1, count: 4}]}",
            Some("check: {report: [{rule: R1, count: 1}]}"),
        ),
        (
            "fix:\n          after: | # exact\n              old\n\n          exit: 0\n",
            Some(
                "fix:\n          after: | # exact\n              one\n              the end\n\n          exit: 0\n",
            ),
        ),
        (
            "fix:\n          after: >-\n            old",
            Some("fix:\n          after: |\n            one\n            the end\n"),
        ),
        ("fix: {after: old}", Some("fix: {after: \"one\\nthe end\\n\"}")),
        ("check: {xfail: old, failing: 1}", Some("check: {failing: 1}")),
        (
            "check:\n          xfail: >-\n            long\n            reason\n          failing: 1\n",
            Some("check:\n          failing: 1\n"),
        ),
        (
            "check:\n          failing: 1\n          xfail: old # see the tracker\n",
            Some("check:\n          failing: 1\n          # see the tracker\n"),
        ),
        (
            "check:\n          report:\n            - xfail: {reason: old}\n              rule: R1\n",
            Some("check:\n          report:\n            - rule: R1\n"),
        ),
    ] {
        let (text, code) = blessed("", before, &[]);
        assert_eq!(
            (text.as_str(), code),
            after.map_or(
                ("check: {failing: 1, report: [{rule: R1, line: 9, count: 2}]}\n", 1),
                |after| (after, 0)
            )
        );
    }
    assert_eq!(
        blessed("ON_FIX: 'true'", "fix:\n          xfail: old\n", &["--allow-blind"]),
        ("fix: {}\n".to_owned(), 0)
    );
}

#[test]
fn claims_errors_and_live_xfails_are_left_alone() {
    for (env, block, code) in [
        ("", "check: {absent: [{rule: R1}], report: [{rule: R2, line: 1}]}", 1),
        ("", "fix: {}", 1),
        ("ON_CHECK: touch x; ON_CHECK= gate check doc.md", "check: {failing: 1}", 1),
        ("ON_CHECK: exit 9", "check: {failing: 5}", 1),
        ("", "check: {failing: 5, xfail: live}", 0),
        ("", "check: {failing: 1, reporting: 5, xfail: half}", 1),
        ("", "check: {failing: &n 5, json: {$.score: *n}}", 1),
    ] {
        assert_eq!(blessed(env, block, &[]), (block.to_owned(), code));
    }
}

#[test]
fn a_blind_gate_needs_a_flag() {
    let blind = r#"ON_CHECK: 'echo {\"findings\":[]}', ON_FIX: 'true'"#;
    let block = "check: {failing: 1}\n        fix: {after: x}";
    assert_eq!(blessed(blind, block, &[]), (block.to_owned(), 1));
    assert_eq!(
        blessed(blind, block, &["--allow-blind"]),
        ("check: {failing: 0}\n        fix: {after: \"one\\nteh end\\n\"}".to_owned(), 0)
    );
}

#[test]
fn a_dry_run_shows_the_diff_and_writes_nothing() {
    let (scratch, text) = (Scratch::new(), format!("{HEAD}        check: {{failing: 3}}\n"));
    scratch
        .case("a", &text)
        .gateproof(&["bless", "--dry-run"])
        .exits(1)
        .says(&["+        check: {failing: 1}"]);
    assert_eq!(scratch.read("cases/a/expect.yaml"), text);
}

#[test]
fn after_file_equals_and_the_encoding_and_mode_of_a_file() {
    let utf16 = |version: &str| {
        let text = format!(
            "\u{feff}{HEAD}        fix: {{after_file: want}}\n    commands: [{{args: [version], stdout: {{equals: \"{version}\"}}}}]\n"
        );
        text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()
    };
    let scratch = Scratch::new();
    scratch
        .case("a", utf16("old"))
        .write("cases/a/want", "old")
        .chmod("cases/a/expect.yaml", 0o640)
        .gateproof(&["bless"])
        .exits(0);
    let file = scratch.path("cases/a/expect.yaml");
    assert_eq!(
        (std::fs::read(&file).unwrap(), file.metadata().unwrap().permissions().mode() & 0o777),
        (utf16("gate 1.4.2\\n"), 0o640)
    );
    assert_eq!(scratch.read("cases/a/want"), "one\nthe end\n");
}

#[test]
fn a_file_that_changed_meanwhile_is_left_alone() {
    let scratch = Scratch::new().with_writes();
    let script = format!(
        "echo '# mine' >> {}; ON_CHECK= gate check doc.md",
        scratch.path("cases/a/expect.yaml").display()
    );
    scratch.case(
        "a",
        format!("env: {{ON_CHECK: {}}}\n{HEAD}        check: {{failing: 3}}\n", quoted(&script)),
    );
    scratch.gateproof(&["bless"]).exits(1).says(&["changed while the case ran"]);
    assert!(scratch.read("cases/a/expect.yaml").ends_with("failing: 3}\n# mine\n"));
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn after_bless_the_case_passes_and_nothing_else_has_moved(
        fixed in "([a-c #:'\"\\\\é\\t-]{0,5}(\n|\r\n)?){0,4}",
        old in prop::sample::select(vec!["old", "'old'", "\"old\"", "|\n            old", ">-\n              old\n              text"]),
        line_end in prop::sample::select(vec!["\n", "\r\n"]),
    ) {
        let before = format!("# top\nenv: {{ON_FIX: cp fixed doc.md}}\n{HEAD}        fix:\n          after: ").replace('\n', line_end);
        let after = "\n\n          # why\n          exit: 0   # end\n".replace('\n', line_end);
        let scratch = Scratch::with("laws: {keeps_line_endings: false}");
        scratch.case("a", format!("{before}{}{after}", old.replace('\n', line_end))).write("cases/a/fixed", &fixed);
        scratch.gateproof(&["bless", "--allow-blind"]).exits(0);
        scratch.run().exits(0);
        let text = scratch.read("cases/a/expect.yaml");
        prop_assert!(text.starts_with(&before) && text.ends_with(&after), "{}", text);
        prop_assert_eq!(text.matches('\n').count(), text.matches(line_end).count());
    }
}

#[test]
fn an_emptied_file_and_a_silent_gate_need_allow_blind() {
    let silent = "cat doc.md >/dev/null; echo '{\"findings\":[]}'";
    for expect in [
        fix(": > \"$1\"", "after: other"),
        fix("echo > \"$1\"", "changes: {doc.md: {after: other}}"),
        check(silent, "failing: 0, xfail: a false alarm"),
        fix("cat doc.md >/dev/null", "xfail: it mangles the file"),
        hook("true", "blocks: false, xfail: it blocks too much"),
    ] {
        let scratch = Scratch::new();
        scratch.case("a", &expect).gateproof(&["bless"]).exits(1).says(&["--allow-blind"]);
        assert_eq!(scratch.read("cases/a/expect.yaml"), expect);
        scratch.gateproof(&["bless", "--allow-blind"]).exits(0);
    }
}

#[test]
fn a_file_that_is_shared_or_read_only_is_left_alone() {
    type Share = fn(&Scratch);
    let ways: [(Share, &str); 4] = [
        (|s| std::fs::hard_link(s.path("cases/a/want"), s.path("elsewhere")).unwrap(), "is shared"),
        (
            |s| {
                std::os::unix::fs::symlink(
                    "../a/want",
                    s.case("b", fix("", "after_file: want")).path("cases/b/want"),
                )
                .unwrap()
            },
            "is shared",
        ),
        (
            |s| {
                std::fs::rename(s.path("cases/a/want"), s.path("cases/want")).unwrap();
                std::os::unix::fs::symlink("../want", s.path("cases/a/want")).unwrap();
            },
            "is shared",
        ),
        (|s| _ = s.chmod("cases/a/want", 0o444), "is read-only"),
    ];
    for (share, says) in ways {
        let scratch = Scratch::new();
        share(scratch.case("a", fix("", "after_file: want")).write("cases/a/want", "old"));
        scratch.gateproof(&["bless", "cases/a"]).exits(1).says(&[says]);
        assert_eq!(scratch.read("cases/a/want"), "old");
    }
}

#[test]
fn many_findings_that_moved_are_told_apart_by_their_messages() {
    let finding = |n| {
        format!(r#"{{"rule":"R","line":{},"quote":"","message":"typo {n}!","fails":true}}"#, n + 1)
    };
    let entries = |shift| {
        (1..=40)
            .map(|n| format!("{{message: '{n}!', line: {}}}", n + shift))
            .skip(9)
            .collect::<Vec<_>>()
            .join(", ")
    };
    let output =
        format!(r#"{{"findings":[{}]}}"#, (1..=40).map(finding).collect::<Vec<_>>().join(","));
    let case = |shift| prints(&output, &format!("report: [{}]", entries(shift)));
    let scratch = Scratch::new();
    scratch.case("a", case(0)).gateproof(&["bless"]).exits(0);
    assert_eq!(scratch.read("cases/a/expect.yaml"), case(1));
}

#[test]
fn an_interrupted_bless_says_which_rows_it_wrote() {
    let scratch = Scratch::new();
    let rows = "defaults: {path: doc.md}\nrows:
  done: {check: {failing: 3}}
  stops: {steps: [{sh: kill -INT $PPID; sleep 600}], check: {failing: 3}}
  waits: {check: {failing: 3}}";
    scratch
        .case("t", rows)
        .gateproof(&["bless", "-j1"])
        .exits(130)
        .says(&["interrupted, with 1 case not run; blessed: t/done\n"]);
    assert_eq!(scratch.read("cases/t/expect.yaml"), rows.replacen("failing: 3", "failing: 1", 1));
}
