//! A suite's `ruleset`, in each tool that can load one.

use super::{link_packages, table_has, with_tool};
use crate::support::Scratch;

/// The ESLint that has TypeScript and `@eslint/js` beside it.
pub const ESLINT: &str = "typescript-eslint";

/// Reports the identifier `old`, or the one that its option names.
pub const RENAME: &str = r#"{
  meta: {fixable: "code", hasSuggestions: true, messages: {old: "Not {{name}}.", drop: "Drop it."}, schema: [{type: "string"}]},
  create: (context) => ({
    Identifier(node) {
      if (node.name !== (context.options[0] ?? "old")) return;
      const suggest = node.parent.type === "ArrayExpression" ? [{messageId: "drop", fix: (fixer) => fixer.remove(node)}] : [];
      context.report({node, messageId: "old", data: {name: node.name}, suggest, fix: (fixer) => fixer.replaceText(node, "fresh")});
    },
  }),
}"#;
const NO_ANY: &str = r#"{create: (context) => ({"TSAnyKeyword, Literal[value=0]": (node) => context.report({node, message: "No."})})}"#;

fn suite(tool: &str, ruleset: &str, table: &str) -> Scratch {
    let scratch = Scratch::of(&format!("target: {tool}\nruleset: {ruleset}"));
    scratch.write("cases/t/expect.yaml", table);
    scratch
}

