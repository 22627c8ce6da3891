//! `sweep` and `shrink`, on a stand-in gate whose bugs are known.

use std::fs;

use serde_json::{Value, json};

use crate::support::{Outcome, Scratch};

/// Its rules are words: `teh` is fixed well, `grow` for ever, `bust` into a syntax error, and
/// `tear` as well. `boom` crashes it, and `((` does not parse.
const GATE: &str = r#"#!/bin/sh
verb=$1 file=$2 rules=teh,grow,bust,tear
case $3 in --only=*) rules=${3#--only=} ;; esac
case $file in *skip*) exit 0 ;; esac
! grep -q boom "$file" || { echo "thread 'main' panicked at src/a.rs:7:1: byte $(wc -c < "$file") of $file" >&2; exit 101; }
for rule in $(echo "$rules" | tr , ' ') '(('; do
  case $verb.$rule in
    check.*) grep -nF "$rule" "$file" | sed "s/:.*/ $rule ${WORDING-found}/" ;;
    fix.teh) sed -i s/teh/the/ "$file" ;;
    fix.grow) sed -i 's/grow/grow!/' "$file" ;;
    fix.bust | fix.tear) sed -i "s/$rule/((/" "$file" ;;
  esac
done
"#;

const PROFILE: &str = r#"
target:
  name: gate
  bin: ./gate
  select: [--only=$rules]
  sample: {a.txt: teh}
  check:
    command: [$bin, check, $path]
    report:
      format: regex
      pattern: '^(?<line>\d+) (?<rule>\S+) (?<message>.*)$'
      unparsed: $[?@.rule == '((']
  fix: {command: [$bin, fix, $path]}
"#;

fn corpus(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::empty();
    scratch.write("gateproof.yaml", PROFILE).write("gate", GATE).chmod("gate", 0o755);
    for (name, text) in files {
        scratch.write(&format!("corpus/{name}"), text);
    }
    scratch
}

fn buried(line: &str) -> String {
    format!("{0}  one {line} two\n{0}", "teh line\n".repeat(8))
}

fn sweep(scratch: &Scratch, flags: &[&str]) -> (Outcome, Value) {
    let outcome = scratch.gateproof(&[&["sweep", "corpus", "--json", "out.json"], flags].concat());
    let report = fs::read(scratch.path("out.json"))
        .map_or(Value::Null, |json| serde_json::from_slice(&json).unwrap_or_default());
    (outcome, report)
}

fn faults(report: &Value) -> Value {
    let faults = report["faults"].as_array().unwrap().iter();
    faults
        .map(|fault| {
            json!([
                fault["law"],
                fault["rules"],
                fault["files"],
                fault["shrunk"].as_str().unwrap().trim()
            ])
        })
        .collect()
}

#[test]
fn files_that_were_not_judged_are_counted_apart() {
    let scratch = corpus(&[
        ("a.txt", "teh\n"),
        ("-odd name.txt", "teh\n"),
        ("bad.txt", "(( teh\n"),
        ("skip.txt", "grow\n"),
        ("empty.txt", ""),
        ("other.md", "grow\n"),
        ("built/b.txt", "grow\n"),
        (".gitignore", "built/\n"),
    ]);
    scratch.chmod("corpus/a.txt", 0o444);
    let (outcome, report) = sweep(&scratch, &[]);
    outcome.exits(0).says(&["0 faults in 5 files: 2 clean, 1 unparsed, 1 ignored, 1 empty"]);
    assert_eq!(
        [&report["schema"], &report["files"], &report["changes"]],
        [&json!("gateproof.sweep/v1"), &json!(5), &json!([])]
    );
    assert_eq!(
        [&report["unparsed"], &report["ignored"]],
        [&json!(["bad.txt"]), &json!(["skip.txt"])]
    );
    assert_eq!(scratch.read("corpus/a.txt"), "teh\n");
    sweep(&scratch, &["--glob", "*.md"]).0.exits(1);
    sweep(&scratch, &["--glob", "*.rs"]).0.exits(2).says(&["no file to sweep"]);
}

