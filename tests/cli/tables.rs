//! A row of a table is a case in everything.

use serde_json::json;

use crate::support::Scratch;

pub const TYPOS: &str = "\
tags: [table]
defaults: {path: a.md, check: {failing: 0}}
rows:
  clean:
    source: \"the end\\n\"
  typo:
    tags: [slow]
    source: \"teh end\\n\"
    check: {failing: 1, report: [{rule: R1}]}
    fix: {after: \"the end\\n\"}
  wrong:
    source: |
      one
      teh other
";

fn names(scratch: &Scratch, args: &[&str]) -> String {
    let outcome = scratch.run_with(args);
    let cases = outcome.json["cases"].as_array().into_iter().flatten();
    cases.map(|case| case["name"].as_str().unwrap()).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_failure_points_at_its_row_and_shows_its_source() {
    let scratch = Scratch::new();
    let outcome = scratch
        .case("t", TYPOS)
        .run()
        .has("t/clean", "")
        .has("t/typo", "")
        .has("t/wrong", "check.failing=fail");
    assert_eq!(outcome.case("t/wrong")["surfaces"]["check"]["assertions"][0]["line"], 11);
    outcome.says(&[
        "expect.yaml:11:3",
        "line 2 asserts `failing`",
        "teh other",
        "gateproof run cases/t/wrong --keep",
    ]);
}

#[test]
fn rows_are_selected_like_any_case() {
    let scratch = Scratch::new();
    scratch.case("t", TYPOS);
    assert_eq!(names(&scratch, &["--tag", "table"]), "t/clean, t/typo, t/wrong");
    assert_eq!(names(&scratch, &["--failed"]), "t/wrong");
    assert_eq!(names(&scratch, &["--tag", "slow"]), "t/typo");
    assert_eq!(names(&scratch, &["--filter", "t/c*"]), "t/clean");
    assert_eq!(names(&scratch, &["cases/t/typo", "cases/t/clean"]), "t/clean, t/typo");
    assert_eq!(names(&scratch, &["cases/t/typo", "cases/t"]), "t/clean, t/typo, t/wrong");
    assert_eq!(
        names(&scratch, &["--shard", "1/2"]).len() + names(&scratch, &["--shard", "2/2"]).len(),
        "t/cleant/typo, t/wrong".len()
    );
    scratch.run_with(&["cases/t/tpyo"]).exits(2).says(&["did you mean `typo`?"]);
    scratch.run_with(&["cases/t/typo", "--vary"]).exits(0).says(&["6 variations"]);
    scratch.gateproof(&["audit", "cases/t/typo"]).exits(0).says(&["t/typo would not notice"]);
}

#[test]
fn a_row_has_its_own_project() {
    let scratch = Scratch::new();
    let sees = |row: &str, keys: &str, text: &str| {
        format!(
            "  {row}: {{{keys} commands: [{{args: [context], stdout: {{equals: {text:?}}}}}]}}\n"
        )
    };
    let table = [
        "env: {ON_CONTEXT: 'cat doc.md; ls; echo x >> doc.md'}\nrows:\n".to_owned(),
        sees("shared", "", "one\nteh end\ndoc.md\n"),
        sees("replaced", "project: {doc.md: \"own\\n\"},", "own\ndoc.md\n"),
        sees(
            "sourced",
            "path: doc.md, source: \"<HOME> $x\\n\", env: {ON_CONTEXT: 'wc -c < doc.md'},",
            "10\n",
        ),
        "  answered: {path: doc.md, fix: {after_file: want}}\n".to_owned(),
    ];
    scratch
        .case("t", table.concat())
        .write("cases/t/want", "one\nthe end\n")
        .run()
        .exits(0)
        .says(&["4 pass"]);
}

#[test]
fn a_broken_row_is_an_error_of_its_own() {
    let scratch = Scratch::new();
    let rows = [
        ("chek: {}", "did you mean `check`?"),
        ("check: {failing: x}", "expected a whole number"),
        ("path: null", "the row has no `path`"),
        ("path: ../a, source: x", "no file to be written to"),
        ("stages: [{commands: [{args: [version]}]}]", "would be ignored in a row with `stages`"),
        ("check: null", "asserts nothing"),
    ];
    let written: String =
        rows.iter().enumerate().map(|(at, (keys, _))| format!("  r{at}: {{{keys}}}\n")).collect();
    scratch.case(
        "t",
        format!(
            "defaults: {{path: doc.md, check: {{failing: 1}}}}\nrows:\n  sound: {{}}\n{written}"
        ),
    );
    let outcome = scratch.run().exits(2).has("t/sound", "");
    for (at, (_, says)) in rows.iter().enumerate() {
        assert!(
            outcome.case(&format!("t/r{at}"))["invalid"].to_string().contains(says),
            "{says}:\n{}",
            outcome.text
        );
    }
}

#[test]
fn a_table_that_would_lose_a_case_is_refused() {
    for (table, says) in [
        ("rows: {}", "the table has no row"),
        ("guard: {deny: []}", "the table has no row"),
        ("rows: {a: {}, a: {}}", "`a`"),
        ("guard: {deny: [ls, ls]}", "an earlier row is also called `deny ls`"),
        ("guard: {denny: [ls]}", "did you mean `deny`?"),
        ("each: '*.txt'", "no file of this directory matches"),
        ("each: '*.md'\nrows: {dok.md: {}}", "did you mean `doc.md`?"),
        ("rows: {a: {}}\nstages: []", "cannot stand beside"),
        ("rows: {../a: {}}", "cannot be a row's name"),
        ("defaults: {path: a}", "has no rows to apply to"),
        ("row: {a: {}}", "did you mean `rows`?"),
        ("rows: {a: {}}\ndefaults: {chek: {}}", "did you mean `check`?"),
    ] {
        Scratch::new().case("t", table).run().exits(2).says(&[says, "expect.yaml:"]);
    }
}

#[test]
fn each_file_is_a_row_that_sees_no_other() {
    let scratch = Scratch::new();
    let table = "\
each: '**/*.md'
env: {ON_CONTEXT: 'find . -type f | sort | xargs'}
defaults: {fix: {after_file: $stem.fixed.md}}
rows:
  sub/b.md:
    commands: [{args: [context], stdout: {equals: \"./gate.toml ./sub/b.md\\n\"}}]
";
    scratch
        .case("t", table)
        .write("cases/t/doc.fixed.md", "one\nthe end\n")
        .write("cases/t/gate.toml", "");
    scratch.write("cases/t/sub/b.md", "teh\n").write("cases/t/sub/b.fixed.md", "other\n");
    assert_eq!(names(&scratch, &[]), "t/doc.md, t/sub/b.md");
    scratch.run().has("t/doc.md", "").has("t/sub/b.md", "fix.after_file=fail");
    assert_eq!(names(&scratch, &["cases/t/sub/b.md"]), "t/sub/b.md");
}

pub fn guard(table: &str) -> Scratch {
    let script = r#"case $(cat) in *force*|*project/.env*|*home/.ssh*) echo "no $LEVEL" >&2; exit 2;; *clean*) r=ask;; *status*) r=allow;; *) exit;; esac
echo "{\"hookSpecificOutput\":{\"hookEventName\":\"PreToolUse\",\"permissionDecision\":\"$r\"}}""#;
    let hooks =
        json!({"hooks": {"PreToolUse": [{"hooks": [{"type": "command", "command": script}]}]}});
    let scratch = Scratch::of("plugin: ../plugin\nstrict: true");
    scratch.write("plugin/hooks/hooks.json", hooks.to_string()).write("cases/g/expect.yaml", table);
    scratch
}

#[test]
fn a_guards_row_is_named_by_its_list_and_its_input() {
    let scratch = guard(
        "guard:
  deny:
    - git push --force
    - {command: rm --force ../a//b, names: [no strict], env: {LEVEL: strict}}
    - {command: printenv, xfail: not yet}
    - {tool: Write, path: .env}
    - {tool: Read, path: ~/.ssh/id}
    - git status
  ask: [git clean -fd]
  allow: [git status, ls]
  none: [ls, git clean]",
    );
    let outcome =
        scratch.run().says(&["11 cases: 7 pass, 1 expected-fail, 3 fail", "8 |     - git status"]);
    outcome
        .has("g/deny git status", "hook.permission=fail")
        .has("g/allow ls", "hook.permission=fail")
        .has("g/none git clean", "hook.blocks=fail hook.permission=fail")
        .says(&["run 'cases/g/allow ls'"]);
    assert_eq!(names(&scratch, &["cases/g/deny rm --force ../a//b"]), "g/deny rm --force ../a//b");
}

#[test]
fn a_file_that_goes_with_one_row_of_each_is_in_no_other_rows_project() {
    let scratch = Scratch::new();
    let table = "each: '**/*.md'\nenv: {ON_DO: 'find . -type f | wc -l'}\ndefaults: {commands: [{args: [do], stdout: {matches: '^ *3$'}}]}";
    for name in ["a", "b", "c.d"] {
        scratch
            .write(&format!("cases/by-name/{name}.md"), "a")
            .write(&format!("cases/by-name/{name}.md.snap"), "a");
        scratch
            .write(&format!("cases/by-folder/{name}/in.md"), "a")
            .write(&format!("cases/by-folder/{name}/gate.toml"), "a");
    }
    for table_name in ["by-name", "by-folder"] {
        scratch
            .write(&format!("cases/{table_name}/expect.yaml"), table)
            .write(&format!("cases/{table_name}/a.toml"), "shared");
    }
    scratch.run().exits(0).says(&["6 pass"]);
}