#[test]
#[ignore = "make test-linters"]
fn an_eslint_plugin_in_any_kind_of_module() {
    let table = r#"
defaults: {path: a.js, rule: rename, check: {exact: true}}
rows:
  fires: {source: "f(old, 0);", check: {report: [{rule: rename, messageId: old, column: 3}]}, fix: {after: "f(fresh, 0);"}}
  options: {source: "f(old);", options: [other]}
  other: {source: "f(old, 0);", rule: demo/no-any, check: {report: [{rule: demo/no-any}]}}
  all: {source: "f(old, 0);", rule: null, check: {report: [{rule: rename}, {rule: no-any}]}}
  typed: {path: a.ts, source: "let a: any;", rule: no-any, check: {report: [{quote: any}]}}
"#;
    let plugin = format!("{{rules: {{rename: {RENAME}, 'no-any': {NO_ANY}}}}}");
    for (manifest, file, text) in [
        (r#""main": "lib/plugin""#, "lib/plugin.js", format!("module.exports = {plugin};")),
        (
            r#""type": "module", "exports": {".": {"import": "./p.js"}}"#,
            "p.js",
            format!("export default {plugin};"),
        ),
        (
            r#""main": "dist/index.js""#,
            "src/index.ts",
            format!("const plugin: object = {plugin}; export default plugin;"),
        ),
    ] {
        let scratch = suite("eslint", "..", table);
        link_packages(&scratch, ESLINT);
        scratch
            .write("package.json", format!(r#"{{"name": "eslint-plugin-demo", {manifest}}}"#))
            .write(file, text);
        table_has(&scratch, ESLINT, &[]).says(&["5 in batches"]);
    }
}

#[test]
#[ignore = "make test-linters"]
fn a_config_of_a_case_imports_packages_and_keeps_its_meaning_in_a_batch() {
    let scratch = suite(
        "eslint",
        "../rules",
        r#"
defaults:
  path: src/a.js
  source: "f(old, other);"
  project:
    eslint.config.mjs: |
      import js from "@eslint/js";
      export default [js.configs.recommended, {ignores: ["built/"]}, {files: ["src/**"], rules: {"ruleset/rename": ["warn", "other"]}}];
  check: {exact: true}
rows:
  its-own-rules: {check: {report: [{rule: no-undef, count: 3}, {rule: ruleset/rename, fails: false}]}}
  one-rule: {rule: rename, check: {report: [{quote: other, fails: true}]}}
  no-rules: {project: {eslint.config.mjs: "export default [{}];"}, check: {report: [{rule: rename}]}}
  elsewhere: {rule: rename, path: lib/a.js, check: {report: [{quote: old}]}}
"#,
    );
    scratch.write("rules/rename.js", format!("module.exports = {RENAME};"));
    table_has(&scratch, ESLINT, &[]).says(&["4 in batches"]);

    let more = "  ignored: {rule: rename, path: built/a.js}\n  flag: {rule: rename, check: {args: [-c, eslint.config.mjs]}}\n";
    scratch.write("cases/t/expect.yaml", scratch.read("cases/t/expect.yaml") + more);
    table_has(&scratch, ESLINT, &[("ignored", "check=error"), ("flag", "check=error")]);

    // Without a ruleset too.
    scratch.write("cases/gateproof.yaml", "target: eslint");
    let config = r#"{eslint.config.mjs: "import js from '@eslint/js'; export default [js.configs.recommended];"}"#;
    let rows = "{a: {source: f(1)}, b: {source: g(1)}}";
    scratch.write(
        "cases/t/expect.yaml",
        format!("defaults: {{path: a.js, project: {config}, check: {{failing: 1}}}}\nrows: {rows}"),
    );
    table_has(&scratch, ESLINT, &[]).says(&["2 in batches"]);
}

#[test]
#[ignore = "make test-linters"]
fn a_stylelint_plugin() {
    let scratch = suite(
        "stylelint",
        "..",
        r#"
defaults: {path: a.css, source: "a { color: red; top: 0; }", check: {exact: true}}
rows:
  fires: {rule: demo/no-color, check: {report: [{rule: demo/no-color, line: 1}]}, fix: {after: "a { top: 0; }"}}
  other: {rule: no-top, check: {report: [{rule: no-top}]}}
  options: {rule: no-top, options: never}
  all: {check: {report: [{rule: demo/no-color}, {rule: demo/no-top}]}}
  beside-a-config: {rule: no-top, project: {.stylelintrc.json: '{"rules": {"color-named": "never"}}'}, check: {report: [{rule: no-top}]}}
"#,
    );
    link_packages(&scratch, "stylelint");
    scratch.write("package.json", r#"{"type": "module"}"#).write("index.js", r#"
import stylelint from "stylelint";
export default ["color", "top"].map((name) => {
  const ruleName = `demo/no-${name}`;
  const rule = (primary) => (root, result) => root.walkDecls(name, (node) => {
    if (primary !== "never") stylelint.utils.report({ruleName, result, node, message: "No.", fix: () => node.remove()});
  });
  return stylelint.createPlugin(ruleName, Object.assign(rule, {ruleName, meta: {fixable: true}}));
});"#);
    table_has(&scratch, "stylelint", &[]).says(&["5 in batches"]);
    with_tool(&scratch, "stylelint", &["audit", "--all-rules"])
        .exits(1)
        .says(&["1 rule\n  demo/no-color is never quiet"]);
}

#[test]
#[ignore = "make test-linters"]
fn a_vale_style() {
    let scratch = suite(
        "vale",
        "../styles/House",
        r#"
defaults: {path: a.md, source: "It is very simply done.\n", check: {exact: true}}
rows:
  fires: {rule: House.Very, check: {report: [{rule: House.Very, quote: very}]}}
  other: {rule: Simply, check: {report: [{rule: Simply, fails: false}]}}
  all: {check: {report: [{rule: House.Very}, {rule: House.Simply}]}}
  quiet: {rule: Very, source: "It is simply done.\n"}
  level: {rule: Simply, project: {.vale.ini: "MinAlertLevel = error\n[*]\nBasedOnStyles = House\n"}, check: {report: [{rule: Simply}]}}
"#,
    );
    for (name, level) in [("Very", "error"), ("Simply", "suggestion")] {
        let rule = format!(
            "extends: existence\nmessage: No.\nlevel: {level}\ntokens: [{}]\n",
            name.to_lowercase()
        );
        scratch.write(&format!("styles/House/{name}.yml"), rule);
    }
    table_has(&scratch, "vale", &[]).says(&["4 in batches"]);
    with_tool(&scratch, "vale", &["audit", "--all-rules"])
        .exits(1)
        .says(&["1 rule\n  House.Simply is never quiet"]);

    std::fs::remove_dir_all(scratch.path("cases")).unwrap();
    with_tool(&scratch, "vale", &["init"]).exits(0);
    assert!(
        scratch.read("cases/gateproof.yaml").ends_with("target: vale\nruleset: ../styles/House\n")
    );
}

/// Both tools have the rules `no-a`, `no-b`, and `no-c` for `src/` alone.
const OF_PATTERNS: &str = r#"
defaults: {path: a.py, source: "a(1)\nb(1)\nc(1)\n", check: {exact: true}}
rows:
  fires: {rule: no-a, check: {report: [{rule: no-a, quote: a(1)}]}, fix: {after: "z(1)\nb(1)\nc(1)\n"}}
  other: {rule: no-b, check: {report: [{rule: no-b, line: 2}]}}
  all: {check: {report: [{rule: no-a}, {rule: no-b}]}}
  in-its-folder: {rule: no-c, path: src/a.py, check: {report: [{rule: no-c}]}}
  outside-it: {rule: no-c}
  in-another-language: {rule: no-a, path: a.go}
  misspelt: {rule: no-d}
"#;
const UNSEEN: [(&str, &str); 3] = [
    ("outside-it", "check=error"),
    ("in-another-language", "check=error"),
    ("misspelt", "check=error"),
];

#[test]
#[ignore = "make test-linters"]
fn a_folder_of_semgrep_rules() {
    let scratch = suite("semgrep", "..", OF_PATTERNS);
    for (name, keys) in [("a", "fix: z($X)"), ("b", ""), ("c", "paths: {include: [src]}")] {
        let rule = format!(
            "rules: [{{id: no-{name}, languages: [python], severity: ERROR, message: m, pattern: {name}($X), {keys}}}]"
        );
        scratch.write(&format!("python/{name}.yaml"), rule);
    }
    table_has(&scratch, "semgrep", &UNSEEN)
        .says(&["the ruleset has no rule `no-d`"])
        .omits("warning:");
}

#[test]
#[ignore = "make test-linters"]
fn a_folder_of_ast_grep_rules() {
    let scratch = suite("ast-grep", "../rules", OF_PATTERNS);
    for (name, keys) in [("a", "fix: z($X)"), ("b", "severity: error"), ("c", "files: [src/**]")] {
        scratch.write(
            &format!("rules/{name}.yml"),
            format!("{{id: no-{name}, language: python, rule: {{pattern: {name}($X)}}, {keys}}}"),
        );
    }
    table_has(&scratch, "ast-grep", &UNSEEN)
        .says(&["the ruleset has no rule `no-d`", "4 in batches"])
        .omits("warning:");
}
