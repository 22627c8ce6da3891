//! `sweep --grow` and its laws, on a stand-in gate whose bugs no seed shows.

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch, fix, table};

/// Its rules are words. `teh` is fixed well. The fix of `join` drops the file's line breaks, and
/// that of `bare` its opening parentheses. `boom()` with a space in it crashes the gate.
const GATE: &str = r#"#!/bin/sh
verb=$1 file=$2 rules=teh,join,bare,boom
case $3 in --only=*) rules=${3#--only=} ;; esac
! grep -q 'boom( )' "$file" || { echo "thread 'main' panicked at src/a.rs:7:1:" >&2; exit 101; }
if [ $(tr -cd '(' < "$file" | wc -c) != $(tr -cd ')' < "$file" | wc -c) ]; then echo 1 syntax; exit; fi
for rule in $(echo "$rules" | tr , ' '); do
  grep -q $rule "$file" || continue
  case $verb.$rule in
    check.*) grep -n $rule "$file" | sed "s/:.*/ $rule/" ;;
    fix.teh) text=$(sed s/teh/the/ "$file") && printf '%s\n' "$text" > "$file" ;;
    fix.join) text=$(sed s/join/done/ "$file" | tr -d '\r\n') && echo "$text" > "$file" ;;
    fix.bare) text=$(sed 's/(*bare/done/' "$file") && printf '%s\n' "$text" > "$file" ;;
  esac
done
"#;

const PROFILE: &str = r#"
target:
  name: gate
  bin: ./gate
  select: [--only=$rules]
  sample: {a.own: teh}
  languages: [{endings: [own], line_comment: '%', parentheses: true}]
  check:
    command: [$bin, check, $path]
    report: {format: regex, pattern: '^(?<line>\d+) (?<rule>\S+)$', unparsed: "$[?@.rule == 'syntax']"}
  fix: {command: [$bin, fix, $path]}
laws: {keeps_line_endings: false}
"#;

/// A suite with a row for each seed.
fn suite(seeds: &[&str]) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("gateproof.yaml", PROFILE).write("gate", GATE).chmod("gate", 0o755);
    let row = |(at, seed)| {
        format!(
            "  r{at}: {{path: a.own, source: \"{seed}\\n\", check: {{report: [{{line: 1}}]}}}}\n"
        )
    };
    scratch
        .write("t/expect.yaml", format!("rows:\n{}", String::from_iter((0..).zip(seeds).map(row))));
    scratch
}

fn grow(scratch: &Scratch, flags: &[&str]) -> (Outcome, Value) {
    let outcome = scratch.gateproof(&[&["sweep", "--grow", "--json", "out.json"], flags].concat());
    let report = std::fs::read(scratch.path("out.json")).unwrap_or_default();
    (outcome, serde_json::from_slice(&report).unwrap_or_default())
}

fn faults(report: &Value, keys: &[&str]) -> Value {
    let picked = |fault: &Value| Value::from_iter(keys.iter().map(|key| fault[key].clone()));
    report["faults"].as_array().unwrap().iter().map(picked).collect()
}

#[test]
fn a_green_suite_gives_one_entry_for_each_rule_and_law() {
    let scratch = suite(&["teh join", "join x", "teh, bare", "boom()", "teh"]);
    scratch.run().exits(0);
    let (outcome, report) = grow(&scratch, &[]);
    outcome.exits(1).says(&["3 faults in 5 seeds: 1 clean", "what the fix makes of it"]);
    assert_eq!(
        faults(&report, &["law", "rules", "files", "edit"]),
        json!([
            ["crash", ["boom"], ["t/r3"], "space"],
            ["keeps_code", ["join"], ["t/r0", "t/r1"], "comment-above"],
            ["parses", ["bare"], ["t/r2"], "parens"],
        ])
    );
    assert_eq!(
        faults(&report, &["seed", "shrunk", "fixed"])[2],
        json!(["teh, bare\n", "teh, (bare)\n", "teh, done)\n"])
    );
    assert_eq!(grow(&scratch, &["-j", "1"]).1, report);
}

