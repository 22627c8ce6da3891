//! Whole runs as users see them, stored as text in `tests/snapshots/`.
//!
//! After a change that is meant, `SNAPSHOTS=overwrite make test` stores the new output.

mod agents;
mod authoring;
mod failures;
mod reruns;

use std::path::Path;

use regex::Regex;
use serde_json::Value;
use snapbox::{Data, assert_data_eq};

use crate::support::{Outcome, ROOT, Scratch};

/// What differs from one run to the next, and what stands for it.
const VARYING: [(&str, &str); 8] = [
    (r#""duration_ms": ?\d+"#, r#""duration_ms": 0"#),
    (r#""duration_us": ?\d+"#, r#""duration_us": 0"#),
    (r"(?m)^(  median .*\n)+", "  [TIMES]\n"),
    (r#" time="[\d.]+""#, r#" time="0""#),
    (r"\(\d+\.\d\ds", "(0.00s"),
    (r"(?m)^ *\d+ ms  ", "0 ms  "),
    (r"\d{4}-\d\d-\d\dT[\d.-]+Z", "[TIME]"),
    (r"(gateproof-(?:é ü\[1\]-)?)[[:alnum:]]{6}\b", "${1}XXXXXX"),
];

/// Runs a command that makes a report, and compares every format of it.
#[track_caller]
fn assert_every_format(name: &str, scratch: &Scratch, args: &[&str]) {
    let files = ["--json", "r.json", "--junit", "r.xml", "--markdown", "r.md", "--html", "r.html"];
    let mut command = scratch.command(&[args, &files].concat());
    let run = Outcome::of(command.env("ANTHROPIC_API_KEY", "a-dummy-for-the-stand-in"));
    let mut command = scratch.command(&["report", "r.json", "--format", "lines"]);
    let lines = Outcome::of(command.env("GITHUB_ACTIONS", "true"));
    let annotations = lines.text.lines().filter(|line| line.starts_with("::"));
    let page = scratch.read("r.html");
    let data =
        page.split("type=\"application/json\">").nth(1).unwrap().split("</script>").next().unwrap();
    let body =
        serde_json::to_string_pretty(&serde_json::from_str::<serde_json::Value>(data).unwrap())
            .unwrap();
    for (file, text) in [
        ("terminal.txt", format!("{}exit {}\n", run.text, run.code)),
        ("lines.txt", lines.stdout.clone()),
        ("github.txt", annotations.map(|line| format!("{line}\n")).collect()),
        ("report.json", folded(&serde_json::from_str(&scratch.read("r.json")).unwrap(), 0) + "\n"),
        ("junit.xml", scratch.read("r.xml")),
        ("summary.md", scratch.read("r.md")),
        ("page.json", body),
    ] {
        assert_stored(&format!("{name}/{file}"), scratch, &text);
    }
}

/// Runs each command line in turn, and compares what they print and the files in `shown`.
#[track_caller]
fn assert_session(name: &str, scratch: &Scratch, lines: &[&str], shown: &[&str]) {
    let mut text = String::new();
    for line in lines {
        let outcome = scratch.gateproof(&line.split(' ').collect::<Vec<_>>());
        text += &format!("$ gateproof {line}\n{}exit {}\n\n", outcome.text, outcome.code);
    }
    for file in shown {
        text += &format!("$ cat {file}\n{}\n", scratch.read(file));
    }
    assert_stored(&format!("{name}.txt"), scratch, &text);
}

#[track_caller]
fn assert_stored(file: &str, scratch: &Scratch, text: &str) {
    let mut text = text.replace(scratch.path("").to_str().unwrap(), "[SCRATCH]/");
    for (varying, constant) in VARYING {
        text = Regex::new(varying).unwrap().replace_all(&text, constant).into_owned();
    }
    let stored = Path::new(ROOT).join("tests/snapshots").join(file);
    assert_data_eq!(text, Data::read_from(&stored, Some(snapbox::data::DataFormat::Text)).raw());
}

/// JSON with each assertion and each command on one line.
fn folded(value: &Value, depth: usize) -> String {
    let is_record = value.get("stage").is_some() || value["status"] == "not-covered";
    let (items, brackets): (Vec<_>, _) = match value {
        Value::Array(items) if !items.is_empty() => {
            (items.iter().map(|item| folded(item, depth + 1)).collect(), ['[', ']'])
        }
        Value::Object(fields) if !is_record && value.get("name").is_none_or(|_| depth < 3) => {
            let field = |(key, value)| format!("{key:?}: {}", folded(value, depth + 1));
            (fields.iter().map(field).collect(), ['{', '}'])
        }
        _ => return value.to_string(),
    };
    let line = format!("\n{}", " ".repeat(depth + 1));
    format!("{}{line}{}{}", brackets[0], items.join(&format!(",{line}")), brackets[1])
}