#[test]
fn each_bug_is_one_entry_and_is_shrunk() {
    let [grow, bust, tear, boom] = ["grow", "bust", "tear", "boom"].map(buried);
    let longer = boom.clone() + "more\n";
    let files = [
        ("a.txt", &*grow),
        ("b.txt", &bust),
        ("c.txt", &tear),
        ("d/e.txt", &bust),
        ("f.txt", &boom),
        ("g.txt", &longer),
    ];
    let scratch = corpus(&files);
    let expected = json!([
        ["converges", ["grow"], ["a.txt"], "grow"],
        ["crash", [], ["f.txt", "g.txt"], "boom"],
        ["parses", ["bust"], ["b.txt", "d/e.txt"], "bust"],
        ["parses", ["tear"], ["c.txt"], "tear"],
    ]);
    let (outcome, report) = sweep(&scratch, &["-j", "3"]);
    outcome.exits(1).says(&["parses is broken by bust in 2 files"]);
    assert_eq!(faults(&report), expected);

    scratch.write("gateproof.yaml", PROFILE.replace("  select: [--only=$rules]\n", ""));
    assert_eq!(faults(&sweep(&scratch, &["-j", "1"]).1), expected, "without a way to select rules");
}

#[test]
fn shrinking_is_bounded() {
    let (outcome, report) = sweep(&corpus(&[("a.txt", &buried("grow"))]), &["--shrink-runs", "3"]);
    outcome.exits(1).says(&["not fully shrunk"]);
    assert!(report["faults"][0]["shrunk"].as_str().unwrap().contains("one grow two"));
}

#[test]
fn a_saved_case_is_green_until_the_bug_is_mended_and_is_saved_once() {
    let scratch = corpus(&[("a.txt", "grow\n"), ("b.txt", "boom\n")]);
    scratch.write("conf/word.conf", "x");
    let save = ["--save", "found", "--with", "conf/word.conf"];
    let (outcome, report) = sweep(&scratch, &save);
    outcome.exits(1).says(&["Saved 2 new cases"]);
    let case = report["faults"][0]["saved"].as_str().unwrap();
    assert_eq!(scratch.read(&format!("{case}/word.conf")), "x");
    scratch.gateproof(&["run", "found", "--strict"]).exits(0).says(&["2 expected-fail"]);

    fs::rename(scratch.path(case), scratch.path("found/renamed")).unwrap();
    scratch.write("corpus/a.txt", "another grow\n");
    sweep(&scratch, &save).0.says(&["Saved 0 new cases", "case: found/renamed"]);

    scratch.write(
        "gate",
        GATE.replace("grow!", "grown")
            .replace("s/grow/", "s/grow$/")
            .replace("-q boom", "-q never"),
    );
    scratch.gateproof(&["run", "found"]).exits(1).says(&["2 unexpected-pass"]);
}

#[test]
fn a_timeout_is_a_crash_and_can_be_saved() {
    let scratch = corpus(&[("a.txt", "hang\n")]);
    scratch.write("gate", "#!/bin/sh\n! grep -q hang \"$2\" || sleep 60\n");
    let (outcome, report) =
        sweep(&scratch, &["--timeout", "1s", "--shrink-runs", "0", "--save", "found"]);
    outcome.exits(1).says(&["timed out"]);
    assert_eq!(report["faults"][0]["law"], "crash");
    scratch.gateproof(&["run", "found", "--timeout", "500ms"]).exits(0);
}

#[test]
fn a_saved_case_is_green_in_a_strict_suite() {
    let scratch = corpus(&[("a.txt", "keep\nwipe # why\n")]);
    let settings = "  comments: '(?<comment>#.*)'\nstrict: true\nsweep: {keeps_comments: true}";
    scratch.write("gateproof.yaml", format!("{PROFILE}{settings}"));
    scratch.write("gate", format!("{GATE}[ $verb = check ] || sed -i /wipe/d $file"));
    sweep(&scratch, &["--save", "found"]).0.says(&["Saved 1 new"]);
    scratch.gateproof(&["run", "found"]).exits(0).says(&["1 expected-fail"]);
}

