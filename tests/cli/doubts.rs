//! What a case did not ask for is a warning, is red under `strict`, and can be settled in the case.

use crate::support::{Scratch, check, doubts, fix, hook, table};

const ALLOWS: &str =
    r#"echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"allow"}}'"#;
const REWRITES: &str = r#"echo '{"hookSpecificOutput":{"hookEventName":"PreToolUse","updatedInput":{"command":"pwd"}}}'"#;
const HALTS: &str = r#"echo '{"continue":false}'"#;
const CALL: &str = "event: PreToolUse, tool: Bash, input: {command: ls}";

fn guarded() -> Scratch {
    Scratch::extending(
        "hook: {events: {PreToolUse: [{hooks: [{type: command, command: gate hook}]}]}}",
    )
}

#[test]
fn a_decision_that_the_case_does_not_mention_is_a_doubt() {
    doubts(
        &guarded(),
        &[
            (hook(HALTS, CALL), "halts"),
            (hook(HALTS, &format!("{CALL}, halts: true")), ""),
            (hook(ALLOWS, &format!("{CALL}, blocks: false")), "grants"),
            (hook(ALLOWS, &format!("{CALL}, permission: allow")), ""),
            (hook(REWRITES, CALL), "rewrites"),
            (hook(REWRITES, &format!("{CALL}, updated_input: {{command: pwd}}")), ""),
            (hook("true", "event: PreToolUse, tool: Bash, input: {cmd: ls}"), "partial-call"),
        ],
    );
}

#[test]
fn harm_to_a_file_is_a_doubt_even_under_an_xfail() {
    let replace = "sed s/teh/the/ doc.md > new; chmod 600 new; mv new doc.md";
    let also = "ON_FIX= gate fix doc.md; echo x > other.md";
    doubts(
        &Scratch::new(),
        &[
            (fix(": > doc.md", "omits: [teh]"), "emptied"),
            (fix("echo > doc.md", "after: x, xfail: why"), "emptied"),
            (fix(": > doc.md", "changes: {doc.md: modified}"), "emptied"),
            (fix(": > doc.md", "after: ''"), ""),
            (fix("rm doc.md", "after: x, xfail: why"), "removed"),
            (fix("rm doc.md", "changes: {doc.md: removed}"), ""),
            (fix(replace, "changes: {doc.md: {names: [the]}}"), "mode-lost"),
            (fix(replace, "changes: {doc.md: {names: [the], mode: 600}}"), ""),
            (fix(also, "args: [], names: [the]"), "other-changes"),
            (fix(also, "args: [], names: [the], changes: {other.md: created}"), ""),
            (hook(": > doc.md", "changes: {doc.md: modified}"), "emptied"),
        ],
    );
}

#[test]
fn a_doubt_can_be_asserted_and_must_then_arise() {
    table(
        &Scratch::with("strict: true"),
        &[
            (
                fix(": > doc.md", "omits: [teh]"),
                "fix.doubt=fail",
                "doubt `emptied`: the gate emptied `doc.md`",
            ),
            (fix(": > doc.md", "omits: [teh], doubts: [emptied]"), "", ""),
            (
                fix("", "names: [the], doubts: [emptied]"),
                "fix.doubts=fail",
                "nothing here raises the doubt `emptied`",
            ),
        ],
    );
    let scratch = Scratch::new();
    scratch
        .case("a", fix("", "doubts: [emptyed]"))
        .run()
        .exits(2)
        .says(&["did you mean `emptied`?"]);
}

#[test]
fn the_executable_variation_fails_a_lost_mode_without_strict() {
    let scratch = Scratch::with("vary: [executable]");
    let case =
        fix("sed s/teh/the/ doc.md > new; chmod 644 new; mv new doc.md", "args: [], names: [the]");
    scratch.case("a", case).chmod("cases/a/doc.md", 0o644).run().exits(0);
    scratch.run_with(&["--vary"]).exits(1).says(&["changed the mode of `doc.md`"]);
}

#[test]
fn under_strict_the_laws_cover_home_but_not_the_tools_state() {
    let scratch = Scratch::extending("state: [~/.cache]").lax();
    scratch.case("litters", fix("touch ~/litter", ""));
    scratch.case("caches", fix("mkdir ~/.cache; touch ~/.cache/x", "")).run().exits(0);
    let outcome =
        scratch.run_with(&["--strict"]).says(&["`~/litter` was created", "--strict --keep"]);
    assert_eq!(outcome.case("litters")["status"], "fail");
    outcome.omits("~/.cache");
}

#[test]
fn a_case_inside_a_case_is_a_doubt() {
    let (scratch, sound) = (Scratch::new(), check("", "failing: 1"));
    scratch.case("row0/inner", "stages: []").case("row1/inner", "stages: []");
    doubts(
        &scratch,
        &[(sound.clone(), "nested-case"), (format!("doubts: [nested-case]\n{sound}"), "")],
    );
}

#[test]
fn a_variation_that_did_not_run_is_said() {
    let (scratch, command) =
        (Scratch::with("strict: true"), "stages: [{commands: [{args: [version], exit: 0}]}]");
    scratch.case("any", command).case("asks", format!("vary: [crlf, odd-path]\n{command}"));
    let outcome = scratch.run_with(&["--vary"]).has("any", "").has("asks", "command.doubt=fail");
    assert_eq!(
        outcome.case("any")["unvaried"],
        serde_json::json!(["crlf", "bom", "front-matter", "executable"])
    );
    outcome.says(&["`crlf` did not run", "5 variations not applicable"]);
}

#[test]
fn an_idle_fix_that_lacks_the_args_of_its_check_is_a_doubt() {
    let case = |check: &str, fix: &str| {
        format!(
            "env: {{ON_FIX: 'cat doc.md'}}\nstages: [{{files: [{{path: doc.md, check: {{{check}}}, fix: {{{fix}}}}}]}}]"
        )
    };
    doubts(
        &Scratch::new(),
        &[
            (case("args: [--all], failing: 1", ""), "fix-args"),
            (case("args: [--all], failing: 1", "args: [doc.md, --all]"), ""),
            (case("failing: 1", ""), ""),
        ],
    );
}
