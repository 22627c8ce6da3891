//! `rule` switches one of a tool's own rules on, and no other.

use serde_json::{Value, json};

use super::{table_has, with_tool};
use crate::support::Scratch;

/// `source` breaks both `rules`. `config` switches only the first on, and `misspelt` is no rule.
struct Tool<'a> {
    name: &'a str,
    path: &'a str,
    source: &'a str,
    rules: [&'a str; 2],
    misspelt: &'a str,
    /// What every row needs.
    project: Value,
    config: Option<Value>,
}

#[track_caller]
fn selects(tool: &Tool<'_>) -> Scratch {
    let only = |rule| json!({"rule": rule, "check": {"report": [{"rule": rule, "count": ">=1"}], "exact": true}});
    let mut rows = json!({
        "first": only(tool.rules[0]),
        "second": only(tool.rules[1]),
        "misspelt": {"rule": tool.misspelt, "check": {"exact": true}},
    });
    if let Some(config) = &tool.config {
        rows["beside-a-config"] = only(tool.rules[1]);
        rows["beside-a-config"]["project"] = config.clone();
    }
    let scratch = Scratch::of(&format!("target: {}", tool.name));
    let defaults = json!({"path": tool.path, "source": tool.source, "project": tool.project});
    scratch.write("cases/t/expect.yaml", json!({"defaults": defaults, "rows": rows}).to_string());
    let outcome = with_tool(&scratch, tool.name, &["run", "--format", "json"]);
    assert_eq!(outcome.case("t/misspelt")["status"], "error", "{}", outcome.text);

    rows.as_object_mut().unwrap().remove("misspelt");
    scratch.write("cases/t/expect.yaml", json!({"defaults": defaults, "rows": rows}).to_string());
    table_has(&scratch, tool.name, &[])
        .omits("warning:")
        .omits("went wrong")
        .omits("confirm a failure");
    scratch
}

/// `audit --all-rules` knows rules that no case has, and calls those that fire as findings do.
#[track_caller]
fn selects_and_lists(tool: &Tool<'_>) {
    let audit = with_tool(&selects(tool), tool.name, &["audit", "--all-rules", "--format", "json"])
        .exits(1);
    let rules = audit.json["rules"].as_array().unwrap();
    assert!(
        rules.len() > 40 && rules.iter().filter(|rule| rule["fires"] == true).count() == 2,
        "{}",
        audit.text
    );
    assert!(
        audit.text.contains(&format!("Not fully tested: {} rules", rules.len())),
        "{}",
        audit.text
    );
}

fn tool<'a>(
    name: &'a str,
    (path, source): (&'a str, &'a str),
    [first, second, misspelt]: [&'a str; 3],
    config: Value,
) -> Tool<'a> {
    Tool {
        name,
        path,
        source,
        rules: [first, second],
        misspelt,
        project: json!({}),
        config: Some(config).filter(Value::is_object),
    }
}

#[track_caller]
fn takes_options(tool: &str, path: &str, rule: &str, source: &str, options: &Value) {
    let scratch = Scratch::of(&format!("target: {tool}"));
    let rows = json!({"usual": {"check": {"report": [{"line": 1}]}}, "set": {"options": options, "check": {"exact": true}}});
    let defaults = json!({"path": path, "rule": rule, "source": source});
    scratch.write("cases/t/expect.yaml", json!({"defaults": defaults, "rows": rows}).to_string());
    table_has(&scratch, tool, &[]).says(&["2 in batches"]);
}

#[test]
#[ignore = "make test-linters"]
fn ruff() {
    let config = json!({"ruff.toml": "lint.select = ['F401']"});
    let scratch = selects(&tool(
        "ruff",
        ("a.py", "import os\nprint(f'')\n"),
        ["F401", "F541", "F4011"],
        config,
    ));
    let row = "rows: {preview: {rule: E225, path: a.py, source: x=1, check: {failing: 0}}}";
    scratch.write("cases/t/expect.yaml", row);
    table_has(&scratch, "ruff", &[("preview", "check=error")]).says(&["preview is not enabled"]);
}

#[test]
#[ignore = "make test-linters"]
fn eslint() {
    let config =
        json!({"eslint.config.mjs": "export default [{rules: {'no-var': 2, 'no-debugger': 0}}];"});
    selects_and_lists(&tool(
        "eslint",
        ("a.js", "var a; debugger;\n"),
        ["no-var", "no-debugger", "no-vra"],
        config,
    ));
    takes_options("eslint", "a.js", "quotes", "f('a');\n", &json!(["single"]));
}

