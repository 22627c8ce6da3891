//! RuleTester's files as native tables.

use regex::Regex;

use super::rulesets::{ESLINT, RENAME};
use super::{installed, link_packages, table_has, with_tool};
use crate::support::Scratch;

const SOUND: &str = r#"{valid: ["f(a)"], invalid: [{code: "f(old)", errors: [{messageId: "old"}], output: "f(fresh)"}]}"#;

fn plugin(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::empty();
    link_packages(&scratch, ESLINT);
    scratch
        .write("package.json", r#"{"name": "eslint-plugin-demo"}"#)
        .write("rename.js", format!("module.exports = {RENAME};"));
    scratch.write("index.js", r#"module.exports = {rules: {rename: require("./rename.js")}};"#);
    for (name, text) in files {
        scratch.write(&format!("tests/{name}"), text);
    }
    // The project's own ESLint is found without the PATH.
    scratch.gateproof(&["init"]).exits(0);
    scratch
}

fn with_tests(tests: &str) -> Scratch {
    plugin(&[(
        "a.js",
        &format!(
            "const tester = new (require('eslint').RuleTester)();\ntester.run('rename', require('../rename.js'), {tests});"
        ),
    )])
}

#[test]
#[ignore = "make test-linters"]
fn tests_are_found_under_every_framework() {
    let run = format!("new RuleTester().run('rename', rule, {SOUND})");
    let required = "const {RuleTester} = require('eslint'), rule = require('../rename.js');";
    let imported = "import {RuleTester} from 'eslint';\nimport rule from '../rename';";
    let scratch = plugin(&[
        ("plain.js", &format!("{required} console.log('noise'); {run}")),
        (
            "mocha.js",
            &format!(
                "{required} describe('a', function () {{ this.timeout(1); it('b', () => {{ throw 1; }}); {run} }});"
            ),
        ),
        (
            "node.js",
            &format!(
                "{required} const {{test}} = require('node:test'); test('a', (t) => t.test('b', () => {{ {run} }}));"
            ),
        ),
        (
            "vitest.mjs",
            &format!(
                "{imported}\nimport {{describe, it}} from 'vitest';\nRuleTester.it = it; describe.each([1])('a', () => {run});"
            ),
        ),
        (
            "jest.ts",
            &format!(
                "{imported}\nimport {{describe}} from '@jest/globals'; const __dirname: string = import.meta.url; describe('a', () => {run});"
            ),
        ),
        ("wrapped.js", &format!("require('./wrapper.js')({SOUND}); // tester.run( valid")),
        (
            "wrapper.js",
            &format!(
                "{required} module.exports = (tests) => new RuleTester().run('rename', rule, tests);"
            ),
        ),
        (
            "typed.ts",
            &format!(
                "import {{RuleTester}} from '@typescript-eslint/rule-tester';\nimport rule from '../rename.js';\n{run}"
            ),
        ),
    ]);
    table_has(&scratch, ESLINT, &[]).says(&["14 cases: 14 pass", "14 in batches"]);
    with_tool(&scratch, ESLINT, &["audit", "--all-rules"]).exits(0);

    scratch.write("rename.js", scratch.read("rename.js").replace("\"fresh\"", "\"stale\""));
    with_tool(&scratch, ESLINT, &["run", "--filter", "jest"])
        .exits(1)
        .says(&["--> tests/jest.ts:3:1", "+f(stale)"]);
}

#[test]
#[ignore = "make test-linters"]
fn each_assertion_keeps_its_meaning() {
    let fixed = r#"code: "f(old)", output: "f(fresh)""#;
    let listed = r#"code: "[old]", output: "[fresh]""#;
    let rows = [
        (format!("{fixed}, errors: 1"), ""),
        (format!("{fixed}, errors: 2"), "check.report=fail"),
        (format!("{fixed}, errors: ['Not old.']"), ""),
        (format!("{fixed}, errors: ['Not old']"), "check.report=fail check.exact=fail"),
        (format!("{fixed}, errors: [{{message: /^not/i}}]"), ""),
        (format!("{fixed}, errors: [{{message: /^not/}}]"), "check.report=fail check.exact=fail"),
        (format!("{fixed}, errors: [{{messageId: 'old', data: {{name: 'new'}}}}]"), "check.report=fail check.exact=fail"),
        (r#"code: "f('😀', old)", output: "f('😀', fresh)", errors: [{messageId: "old", column: 9, endColumn: 12}]"#.to_owned(), ""),
        (r#"code: "old\nold", output: "fresh\nfresh", errors: [{line: 2}, {line: 1}]"#.to_owned(), "check.report=fail check.exact=fail"),
        (r#"code: "f(old)", errors: 1"#.to_owned(), "fix.after=fail"),
        (r#"code: "f(a)", options: ["a"], errors: 1, output: "f(fresh)""#.to_owned(), ""),
        (r#"code: "\uFEFFf(old)\r\n", errors: 1, output: "\uFEFFf(fresh)\r\n""#.to_owned(), ""),
        (format!("{listed}, errors: [{{suggestions: [{{messageId: 'drop', output: '[]'}}]}}]"), ""),
        (format!("{listed}, errors: [{{suggestions: [{{messageId: 'drop', output: '[ ]'}}]}}]"), "check.report=fail check.exact=fail"),
        (format!("{listed}, errors: [{{messageId: 'old'}}]"), "check.report=fail check.exact=fail"),
        (r#"code: "f(old", errors: 1"#.to_owned(), "check.report=fail check.exact=fail check.doubt=fail fix=error"),
        (format!("{fixed}, errors: [{{colum: 1}}]"), "invalid"),
(format!("{fixed}, errors: [{{messageId: undefined}}]"), "invalid"),
(format!("{fixed}, errors: 1, after() {{ throw new Error('late'); }}"), "check=error fix=error"),
    ];
    let tests = String::from_iter(rows.iter().map(|(test, _)| format!("\n  {{{test}}},")));
    let scratch = with_tests(&format!("{{valid: [], invalid: [{tests}]}}"));
    let names = Vec::from_iter((1..=rows.len()).map(|number| format!("a.js/invalid-{number}")));
    let expected = Vec::from_iter(
        names.iter().zip(&rows).map(|(name, (_, expected))| (name.as_str(), *expected)),
    );
    table_has(&scratch, ESLINT, &expected).says(&[
        "--> tests/a.js:4:3",
        "--> tests/a.js:12:3",
        "it asserts `colum`",
        "expected: {line: 2, order: \"1\"",
    ]);
}

#[test]
#[ignore = "make test-linters"]
fn a_rule_gets_the_file_name_the_parser_and_the_settings_of_its_test() {
    let scratch = plugin(&[(
        "a.js",
        r#"
const create = (context) => ({Program: (node) => context.report({node, message: `${context.filename} ${context.settings.a} ${node.body[0].type}`})});
const tester = new (require("eslint").RuleTester)({settings: {a: 1}});
tester.run("tell", {create}, {valid: [], invalid: [
  {code: "a", errors: ["<input> 1 ExpressionStatement"]},
  {code: "a", filename: "/x/y.js", settings: {a: 2}, errors: ["/x/y.js 2 ExpressionStatement"]},
  {code: "type A = 1", languageOptions: {parser: require("@typescript-eslint/parser")}, errors: ["<input> 1 TSTypeAliasDeclaration"]},
]});"#,
    )]);
    table_has(&scratch, ESLINT, &[]).says(&["3 cases: 3 pass"]);
}

#[test]
#[ignore = "make test-linters"]
fn the_laws_hold_of_what_the_tester_would_pass() {
    let scratch = plugin(&[(
        "a.js",
        r#"
const create = (context) => ({Identifier: (node) => context.report({node, message: "m", fix: (fixer) => fixer.insertTextAfter(node, "x")})});
const tester = new (require("eslint").RuleTester)();
tester.run("grow", {meta: {fixable: "code"}, create}, {valid: ["1"], invalid: [{code: "a", errors: 1, output: "ax"}]});"#,
    )]);
    table_has(&scratch, ESLINT, &[("a.js/invalid-1", "fix.converges=fail")]);
}

#[test]
#[ignore = "make test-linters"]
fn no_test_is_lost_in_silence() {
    let run = format!(
        "new (require('eslint').RuleTester)().run('rename', require('../rename.js'), {SOUND})"
    );
    let scratch = plugin(&[
        ("a.js", &run),
        ("mocks.js", &format!("\njest.mock('fs'); {run}")),
        (
            "throws.js",
            "new (require('eslint').RuleTester)().run('a', {create() { null.a; }}, {valid: ['a'], invalid: []})",
        ),
        ("exits.js", &format!("process.exit(0); {run}")),
        ("skips.js", &format!("describe.skip('a', () => {run})")),
    ]);
    table_has(
        &scratch,
        ESLINT,
        &[("mocks.js", "invalid"), ("exits.js", "invalid"), ("throws.js/valid-1", "check=error")],
    )
    .says(&[
        "--> tests/mocks.js:2:1",
        "2 native tests did not run",
        "Cannot read properties of null",
    ]);
}

#[test]
#[ignore = "make test-linters"]
fn tests_that_hooks_and_helpers_make_are_found_under_their_rules_name() {
    let start =
        "const tester = new (require('eslint').RuleTester)(), rule = require('../rename.js');";
    let scratch = plugin(&[
        (
            "hook.test.js",
            &format!(
                "{start} const valid = []; before(() => valid.push('old')); it('a', () => tester.run('a', rule, {{valid, invalid: []}}));"
            ),
        ),
        (
            "helper.js",
            &format!("{start} module.exports = (tests) => tester.run('a title', rule, tests);"),
        ),
        ("more/far.spec.js", &format!("require('../helper')({SOUND});")),
        (
            "throws.js",
            &format!(
                "{start} it('a', () => require('assert').throws(() => tester.run('a', rule, {{valid: ['old'], invalid: []}})));"
            ),
        ),
    ]);
    table_has(&scratch, ESLINT, &[("hook.test.js/valid-1", "check.exact=fail")])
        .says(&["3 cases", "1 native test did not run"]);
    with_tool(&scratch, ESLINT, &["audit", "--all-rules", "cases/own-tests/more/far.spec.js"])
        .exits(0);
}

#[test]
#[ignore = "make test-linters"]
fn a_fault_that_is_grown_from_a_test_shows_with_eslint_alone() {
    let scratch = with_tests(SOUND);
    let sloppy = "fixer.replaceText(node.parent, context.sourceCode.getText(node.parent).replaceAll('\\n', ' ').replace('old', 'fresh'))";
    scratch.write(
        "rename.js",
        Regex::new(r"fixer\.replaceText\([^)]*\)")
            .unwrap()
            .replace(&scratch.read("rename.js"), sloppy)
            .as_ref(),
    );
    with_tool(&scratch, ESLINT, &["sweep", "--grow", "--shrink-runs=0", "--json", "out.json"])
        .exits(1);

    let report: serde_json::Value = serde_json::from_str(&scratch.read("out.json")).unwrap();
    let (fault, empty) = (&report["faults"][0], Scratch::empty());
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", fault["command"].as_str().unwrap()]).current_dir(empty.path(""));
    shell.env("PATH", format!("{}:{}", installed(ESLINT), std::env::var("PATH").unwrap()));
    shell.assert().stdout(predicates::str::ends_with(fault["fixed"].as_str().unwrap()));
}

#[test]
#[ignore = "make test-linters"]
fn a_suggestion_must_leave_code_that_parses() {
    let scratch =
        with_tests("{valid: [], invalid: [{code: '[old]', output: '[fresh]', errors: 1}]}");
    scratch.write(
        "rename.js",
        scratch.read("rename.js").replace("fixer.remove(node)", "fixer.replaceText(node, '(')"),
    );
    table_has(&scratch, ESLINT, &[("a.js/invalid-1", "check.parses=fail")])
        .says(&["a suggestion leaves \"[(]\""]);
}

#[test]
#[ignore = "make test-linters"]
fn each_plugin_of_a_monorepo_gets_a_suite() {
    let scratch = Scratch::empty();
    link_packages(&scratch, ESLINT);
    for name in ["one", "two"] {
        let test = format!(
            "new (require('eslint').RuleTester)().run('{name}', require('..').rules.{name}, {SOUND})"
        );
        scratch.write(
            &format!("packages/{name}/package.json"),
            format!(r#"{{"name": "@a/eslint-plugin-{name}"}}"#),
        );
        scratch.write(
            &format!("packages/{name}/index.js"),
            format!("exports.rules = {{{name}: {RENAME}}};"),
        );
        scratch.write(&format!("packages/{name}/test/a.js"), test);
    }
    scratch
        .gateproof(&["init"])
        .exits(0)
        .says(&["cases/one/gateproof.yaml and cases/two/gateproof.yaml"]);
    with_tool(&scratch, ESLINT, &["audit", "--all-rules"]).exits(0).says(&["┆ one ", "┆ two "]);
}

#[test]
#[ignore = "make test-linters"]
fn a_placeholder_that_the_rule_leaves_unfilled_is_not_green() {
    let file = |key: &str| {
        let create = format!(
            "(context) => ({{Identifier: (node) => context.report({{node, messageId: 'no', data: {{{key}: 1}}}})}})"
        );
        let rule =
            format!("{{meta: {{messages: {{no: 'Avoid {{{{name}}}}.'}}}}, create: {create}}}");
        let tests = "{valid: [], invalid: [{code: 'a', errors: [{messageId: 'no'}]}]}";
        format!("new (require('eslint').RuleTester)().run('rename', {rule}, {tests});")
    };
    let scratch = plugin(&[("right.js", &file("name")), ("wrong.js", &file("nme"))]);
    with_tool(&scratch, ESLINT, &["run"])
        .exits(1)
        .says(&["1 pass, 1 error", "the placeholder 'name'"]);
}

#[test]
#[ignore = "make test-linters"]
fn a_rule_that_changes_the_syntax_tree_is_not_green() {
    let file = |listener: &str| {
        let rule = format!("{{create: () => ({{Identifier(node) {{ {listener} }}}})}}");
        let tests = "{valid: ['a(1n, /x/)'], invalid: []}";
        format!("new (require('eslint').RuleTester)().run('rename', {rule}, {tests});")
    };
    let scratch = plugin(&[
        ("reads.js", &file("node.parent.arguments.toReversed();")),
        ("reorders.js", &file("node.parent.arguments.reverse();")),
        ("marks.js", &file("node.isSeen = true;")),
    ]);
    with_tool(&scratch, ESLINT, &["run"])
        .exits(1)
        .says(&["1 pass, 2 error", "the rule changes the syntax tree"]);
}

#[test]
#[ignore = "make test-linters"]
fn what_the_tester_demands_of_suggestions_and_of_an_end_is_demanded() {
    let file = |texts: &str, error: &str| {
        let suggest = format!(
            "{texts}.map(([desc, text]) => ({{desc, fix: (fixer) => fixer.replaceText(node, text)}}))"
        );
        let listener =
            format!("(node) => context.report({{node, message: 'No.', suggest: {suggest}}})");
        let rule = format!(
            "{{meta: {{hasSuggestions: true}}, create: (context) => ({{Identifier: {listener}}})}}"
        );
        let tests = format!(
            "{{valid: [], invalid: [{{code: 'a', errors: [{{message: 'No.', {error}}}]}}]}}"
        );
        format!("new (require('eslint').RuleTester)().run('rename', {rule}, {tests});")
    };
    let scratch = plugin(&[
        ("sound.js", &file("[['B', 'b'], ['C', 'c']]", "suggestions: 2")),
        ("twice.js", &file("[['B', 'b'], ['B', 'c']]", "suggestions: 2")),
        ("idle.js", &file("[['A', 'a']]", "suggestions: [{desc: 'A', output: 'a'}]")),
        ("ends.js", &file("[]", "endLine: undefined")),
    ]);
    with_tool(&scratch, ESLINT, &["run"]).exits(1).says(&[
        "1 pass, 3 error",
        "two suggestions that say 'B'",
        "a suggestion that changes nothing",
        "`endLine` is undefined",
    ]);
}
