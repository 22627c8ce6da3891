//! The laws that compare something before a fix and after it.

use crate::support::{Scratch, fix, table};

/// The fixture is "one\nteh end\n", so `teh end` is a comment here, unless it is in quotes.
const COMMENTS: &str = r#"comments: '"[^"]*"|(?<comment>teh.*)'"#;

fn writes(text: &str, keys: &str) -> String {
    fix(&format!("cat $1 >/dev/null; printf '{text}' > $1"), &format!("may_change: true, {keys}"))
}

#[test]
fn a_comment_may_move_or_be_respaced_but_not_be_lost() {
    let keeps = |text| writes(text, "keeps_comments: true");
    table(
        &Scratch::extending(COMMENTS),
        &[
            (keeps(r"teh   end \ntwo"), "", ""),
            (keeps("one"), "fix.keeps_comments=fail", "the comment \"teh end\" is lost"),
            (keeps("teh"), "fix.keeps_comments=fail", ""),
            (keeps(r#""teh end""#), "fix.keeps_comments=fail", ""),
            (writes("one", "keeps_comments: false"), "", ""),
            (writes("one", "converges: true"), "", ""),
        ],
    );
    Scratch::new().case("a", keeps("x")).run().exits(2).says(&["does not say what a comment is"]);
}

#[test]
fn a_fix_adds_no_finding_of_the_named_rules() {
    table(
        &Scratch::new(),
        &[
            (writes("teh", "adds_none: [R1]"), "", ""),
            (writes(r"teh\nteh", "adds_none: [R1]"), "fix.adds_none=fail", "`R1` go from 1 to 2"),
            (
                writes(r"teh\nteh", "adds_none: [R1], xfail: {reason: known, only: [adds_none]}"),
                "fix.adds_none=expected-fail",
                "",
            ),
        ],
    );
}

#[test]
fn a_command_prints_the_same_before_and_after() {
    table(
        &Scratch::new(),
        &[
            (writes(r"a\nb\n", "preserves: [wc, -l]"), "", ""),
            (
                writes(r"a\n", "preserves: [wc, -l, $path]"),
                "fix.preserves=fail",
                "was \"2 doc.md\", and is now \"1 doc.md\"",
            ),
            (
                writes("a", "preserves: [grep, -c, teh]"),
                "fix.preserves=fail",
                "after the fix, the command exited 1",
            ),
            (
                writes("a", "preserves: ['false']"),
                "fix=error",
                "before the fix, the command exited 1",
            ),
            (writes("a", "preserves: [sh, -c, 'cat >made']"), "", ""),
            (writes("a", "preserves: [echo, $path]"), "fix=error", "never read `doc.md`"),
            (
                writes("a", "preserves: [sh, -c, 'cat - gone >/dev/null | sort']"),
                "fix=error",
                "printed only a complaint",
            ),
        ],
    );
}

#[test]
fn may_change_alone_asserts_the_laws() {
    table(
        &Scratch::new(),
        &[
            (writes("a", ""), "", ""),
            (fix("echo more >> $1", "may_change: true"), "fix.converges=fail", ""),
        ],
    );
}
