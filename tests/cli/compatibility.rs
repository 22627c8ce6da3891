//! Every command, flag, key and JSON field of a release is still there.
//!
//! The lists in `tests/formats/*/interface/` were taken from the releases. They never change.

use std::collections::BTreeSet;
use std::fs;

use regex::Regex;
use serde_json::Value;

use crate::support::{Outcome, ROOT, Scratch, suite};

#[track_caller]
fn assert_still_has(list: &str, now: &BTreeSet<String>) {
    for release in ["v1", "0.2", "0.3"] {
        let path = format!("{ROOT}/tests/formats/{release}/interface/{list}.txt");
        // A new release starts its lists with `SNAPSHOTS=overwrite`. Those that exist stay.
        if std::env::var_os("SNAPSHOTS").is_some() && !fs::exists(&path).unwrap() {
            fs::write(&path, String::from_iter(now.iter().map(|line| format!("{line}\n"))))
                .unwrap();
        }
        let released = fs::read_to_string(path).unwrap();
        let lost: Vec<_> = released.lines().filter(|line| !now.contains(*line)).collect();
        assert!(
            !released.is_empty() && lost.is_empty(),
            "{list} has lost {lost:#?} since {release}"
        );
    }
}

#[test]
fn commands_keep_their_flags_values_and_variables() {
    let scratch = Scratch::empty();
    let named = Regex::new(
        r"(?m)^ +(?:(-\w), )?(--[a-z-]+)|\[env: (\w+)|^ +- ([a-z]+)\b|\[possible values: (.*)\]",
    )
    .unwrap();
    let help = scratch.gateproof(&["--help"]).stdout;
    let mut found = BTreeSet::new();
    for command in Regex::new(r"(?m)^  ([a-z]+) ").unwrap().captures_iter(&help) {
        let help = scratch.gateproof(&["help", &command[1]]).stdout;
        for groups in named.captures_iter(&help) {
            let words = groups.iter().skip(1).flatten().flat_map(|one| one.as_str().split(", "));
            found.extend(words.map(|word| format!("{} {word}", &command[1])));
        }
    }
    assert_still_has("commands", &found);
}

/// Adds the path of each key and each fixed word that `schema` allows. A type is entered only once
/// on a path, since some hold themselves.
fn add_keys(root: &Value, schema: &Value, at: &str, entered: &[&str], to: &mut BTreeSet<String>) {
    if let Some(name) = schema["$ref"].as_str().filter(|name| !entered.contains(name)) {
        let target = root.pointer(&name[1..]).unwrap();
        add_keys(root, target, at, &[entered, &[name]].concat(), to);
    }
    for (key, inner) in schema["properties"].as_object().into_iter().flatten() {
        to.insert(format!("{at}.{key}"));
        add_keys(root, inner, &format!("{at}.{key}"), entered, to);
    }
    let list = |keyword: &str| schema[keyword].as_array().into_iter().flatten();
    let words = list("enum").chain([&schema["const"]]).filter_map(Value::as_str);
    to.extend(words.map(|word| format!("{at}={word}")));
    let inner = [&schema["items"], &schema["additionalProperties"]];
    for inner in ["anyOf", "oneOf", "allOf"].into_iter().flat_map(list).chain(inner) {
        if inner.is_object() {
            add_keys(root, inner, at, entered, to);
        }
    }
}

#[test]
fn formats_with_a_schema_keep_their_keys() {
    for name in ["expect", "gateproof", "profile", "report"] {
        let schema = Scratch::empty().gateproof(&["schema", name]).json;
        let mut found = BTreeSet::new();
        add_keys(&schema, &schema, "", &[], &mut found);
        assert_still_has(name, &found);
    }
}

fn add_fields(value: &Value, at: &str, to: &mut BTreeSet<String>) {
    for item in value.as_array().into_iter().flatten() {
        add_fields(item, at, to);
    }
    for (key, inner) in value.as_object().into_iter().flatten() {
        to.insert(format!("{at}.{key}"));
        add_fields(inner, &format!("{at}.{key}"), to);
    }
}

#[test]
fn other_json_keeps_its_fields() {
    let scratch = suite(&[
        ("loose", "stages: [{files: [{path: doc.md, check: {failing: 1}}]}]"),
        ("judged", "stages: [{agent: {prompt: Go., trials: 1, rubric: [It is good.]}}]"),
    ]);
    scratch.write("plugin/skills/s/SKILL.md", "").write("q.yaml", "[{query: Go., owner: none}]");
    scratch.write(
        "agent",
        scratch.read("agent").replace("\"model\"", r#""plugins": [{"name": "plugin"}], "model""#),
    );
    let json = |line: &str| {
        let mut command = scratch.command(&line.split(' ').collect::<Vec<_>>());
        command.envs([("ANTHROPIC_API_KEY", "a-dummy-key"), ("GATEPROOF_AGENT", "./agent")]);
        Outcome::of(command.args(["--format", "json"])).json
    };
    json("eval");
    let history: Value = serde_json::from_str(&scratch.read("cases/.evals/history.jsonl")).unwrap();
    let trial = format!("cases/.evals/runs/{}/judged/trial-1", history["run"].as_str().unwrap());
    let grades = serde_json::from_str(&scratch.read(&format!("{trial}/grades.json"))).unwrap();
    let mut found = BTreeSet::new();
    for (name, value) in [
        ("audit", json("audit")),
        ("lint", json("lint plugin")),
        ("triggers", json("triggers q.yaml --plugin plugin")),
        ("history", history),
        ("grades", grades),
    ] {
        add_fields(&value, name, &mut found);
    }
    assert_still_has("json", &found);
}

#[test]
fn the_harness_keeps_its_methods() {
    let _: fn(gateproof::Harness) -> std::process::ExitCode = gateproof::Harness::run;
    let harness = gateproof::Harness::new("cases").bin("gate").target("sarif").plugin("plugin");
    assert!(format!("{:?}", harness.clone()).contains("sarif"));
}
