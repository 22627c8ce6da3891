//! Rows share processes, and no verdict depends on it.

use serde_json::Value;

use crate::support::{Outcome, Scratch, quoted};

const TABLE: &str = r#"
defaults: {path: a.md, check: {exact: true}, fix: {}}
rows:
  clean: {source: "fine\n"}
  also-clean: {source: "teh\n", project: {word.conf: adn}}
  typo: {source: "teh\n", check: {report: [{rule: R1, file: a.md, line: 1}]}, fix: {after: "the\n"}}
  other-word:
    source: "x\nadn\n"
    project: {word.conf: adn}
    check: {report: [{line: 2}]}
    fix: {after: "x\nthe\n"}
"#;
const WRONG_ROWS: &str = r#"
  not-clean: {source: "teh\n", fix: null}
  not-found: {source: "fine\n", check: {failing: 1}}
  not-fixed: {source: "teh\n", check: null, fix: {after: "teh\n"}}
"#;

fn suite(batch: &str, sabotage: &str, table: &str) -> Scratch {
    let scratch = Scratch::of("strict: true\ntarget: many.yaml\nwritable: [../starts]\n");
    let profile = format!(
        "name: many\nbin: {}/tests/stand-ins/many\nenv: {{STARTS: {}, SABOTAGE: {}}}\nconfig_files: [word.conf]\nbatch: {batch}
check:
  command: [$bin, check, $path]
  exit: {{clean: [0], findings: [1]}}
  report: {{format: json, findings: '$[*]', fields: {{rule: $.rule, file: [$.file, null], line: $.line}}}}
fix: {{command: [$bin, fix, $path]}}\n",
        env!("CARGO_MANIFEST_DIR"),
        scratch.path("starts").display(),
        quoted(&sabotage.replace('$', "$$")),
    );
    scratch.write("cases/many.yaml", profile).write("cases/t/expect.yaml", table);
    scratch
}

const EACH_FILE: &str = "{config: each-file, alone: lonely}";

/// The status of each assertion of each case.
pub fn verdicts(outcome: &Outcome) -> Vec<String> {
    let list = |value: &Value| value.as_array().cloned().unwrap_or_default();
    let mut verdicts = Vec::new();
    for case in list(&outcome.json["cases"]) {
        verdicts.push(format!("{} {} {}", case["name"], case["status"], case["doubts"]));
        for (surface, cell) in case["surfaces"].as_object().unwrap() {
            let of_cell = list(&cell["assertions"]).into_iter();
            verdicts.extend(of_cell.map(|it| format!("{surface}.{} {}", it["key"], it["status"])));
        }
    }
    verdicts
}

fn batched(outcome: &Outcome) -> Vec<&str> {
    let cases = outcome.json["cases"].as_array().unwrap().iter();
    cases
        .filter(|case| case["batch"].is_u64())
        .map(|case| &case["name"].as_str().unwrap()[2..])
        .collect()
}

#[test]
fn a_table_takes_a_start_for_each_phase() {
    let scratch = suite(EACH_FILE, "", TABLE);
    let outcome = scratch.run().exits(0).says(&["4 in batches"]);
    assert_eq!(outcome.case("t/typo")["batch"], 4);
    let starts = scratch.read("starts");
    let (together, of_the_sample): (Vec<_>, Vec<_>) =
        starts.lines().partition(|start| !start.ends_with(" 1"));
    assert_eq!(together, ["check 2", "check 2", "fix 4", "fix 2"]);
    assert_eq!(of_the_sample.iter().filter(|start| start.starts_with("check")).count(), 2);
    assert!(scratch.leftovers().is_empty());
    for flags in [&["--no-batch"][..], &["--repeat", "2"]] {
        assert!(batched(&scratch.run_with(flags).exits(0)).is_empty(), "{flags:?}");
    }
    Outcome::of(&mut scratch.command(&["run", "--keep"])).exits(0).omits("in batches");
}

#[test]
fn a_red_row_is_run_again_alone_and_the_others_stand() {
    let scratch = suite(EACH_FILE, "", &format!("{TABLE}{WRONG_ROWS}"));
    let outcome = scratch.run().exits(1).says(&["many check a.md"]).omits("project_in_batch");
    assert_eq!(batched(&outcome), ["also-clean", "clean", "other-word", "typo"]);
}

