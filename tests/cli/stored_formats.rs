//! What users stored with a release still opens whole. The files are in `tests/formats/`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::repository::files;
use crate::support::{ROOT, Scratch};

fn stored(release: &str) -> Scratch {
    let folder = format!("tests/formats/{release}");
    let (scratch, root) = (Scratch::empty(), Path::new(ROOT).join(&folder));
    for file in files(&folder, "").into_iter().filter(|path| path.is_file()) {
        scratch
            .write(file.strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
    }
    scratch
}

/// A later version may add fields, and must keep these.
#[track_caller]
fn assert_keeps(new: &Value, old: &Value, path: &str) {
    match old {
        Value::Object(fields) => {
            for (name, old) in fields {
                assert_keeps(&new[name], old, &format!("{path}.{name}"));
            }
        }
        Value::Array(items) => {
            for (index, old) in items.iter().enumerate() {
                assert_keeps(&new[index], old, &format!("{path}[{index}]"));
            }
        }
        _ => assert_eq!(new, old, "{path}"),
    }
}

#[test]
fn a_suite_with_its_profile_and_case_gives_the_same_cells() {
    let scratch = stored("v1");
    let outcome = scratch.run_with(&["suite"]).exits(0).has("mends", "context.names=expected-fail");
    let old: Value = serde_json::from_str(&scratch.read("report.json")).unwrap();
    for (surface, cell) in old["cases"][0]["surfaces"].as_object().unwrap() {
        assert_eq!(
            outcome.case("mends")["surfaces"][surface]["status"],
            cell["status"],
            "{surface}"
        );
    }
}

#[test]
fn a_report_loses_no_field() {
    let scratch = stored("v1");
    let outcome = scratch.gateproof(&["report", "report.json", "--format", "json"]).exits(0);
    assert_keeps(&outcome.json, &serde_json::from_str(&scratch.read("report.json")).unwrap(), "$");
}

#[test]
fn a_transcript_is_judged_again_and_compared_with_the_history() {
    let scratch = stored("v1");
    scratch.write(
        "evals/greets/expect.yaml",
        scratch.read("evals/greets/expect.yaml").replace("good", "bad"),
    );
    scratch
        .gateproof(&["eval", "evals", "--results", "evals/results", "--rejudge", "latest"])
        .exits(1)
        .says(&["greets: pass -> fail", "good"])
        .omits("cannot be read");
}

#[test]
fn tables_agents_and_a_sweep_of_release_0_2_give_what_they_gave() {
    let scratch = stored("0.2");
    let read = |file| serde_json::from_str::<Value>(&scratch.read(file)).unwrap();
    let again = scratch.gateproof(&["report", "report.json", "--format", "json"]).exits(0);
    assert_keeps(&again.json, &read("report.json"), "$");
    scratch.run_with(&["suite", "--baseline", "report.json"]).exits(0).says(&["Nothing differs"]);
    scratch
        .gateproof(&["sweep", "corpus", "--suite=suite", "--glob=*.md", "--json=new.json"])
        .exits(1);
    for field in ["schema", "files", "faults"] {
        assert_keeps(&read("new.json")[field], &read("sweep.json")[field], field);
    }
}

#[test]
fn the_evals_and_the_triggers_of_release_0_2_are_compared_with_new_ones() {
    let scratch = stored("0.2");
    let agent = fs::read_to_string(format!("{ROOT}/tests/stand-ins/agent")).unwrap();
    let with_plugin = agent.replace("\"model\"", r#""plugins": [{"name": "sample"}], "model""#);
    scratch.write("agent", with_plugin).chmod("agent", 0o755);
    let paid = |args: &[&str]| {
        let mut command =
            scratch.command(&[args, &["--agent=./agent", "--results=evals/results"]].concat());
        crate::support::Outcome::of(command.env("ANTHROPIC_API_KEY", "made-up-for-a-stand-in"))
            .omits("cannot be read")
    };
    let again = paid(&["eval", "evals", "--rejudge=latest", "--without-plugin"]).exits(0);
    again.says(&["+0 points", "pass@k 100% -> 100%"]).omits("prompt");
    paid(&["triggers", "evals/triggers.yaml"])
        .exits(0)
        .says(&["false positives 0% -> 0%", "plugin is unchanged"]);
}

#[test]
fn the_suites_and_reports_of_release_0_3_give_what_they_gave() {
    let scratch = stored("0.3");
    for report in ["report.json", "policy.json"] {
        let again = scratch.gateproof(&["report", report, "--format", "json"]).exits(0);
        assert_keeps(&again.json, &serde_json::from_str(&scratch.read(report)).unwrap(), "$");
    }
    let outcome = scratch.run_with(&["suite", "guards", "--baseline", "report.json"]);
    outcome.exits(0).says(&["Nothing differs"]);
    scratch.gateproof(&["validate", "policy"]).exits(0).says(&["3 cases"]);
}

#[test]
fn the_sweeps_of_release_0_3_give_what_they_gave_and_its_saved_fault_is_known() {
    let scratch = stored("0.3");
    let moved = |file| scratch.read(file).replace(scratch.path("").to_str().unwrap(), "/project/");
    let read = |file| serde_json::from_str::<Value>(&moved(file)).unwrap();
    scratch
        .gateproof(&["sweep", "--grow", "--suite=suite", "--json=new.json"])
        .exits(0)
        .says(&["new: 0"]);
    for field in ["schema", "faults"] {
        assert_keeps(&read("new.json")[field], &read("grown.json")[field], field);
    }
    scratch
        .gateproof(&["sweep", "--calls", "commands.txt", "--suite=guards", "--json=new.json"])
        .exits(0);
    for field in ["schema", "calls", "asked", "stopped", "faults"] {
        assert_keeps(&read("new.json")[field], &read("calls.json")[field], field);
    }
}
