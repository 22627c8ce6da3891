//! On seeded random tables, in which some files upset the gate, the paths give the same verdicts.

use std::collections::BTreeSet;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::Value;

use super::ways::Trait::{Flood, InCompany, LostExit, OfAHook, Slow, Unstarted};
use super::ways::{WAYS, Way};
use super::{hooks, suite_of};
use crate::batches::verdicts;
use crate::support::{Scratch, quoted};

const FILES: usize = 6;

/// Calls `check` with a suite and its files' names and texts. A file upsets the gate in the way that its name numbers.
fn rounds(check: impl Fn(&Scratch, &[(String, String)])) {
    let is_usable = |(_, way): &(usize, &Way)| {
        ![Flood, LostExit, Unstarted, InCompany, OfAHook, Slow]
            .iter()
            .any(|own| way.traits.contains(own))
    };
    let ways = Vec::from_iter(WAYS.iter().enumerate().filter(is_usable));
    let script = |part: fn(&Way) -> &str| {
        let arms = ways.iter().map(|(number, way)| format!("*-{number}.txt) {} ;;\n", part(way)));
        format!("case $file in\n{}esac", String::from_iter(arms))
    };
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    for _ in 0..std::env::var("MUTATION_ROUNDS").map_or(12, |count| count.parse().unwrap()) {
        let file = |index| {
            let way =
                if below(3) == 0 { ways[below(ways.len())].0.to_string() } else { "sound".into() };
            let text = ["fine\n", "teh\n", "teh\nteh\n", "fine\nteh\n"][below(4)];
            (format!("f{index}-{way}.txt"), text.to_owned())
        };
        let files = Vec::from_iter((0..FILES).map(file));
        check(&suite_of(&script(|way| way.before), &script(|way| way.after), "1m"), &files);
    }
}

fn write_table(scratch: &Scratch, files: &[(String, String)], blocks: impl Fn(&str) -> String) {
    let rows = files.iter().map(|(name, text)| {
        format!("  {name}: {{path: {name}, source: {}, {}}}\n", quoted(text), blocks(text))
    });
    scratch.write("cases/t/expect.yaml", format!("rows:\n{}", String::from_iter(rows)));
}

fn of_a_sound_gate(text: &str) -> String {
    format!(
        "check: {{failing: {}}}, fix: {{after: {}}}",
        text.matches("teh").count(),
        quoted(&text.replace("teh", "the"))
    )
}

#[test]
fn batched_equals_alone() {
    rounds(|scratch, files| {
        write_table(scratch, files, of_a_sound_gate);
        assert_eq!(
            verdicts(&scratch.run()),
            verdicts(&scratch.run_with(&["--no-batch"])),
            "{files:?}"
        );
    });
}

#[test]
fn a_sweep_finds_clean_the_files_that_run_finds_green() {
    rounds(|scratch, files| {
        write_table(scratch, files, |_| "check: {read_only: true}, fix: {may_change: true}".into());
        for (name, text) in files {
            scratch.write(&format!("corpus/{name}"), text);
        }
        let run = scratch.run_with(&["--no-batch"]);
        let is_red = |name: &&str| run.case(&format!("t/{name}"))["status"] != "pass";
        let red = BTreeSet::from_iter(files.iter().map(|(name, _)| name.as_str()).filter(is_red));
        let outcome =
            scratch.gateproof(&["sweep", "corpus", "--shrink-runs", "0", "--json", "sweep.json"]);
        assert!(scratch.path("sweep.json").exists(), "{files:?}\n{}", outcome.text);
        let sweep: Value = serde_json::from_str(&scratch.read("sweep.json")).unwrap();
        let list = |value: &'_ Value| value.as_array().unwrap().clone();
        let faulty = list(&sweep["faults"]).into_iter().flat_map(|fault| list(&fault["files"]));
        let unchecked =
            list(&sweep["unchecked"]).into_iter().map(|remark| remark["subject"].clone());
        let unclean = Vec::from_iter(
            faulty.chain(unchecked).chain(list(&sweep["ignored"])).chain(list(&sweep["unparsed"])),
        );
        assert_eq!(BTreeSet::from_iter(unclean.iter().filter_map(Value::as_str)), red, "{files:?}");
    });
}

#[test]
fn bless_succeeds_exactly_if_the_next_run_is_green() {
    rounds(|scratch, files| {
        write_table(scratch, &files[..3], |_| "check: {failing: 9}, fix: {after: stale}".into());
        let blessed = scratch.gateproof(&["bless", "--allow-blind"]);
        assert_eq!(
            blessed.code,
            scratch.run_with(&["--no-batch"]).code,
            "{files:?}\n{}",
            blessed.text
        );
    });
}

#[test]
fn bless_keeps_an_xfail_that_another_agent_needs() {
    let scratch = suite_of("[ -z \"${GEMINI_PROJECT_DIR-}\" ] || exit 0", "", "1m");
    let table = "agents: [claude-code, gemini-cli]\nguard: {deny: [{command: ls, xfail: not yet}]}";
    hooks(&scratch, table);
    scratch.gateproof(&["bless"]).exits(1).says(&["narrow it with `agents`"]);
    assert_eq!(scratch.read("cases/a/expect.yaml"), table);
}
