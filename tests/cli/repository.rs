//! What holds the repository itself together.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use crate::support::{ROOT, Scratch, wordgate};

/// Each module may import only those before it.
const FLOORS: [&str; 12] = [
    "testing",
    "base",
    "workspace",
    "agents",
    "gate",
    "checks",
    "case",
    "engine",
    "tools",
    "report",
    "cli",
    "harness",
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
    let floor = |module: &str| FLOORS.iter().position(|name| *name == module).expect(module);
    for (module, path, code) in sources() {
        for import in imports(&path, &code) {
            assert!(floor(&import[0]) <= floor(&module), "{} imports {import:?}", path.display());
        }
    }
}

/// The path of the module that a source file is.
fn module_of(file: &Path) -> Vec<String> {
    let file = file.strip_prefix(Path::new(ROOT).join("src")).unwrap().with_extension("");
    file.iter().map(|part| part.to_str().unwrap().to_owned()).filter(|part| part != "mod").collect()
}

/// The paths that a file names, from the crate's root. Its own tests are left out.
fn imports(file: &Path, code: &str) -> Vec<Vec<String>> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\b((?:crate|super)(?:::\w+)*)(?:::\{([^}]*)\})?").unwrap());
    let mut all = Vec::new();
    for found in PATH.captures_iter(code.split("#[cfg(test)]\nmod tests {").next().unwrap()) {
        let mut path = module_of(file);
        for part in found[1].split("::") {
            match part {
                "crate" => path.clear(),
                "super" => drop(path.pop()),
                name => path.push(name.to_owned()),
            }
        }
        let names = found.get(2).map_or("", |list| list.as_str()).split(',').map(str::trim);
        all.extend(names.map(|name| {
            Vec::from_iter(path.iter().cloned().chain((!name.is_empty()).then(|| name.to_owned())))
        }));
    }
    all.retain(|path| !path.is_empty());
    all
}

/// A name that a folder's `mod.rs` passes on counts as the file's that it comes from.
#[test]
fn no_two_parts_of_a_module_import_each_other() {
    let (sources, mut origins) = (sources(), BTreeMap::new());
    let passed_on = Regex::new(r"pub(?:\(\w+\))? use (?:self::)?(\w+)::\{?([^;}]*)").unwrap();
    for (_, file, code) in &sources {
        for found in passed_on.captures_iter(code) {
            origins.extend(
                found[2]
                    .split(',')
                    .map(|name| ((module_of(file), name.trim().to_owned()), found[1].to_owned())),
            );
        }
    }
    let modules: BTreeSet<_> = sources.iter().map(|(_, file, _)| module_of(file)).collect();
    let mut edges = BTreeSet::new();
    for (_, file, code) in &sources {
        let own = module_of(file);
        for import in imports(file, code) {
            let shared = own.iter().zip(&import).take_while(|(a, b)| a == b).count();
            let Some(name) = import.get(shared).filter(|_| shared < own.len()) else { continue };
            let part = origins.get(&(own[..shared].to_vec(), name.clone())).unwrap_or(name);
            let (from, to) =
                (own[..=shared].to_vec(), [&own[..shared], std::slice::from_ref(part)].concat());
            edges.extend((from != to && modules.contains(&to)).then_some((from, to)));
        }
    }
    // What is left once the ends of chains are taken away is a circle.
    while let Some(end) = edges.iter().find(|(from, to)| {
        edges.iter().all(|(next, _)| next != to) || edges.iter().all(|(_, last)| last != from)
    }) {
        edges.remove(&end.clone());
    }
    let circles = edges.iter().map(|(from, to)| format!("{} -> {}", from.join("/"), to.join("/")));
    assert_eq!(Vec::from_iter(circles).join("\n"), "");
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
