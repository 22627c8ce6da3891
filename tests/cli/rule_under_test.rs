//! `rule`, `ruleset` and `native`, on a stand-in for a tool.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{ROOT, Scratch, quoted};

/// Its rules are the files of the ruleset, and its reader prints `tests.jsonl`.
const PROFILE: &str = "ruleset: {wrapper: [env], rules: {command: [ls, $path], list: {format: regex, pattern: '(?<id>\\w+)\\.rule', names: [$.id]}}}, \
    native: {read: [cat, $dir/../tests.jsonl]}";

fn suite(keys: &str) -> Scratch {
    let scratch = Scratch::of(&format!(
        "target: {{extends: {ROOT}/tests/stand-ins/gate.yaml, {PROFILE}}}\n{keys}"
    ));
    scratch.write("rules/R1.rule", "").write("rules/R2.rule", "");
    scratch
}

/// A test on each line of `tests/a.txt`, from the second on.
fn native(tests: &[Value], keys: &str) -> Scratch {
    let scratch = suite("");
    let line = |(line, test): (usize, &Value)| {
        let mut test = test.clone();
        let own =
            json!({"file": scratch.path("tests/a.txt"), "line": line, "name": format!("t{line}")});
        test.as_object_mut().unwrap().extend(own.as_object().unwrap().clone());
        format!("{test}\n")
    };
    scratch.write("tests.jsonl", String::from_iter((2..).zip(tests).map(line)));
    scratch.write("tests/a.txt", "\u{feff}head\r\n  first\r\n  second\r\n  third\r\n");
    scratch.write("cases/t/expect.yaml", format!("native: ../../tests/*.txt\n{keys}"));
    scratch
}

fn clean(source: &str) -> Value {
    json!({"row": {"path": "doc.md", "source": source, "check": {"failing": 0}}})
}

#[test]
fn a_native_row_fails_at_its_own_line_and_is_never_rewritten() {
    let scratch = native(&[clean("the"), clean("teh")], "");
    scratch
        .run()
        .exits(1)
        .has("t/a.txt/t2", "")
        .has("t/a.txt/t3", "check.failing=fail")
        .says(&["--> tests/a.txt:3:3"]);
    scratch.gateproof(&["run", "cases/t/a.txt/t2"]).exits(0).says(&["1 case: 1 pass"]);
    scratch.gateproof(&["run", "cases/t/a.txt"]).exits(1).says(&["2 cases"]);
    let before = scratch.read("tests/a.txt");
    scratch.gateproof(&["bless"]).exits(1).says(&["it is the tool's own test"]);
    assert_eq!(scratch.read("tests/a.txt"), before);
}

#[test]
fn a_test_that_cannot_be_carried_over_is_an_error_until_it_is_left_out() {
    let tests = [clean("teh"), json!({"error": "it is odd"}), json!({"skipped": true})];
    native(&tests, "").run().exits(2).says(&[
        "cannot be carried over: it is odd",
        "1 native test did not run",
        "2 cases",
    ]);
    let settled = "rows: {a.txt/t2: {xfail: known}, a.txt/t3: null, a.txt/t4: null}";
    native(&tests, settled)
        .run()
        .exits(0)
        .has("t/a.txt/t2", "check.failing=expected-fail")
        .omits("did not run");
    let replacing = native(&tests, &settled.replace("xfail: known", "check: {failing: 1}"));
    replacing.run().exits(2).says(&["would replace what the test itself says"]);
    native(&tests, "rows: {a.txt/t9: null}")
        .run()
        .exits(2)
        .says(&["`native` makes no row of this name"]);
}

#[test]
fn an_entry_under_rows_adds_to_the_tests_own() {
    let test = |quote: &str| json!({"row": {"path": "doc.md", "source": "teh", "check": {"report": [{"quote": quote}]}}});
    let rows = "rows: {a.txt/t2: &more {check: {report: [{line: 1}]}}, a.txt/t3: *more, a.txt/t4: {check: {report: [{line: 2}]}}}";
    native(&[test("teh"), test("other"), test("teh")], rows)
        .run()
        .has("t/a.txt/t2", "")
        .has("t/a.txt/t3", "check.report=fail")
        .has("t/a.txt/t4", "check.report=fail");
}

#[test]
fn a_table_whose_tests_are_not_all_read_is_an_error() {
    let with_reader = |script: &str, says| {
        let scratch = native(&[clean("the")], "");
        let reader = format!("sh, -c, {}, $dir", quoted(&format!("cat \"$0\"; {script}")));
        scratch.write(
            "cases/gateproof.yaml",
            scratch.read("cases/gateproof.yaml").replace("cat, $dir", &reader) + "timeout: 1s",
        );
        scratch.run().exits(2).says(&["the tests cannot be read", says]);
        assert_eq!(scratch.read("rules/R1.rule"), "");
    };
    with_reader("echo why >&2; exit 3", "why");
    with_reader("echo '{\"fil'", "printed no test");
    with_reader("sleep 60", "timed out");
    if cfg!(target_os = "linux") {
        with_reader("echo x > \"${0%/*}/rules/R1.rule\"; true", "`contained` is broken");
    }
    native(&[], "").run().exits(2).says(&["no test was found in these files"]);
    for (globs, says) in [
        ("../../tests/*.js", "no file in tests matches"),
        ("'../../tests/[a'", "this is no glob"),
        ("[]", "no test was found"),
    ] {
        native(&[], "")
            .write("cases/t/expect.yaml", format!("native: {globs}"))
            .run()
            .exits(2)
            .says(&[says]);
    }
}

const FIRES: &str = "{rule: R1, source: teh, check: {failing: 1}}";

fn rows(scratch: &Scratch, rows: &str) {
    scratch.write("cases/t/expect.yaml", format!("defaults: {{path: doc.md}}\nrows: {{{rows}}}"));
}

