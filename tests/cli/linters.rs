//! The built-in profiles against the real tools: where a tool did not look, its silence is not green.

mod batches;
mod grown;
mod managers;
mod native;
mod rule_tester;
mod rules;
mod rulesets;
mod settings;
mod sweeps;

use std::process::Command;

use serde_json::{Value, json};

use crate::batches::verdicts;
use crate::support::{Outcome, Scratch};

/// The files of a case, of which the first is its path; its block; and what does not pass.
type Row<'a> = (&'a [(&'a str, &'a str)], &'a str, &'a str);

const CLEAN: &str = "check: {failing: 0}";
const IDLE: &str = "fix: {}";
const CHECK_IGNORES: &str = "check: {reads: false}";
const FIX_IGNORES: &str = "fix: {reads: false}";

/// The folder of the pinned tool's programs.
pub fn installed(tool: &str) -> String {
    let install = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/install.sh");
    let installed = Command::new(install).args(tool.split(' ')).output().unwrap();
    assert!(installed.status.success(), "{}", String::from_utf8_lossy(&installed.stderr));
    String::from_utf8(installed.stdout).unwrap().trim().to_owned()
}

/// Runs gateproof with the pinned `tool` on its PATH.
fn with_tool(scratch: &Scratch, tool: &str, args: &[&str]) -> Outcome {
    let path = format!("{}:{}", installed(tool), std::env::var("PATH").unwrap());
    let mut command = scratch.command(args);
    // Clippy's launcher finds its toolchain through these.
    command.envs(std::env::vars().filter(|(name, _)| {
        ["HOME", "CARGO_HOME"].contains(&&**name) || name.starts_with("RUSTUP_")
    }));
    Outcome::of(command.env("PATH", path))
}

/// Gives the scratch folder the packages that were installed with `tool`.
fn link_packages(scratch: &Scratch, tool: &str) {
    std::os::unix::fs::symlink(
        std::fs::canonicalize(installed(tool) + "/..").unwrap(),
        scratch.path("node_modules"),
    )
    .unwrap();
}

/// Runs the suite, and asserts of each row of its table `t` what does not pass. No other row may fail.
#[track_caller]
fn table_has(scratch: &Scratch, tool: &str, rows: &[(&str, &str)]) -> Outcome {
    let outcome = with_tool(scratch, tool, &["run", "--format", "json"]);
    let cases = outcome.json["cases"].as_array().unwrap_or_else(|| panic!("{}", outcome.text));
    let names = Vec::from_iter(cases.iter().map(|case| case["name"].as_str().unwrap().to_owned()));
    let listed = |name: &str| rows.iter().find(|(own, _)| name.split_once('/').unwrap().1 == *own);
    assert_eq!(names.iter().filter(|name| listed(name).is_some()).count(), rows.len(), "{names:?}");
    names.iter().fold(outcome, |outcome, name| {
        match listed(name).map_or("", |(_, expected)| expected) {
            "invalid" => {
                assert!(outcome.case(name)["invalid"].is_array(), "{name}");
                outcome
            }
            expected => outcome.has(name, expected),
        }
    })
}

