//! Claude Code's decision tables, row by row: against our rules, and against the real CLI.

use serde_json::{Value, json};

use crate::support::{Scratch, claude};

const EVENTS: [&str; 7] = [
    "SessionStart",
    "UserPromptSubmit",
    "PreToolUse",
    "PostToolUse",
    "PostToolUseFailure",
    "Stop",
    "SubagentStop",
];

/// What a hook gives, and for each of `EVENTS` what comes of it:
/// `-` nothing, `c` context, `b` blocks with the reason, `u` the user alone is told, `B` blocks
/// and only the user is told, `k` blocks with context, `h` halts, `H` halts and blocks.
/// A `!` after it means that `valid` fails.
const ROWS: [(&str, &str); 17] = [
    ("echo WHY >&2", "- - - - - - -"),
    ("echo WHY", "c c - - - - -"),
    (r#"echo '{"decision":"block","reason":"WHY"}'"#, "-! B b b b b b"),
    (
        r#"echo '{"hookSpecificOutput":{"hookEventName":"EVENT","additionalContext":"WHY"}}'"#,
        "c c c c c k k",
    ),
    (r#"echo '{"additionalContext":"WHY"}'"#, "-! -! -! -! -! -! -!"),
    (r#"echo '{"systemMessage":"WHY"}'"#, "u u u u u u u"),
    (r#"echo '{"continue":false}'"#, "-! H h h -! h h"),
    ("echo WHY >&2; exit 2", "-! B b b b b b"),
    (r#"echo '{"decision":"block","reason":"WHY"}'; echo NOT >&2; exit 2"#, "-! B b b b b b"),
    ("echo WHY; echo WHY >&2; exit 1", "-! -! -! -! -! -! -!"),
    (r#"echo '{"decision":"block","reason":"WHY"}'; exit 1"#, "-! B b b b b b"),
    (r#"echo hello; echo '{"decision":"block","reason":"WHY"}'"#, "c! c! -! -! -! -! -!"),
    (r#"echo '{"decision":"block","reason":WHY}'"#, "-! -! -! -! -! -! -!"),
    (r#"echo '{"decision":"deny","reason":"WHY"}'"#, "-! -! -! -! -! -! -!"),
    (r#"echo '{"decision":"block","reason":"WHY"}'; sleep 600"#, "-! -! -! -! -! -! -!"),
    ("echo 'WHY: No such file' >&2; exit 2", "-! -! b b b -! -!"),
    (
        r#"echo '{"hookSpecificOutput":{"hookEventName":"EVENT","decision":"block"}}'"#,
        "-! -! -! -! -! -! -!",
    ),
];

fn claims(code: &str) -> Value {
    let why = json!({"names": ["WHY"]});
    let mut claims = match code.trim_end_matches('!') {
        "-" => json!({"blocks": false, "halts": false, "context": {"equals": ""}}),
        "c" => json!({"blocks": false, "context": why}),
        "u" => json!({"blocks": false, "user": why, "context": {"equals": ""}}),
        "b" => json!({"blocks": true, "halts": false, "names": ["WHY"], "omits": ["NOT"]}),
        "B" => json!({"blocks": true, "halts": false, "user": why, "omits": ["WHY"]}),
        "k" => json!({"blocks": true, "context": why}),
        "h" => json!({"blocks": false, "halts": true}),
        "H" => json!({"blocks": true, "halts": true}),
        other => panic!("unknown code {other}"),
    };
    claims["valid"] = (!code.ends_with('!')).into();
    claims
}

/// Adds a case in which each of `scripts` is a hook for `event`, in a plugin of its own.
pub fn add_case(
    scratch: &Scratch,
    name: &str,
    event: &str,
    scripts: &[(String, Value)],
    mut hook: Value,
) {
    let mut handlers = Vec::new();
    for (index, (script, extra)) in scripts.iter().enumerate() {
        scratch.write(
            &format!("cases/{name}/{name}/hook{index}.sh"),
            format!("grep -q '_active\":true' && exit\n{}", script.replace("EVENT", event)),
        );
        let mut handler = json!({"type": "command", "command": format!("sh hook{index}.sh")});
        handler.as_object_mut().unwrap().extend(extra.as_object().cloned().unwrap_or_default());
        handlers.push(handler);
    }
    scratch.write(
        &format!("cases/{name}/plugin/hooks/hooks.json"),
        json!({"hooks": {event: [{"hooks": handlers}]}}).to_string(),
    );
    scratch.write(
        &format!("cases/{name}/gateproof.yaml"),
        scratch.read("cases/gateproof.yaml") + "\nplugin: plugin",
    );
    hook["event"] = event.into();
    match event {
        "PreToolUse" | "PostToolUse" => hook["edit"] = json!({"path": "f.txt", "content": "x"}),
        "PostToolUseFailure" => {
            (hook["tool"], hook["input"]) = ("Bash".into(), json!({"command": "false"}))
        }
        _ => {}
    }
    scratch.case(&format!("{name}/{name}"), json!({"stages": [{"hook": hook}]}).to_string());
}

fn ruling(fields: &str) -> String {
    format!(r#"echo '{{"hookSpecificOutput":{{"hookEventName":"PreToolUse",{fields}}}}}'"#)
}

fn decides(decision: &str, reason: &str) -> String {
    ruling(&format!(r#""permissionDecision":"{decision}","permissionDecisionReason":"{reason}""#))
}

/// The scripts of the PreToolUse hooks, what comes of them, and what `valid` would say.
fn rulings() -> Vec<(Vec<String>, Value, &'static str)> {
    let lost = || json!({"blocks": false, "valid": false});
    let denied =
        |reason| json!({"permission": "deny", "blocks": true, "names": [reason], "omits": ["NOT"]});
    let deny = || decides("deny", "WHY");
    vec![
        (vec![decides("allow", "")], json!({"permission": "allow", "blocks": false}), ""),
        (vec![r#"echo '{"decision":"approve"}'"#.into()], json!({"permission": "allow"}), ""),
        (
            vec![decides("ask", "WHY")],
            json!({"permission": "ask", "blocks": true, "names": ["WHY"]}),
            "",
        ),
        (
            vec![decides("defer", "NOT")],
            json!({"permission": "defer", "blocks": true, "omits": ["NOT"]}),
            "",
        ),
        (vec![format!("printf '\\357\\273\\277 '; {}", deny())], denied("WHY"), ""),
        (vec![format!("{}; echo WHY >&2; exit 2", decides("allow", "NOT"))], denied("WHY"), ""),
        (vec![deny(), decides("defer", "NOT"), decides("allow", "NOT")], denied("WHY"), ""),
        (vec![decides("defer", ""), decides("ask", "")], json!({"permission": "defer"}), ""),
        (vec![decides("allow", ""), decides("ask", "")], json!({"permission": "ask"}), ""),
        (vec![format!("sleep 2; {}", deny()), decides("deny", "NOT")], denied("WHY"), ""),
        (
            vec![ruling(r#""updatedInput":{"file_path":"g","content":"y"}"#)],
            json!({"updated_input": {"file_path": "g", "content": "y"}}),
            "",
        ),
        (
            vec![ruling(r#""updatedInput":{"content":"y"}"#)],
            json!({"blocks": true, "valid": false}),
            "lacks a proper `file_path`",
        ),
        (
            vec![r#"echo '{"permissionDecision":"deny"}'"#.into()],
            lost(),
            "`permissionDecision` belongs inside `hookSpecificOutput`",
        ),
        (
            vec![deny().replace("PreToolUse", "Stop")],
            lost(),
            "`hookEventName` must be \"PreToolUse\"",
        ),
        (vec![decides("DENY", "")], lost(), "`permissionDecision` is \"DENY\""),
        (vec![deny().replace("\"WHY\"", "null")], lost(), "is null; leave it out"),
        (vec![format!("{0}; {0}", deny())], lost(), "print one JSON object"),
        (vec![format!("{}; echo done", deny())], lost(), "read as plain text"),
        (vec![format!("{} >&2", deny())], lost(), "its JSON is on stderr"),
        (vec!["exit 1".into()], lost(), "exit 1 does not block: exit 2 does"),
        (vec!["./hook0.sh".into()], lost(), "the script is not executable"),
        (vec!["no-such-program".into()], lost(), "found no such command"),
        (vec!["kill -KILL $$".into()], lost(), ""),
        (
            vec!["exec python3 gone.py".into()],
            json!({"blocks": true, "valid": false}),
            "blocks only because its script is missing",
        ),
    ]
}

fn every_row() -> Scratch {
    let scratch = Scratch::of("version: 1");
    for (row, (script, codes)) in ROWS.iter().enumerate() {
        let extra = if script.contains("sleep") { json!({"timeout": 0.2}) } else { json!({}) };
        for (event, code) in EVENTS.iter().zip(codes.split(' ')) {
            add_case(
                &scratch,
                &format!("row{row}-{event}"),
                event,
                &[(script.to_string(), extra.clone())],
                claims(code),
            );
        }
    }
    for (row, (scripts, claims, _)) in rulings().into_iter().enumerate() {
        add_case(
            &scratch,
            &format!("ruling{row}"),
            "PreToolUse",
            &scripts.into_iter().map(|script| (script, json!({}))).collect::<Vec<_>>(),
            claims,
        );
    }
    add_case(
        &scratch,
        "async",
        "PreToolUse",
        &[("exit 2".into(), json!({"async": true}))],
        json!({"blocks": false, "valid": false}),
    );
    // Only a plugin's hook is forgiven for this on a prompt.
    let own = json!({"UserPromptSubmit": [{"hooks": [{"type": "command", "command": "echo No such file >&2; exit 2"}]}]});
    scratch.write("cases/settings/.claude/settings.json", json!({"hooks": own}).to_string());
    scratch.case("settings", "stages: [{hook: {event: UserPromptSubmit, blocks: true}}]");
    let long = ruling(&format!(r#""additionalContext":"WHY{}NOT""#, "x".repeat(12_000)));
    add_case(
        &scratch,
        "long",
        "PreToolUse",
        &[(long, json!({}))],
        json!({"context": {"names": ["WHY"], "omits": ["NOT"]}}),
    );
    scratch
}

#[test]
fn our_rules_give_every_row() {
    every_row().run_with(&["-j", "4"]).exits(0);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_real_cli_gives_every_row() {
    let outcome = every_row().run_with(&["--agent", &claude()]).exits(0).omits("not replayed");
    assert_eq!(
        outcome.stdout.matches("\"key\": \"replay\"").count(),
        outcome.json["cases"].as_array().unwrap().len()
    );
}

#[test]
fn a_lost_decision_says_why_and_how_to_write_it() {
    let scratch = Scratch::of("version: 1");
    let flawed: Vec<_> = rulings().into_iter().filter(|(.., says)| !says.is_empty()).collect();
    for (row, (scripts, ..)) in flawed.iter().enumerate() {
        add_case(
            &scratch,
            &format!("row{row}"),
            "PreToolUse",
            &[(scripts[0].clone(), json!({}))],
            json!({"halts": false}),
        );
    }
    let outcome = scratch.run().says(&flawed.iter().map(|(.., says)| *says).collect::<Vec<_>>());
    assert_eq!(outcome.json["summary"]["fail"], flawed.len());
}

#[test]
fn each_key_of_a_decision_can_fail() {
    let scratch = Scratch::of("version: 1");
    let wrong = json!({
        "permission": "deny", "halts": true, "names": ["SHOWN"], "context": {"names": ["x"]},
        "user": {"omits": ["SHOWN"]}, "updated_input": {"content": "y"}, "fires": false, "valid": false,
    });
    add_case(
        &scratch,
        "a",
        "PreToolUse",
        &[(r#"echo '{"systemMessage":"SHOWN"}'"#.into(), json!({}))],
        wrong,
    );
    let keys =
        ["permission", "halts", "names", "context", "user", "updated_input", "fires", "valid"]
            .map(|key| format!("hook.{key}=fail"));
    scratch.run().has("a", &keys.join(" ")).says(&["shown to the user alone"]);
}