#[test]
fn all_rules_wants_each_rule_to_fire_and_to_be_quiet() {
    let scratch = suite("ruleset: ../rules");
    rows(&scratch, &format!("a: {FIRES}"));
    scratch.gateproof(&["audit"]).exits(0);
    scratch
        .gateproof(&["audit", "--all-rules"])
        .exits(1)
        .says(&["R1 is never quiet", "R2 has no case"]);
    rows(&scratch, &format!("a: {FIRES}, b: {{rule: R1, source: the, check: {{failing: 0}}}}"));
    std::fs::remove_file(scratch.path("rules/R2.rule")).unwrap();
    scratch.gateproof(&["audit", "--all-rules"]).exits(0);

    let unlisted = Scratch::new();
    rows(&unlisted, "a: {source: teh, check: {failing: 1}}");
    unlisted.gateproof(&["audit", "--all-rules"]).exits(2).says(&["cannot list its rules"]);
}

#[test]
fn a_rule_that_only_warns_is_not_taken_for_quiet() {
    let scratch = suite("ruleset: ../rules");
    let warns = quoted(
        r#"cat "$1" > /dev/null; echo '{"findings": [{"rule": "R1", "line": 1, "quote": "a", "message": "m", "fails": false}]}'"#,
    );
    let row =
        |keys| format!("{{rule: R1, source: a, env: {{ON_CHECK: {warns}}}, check: {{{keys}}}}}");
    rows(
        &scratch,
        &format!("blind: {}, seen: {}", row("failing: 0"), row("failing: 0, reporting: 1")),
    );
    let outcome = scratch.run().exits(1).says(&["doubt `only-reported`"]);
    assert_eq!(
        [&outcome.case("t/blind")["status"], &outcome.case("t/seen")["status"]],
        ["fail", "pass"]
    );
}

#[test]
fn absent_cannot_name_a_rule_that_is_off_or_is_called_otherwise() {
    let scratch = suite("ruleset: ../rules");
    let absent = |rule| format!("{{rule: R1, source: teh, check: {{absent: [{{rule: {rule}}}]}}}}");
    rows(&scratch, &format!("off: {}, prefixed: {}", absent("R2"), absent("own/R1")));
    scratch
        .run()
        .has("t/off", "check.doubt=fail")
        .has("t/prefixed", "check.doubt=fail")
        .says(&["only `R1` is on", "findings here call it `R1`"]);
}

#[test]
fn a_rule_that_would_not_be_on_is_refused() {
    let selecting = "select: {file: {path: gate.toml, text: $rule}}";
    for (profile, suite_keys, row, says) in [
        ("", "", "rule: R1", "cannot switch one rule on"),
        ("", "ruleset: .", "", "does not say how a ruleset is loaded"),
        (PROFILE, "ruleset: ../none", "", "cannot read the ruleset"),
        (selecting, "", "rule: 'R1, R2'", "cannot be a rule's name"),
        (selecting, "", "rule: R1, options: [1]", "takes no `options`"),
        (selecting, "", "options: [1]", "`options` are for one rule"),
        (selecting, "", "rule: R1, project: {gate.toml: ''}", "the case has `gate.toml`"),
        (
            selecting,
            "",
            "rule: R1, check: null, commands: [{args: [version]}]",
            "`rule` would be ignored",
        ),
    ] {
        let scratch = Scratch::of(&format!(
            "target: {{extends: {ROOT}/tests/stand-ins/gate.yaml, {profile}}}\n{suite_keys}"
        ));
        let defaults = "defaults: {path: doc.md, source: the, check: {failing: 0}}";
        scratch
            .write("cases/t/expect.yaml", format!("{defaults}\nrows: {{a: {{{row}}}}}"))
            .run()
            .exits(2)
            .says(&[says]);
    }
}

#[test]
fn watch_runs_the_cases_of_a_changed_rule_first() {
    let scratch = suite("ruleset: ../rules");
    rows(&scratch, &format!("a: {FIRES}, b: {FIRES}, c: {}", FIRES.replace("R1", "R2")));
    let mut child = scratch
        .process(&["run", "--watch"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (sender, counts) = std::sync::mpsc::channel();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
    std::thread::spawn(move || {
        lines
            .filter_map(|line| line.split_once(" case")?.0.parse::<usize>().ok())
            .try_for_each(|count| sender.send(count))
    });
    let next = || counts.recv_timeout(std::time::Duration::from_secs(60)).ok();
    let first = next();
    scratch.write("rules/R2.rule", "changed");
    let seen = [first, next(), next()];
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(seen, [3, 1, 3].map(Some));
}

#[test]
fn no_key_under_rows_loosens_what_the_test_asserts() {
    let row = json!({"path": "doc.md", "source": "teh", "check": {"exact": true}, "fix": {}});
    for own in [
        "check: {report: [{line: 1}]}",
        "steps: [{sh: 'echo the > doc.md'}]",
        "fix: {omits: [x]}",
        "fix: {after: the}",
        "fix: {may_change: true}",
        "fix: {changes: {doc.md: modified}}",
    ] {
        native(&[json!({"row": row})], &format!("rows: {{a.txt/t2: {{{own}}}}}"))
            .run()
            .exits(2)
            .says(&["would replace what the test itself says"]);
    }
}

#[test]
fn a_native_test_that_has_its_own_runner_takes_no_options() {
    let scratch = native(&[clean("a")], "rows: {a.txt/t2: {options: [1]}}");
    let settings = scratch.read("cases/gateproof.yaml");
    scratch
        .write("cases/gateproof.yaml", settings.replace("native: {", "native: {wrapper: [env], "));
    scratch.run().exits(2).says(&["a native test has its own options"]).omits("name it with");
}
