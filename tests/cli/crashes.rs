//! A crash is never a result, on whichever command it happens.

use serde_json::json;

use crate::support::{Scratch, check, doubts, fix, guarded, hook, scripted, table};

const RAISES: &str = "python3 -c 'raise KeyError(1)'";
const CLEAN: &str = r#"echo '{"findings":[]}'"#;

fn prints(text: &str) -> String {
    format!("printf '%s\\n' '{}' >&2", text.replace('\'', r"'\''"))
}

/// Python and the shells die for real. The other texts are as those runtimes print them.
#[test]
fn each_way_of_dying_is_known_beside_a_whole_report() {
    let deaths = [
        (RAISES.to_owned(), "a Python traceback"),
        (
            "echo 'def (:' > $TMPDIR/g.py; python3 $TMPDIR/g.py".to_owned(),
            "Python's own syntax error",
        ),
        (format!("printf 'checking... ' >&2; {RAISES}"), "a Python traceback"),
        ("bash -c '[[ a b ]]'".to_owned(), "a shell's syntax error"),
        (prints("..thread 'main' panicked at src/main.rs:2:5:\noops"), "a Rust panic"),
        (prints("..panic: oops\n\ngoroutine 1 [running]:"), "a Go panic"),
        (prints("..Exception in thread \"main\" a.Oops\n\tat a.B.c(B.java:1)"), "a JVM stack"),
        (
            prints("UnhandledPromiseRejection: why\n    at f (node:internal/process/promises:3:7)"),
            "a Node.js stack",
        ),
        ("python3 $TMPDIR/gone.py".to_owned(), "a script that cannot be read"),
        ("sh -c 'if true'".to_owned(), "a shell's syntax error"),
        ("bash -c 'if true'".to_owned(), "a shell's syntax error"),
        ("sh -c '. ./lib'".to_owned(), "a script that cannot be read"),
        ("bash -c 'source ./lib.sh'".to_owned(), "a script that cannot be read"),
        ("sh -uc 'echo $unset'".to_owned(), "a shell's unset variable"),
        ("sh -c 'kill -SEGV $$'".to_owned(), "a fault of a program that it ran"),
        (
            prints("./g.sh: line 3:  4242 Segmentation fault: 11  engine"),
            "a fault of a program that it ran",
        ),
        (prints("Abort trap: 6"), "a fault of a program that it ran"),
        (
            prints("dyld[42]: Library not loaded: @rpath/libz.dylib"),
            "a program that the system cannot load",
        ),
        (prints("thread 'main' (7) panicked at src/main.rs:2:5:\noops"), "a Rust panic"),
        (
            prints("panic: runtime error: index out of range\n\ngoroutine 1 [running]:"),
            "a Go panic",
        ),
        (
            prints("TypeError: x is not a function\n    at run (/opt/gate/index.js:3:9)"),
            "a Node.js stack",
        ),
        (prints("Exception in thread \"main\" java.lang.NullPointerException"), "a JVM stack"),
        (prints("/opt/g.rb:3:in 'run': undefined method (NoMethodError)"), "a Ruby backtrace"),
    ];
    let scratch = Scratch::new();
    for (index, (dies, _)) in deaths.iter().enumerate() {
        scratch
            .case(&format!("row{index}"), check(&format!("{CLEAN}; {dies}; exit 1"), "failing: 0"));
    }
    let outcome = scratch.run();
    for (index, (_, called)) in deaths.iter().enumerate() {
        let problem =
            &outcome.case(&format!("row{index}"))["surfaces"]["check"]["assertions"][0]["problem"];
        assert!(
            problem["message"].as_str().is_some_and(|text| text.contains(called)),
            "{called}: {problem}"
        );
    }
}

