//! Ordinary settings of a tool, and ordinary paths, do not break its profile.

use super::{installed, rows};
use crate::support::{Outcome, Scratch};

const FINDS_ONE: &str = "check: {failing: 1}";

/// The tool finds the one fault of `file` under each of `settings`, which follow `start` in its config.
#[track_caller]
fn under_each(tool: &str, file: (&str, &str), (config, start): (&str, &str), settings: &[&str]) {
    let texts = Vec::from_iter(settings.iter().map(|setting| format!("{start}\n{setting}\n")));
    let files = Vec::from_iter(texts.iter().map(|text| [file, (config, text)]));
    rows(tool, tool, &[], &Vec::from_iter(files.iter().map(|files| (&files[..], FINDS_ONE, ""))));
}

#[test]
#[ignore = "make test-linters"]
fn of_python_tools() {
    let of_black = ["quiet = true", "verbose = true", "color = true", "target-version = ['py314']"];
    under_each("black", ("a.py", "x=1\n"), ("pyproject.toml", "[tool.black]"), &of_black);
    let of_codespell =
        ["summary =", "context = 2", "count =", "enable-colors =", "interactive = 3"];
    under_each(
        "codespell",
        ("a.txt", "Recieve it\nnow\n"),
        (".codespellrc", "[codespell]"),
        &of_codespell,
    );
    let of_mypy = [
        "warn_unused_configs = True\n[mypy-b.*]",
        "junit_xml = j.xml\nnum_workers = 2\ninstall_types = True",
    ];
    under_each("mypy", ("a.py", "x: int = ''\n"), ("mypy.ini", "[mypy]"), &of_mypy);
}

#[test]
#[ignore = "make test-linters"]
fn of_prettier() {
    under_each(
        "prettier",
        ("a.js", "let x=1\n"),
        (".prettierrc", ""),
        &["jsxBracketSameLine: true", "other: 1"],
    );
}

#[test]
#[ignore = "make test-linters"]
fn a_path_that_looks_like_a_glob_is_one_file() {
    let (tool, file) =
        ("markdownlint-cli2", ("app/(docs)/a.md", "# T\n\nSee https://example.com\n"));
    let mended = "fix: {after: \"# T\\n\\nSee <https://example.com>\\n\"}";
    rows(tool, tool, &[], &[(&[file], FINDS_ONE, ""), (&[file], mended, "")]);
}

#[test]
#[ignore = "make test-linters"]
fn a_standalone_biome_needs_no_node() {
    let packages = std::fs::read_dir(installed("biome") + "/../@biomejs").unwrap();
    let program = packages
        .map(|package| package.unwrap().path().join("biome"))
        .find(|path| path.is_file())
        .unwrap();
    let scratch = Scratch::of("target: biome\nsystem_path: false");
    scratch.write(
        "cases/t/expect.yaml",
        "rows: {a: {path: a.js, source: 'debugger;', check: {failing: 1}}}",
    );
    Outcome::of(scratch.command(&["run"]).env("PATH", program.parent().unwrap())).exits(0);
}