#[test]
fn a_row_shows_nothing_that_is_about_its_whole_batch() {
    let sabotage = r#"echo "Found $# errors" >&2; echo "looked at $file" >&2"#;
    let outcome = suite(EACH_FILE, sabotage, TABLE).run().exits(0).says(&["4 in batches"]);
    let shown = outcome.case("t/typo")["commands"].to_string();
    assert!(shown.contains("looked at a.md") && !shown.contains("Found"), "{shown}");
}

#[test]
fn a_row_with_anything_of_its_own_runs_alone() {
    for own in [
        "steps: [{sh: 'true'}]",
        "env: {A: b}",
        "git: true",
        "shims: {x: [{args: [y]}]}",
        "home: {.rc: x}",
        "project: {word.conf: lonely}",
        "project: {word.conf: adn, .ignore: a.md}",
        "project: {word.conf: <WORKSPACE>}, fix: null",
        "project: {b.md: x}",
        "project: {word.conf: adn, b.md: x}",
        "path: sub/a.md, project: {sub/word.conf: adn}",
        "path: '@a.md'",
        "check: {exit: 0}",
        "check: {args: [a.md]}",
        "check: {exact: null, failing: 1, xfail: not yet}",
        "commands: [{args: [check, a.md]}]",
    ] {
        let scratch =
            suite(EACH_FILE, "", &format!("{TABLE}  own: {{source: \"fine\\n\", {own}}}\n"));
        let outcome = scratch.run().exits(0);
        assert_eq!(batched(&outcome), ["also-clean", "clean", "other-word", "typo"], "{own}");
    }
}

#[test]
fn with_one_config_for_a_run_only_rows_with_the_same_run_together() {
    let reads_it_once = "word=$(cat word.conf 2>/dev/null || echo teh)";
    let outcome = suite("{config: each-run}", reads_it_once, TABLE).run().exits(0);
    assert_eq!([&outcome.case("t/clean")["batch"], &outcome.case("t/other-word")["batch"]], [2, 2]);
}

#[test]
fn a_sabotaged_gate_gets_the_same_verdicts_either_way() {
    for sabotage in [
        "",
        "continue",
        "FORCED_STATUS=0",
        "FORCED_STATUS=1",
        "[ $word = teh ] || exit 3",
        "[ $word = teh ] || kill -9 $$",
        "[ $word = teh ] || continue",
        "[ $word = teh ] || echo 'panicked at src/main.rs:1:1' >&2",
        "[ $word = teh ] || touch stray",
        "[ $word = teh ] || touch $HOME/stray",
        "[ $word = teh ] || touch $file.bak",
        "[ $word = teh ] || chmod +x $file",
        "[ $word = teh ] || { sleep 60 >/dev/null 2>&1 & }",
        "[ $verb = check ] || echo more >> $file",
        "[ $verb = fix ] || echo more >> $file",
        r#"[ $verb$word != checkadn ] || { printf '%s{"rule":"R1","line":1}' "$separator"; separator=,; status=1; }"#,
        // These three belie the profile.
        "[ $file = $1 ] || continue",
        "[ $file = $1 ] || { cat $file >/dev/null; continue; }",
        "word=$(cat word.conf 2>/dev/null || echo teh)",
    ] {
        let scratch = suite(EACH_FILE, sabotage, &format!("{TABLE}{WRONG_ROWS}"));
        assert_eq!(
            verdicts(&scratch.run().exits(1)),
            verdicts(&scratch.run_with(&["--no-batch"])),
            "{sabotage}"
        );
    }
}

#[test]
fn variations_are_batched_too() {
    let scratch = suite(EACH_FILE, "", &format!("vary: [executable, odd-path]\n{TABLE}"));
    scratch.run_with(&["--vary"]).exits(0).says(&["8 variations"]);
    assert_eq!(scratch.read("starts").lines().filter(|start| !start.ends_with(" 1")).count(), 12);
}

