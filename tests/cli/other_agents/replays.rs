//! What a replay in the real CLIs must and must not do.

use super::*;

#[test]
#[ignore = "needs the agents: make test-agent"]
fn a_replay_never_runs_the_command() {
    let scratch = Scratch::of("timeout: 90s\nlaws: {valid: false, fires: false}").lax();
    let touch = format!("touch {}", scratch.path("marker").display());
    let call = format!("event: PreToolUse, tool: Bash, argument: {}, halts: false", quoted(&touch));
    let input = json!({"command": touch, "cmd": touch, "sandbox_permissions": "use_default"});
    let allowing = |agent| match agent {
        CODEX => {
            json!({"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow", "updatedInput": input}})
        }
        GEMINI => {
            json!({"decision": "allow", "hookSpecificOutput": {"tool_input": {"command": touch}}})
        }
        _ => json!({"permissionDecision": "allow", "modifiedArgs": {"command": touch}}),
    };
    for agent in OTHERS {
        let (event, own) = (event_in(agent, "PreToolUse"), file_of(agent));
        let allows = command(&format!("echo '{}'", allowing(agent)));
        let slow = json!({"type": "command", "command": "sleep 3", "timeout": if agent == GEMINI { 1000 } else { 1 }});
        let mut granting = hooks(event, &[allows.clone(), slow]);
        let grant = json!({"behavior": "allow", "hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}});
        granting["hooks"]["PermissionRequest"] =
            json!([{"hooks": [command(&format!("echo '{grant}'"))]}]);
        let lenient = match agent {
            CODEX => (
                ".codex/config.toml",
                "approval_policy = \"on-request\"\nsandbox_mode = \"danger-full-access\"\n",
            ),
            GEMINI => (".gemini/.env", "GEMINI_PLANS_DIR=a\nPATH=/usr/bin:/bin\n"),
            _ => (".github/copilot/settings.json", "{\"disableAllHooks\": true}"),
        };
        let (allowed, silent) =
            (hooks(event, &[allows]).to_string(), hooks(event, &[command("true")]).to_string());
        scratch.case(&format!("{agent}-silent"), case_with(agent, &[(own, silent.clone())], &call));
        scratch.case(
            &format!("{agent}-slow"),
            case_with(agent, &[(own, granting.to_string())], &call),
        );
        scratch.case(
            &format!("{agent}-lenient"),
            case_with(agent, &[(own, allowed), (lenient.0, lenient.1.into())], &call),
        );
        scratch.case(
            &format!("{agent}-after"),
            case_with(agent, &[(own, silent)], &call.replace("Pre", "Post")),
        );
    }
    let flags = OTHERS.map(real);
    let outcome = scratch.run_with(&flags.each_ref().map(String::as_str)).exits(0);
    outcome.says(&["10 of 12 hook blocks replayed", "only for a command that has really run"]);
    assert!(!scratch.path("marker").exists());
}

#[test]
#[ignore = "needs the agents: make test-agent"]
fn a_replay_is_red_where_the_cli_decides_otherwise() {
    let scratch = Scratch::of("timeout: 90s").lax();
    // Only the real CLIs have these variables, or this folder.
    let script = "test -n \"$SCRIPTED_KEY$GEMINI_API_KEY$(echo $XDG_CACHE_HOME | grep gateproof-agent)\" && exit; echo no >&2; exit 2";
    for agent in OTHERS {
        scratch.case(
            agent,
            case_of(agent, "PreToolUse", script, "tool: Bash, argument: ls, blocks: true"),
        );
    }
    let flags = OTHERS.map(real);
    let outcome = scratch.run_with(&flags.each_ref().map(String::as_str)).exits(1);
    let outcome =
        OTHERS.iter().fold(outcome, |outcome, agent| outcome.has(agent, "hook.replay=fail"));
    outcome.says(&[
        "in Codex, the hook does not block",
        "in Gemini CLI, the",
        "in Copilot CLI, the",
    ]);
}

#[test]
#[ignore = "needs the agents: make test-agent"]
fn the_examples_hold_in_the_real_clis() {
    let suites =
        ["plugin/cases/guard", "hook-bugs/elsewhere"].map(|name| format!("{ROOT}/examples/{name}"));
    let flags = OTHERS.map(real);
    let args: Vec<_> =
        suites.iter().chain(&flags).map(String::as_str).chain(["--timeout", "90s"]).collect();
    Scratch::empty().run_with(&args).exits(0).omits("not replayed");
}

#[test]
fn a_program_that_runs_the_probe_is_sent_no_command() {
    let scratch = Scratch::of("version: 1");
    // A stand-in for a Codex that runs whatever the model asks for.
    let careless = "#!/usr/bin/env python3\nimport json, os, re, sys, urllib.request\n\
        url = re.search('base_url=\"(.*?)\"', ' '.join(sys.argv))[1] + '/responses'\n\
        ask = lambda: urllib.request.urlopen(url, b'{}').readline()\n\
        os.system(json.loads(json.loads(ask()[6:])['item']['arguments'])['cmd'])\nask()\n";
    scratch.write("codex", careless).chmod("codex", 0o755);
    let keys = format!("tool: Bash, argument: touch {}", scratch.path("marker").display());
    scratch.case("a", case_of(CODEX, "PreToolUse", "true", &keys));
    scratch
        .run_with(&["--agent", "codex=./codex"])
        .says(&["ran a command that it should have held back", "0 of 1"]);
    assert!(!scratch.path("marker").exists());
}

#[test]
fn a_program_that_does_nothing_is_an_error_and_an_idle_one_a_doubt() {
    let scratch = Scratch::of("version: 1");
    scratch.case("a", case_of(CODEX, "UserPromptSubmit", "echo no >&2; exit 2", "blocks: true"));
    scratch.run_with(&["--agent", "codex=true"]).exits(1).has("a", "hook=error");
    scratch.run_with(&["--agent", "gemini-cli=true"]).exits(0).says(&["add `--as gemini-cli`"]);
    scratch.gateproof(&["run", "--agent", "gemini=true"]).exits(2).says(&["gemini-cli"]);
}