#[test]
fn no_rule_is_blamed_for_a_crash_that_needs_none_and_its_variation_is_shrunk() {
    let scratch = corpus(&[("a.txt", "fine\nhalt\n")]);
    let profile = PROFILE.replace("  fix: {", "  context: {command: [echo, \"teh\\ngrow\\ntear\"], list: {format: regex, pattern: '(?<name>.+)', names: [$.name]}}\n  fix: {");
    scratch.write("gateproof.yaml", profile);
    scratch.write("gate", GATE.replace("grep -q boom", "grep -q 'halt\r'"));
    let (_, report) = sweep(&scratch, &["--vary", "--save", "found"]);
    assert_eq!(
        (&report["faults"][0]["law"], &report["faults"][0]["rules"]),
        (&json!("crash"), &json!([]))
    );
    scratch
        .gateproof(&["shrink", report["faults"][0]["saved"].as_str().unwrap()])
        .exits(0)
        .says(&["halt"]);
}

#[test]
fn a_comparison_of_no_file_is_an_error() {
    let scratch = corpus(&[("a.txt", "fine\n")]);
    scratch.write("older", "#!/bin/sh\nexit 9").chmod("older", 0o755);
    sweep(&scratch, &["--against", "./older"]).0.exits(2).says(&["nothing was compared"]);
}

#[test]
fn a_variation_can_break_a_law() {
    let scratch = corpus(&[("a.txt", "one\ntwo\n")]);
    scratch.write("gate", "#!/bin/sh\n! grep -q \"$(printf '\\r')\" \"$2\" || [ $1 = check ] || printf 'x\\r\\n' >> \"$2\"\n");
    sweep(&scratch, &[]).0.exits(0);
    sweep(&scratch, &["--vary", "--save", "found"])
        .0
        .exits(1)
        .says(&["converges is broken under crlf"]);
    scratch.gateproof(&["run", "found", "--vary"]).exits(0).says(&["1 expected-fail"]);
}

#[test]
fn shards_divide_the_corpus() {
    let names: Vec<_> = (0..9).map(|index| format!("{index}.txt")).collect();
    let scratch = corpus(&Vec::from_iter(names.iter().map(|name| (name.as_str(), "x\n"))));
    let sizes = ["1/2", "2/2"]
        .map(|shard| sweep(&scratch, &["--shard", shard]).1["files"].as_u64().unwrap());
    assert!(sizes.iter().sum::<u64>() == 9 && !sizes.contains(&0), "{sizes:?}");
}

#[test]
fn it_says_what_the_profile_cannot_judge_and_refuses_what_was_asked_in_vain() {
    let scratch = corpus(&[("a.txt", "bust\n")]);
    scratch.write("gateproof.yaml", PROFILE.replace("      unparsed: $[?@.rule == '((']\n", ""));
    sweep(&scratch, &[]).0.exits(0).says(&["not judged: parses: the profile has no `unparsed`"]);
    scratch.write("gateproof.yaml", format!("{PROFILE}sweep: {{keeps_comments: true}}"));
    sweep(&scratch, &[]).0.exits(2).says(&["does not say what a comment is", "gateproof.yaml:14"]);
    scratch
        .write("gateproof.yaml", format!("{PROFILE}sweep: {{preserves: ['false']}}"))
        .write("corpus/a.txt", "teh\n");
    sweep(&scratch, &[]).0.exits(2).says(&["0 clean, 1 unchecked", "shows nothing"]);
    scratch.write(
        "gateproof.yaml",
        format!("{PROFILE}sweep: {{preserves: [sh, -c, 'cat; date +%N']}}"),
    );
    sweep(&scratch, &[]).0.exits(2).says(&["0 faults", "differs from run to run"]);
    scratch.write("gateproof.yaml", format!("{PROFILE}sweep: {{preserves: [cksum]}}"));
    assert_eq!(faults(&sweep(&scratch, &[]).1), json!([["preserves", ["teh"], ["a.txt"], "teh"]]));
}

#[test]
fn two_builds_are_compared_by_rule() {
    let scratch = corpus(&[("a.txt", "teh\n<b>old\nteh\n"), ("b.txt", "fine\n")]);
    let older = GATE
        .replace("rules=teh,", "rules=teh,old,")
        .replace("-found", "-seen *so*")
        .replace("s/teh/the/", "s/teh/ten/");
    scratch.write("older", older).chmod("older", 0o755);
    let (outcome, report) = sweep(&scratch, &["--against", "./older", "--markdown", "out.md"]);
    outcome.exits(0).says(&[
        "0 findings added, 1 removed",
        "removed at a.txt:2",
        "The fixes differ in 1 file",
        "-ten",
    ]);
    let counts = |at: usize| {
        ["rule", "added", "removed", "reworded"].map(|key| report["changes"][at][key].clone())
    };
    assert_eq!(json!([counts(0), counts(1)]), json!([["old", 0, 1, 0], ["teh", 0, 0, 2]]));
    assert!(
        scratch.read("out.md").contains(r"- a.txt:1: seen \*so\* → found"),
        "{}",
        scratch.read("out.md")
    );
}

