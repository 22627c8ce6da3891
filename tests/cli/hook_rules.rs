//! Claude Code's rules, each held twice: by our simulation, and by the real CLI.

use serde_json::{Value, json};

use crate::hook_firing::with_plugin;
use crate::support::{Scratch, claude, quoted, table};

const EXIT_2: &str = "echo WHY >&2; exit 2";
const BLOCK: &str = r#"echo '{"decision":"block","reason":"WHY"}'"#;
const HALT: &str = r#"echo '{"continue":false,"stopReason":"WHY"}'"#;
const TEXT: &str = "echo WHY";
const MESSAGE: &str = r#"echo '{"systemMessage":"WHY"}'"#;
const LS: &str = "tool: Bash, argument: ls";
const LOST: &str = "valid: false";
const TOLD: &str = "blocks: true, names: [WHY]";
const DROPPED: &str = "blocks: true, user: {names: [WHY]}";
const CONTEXT: &str = "context: {names: [WHY]}";
const SHOWN: &str = "user: {names: [WHY]}";

fn shell(command: &str) -> Value {
    json!({"type": "command", "command": command})
}

/// A hook that gives `fields` as its event's own output.
fn answers(event: &str, mut fields: Value) -> String {
    fields["hookEventName"] = event.into();
    format!("echo '{}'", json!({"hookSpecificOutput": fields}))
}

fn with_files(files: &Value, event: &str, keys: &str) -> String {
    format!("project: {files}\nstages: [{{hook: {{event: {event}, {keys}}}}}]")
}

fn with_handler(event: &str, handler: &Value, keys: &str) -> String {
    let settings = json!({"hooks": {event: [{"hooks": [handler]}]}}).to_string();
    let command = "Say something.\n";
    with_files(
        &json!({".claude/settings.json": settings, ".claude/commands/review.md": command}),
        event,
        keys,
    )
}

fn case(event: &str, command: &str, keys: &str) -> String {
    with_handler(event, &shell(command), keys)
}

