//! `lint` as a command. Each rule has its case in `examples/plugin-lint`.

use serde_json::{Value, json};

use crate::recordings::recording;
use crate::support::{PROGRAM, ROOT, Scratch};

fn plugin() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("p/.claude-plugin/plugin.json", r#"{"name": "probe", "version": "1.0.0"}"#);
    scratch
}

fn rules(scratch: &Scratch) -> Vec<String> {
    let json = scratch.gateproof(&["lint", "p", "--format", "json"]).json;
    assert_eq!(json["schema"], "gateproof.lint/v1");
    json["findings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|finding| finding["rule"].as_str().unwrap().to_owned())
        .collect()
}

#[test]
fn every_rule_fires_in_its_own_suite_and_none_on_the_sample_plugin() {
    let audit = Scratch::empty()
        .gateproof(&[
            "audit",
            &format!("{ROOT}/examples/plugin-lint"),
            "--bin",
            PROGRAM,
            "--format",
            "json",
        ])
        .exits(0)
        .json;
    let rules = audit["rules"].as_array().unwrap();
    assert!(rules.len() > 50 && rules.iter().all(|rule| rule["fires"] == true));
    Scratch::empty().gateproof(&["lint", "--strict", &format!("{ROOT}/examples/plugin")]).exits(0);
}

#[test]
fn a_warning_fails_only_when_strict_and_rules_can_be_tuned() {
    let scratch = plugin();
    scratch.write("p/README.md", "é [gone](gone.md)\n");
    scratch.gateproof(&["lint", "p"]).exits(0).says(&["warning[dead-link]", "p/README.md:1:3"]);
    scratch.gateproof(&["lint", "p", "--strict"]).exits(1);
    scratch
        .gateproof(&["lint", "p", "--format", "github"])
        .says(&["::warning file=p/README.md,line=1,col=3,title=dead-link::"]);
    let sarif = scratch.gateproof(&["lint", "p", "--format", "sarif"]).json;
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"],
        json!({"startLine": 1, "startColumn": 3, "endLine": 1, "endColumn": 18})
    );
    for (config, code) in [
        ("rules: {dead-link: error}", 1),
        ("rules: {dead-link: off}", 0),
        ("exclude: ['*.md']", 0),
        ("rules: {dead-lnk: off}", 2),
    ] {
        scratch
            .write("p/gateproof.yaml", format!("lint: {{{config}}}"))
            .gateproof(&["lint", "p", "--strict"])
            .exits(code);
    }
    scratch.gateproof(&["lint", "tmp"]).exits(2).says(&["is not a plugin"]);
}

#[test]
fn a_fix_keeps_every_other_byte() {
    let hooks = |matcher: &str, quote: &str| {
        let command = format!(
            "cat {quote}$CLAUDE_PLUGIN_ROOT/a{quote} \\\"$CLAUDE_PLUGIN_ROOT\\\" {quote}${{CLAUDE_PLUGIN_ROOT}}/b{quote}; echo \\u00e9"
        );
        format!(
            "{{\r\n\t\"hooks\" : {{\"PreToolUse\": [{{\"matcher\": \"{matcher}\",\r\n\"hooks\": [{{\"type\": \"command\", \"command\": \"{command}\"}}]}}]}}}}"
        )
    };
    let scratch = plugin();
    scratch
        .write("p/hooks/hooks.json", hooks("NotebookEdit|edit|bash", ""))
        .gateproof(&["lint", "p", "--fix", "--strict"])
        .exits(0);
    assert_eq!(scratch.read("p/hooks/hooks.json"), hooks("NotebookEdit|Edit|Bash", "\\\""));
}

