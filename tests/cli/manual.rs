//! The manual's examples and links.

use std::fs;
use std::path::{Path, PathBuf};

use regex::Regex;

use crate::repository::files;
use crate::support::{Outcome, ROOT, Scratch};

fn pages() -> Vec<(PathBuf, String)> {
    let paths = files("docs", ".md").into_iter().chain(
        ["README.md", "CHANGELOG.md", "CONTRIBUTING.md"].map(|name| Path::new(ROOT).join(name)),
    );
    paths.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
}

/// A suite around one example. Its first line says what it is, unless it is a case.
fn suite_around(example: &str) -> Option<Scratch> {
    let (suite, case) = match example.lines().next().unwrap() {
        "# .gitlab-ci.yml" => return None,
        "# gateproof.yaml" => (
            format!("{example}{}", if example.contains("target:") { "" } else { "target: kapi" }),
            "stages: [{commands: [{args: [x]}]}]",
        ),
        "# profile" => ("target: ./profile.yaml".to_owned(), "stages: [{commands: [{args: [x]}]}]"),
        "# of ESLint" => ("target: eslint".to_owned(), example),
        first if first.starts_with("each:") => {
            ("target: {extends: ruff, bin: cat}".to_owned(), example)
        }
        _ => (format!("target: kapi\nplugin: {ROOT}/examples/plugin"), example),
    };
    let scratch = Scratch::of(&suite);
    scratch
        .case("example", case)
        .write("cases/profile.yaml", example)
        .write("cases/example/doc.fixed", "");
    for path in Regex::new(r"- path: (\S+)").unwrap().captures_iter(case) {
        scratch.write(&format!("cases/example/{}", &path[1]), "text\n");
    }
    Some(scratch)
}

#[test]
fn every_yaml_example_compiles() {
    let fenced = Regex::new(r"(?s)```yaml\n(.*?)```").unwrap();
    let mut compiled = 0;
    // The walk-throughs have a test that runs them.
    for (path, text) in pages().into_iter().filter(|(_, text)| !text.starts_with("# Walk-through"))
    {
        for example in fenced.captures_iter(&text) {
            let Some(scratch) = suite_around(&example[1]) else { continue };
            let outcome =
                Outcome::of(scratch.command(&["validate", "cases"]).env("HOME", scratch.path("")));
            assert_eq!(outcome.code, 0, "{}:\n{}{}", path.display(), &example[1], outcome.text);
            compiled += 1;
        }
    }
    assert!(compiled > 10, "only {compiled} examples were found");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for (path, text) in pages() {
        for found in link.captures_iter(&text) {
            let file =
                if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            assert!(file.exists(), "{}: {}", path.display(), &found[0]);
            let Some(wanted) = found.get(2) else { continue };
            let page = fs::read_to_string(file).unwrap();
            let mut headings = page.lines().filter(|line| line.starts_with('#'));
            assert!(
                headings.any(|line| anchor(line) == wanted.as_str()),
                "{}: {}",
                path.display(),
                &found[0]
            );
        }
    }
}
