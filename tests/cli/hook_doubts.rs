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
            (answers(r#"{"block":true,"reason":"x"}"#, none), invalid, "its `block` is ignored"),
            (answers(r#"{"permission":"deny"}"#, none), invalid, ""),
            (answers(r#""{\"decision\":\"block\"}""#, none), invalid, ""),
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

#[test]
fn a_hook_whose_own_parts_fail_is_a_doubt() {
    let with_script = |expect: String| {
        format!("project: {{own.py: import nope, own.sh: python3 own.py}}\n{expect}")
    };
    doubts(
        &Scratch::new(),
        &[
            (with_script(hook("sh own.sh || exit 2", "blocks: true")), "crash-text"),
            (hook("cat /dev/stdin; true", "blocks: false"), "crash-text"),
            (hook("[ a b c d ] ; true", "blocks: false"), "crash-text"),
            (hook("grep --no-such-flag x", "blocks: true"), "crash-text"),
            (hook("echo 'usage: do not' >&2; exit 2", "blocks: true"), ""),
        ],
    );
}

/// Cases whose settings switch hooks off and on, and set a variable.
pub fn with_settings() -> [(String, &'static str, &'static str); 3] {
    let guard = json!([group("Bash", "[ \"$GUARD\" = on ] || exit 0; echo no >&2; exit 2")]);
    let case = |user: Value, local: Value, keys| {
        let (user, local) = (Value::from(user.to_string()), Value::from(local.to_string()));
        let files = format!(
            "home: {{.claude/settings.json: {user}}}\nproject: {{.claude/settings.local.json: {local}, "
        );
        guarded(&guard, keys).replacen("project: {", &files, 1)
    };
    let on = json!({"env": {"GUARD": "on"}});
    [
        (case(on.clone(), json!({}), "blocks: true"), "", ""),
        (case(on, json!({"disableAllHooks": true}), "fires: false"), "", ""),
        (
            case(
                json!({"disableAllHooks": true}),
                json!({"disableAllHooks": false, "env": {"GUARD": "on"}}),
                "blocks: true",
            ),
            "",
            "",
        ),
    ]
}

#[test]
fn settings_can_switch_hooks_off_and_give_them_variables() {
    table(&Scratch::new(), &with_settings());
}

#[test]
#[ignore = "make test-agent"]
fn claude_code_reads_those_settings_alike() {
    let scratch = Scratch::new();
    for (index, (expect, ..)) in with_settings().iter().enumerate() {
        scratch.case(&format!("row{index}"), expect);
    }
    scratch.run_with(&["--agent", &crate::support::claude()]).exits(0).says(&["3 pass"]);
}
