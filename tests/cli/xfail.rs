//! Expected failures are strict, and never excuse an error.

use crate::support::{Scratch, table};

fn on_doc(env: &str, block: &str) -> String {
    format!(
        "env: {{{env}}}\ntimeout: 2s\nstages:\n  - files:\n      - path: doc.md\n        {block}\n"
    )
}

#[test]
fn each_covered_assertion_must_fail() {
    let idle = "ON_FIX: 'true'";
    table(
        &Scratch::new().lax(),
        &[
            (
                on_doc("", "check: {report: [{rule: R9, xfail: later}]}"),
                "check.report=expected-fail",
                "",
            ),
            (
                on_doc("", "check: {report: [{rule: R1, xfail: later}, {quote: teh}]}"),
                "check.report=expected-fail",
                "",
            ),
            (
                on_doc("", "check: {absent: [{rule: R9, xfail: later}]}"),
                "check.absent=unexpected-pass",
                "remove the xfail at cases/row2/expect.yaml:6",
            ),
            (
                on_doc("", "check: {failing: 1, reporting: 1, xfail: later}"),
                "check.failing=unexpected-pass check.reporting=expected-fail",
                "",
            ),
            (
                on_doc(
                    "",
                    "check: {failing: 1, reporting: 1, xfail: {reason: later, only: [reporting]}}",
                ),
                "check.reporting=expected-fail",
                "",
            ),
            (on_doc("", "fix: {xfail: it rewrites}"), "fix.after=expected-fail", ""),
            (
                on_doc(idle, "fix: {after: x, unchanged: [doc.md], xfail: idle}"),
                "fix.after=expected-fail",
                "",
            ),
            (
                on_doc("ON_FIX: touch x", "fix: {after: x, xfail: idle}"),
                "fix.after=expected-fail fix.confined=fail",
                "",
            ),
            (
                on_doc("ON_FIX: touch x", "fix: {xfail: {reason: litter, only: [confined]}}"),
                "fix.confined=expected-fail",
                "",
            ),
        ],
    );
}

#[test]
fn an_error_satisfies_no_xfail() {
    let missing = "check: {report: [{rule: R9}], xfail: later}";
    let rows = ["echo {}", "kill -SEGV $$", "sleep 600"]
        .map(|script| (on_doc(&format!("ON_CHECK: '{script}'"), missing), "check=error", ""));
    table(&Scratch::new(), &rows);
}

#[test]
fn versions_decide_whether_an_xfail_applies() {
    let until = |versions: &str| {
        on_doc(
            "",
            &format!("check: {{failing: 0, xfail: {{reason: old, versions: '{versions}'}}}}"),
        )
    };
    table(
        &Scratch::new(),
        &[
            (until("<1.5"), "check.failing=expected-fail", ""),
            (until("1.4"), "check.failing=expected-fail", ""),
            (until("1.3"), "check.failing=fail", ""),
        ],
    );
    table(
        &Scratch::with("env: {ON_VERSION: echo unknown}"),
        &[(until("<1.5"), "check=error", "version is needed")],
    );
}

#[test]
fn only_an_expected_failure_keeps_the_run_green() {
    Scratch::new().case("a", on_doc("", "check: {failing: 0, xfail: later}")).run().exits(0);
    Scratch::new().case("a", on_doc("", "check: {failing: 1, xfail: later}")).run().exits(1);
}
