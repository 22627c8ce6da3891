//! A passed variable that looks like a secret is shown nowhere, and its mask changes no verdict.

use crate::support::{Outcome, ROOT, Scratch, check, fix, quoted, scripted};

const SECRET: &str = "hush-0123456789";

fn with_secret(scratch: &Scratch, args: &[&str]) -> Outcome {
    Outcome::of(scratch.command(args).env("API_TOKEN", SECRET).env("REGION", "far-north"))
}

fn suite() -> Scratch {
    Scratch::with("pass_env: [API_TOKEN, REGION]")
}

fn context(script: &str, keys: &str) -> String {
    scripted("CONTEXT", script, &format!("files: [{{path: doc.md, context: {{{keys}}}}}]"))
}

#[test]
fn it_is_in_no_format() {
    let scratch = suite();
    let finding = r#"cat doc.md >/dev/null; printf '{"findings":[{"rule":"R1","line":1,"quote":"one","fails":true,"message":"%s"}]}' $API_TOKEN"#;
    scratch
        .case("printed", check("echo $REGION $API_TOKEN >&2; exit 9", "failing: 0"))
        .case("found", check(finding, "failing: 0"))
        .case("written", fix("echo $API_TOKEN > doc.md; touch $API_TOKEN", "after: other"));
    let files = ["r.json", "r.xml", "r.md", "r.html"];
    let flags = "run -v --keep --json r.json --junit r.xml --markdown r.md --html r.html";
    let outcome = with_secret(&scratch, &Vec::from_iter(flags.split(' '))).exits(1);
    for text in files.map(|file| scratch.read(file)).iter().chain([&outcome.text]) {
        assert!(!text.contains(SECRET) && text.contains("API_TOKEN"), "{text}");
    }
    outcome.says(&["far-north <API_TOKEN>"]);
}

#[test]
fn a_quote_that_is_cut_from_a_file_is_masked() {
    let fields = "{line: $.line, column: $.from, end_line: $.line, end_column: $.to, quote: null, fails: $.fails}";
    let scratch = Scratch::of(&format!(
        "pass_env: [API_TOKEN]\ntarget: {{extends: {ROOT}/tests/stand-ins/gate.yaml, check: {{report: {{fields: {fields}}}}}}}"
    ));
    let finding = r#"echo '{"findings":[{"line":1,"from":1,"to":12,"fails":true}]}'; exit 1"#;
    let stage =
        "steps: [{sh: echo $API_TOKEN > doc.md}], files: [{path: doc.md, check: {failing: 0}}]";
    scratch.case("a", scripted("CHECK", finding, stage));
    with_secret(&scratch, &["run"]).exits(1).omits("hush-").says(&["quote: <API_TOKEN>"]);
}

#[test]
fn bless_writes_its_placeholder_and_the_case_then_passes() {
    let scratch = suite();
    scratch.case("a", fix("cat doc.md >/dev/null; echo key $API_TOKEN > doc.md", "after: other"));
    with_secret(&scratch, &["bless"]).exits(0).omits(SECRET);
    assert!(scratch.read("cases/a/expect.yaml").contains("key <API_TOKEN>"));
    with_secret(&scratch, &["run"]).exits(0);
}

#[test]
fn a_claim_is_judged_on_what_the_gate_really_printed() {
    let scratch = suite();
    let finding = r#"cat doc.md >/dev/null; printf '{"findings":[{"rule":"R1","line":1,"quote":"one","fails":true,"message":"%s"}]}' $API_TOKEN; exit 1"#;
    let writes = "cat doc.md >/dev/null; echo $API_TOKEN > doc.md";
    let rows = [
        (context("echo $API_TOKEN", "omits: [hush-]"), "context.omits=fail"),
        (context("echo $API_TOKEN", "omits: [<API_TOKEN>]"), "context.omits=fail"),
        (context("echo $API_TOKEN", "names: [hush-, <API_TOKEN>]"), ""),
        (fix(writes, "omits: [hush-]"), "fix.omits=fail"),
        (fix(writes, &format!("after: {}", quoted(&format!("{SECRET}\n")))), ""),
        (check(finding, "absent: [{message: hush-}]"), "check.absent=fail"),
        (check(finding, "report: [{message: <API_TOKEN>}]"), ""),
    ];
    for (index, (expect, _)) in rows.iter().enumerate() {
        scratch.case(&index.to_string(), expect);
    }
    let mut outcome = with_secret(&scratch, &["run", "--format", "json"]).omits(SECRET);
    for (index, (_, expected)) in rows.iter().enumerate() {
        outcome = outcome.has(&index.to_string(), expected);
    }
}