#[test]
fn what_working_plugins_do_is_no_finding() {
    let commands = [
        "bash \"${CLAUDE_PLUGIN_ROOT}/run.sh\" 2>/dev/null || true",
        "\"${CLAUDE_PLUGIN_ROOT}\"/tool start",
        "ROOT=${CLAUDE_PLUGIN_ROOT} sh -c 'sh \"${CLAUDE_PLUGIN_ROOT}/run.sh\"'",
        "[ -x \"$CLAUDE_PLUGIN_ROOT/built\" ] && \"$CLAUDE_PLUGIN_ROOT/built\"",
        "cd \"$CLAUDE_PLUGIN_ROOT\" && sh run.sh",
        "echo \"$(cat \"$CLAUDE_PLUGIN_ROOT/run.sh\")\" > \"$CLAUDE_PLUGIN_ROOT/new.log\"",
        "uv run \"${CLAUDE_PLUGIN_ROOT}/run.sh\"; ./gradlew check",
    ];
    let handlers: Vec<_> = commands
        .iter()
        .map(|command| json!({"type": "command", "command": command, "timeout": 600}))
        .collect();
    let groups =
        ["Edit|Write|MultiEdit", "mcp__.*", "Notebook.*", "Bash|bash", "*", "Write(File)?"]
            .map(|matcher| json!({"matcher": matcher, "hooks": handlers}));
    let scratch = plugin();
    scratch.write("p/hooks/hooks.json", json!({"description": "d", "hooks": {"PreToolUse": groups, "Stop": [{"matcher": "", "hooks": [{"type": "prompt", "prompt": "p"}]}]}}).to_string());
    scratch
        .write("p/run.sh", "")
        .write("p/tool", "")
        .chmod("p/tool", 0o755)
        .write("p/commands/git/sync.md", "---\nargument-hint: [a] [b]\n---\n");
    scratch.write("p/skills/s/SKILL.md", "---\ndescription: Use when: asked\n---\n[a](https://example.com) [b](url) skills/agents /probe:s /probe:git:sync /probe:<name>\n");
    assert_eq!(rules(&scratch), [] as [&str; 0]);
}