#[test]
fn a_crash_counts_on_every_command() {
    let second = format!("grep -q teh doc.md || {RAISES}; ON_FIX= gate fix doc.md");
    let denies = "sh -c 'if true'";
    table(
        &Scratch::new(),
        &[
            (fix(RAISES, "exit: 1"), "fix=error", "the gate crashed"),
            (fix(RAISES, "after: x, xfail: why"), "fix=error", "`crashes: {python: false}`"),
            (fix(&second, "names: [the]"), "fix=error", "on the second run"),
            (
                scripted(
                    "CONTEXT",
                    &format!("echo R1; {RAISES}; true"),
                    "files: [{path: doc.md, context: {names: [R1]}}]",
                ),
                "context=error",
                "",
            ),
            (scripted("X", RAISES, "commands: [{args: [x], exit: 1}]"), "command=error", ""),
            (
                scripted("X", "nowhere", "commands: [{args: [x], xfail: known}]"),
                "command=error",
                "exit 127",
            ),
            (
                scripted(
                    "X",
                    &format!("{RAISES}; true"),
                    "steps: [{run: [x]}], commands: [{args: [version]}]",
                ),
                "command=error",
                "a step failed: the gate crashed",
            ),
            (hook(denies, "blocks: true"), "hook.valid=fail", "it crashed: a shell's syntax error"),
            (hook(denies, "blocks: true, valid: false"), "hook=error", ""),
            (
                hook(RAISES, "blocks: true, xfail: {reason: why, only: [valid, blocks]}"),
                "hook=error",
                "",
            ),
            (hook("nowhere", "valid: false"), "", ""),
        ],
    );
    let lawless = Scratch::with("laws: {valid: false}");
    table(
        &lawless,
        &[
            (hook("nowhere", "blocks: false"), "hook=error", ""),
            (hook("exit 126", "blocks: false"), "hook=error", "exit 126"),
        ],
    );
}

#[test]
fn an_xfail_can_expect_one_crash_and_no_other() {
    let expecting = |text: &str| format!("xfail: {{reason: why, crash: {text}}}");
    let (key_error, cut_off) = (expecting("KeyError"), "fix.after=not-covered");
    table(
        &Scratch::new().lax(),
        &[
            (fix(RAISES, &key_error), &*format!("{cut_off} fix.crash=expected-fail"), ""),
            (
                fix("exit 9", &expecting("exited 9")),
                &*format!("{cut_off} fix.crash=expected-fail"),
                "",
            ),
            (fix(RAISES, &expecting("ValueError")), "fix=error", "does not print \"ValueError\""),
            (
                fix("", &format!("names: [the], {key_error}")),
                "fix.crash=unexpected-pass",
                "this xfail expects it to fail",
            ),
            (fix("echo KeyError", &key_error), "fix.crash=unexpected-pass", ""),
            (hook(RAISES, &key_error), "hook.blocks=not-covered hook.crash=expected-fail", ""),
        ],
    );
    for (keys, problem) in [
        ("crash: ''", "any crash would meet"),
        ("crash: x, only: [after]", "nothing else is judged"),
    ] {
        Scratch::new()
            .lax()
            .case("a", fix("", &format!("xfail: {{reason: why, {keys}}}")))
            .run()
            .exits(2)
            .says(&[problem]);
    }
}

#[test]
fn a_gate_that_quotes_or_reports_on_the_project_has_not_crashed() {
    let log = "project: {a.log: \"Traceback (most recent call last):\\n  File \\\"x\\\", line 1\\n\", b.sh: \"if true\\n\", t.py: \"1/0\\n\"}\n";
    table(
        &Scratch::new().lax(),
        &[
            (check(&format!("{CLEAN}; cat a.log >&2; exit 1"), "failing: 0") + log, "", ""),
            (
                check(&format!("{CLEAN}; cat a.log >&2; {RAISES}"), "failing: 0") + log,
                "check=error",
                "",
            ),
            (hook("sh -n b.sh", "blocks: true") + log, "", ""),
            (hook("python3 t.py || exit 2", "blocks: true") + log, "", ""),
        ],
    );
}

