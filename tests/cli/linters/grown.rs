//! Growing finds faults of the real tools from seeds on which they are right.

use serde_json::{Value, json};

use super::with_tool;
use crate::support::Scratch;

/// Each seed is a rule and a text. The faults, once saved, are xfails and no longer fail a run.
#[track_caller]
fn finds(tool: &str, path: &str, seeds: &[(&str, &str)], expected: &[(&str, &str)]) {
    let scratch = Scratch::of(&format!("target: {tool}"));
    let row = |(at, (rule, source)): (usize, &(&str, &str))| {
        let row =
            json!({"rule": rule, "path": path, "source": source, "fix": {"may_change": true}});
        format!("  r{at}: {row}\n")
    };
    scratch.write(
        "cases/t/expect.yaml",
        format!("rows:\n{}", String::from_iter(seeds.iter().enumerate().map(row))),
    );
    with_tool(
        &scratch,
        tool,
        &["sweep", "--grow", "--shrink-runs=0", "--save", "cases", "--json", "out.json"],
    )
    .exits(1);

    let report: Value = serde_json::from_str(&scratch.read("out.json")).unwrap();
    let faults = report["faults"].as_array().unwrap();
    let found =
        Value::from_iter(faults.iter().map(|fault| json!([fault["law"], fault["rules"][0]])));
    assert_eq!(found, json!(expected));
    assert!(faults.iter().all(|fault| fault["edit"] != "none"), "{report:#}");
    with_tool(&scratch, tool, &["run"])
        .exits(0)
        .says(&[&format!("{} expected-fail", expected.len())]);
}

#[test]
#[ignore = "make test-linters"]
fn in_ruff() {
    let seeds = [
        ("E714", "assert not (find(key) is None)\n"),
        ("UP015", "open(path, 'r', encoding='utf-8')\n"),
        ("F401", "import os\nprint(1)\n"),
    ];
    finds("ruff", "a.py", &seeds, &[("keeps_code", "E714"), ("parses", "UP015")]);
}

#[test]
#[ignore = "make test-linters"]
fn in_biome() {
    let rule = "style/useCollapsedIf";
    finds("biome", "a.js", &[(rule, "if (a) { if (b) c(); }\n")], &[("keeps_code", rule)]);
}

#[test]
#[ignore = "make test-linters"]
fn in_a_suggestion_of_eslint() {
    let rule = "no-unused-vars";
    finds("eslint", "a.mjs", &[(rule, "import a, { b } from 'c'; a();\n")], &[("parses", rule)]);
}

#[test]
#[ignore = "make test-linters"]
fn in_markdownlint() {
    finds(
        "markdownlint-cli2",
        "a.md",
        &[("MD034", "At https://example.com today\n")],
        &[("keeps_code", "MD034")],
    );
}