#[test]
fn the_command_shows_the_fault_without_gateproof() {
    let scratch = suite(&["'s\\\\n', bare"]);
    let fault = &grow(&scratch, &["--shrink-runs", "0"]).1["faults"][0];
    let empty = Scratch::empty();
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", fault["command"].as_str().unwrap()]).current_dir(empty.path(""));
    shell.env("PATH", format!("{}:/usr/bin:/bin", scratch.path("").display())).assert().success();
    assert_eq!(empty.read("a.own"), "'s\\n', done)\n");
    assert_eq!(fault["fixed"], "'s\\n', done)\n");
}

#[test]
fn a_saved_fault_is_an_xfail_and_only_a_new_one_fails() {
    let scratch = suite(&["join", "boom()"]);
    grow(&scratch, &["--save", "."]).0.exits(1).says(&["Saved 2 new cases"]);
    scratch.gateproof(&["run", "."]).exits(0).says(&["2 expected-fail"]);
    grow(&scratch, &[]).0.exits(0).says(&["known: 2; new: 0"]);

    scratch.write("u/expect.yaml", suite(&["bare"]).read("t/expect.yaml"));
    grow(&scratch, &["--save", "."]).0.exits(1).says(&["known: 2; new: 1", "Saved 1 new case"]);
    grow(&scratch, &[]).0.exits(0);

    scratch.write("gate", GATE.replace(r" | tr -d '\r\n'", ""));
    scratch.gateproof(&["run", "grown"]).exits(1).says(&["1 unexpected-pass"]);
}

#[test]
fn a_law_that_the_seed_breaks_is_reported_once() {
    let (outcome, report) = grow(&suite(&["(bare)"]), &[]);
    outcome.exits(1).says(&["the seed t/r0 itself"]);
    assert_eq!(faults(&report, &["law", "edit"]), json!([["parses", "none"]]));
}

#[test]
fn a_seed_keeps_its_own_rule() {
    let scratch = suite(&["teh bare"]);
    scratch
        .write("t/expect.yaml", scratch.read("t/expect.yaml").replace("{path", "{rule: teh, path"));
    grow(&scratch, &[]).0.exits(0).says(&["0 faults in 1 seed: 1 clean"]);
}

#[test]
fn shards_and_a_limit_divide_the_work() {
    let scratch = suite(&["teh", "teh a", "teh b", "teh c"]);
    let variants =
        |flags: &[&str], key: &str| grow(&scratch, flags).1["variants"][key].as_u64().unwrap();
    let of_shards = ["1/2", "2/2"]
        .map(|shard| variants(&["--shard", shard, "--max-variants", "1"], "possible"));
    assert!(of_shards.iter().all(|own| *own > 0));
    assert_eq!(of_shards.iter().sum::<u64>(), variants(&["--max-variants", "1"], "possible"));
    assert_eq!(variants(&["--max-variants", "7"], "tried"), 7);
}

#[test]
fn growing_that_tries_nothing_is_no_pass() {
    let scratch = suite(&["fine"]);
    grow(&scratch, &[]).0.exits(2).says(&["no variant was judged"]);
    scratch.write("t/expect.yaml", "stages: [{commands: [{args: [x], exit: 0}]}]");
    grow(&scratch, &[]).0.exits(2).says(&["can be a seed"]);
    let scratch = suite(&["teh", "fine"]);
    scratch.write("u/expect.yaml", "stages: 1");
    grow(&scratch, &[])
        .0
        .exits(2)
        .says(&["some cases could not be read", "not edited, since they have no finding: 1 seed"]);
}

#[test]
fn a_language_that_cannot_work_is_refused() {
    let scratch = suite(&["teh"]);
    for (old, new, says) in [
        ("endings: [own], ", "", "needs `endings`"),
        ("[own]", "[.own]", "has no dot"),
        ("'%'", "''", "this is empty"),
    ] {
        scratch.write("gateproof.yaml", PROFILE.replace(old, new));
        grow(&scratch, &[]).0.exits(2).says(&[says, "gateproof.yaml:7"]);
    }
}

#[test]
fn no_rule_is_blamed_for_what_takes_two() {
    let scratch = suite(&["teh, bare"]);
    scratch.write("gate", GATE.replace("s/(*bare/done/", "/the/s/(*bare/done/"));
    assert_eq!(faults(&grow(&scratch, &[]).1, &["law", "rules"]), json!([["parses", []]]));
}