/// Runs the rows under `strict`, each with the `config` files that it does not have itself.
#[track_caller]
fn rows(tool: &str, target: &str, config: &[(&str, &str)], rows: &[Row<'_>]) {
    let scratch = Scratch::of(&format!("target: {target}\nstrict: true"));
    for (index, (files, block, _)) in rows.iter().enumerate() {
        for (name, text) in config.iter().chain(*files) {
            scratch.write(&format!("cases/row{index}/{name}"), text);
        }
        let expect = format!("stages: [{{files: [{{path: {}, {block}}}]}}]", files[0].0);
        scratch.write(&format!("cases/row{index}/expect.yaml"), expect);
    }
    let mut outcome = with_tool(&scratch, tool, &["run", "--format", "json"]);
    for (index, (.., expected)) in rows.iter().enumerate() {
        outcome = outcome.has(&format!("row{index}"), expected);
    }
}

fn notebook(cells: &[&str]) -> String {
    let cell = |source| json!({"cell_type": "code", "metadata": {}, "outputs": [], "execution_count": null, "source": source});
    let cells: Vec<Value> = cells.iter().map(cell).collect();
    json!({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}).to_string()
}

#[test]
#[ignore = "make test-linters"]
fn ruff() {
    const UNUSED: &str = "import os\n";
    let excluded = &[("a.py", UNUSED), ("ruff.toml", "exclude = ['a.py']\nforce-exclude = true")];

    let book = notebook(&["x = 1\n", "y = 2\nimport os\n"]);
    rows(
        "ruff",
        "ruff",
        &[],
        &[
            (excluded, CLEAN, "check=error"),
            (excluded, IDLE, "fix=error"),
            (excluded, CHECK_IGNORES, ""),
            (excluded, FIX_IGNORES, ""),
            (&[(".a.py", UNUSED)], "check: {report: [{rule: F401}]}", ""),
            (&[("a.py", "def (\n")], "check: {absent: [{rule: F401}]}", "check=error"),
            (&[("a.py", "def (\n")], IDLE, "fix=error"),
            (&[("a.py", "def (\n")], "check: {report: [{rule: invalid-syntax}]}, fix: {}", ""),
            (&[("a.py", UNUSED)], "check: {absent: [{rule: F4011}]}", "check.doubt=fail"),
            (&[("a.py", "x = 1\n")], "fix: {adds_none: [line-too-long]}", "fix.doubt=fail"),
            (&[("a.ipynb", &book)], "check: {report: [{rule: F401, quote: os}]}", ""),
            (&[("a.ipynb", "{")], "check: {absent: [{rule: F401}]}", "check=error"),
            (&[("a.ipynb", "{")], IDLE, "fix=error"),
            (&[("a.py", UNUSED), ("ruff.toml", "fix = true")], CLEAN, "check.failing=fail"),
            (&[("a.py", UNUSED), ("ruff.toml", "fix-only = true")], CLEAN, "check.failing=fail"),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn ruff_whose_fixes_loop() {
    let config = "lint.select = ['I002', 'UP010']\nlint.isort.required-imports = ['from __future__ import division']";
    rows(
        "ruff 0.12.0",
        "ruff",
        &[("ruff.toml", config)],
        &[(&[("a.py", "x = 1\n")], "fix: {names: [x]}", "fix.converges=fail")],
    );
}

#[test]
#[ignore = "make test-linters"]
fn typos() {
    let binary = &[("a.txt", "teh\0\n")];
    let lock = &[("Cargo.lock", "teh\n")];
    let quiet = &[("a.txt", "teh\n"), ("typos.toml", "[default]\ncheck-file = false")];
    rows(
        "typos",
        "typos",
        &[],
        &[
            (binary, "check: {failing: 1}", ""),
            (lock, IDLE, "fix.reads=fail"),
            (quiet, CLEAN, "check.reads=fail"),
            (&[(".a.txt", "teh\n")], "check: {failing: 1}", ""),
            (&[("a.txt", "the\n")], "check: {failing: 0}, fix: {}", ""),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn codespell() {
    let binary = &[("a.txt", "teh\0\n")];
    let skipped = &[("a.txt", "teh\n"), (".codespellrc", "[codespell]\nskip = *.txt")];
    let quiet = &[("a.txt", "wich\n"), (".codespellrc", "[codespell]\nquiet-level = 63")];
    rows(
        "codespell",
        "codespell",
        &[],
        &[
            (binary, CLEAN, "check=error"),
            (binary, IDLE, "fix=error"),
            (binary, CHECK_IGNORES, ""),
            (&[(".a.txt", "teh\n")], CLEAN, "check.reads=fail"),
            (&[(".a.txt", "teh\n")], IDLE, "fix.reads=fail"),
            (skipped, CLEAN, "check.reads=fail"),
            (skipped, FIX_IGNORES, ""),
            (quiet, "check: {failing: 1}", ""),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn shellcheck() {
    let broken = &[("a.sh", "#!/bin/sh\nif then (\necho $1\n")];
    let absent = "check: {absent: [{rule: '2086'}]}";
    rows(
        "shellcheck",
        "shellcheck",
        &[],
        &[
            (broken, absent, "check=error"),
            (broken, IDLE, "fix=error"),
            (&[("a.sh", "#!/bin/zsh\necho $1\n")], absent, "check=error"),
            (&[(".a.sh", "#!/bin/sh\necho \"$1\"\n")], "check: {failing: 0}, fix: {}", ""),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn eslint() {
    let config = [(
        "eslint.config.mjs",
        "export default [{ignores: ['b.js']}, {rules: {'no-var': 'error'}}]",
    )];
    let looping = "const flip = {meta: {fixable: 'code'}, create: c => ({Identifier: node => c.report({node, message: 'm', fix: f => f.replaceText(node, node.name == 'a' ? 'b' : 'a')})})};\
        export default [{plugins: {p: {rules: {flip}}}, rules: {'p/flip': 'warn'}}]";
    rows(
        "eslint",
        "eslint",
        &config,
        &[
            (&[("b.js", "var a\n")], CLEAN, "check=error"),
            (&[("b.js", "var a\n")], IDLE, "fix=error"),
            (&[("b.js", "var a\n")], "check: {reads: false}, fix: {reads: false}", ""),
            (&[("node_modules/a.js", "var a\n")], CLEAN, "check=error"),
            (&[("a.ts", "var a\n")], CLEAN, "check=error"),
            (
                &[("a.js", "/* eslint p/r: 2 */\n")],
                "check: {report: [{rule: p/r}]}",
                "check.report=fail",
            ),
            (
                &[("a.js", "/* eslint semi: [2, no] */\n")],
                "check: {report: [{rule: invalid-options}]}",
                "",
            ),
            (&[("a.js", "var (\n")], "check: {absent: [{rule: no-var}]}", "check=error"),
            (&[("a.js", "var (\n")], IDLE, "fix=error"),
            (&[("a.js", "a\n"), ("eslint.config.mjs", looping)], IDLE, "fix.converges=fail"),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn biome() {
    let large = &[("a.js", "debugger;\n"), ("biome.json", r#"{"files": {"maxSize": 4}}"#)];
    let ignored =
        &[("a.js", "debugger;\n"), ("biome.json", r#"{"files": {"includes": ["b.js"]}}"#)];
    let broken = &[
        ("a.js", "f(1);\n"),
        ("biome.json", r#"{"plugins": ["p.grit"]}"#),
        ("p.grit", "`f($a)` where { register_diagnostic(span=$b, message=\"m\") }"),
    ];
    let off = &[("a.js", "debugger;\n"), ("biome.json", r#"{"linter": {"enabled": false}}"#)];
    rows(
        "biome",
        "biome",
        &[("biome.json", "{}")],
        &[
            (large, CLEAN, "check=error"),
            (large, IDLE, "fix=error"),
            (ignored, CLEAN, "check=error"),
            (ignored, IDLE, "fix=error"),
            (ignored, "check: {reads: false}, fix: {reads: false}", ""),
            (off, CLEAN, "check=error"),
            (broken, "check: {failing: 1}", "check=error"),
            (broken, IDLE, "fix=error"),
            (
                &[("a.js", "debugger;\n")],
                "check: {absent: [{rule: noDebugger}]}",
                "check.doubt=fail",
            ),
            (&[("a.txt", "debugger;\n")], CLEAN, "check=error"),
            (
                &[("a.js", "var (\n")],
                "check: {absent: [{rule: lint/suspicious/noDebugger}]}",
                "check=error",
            ),
            (&[("a.js", "var (\n")], IDLE, "fix=error"),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn markdownlint() {
    const CONFIG: &str = ".markdownlint-cli2.jsonc";
    let ignored = &[("a.md", "#a\n"), (CONFIG, r#"{"ignores": ["a.md"]}"#)];
    let wide = &[("a.md", "# a\n"), ("b.md", "#b\n"), (CONFIG, r#"{"globs": ["*.md"]}"#)];
    let quiet = &[("a.md", "#a\n"), (CONFIG, r#"{"ignores": ["a.md"], "noProgress": true}"#)];
    let rule = "module.exports = {names: ['X1'], description: 'd', tags: ['t'], parser: 'none', function() { throw Error('m') }}";
    let broken = &[("a.md", "# a\n"), (CONFIG, r#"{"customRules": ["./r.cjs"]}"#), ("r.cjs", rule)];
    let mute = &[("a.md", "#a\n"), (CONFIG, r#"{"outputFormatters": []}"#)];
    rows(
        "markdownlint-cli2",
        "markdownlint-cli2",
        &[],
        &[
            (ignored, CLEAN, "check=error"),
            (ignored, IDLE, "fix=error"),
            (ignored, CHECK_IGNORES, ""),
            (wide, "check: {failing: 0}, fix: {}", ""),
            (quiet, CLEAN, "check.reads=fail"),
            (quiet, IDLE, "fix.reads=fail"),
            (mute, CLEAN, "check=error"),
            (broken, "check: {report: [{rule: X1}]}", "check=error"),
            (broken, IDLE, "fix=error"),
            (&[("a.md", "a\n")], "check: {absent: [{rule: first-line-h1}]}", "check.doubt=fail"),
            (
                &[("a.md", "#a\n#a\n")],
                "fix: {may_change: true, adds_none: [no-duplicate-heading]}",
                "fix.converges=fail fix.adds_none=fail",
            ),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn vale() {
    const TWICE: &str = "Read the the notes.\n";
    rows(
        "vale",
        "vale",
        &[(".vale.ini", "[*.md]\nVale.Repetition = YES\n")],
        &[
            (&[("a.txt", TWICE)], CLEAN, "check.reads=fail"),
            (&[("a.txt", TWICE)], CHECK_IGNORES, ""),
            (&[(".a.md", TWICE)], "check: {failing: 1}", ""),
            (&[("a.md", "---\n: [\n---\nRead the the notes.\n")], CLEAN, "check=error"),
            (&[("a.md", "Read the notes.\n")], CLEAN, ""),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn clippy() {
    const LINTED: &str = "pub fn f() -> u8 {\n    return 1;\n}\n";
    let config = [("Cargo.toml", "[package]\nname = 'a'\nedition = '2021'\n"), ("src/lib.rs", "")];
    let absent = "check: {absent: [{rule: 'clippy::needless_return'}]}";
    rows(
        "clippy",
        "clippy",
        &config,
        &[
            (&[("src/stray.rs", LINTED)], absent, "check.reads=fail"),
            (&[("src/stray.rs", LINTED)], IDLE, "fix.reads=fail"),
            (&[("src/lib.rs", "fn (\n")], absent, "check=error"),
            (&[("src/lib.rs", "fn (\n")], IDLE, "fix=error"),
            (&[("src/lib.rs", "pub fn f() -> u8 {\n    return g();\n}\n")], absent, "check=error"),
            (&[("src/lib.rs", "pub fn f() {}\n")], "check: {failing: 0}, fix: {}", ""),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn bandit_in_sarif() {
    let target = "{name: bandit, state: [~/.cache], check: {command: [$bin, -q, -f, sarif, $path], exit: [0, 1], report: {format: sarif}}}";
    rows(
        "bandit",
        target,
        &[],
        &[
            (&[("a.py", "def (\n")], CLEAN, "check=error"),
            (
                &[("a.py", "assert 1\n")],
                "check: {report: [{rule: B101, line: 1, severity: note}]}",
                "",
            ),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn formatters() {
    let excluded = &[("a.py", "x=1\n"), ("pyproject.toml", "[tool.black]\nforce-exclude = 'a.py'")];
    rows(
        "black",
        "black",
        &[],
        &[
            (excluded, CLEAN, "check=error"),
            (excluded, IDLE, "fix=error"),
            (&[("a.py", "def (\n")], CLEAN, "check=error"),
            (&[("a.py", "def (\n")], IDLE, "fix=error"),
        ],
    );
    let ignored = &[("a.js", "x=1\n"), (".prettierignore", "a.js")];
    rows(
        "prettier",
        "prettier",
        &[],
        &[
            (ignored, CLEAN, "check.reads=fail"),
            (ignored, IDLE, "fix.reads=fail"),
            (&[("a.sql", "x")], CLEAN, "check=error"),
            (&[("a.js", "var (\n")], IDLE, "fix=error"),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn python_checkers() {
    let (broken, absent) = (&[("a.py", "def (\n")], "check: {absent: [{rule: unused-import}]}");
    rows(
        "mypy",
        "mypy",
        &[],
        &[(broken, absent, "check=error"), (&[("a.py", "break\n")], absent, "check=error")],
    );
    let ignored = &[("a.py", "import os\n"), (".pylintrc", "[MAIN]\nignore = a.py")];
    rows(
        "pylint",
        "pylint",
        &[],
        &[
            (broken, absent, "check=error"),
            (ignored, CLEAN, "check.reads=fail"),
            (&[("a.py", "import os\n")], "check: {absent: [{rule: W0611}]}", "check.doubt=fail"),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn oxlint() {
    let ignored = &[("a.js", "debugger;\n"), (".oxlintrc.json", r#"{"ignorePatterns": ["a.js"]}"#)];
    let plugin = "export default {meta: {name: 'p'}, rules: {r: {create() { throw Error('m') }}}}";
    let broken = &[
        ("a.js", "f();\n"),
        (".oxlintrc.json", r#"{"jsPlugins": ["./p.mjs"], "rules": {"p/r": 2}}"#),
        ("p.mjs", plugin),
    ];
    let unused = &[
        ("a.js", "// oxlint-disable-next-line\nf();\n"),
        (".oxlintrc.json", r#"{"options": {"reportUnusedDisableDirectives": "warn"}}"#),
    ];
    rows(
        "oxlint",
        "oxlint",
        &[],
        &[
            (broken, "check: {report: [{rule: syntax}]}", "check=error"),
            (unused, "check: {reporting: 1}", ""),
            (
                &[("a.js", "debugger;\n")],
                "check: {absent: [{rule: no-debugger}]}",
                "check.doubt=fail",
            ),
            (ignored, CLEAN, "check=error"),
            (ignored, IDLE, "fix=error"),
            (&[("a.js", "var (\n")], "check: {reporting: 0}", "check=error"),
            (&[("a.js", "var (\n")], IDLE, "fix=error"),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn sqlfluff() {
    const UNTIDY: &str = "SELECT a from t\n";
    let large = &[
        ("a.sql", UNTIDY),
        (".sqlfluff", "[sqlfluff]\ndialect = ansi\nlarge_file_skip_byte_limit = 4"),
    ];
    rows(
        "sqlfluff",
        "sqlfluff",
        &[(".sqlfluff", "[sqlfluff]\ndialect = ansi")],
        &[
            (&[("a.sql", UNTIDY), (".sqlfluffignore", "a.sql")], CLEAN, "check=error"),
            (large, CLEAN, "check=error"),
            (large, IDLE, "fix=error"),
            (&[("a.sql", "select (\n")], IDLE, "fix=error"),
        ],
    );
}

#[test]
#[ignore = "make test-linters"]
fn every_table_gets_the_same_verdicts_batched_and_not() {
    let sabotages = [
        r#"exec REAL "$@""#,
        r#"REAL "$@"; exit 0"#,
        r#"REAL "$@"; code=$?; touch stray; exit $code"#,
        r#"for arg; do [ ! -f "$arg" ] || echo >> "$arg"; done; exec REAL "$@""#,
        // It reads every file, and looks only at the last.
        r#"for arg; do shift; if [ -f "$arg" ]; then cat "$arg" >/dev/null; last=$arg; else set -- "$@" "$arg"; fi; done; exec REAL "$@" $last"#,
    ];
    for tool in ["ruff", "sqlfluff", "eslint", "markdownlint-cli2", "black", "prettier", "oxlint"] {
        let table = format!("{}/examples/{tool}/rules", env!("CARGO_MANIFEST_DIR"));
        let real = format!("{}/{tool}", installed(tool));
        let path = format!("{}:{}", installed(tool), std::env::var("PATH").unwrap());
        for (index, sabotage) in sabotages.iter().enumerate() {
            let scratch = Scratch::empty();
            scratch
                .write("gate", format!("#!/bin/sh\n{}\n", sabotage.replace("REAL", &real)))
                .chmod("gate", 0o755);
            let run = |flags: &[&str]| {
                let args =
                    [&["run", &table, "--bin", "./gate", "--format", "json"], flags].concat();
                Outcome::of(scratch.command(&args).env("PATH", &path))
            };
            let batched = run(&[]);
            assert_eq!(verdicts(&batched), verdicts(&run(&["--no-batch"])), "{tool}: {sabotage}");
            if index == 0 {
                let cases = batched.exits(0).json["cases"].take();
                assert!(
                    cases.as_array().unwrap().iter().any(|case| case["batch"].is_u64()),
                    "{tool}"
                );
            }
        }
    }
}

#[test]
#[ignore = "make test-linters"]
fn a_setting_that_a_batch_would_lose_keeps_its_rows_alone() {
    const NO_VAR: &str = "export default [{rules: {'no-var': 'error'}}]";
    let sql = "[tool.sqlfluff]\ncore.dialect = 'ansi'\ncore.templater = 'raw'";
    let in_cwd =
        "import fs from 'fs'; export default [{rules: {'no-var': fs.existsSync('a.js') ? 2 : 0}}]";
    for (tool, path, source, project, check) in [
        (
            "ruff",
            "a.py",
            "zip([], [])\n",
            json!({"pyproject.toml": "[project]\nrequires-python = '>=3.7'"}),
            json!({"args": ["--select", "B905"], "failing": 1}),
        ),
        (
            "sqlfluff",
            "a.sql",
            "SELECT {{ 1 }} AS a\n",
            json!({"pyproject.toml": sql}),
            json!({"failing": 0}),
        ),
        (
            "black",
            "sub/a.py",
            "x = [1111111, 2222222]\n",
            json!({"sub/pyproject.toml": "[tool.black]\nline-length = 20"}),
            json!({"failing": 0}),
        ),
        ("eslint", "a.js", "var a;\n", json!({"eslint.config.mjs": in_cwd}), json!({"failing": 0})),
        (
            "eslint",
            "a.js",
            "var a;\n",
            json!({"eslint.config.mjs": NO_VAR, "eslint-suppressions.json": r#"{"a.js": {"no-var": {"count": 1}}}"#}),
            json!({"failing": 1}),
        ),
    ] {
        let scratch = Scratch::of(&format!("target: {tool}"));
        let row = json!({"path": path, "source": source, "project": project, "check": check});
        scratch.write("cases/t/expect.yaml", json!({"rows": {"a": row, "b": row}}).to_string());
        let search_path = format!("{}:{}", installed(tool), std::env::var("PATH").unwrap());
        Outcome::of(scratch.command(&["run"]).env("PATH", search_path)).exits(1).says(&["0 pass"]);
    }
}
