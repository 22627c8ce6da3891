//! What a hook meant to say or do, and the agent would never notice.

use serde_json::{Value, json};

use crate::support::{Scratch, doubts, guarded, hook, table};

fn group(matcher: &str, command: &str) -> Value {
    json!({"matcher": matcher, "hooks": [{"type": "command", "command": command}]})
}

fn answers(answer: &str, keys: &str) -> String {
    guarded(&json!([group("Bash", &format!("echo '{answer}'"))]), keys)
}

fn inside(fields: &str) -> String {
    format!(r#"{{"hookSpecificOutput":{{"hookEventName":"PreToolUse",{fields}}}}}"#)
}

#[test]
fn a_decision_under_nearly_the_right_key_is_invalid() {
    let (none, invalid) = ("permission: none", "hook.valid=fail");
    let in_both = inside(r#""permission_decision":"deny","permissionDecision":"deny""#);
    table(
        &Scratch::new(),
        &[
            (
                answers(&inside(r#""permission_decision":"deny""#), none),
                invalid,
                "write `permissionDecision`",
            ),
            (answers(&inside(r#""permissionDecison":"deny""#), none), invalid, ""),
            (answers(&inside(r#""updated_input":{}"#), none), invalid, ""),
            (answers(r#"{"hook_specific_output":{}}"#, none), invalid, ""),
            (answers(r#"{"Decision":"block"}"#, none), invalid, ""),
            (answers(r#"{"contine":false}"#, none), invalid, ""),
            (answers(r#"{"decisions":[],"precision":"high"}"#, none), "", ""),
            (answers(&in_both, "permission: deny"), "", ""),
        ],
    );
}

#[test]
fn a_reason_that_reaches_nobody_is_a_doubt() {
    let runs = |script| guarded(&json!([group("Bash", script)]), "blocks: true");
    doubts(
        &Scratch::new(),
        &[
            (runs("echo why; exit 2"), "lost-reason"),
            (runs(r#"echo why >&2; echo '{"decision":"block"}'"#), "lost-reason"),
            (answers(r#"{"decision":"block","message":"why"}"#, "blocks: true"), "lost-reason"),
            (
                answers(&inside(r#""permissionDecision":"deny","reason":"why""#), "blocks: true"),
                "lost-reason",
            ),
            (answers(r#"{"continue":false,"reason":"why"}"#, "halts: true"), "lost-reason"),
            (runs("echo checking; echo why >&2; exit 2"), ""),
            (runs("exit 2"), ""),
        ],
    );
}

#[test]
fn a_matcher_that_can_never_fire_is_a_doubt_though_another_hook_fires() {
    let beside =
        |matcher| guarded(&json!([group(matcher, "exit 2"), group("*", "true")]), "blocks: false");
    doubts(
        &Scratch::new(),
        &[
            (beside("bash"), "dead-matcher"),
            (beside("Write|edit"), "dead-matcher"),
            (beside("Write Edit"), "dead-matcher"),
            (beside("Bash(git push*)"), "dead-matcher"),
            (beside("*Bash"), "dead-matcher"),
            (guarded(&json!([group("bash", "exit 2")]), "fires: false"), "dead-matcher"),
            (beside("Write|write"), ""),
            (beside("SomeNewTool"), ""),
            (beside("^(?=mcp__)"), ""),
        ],
    );
}

#[test]
fn a_matcher_that_backtracks_is_an_error() {
    let case = guarded(&json!([group("^(\\w+_*)+!$", "true")]), "fires: false");
    let long_name = case.replace("tool: Bash", &format!("tool: {}", "a".repeat(60)));
    table(&Scratch::new(), &[(long_name, "hook=error", "its matcher backtracks")]);
}

#[test]
fn a_misspelt_key_of_the_payload_is_a_doubt() {
    let with = |payload| hook("true", &format!("payload: {{{payload}}}"));
    doubts(
        &Scratch::new(),
        &[
            (with("stop_hook_activ: true"), "payload-key"),
            (with("stopHookActive: true"), "payload-key"),
            (with("stop_hook_active: true, agent_id: a, a_field_of_tomorrow: 1"), ""),
        ],
    );
}

#[test]
fn yes_and_no_are_flags_only_in_fields_that_hold_flags() {
    let sent = |payload, json| {
        (
            hook(
                "cat >&2; exit 2",
                &format!("payload: {{{payload}}}, blocks: true, names: ['{json}']"),
            ),
            "",
            "",
        )
    };
    table(
        &Scratch::new(),
        &[
            sent("stop_hook_active: no", r#""stop_hook_active":false"#),
            sent("tool_input: {edits: [{replace_all: yes}]}", r#""replace_all":true"#),
            sent("stop_hook_active: 'true'", r#""stop_hook_active":"true""#),
            sent("last_assistant_message: no", r#""last_assistant_message":"no""#),
        ],
    );
}