#[test]
fn a_tool_whose_findings_have_no_place_is_edited_throughout() {
    let scratch = suite(&[]);
    scratch.write("gateproof.yaml", PROFILE.replace(r"(?<line>\d+)", r"\d+"));
    scratch.write("corpus/a.own", format!("{}bare\n", "x\n".repeat(40)));
    let (_, report) = grow(&scratch, &["corpus", "--max-variants", "60", "--shrink-runs", "0"]);
    assert_eq!(report["variants"]["tried"], 60);
    assert!(report["variants"]["possible"].as_u64().unwrap() > 200);
}

#[test]
fn an_interrupt_keeps_what_was_grown() {
    let scratch = suite(&["bare", "teh stop()"]);
    let stop = "! grep -q 'stop( )' \"$file\" || { kill -INT $PPID; sleep 60; }\nfor rule";
    scratch.write("gate", GATE.replace("for rule", stop));
    let (outcome, report) = grow(&scratch, &["-j", "1"]);
    outcome.exits(130).says(&["1 fault in 2 seeds before the interrupt"]);
    assert_eq!(faults(&report, &["law", "rules"]), json!([["parses", ["bare"]]]));
}

#[test]
fn a_seed_is_left_once_a_variant_of_it_hangs() {
    let scratch = suite(&["teh", "bare"]);
    let hangs = "! { grep -q teh \"$file\" && grep -q '(' \"$file\"; } || sleep 600\nfor rule";
    scratch
        .write("gate", GATE.replace("for rule", hangs))
        .write("gateproof.yaml", format!("{PROFILE}timeout: 2s"));
    let (_, report) = grow(&scratch, &["-j", "1"]);
    assert_eq!(
        faults(&report, &["law", "files"]),
        json!([["crash", ["t/r0"]], ["parses", ["t/r1"]]])
    );
    assert!(report["variants"]["tried"].as_u64() < report["variants"]["possible"].as_u64());
}

#[test]
fn a_fix_may_remove_a_seeds_only_statement_but_no_other() {
    let scratch = suite(&["teh"]);
    scratch.write("gateproof.yaml", PROFILE.replace("parentheses: true", "statement: other"));
    scratch.write("gate", GATE.replace("s/teh/the/", "/teh/d"));
    grow(&scratch, &[]).0.exits(0);
    scratch.write("gate", GATE.replace("s/teh/the/", "d"));
    let (_, report) = grow(&scratch, &[]);
    assert_eq!(faults(&report, &["law", "shrunk"]), json!([["emptied", "other\nteh\n"]]));
}

#[test]
fn the_page_and_the_markdown_keep_a_seed_as_text() {
    let scratch = suite(&["bare <b>```"]);
    grow(&scratch, &["--html", "a.html", "--markdown", "a.md"]).0.exits(1);
    let page = scratch.read("a.html");
    assert!(
        page.contains("parses is broken by bare") && page.contains("bare &#60;b&#62;"),
        "{page}"
    );
    assert!(!page.contains("<b>"));
    assert!(scratch.read("a.md").contains("````text\nbare <b>```\n````"));
}

#[test]
fn a_fix_does_not_mix_line_endings() {
    let leaves = |text: &str, keys: &str| {
        fix(&format!("printf '{text}' > doc.md"), &format!("may_change: true, {keys}"))
    };
    table(
        &Scratch::new().lax(),
        &[
            (
                leaves(r"a\r\nb\n", ""),
                "fix.keeps_line_endings=fail",
                "all ended with LF, and now some end with CRLF",
            ),
            (leaves(r"a\rb\n", ""), "fix.keeps_line_endings=fail", "now some end with CR"),
            (leaves(r"a\r\nb\r\n", ""), "", ""),
            (leaves(r"a\r\nb\n", "keeps_line_endings: false"), "", ""),
        ],
    );
}

#[test]
fn a_fix_that_makes_one_pass_may_leave_work_for_the_next() {
    let case = |script| fix(script, "may_change: true");
    let (steps, grows) = ("sed -i 's/one/two/;t;s/two/end/' doc.md", "echo more >> doc.md");
    table(&Scratch::new().lax(), &[(case(steps), "fix.converges=fail", "on a second run")]);
    table(
        &Scratch::extending("fix: {one_pass: true}").lax(),
        &[(case(steps), "", ""), (case(grows), "fix.converges=fail", "after 10 more rounds")],
    );
}
