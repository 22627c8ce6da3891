//! The test files of ast-grep, semgrep and SQLFluff as native tables.

use super::{table_has, with_tool};
use crate::support::Scratch;

fn repository(tool: &str, files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::empty().with_temp_apart();
    for (name, text) in files {
        scratch.write(name, text);
    }
    with_tool(&scratch, tool, &["init"]).exits(0).says(&[&format!("runs the {tool} tests")]);
    scratch
}

fn write_snapshots(scratch: &Scratch) {
    let mut snapshots = std::process::Command::new(super::installed("ast-grep") + "/ast-grep");
    assert!(
        snapshots
            .args(["test", "-U"])
            .current_dir(scratch.path(""))
            .output()
            .unwrap()
            .status
            .success()
    );
}

#[test]
#[ignore = "make test-linters"]
fn ast_grep() {
    let rule = "id: no-log\nlanguage: JavaScript\nfiles: [src/**]\nrule: {matches: log, inside: {kind: program, stopBy: end}}\nfix: info()\n";
    let scratch = repository(
        "ast-grep",
        &[
            (
                "sgconfig.yml",
                "ruleDirs: [rules]\nutilDirs: [utils]\ntestConfigs: [{testDir: tests}]\n",
            ),
            ("utils/log.yml", "id: log\nlanguage: JavaScript\nrule: {pattern: log($$$)}\n"),
            ("rules/no-log.yml", rule),
            (
                "tests/a.yml",
                "id: no-log\nvalid:\n  - info()\ninvalid:\n  - \"'é'; log(1); log(2)\"\n  - |\n    log()\n",
            ),
        ],
    );
    write_snapshots(&scratch);
    table_has(&scratch, "ast-grep", &[]).says(&["3 cases: 3 pass", "3 in batches"]);
    with_tool(&scratch, "ast-grep", &["audit", "--all-rules"]).exits(0);

    let both = [("a.yml/invalid-1", "check.report=fail"), ("a.yml/invalid-2", "check.report=fail")];
    scratch.write("rules/no-log.yml", rule.replace("info()", "warn()"));
    table_has(&scratch, "ast-grep", &both).says(&["--> tests/a.yml:6:3", "fixed differs"]);
    scratch.write("rules/no-log.yml", rule.replace("kind: program", "kind: expression_statement"));
    table_has(&scratch, "ast-grep", &both).says(&["labels differs"]);
}

#[test]
#[ignore = "make test-linters"]
fn what_ast_greps_tester_passes_and_a_scan_would_not() {
    let rules = "{id: pair, language: js, rule: {kind: pair, regex: ^a}, fix: {template: '', expandEnd: {regex: ','}}}\n---\n\
    {id: script, language: html, rule: {kind: script_element}}";
    let tests = "id: pair\ninvalid: ['x = {a: 1, b: 2}', \"// ast-grep-ignore\\r\\nx = {a: 1}\"]\n---\nid: script\nvalid: [<p/>]\ninvalid:\n  - <script>a</script>\n";
    let config = "ruleDirs: [rules]\ntestConfigs: [{testDir: tests}]\n";
    let scratch = repository(
        "ast-grep",
        &[("sgconfig.yml", config), ("rules/all.yml", rules), ("tests/a.yml", tests)],
    );
    write_snapshots(&scratch);
    table_has(&scratch, "ast-grep", &[]).says(&["4 cases: 4 pass"]);
    scratch.write("rules/all.yml", rules.replace("script_element", "style_element"));
    table_has(&scratch, "ast-grep", &[("a.yml/invalid-3", "check.report=fail")])
        .says(&["--> tests/a.yml:7:3"]);
}

#[test]
#[ignore = "make test-linters"]
fn semgrep() {
    let rule = |id| {
        format!(
            "rules:\n  - {{id: {id}, languages: [python], severity: ERROR, message: m, pattern: a($X), fix: z($X), paths: {{include: [src]}}}}"
        )
    };
    let scratch = repository(
        "semgrep",
        &[
            ("rules/sound.yaml", &rule("sound")),
            (
                "rules/sound.py",
                "# ruleid: sound\na(1), a(2)\n# ok: sound\nb(1)\n# todoruleid: sound\nb(2)\n# todook: sound\na(3)\n",
            ),
            (
                "rules/sound.fixed.py",
                "# ruleid: sound\nz(1), z(2)\n# ok: sound\nb(1)\n# todoruleid: sound\nb(2)\n# todook: sound\nz(3)\n",
            ),
            ("rules/wrong.yaml", &rule("wrong")),
            ("rules/wrong.py", "a(1)\n\n# ruleid: wrong\nb(1)\n"),
            ("rules/wrong.fixed.py", "\n"),
            ("rules/misspelt.yaml", &rule("misspelt")),
            ("rules/misspelt.py", "# ok: mispelt\nb(1)\n"),
            ("rules/orphan.py", "# ruleid: orphan\na(1)\n"),
        ],
    );
    let rows = [
        ("sound.py", ""),
        ("wrong.py", "check.report=fail check.exact=fail fix.after=fail"),
        ("misspelt.py", "invalid"),
        ("orphan.py", "invalid"),
    ];
    table_has(&scratch, "semgrep", &rows).says(&["--> rules/wrong.py:3:1", "4 cases"]);
}

#[test]
#[ignore = "make test-linters"]
fn sqlfluff() {
    let scratch = repository(
        "sqlfluff",
        &[(
            "tests/CP01.yml",
            r#"rule: CP01
configs: {rules: {capitalisation.keywords: {capitalisation_policy: upper}}}
passes:
  pass_str: SELECT a FROM t
fixes: {fail_str: "select a\nfrom t", fix_str: "SELECT a\nFROM t", line_numbers: [1, 2]}
own_config: {pass_str: select a from t, configs: {core: {dialect: mysql}}}
wrong_lines: {fail_str: select 1, fix_str: SELECT 1, line_numbers: [2]}
unsaid_fix: {fail_str: select 1}
unparsed: {fail_str: "select (", fix_str: "SELECT ("}
excused: {pass_str: "SELECT (", configs: {core: {ignore: parsing}}}
unknown: {pass_str: SELECT 1, fixstr: a}
skipped: {pass_str: select 1, skip: not yet}
"#,
        )],
    );
    let rows = [
        ("CP01.yml/wrong_lines", "check.report=fail check.exact=fail"),
        ("CP01.yml/unsaid_fix", "fix.after=fail"),
        ("CP01.yml/unparsed", "check.report=fail check.doubt=fail fix=error"),
        ("CP01.yml/unknown", "invalid"),
        ("CP01.yml/excused", "check.exact=fail check.doubt=fail"),
    ];
    table_has(&scratch, "sqlfluff", &rows).says(&[
        "--> tests/CP01.yml:8:1",
        "8 cases",
        "1 native test did not run",
    ]);
}
