//! No case is left out in silence, and no part of a run passes for the whole.

use std::os::unix::fs::symlink;
use std::path::Path;

use crate::support::{Outcome, Scratch, check, hook, is_running, wordgate};

fn with_a_case() -> Scratch {
    let scratch = Scratch::new();
    scratch.case("a", format!("tags: [fast]\n{}", check("", "failing: 1")));
    scratch
}

/// A warning, and under `strict` an error.
#[track_caller]
fn is_doubted(scratch: &Scratch, args: &[&str], doubt: &str) {
    let lax = scratch.run_with(args).exits(0).says(&[doubt]);
    assert_eq!(lax.json["doubts"][0]["name"], doubt);
    scratch.run_with(&[args, &["--strict"]].concat()).exits(2).says(&[doubt]);
}

#[test]
fn a_file_that_is_nearly_a_case_is_a_doubt() {
    for name in [
        "expected.yaml",
        "Expect.yaml",
        "expect.yaml.txt",
        "expcet.yml",
        "expect.yam",
        "expect",
        "gateproof.yml",
    ] {
        is_doubted(with_a_case().lax().write(&format!("cases/b/{name}"), ""), &[], "misnamed-case");
    }
    let scratch = with_a_case().lax();
    for name in ["expected.txt", "profile.yaml", "gateproof.old.yaml", "a/expected.yaml"] {
        scratch.write(&format!("cases/{name}"), "");
    }
    scratch.run_with(&["--strict"]).exits(0);
}

#[test]
fn a_link_that_leads_nowhere_is_a_doubt() {
    for target in ["moved", "b"] {
        let scratch = with_a_case().lax();
        symlink(target, scratch.path("cases/b")).unwrap();
        is_doubted(&scratch, &[], "dangling-link");
    }
}

#[test]
fn a_tag_or_a_filter_that_selects_nothing_is_a_doubt() {
    is_doubted(&with_a_case().lax(), &["--tag", "fast", "--tag", "slwo"], "selects-nothing");
    is_doubted(&with_a_case().lax(), &["--filter", "a", "--filter", "z*"], "selects-nothing");
}

#[test]
fn a_maze_of_links_ends_and_loses_no_case() {
    let scratch = with_a_case();
    scratch
        .write("elsewhere/30/last/doc.md", "teh")
        .write("elsewhere/30/last/expect.yaml", check("", "failing: 1"));
    symlink("../elsewhere/0", scratch.path("cases/maze")).unwrap();
    for level in 0..30 {
        scratch.write(&format!("elsewhere/{level}/file"), "");
        for name in ["left", "right"] {
            symlink(
                format!("../{}", level + 1),
                scratch.path(&format!("elsewhere/{level}/{name}")),
            )
            .unwrap();
        }
    }
    scratch.gateproof(&["list"]).exits(0).says(&["left/last"]);
}

#[test]
fn a_program_that_is_named_must_be_run() {
    let fixed_command = Scratch::extending("check: {command: [echo, '{\"findings\":[]}']}").lax();
    fixed_command.case("a", check("", "failing: 0")).run().exits(0);
    fixed_command.run_with(&["--bin", "/bin/false"]).exits(2).says(&["no case ran it"]);
    fixed_command.gateproof(&["run", "cases/a", "--bin", "/bin/false"]).exits(2);

    let by_its_name = Scratch::extending(
        "hook: {events: {Stop: [{hooks: [{type: command, command: 'gate || true'}]}]}}",
    )
    .lax();
    by_its_name.case("a", hook("", "blocks: false")).run_with(&["--bin", "/bin/false"]).exits(0);
}

#[test]
fn only_whole_shards_of_the_same_cases_merge() {
    let scratch = Scratch::new();
    for name in ["a", "b", "c", "d"] {
        scratch.case(name, check("", "failing: 1"));
    }
    let shard = |which: &str, file: &str| scratch.run_with(&["--shard", which, "--json", file]);
    shard("1/2", "1.json");
    shard("2/2", "2.json");
    scratch.gateproof(&["report", "1.json", "2.json"]).exits(0);
    scratch.run_with(&["--shard", "2/2", "--json", "strict.json", "--strict"]);
    scratch.gateproof(&["report", "1.json", "strict.json"]).exits(2).says(&["the same flags"]);
    scratch.gateproof(&["report", "--json", "1.json", "2.json"]).exits(2);
    scratch.gateproof(&["report", "1.json", "2.json"]).exits(0);
    scratch.write("cases/a/doc.md", "teh\n");
    shard("2/2", "2.json");
    scratch.gateproof(&["report", "1.json", "2.json"]).exits(2).says(&["the same cases"]);

    scratch.write("cases/a/doc.md", "the\n").run().exits(1);
    scratch.write("cases/a/doc.md", "teh\n");
    scratch.run_with(&["--shard", "1/1", "--failed", "--json", "1.json"]).exits(0);
    scratch.gateproof(&["report", "1.json"]).exits(2).says(&["lacks 3 cases of its shard"]);
}

#[test]
fn a_run_that_ends_early_leaves_no_report_of_an_earlier_one() {
    let scratch = with_a_case();
    scratch.run_with(&["--json", "r.json", "--junit", "r.xml"]).exits(0);
    scratch.run_with(&["--json", "r.json", "--baseline", "r.json"]).exits(0);

    scratch.run_with(&["--json", "r.json", "--junit", "r.xml", "--filter", "none"]).exits(2);
    assert_eq!(scratch.read("r.xml"), "");

    scratch.gateproof(&["report", "r.json"]).exits(2).says(&["ended without a report"]);
}

#[test]
fn the_harness_warns_and_clears_up_as_the_program_does() {
    let scratch = with_a_case().lax().with_writes();
    let escapes = format!(
        "cd /; env -i setsid sh -c 'echo $$ > {0}; exec sleep 600' >/dev/null 2>&1 & until [ -s {0} ]; do sleep 0.01; done",
        scratch.path("pid").display()
    );
    scratch.case("b", hook(&escapes, "blocks: false")).write("cases/c/expected.yaml", "");
    scratch.case("blind", check("echo '{\"findings\":[]}'", "failing: 0"));
    let mut harness = assert_cmd::Command::new(Path::new(&wordgate()).with_file_name("harness"));
    harness
        .arg("--test-threads=1")
        .current_dir(scratch.path(""))
        .env_clear()
        .env("TMPDIR", scratch.path("tmp"));
    Outcome::of(&mut harness).exits(0).says(&[
        "doubt `unread`",
        "doubt `misnamed-case`",
        "sleep 600",
    ]);
    assert!(!is_running(&scratch.read("pid")) && scratch.leftovers().is_empty());
}
