//! Running cases again: after a change, after a failure, many times, and in variations.

use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Duration;

use assert_cmd::Command;
use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Outcome, PROGRAM, ROOT, Scratch, quoted};

const PASSING: &str = "stages: [{files: [{path: doc.md, check: {failing: 1}}]}]";
const FAILING: &str = "stages: [{files: [{path: doc.md, check: {failing: 2}}]}]";

#[test]
fn failed_runs_what_was_red_and_fail_fast_stops() {
    let scratch = Scratch::new();
    scratch.case("a", PASSING).case("b", FAILING).case("c", PASSING);
    let count = |flags: &[&str]| scratch.run_with(flags).json["summary"]["cases"].clone();
    assert_eq!(
        [count(&["--failed"]), count(&["--failed"]), count(&["--fail-fast", "-j1"])],
        [3, 1, 2]
    );
}

#[test]
fn slow_cases_start_first_once_their_times_are_known() {
    let scratch = Scratch::new().with_writes();
    let case = |name: &str, pause: &str| {
        let script = format!("echo {name} >> {}; sleep {pause}", scratch.path("order").display());
        scratch.case(
            name,
            format!("stages: [{{steps: [{{sh: {script}}}], commands: [{{args: [version]}}]}}]"),
        );
    };
    for name in ["a", "b", "c", "d"] {
        case(name, "0.1");
    }
    case("z", "1.5");
    scratch.run_with(&["-j2"]);
    scratch.write("order", "").run_with(&["-j2"]);
    assert!(scratch.read("order").lines().take(2).any(|name| name == "z"));
}

#[test]
fn a_case_whose_results_differ_is_flaky() {
    let scratch = Scratch::new().with_writes();
    let script = format!("mkdir {} && echo R1 || echo none", scratch.path("once").display());
    scratch.case("a", format!("env: {{ON_CONTEXT: {}}}\nstages: [{{files: [{{path: doc.md, context: {{names: [R1]}}}}]}}]", quoted(&script))).case("b", PASSING);
    scratch.gateproof(&["run", "--repeat", "3", "-v"]).exits(1).says(&[
        "fail (flaky)",
        "flaky: it was `fail` in 2 of 3 runs",
        "1 pass, 1 fail",
        " ms  gate check doc.md",
    ]);
}

#[test]
fn watch_reruns_what_a_change_touches() {
    let scratch = Scratch::of(&format!(
        "target: {{extends: {ROOT}/tests/stand-ins/gate.yaml, bin: ../bin/gate, env: {{RULES: $dir/../rules.txt}}}}"
    ));
    let gate = std::fs::read(format!("{ROOT}/tests/stand-ins/gate")).unwrap();
    scratch
        .case("a", PASSING)
        .case("b", PASSING)
        .write("bin/gate", &gate)
        .chmod("bin/gate", 0o755)
        .write("rules.txt", "a");
    let mut child = scratch
        .process(&["run", "--watch"])
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    let (sender, summaries) = std::sync::mpsc::channel();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines();
    std::thread::spawn(move || {
        lines
            .map_while(Result::ok)
            .filter(|line| line.contains(" pass") && line.ends_with("s)"))
            .try_for_each(|line| sender.send(line))
    });
    let next = || {
        summaries
            .recv_timeout(Duration::from_secs(60))
            .unwrap_or_default()
            .split(" (")
            .next()
            .unwrap()
            .to_owned()
    };
    let first = next();
    scratch.case("b", FAILING);
    let second = next();
    scratch.write("bin/gate", &gate);
    let third = next();
    scratch.write("rules.txt", "b");
    let fourth = next();
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(
        [first, second, third, fourth],
        [
            "2 cases: 2 pass",
            "1 case: 0 pass, 1 fail",
            "2 cases: 1 pass, 1 fail",
            "2 cases: 1 pass, 1 fail"
        ]
    );
}

fn fixing(script: &str, settings: &str, xfail: &str) -> String {
    format!(
        "{settings}\nenv: {{ON_FIX: {}}}\nstages: [{{files: [{{path: doc.md, check: {{failing: 1}}, fix: {{after: \"one\\nthe end\\n\", {xfail}}}}}]}}]",
        quoted(script)
    )
}

#[test]
fn each_variation_finds_its_own_bug_and_no_other() {
    let mend = "ON_FIX= gate fix doc.md";
    let bugs = [
        ("crlf", format!("{mend}; tr -d '\\r' < doc.md > ~/x; cat ~/x > doc.md")),
        ("bom", format!("{mend}; tr -d '\\357\\273\\277' < doc.md > ~/x; cat ~/x > doc.md")),
        ("front-matter", format!("{mend}; grep -v '^---' doc.md > ~/x; cat ~/x > doc.md")),
        ("executable", format!("{mend}; chmod 644 doc.md")),
        ("odd-path", "ON_FIX= gate fix $PWD/doc.md; true".to_owned()),
        ("c-locale", format!("test x$LC_ALL = xC || {mend}")),
    ];
    let scratch = Scratch::new().lax();
    for (name, script) in &bugs {
        scratch.case(name, fixing(script, "", "")).chmod(&format!("cases/{name}/doc.md"), 0o644);
    }
    scratch.case("sound", fixing(mend, "", "")).run().exits(0);
    let outcome = scratch
        .run_with(&["--vary"])
        .exits(1)
        .has("sound", "")
        .says(&["in the variation crlf", "-one<CR>"]);
    for (name, _) in bugs {
        let fix = &outcome.case(name)["surfaces"]["fix"];
        assert_eq!((&fix["status"], &fix["remarks"]), (&"fail".into(), &[name].as_slice().into()));
    }
    assert_eq!(outcome.case("sound")["variations"].as_array().unwrap().len(), 6);
}