#[test]
fn comparing_two_builds_starts_each_variation_once() {
    let scratch = corpus(&[("a.txt", "fine\n")]);
    scratch.write("gateproof.yaml", scratch.read("gateproof.yaml") + "\nwritable: [starts]");
    let counted = GATE.replace(
        "case $file in",
        &format!("echo $verb >> {}\ncase $file in", scratch.path("starts").display()),
    );
    scratch.write("gate", counted).write("older", GATE).chmod("older", 0o755);
    sweep(&scratch, &["--against", "./older", "--vary"]).0.exits(0);
    assert_eq!(scratch.read("starts").matches("fix").count(), 6);
}

#[test]
fn an_interrupt_keeps_what_was_found() {
    let scratch = corpus(&[("a.txt", "grow\n"), ("b.txt", "stop\n"), ("c.txt", "fine\n")]);
    scratch.write(
        "gate",
        GATE.replace(
            "for rule",
            "! grep -q stop \"$file\" || { kill -INT $PPID; sleep 60; }\nfor rule",
        ),
    );
    let (outcome, report) = sweep(&scratch, &["-j", "1"]);
    outcome.exits(130).says(&["1 fault in 1 file before the interrupt"]);
    assert_eq!(faults(&report), json!([["converges", [], ["a.txt"], "grow"]]));
}

#[test]
fn shrink_cuts_down_the_file_of_a_case_or_a_row() {
    let scratch = corpus(&[]);
    let fix = "fix: {after: x, xfail: {reason: known, only: [after, converges]}}";
    scratch
        .write("c/a.txt", buried("grow"))
        .write("c/expect.yaml", format!("stages: [{{files: [{{path: a.txt, {fix}}}]}}]"));
    scratch
        .gateproof(&["shrink", "c"])
        .exits(0)
        .says(&["`converges` is broken by `grow`"])
        .omits("teh");
    assert_eq!(scratch.read("c/a.txt"), buried("grow"));
    scratch.gateproof(&["shrink", "c", "--write"]).exits(0);
    assert_eq!(scratch.read("c/a.txt").trim(), "grow");

    let table = |source| {
        format!(
            "rows:\n  a: {{path: a.txt, source: \"{source}\", {fix}}}\n  b: {{path: a.txt, source: x, fix: {{}}}}\n"
        )
    };
    scratch.write("t/expect.yaml", table(r"one\ngrow\ntwo\n"));
    scratch.gateproof(&["shrink", "t/a", "--write"]).exits(0);
    assert_eq!(scratch.read("t/expect.yaml"), table(r"grow\n"));
    scratch.gateproof(&["shrink", "t/b"]).exits(2).says(&["breaks no law"]);
    scratch.gateproof(&["shrink", "t"]).exits(2).says(&["holds 2 cases"]);
}

#[test]
fn no_difference_between_builds_goes_unlisted() {
    let scratch = corpus(&[
        ("level.txt", "teh\n"),
        ("gone.txt", "fine\n"),
        ("open.txt", "(( old\n"),
        ("dies.txt", "die\n"),
        ("ends.txt", "end\n"),
    ]);
    let profile = PROFILE.replace("(?<message>.*)$", r"(?<message>\S*) ?(?<severity>.*)$");
    let older = GATE.replace("rules=teh,", "rules=teh,old,").replace(
        "case $3 in",
        "case $verb.$file in\n  *level*) WORDING='found warning' ;;\n  fix.*gone*) grep -q . \"$file\" && rm \"$file\"; exit 0 ;;\n  *dies*) exit 9 ;;\n  check.*ends*) ! grep -q \"$(printf '\\r')\" \"$file\" || echo '1 cr found' ;;\nesac\ncase $3 in",
    );
    scratch.write("gateproof.yaml", profile).write("older", older).chmod("older", 0o755);
    sweep(&scratch, &["--against", "./older", "--vary"]).0.says(&[
        "teh: 0 reworded, 0 moved, 1 altered",
        "removed at open.txt:1",
        "removed at ends.txt (crlf):1",
        "dies.txt: the older build did not get through it",
        "gone.txt",
    ]);
}