#[test]
#[ignore = "needs RECORDINGS"]
fn every_recorded_faulty_plugin_gets_a_finding() {
    for record in recording("malformed.jsonl")
        .lines()
        .map(|line| serde_json::from_str::<Value>(line).unwrap())
    {
        let (scratch, name) = (plugin(), record["case"].as_str().unwrap());
        for (path, text) in record["files"].as_object().unwrap() {
            let mode = if path.ends_with("noexec.sh") { 0o644 } else { 0o755 };
            let text = text.as_str().map_or_else(|| text.to_string(), str::to_owned);
            scratch.write(&format!("p/{path}"), text).chmod(&format!("p/{path}"), mode);
        }
        if name == "man_dup_hooks" {
            scratch.write("p/hooks/hooks.json", r#"{"hooks": {}}"#);
        }
        assert_eq!(
            rules(&scratch).is_empty(),
            ["good", "mk_good", "man_dup_hooks", "skill_colon"].contains(&name),
            "{name}"
        );
    }
}

#[test]
fn settings_are_found_in_the_plugins_own_suite() {
    let scratch = Scratch::empty();
    scratch.write("p/.claude-plugin/plugin.json", r#"{"name": "probe"}"#);
    assert_eq!(rules(&scratch), ["manifest-version"]);
    scratch.write("p/cases/gateproof.yaml", "plugin: ..\nlint: {rules: {manifest-version: off}}");
    assert_eq!(rules(&scratch), [""; 0]);
}

#[test]
fn a_fix_never_changes_what_a_hook_does() {
    let hooks = |matcher| {
        let group = |handler| serde_json::json!({"matcher": matcher, "hooks": [handler]});
        let groups = [
            group(
                serde_json::json!({"type": "command", "command": "${CLAUDE_PLUGIN_ROOT}/a.ps1", "shell": "powershell"}),
            ),
            group(
                serde_json::json!({"type": "command", "command": "\"${CLAUDE_PLUGIN_ROOT}/bare.py\""}),
            ),
        ];
        serde_json::json!({"hooks": {"PreToolUse": groups}}).to_string()
    };
    let scratch = Scratch::empty();
    scratch
        .write("p/hooks/hooks.json", hooks("mcp__x__bash|bash"))
        .write("p/bare.py", "print(1)\n");
    scratch.gateproof(&["lint", "--fix", "p"]).exits(1).says(&["`bare.py` is not executable"]);
    assert_eq!(scratch.read("p/hooks/hooks.json"), hooks("mcp__x__bash|Bash"));
}

fn rules_found(scratch: &Scratch, folder: &str) -> Vec<String> {
    let report = scratch.gateproof(&["lint", folder, "--format", "json"]).json;
    let findings = report["findings"].as_array().unwrap().iter();
    findings.map(|finding| finding["rule"].as_str().unwrap().to_owned()).collect()
}

fn named_demo() -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("p/.claude-plugin/plugin.json", r#"{"name": "demo", "version": "1.0.0"}"#);
    scratch
}

#[test]
fn history_placeholders_examples_and_notes_are_no_finding() {
    let scratch = named_demo();
    let group = json!({"name": "n", "hooks": [{"type": "command", "command": "true", "commandWindows": "x", "enabled": true}]});
    scratch
        .write("p/hooks/hooks.json", json!({"hooks": {"Stop": [group]}}).to_string())
        .write("p/workflows/file.js", "export const meta = { name: 'audit', description: 'd' }")
        .write("p/README.md", "/demo:audit /demo:skill-name /demo:<name> demo:gone\n/demo:old was removed.\n")
        .write("p/RELEASE-NOTES.md", "/demo:old\n")
        .write("p/docs/plans/next.md", "/demo:next and skills/next/SKILL.md\n")
        .write("p/skills/a/SKILL.md", "---\ndescription: d\n---\nSplit it, e.g. into `references/finance.md`.\n\nRun `cat references/x.md`.\n");
    assert_eq!(rules_found(&scratch, "p"), [""; 0]);
    scratch
        .write("p/skills/a/SKILL.md", "---\ndescription: d\n---\nRead `references/finance.md`.\n");
    scratch.write("p/help.csv", "demo:a,Is there\ndemo:gone,Is not\n");
    assert_eq!(rules_found(&scratch, "p"), ["unknown-skill", "dead-path"]);
}

#[test]
fn one_habit_is_one_finding_with_all_its_places() {
    let scratch = named_demo();
    for name in ["a", "b", "c", "d", "e"] {
        scratch
            .write(&format!("p/skills/{name}/SKILL.md"), "---\ndescription: d\ntags: [a]\n---\n");
    }
    assert_eq!(rules_found(&scratch, "p"), ["skill-key"]);
    scratch.gateproof(&["lint", "p"]).says(&["in 4 more places"]);
    let report = scratch.gateproof(&["lint", "p", "--format", "json"]).json;
    assert_eq!(report["findings"][0]["also"][3]["file"], "p/skills/e/SKILL.md");
}

#[test]
fn a_plain_projects_claude_folder_is_linted() {
    let scratch = Scratch::empty();
    let gone = json!([{"hooks": [{"type": "command", "command": "\"$CLAUDE_PROJECT_DIR\"/.claude/gone.sh"}]}]);
    scratch
        .write(
            "p/.claude/settings.json",
            json!({"model": "opus", "hooks": {"Stop": gone}}).to_string(),
        )
        .write(
            "p/.claude/agents/a.md",
            "---\nname: a\ndescription: d\npermissionMode: plan\nhooks: {Stopp: []}\n---\n",
        )
        .write("p/.mcp.json", r#"{"mcpServers": {"s": {"url": "http://localhost"}}}"#);
    for folder in ["p", "p/.claude"] {
        assert_eq!(
            rules_found(&scratch, folder),
            ["hook-event", "hook-script-missing", "mcp-server"]
        );
    }
}

#[test]
fn sarif_has_what_github_requires() {
    let scratch = named_demo();
    scratch.write("p/README.md", "/demo:gone\n/demo:gone\n");
    let log = scratch.gateproof(&["lint", "p", "--format", "sarif"]).json;
    let required = [
        "/$schema",
        "/runs/0/tool/driver/rules/0/fullDescription/text",
        "/runs/0/tool/driver/rules/0/help/text",
        "/runs/0/results/0/locations/0/physicalLocation/region/endLine",
        "/runs/0/results/0/locations/0/physicalLocation/region/endColumn",
    ];
    for pointer in required {
        assert!(log.pointer(pointer).is_some(), "{pointer} is missing");
    }
    let print = |index: usize| {
        log["runs"][0]["results"][index]["partialFingerprints"]["primaryLocationLineHash"]
            .as_str()
            .unwrap()
    };
    assert_ne!(print(0), print(1));
}

#[test]
fn a_marketplace_answers_for_the_reserved_names_that_it_lists() {
    let scratch = Scratch::empty();
    scratch.write(
        "p/a/.claude-plugin/plugin.json",
        r#"{"name": "claude-notes", "version": "1.0.0", "icon": "./a.png"}"#,
    );
    let listed = |marketplace: &str| {
        let remote = ["ClaudeCode", "cl-aude-x", "my-claude", "claudex"]
            .map(|name| json!({"name": name, "source": {"source": "github"}}));
        let plugins = [&remote[..], &[json!({"name": "claude-notes", "source": "./a"})]].concat();
        rules(scratch.write(
            "p/.claude-plugin/marketplace.json",
            json!({"name": marketplace, "owner": {"name": "o"}, "plugins": plugins}).to_string(),
        ))
    };
    assert_eq!(listed("shop"), ["manifest-reserved"; 3]);
    assert_eq!(listed("claude-plugins-official"), [""; 0]);
}