#[test]
fn brackets_in_a_path_find_a_gate_that_takes_it_for_a_glob() {
    let script = r#"case $PWD in $PWD) ON_FIX= gate fix doc.md ;; esac"#;
    let scratch = Scratch::new().lax();
    scratch.case("a", fixing(script, "vary: [odd-path]", "")).run().exits(0);
    scratch.run_with(&["--vary"]).has("a", "fix.after=fail");
}

#[test]
fn front_matter_only_shifts_findings() {
    let case = |env: &str| {
        format!(
            "vary: [front-matter]\nenv: {{{env}}}\nstages: [{{files: [{{path: doc.md, check: {{report: [{{line: 2}}]}}}}]}}]"
        )
    };
    let forgets = quoted(r#"ON_CHECK= gate check doc.md | sed 's/"line": *6/"line":2/'"#);
    let scratch = Scratch::new().lax();
    scratch.case("shifts", case("")).case("forgets", case(&format!("ON_CHECK: {forgets}")));
    scratch.run().exits(0);
    scratch.run_with(&["--vary"]).has("shifts", "").has("forgets", "check.report=fail");
}

#[test]
fn a_case_chooses_its_variations_and_ties_an_xfail_to_one() {
    let eats = r"printf 'one\nthe end\n' > doc.md";
    let scratch = Scratch::with("vary: [crlf, executable]");
    scratch
        .case("chosen", fixing(eats, "vary: [executable]", ""))
        .case("tied", fixing(eats, "", "xfail: {reason: eats CR, vary: [crlf]}"));
    scratch
        .case(
            "stale",
            fixing(eats, "vary: [executable]", "xfail: {reason: old, vary: [executable]}"),
        )
        .run()
        .exits(0)
        .has("tied", "");
    scratch
        .run_with(&["--vary"])
        .has("chosen", "")
        .has("tied", "fix.after=expected-fail")
        .has("stale", "fix.after=unexpected-pass");
}

#[test]
fn an_odd_path_finds_an_unquoted_plugin_root() {
    let scratch = Scratch::of("plugin: ../plugin");
    scratch.write("plugin/hooks/hooks.json", r#"{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "cat $CLAUDE_PLUGIN_ROOT/empty"}]}]}}"#);
    scratch.write("plugin/empty", "").case("a", "stages: [{hook: {}}]").run().exits(0);
    scratch.run_with(&["--vary"]).has("a", "hook.valid=fail").says(&["in the variation odd-path"]);
}

#[test]
fn no_more_cases_run_at_once_than_there_are_jobs() {
    for jobs in [1, 2] {
        let scratch = Scratch::new().with_writes();
        let log = scratch.path("log");
        for name in ["a", "b", "c", "d", "e"] {
            let script =
                format!("echo +{name} >> '{0}'; sleep 0.1; echo - >> '{0}'", log.display());
            let stage = format!(
                "steps: [{{sh: {}}}], files: [{{path: doc.md, check: {{failing: 1}}}}]",
                quoted(&script)
            );
            scratch.case(name, format!("stages: [{{{stage}}}]"));
        }
        scratch.run_with(&["-j", &jobs.to_string()]).exits(0);
        let log = scratch.read("log");
        let running = log.lines().scan(0, |running, line| {
            *running += if line == "-" { -1 } else { 1 };
            Some(*running)
        });
        assert!(running.max().unwrap() <= jobs, "{log}");
        assert!(jobs > 1 || log.replace(['+', '-', '\n'], "") == "abcde", "{log}");
    }
}

#[test]
fn more_jobs_than_the_limit_on_open_files_allows_wait_their_turn() {
    let scratch = Scratch::new();
    let expect =
        "stages: [{steps: [{sh: sleep 0.2}], files: [{path: doc.md, check: {failing: 1}}]}]";
    for index in 0..20 {
        scratch.case(&index.to_string(), expect);
    }
    let mut limited = Command::new("/bin/sh");
    limited.args(["-c", "ulimit -n 64 && exec \"$0\" run -j 20", PROGRAM]);
    limited.current_dir(scratch.path("")).env_clear().env("TMPDIR", scratch.path("tmp"));
    Outcome::of(&mut limited).exits(0).says(&["20 pass"]);
}