#[test]
fn a_profile_or_a_suite_can_overrule_a_sign_and_add_its_own() {
    let rows =
        [(fix(RAISES, "exit: 1"), "", ""), (fix("echo OOPS >&2", ""), "fix=error", "\"OOPS\"")];
    table(&Scratch::extending("crashes: {python: false, own: ^OOPS}").lax(), &rows);
    table(&Scratch::with("crashes: {python: false, own: ^OOPS}").lax(), &rows);
    Scratch::with("crashes: {pyhton: false}")
        .lax()
        .case("a", fix("", ""))
        .run()
        .exits(2)
        .says(&["did you mean `python`?"]);
}

#[test]
fn what_may_be_a_breakdown_is_a_doubt() {
    let shim = "shims: {vcs: [{args: [ls]}]}\n";
    doubts(
        &Scratch::new(),
        &[
            (
                check(&format!("nowhere doc.md; cat doc.md >/dev/null; {CLEAN}"), "failing: 0"),
                "not-found",
            ),
            (hook("nowhere || exit 2", "blocks: true"), "not-found"),
            (scripted("X", "cat gone; true", "commands: [{args: [x]}]"), "not-found"),
            (
                scripted("X", "cat gone; true", "commands: [{args: [x], stderr: {names: [gone]}}]"),
                "",
            ),
            (
                scripted("X", &format!("{RAISES} 2>&1; true"), "commands: [{args: [x]}]"),
                "crash-text",
            ),
            (hook("vcs status 2>/dev/null; true", "blocks: false") + shim, "refused-call"),
            (hook("vcs status; true", "calls: {vcs: [[status]]}") + shim, ""),
        ],
    );
}

#[test]
fn a_command_that_asserts_exit_127_is_a_doubt() {
    let case = scripted("X", "nowhere", "commands: [{args: [x], exit: 127}]");
    doubts(&Scratch::new(), &[(case, "not-found")]);
}

/// As `/bin/sh`, dash ends with 2 for a mistake of its own, which is also how a hook blocks.
#[test]
fn a_shells_own_exit_code_2_is_no_denial() {
    let dies = |said: &str| hook(&format!("{}; exit 2", prints(said)), "blocks: true");
    table(
        &Scratch::new(),
        &[
            (dies("sh: 1: cd: can't cd to scripts"), "hook.valid=fail", "a shell's own error"),
            (dies("g.sh: 2: set: Illegal option -o pipefail"), "hook.valid=fail", ""),
            (dies("g.sh: 3: cannot create a/log: Directory nonexistent"), "hook.valid=fail", ""),
            (dies("sh: 1: cd: can't cd to cache\nNo pushing."), "", ""),
            (dies("a.sh: 1: cd without a check"), "", ""),
        ],
    );
}