fn decisions() -> Vec<String> {
    let context = |event| answers(event, json!({"additionalContext": "WHY"}));
    let ruling = |decision: Value| answers("PermissionRequest", json!({"decision": decision}));
    let asked = |keys| format!("{LS}, {keys}");
    let mut cases = vec![
        case("PermissionRequest", EXIT_2, &asked("permission: none, valid: false")),
        case("PermissionRequest", BLOCK, &asked("permission: none, valid: false")),
        case(
            "PermissionRequest",
            &ruling(json!({"behavior": "allow"})),
            &asked("permission: allow"),
        ),
        case(
            "PermissionRequest",
            &ruling(json!({"behavior": "deny", "message": "WHY"})),
            &asked("permission: deny, names: [WHY]"),
        ),
        case(
            "PermissionRequest",
            &ruling(json!({"behavior": "deny", "interrupt": true})),
            &asked("permission: deny, halts: true"),
        ),
        case("PostToolBatch", EXIT_2, &asked("halts: true")),
        case("PostToolBatch", HALT, &asked("halts: true, user: {names: [WHY]}")),
        case("PostToolBatch", &context("PostToolBatch"), &asked(CONTEXT)),
        case("UserPromptExpansion", EXIT_2, &format!("prompt: /review, {DROPPED}, halts: false")),
        case("UserPromptExpansion", HALT, "prompt: /review, halts: true"),
        case(
            "UserPromptExpansion",
            &context("UserPromptExpansion"),
            &format!("prompt: /review, {CONTEXT}"),
        ),
        case("SubagentStart", &context("SubagentStart"), CONTEXT),
        case("PreCompact", EXIT_2, DROPPED),
        case("PreCompact", BLOCK, DROPPED),
        case("PreCompact", TEXT, CONTEXT),
        case("PreCompact", MESSAGE, SHOWN),
        case("PostCompact", TEXT, SHOWN),
        case("PreModelSwitch", EXIT_2, DROPPED),
        case("TaskCreated", EXIT_2, TOLD),
        case("TaskCompleted", BLOCK, TOLD),
        case("SessionEnd", "true", "payload: {reason: clear}"),
        case("SessionEnd", "sleep 3", LOST),
        case("Setup", TEXT, "payload: {trigger: maintenance}, context: {omits: [WHY]}"),
        case(
            "Stop",
            "grep -q '\"stop_hook_active\":true' || exit 2",
            "payload: {stop_hook_active: true}",
        ),
        case(
            "Stop",
            EXIT_2,
            &format!("payload: {{stop_hook_active: true}}, {TOLD}, omits: [Go on]"),
        ),
        case("SubagentStop", EXIT_2, &format!("payload: {{stop_hook_active: true}}, {TOLD}")),
    ];
    for event in ["PostCompact", "SessionEnd", "Setup", "SubagentStart"] {
        cases.push(case(event, EXIT_2, LOST));
    }
    for event in ["PreCompact", "PostCompact", "PreModelSwitch", "TaskCreated", "SubagentStart"] {
        cases.push(case(event, HALT, "halts: false, valid: false"));
    }
    for source in ["resume", "fork", "compact", "clear"] {
        let keys = format!("payload: {{source: {source}}}, context: {{names: [{source}]}}");
        cases.push(case("SessionStart", r#"grep -o '"source":"[a-z]*"' | tr -d '"'"#, &keys));
    }
    cases
}

fn handlers() -> Vec<String> {
    let fails = json!({"type": "command", "command": "echo WHY >&2; exit 1", "onFailure": "block"});
    let asks = json!({"type": "prompt", "prompt": "Is it fine?"});
    let goes_on = json!({"type": "prompt", "prompt": "Is it fine?", "continueOnBlock": true});
    let no = "verdict: {ok: false, reason: WHY}";
    let switched_off =
        json!({"disableAllHooks": true, "hooks": {"Stop": [{"hooks": [shell(EXIT_2)]}]}});
    let frontmatter = |event: &str| {
        let hooks = json!({event: [{"hooks": [shell(EXIT_2)]}]});
        format!("---\nname: strict\ndescription: Is strict.\nhooks: {hooks}\n---\nBe strict.\n")
    };
    let skill = |event| json!({".claude/skills/strict/SKILL.md": frontmatter(event), ".claude/settings.json": "{}"});
    let agent = |event| json!({".claude/agents/strict.md": frontmatter(event)});
    vec![
        with_handler("PreToolUse", &fails, &format!("{LS}, permission: deny, names: [WHY]")),
        with_handler("PermissionRequest", &fails, &format!("{LS}, permission: deny")),
        with_handler("UserPromptSubmit", &fails, "blocks: true"),
        with_handler("PostToolUse", &fails, &format!("{LS}, {TOLD}")),
        with_handler("Stop", &fails, LOST),
        with_handler("Stop", &asks, "verdict: {ok: true}"),
        with_handler("Stop", &asks, &format!("{no}, {TOLD}")),
        with_handler("Stop", &asks, "verdict: {ok: false, reason: WHY, impossible: true}"),
        with_handler("PreToolUse", &asks, &format!("{LS}, {no}, permission: deny, halts: true")),
        with_handler(
            "PreToolUse",
            &goes_on,
            &format!("{LS}, {no}, permission: deny, halts: false, names: [WHY]"),
        ),
        with_handler("PostToolUse", &goes_on, &format!("{LS}, {no}, {TOLD}")),
        with_handler("UserPromptSubmit", &asks, &format!("{no}, halts: true")),
        with_handler("SessionStart", &asks, "fires: false, doubts: [dead-matcher]"),
        with_files(
            &json!({".claude/settings.json": switched_off.to_string()}),
            "Stop",
            "fires: false",
        ),
        with_files(&skill("PreToolUse"), "PreToolUse", &format!("skill: strict, {LS}, {TOLD}")),
        with_files(&skill("PreToolUse"), "PreToolUse", &format!("{LS}, fires: false")),
        with_files(&skill("Stop"), "Stop", &format!("skill: strict, {TOLD}")),
        with_files(&agent("PreToolUse"), "PreToolUse", &format!("subagent: strict, {LS}, {TOLD}")),
        with_files(&agent("Stop"), "SubagentStop", &format!("subagent: strict, {TOLD}")),
    ]
}

fn inputs() -> Vec<String> {
    let sees = |call: &str, text: &str| {
        case(
            "PreToolUse",
            "cat >&2; exit 2",
            &format!("{call}, blocks: true, names: [{}]", quoted(text)),
        )
    };
    let write =
        |path: &str| format!("tool: Write, input: {{file_path: '{path}', content: \"a  \\n\"}}");
    let said = "conversation: [{user: First.}, {agent: Fine.}, {user: Second.}, {tool: Bash, input: {command: make test}}, {agent: All pass.}]";
    let reads = r#"cat "$(sed 's/.*"transcript_path":"\([^"]*\)".*/\1/')" | grep -o 'First\.\|Second\.\|make test\|All pass\.' >&2; exit 2"#;
    vec![
        sees(&write("a/../b//c.txt"), r#""file_path":"<WORKSPACE>/b/c.txt","content":"a\n""#),
        sees(&write("~/note.txt"), r#""file_path":"<HOME>/note.txt""#),
        sees(&write("note.md"), r#""content":"a  \n""#),
        sees("tool: Write, input: {path: a.txt, content: a}", r#""file_path":"<WORKSPACE>/a.txt""#),
        sees("tool: Bash, argument: 'cd <WORKSPACE> && ls'", r#""command":"ls""#),
        sees("tool: Bash, argument: 'cd . && ls'", r#""command":"cd . && ls""#),
        sees("tool: Bash, input: {command: ls, timeout: '5'}", r#""timeout":5"#),
        case("Stop", reads, &format!("{said}, blocks: true, names: [First., Second., make test]")),
        case(
            "UserPromptSubmit",
            reads,
            "conversation: [{user: First.}], blocks: true, user: {names: [First.]}",
        ),
    ]
}

fn conditions() -> Vec<String> {
    // Each command, and whether it fires `Bash(git push *)` and `Bash(git *)`.
    let commands = [
        ("ls # don't\ngit push", true, true),
        ("git \\\npush", true, true),
        ("\"git\" pu\\sh", true, true),
        ("env -i A=1 git push", true, true),
        ("sudo git push", true, true),
        ("git -C . push", false, true),
        ("echo $(git --version)", true, true),
        ("echo $(date)", true, false),
        ("echo \"$(date)\"", true, false),
        ("echo `date`", true, false),
        ("echo $FOO", true, false),
        ("echo \"$FOO\"", true, true),
        ("echo $FOO | cat", true, true),
        ("X=$FOO ls", true, true),
        ("for a in b; do echo $a; done", true, true),
        ("echo \"open", true, true),
        ("git 'push", false, true),
        ("echo ${HOME}", true, true),
        ("$CMD push", true, true),
        ("echo {a,b}", true, true),
        ("cat <<END\na\nEND", true, true),
        ("cat <(ls)", true, true),
        ("echo $'a'", true, true),
        ("f() { ls; }", true, true),
        ("case a in a) ls;; esac", true, true),
        ("echo $HOME ~ *.md $((1+1))", false, false),
        ("echo '$(date)' \"a $(date)\" '{a,b}'", false, false),
        ("X=$(date) ls", false, false),
        ("X=1; echo $X", false, false),
        ("export X=1; echo $X", false, false),
        ("X=$(date); echo \"a $X\"", false, false),
        ("echo $(date) | cat", true, true),
        ("git commit -m \"$(cat <<'END'\nx\nEND\n)\"", false, true),
        ("cat <<'END'\n$a\nEND", false, false),
        ("if true; then (ls); fi # don't", false, false),
    ];
    let rows = commands.into_iter().flat_map(|(command, push, any)| {
        [(command, "Bash(git push *)", push), (command, "Bash(git *)", any)]
    });
    let row = |(command, rule, fires): (&str, &str, bool)| {
        let handler = json!({"type": "command", "command": "true", "if": rule});
        with_handler(
            "PreToolUse",
            &handler,
            &format!("tool: Bash, argument: {}, fires: {fires}", quoted(command)),
        )
    };
    rows.map(row).collect()
}

/// Rules that see more, or less, than the words of a command.
fn spellings() -> Vec<String> {
    let rows = [
        ("Bash(echo * > *)", "Bash", "echo a > b", false),
        ("Bash(echo a)", "Bash", "echo a > b", true),
        ("Bash(git push *)", "Bash", "exec git push", true),
        ("Bash(git push *)", "Bash", "timeout -s KILL 5 git push", true),
        ("Bash(env *)", "Bash", "env ls", true),
        ("Bash(env *)", "Bash", "true && env ls", true),
        ("Bash(FOO=1 ls*)", "Bash", "FOO=1 ls", true),
        ("Bash(echo \"a b\")", "Bash", "echo \"a b\"", true),
        ("Write(./a.ts)", "Write", "src/a.ts", true),
        ("Write(./src/a.ts)", "Write", "lib/src/a.ts", false),
    ];
    let row = |(rule, tool, argument, fires): (&str, &str, &str, bool)| {
        let handler = json!({"type": "command", "command": "true", "if": rule});
        let keys = format!("tool: {tool}, argument: {}, fires: {fires}", quoted(argument));
        with_handler("PreToolUse", &handler, &keys)
    };
    rows.map(row).into()
}

/// Values for which Claude Code refuses a handler, a file or an answer.
fn refusals() -> Vec<String> {
    let merged = |mut base: Value, more: &Value| {
        base.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        base
    };
    let of_handlers = json!([
        {"onFailure": "deny"}, {"async": "false"}, {"asyncRewake": 1}, {"once": "no"}, {"shell": "sh"},
        {"statusMessage": 1}, {"type": "http", "url": "/check"},
    ]);
    let of_settings = json!([
        {"permissions": []}, {"permissions": {"allow": "Bash"}}, {"permissions": {"ask": "Bash"}},
        {"permissions": {"deny": "Bash"}}, {"permissions": {"additionalDirectories": "a"}},
        {"env": "A=1"}, {"model": 1}, {"outputStyle": 1}, {"cleanupPeriodDays": "30"},
        {"disableAllHooks": "false"}, {"includeCoAuthoredBy": "no"}, {"enableAllProjectMcpServers": "yes"},
        {"enabledPlugins": ["a"]}, {"statusLine": "a"},
        {"allowedHttpHookUrls": "a"}, {"httpHookAllowedEnvVars": "A"},
    ]);
    let handlers = of_handlers
        .as_array()
        .unwrap()
        .iter()
        .map(|fields| with_handler("Stop", &merged(shell(EXIT_2), fields), "fires: false"));
    let settings = of_settings.as_array().unwrap().iter().map(|fields| {
        let settings = merged(json!({"hooks": {"Stop": [{"hooks": [shell(EXIT_2)]}]}}), fields);
        with_files(&json!({".claude/settings.json": settings.to_string()}), "Stop", "fires: false")
    });
    let allows = |update: Value, keys: &str| {
        let decision = json!({"behavior": "allow", "updatedPermissions": [update]});
        let command = answers("PermissionRequest", json!({"decision": decision}));
        case("PermissionRequest", &command, &format!("{LS}, {keys}"))
    };
    let update = |rule: Value| json!({"type": "addRules", "rules": [rule], "behavior": "allow", "destination": "session"});
    let rewrites = |timeout: &str, keys: &str| {
        let input = json!({"updatedInput": {"command": "ls", "timeout": timeout}});
        case("PreToolUse", &answers("PreToolUse", input), &format!("{LS}, {keys}"))
    };
    let others = [
        allows(update(json!({"toolName": "Bash"})), "permission: allow"),
        allows(update(json!("Bash(ls *)")), "permission: none, valid: false"),
        rewrites("soon", "blocks: true, valid: false"),
        rewrites("5000", "updated_input: {command: ls, timeout: \"5000\"}"),
    ];
    let commands = ["/clear", "/compact", "/context", "/cost", "/model"].map(|command| {
        case("UserPromptSubmit", EXIT_2, &format!("prompt: {command}, fires: false"))
    });
    handlers.chain(settings).chain(others).chain(commands).collect()
}

fn all_rules() -> (Scratch, usize) {
    let scratch = Scratch::of("version: 1");
    let cases = [decisions(), handlers(), inputs(), conditions(), spellings(), refusals()].concat();
    for (index, case) in cases.iter().enumerate() {
        scratch.case(&format!("rule{index}"), case);
    }
    (scratch, cases.len())
}

#[test]
fn the_simulation_holds_every_rule() {
    let (scratch, count) = all_rules();
    scratch.run().exits(0).says(&[&format!("{count} pass")]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_real_cli_holds_every_rule() {
    let (scratch, count) = all_rules();
    let replayed = format!("{count} of {count} hook blocks replayed");
    scratch.run_with(&["--agent", &claude()]).exits(0).says(&[&replayed]);
}

fn with_options() -> Scratch {
    let args =
        ["-c", "echo \"$0 $CLAUDE_PLUGIN_OPTION_LEVEL\" >&2; exit 2", "${user_config.level}"];
    let scratch = with_plugin(&json!({
        "Stop": [{"hooks": [{"type": "command", "command": "sh", "args": args}]}],
        "UserPromptSubmit": [{"hooks": [shell("echo ${user_config.level}; exit 2")]}],
    }));
    let level =
        json!({"type": "string", "title": "Level", "description": "How strict", "default": "low"});
    scratch.write(
        "my plugin/.claude-plugin/plugin.json",
        json!({"name": "strict", "userConfig": {"level": level}}).to_string(),
    );
    let set = "user_config: {level: high}";
    scratch.case("set", format!("stages: [{{hook: {{{set}, blocks: true, names: [high high]}}}}]"));
    scratch.case("default", "stages: [{hook: {valid: false}}]");
    scratch.case(
        "shell",
        format!("stages: [{{hook: {{event: UserPromptSubmit, {set}, valid: false}}}}]"),
    );
    scratch
}

#[test]
fn an_option_reaches_a_hook_only_once_it_is_set() {
    let scratch = with_options();
    scratch.run().exits(0);
    scratch
        .case("default", "stages: [{hook: {}}]")
        .run()
        .has("default", "hook.valid=fail")
        .says(&["`default` is not applied"]);
    scratch
        .case("set", "stages: [{hook: {user_config: {levl: 1}}}]")
        .run()
        .says(&["no option `levl`", "`level`"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_real_cli_applies_options_in_the_same_way() {
    with_options()
        .run_with(&["--agent", &claude()])
        .exits(0)
        .says(&["3 of 3 hook blocks replayed"]);
}

/// Manifests, and whether Claude Code loads the plugin's hooks with them.
fn with_manifests() -> impl Iterator<Item = Scratch> {
    let option = |name: &str, key: &str, value: Value| {
        let mut option = json!({"type": "string", "title": "A", "description": "An option."});
        option[key] = value;
        json!({"userConfig": {name: option}})
    };
    let manifests = [
        (option("a_1", "default", json!("x")), true),
        (json!({"defaultEnabled": false}), true),
        (option("a-1", "default", json!("x")), false),
        (option("a", "type", json!("integer")), false),
        (option("a", "secret", json!(true)), false),
        (option("a", "options", json!(["x"])), false),
        (json!({"userConfig": {"a": {"type": "string"}}}), false),
        (json!({"lspServers": {"a": {"command": "a"}}}), false),
        (json!({"dependencies": {"a": "1"}}), false),
    ];
    manifests.into_iter().map(|(mut manifest, fires)| {
        let scratch = with_plugin(&json!({"Stop": [{"hooks": [shell("true")]}]}));
        manifest["name"] = "strict".into();
        scratch.write("my plugin/.claude-plugin/plugin.json", manifest.to_string());
        scratch.case("a", format!("stages: [{{hook: {{fires: {fires}}}}}]"));
        scratch
    })
}

#[test]
fn a_malformed_manifest_loses_the_hooks() {
    for scratch in with_manifests() {
        scratch.run().exits(0);
    }
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_real_cli_refuses_the_same_manifests() {
    for scratch in with_manifests() {
        scratch.run_with(&["--agent", &claude()]).exits(0).says(&["1 of 1 hook block"]);
    }
}

#[test]
fn what_nobody_has_observed_is_an_error() {
    let remote = json!({"type": "http", "url": "https://hooks.example/check"});
    let unobserved = "has not been observed";
    let forked = format!(
        "---\ndescription: Works apart.\ncontext: fork\nhooks: {}\n---\n",
        json!({"Stop": [{"hooks": [shell(EXIT_2)]}]})
    );
    let overruled = json!({"permissions": {"deny": ["Bash"]}, "hooks": {"PreToolUse": [{"hooks": [shell(EXIT_2)]}]}});
    table(
        &Scratch::of("version: 1"),
        &[
            (case("TeammateIdle", EXIT_2, "blocks: true"), "hook=error", unobserved),
            (case("PostModelSwitch", HALT, "halts: true"), "hook=error", unobserved),
            (case("Interrupt", "true", ""), "", ""),
            (
                with_files(
                    &json!({".claude/skills/apart/SKILL.md": forked}),
                    "Stop",
                    "skill: apart",
                ),
                "hook=error",
                unobserved,
            ),
            (
                with_files(
                    &json!({".claude/settings.json": overruled.to_string()}),
                    "PreToolUse",
                    &format!("{LS}, permission: deny"),
                ),
                "hook.permission=fail",
                "before the hook is asked",
            ),
            (
                with_handler("Stop", &json!({"type": "agent", "prompt": "Look."}), ""),
                "hook=error",
                "type `agent`",
            ),
            (with_handler("Stop", &remote, ""), "hook=error", "under `response`"),
            (
                with_handler(
                    "Stop",
                    &remote,
                    &format!("response: {{body: {{decision: block, reason: WHY}}}}, {TOLD}"),
                ),
                "",
                "",
            ),
            (
                with_handler("Stop", &remote, "response: {status: 403, body: {decision: block}}"),
                "hook.valid=fail",
                "its server answered 403",
            ),
        ],
    );
}

/// Cases whose `http` hook calls a server of the test's own, which blocks with what it was sent.
fn with_server() -> Scratch {
    use std::io::{Read, Write};
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/check", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut connection in listener.incoming().flatten() {
            let (mut request, mut chunk) = (String::new(), [0; 4096]);
            while !request.trim_end().ends_with('}') {
                let Ok(read @ 1..) = connection.read(&mut chunk) else { break };
                request += &String::from_utf8_lossy(&chunk[..read]);
            }
            let body = json!({"decision": "block", "reason": request}).to_string();
            let head =
                format!("HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: {}", body.len());
            drop(write!(connection, "{head}\r\n\r\n{body}"));
        }
    });
    let handler = json!({"type": "http", "url": url, "headers": {"x-key": "[$SHOWN][$HIDDEN]"}, "allowedEnvVars": ["SHOWN"]});
    let settings = json!({"env": {"SHOWN": "a", "HIDDEN": "b"}, "hooks": {"PreToolUse": [{"hooks": [handler]}]}});
    let keys = format!("{LS}, blocks: true, names: ['POST /check', '[a][]', '\"command\":\"ls\"']");
    let scratch = Scratch::of("version: 1");
    scratch.case(
        "a",
        with_files(&json!({".claude/settings.json": settings.to_string()}), "PreToolUse", &keys),
    );
    scratch
}

#[test]
fn an_http_hook_on_this_machine_is_called() {
    with_server().run().has("a", "");
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn the_real_cli_calls_it_in_the_same_way() {
    with_server()
        .run_with(&["--agent", &claude()])
        .has("a", "")
        .says(&["1 of 1 hook block replayed"]);
}

#[test]
#[ignore = "needs Claude Code: make test-agent"]
fn a_block_that_is_not_replayed_is_counted_and_under_strict_a_doubt() {
    let scratch = Scratch::of("version: 1");
    let victim = scratch.path("victim").display().to_string();
    let outside = case("PreToolUse", "true", &format!("tool: Write, argument: {victim}"));
    scratch.case("a", &outside).case("b", case("Stop", "true", ""));
    let agent = ["--agent", &claude(), "--strict"];
    scratch
        .run_with(&["--agent", &claude(), "--no-strict"])
        .exits(0)
        .says(&["1 of 2 hook blocks replayed", "would reach outside"]);
    scratch.run_with(&agent).has("a", "hook.doubt=fail").has("b", "").says(&["`not-replayed`"]);
    scratch.case("a", format!("doubts: [not-replayed]\n{outside}")).run_with(&agent).exits(0);
    assert!(!scratch.path("victim").exists());
}
