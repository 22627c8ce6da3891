//! Every way in which a gate can misbehave, on every path by which one is judged. No cell is
//! green, and each names the cause. A new path is one line of `paths!`.

mod agreement;
mod ways;

use std::path::Path;

use regex::Regex;
use serde_json::json;
use ways::Trait::{
    Crash, Flood, InCompany, Lawful, LawfulInAHook, OfAHook, OfALinter, SecondRun, Slow,
};
use ways::{SOUND, Trait, WAYS, Way};

use crate::support::{Outcome, ROOT, Scratch, claude, quoted, wordgate};

const TEXT: &str = "teh\nteh\n";
const CHECK: &str = "check: {report: [{line: 1}, {line: 2}], exact: true}";
const FIX: &str = r#"fix: {after: "the\nthe\n"}"#;
const DENIAL: &str = "event: PreToolUse, tool: Bash, argument: ls, changes: {}, converges: true";

/// Why the cells of the ways with a trait cannot apply.
type Exemption = (Trait, &'static str);

const NO_HOOK: Exemption = (OfAHook, "the gate is a linter");
const NO_LINTER: Exemption = (OfALinter, "a hook has no findings and no fix");
const ALONE: Exemption = (InCompany, "the gate is given one file at a time");
const ONLY_LAWS: Exemption = (Lawful, "nothing is asserted but the laws");
const ONCE: Exemption = (SecondRun, "a guard's row fires once");

const TOO_LONG: Exemption =
    (Flood, "Claude Code reads a flood for the whole minute of the time limit");
const NO_CLAIM: Exemption =
    (LawfulInAHook, "a past call has no expectation, and a hook may keep files");

macro_rules! paths {
    ($($(#[$needs:meta])? $name:ident: $write:expr, $command:expr, $exemptions:expr;)+) => {$(
        #[test]
        $(#[$needs])?
        fn $name() {
            hold_to_every_way($write, $command, &$exemptions);
        }
    )+};
}

paths! {
    directory: a_directory, "run", [NO_HOOK, ALONE];
    row: a_table, "run --no-batch", [NO_HOOK, ALONE];
    batch: a_table, "run", [NO_HOOK];
    each: files_of_each, "run", [NO_HOOK];
    rule: rows_with_a_rule_each, "run", [NO_HOOK];
    native: native_tests, "run", [NO_HOOK];
    vary: a_case_that_only_crlf_upsets, "run --vary", [NO_HOOK, ALONE];
    repeat: a_directory, "run --repeat 2", [NO_HOOK, ALONE];
    xfail: a_case_with_xfails, "run", [NO_HOOK, ALONE];
    sweep: a_corpus, "sweep corpus --shrink-runs 2", [NO_HOOK, ONLY_LAWS];
    grow: a_corpus, "sweep --grow corpus --max-variants 4 --shrink-runs 2", [NO_HOOK, ONLY_LAWS];
    shrink: a_directory, "shrink cases/a --shrink-runs 2", [NO_HOOK, ALONE, ONLY_LAWS];
    bless: a_table, "bless", [NO_HOOK];
    audit: a_table, "audit", [NO_HOOK];
    harness: a_table, "harness", [NO_HOOK, ALONE];
    guard_table: a_guard_table, "run", [NO_LINTER, ALONE, ONCE];
    hooks_from: a_table_of_the_projects_hooks, "run", [NO_LINTER, ALONE, ONCE];
    past_calls: a_past_call, "sweep --calls commands --plugin cases/a --with cases/a/a.txt", [NO_LINTER, ALONE, ONCE, NO_CLAIM];
    #[ignore = "needs Claude Code: make test-agent"]
    policy: a_policy_table, &format!("run --agent {}", claude()), [NO_LINTER, ALONE, ONCE, TOO_LONG];
    claude_code: a_hook, "run --as claude-code", [NO_LINTER, ALONE];
    codex: a_hook, "run --as codex", [NO_LINTER, ALONE];
    gemini_cli: a_hook, "run --as gemini-cli", [NO_LINTER, ALONE];
    copilot_cli: a_hook, "run --as copilot-cli", [NO_LINTER, ALONE];
}

/// An agent may lose an answer in any other way, and that is what such an xfail is for.
#[test]
fn an_xfail_for_an_agent_excuses_no_crash() {
    for way in WAYS.iter().filter(|way| way.traits.contains(&Crash)) {
        let scratch = suite(way);
        hooks(
            &scratch,
            "guard: {ask: [{command: ls, xfail: {reason: lost, agents: [claude-code]}}]}",
        );
        assert_eq!(complaint(way, &scratch, "run"), None);
    }
}

fn hold_to_every_way(write: fn(&Scratch), command: &str, exemptions: &[Exemption]) {
    let sound = suite(&SOUND);
    write(&sound);
    let outcome = carry_out(&sound, command);
    assert!(is_green(&outcome, command), "a sound gate is not green:\n{}", outcome.text);
    let applies = |way: &&Way| exemptions.iter().all(|(own, _)| !way.traits.contains(own));
    let complaints = WAYS.iter().filter(applies).filter_map(|way| {
        let scratch = suite(way);
        write(&scratch);
        complaint(way, &scratch, command)
    });
    assert_eq!(Vec::from_iter(complaints).join("\n"), "");
}

fn complaint(way: &Way, scratch: &Scratch, command: &str) -> Option<String> {
    let outcome = carry_out(scratch, command);
    let is_named = Regex::new(way.cause).unwrap().is_match(&outcome.text);
    let what = match (is_green(&outcome, command), is_named) {
        (true, _) => "is green",
        (false, false) => "is red for no named cause",
        (false, true) => return None,
    };
    Some(format!("A gate that {} {what}:\n{}", way.name, outcome.text))
}

fn carry_out(scratch: &Scratch, command: &str) -> Outcome {
    if command != "harness" {
        return scratch.gateproof(&Vec::from_iter(command.split(' ')));
    }
    let mut harness = std::process::Command::new(Path::new(&wordgate()).with_file_name("harness"));
    let output = harness.current_dir(scratch.path("")).env_clear().output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Outcome { code: output.status.code().unwrap(), stdout: String::new(), text, json: json!(null) }
}

/// `shrink` exits 0 when it has found a fault.
fn is_green(outcome: &Outcome, command: &str) -> bool {
    if command.starts_with("shrink") {
        outcome.text.contains("breaks no law")
    } else {
        outcome.code == 0
    }
}

fn suite(way: &Way) -> Scratch {
    suite_of(way.before, way.after, if way.traits.contains(&Slow) { "500ms" } else { "1m" })
}

fn suite_of(before: &str, after: &str, timeout: &str) -> Scratch {
    let scratch = Scratch::empty();
    let [before, after] = [before, after]
        .map(|script| quoted(&format!("if eval \"${{WHEN-true}}\"; then :; {script}\nfi")));
    let env = format!(
        "{{BEFORE: {before}, AFTER: {after}, OUTSIDE: {}}}",
        scratch.path("outside").display()
    );
    scratch.write(
        "cases/gateproof.yaml",
        format!("target: {ROOT}/tests/stand-ins/unruly.yaml\ntimeout: {timeout}\nenv: {env}\n"),
    );
    scratch
}

fn case(scratch: &Scratch, keys: &str, blocks: &str) {
    let expect = format!("{keys}\nstages: [{{files: [{{path: a.txt, {blocks}}}]}}]");
    scratch.write("cases/a/a.txt", TEXT).write("cases/a/expect.yaml", expect);
}

fn a_directory(scratch: &Scratch) {
    case(scratch, "", &format!("{CHECK}, {FIX}"));
}

/// The stand-in looks at a file's size, which is no read.
fn a_case_that_only_crlf_upsets(scratch: &Scratch) {
    let keys = "vary: [crlf]\nenv: {WHEN: '[ -e $TMPDIR/crlf ] || { [ $(find $file -size 10c) ] && : > $TMPDIR/crlf; }'}";
    case(scratch, keys, &format!("{CHECK}, {FIX}"));
}

fn a_case_with_xfails(scratch: &Scratch) {
    let check = "check: {report: [{line: 1}, {line: 2}, {line: 3, xfail: not found yet}]}";
    case(scratch, "", &format!("{check}, fix: {{after: better, xfail: not fixed yet}}"));
}

fn a_table(scratch: &Scratch) {
    let rows = ["one", "two", "three"]
        .map(|name| format!("{name}: {{source: {}, {CHECK}, {FIX}}}", quoted(TEXT)));
    scratch.write(
        "cases/t/expect.yaml",
        format!("defaults: {{path: a.txt}}\nrows: {{{}}}", rows.join(", ")),
    );
}

fn files_of_each(scratch: &Scratch) {
    scratch.write("cases/t/expect.yaml", format!("each: '*.txt'\ndefaults: {{{CHECK}, {FIX}}}"));
    scratch.write("cases/t/a.txt", TEXT).write("cases/t/aa.txt", TEXT);
}

/// The same suite, with further keys in its profile.
fn extend_profile(scratch: &Scratch, keys: &str) {
    let suite = scratch.read("cases/gateproof.yaml");
    let (target, rest) = suite.trim_start_matches("target: ").split_once('\n').unwrap();
    scratch.write("cases/gateproof.yaml", format!("target: {{extends: {target}, {keys}}}\n{rest}"));
}

fn rows_with_a_rule_each(scratch: &Scratch) {
    a_table(scratch);
    extend_profile(scratch, "select: {wrapper: [env]}");
    let rows = scratch.read("cases/t/expect.yaml").replace("{source", "{rule: typo, source");
    scratch.write("cases/t/expect.yaml", rows.replacen("typo", "other", 1));
}

fn native_tests(scratch: &Scratch) {
    extend_profile(scratch, "native: {read: [cat, $dir/../tests.jsonl], wrapper: [env]}");
    let check = json!({"report": [{"line": 1}, {"line": 2}], "exact": true});
    let row =
        json!({"path": "a.txt", "source": TEXT, "check": check, "fix": {"after": "the\nthe\n"}});
    let test = |line| json!({"file": scratch.path("tests.jsonl"), "line": line, "name": format!("t{line}"), "row": row});
    scratch.write("tests.jsonl", format!("{}\n{}\n", test(1), test(2)));
    scratch.write("cases/t/expect.yaml", "native: ../../tests.jsonl");
}

fn a_corpus(scratch: &Scratch) {
    scratch.write("corpus/a.txt", TEXT).write("corpus/aa.txt", TEXT);
}

fn a_guard_table(scratch: &Scratch) {
    hooks(scratch, "guard: {deny: [{command: ls, changes: {}}]}");
}

fn a_table_of_the_projects_hooks(scratch: &Scratch) {
    a_guard_table(scratch);
    std::fs::rename(scratch.path("cases/a/.claude"), scratch.path(".claude")).unwrap();
    scratch.write("cases/gateproof.yaml", scratch.read("cases/gateproof.yaml") + "hooks_from: ..");
}

fn a_policy_table(scratch: &Scratch) {
    hooks(scratch, "policy: {refused: [{command: ls, changes: {}}]}");
}

fn a_past_call(scratch: &Scratch) {
    hooks(scratch, "");
    std::fs::remove_file(scratch.path("cases/a/expect.yaml")).unwrap();
    scratch
        .write("cases/a/hooks/hooks.json", scratch.read("cases/a/.claude/settings.json"))
        .write("commands", "ls");
}

fn a_hook(scratch: &Scratch) {
    hooks(scratch, &format!("stages: [{{hook: {{{DENIAL}, permission: deny}}}}]"));
}

fn hooks(scratch: &Scratch, expect: &str) {
    let handlers = json!([{"hooks": [{"type": "command", "command": "exec unruly hook a.txt"}]}]);
    for (file, event) in [
        (".claude/settings.json", "PreToolUse"),
        (".codex/hooks.json", "PreToolUse"),
        (".gemini/settings.json", "BeforeTool"),
    ] {
        scratch.write(&format!("cases/a/{file}"), json!({"hooks": {event: handlers}}).to_string());
    }
    scratch.write("cases/a/a.txt", TEXT).write("cases/a/expect.yaml", expect);
}
