//! Damaged input for each parser that we wrote. It must be answered, and never with a panic.
//!
//! `MUTATION_ROUNDS=200 cargo test --test cli mutation` goes on for longer, with further seeds.

use std::fs;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::json;

use crate::support::{Outcome, ROOT, Scratch, guarded, quoted};

const MUTANTS: usize = 60;

/// What tends to upset an offset, a number or a nesting.
const SPLINTERS: [&str; 28] = [
    "é",
    "😀",
    "\u{feff}",
    "\r",
    "\n",
    "\t",
    "\0",
    "\u{1b}",
    "0",
    "-1",
    "1e999",
    "18446744073709551615",
    "null",
    "\"",
    "'",
    "\\",
    "{",
    "}",
    "[]",
    ": ",
    "- ",
    "&a ",
    "*a",
    "|\n",
    "---\n",
    "../",
    "${",
    "#",
];

fn damage(intact: &str, random: &mut TestRng) -> Vec<u8> {
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let mut bytes = intact.as_bytes().to_vec();
    for _ in 0..=below(3) {
        let start = below(bytes.len() + 1);
        let end = bytes.len().min(start + [0, 1, 3, 40][below(4)]);
        let replacement = match below(8) {
            0 => vec![below(256) as u8],
            1 => bytes[start..end].repeat(2),
            2 => Vec::new(),
            _ => SPLINTERS[below(SPLINTERS.len())].into(),
        };
        bytes.splice(start..end, replacement);
    }
    bytes
}

/// Calls `check` for each round, with the intact text and then its mutants.
fn rounds(intact: &str, check: impl Fn(&[Vec<u8>])) {
    let count = std::env::var("MUTATION_ROUNDS").map_or(1, |count| count.parse().unwrap());
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    for _ in 0..count {
        let mutants = (0..MUTANTS).map(|_| damage(intact, &mut random));
        check(&[intact.into()].into_iter().chain(mutants).collect::<Vec<_>>());
    }
}

/// Runs `expect` on each mutant as the file `input`, beside `a.md`. The intact one passes.
fn survives(suite: &str, expect: &str, intact: &str) {
    rounds(intact, |inputs| {
        let scratch = Scratch::of(suite).lax();
        // A stand-in for Claude Code.
        scratch.write("agent", "#!/bin/sh\ncat input\n").chmod("agent", 0o755);
        for (index, input) in inputs.iter().enumerate() {
            scratch.case(&index.to_string(), expect).write(&format!("cases/{index}/input"), input);
            scratch.write(&format!("cases/{index}/a.md"), "é😀 teh\nend\n");
        }
        let agent: &[&str] = if expect.contains("agent:") { &["--agent", "./agent"] } else { &[] };
        let outcome = scratch.run_with(agent).exits(1);
        let intact = outcome.case("0")["status"].as_str();
        assert!(matches!(intact, Some("pass" | "expected-fail")), "{}", outcome.text);
        assert_eq!(outcome.json["cases"].as_array().unwrap().len(), inputs.len());
    });
}

fn report_survives(reader: &str, intact: &str) {
    survives(
        &format!("target: {{check: {{command: [cat, input], report: {reader}}}}}"),
        "stages: [{files: [{path: a.md, check: {report: [{rule: R1, line: 1, quote: teh}]}}]}]",
        intact,
    );
}

#[test]
fn sarif_reports() {
    report_survives(
        "{format: sarif}",
        r#"{"runs":[{"results":[{"ruleId":"R1","level":"error","message":{"text":"m"},"locations":[{"physicalLocation":{"artifactLocation":{"uri":"a.md"},"region":{"startLine":1,"startColumn":4,"endLine":1,"endColumn":7}}}]}]}]}"#,
    );
}

#[test]
fn line_reports() {
    report_survives(
        r"{format: regex, pattern: '^(?<rule>\w+) (?<line>\S+):(?<column>\S+)-(?<end_column>\S+)$'}",
        "R1 1:4-7\nR2 2:1-2\n",
    );
}