#[test]
#[cfg(target_os = "linux")]
fn a_batch_that_tries_to_get_out_is_run_again_row_by_row() {
    let scratch = suite(EACH_FILE, "(echo x > $STARTS.other) 2>/dev/null", TABLE);
    let outcome = scratch.run().exits(1).has("t/clean", "check.contained=fail fix.contained=fail");
    assert!(batched(&outcome).is_empty());
}

#[test]
fn one_row_that_spoils_a_large_batch_does_not_send_all_alone() {
    let rows: Vec<_> =
        (0..64).map(|index| format!("r{index}: {{source: 'text {index}.'}}")).collect();
    let table =
        format!("defaults: {{path: a.md, check: {{failing: 0}}}}\nrows: {{{}}}", rows.join(", "));
    let scratch = suite(EACH_FILE, "! grep -q ' 9[.]' $file || exit 3", &table);
    scratch.run().exits(1).has("t/r9", "check=error").says(&["63 pass", "56 in batches"]);
}

#[test]
fn a_setting_for_the_whole_run_keeps_only_unlike_rows_apart() {
    let reads_it_once = "word=$(cat word.conf 2>/dev/null || echo teh)";
    let outcome = suite("{config: each-file, run_wide: adn}", reads_it_once, TABLE).run().exits(0);
    assert_eq!([&outcome.case("t/clean")["batch"], &outcome.case("t/other-word")["batch"]], [2, 2]);
}

#[test]
fn a_sample_that_differs_alone_takes_the_whole_batch_with_it() {
    let rows = (0..20).map(|number| format!("r{number}: {{source: \"teh {number}\\n\"}}"));
    let table = format!(
        "defaults: {{path: a.md, check: {{failing: 1}}}}\nrows: {{{}}}",
        Vec::from_iter(rows).join(", ")
    );
    // Alone, it loses its exit code.
    let outcome = suite(EACH_FILE, "[ $# != 1 ] || FORCED_STATUS=0", &table).run().exits(1);
    assert!(batched(&outcome).is_empty());
    outcome.says(&["20 error", "differently when other files"]);
}

#[test]
fn a_file_that_hangs_costs_its_batch_one_timeout() {
    let rows =
        Vec::from_iter((0..20).map(|index| format!("r{index}: {{source: 'text {index}.'}}")));
    let table = format!(
        "defaults: {{path: a.md, timeout: 3s, check: {{failing: 0}}}}\nrows: {{{}}}",
        rows.join(", ")
    );
    let scratch = suite(EACH_FILE, "! grep -q ' 9[.]' $file || sleep 60", &table);
    scratch
        .run()
        .exits(1)
        .has("t/r9", "check=error")
        .says(&["19 pass", "20 alone because a batch went wrong"]);
    assert_eq!(
        Vec::from_iter(scratch.read("starts").lines().filter(|start| *start != "check 1")),
        ["check 20"]
    );
}

#[test]
fn the_summary_counts_why_rows_ran_alone() {
    let own = [
        "env: {A: b}",
        "git: true",
        "check: {args: [a.md]}",
        "check: {exit: 0}",
        "project: {b.md: x}",
        "timeout: 9s",
    ];
    let rows = own
        .iter()
        .enumerate()
        .map(|(at, own)| format!("  r{at}: {{source: \"fine\\n\", {own}}}\n"));
    let table = format!("{TABLE}{WRONG_ROWS}{}", String::from_iter(rows));
    let outcome = suite(EACH_FILE, "", &table).run().says(&[
        "4 in batches, 2 alone because of steps or setup, 1 alone because the command cannot be shared, 1 alone because of an xfail",
        "1 alone because of files or config, 1 alone because no other row has the same config, 3 alone to confirm a failure",
    ]);
    assert_eq!(outcome.case("t/r3")["alone"], "claim");
}

#[test]
fn a_line_that_lists_every_file_spoils_a_batch_unless_it_is_ignored() {
    let lists = "echo \"Given: $*\" >&2";
    suite(EACH_FILE, lists, TABLE).run().exits(0).says(&["4 alone because a batch went wrong"]);
    suite("{config: each-file, ignore: '^Given: '}", lists, TABLE)
        .run()
        .exits(0)
        .says(&["4 in batches"]);
}
