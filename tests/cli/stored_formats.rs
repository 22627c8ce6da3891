//! What users stored with a release still opens whole. The files are in `tests/formats/`.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::repository::files;
use crate::support::{ROOT, Scratch};

fn stored() -> Scratch {
    let (scratch, root) = (Scratch::empty(), Path::new(ROOT).join("tests/formats/v1"));
    for file in files("tests/formats/v1", "").into_iter().filter(|path| path.is_file()) {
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
    let scratch = stored();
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
    let scratch = stored();
    let outcome = scratch.gateproof(&["report", "report.json", "--format", "json"]).exits(0);
    assert_keeps(&outcome.json, &serde_json::from_str(&scratch.read("report.json")).unwrap(), "$");
}

#[test]
fn a_transcript_is_judged_again_and_compared_with_the_history() {
    let scratch = stored();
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