#[test]
fn patches() {
    survives(
        "target: {fix: {command: [cat, input], patch: true}}\nlaws: {converges: false}",
        "stages: [{files: [{path: a.md, fix: {names: [the]}}]}]",
        "--- a/a.md\n+++ b/a.md\n@@ -1,2 +1,2 @@\n-é😀 teh\n+é😀 the\n end\n",
    );
}

#[test]
fn hook_output() {
    survives(
        "target: {hook: {events: {PreToolUse: [{hooks: [{type: command, command: cat input}]}]}}}",
        "stages: [{hook: {event: PreToolUse, tool: Bash, input: {command: ls}, permission: deny}}]",
        r#"{"continue":true,"systemMessage":"é","hookSpecificOutput":{"hookEventName":"PreToolUse","permissionDecision":"deny","permissionDecisionReason":"no","updatedInput":{"command":"x"}}}"#,
    );
}

#[test]
fn shim_logs() {
    survives(
        "target: {name: sh, bin: /bin/sh}",
        "shims: {vcs: [{args: []}]}\nstages: [{commands: [{args: [-c, 'cat input > ../invocations/vcs'], calls: {vcs: [[add]]}}]}]",
        "aura-testkit-v1\t1\tYWRk\n",
    );
}

#[test]
fn agent_streams() {
    survives(
        "version: 1",
        "stages: [{agent: {prompt: go, script: [done], xfail: {reason: the stand-in asks no model, only: [finishes]}, output: {names: [done]}, tools: {required: [Bash(ls]}}}]",
        &[
            r#"{"type":"system","subtype":"init","plugins":[]}"#,
            r#"{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash","input":{"command":"ls"}}]}}"#,
            r#"{"type":"user","message":{"content":[{"type":"tool_result","tool_use_id":"1","content":"a"}]}}"#,
            r#"{"type":"result","subtype":"success","result":"done","num_turns":2,"total_cost_usd":0.1}"#,
        ]
        .join("\n"),
    );
}

#[test]
fn case_files() {
    let intact = fs::read_to_string(format!("{ROOT}/cases/13-other-commands/expect.yaml")).unwrap();
    rounds(&intact, |inputs| {
        let scratch = Scratch::of("target: kapi");
        for (index, input) in inputs.iter().enumerate() {
            scratch
                .case(&index.to_string(), input)
                .write(&format!("cases/{index}/docs/news.md"), "");
        }
        scratch.gateproof(&["validate", "cases"]).exits(2).omits("cases/0/");
    });
}

