//! Each fault of a gate turns its own assertion red, and no other.

use crate::support::{Scratch, quoted, table};

/// A case that covers all four surfaces, with one verb of the gate replaced.
fn all_surfaces(verb: &str, script: &str) -> String {
    format!(
        r#"env: {{ON_{verb}: {}}}
timeout: 3s
stages:
  - hook: {{blocks: true, names: [has a typo], omits: [other.md], log: {{failing: 1}}}}
  - files:
      - path: doc.md
        check: {{failing: 1, report: [{{rule: R1, line: 2}}], absent: [{{rule: R2}}]}}
        fix: {{after: "one\nthe end\n"}}
        context: {{names: [R1], omits: [R2]}}
"#,
        quoted(script)
    )
}

#[test]
fn each_fault_turns_its_own_cell_red() {
    let mend = r"printf 'one\nthe end\n' > doc.md";
    let real = |verb: &str| format!("ON_{}= gate {verb} doc.md", verb.to_uppercase());
    let block = r#"echo '{"decision":"block","reason":"other.md"}'"#;
    table(
        &Scratch::new().lax(),
        &[
            (all_surfaces("NOTHING", ""), "", ""),
            (
                all_surfaces("CHECK", r#"echo '{"findings":[]}'"#),
                "check.failing=fail check.report=fail",
                "no finding matches",
            ),
            (
                all_surfaces("CHECK", &format!("{} | sed s/R1/R2/", real("check"))),
                "check.report=fail check.absent=fail",
                "(rule differs)",
            ),
            (
                all_surfaces("CHECK", &format!("touch litter; {}", real("check"))),
                "check.read_only=fail",
                "`litter` was created",
            ),
            (
                all_surfaces("CHECK", &format!("mkdir .cache; touch .cache/x; {}", real("check"))),
                "",
                "",
            ),
            (all_surfaces("FIX", "true"), "fix.after=fail", "-the end"),
            (
                all_surfaces("FIX", r"printf 'one\r\nthe end' > doc.md"),
                "fix.after=fail",
                "+one<CR>",
            ),
            (
                all_surfaces("FIX", &format!("{mend}; touch doc.md.bak")),
                "fix.confined=fail",
                "`doc.md.bak` was created",
            ),
            (
                all_surfaces("FIX", &format!("{mend}; chmod 700 doc.md")),
                "fix.confined=fail",
                "+mode 700",
            ),
            (
                all_surfaces(
                    "FIX",
                    &format!("grep -q teh doc.md && {mend} || echo more >> doc.md"),
                ),
                "fix.converges=fail",
                "+more",
            ),
            (
                all_surfaces("CONTEXT", "echo no rules"),
                "context.names=fail",
                "does not contain \"R1\"",
            ),
            (
                all_surfaces("CONTEXT", "echo R1 R2; touch x"),
                "context.omits=fail context.read_only=fail",
                "contains \"R2\"",
            ),
            (all_surfaces("CONTEXT", "true"), "context=error", "the context is empty"),
            (
                all_surfaces("HOOK", &format!("{} >/dev/null", real("hook"))),
                "hook.blocks=fail hook.names=fail",
                "does not block",
            ),
            (
                all_surfaces("HOOK", &format!("{} >/dev/null; {block}", real("hook"))),
                "hook.names=fail hook.omits=fail",
                "",
            ),
            (
                all_surfaces("HOOK", &format!("{} >&2; exit 1", real("hook"))),
                "hook.blocks=fail hook.names=fail hook.valid=fail",
                "exit 1 does not block",
            ),
            (all_surfaces("LOG", r#"echo '[{"failing":0}]'"#), "hook.log=fail", "to be 1, found 0"),
            (all_surfaces("LOG", "echo []"), "hook.log=fail", "records no run"),
        ],
    );
}

#[test]
fn what_cannot_be_observed_is_an_error_that_cuts_the_rest_off() {
    let rest = "check=error fix=error context=error";
    table(
        &Scratch::new(),
        &[
            (all_surfaces("CHECK", "echo {}"), rest, "nothing at `$.findings`"),
            (all_surfaces("CHECK", r#"echo '{"findings":"none"}'"#), rest, "should be a list"),
            (all_surfaces("CHECK", "true"), rest, "the output is empty"),
            (all_surfaces("CHECK", "echo oops"), rest, "not JSON"),
            (all_surfaces("CHECK", r#"echo '{"findings":[]}'; exit 7"#), rest, "exited 7"),
            (all_surfaces("CHECK", "kill -KILL $$"), rest, "SIGKILL"),
            (all_surfaces("CHECK", "sleep 600"), rest, "timed out after 3s"),
            (
                all_surfaces("FIX", "exit 1"),
                "fix=error context=error",
                "write `exit: 1` if it is meant",
            ),
        ],
    );
}

fn on_doc(env: &str, block: &str) -> String {
    format!(
        "env: {{{env}}}\nproject: {{other.md: \"x\\n\"}}\nstages: [{{files: [{{path: doc.md, {block}}}]}}]"
    )
}

#[test]
fn every_key_of_a_check_can_fail() {
    let two = r#"ON_CHECK: 'echo ''{"n":[1,2.0],"findings":[{"rule":"A","line":1,"fails":true},{"rule":"A","line":2,"message":"long text"}]}'''"#;
    table(
        &Scratch::new().lax(),
        &[
            (
                on_doc(
                    "",
                    "check: {exit: 1, json: {$.score: 90.0}, exact: true, report: [{quote: teh, message: typo}]}",
                ),
                "",
                "",
            ),
            (
                on_doc("", "check: {exit: 0, reporting: 1, json: {$.score: 91}}"),
                "check.exit=fail check.reporting=fail check.json=fail",
                "",
            ),
            (on_doc("", "check: {json: {$.nothing: null}}"), "check.json=fail", "selects nothing"),
            (on_doc("", "check: {exact: true}"), "check.exact=fail", "1 finding beyond"),
            (
                on_doc("", "check: {report: [{rule: R1}, {rule: R1}]}"),
                "check.report=fail",
                "needs one of its own",
            ),
            (
                on_doc("", "check: {failing: 1, read_only: false}"),
                "check.read_only=fail",
                "written as false, but the gate keeps this law",
            ),
            // Greedy matching would give the first entry the finding that the second needs.
            (
                on_doc(
                    two,
                    "check: {failing: 1, reporting: 1, exact: true, report: [{rule: A}, {line: 1}], json: {'$.n[*]': [1, 2]}}",
                ),
                "",
                "",
            ),
            (on_doc(two, "check: {exact: true, report: [{rule: A, count: 2}]}"), "", ""),
            (
                on_doc(two, "check: {report: [{rule: A, count: 1}]}"),
                "check.report=fail",
                "expected 1 such finding, found 2",
            ),
            (
                on_doc(two, "check: {report: [{message: short}]}"),
                "check.report=fail",
                "message differs",
            ),
            (
                on_doc(
                    r#"ON_CHECK: 'echo "{\"args\":\"$*\",\"findings\":[]}"'"#,
                    "check: {args: [-x, a b], json: {$.args: doc.md -x a b}}",
                ),
                "",
                "",
            ),
        ],
    );
}

#[test]
fn every_key_of_a_fix_can_fail() {
    let other = "ON_FIX: 'echo y > other.md'";
    table(
        &Scratch::new().lax(),
        &[
            (
                on_doc(
                    "",
                    "fix: {names: [the end], omits: [teh], failing: 0, exit: 0, unchanged: [other.md]}",
                ),
                "",
                "",
            ),
            (on_doc("", "fix: {}"), "fix.after=fail", "`doc.md` was modified"),
            (
                on_doc("", "fix: {names: [teh], omits: [the], failing: 1, exit: 1}"),
                "fix.exit=fail fix.names=fail fix.omits=fail fix.failing=fail",
                "",
            ),
            (on_doc("ON_FIX: exit 1", "fix: {}"), "fix=error", ""),
            (on_doc("ON_FIX: exit 1", "fix: {exit: 1}"), "", ""),
            (
                on_doc("ON_FIX: rm doc.md", "fix: {omits: [teh]}"),
                "fix.omits=fail",
                "`doc.md` does not exist",
            ),
            (
                on_doc(
                    "ON_FIX: mv doc.md new.md",
                    "fix: {changes: {doc.md: removed, new.md: created}}",
                ),
                "",
                "",
            ),
            (on_doc(other, "fix: {changes: {other.md: {after: \"y\\n\", mode: 644}}}"), "", ""),
            (
                on_doc(other, "fix: {changes: {other.md: created}}"),
                "fix.changes=fail",
                "was modified, not created",
            ),
            (
                on_doc(other, "fix: {changes: {other.md: {mode: 755}}}"),
                "fix.changes=fail",
                "mode 755, found 644",
            ),
            (on_doc(other, "fix: {args: []}"), "", ""),
            (on_doc(other, "fix: {args: [], changes: {}}"), "fix.confined=fail", ""),
            (on_doc(other, "fix: {args: [], unchanged: [other.md]}"), "fix.unchanged=fail", ""),
            (
                on_doc("", "fix: {args: [other.md], unchanged: [gone.md]}"),
                "fix=error",
                "`gone.md` does not exist",
            ),
        ],
    );
}

#[test]
fn after_file_is_compared_byte_for_byte_and_kept_out_of_the_project() {
    let scratch = Scratch::new();
    for (name, bytes) in [("same", "one\nthe end\n"), ("bom", "\u{feff}one\nthe end\n")] {
        let expect = "stages: [{steps: [{sh: test ! -e want.md -a ! -e expect.yaml}], files: [{path: doc.md, fix: {after_file: want.md}}]}]";
        scratch.case(name, expect).write(&format!("cases/{name}/want.md"), bytes);
    }
    scratch.run().has("same", "").has("bom", "fix.after_file=fail").says(&["-<BOM>one"]);
}

#[test]
fn later_stages_see_the_first_fix_and_not_the_second() {
    let expect = r#"env: {ON_FIX: 'echo x >> doc.md; mkdir -p d; touch d/$(wc -l < doc.md | tr -d " ")'}
stages:
  - files: [{path: doc.md, fix: {names: [x], converges: false, confined: false}}]
  - steps: [{sh: 'test $(grep -c x doc.md) = 1 -a "$(ls d)" = 3'}]
"#;
    Scratch::new().case("a", expect).run().exits(0);
}

#[test]
fn a_suite_can_switch_a_law_off_and_a_case_on_again() {
    let littering = "ON_FIX: touch litter";
    table(
        &Scratch::with("laws: {confined: false}").lax(),
        &[
            (on_doc(littering, "fix: {}"), "", ""),
            (on_doc(littering, "fix: {confined: true}"), "fix.confined=fail", ""),
        ],
    );
}

#[test]
fn a_failed_step_is_an_error_wherever_it_stands() {
    let check = "{files: [{path: doc.md, check: {failing: 1}}]}";
    let before = |step: &str| format!("stages: [{{steps: [{step}]}}, {check}]");
    table(
        &Scratch::new(),
        &[
            (before("{gate: [nonsense]}"), "check=error", "unknown verb nonsense"),
            (before("{sh: \"false\\ntrue\"}"), "check=error", "a step failed"),
            (before("{remove: doc.md}"), "check=error", "`doc.md` does not exist"),
            (
                before("{write: {path: new.md, append: x}}"),
                "check=error",
                "`new.md` does not exist",
            ),
            (
                before("{write: {path: doc.md, replace: {old: e, new: a}}}"),
                "check=error",
                "3 times",
            ),
            (format!("stages: [{check}, {{steps: [{{sh: exit 3}}]}}]"), "check=error", "exited 3"),
        ],
    );
}

#[test]
fn a_gates_file_is_searched_as_bytes_whatever_it_starts_with() {
    let written = |bytes: &str, test: &str| {
        format!(
            "env: {{ON_FIX: \"printf '{bytes}' > doc.md\"}}\nstages: [{{files: [{{path: doc.md, fix: {{{test}}}}}]}}]"
        )
    };
    table(
        &Scratch::new(),
        &[
            (written(r"a\\000 teh ", "omits: [teh]"), "fix.omits=fail", "contains \"teh\""),
            (written(r"\\377\\376 teh", "omits: [teh]"), "fix.omits=fail", ""),
            (written(r"\\377\\376t\\000e\\000h\\000", "omits: [teh]"), "fix.omits=fail", ""),
            (written(r"\\377\\376t\\000h\\000e\\000", "names: [the]"), "", ""),
            (written(r"\\377 the", r#"names: ["\ufffd"]"#), "fix.names=fail", ""),
        ],
    );
}