/// grep, awk, jq and others end with 2 when they fail, so a guard that is broken denies every call.
#[test]
fn a_helpers_own_error_is_a_doubt_whatever_the_guard_decides() {
    let broken = [
        "grep -qf rules.txt",
        "grep -q x .",
        r"grep -q 'a\'",
        "grep -q",
        "grep -qEF a",
        "awk '/push/ { exit 2'",
        "awk '{ f(1) }'",
        "awk '/(push/'",
        "sed -n p gone.txt",
        "ls gone",
        "sort --nope",
        "/usr/bin/env /usr/bin/grep -qE '(a'",
        "tr z-a a-z",
        "git branch --current",
        "git symbolic-ref HEAD",
        "python3 -c 'import sys\ntry: open(\"gone\")\nexcept OSError as e: sys.exit(f\"No: {e}\")'",
        "[ a = a",
        "bash -c 'declare -Z a'",
        r#"perl -e 'open(F, "gone") or die "no: $!"'"#,
    ];
    // As jq, gawk, PCRE and the programs of a Mac print them.
    let elsewhere = [
        "jq: Unknown option --nope",
        "jq: Bad JSON in --slurpfile r a.json: Could not open a.json: No such file or directory",
        "awk: cmd. line:1: (FILENAME=- FNR=1) fatal: division by zero attempted",
        "awk: cmd. line:1:   ^ unexpected newline or end of string",
        "awk: division by zero\n input record number 1, file\n source line number 1",
        "awk: syntax error at source line 1",
        "grep: lookbehind assertion is not fixed length",
        "grep: warning: ? at start of expression",
        "parse error: Expected another array element at line 1, column 9",
        "fatal: ref refs/remotes/origin/HEAD is not a symbolic ref",
        "grep: parentheses not balanced",
        "usage: grep [-abcdDEFGHhIiJLlMmnOopqRSsUVvwXxZz] [-A num]",
    ];
    let sound = [
        "grep: use rg instead",
        "ls: not allowed here",
        "grep: use rg, which has the same syntax",
        "Usage: git push --force-with-lease",
        "E   IsADirectoryError: [Errno 21] Is a directory",
        "cat: .env: Permission denied by our policy",
        "Blocked: rules.txt: No such file or directory",
        "awk: cmd. line:1: warning: regexp escape sequence is not a known regexp operator",
    ];
    let denies = |script: &str| {
        let hooks = json!([{"type": "command", "command": format!("{script}; exit 2")}]);
        guarded(&json!([{"hooks": hooks}]), "permission: deny")
    };
    let mut rows = Vec::from_iter(broken.map(|script| (denies(script), "crash-text")));
    rows.extend(elsewhere.map(|said| (denies(&prints(said)), "crash-text")));
    rows.extend(sound.map(|said| (denies(&prints(said)), "")));
    rows.push((hook("awk '/(push/' && exit 2; true", "blocks: false"), "crash-text"));
    rows.push((
        hook(&prints("Hook error: unterminated subpattern"), "blocks: false"),
        "crash-text",
    ));
    rows.push((hook(&prints("Error in src/hooks/use.ts: unused"), "blocks: false"), ""));
    // A hook that checks work passes on what its tools say, and the case says which words it means.
    let relays = "echo 'Bad JSON:' >&2; echo 'parse error: no at line 1, column 4' >&2; exit 2";
    rows.push((hook(relays, "blocks: true"), "crash-text"));
    rows.push((hook(relays, "blocks: true, names: [Bad JSON]"), ""));
    let hooks = json!([{"hooks": [{"type": "command", "command": relays}]}]);
    rows.push((guarded(&hooks, "permission: deny, names: [Bad JSON]"), "crash-text"));
    let quotes = denies(&prints("Blocked: echo jq: error: no such filter"));
    rows.push((quotes.replace("{command: ls}", "{command: 'echo jq: error: no such filter'}"), ""));
    doubts(&Scratch::new(), &rows);
}

#[test]
fn a_wrong_call_of_a_helper_is_a_doubt_until_misuse_is_switched_off() {
    let blocks = |said: &str| {
        let script = format!("{}; echo No. >&2; exit 2", prints(said));
        hook(&script, "blocks: true, names: [No.]")
    };
    let cases =
        ["grep: invalid option -- 'j'", "jq: error: f/0 is not defined", "Failed: jq: error: x"]
            .map(blocks);
    doubts(&Scratch::new(), &cases.each_ref().map(|case| (case, "crash-text")));
    doubts(&Scratch::with("crashes: {misuse: false}"), &cases.each_ref().map(|case| (case, "")));
}

#[test]
fn a_hook_whose_own_words_look_like_a_crash_is_told_what_to_write() {
    let case = hook("echo 'panic: no pushing' >&2; exit 2", "blocks: true");
    table(&Scratch::new(), &[(&case, "hook.valid=fail", "`crashes: {go: false}`")]);
    table(&Scratch::with("crashes: {go: false}"), &[(&case, "", "")]);
}
