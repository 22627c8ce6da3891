//! `init`, `new` and `lint` for the other agents.

use super::*;

fn project() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("hooks/guard.sh", "echo No >&2; exit 2\n");
    scratch.write(file_of(CODEX), hooks("PreToolUse", &[command("sh hooks/guard.sh")]).to_string());
    scratch.write(
        file_of(GEMINI),
        hooks("BeforeTool", &[command("sh \"${GEMINI_PROJECT_DIR}/hooks/guard.sh\"")]).to_string(),
    );
    scratch
}

#[test]
fn init_finds_the_agents_of_a_project() {
    let scratch = project();
    scratch.gateproof(&["init"]).exits(0);
    assert!(scratch.read("cases/gateproof.yaml").contains("agents: [codex, gemini-cli]"));
    assert!(scratch.read("cases/first/expect.yaml").contains("permission: deny"));
    scratch.run().exits(0).says(&["2 pass"]);
    Scratch::empty().gateproof(&["init"]).exits(2).says(&["--target"]);
}

#[test]
fn new_finds_the_agents_of_its_files() {
    let scratch = project();
    scratch.write("cases/gateproof.yaml", "version: 1");
    scratch.gateproof(&["new", "a", file_of(GEMINI), "hooks/guard.sh"]).exits(0);
    assert!(scratch.read("cases/a/expect.yaml").contains("agents: [gemini-cli]"));
}

#[test]
fn lint_says_what_an_agent_drops_or_ignores() {
    let group = |event: &str, matcher: &str, handler: Value| json!({"hooks": {event: [{"matcher": matcher, "hooks": [handler]}]}});
    let limited = json!({"type": "command", "command": "true", "timeout": 10, "if": "Bash(a)"});
    let rows = [
        (CODEX, json!({"$schema": "a", "hooks": {}}), 1, "[hooks-place]: `$schema` is at the top"),
        (CODEX, group("PreToolUse", "Write,Edit", command("true")), 1, "[hook-matcher]: in Codex"),
        (CODEX, group("PreToolUse", "Bash", limited.clone()), 0, "[hook-key]: Codex ignores `if`"),
        (
            CODEX,
            group("Stop", "", command("sh $CLAUDE_PROJECT_DIR/a")),
            0,
            "[hook-variable]: Codex does not set",
        ),
        (GEMINI, group("PreToolUse", "Bash", command("true")), 1, "under `BeforeTool` too"),
        (
            GEMINI,
            group("BeforeTool", "shell", limited),
            0,
            "[hook-timeout]: Gemini CLI reads `timeout` as milliseconds",
        ),
        (COPILOT, group("preToolUse", "*", command("true")), 1, "[hook-matcher]: in Copilot CLI"),
        (COPILOT, group("PreToolUse", "", command("true")), 1, "[hook-entry]: a matcher is empty"),
    ];
    for (agent, file, code, part) in rows {
        Scratch::empty()
            .write(file_of(agent), file.to_string())
            .gateproof(&["lint", "--as", agent])
            .exits(code)
            .says(&[part]);
    }
    project().gateproof(&["lint", "--strict", "--as", CODEX, "--as", GEMINI]).exits(0);
    project().gateproof(&["lint", "--as", COPILOT]).exits(2).says(&["no hooks for Copilot CLI"]);
    let plugin = Scratch::empty();
    plugin
        .write(".claude-plugin/plugin.json", r#"{"name": "a"}"#)
        .write("hooks/hooks.json", hooks("Stop", &[command("true")]).to_string());
    plugin
        .gateproof(&["lint", "--as", GEMINI])
        .exits(1)
        .says(&["does not load a Claude Code plugin"]);
    plugin.gateproof(&["lint", "--strict", "--as", CODEX, "--as", COPILOT]).exits(0);
}

#[test]
fn a_new_guard_table_gets_the_projects_hooks_and_lint_sees_them_switched_off() {
    let scratch = Scratch::empty();
    scratch.write("no.sh", "echo no >&2; exit 2");
    scratch.write(file_of(CODEX), hooks("PreToolUse", &[command("sh no.sh")]).to_string());
    scratch.gateproof(&["init"]).exits(0);
    scratch.gateproof(&["new", "guard", "--command", "git push"]).exits(0);
    assert!(scratch.read("cases/guard/expect.yaml").contains("deny"));
    scratch.gateproof(&["run"]).exits(0);
    scratch.write(".codex/config.toml", "[features]\nhooks = false\n");
    scratch.gateproof(&["lint", "--as", "codex", "."]).says(&["switches all hooks off"]);
}