#[test]
#[ignore = "make test-linters"]
fn biome() {
    let config =
        json!({"biome.json": r#"{"linter": {"rules": {"suspicious": {"noDebugger": "error"}}}}"#});
    let rules =
        ["lint/suspicious/noDebugger", "lint/suspicious/noConsole", "lint/suspicious/noDebuger"];
    selects_and_lists(&tool("biome", ("a.js", "debugger; console.log(1 == 2);\n"), rules, config));
    takes_options("biome", "a.js", rules[1], "console.log(1);\n", &json!({"allow": ["log"]}));
}

#[test]
#[ignore = "make test-linters"]
fn oxlint() {
    let source =
        "debugger; export function f(a) { if (a) { useState(); } return <img alt='' src='a'/>; }\n";
    for rules in [
        ["eslint(no-debugger)", "react-hooks(rules-of-hooks)", "eslint(no-debuger)"],
        ["next(no-img-element)", "eslint(no-debugger)", "no-var"],
    ] {
        selects_and_lists(&tool(
            "oxlint",
            ("a.jsx", source),
            rules,
            json!({".oxlintrc.json": r#"{"rules": {"no-undef": "error"}}"#}),
        ));
    }
    takes_options(
        "oxlint",
        "a.js",
        "eslint(no-console)",
        "console.log(1);\n",
        &json!([{"allow": ["log"]}]),
    );
}

#[test]
#[ignore = "make test-linters"]
fn markdownlint() {
    let config =
        json!({".markdownlint-cli2.jsonc": r#"{"config": {"default": false, "MD034": true}}"#});
    let source = ("a.md", "See https://example.com \n");
    selects_and_lists(&tool("markdownlint-cli2", source, ["MD034", "MD009", "MD099"], config));
    takes_options("markdownlint-cli2", "a.md", "MD041", "## Title\n", &json!({"level": 2}));
}

#[test]
#[ignore = "make test-linters"]
fn stylelint() {
    let config = json!({".stylelintrc.json": r#"{"rules": {"block-no-empty": true}}"#});
    let rules = ["block-no-empty", "color-no-hex", "block-no-emty"];
    selects_and_lists(&tool("stylelint", ("a.css", "a {}\nb { color: #fff; }\n"), rules, config));
    takes_options(
        "stylelint",
        "a.css",
        "unit-no-unknown",
        "a { top: 1foo; }\n",
        &json!([true, {"ignoreUnits": ["foo"]}]),
    );
}

#[test]
#[ignore = "make test-linters"]
fn sqlfluff() {
    let config = json!({"pyproject.toml": "[tool.sqlfluff.core]\nrules = 'CP01'\n"});
    let tool = tool("sqlfluff", ("a.sql", "SELECT a  from t\n"), ["CP01", "LT01", "CP99"], config);
    selects_and_lists(&Tool {
        project: json!({".sqlfluff": "[sqlfluff]\ndialect = ansi\n"}),
        ..tool
    });
}

#[test]
#[ignore = "make test-linters"]
fn pylint() {
    let config = json!({".pylintrc": "[MAIN]\ndisable = all\nenable = unused-import\n"});
    selects_and_lists(&tool(
        "pylint",
        ("a.py", "import os\n"),
        ["unused-import", "missing-module-docstring", "unused-imprt"],
        config,
    ));
}

#[test]
#[ignore = "make test-linters"]
fn shellcheck() {
    let config = json!({".shellcheckrc": "enable=require-variable-braces\n"});
    selects(&tool(
        "shellcheck",
        ("a.sh", "#!/bin/sh\ncd $1\n"),
        ["SC2086", "SC2164", "2086"],
        config,
    ));
}

#[test]
#[ignore = "make test-linters"]
fn clippy() {
    let source = ("src/lib.rs", "pub fn f(a: &[u8]) -> bool {\n    return a.len() == 0;\n}\n");
    let tool = tool(
        "clippy",
        source,
        ["clippy::len_zero", "clippy::needless_return", "clippy::len_zer0"],
        Value::Null,
    );
    selects_and_lists(&Tool {
        project: json!({"Cargo.toml": "[package]\nname = 'a'\nedition = '2021'\n"}),
        ..tool
    });
}

#[test]
#[ignore = "make test-linters"]
fn vale() {
    let config = json!({".vale.ini": "[*.md]\nBasedOnStyles = Vale\n"});
    selects(&tool(
        "vale",
        ("a.md", "Read the the nottes.\n"),
        ["Vale.Repetition", "Vale.Spelling", "Vale.Speling"],
        config,
    ));
}

#[test]
#[ignore = "make test-linters"]
fn ast_grep() {
    let rules = "{id: a, language: js, rule: {pattern: a()}}\n---\n{id: ab, language: js, rule: {pattern: b()}}";
    let tool = tool("ast-grep", ("a.js", "a(); b();\n"), ["a", "ab", "abc"], Value::Null);
    selects(&Tool {
        project: json!({"sgconfig.yml": "ruleDirs: [rules]", "rules/all.yml": rules}),
        ..tool
    });
}