#[test]
fn two_exceptions_are_two_crashes_and_a_broken_setup_is_none() {
    let scratch = corpus(&[
        ("a.txt", "Key\n"),
        ("b.txt", "Value\n"),
        ("c.txt", "the Value\n"),
        ("d.txt", "fine\n"),
    ]);
    let raises = "kind=$(grep -o 'Key\\|Value' \"$file\") && { printf 'Traceback (most recent call last):\\n  File \"/x.py\", line 1, in f\\n    f()\\n%sError: %s\\n' $kind \"$(cksum < \"$file\")\" >&2; exit 1; }\ncase $3 in";
    scratch.write("gate", GATE.replace("case $3 in", raises));
    let (outcome, report) = sweep(&scratch, &["--save", "found"]);
    outcome.exits(1).says(&["KeyError", "ValueError"]);
    assert_eq!(report["faults"][1]["files"], json!(["b.txt", "c.txt"]));
    scratch.gateproof(&["run", "found"]).exits(0).says(&["2 expected-fail"]);
    scratch.write("gate", "#!/bin/sh\necho 'unknown rule in the config' >&2; exit 7\n");
    sweep(&scratch, &[]).0.exits(2).says(&["fails on every file", "unknown rule"]);
}

#[test]
fn an_awkward_file_is_neither_lost_nor_overwritten() {
    let scratch = corpus(&[
        ("expect.yaml", "grow\n"),
        ("run.txt", "bust\n"),
        ("<HOME>.txt", "a\n"),
        ("own.txt", "a\n"),
    ]);
    scratch.chmod("corpus/run.txt", 0o755).write("own.txt", "config\n");
    let flags = ["--glob", "*", "--with", "own.txt", "--save"];
    let (outcome, report) = sweep(&scratch, &[&flags[..], &["found"]].concat());
    outcome.says(&["2 unchecked", "`--with` has its path", "as a placeholder", "Saved 2 new"]);
    let saved = format!("{}/run.txt", report["faults"][1]["saved"].as_str().unwrap());
    assert_ne!(
        std::os::unix::fs::MetadataExt::mode(&scratch.path(&saved).metadata().unwrap()) & 0o100,
        0
    );
    scratch.gateproof(&["run", "found"]).exits(0).says(&["2 expected-fail"]);
    sweep(&scratch, &[&flags[..], &["again"]].concat()).0.says(&["Saved 0 new"]);
    scratch
        .gateproof(&["sweep", "corpus", "--markdown", "corpus/run.txt"])
        .exits(2)
        .says(&["would overwrite"]);
    assert_eq!(scratch.read("corpus/run.txt"), "bust\n");
}

#[test]
fn a_sweep_that_shows_next_to_nothing_is_an_error() {
    let scratch = corpus(&[
        ("a.txt", "fine\n"),
        ("skip1.txt", "a\n"),
        ("skip2.txt", "a\n"),
        ("skip3.txt", "a\n"),
    ]);
    sweep(&scratch, &[]).0.exits(0);
    sweep(scratch.write("corpus/skip4.txt", "a\n"), &[]).0.exits(2).says(&["only 1 of 5 files"]);

    let listing = "  rules: {command: [echo, teh], list: {format: regex, pattern: '(?<name>.+)', names: [$.name]}}";
    scratch.write("gateproof.yaml", format!("{PROFILE}{listing}\nsweep: {{adds_none: [tehh]}}"));
    sweep(&scratch, &[]).0.exits(2).says(&["no rule `tehh`"]);
    assert_eq!(scratch.read("out.json"), "");
}

#[test]
fn a_law_is_held_on_a_file_that_does_not_parse() {
    let scratch = corpus(&[("a.txt", "fine\n"), ("bad.txt", "(( grow\n")]);
    assert_eq!(sweep(&scratch, &[]).1["faults"][0]["law"], "converges");
}
