//! What holds the repository itself together.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;
use serde_json::Value;

use crate::support::{ROOT, Scratch, wordgate};

/// Each module may import those on lower floors, and those before it in its own chain.
const FLOORS: [&[&[&str]]; 9] = [
    &[&["base"]],
    &[&["workspace", "agents", "outcome"]],
    &[&["spec", "plan", "source"]],
    &[&["judge"], &["target"]],
    &[&["run"]],
    &[&["study"]],
    &[&["bless"], &["audit"], &["eval"], &["lint"], &["sweep"]],
    &[&["report"]],
    &[&["cli"], &["harness"]],
];

pub fn files(folder: &str, ending: &str) -> Vec<PathBuf> {
    let all = walkdir::WalkDir::new(Path::new(ROOT).join(folder))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    all.filter(|path| path.to_str().unwrap().ends_with(ending)).collect()
}

/// Each source file's module, and its text without comments.
fn sources() -> Vec<(String, PathBuf, String)> {
    let source = |path: PathBuf| {
        let top = path
            .strip_prefix(Path::new(ROOT).join("src"))
            .unwrap()
            .iter()
            .next()
            .unwrap()
            .to_str()
            .unwrap()
            .trim_end_matches(".rs")
            .to_owned();
        let code = fs::read_to_string(&path)
            .unwrap()
            .lines()
            .filter(|line| !line.trim_start().starts_with("//"))
            .collect::<Vec<_>>()
            .join("\n");
        (top, path, code)
    };
    files("src", ".rs")
        .into_iter()
        .map(source)
        .filter(|(top, ..)| !["lib", "main", "testing"].contains(&top.as_str()))
        .collect()
}

#[test]
fn imports_go_down_the_floors() {
    let import = Regex::new(r"crate::(?:\{([\w, ]+)\}|(\w+))").unwrap();
    for (module, path, code) in sources() {
        let floor = FLOORS
            .iter()
            .position(|chains| chains.concat().contains(&module.as_str()))
            .unwrap_or_else(|| panic!("{module} has no floor"));
        let beside = FLOORS[floor]
            .iter()
            .filter_map(|chain| Some(&chain[..=chain.iter().position(|name| *name == module)?]));
        let allowed: BTreeSet<_> = FLOORS[..floor]
            .iter()
            .flat_map(|chains| chains.iter().copied())
            .chain(beside)
            .flatten()
            .chain(&["testing"])
            .collect();
        for found in import.captures_iter(&code) {
            for name in found.get(1).or(found.get(2)).unwrap().as_str().split(", ") {
                assert!(allowed.contains(&name), "{} imports {name}", path.display());
            }
        }
    }
}

#[test]
fn only_the_top_floor_prints_or_reads_the_environment() {
    let forbidden =
        Regex::new(r"env::(var|args|current_dir|temp_dir)|io::std(out|err|in)|print(ln)?!")
            .unwrap();
    for (_, path, code) in
        sources().iter().filter(|(module, ..)| !["cli", "harness"].contains(&module.as_str()))
    {
        assert!(!forbidden.is_match(code), "{}", path.display());
    }
}

#[test]
fn no_tool_is_named_in_the_engine() {
    let tools = Regex::new(r"(?i)\b(kapi|ruff|typos|codespell|shellcheck|eslint|biome|markdownlint|vale|clippy|sqlfluff|wordgate)\b").unwrap();
    for (_, path, code) in sources() {
        assert_eq!(tools.find(&code).map(|found| found.as_str()), None, "{}", path.display());
    }
}

fn schema(name: &str) -> jsonschema::Validator {
    jsonschema::validator_for(
        &serde_json::from_str(
            &fs::read_to_string(format!("{ROOT}/schema/{name}.schema.json")).unwrap(),
        )
        .unwrap(),
    )
    .unwrap()
}

fn yaml(path: &Path) -> Value {
    let mut value: serde_yaml::Value =
        serde_yaml::from_str(&fs::read_to_string(path).unwrap()).unwrap();
    value.apply_merge().unwrap();
    serde_json::to_value(value).unwrap()
}

#[test]
fn the_schemas_have_not_drifted() {
    for name in ["expect", "gateproof", "profile", "report"] {
        let stored = fs::read_to_string(format!("{ROOT}/schema/{name}.schema.json")).unwrap();
        assert!(
            Scratch::empty().gateproof(&["schema", name]).stdout == stored,
            "{name} has drifted: run `make schema`"
        );
    }
}

#[test]
fn the_schemas_accept_every_file_in_the_repository() {
    let everywhere = |ending| {
        ["cases", "examples"].iter().flat_map(|folder| files(folder, ending)).collect::<Vec<_>>()
    };
    for (name, paths) in [
        ("expect", everywhere("/expect.yaml")),
        ("gateproof", everywhere("/gateproof.yaml")),
        ("profile", files("src/builtin/profiles", ".yaml")),
    ] {
        let validator = schema(name);
        assert!(!paths.is_empty());
        for path in paths {
            assert_eq!(
                validator.validate(&yaml(&path)).map_err(|error| error.to_string()),
                Ok(()),
                "{}",
                path.display()
            );
        }
    }
}

#[test]
fn the_case_schema_refuses_what_the_compiler_refuses() {
    let validator = schema("expect");
    for text in [
        "{}",
        "{stages: [{hok: {}}]}",
        "{stages: [{files: [{path: a, fix: null}]}]}",
        "{stages: [{hook: {xfail: true}}]}",
    ] {
        assert!(!validator.is_valid(&serde_yaml::from_str(text).unwrap()), "{text}");
    }
}

#[test]
fn the_sample_suite_passes_and_its_report_fits_the_schema() {
    let outcome =
        Scratch::empty().run_with(&[&format!("{ROOT}/cases"), "--bin", &wordgate()]).exits(0);
    assert_eq!(outcome.json["summary"]["expected_fail"], 3);
    assert_eq!(schema("report").validate(&outcome.json).map_err(|error| error.to_string()), Ok(()));
}