#[test]
fn frontmatter_and_links() {
    let intact = "---\nname: é\ndescription: >\n  Use when: \"asked\"\nallowed-tools: [Read, Bash(git *)]\n---\n# A\n\nSee [it](b.md#c) and `${CLAUDE_PLUGIN_ROOT}/x.sh`.\n";
    rounds(intact, |inputs| {
        let scratch = Scratch::empty();
        scratch.write("p/.claude-plugin/plugin.json", r#"{"name": "p"}"#);
        for (index, input) in inputs.iter().enumerate() {
            scratch.write(&format!("p/skills/s{index}/SKILL.md"), input);
        }
        let outcome = scratch.gateproof(&["lint", "p"]).says(&["dead-link"]);
        assert!(outcome.code < 2, "{}", outcome.text);
    });
}

#[test]
fn tables_and_their_markers() {
    let rows = "defaults: {path: a.md, check: {markers: '<(?<rule>R\\d)(:(?<line>[-+]?\\d+))?>'}}\nrows:\n  a: {source: \"é teh <R1>\\n<R1:+1>\\nteh\\n\"}\n  b:\n    source: |\n      fine\n";
    rounds(rows, |inputs| {
        let scratch = Scratch::new();
        for (index, input) in inputs.iter().enumerate() {
            scratch.write(&format!("cases/{index}/expect.yaml"), input);
        }
        scratch.run().has("0/a", "").has("0/b", "");
    });
}

#[test]
fn shell_commands_under_a_condition_and_respelt() {
    let intact =
        "A=é git push \"$(echo 'a b')\" -f 2>&1 | tee ${B:-x} && (cd .; ls `pwd`) <<E\n$C\nE\n";
    let guard =
        json!([{"hooks": [{"type": "command", "if": "Bash(git push *)", "command": "exit 2"}]}]);
    rounds(intact, |inputs| {
        let scratch = Scratch::of("vary: [spellings]");
        for (index, input) in inputs.iter().enumerate() {
            let command = quoted(&String::from_utf8_lossy(input));
            let case = guarded(&guard, "permission: deny")
                .replace("command: ls", &format!("command: {command}"));
            scratch.case(&index.to_string(), case);
        }
        let outcome = scratch.run_with(&["--vary"]);
        assert!(
            outcome.case("0")["variations"].as_array().is_some_and(|all| all.len() > 1),
            "{}",
            outcome.text
        );
    });
}

#[test]
fn the_files_and_the_answers_of_other_agents() {
    let json = |event: &str| {
        json!({"hooks": {event: [{"matcher": ".*", "hooks": [{"type": "command", "command": "cat answer", "timeout": 9000}]}]}}).to_string()
    };
    let toml = "[features]\nhooks = true\n[[hooks.PreToolUse]]\n[[hooks.PreToolUse.hooks]]\ntype = 'command'\ncommand = \"cat answer\" # é\n";
    let answer = r#"{"decision": "block", "reason": "é", "hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "deny", "permissionDecisionReason": "é"}}"#;
    let files = [
        (".codex/config.toml", toml.to_owned()),
        (".gemini/settings.json", format!("/* é */ {} // end", json("BeforeTool"))),
        (".github/hooks/a.json", json("PreToolUse")),
        (".env", "export A='é $B'\nC=\"d\\n\" # e\n".to_owned()),
        ("answer", answer.to_owned()),
    ];
    for (damaged, intact) in &files {
        rounds(intact, |inputs| {
            let scratch = Scratch::of("agents: [codex, gemini-cli, copilot-cli]\ntimeout: 5s");
            for (index, input) in inputs.iter().enumerate() {
                scratch.case(
                    &index.to_string(),
                    "stages: [{hook: {event: PreToolUse, tool: Bash, argument: ls, blocks: true}}]",
                );
                for (name, text) in &files {
                    scratch.write(
                        &format!("cases/{index}/{name}"),
                        if name == damaged { input } else { text.as_bytes() },
                    );
                }
            }
            scratch.run().has("0", "");
        });
    }
}

#[test]
fn the_judges_replies() {
    let intact = r#"<think>é</think> So: {"grades": [{"statement": "1", "verdict": "Met", "reason": null}]}"#;
    // A stand-in for Claude Code, which passes the self-check and then says what its task names.
    let agent = format!(
        "#!/bin/sh\nasked=$(cat)\ncase $asked in *reply-*) cat $(echo \"$asked\" | grep -o '/[^ ]*reply-[0-9]*' | head -1) ;;
        *) echo \"$asked\" | {ROOT}/tests/stand-ins/agent \"$@\" ;; esac"
    );
    rounds(intact, |inputs| {
        let scratch = Scratch::of("eval: {trials: 1}");
        scratch.write("agent", &agent).chmod("agent", 0o755);
        for (index, input) in inputs.iter().enumerate() {
            let said = json!({"type": "assistant", "message": {"content": [{"type": "text", "text": String::from_utf8_lossy(input)}]}});
            let file = format!("reply-{index}");
            scratch.write(
                &file,
                format!("{said}\n{}", json!({"type": "result", "subtype": "success"})),
            );
            let rubric = scratch.path(&file).display().to_string();
            scratch.case(
                &index.to_string(),
                format!("stages: [{{agent: {{prompt: a, rubric: [{rubric}]}}}}]"),
            );
        }
        let mut command = scratch.command(&["eval", "--agent=./agent", "--format=json"]);
        Outcome::of(command.env("ANTHROPIC_API_KEY", "made-up-for-a-stand-in"))
            .exits(1)
            .has("0", "");
    });
}
