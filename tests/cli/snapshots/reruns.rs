//! Cases that run more than once, and what is kept of a run.

use super::{assert_every_format, assert_session};
use crate::support::suite;

fn fixing(script: &str, xfail: &str) -> String {
    let fix = format!("{{after: \"one\\nthe end\\n\", {xfail}}}");
    format!(
        "vary: [crlf, executable]\nenv: {{ON_FIX: {script:?}}}\n\
         stages: [{{files: [{{path: doc.md, fix: {fix}}}]}}]"
    )
}

const EATS_CR: &str = r"printf 'one\nthe end\n' > doc.md";

#[test]
fn variations() {
    let scratch = suite(&[
        ("eats", &fixing(EATS_CR, "")),
        ("breaks", &fixing("test ! -x doc.md || exit 7; ON_FIX= gate fix doc.md", "")),
        ("tied", &fixing(EATS_CR, "xfail: {reason: it eats CR, vary: [crlf, executable]}")),
        ("known", &fixing("true", "xfail: it does nothing")),
    ])
    .lax();
    assert_every_format("variations", &scratch, &["run", "--vary"]);
}

#[test]
fn repeats() {
    let scratch = suite(&[("steady", &fixing(EATS_CR, ""))]).lax().with_writes();
    for (name, later) in [("fails-later", "true"), ("breaks-later", "exit 7")] {
        let once = scratch.path(name).display().to_string();
        let script = format!("test -e ~/own || mkdir '{once}' 2>&- || {{ {later}; exit; }}");
        let script = format!("{script}; touch ~/own; {EATS_CR}");
        scratch.case(name, fixing(&script, "")).chmod(&format!("cases/{name}/doc.md"), 0o644);
    }
    assert_every_format("repeats", &scratch, &["run", "--repeat", "3"]);
}

#[test]
fn kept_workspaces_and_baselines() {
    let scratch = suite(&[("a", &fixing(EATS_CR, "")), ("b", &fixing("true", ""))]).lax();
    let lines = ["run -j1 -v --json old.json", "run --vary --keep --baseline old.json"];
    assert_session("keep", &scratch, &lines, &[]);
}
