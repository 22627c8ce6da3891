//! Each profile's claim that its tool treats a file in a batch as it does alone.

use serde_json::{Map, Value, json};

use super::installed;
use crate::support::{Outcome, Scratch};

/// Writes down all that `tool` does with each file under each config when it runs alone, and holds a batch to that.
#[track_caller]
fn agrees(tool: &str, files: &[(&str, &str)], configs: &[Value]) {
    agrees_as(tool, tool, &json!({"after": "?"}), files, configs);
}

/// The same for any `target`, and with any `fix` block.
#[track_caller]
fn agrees_as(tool: &str, target: &str, fix: &Value, files: &[(&str, &str)], configs: &[Value]) {
    let (scratch, mut rows) = (Scratch::of(&format!("target: {target}")), Map::new());
    for (project, (path, source)) in
        configs.iter().flat_map(|config| files.iter().map(move |file| (config, file)))
    {
        let mut row = json!({"path": path, "source": source, "project": project, "check": {"report": [], "exact": true}, "fix": fix});
        row.as_object_mut().unwrap().retain(|_, value| !value.is_null());
        rows.insert(format!("r{}", rows.len()), row);
    }
    let lines = rows.iter().map(|(name, row)| format!("  {name}: {row}\n"));
    scratch.write("cases/t/expect.yaml", format!("rows:\n{}", String::from_iter(lines)));
    let path = format!("{}:{}", installed(tool), std::env::var("PATH").unwrap());
    let run = |args: &[&str]| Outcome::of(scratch.command(args).env("PATH", &path));
    run(&["bless", "--findings", "--allow-blind", "--no-batch"]).exits(0);
    run(&["run"])
        .exits(0)
        .says(&["in batches"])
        .omits("warning")
        .omits("went wrong")
        .omits("confirm a failure");
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn ruff() {
    let all = "lint.select = ['E', 'F', 'I', 'N', 'INP', 'TID', 'UP', 'A', 'C4', 'TC']\n";
    agrees(
        "ruff",
        &[
            ("shop/cart.py", "import requests\nimport shop\n\nprint(requests, shop)\n"),
            ("src/shop/a.py", "import shop\nimport requests\nimport os\n\nprint(requests, shop)\n"),
            ("json.py", "from . import a\nprint(a, list(reversed(sorted([1]))))\n"),
            ("pkg/__init__.py", "import os\n"),
        ],
        &[
            json!({}),
            json!({"ruff.toml": all}),
            json!({"ruff.toml": format!("preview = true\n{all}")}),
            json!({"pyproject.toml": "[project]\nname = 'a'\nversion = '1'\n"}),
            json!({"pyproject.toml": format!("[tool.ruff]\n{all}lint.per-file-ignores = {{'shop/*' = ['I']}}\n")}),
            json!({"ruff.toml": all, "shop/ruff.toml": "lint.select = ['F']\n"}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn black() {
    agrees(
        "black",
        &[("a.py", "x = {'a':1}\n"), ("sub/b.py", "import os\ny = [1111111, 2222222]\n")],
        &[
            json!({}),
            json!({"pyproject.toml": "[tool.black]\npreview = true\nline-length = 20\n"}),
            json!({"sub/pyproject.toml": "[tool.black]\nline-length = 20\n"}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn eslint() {
    let config = |files: &str| {
        format!("export default [{{files: ['{files}'], rules: {{'no-var': 2, semi: 2}}}}]")
    };
    agrees(
        "eslint",
        &[("a.js", "var a = 1\n"), ("sub/b.js", "let b = 1\n")],
        &[
            json!({"eslint.config.mjs": config("**/*.js")}),
            json!({"eslint.config.mjs": config("sub/*.js")}),
            json!({"eslint.config.mjs": "export default [{}]", "sub/eslint.config.mjs": config("*.js")}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn oxlint() {
    let rules = r#"{"no-var": "error", "eqeqeq": "warn"}"#;
    agrees(
        "oxlint",
        &[("a.js", "export var a = 1 == 2;\n"), ("sub/b.js", "export var b = 1;\ndebugger;\n")],
        &[
            json!({}),
            json!({".oxlintrc.json": format!(r#"{{"categories": {{"nursery": "error"}}, "rules": {rules}}}"#)}),
            json!({".oxlintrc.json": format!(r#"{{"overrides": [{{"files": ["sub/*.js"], "rules": {rules}}}]}}"#)}),
            json!({"sub/.oxlintrc.json": format!(r#"{{"rules": {rules}}}"#)}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn prettier() {
    agrees(
        "prettier",
        &[("a.js", "let a = \"x\";\n"), ("sub/b.js", "let b = c ? 'd' : e\n")],
        &[
            json!({}),
            json!({".prettierrc": r#"{"experimentalTernaries": true, "overrides": [{"files": "sub/*.js", "options": {"semi": false}}]}"#}),
            json!({"sub/.prettierrc": "singleQuote: true\n"}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn markdownlint() {
    agrees(
        "markdownlint-cli2",
        &[("a.md", "# A\n\n* b \n"), ("sub/b.md", "#  B\n")],
        &[
            json!({}),
            json!({".markdownlint.json": r#"{"MD004": {"style": "dash"}}"#}),
            json!({"sub/.markdownlint.json": r#"{"MD019": false}"#}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn sqlfluff() {
    let config = |rules: &str| format!("[sqlfluff]\ndialect = ansi\nrules = {rules}\n");
    agrees(
        "sqlfluff",
        &[("a.sql", "SELECT a  from t\n"), ("sub/b.sql", "SELECT b  from t\n")],
        &[
            json!({".sqlfluff": config("CP01")}),
            json!({".sqlfluff": config("CP01"), "sub/.sqlfluff": config("LT01")}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn biome() {
    agrees(
        "biome",
        &[
            ("a.js", "let a = 1;\nconsole.log(a == 2);\n"),
            ("sub/b.ts", "export const b = 1;\n"),
            ("c.css", "a {}\n"),
        ],
        &[
            json!({}),
            json!({"biome.json": r#"{"linter": {"rules": {"style": {"useConst": "off"}}}}"#}),
            json!({"biome.json": r#"{"overrides": [{"includes": ["a.js"], "linter": {"rules": {"style": "off"}}}]}"#}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn shellcheck() {
    agrees_as(
        "shellcheck",
        "shellcheck",
        &Value::Null,
        &[("a.sh", "#!/bin/sh\necho $1 `a`\n"), ("sub/b.sh", "#!/bin/sh\n. ./a.sh\n")],
        &[
            json!({}),
            json!({".shellcheckrc": "disable=SC2086\n"}),
            json!({"sub/.shellcheckrc": "disable=SC1091\n"}),
        ],
    );
}

const MISSPELT: &[(&str, &str)] =
    &[("a.txt", "teh recieve wich\n"), ("sub/b.md", "teh\n"), ("c.txt", "fine\n")];

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn typos() {
    let config = "[default.extend-words]\nteh = 'teh'\n";
    agrees(
        "typos",
        MISSPELT,
        &[json!({}), json!({"typos.toml": config}), json!({"sub/typos.toml": config})],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn codespell() {
    agrees(
        "codespell",
        MISSPELT,
        &[json!({}), json!({".codespellrc": "[codespell]\nignore-words-list = teh\n"})],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn vale() {
    agrees_as(
        "vale",
        "vale",
        &Value::Null,
        &[("a.md", "Read the the notes.\n"), ("sub/b.md", "Read teh teh notes.\n")],
        &[
            json!({".vale.ini": "[*.md]\nVale.Repetition = YES\n"}),
            json!({".vale.ini": "[*.md]\nVale.Spelling = YES\n[sub/*.md]\nVale.Repetition = YES\n"}),
        ],
    );
}

#[test]
#[ignore = "needs the real linters: make test-linters"]
fn a_report_in_sarif() {
    agrees_as(
        "ruff",
        "{extends: sarif, name: ruff, bin: ruff, batch: {config: each-run}, check: {command: [$bin, check, --no-cache, --output-format, sarif, $path]}}",
        &Value::Null,
        &[("a.py", "import os\n"), ("sub/b.py", "print(b)\n"), ("c.py", "c = 1\n")],
        &[json!({})],
    );
}
