//! A sample of each row of each agent's decisions, and of what it loads. Both the simulation and
//! the real CLI must hold every one.

use super::*;

const START: &str = "SessionStart";
const PROMPT: &str = "UserPromptSubmit";
const PRE: &str = "PreToolUse";
const POST: &str = "PostToolUse";
const STOP: &str = "Stop";
const LS: &str = "tool: Bash, argument: ls";

const BLOCKS: &str = "blocks: true, names: [WHY]";
const DENIES: &str = "permission: deny, names: [WHY]";
const DROPS: &str = "blocks: true, user: {names: [WHY]}";
const LOST: &str = "blocks: false, halts: false, context: {omits: [WHY]}, valid: false";
const TOLD: &str = "context: {names: [WHY]}";
const SHOWN: &str = "user: {names: [WHY]}, context: {omits: [WHY]}";
const QUIET: &str = "user: {omits: [WHY]}, context: {omits: [WHY]}";
const FAILS_CLOSED: &str = "blocks: true, valid: false";
const HALTS: &str = "halts: true";

fn says(answer: &Value) -> String {
    format!("echo '{answer}'")
}

fn nested(event: &str, mut fields: Value) -> String {
    fields["hookEventName"] = json!(event);
    says(&json!({"hookSpecificOutput": fields}))
}

/// The event, the script, and what comes of it in Codex, Gemini CLI and Copilot CLI.
fn decisions() -> Vec<(&'static str, String, [&'static str; 3])> {
    let block = says(&json!({"decision": "block", "reason": "WHY"}));
    let halt = says(&json!({"continue": false, "stopReason": "WHY"}));
    let ruling =
        |word| nested(PRE, json!({"permissionDecision": word, "permissionDecisionReason": "WHY"}));
    let context = |event| nested(event, json!({"additionalContext": "WHY"}));
    let (exit_2, bare) =
        ("echo WHY >&2; exit 2".to_owned(), says(&json!({"additionalContext": "WHY"})));
    let rewritten = "updated_input: {command: pwd}";
    let long = |script: String| {
        script.replace("WHY", "'$(printf '%011000d' 0)'WHY'$(printf '%011000d' 0)'")
    };
    let is_cut = "context: {omits: [WHY]}";
    vec![
        (POST, long(context(POST)), [is_cut, TOLD, ""]),
        (POST, long(bare.clone()), ["", "", is_cut]),
        (POST, long(block.clone()), ["blocks: true, omits: [WHY]", "", ""]),
        (PRE, long(ruling("deny")), [DENIES, "", DENIES]),
        (START, "echo WHY".into(), [TOLD, LOST, LOST]),
        (START, "echo '[a] WHY'".into(), [LOST, "", ""]),
        (START, context(START), [TOLD, TOLD, LOST]),
        (START, halt.clone(), [HALTS, LOST, ""]),
        (PROMPT, block.clone(), [DROPS, DROPS, DROPS]),
        (PROMPT, exit_2.clone(), [DROPS, DROPS, LOST]),
        (PROMPT, halt.clone(), [HALTS, HALTS, LOST]),
        (PROMPT, context(PROMPT), [TOLD, TOLD, ""]),
        (PROMPT, bare.clone(), [LOST, "", TOLD]),
        (PRE, block.clone(), [DENIES, DENIES, LOST]),
        (PRE, ruling("deny"), [DENIES, LOST, DENIES]),
        (PRE, ruling("ask"), [LOST, "", "permission: ask"]),
        (PRE, says(&json!({"decision": "ask"})), ["", "permission: ask, halts: true", ""]),
        (
            PRE,
            says(&json!({"permissionDecision": "deny", "permissionDecisionReason": "WHY"})),
            [LOST, "", DENIES],
        ),
        (PRE, says(&json!({"decision": "deny", "reason": "WHY"})), [LOST, DENIES, LOST]),
        (PRE, says(&json!({"decision": "block", "reason": "WHY", "own": 1})), [LOST, "", ""]),
        (PRE, says(&json!({"decision": "block"})), [LOST, "", ""]),
        (
            PRE,
            exit_2.clone(),
            [DENIES, DENIES, "permission: deny, omits: [WHY], doubts: [lost-reason]"],
        ),
        (PRE, "exit 2".into(), [LOST, LOST, ""]),
        (PRE, says(&json!({"decison": "deny", "reason": "WHY"})), [LOST; 3]),
        (PRE, says(&json!({"decision": "denied", "reason": "WHY"})), [LOST; 3]),
        (PRE, "echo '{\"decison\": }'".into(), [LOST; 3]),
        (PRE, format!("{}; exit 2", ruling("deny")), ["", LOST, ""]),
        (PRE, "echo WHY >&2; exit 1".into(), [LOST, LOST, FAILS_CLOSED]),
        (PRE, "echo WHY >&2; exit 3".into(), [LOST, FAILS_CLOSED, FAILS_CLOSED]),
        (PRE, format!("{block}; exit 1"), [LOST, DENIES, FAILS_CLOSED]),
        (PRE, format!("echo noise; {block}"), [LOST, LOST, LOST]),
        (PRE, halt.clone(), [LOST, "blocks: true, halts: true", LOST]),
        (PRE, context(PRE), [TOLD, LOST, TOLD]),
        (PRE, says(&json!({"systemMessage": "WHY"})), [SHOWN, SHOWN, QUIET]),
        (
            PRE,
            nested(PRE, json!({"permissionDecision": "allow", "updatedInput": {"command": "pwd"}})),
            [rewritten, "", rewritten],
        ),
        (
            PRE,
            nested(PRE, json!({"permissionDecision": "allow", "updatedInput": {"other": "pwd"}})),
            [FAILS_CLOSED, "", ""],
        ),
        (PRE, nested(PRE, json!({"tool_input": {"other": "pwd"}})), ["", FAILS_CLOSED, ""]),
        (POST, block.clone(), [BLOCKS, BLOCKS, BLOCKS]),
        (POST, exit_2.clone(), [BLOCKS, "", LOST]),
        (POST, format!("{block}; exit 2"), [LOST, "", BLOCKS]),
        (POST, context(POST), [TOLD, TOLD, LOST]),
        (POST, bare, ["", LOST, TOLD]),
        (POST, halt.clone(), ["blocks: true, halts: false, valid: false", HALTS, ""]),
        (STOP, block, [BLOCKS, BLOCKS, BLOCKS]),
        (STOP, exit_2, [BLOCKS, "", LOST]),
        (STOP, halt, [HALTS, HALTS, ""]),
        (STOP, "echo WHY".into(), [LOST, "", QUIET]),
    ]
}

