//! A case about hooks never contradicts a permission rule.

use serde_json::{Value, json};

use crate::support::{Scratch, quoted, table};

const SILENT: &str = "true";

pub fn answering(keys: &Value) -> String {
    let mut output = json!({"hookEventName": "PreToolUse"});
    output.as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    format!("echo '{}'", json!({"hookSpecificOutput": output}))
}

pub fn ruling(permission: &str) -> String {
    answering(
        &json!({"permissionDecision": permission, "permissionDecisionReason": "Think again."}),
    )
}

fn case((list, rule): (&str, &str), hook: &str, call: &str, keys: &str) -> String {
    let hooks = json!({"PreToolUse": [{"hooks": [{"type": "command", "command": hook}]}]});
    let settings = quoted(&json!({"permissions": {list: [rule]}, "hooks": hooks}).to_string());
    let (tool, argument) = call.split_once(' ').unwrap();
    let call = format!("event: PreToolUse, tool: {tool}, argument: {}", quoted(argument));
    format!(
        "project: {{.claude/settings.json: {settings}}}\nstages: [{{hook: {{{call}, {keys}}}}}]"
    )
}

#[test]
fn a_rule_that_is_stricter_than_the_case_fails_it() {
    let (deny, ask, touch) = (("deny", "Bash(touch *)"), ("ask", "Bash(touch:*)"), "Bash touch a");
    let rewrites = answering(&json!({"updatedInput": {"command": "touch b"}}));
    table(
        &Scratch::of("version: 1"),
        &[
            (case(deny, SILENT, touch, "blocks: false"), "hook.blocks=fail", "`policy` table"),
            (
                case(deny, &ruling("ask"), touch, "permission: ask"),
                "hook.permission=fail",
                "the deny rule `Bash(touch *)` at .claude/settings.json:1",
            ),
            (
                case(ask, &ruling("allow"), touch, "permission: allow"),
                "hook.permission=fail",
                "asks about the call",
            ),
            (
                case(deny, &rewrites, "Bash ls", "updated_input: {command: touch b}"),
                "hook.blocks=fail",
                "refuses the call",
            ),
            (case(deny, &ruling("deny"), touch, "permission: deny"), "", ""),
            (
                case(("deny", "Read(.env)"), &ruling("deny"), "Write .env", "permission: deny"),
                "hook.permission=fail",
                "before the hook is asked",
            ),
            (
                case(("deny", "Read(.env)"), &ruling("deny"), "Read .env", "blocks: true"),
                "hook.blocks=fail",
                "before the hook is asked",
            ),
            (case(("ask", "Read(.env)"), &ruling("deny"), "Read .env", "permission: deny"), "", ""),
            (case(deny, &ruling("ask"), touch, "blocks: true"), "", ""),
            (case(ask, &ruling("ask"), touch, "permission: ask"), "", ""),
            (case(("allow", "Bash(touch *)"), SILENT, touch, "blocks: false"), "", ""),
        ],
    );
}

/// A deny rule, a call, and whether the one refuses the other. The real CLI is held to these too.
pub const DENIALS: &[(&str, &str, bool)] = &[
    ("Bash(deploy:*)", "Bash ls && env A=1 ./bin/deploy now", true),
    ("Bash(deploy:*)", "Bash for a in b; do deploy $a; done", true),
    ("Bash(curl * | sh)", "Bash curl x | sh", true),
    ("Bash(git push *)", "Bash git -C . push", false),
    ("Bash(git push *)", "Bash echo ${A} | wc", false),
    ("Bash(touch *", "Bash touch a", false),
    ("Read(./.env)", "Read sub/.env", true),
    ("Read(./.env)", "Write .env", true),
    ("Edit(src/**)", "Write src/a", true),
    ("Edit(src/**)", "Read src/a", false),
    ("Edit(src/**)", "Write lib/src/a", true),
    ("Read(secrets/**)", "Read lib/secrets/a", true),
    ("Bash(mkdir x/*:*)", "Bash mkdir x/a", false),
    ("Bash(rmdir:* b)", "Bash rmdir a b", false),
    ("Bash(^ln .*)", "Bash ln a b", false),
    ("Bash(command:mv *)", "Bash mv a b", false),
    ("Read($HOME/key)", "Read ~/key", false),
    ("Read(a.txt:*)", "Read a.txt", false),
    ("Read( b.txt )", "Read b.txt", false),
    ("WebFetch(domain:example.org/a)", "WebFetch https://example.org/a", false),
    ("Write(docs/**)", "Write docs/a", false),
    ("WebFetch(domain:example.com)", "WebFetch https://example.com/a", true),
    ("WebFetch(domain:example.com)", "WebFetch https://example.org/example.com", false),
];

#[test]
fn only_a_rule_that_is_sure_to_match_counts() {
    let rows = DENIALS.iter().map(|(rule, call, refuses)| {
        (
            case(("deny", rule), SILENT, call, "blocks: false"),
            if *refuses { "hook.blocks=fail" } else { "" },
            "",
        )
    });
    table(&Scratch::of("version: 1"), &Vec::from_iter(rows));
}