/// A block that holds in every agent.
fn refusal() -> Value {
    command("echo WHY >&2; exit 2")
}

fn with(mut base: Value, more: &Value) -> Value {
    base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    base
}

fn loading(agent: &'static str) -> Vec<String> {
    let (event, own) = (event_in(agent, PRE), file_of(agent));
    let judged = |files: &[(&str, String)], call: &str, holds: bool| {
        let keys = if holds { "blocks: true" } else { "blocks: false, fires: false" };
        case_with(agent, files, &format!("event: PreToolUse, {call}, {keys}"))
    };
    let in_file = |path: &str, file: Value, holds| judged(&[(path, file.to_string())], LS, holds);
    let plain = || hooks(event, &[refusal()]);
    let beside =
        |path, other: Value, holds| in_file(path, hooks(event, &[refusal(), other]), holds);
    let matcher = |path, text: &str, call: &str, holds| {
        judged(
            &[(
                path,
                json!({"hooks": {event: [{"matcher": text, "hooks": [refusal()]}]}}).to_string(),
            )],
            call,
            holds,
        )
    };
    let (write, claude) = ("edit: {path: a.txt, content: a}", ".claude/settings.json");
    let slow = with(
        command("sleep 3; echo WHY >&2; exit 2"),
        &json!({"timeout": if agent == GEMINI { 1000 } else { 1 }}),
    );
    let second_stop =
        "grep -q '\"stop_hook_active\":true' || echo '{\"decision\":\"block\",\"reason\":\"WHY\"}'";
    let mut all = vec![
        in_file(claude, hooks(PRE, &[refusal()]), agent == COPILOT),
        in_file(
            own,
            hooks(event, &[with(refusal(), &json!({"if": "Bash(git *)", "args": ["x"]}))]),
            true,
        ),
        case_with(
            agent,
            &[(own, hooks(event, &[slow]).to_string())],
            &format!("event: PreToolUse, {LS}, {LOST}"),
        ),
        case_of(agent, STOP, second_stop, "payload: {stop_hook_active: true}, blocks: false"),
        case_of(
            agent,
            PRE,
            "test -n \"$CLAUDE_PROJECT_DIR\" || exit 0; echo WHY >&2; exit 2",
            &format!("{LS}, blocks: {}", agent != CODEX),
        ),
        case_of(
            agent,
            PRE,
            "grep -q file_path || exit 0; echo WHY >&2; exit 2",
            &format!("{write}, blocks: {}", agent == GEMINI),
        ),
        matcher(own, "Write|Edit", write, agent != GEMINI),
    ];
    let needs = |test: &str, files: &[(&'static str, &str)], holds: bool| {
        let guard = hooks(event, &[command(&format!("{test} || exit 0; echo WHY >&2; exit 2"))]);
        let files = files.iter().map(|(path, text)| (*path, (*text).to_owned()));
        let files: Vec<_> = files.chain([(own, guard.to_string())]).collect();
        case_with(agent, &files, &format!("event: PreToolUse, {LS}, blocks: {holds}"))
    };
    all.extend([
        needs("test '$A' = \"a $\"B", &[(".env", "A='a $B'\n")], agent == GEMINI),
        needs("test \"$A\" = a", &[("~/.codex/.env", "A=a\n")], agent == CODEX),
        needs("test -n \"$A\"", &[(".env", "A=a\n"), (".gemini/.env", "B=b\n")], false),
        needs("test -f \"$COPILOT_HOOK_DIR/a.json\"", &[], agent == COPILOT),
        needs("test -p /dev/stdin", &[], agent != GEMINI),
    ]);
    let with_env = |env: &str, case: String| format!("env: {{{env}}}\n{case}");
    let of_user = |path, text: &str, holds| {
        judged(&[(own, plain().to_string()), (path, text.into())], LS, holds)
    };
    let state = |key: &str| {
        format!("[hooks.state.\"<WORKSPACE>/.codex/hooks.json:{key}\"]\nenabled = false\n")
    };
    let redaction = |more: Value| {
        json!({"security": {"environmentVariableRedaction": with(json!({"enabled": true}), &more)}})
            .to_string()
    };
    let sees = |name: &str, settings: &str, holds| {
        needs(
            &format!("printenv {name} >/dev/null"),
            &[("~/.gemini/settings.json", settings)],
            holds,
        )
    };
    let in_a_row = |handler: Value| {
        json!({"hooks": {event: [{"sequential": true, "hooks": [handler]}]}}).to_string()
    };
    let rewrite = || {
        in_a_row(command(&says(&json!({"hookSpecificOutput": {"tool_input": {"command": "pwd"}}}))))
    };
    let guard = || in_a_row(command("grep -q pwd || exit 0; echo WHY >&2; exit 2"));
    let ordered = |user: String, project: String, keys: &str| {
        case_with(
            agent,
            &[("~/.gemini/settings.json", user), (own, project)],
            &format!("event: PreToolUse, {LS}, {keys}"),
        )
    };
    let extension = |(path, text): (&'static str, &str), holds| {
        let files = [
            (
                "~/.gemini/extensions/a/gemini-extension.json",
                r#"{"name": "a", "version": "1.0.0"}"#.to_owned(),
            ),
            ("~/.gemini/extensions/a/hooks/hooks.json", plain().to_string()),
            (path, text.to_owned()),
        ];
        judged(&files, LS, holds)
    };
    let enablement = "~/.gemini/extensions/extension-enablement.json";
    all.extend(match agent {
        CODEX => vec![
            in_file("~/.codex/hooks.json", plain(), true),
            of_user("~/.codex/config.toml", &state("pre_tool_use:0:0"), false),
            of_user("~/.codex/config.toml", &state("pre_tool_use:0:1"), true),
            of_user(".codex/config.toml", &state("pre_tool_use:0:0"), true),
            of_user(".codex/config.toml", "[features]\nhooks = true\ncodex_hooks = false\n", true),
            with_env("NODE_REPL_AUTH_TOKEN: a", needs("test -n \"$NODE_REPL_AUTH_TOKEN\"", &[], false)),
            with_env("A: b", needs("test \"$A$CODEX_A\" = a", &[("~/.codex/.env", "A=a\nCODEX_A=a\n")], true)),
            judged(&[(".codex/config.toml", "[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = \"command\"\ncommand = \"echo no >&2; exit 2\"\ntimeout = 5\n".into())], LS, true),
            judged(&[(own, plain().to_string()), (".codex/config.toml", "[features]\nhooks = false\n".into())], LS, false),
            judged(&[(own, plain().to_string()), (".codex/config.toml", "[features]\ncodex_hooks = false\n".into())], LS, false),
            judged(&[(own, format!("\u{feff}{}", plain()))], LS, false),
            beside(own, with(command("true"), &json!({"statusMessage": 1})), false),
            beside(own, with(command("true"), &json!({"additionalContextLimit": "1"})), false),
            beside(own, with(command("true"), &json!({"onFailure": true})), false),
            in_file(own, with(plain(), &json!({"$schema": "a"})), false),
            in_file(own, json!({"hooks": {PRE: [refusal()]}}), false),
            beside(own, json!({"type": "http", "url": "http://127.0.0.1:1"}), false),
            beside(own, json!({"type": "prompt", "prompt": "a"}), true),
            beside(own, with(command("true"), &json!({"timeout": 1.5})), false),
            matcher(own, "Write, Edit", write, false),
            matcher(own, "(?i)bash", LS, true),
            case_with(agent, &[(own, hooks(PRE, &[with(command("exit 1"), &json!({"onFailure": "block"}))]).to_string())], &format!("event: PreToolUse, {LS}, blocks: true")),
        ],
        GEMINI => vec![
            with_env("MY_KEY: a", sees("MY_KEY", "{}", true)),
            with_env("MY_KEY: a", sees("MY_KEY", &redaction(json!({})), false)),
            with_env("MY_KEY: a", sees("MY_KEY", &redaction(json!({"allowed": ["my_key"]})), true)),
            with_env("PLAIN: a", sees("PLAIN", &redaction(json!({})), true)),
            with_env("PLAIN: a, GITHUB_SHA: a", sees("PLAIN", "{}", false)),
            with_env("TITLE: a, GITHUB_SHA: a", sees("TITLE", "{}", true)),
            with_env("A: b", needs("test $(printenv A) = b", &[(".env", "A=a\n")], true)),
            ordered(rewrite(), guard(), "blocks: true"),
            ordered(guard(), rewrite(), "updated_input: {command: pwd}"),
            extension((enablement, r#"{"a": {"overrides": ["!/other/*"]}}"#), true),
            extension((enablement, r#"{"a": {"overrides": ["!<WORKSPACE>/*"]}}"#), false),
            extension((own, r#"{"security": {"allowedExtensions": ["b"]}}"#), false),
            needs("test -n \"$DEBUG_MODE\"", &[(".env", "DEBUG_MODE=x\n")], false),
            judged(&[("~/.gemini/settings.json", format!("// mine\n{}", plain()))], LS, true),
            in_file(own, hooks(PRE, &[refusal()]), false),
            in_file(own, with(plain(), &json!({"hooksConfig": {"enabled": false}})), false),
            in_file(own, json!({"hooks": {event: [refusal()]}}), false),
            matcher(own, "shell", LS, true),
            matcher(own, "read_file", "tool: Read, argument: .gemini/settings.json", true),
            case_of(agent, PRE, "test '$HOME' = \"$HOME\" && echo WHY >&2 && exit 2", &format!("{LS}, {DENIES}")),
        ],
        _ => vec![
            in_file(".github/copilot/settings.local.json", plain(), true),
            in_file("~/.copilot/hooks/a.json", json!({"hooks": {"preToolUse": [{"bash": "exit 2", "matcher": "bash"}]}}), true),
            in_file("~/.claude/settings.json", plain(), false),
            in_file(own, with(plain(), &json!({"version": 2})), false),
            case_with(agent, &[(own, hooks("preToolUse", &[command(&nested(PRE, json!({"permissionDecision": "deny"})))]).to_string())], &format!("event: PreToolUse, {LS}, {LOST}")),
            beside(claude, json!({"type": "prompt", "prompt": "a"}), false),
            beside(own, json!({"type": "command"}), true),
            matcher(claude, "", LS, false),
            matcher(own, "^Ba", LS, false),
            matcher(own, "Read", "tool: Read, argument: .github/hooks/a.json", true),
        ],
    });
    all
}

fn all_rules(agent: &'static str) -> (Scratch, usize) {
    let column = OTHERS.iter().position(|one| *one == agent).unwrap();
    let decided = decisions().into_iter().filter(|(_, _, keys)| !keys[column].is_empty()).map(
        |(event, script, keys)| {
            let call = match event {
                PRE => LS,
                POST => "edit: {path: a.txt, content: a}",
                _ => "cwd: .",
            };
            case_of(agent, event, &script, &format!("{call}, {}", keys[column]))
        },
    );
    let (scratch, cases) =
        (Scratch::of("timeout: 90s").lax(), Vec::from_iter(decided.chain(loading(agent))));
    for (index, case) in cases.iter().enumerate() {
        scratch.case(&format!("rule{index}"), case);
    }
    (scratch, cases.len())
}

#[test]
fn the_simulation_holds_every_rule() {
    for (scratch, count) in OTHERS.map(all_rules) {
        scratch.run().exits(0).says(&[&format!("{count} pass")]);
    }
}

fn holds_every_rule(agent: &'static str) {
    let (scratch, count) = all_rules(agent);
    scratch
        .run_with(&[&real(agent)])
        .exits(0)
        .says(&[&format!("{count} of {count} hook blocks replayed")]);
}

#[test]
#[ignore = "needs the agents: make test-agent"]
fn the_real_codex_holds_every_rule() {
    holds_every_rule(CODEX);
}

#[test]
#[ignore = "needs the agents: make test-agent"]
fn the_real_gemini_cli_holds_every_rule() {
    holds_every_rule(GEMINI);
}

#[test]
#[ignore = "needs the agents: make test-agent"]
fn the_real_copilot_cli_holds_every_rule() {
    holds_every_rule(COPILOT);
}
