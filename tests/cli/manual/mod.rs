//! The manual: each example is run, and each link leads somewhere.

mod reader;

use std::fs;
use std::path::Path;

pub use reader::Reader;
use regex::Regex;

use crate::linters::installed;
use crate::repository::files;
use crate::support::{ROOT, Scratch, claude};

const WITH_PYTHON: [&str; 3] = ["walkthrough-linter", "walkthrough-hook", "lint"];
const WITH_ESLINT: [&str; 2] = ["walkthrough-rule", "custom-rules"];
const WITH_AGENTS: [&str; 4] = ["../README", "hooks", "agents", "policy"];
const WITH_RUFF: [&str; 10] = [
    "writing-cases",
    "tables",
    "green",
    "vary-and-audit",
    "growing",
    "sweep",
    "profiles",
    "ci",
    "containment",
    "workspace",
];
/// The tests of `evals` and of `packages` follow these.
const FOLLOWED_ELSEWHERE: [&str; 2] = ["evals", "install"];

/// A fenced block of a page.
pub struct Example {
    /// Where the sentence before it says to save it.
    file: Option<String>,
    language: String,
    body: String,
}

/// `page` is a path from `docs/`, without its ending.
pub fn text_of(page: &str) -> String {
    fs::read_to_string(format!("{ROOT}/docs/{page}.md")).unwrap()
}

fn examples(page: &str) -> Vec<Example> {
    let fenced =
        Regex::new(r"(?s)(?:`(?<file>[^`\n]+)`:\n\n)?```(?<language>\w+)\n(?<body>.*?)```")
            .unwrap();
    let example = |found: regex::Captures<'_>| Example {
        file: found.name("file").map(|file| file.as_str().to_owned()),
        language: found["language"].to_owned(),
        body: found["body"].to_owned(),
    };
    fenced.captures_iter(&text_of(page)).map(example).collect()
}

/// The example that `page` saves as `name`, or else its first in that language.
pub fn example(page: &str, name: &str) -> String {
    let is_named = |it: &Example| it.file.as_ref().unwrap_or(&it.language) == name;
    examples(page).into_iter().find(is_named).expect(name).body
}

fn pages() -> Vec<String> {
    let docs = files("docs", ".md");
    let names = docs.iter().map(|path| path.file_stem().unwrap().to_str().unwrap());
    names.chain(["../README", "../CHANGELOG", "../CONTRIBUTING"]).map(str::to_owned).collect()
}

#[test]
fn no_example_is_without_a_test() {
    let followed =
        [&WITH_PYTHON[..], &WITH_ESLINT, &WITH_AGENTS, &WITH_RUFF, &FOLLOWED_ELSEWHERE].concat();
    // Each has a test of its own below, but for the diagram.
    let others = [
        ("../README", "sh"),
        ("agents", "json"),
        ("ci", "toml"),
        ("ci", "rust"),
        ("architecture", "text"),
    ];
    for page in pages() {
        for Example { file, language, body } in examples(&page) {
            let is_followed =
                followed.contains(&page.as_str()) && (file.is_some() || language == "console");
            assert!(is_followed || others.contains(&(&page, &language)), "{page}:\n{body}");
        }
    }
}

#[test]
fn the_pages_that_need_only_python() {
    for page in WITH_PYTHON {
        Reader::new().follows(page);
    }
}

#[test]
fn ci_runs_the_commands_that_set_the_project_up() {
    let script = fs::read_to_string(format!("{ROOT}/.ci/run")).unwrap();
    for line in example("../README", "sh").lines() {
        let command = line.split('#').next().unwrap().trim();
        assert!(Regex::new(&format!(r"step {command}\s")).unwrap().is_match(&script), "{command}");
    }
}

#[test]
fn the_example_for_cargo_is_the_one_that_rustdoc_compiles() {
    let source = fs::read_to_string(format!("{ROOT}/src/harness.rs")).unwrap();
    for line in (example("ci", "toml") + &example("ci", "rust")).lines() {
        assert!(source.contains(format!("/// {line}").trim_end()), "{line}");
    }
}

#[test]
fn the_denial_for_all_agents_is_heard_by_each() {
    let scratch = Scratch::of("agents: [claude-code, codex, gemini-cli, copilot-cli]");
    let hooks = |event: &str| {
        let command = format!("cat >/dev/null; echo '{}'", example("agents", "json").trim());
        serde_json::json!({"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}})
    };
    scratch.case("a", "guard: {deny: [{command: ls, names: [WHY]}]}");
    for (file, event) in [
        (".claude/settings.json", "PreToolUse"),
        (".codex/hooks.json", "PreToolUse"),
        (".gemini/settings.json", "BeforeTool"),
    ] {
        scratch.write(&format!("cases/a/{file}"), hooks(event).to_string());
    }
    scratch.run().exits(0).says(&["4 pass"]);
}

#[test]
#[ignore = "needs the agents' CLIs: make test-agent"]
fn the_pages_that_need_an_agent() {
    let programs =
        [claude(), std::env::var("CODEX_UNDER_TEST").unwrap(), installed("ruff") + "/ruff"];
    for page in WITH_AGENTS {
        programs.iter().fold(Reader::new().with_node(), |reader, it| reader.with(it)).follows(page);
    }
}

/// `make test-linters` selects tests by this module's name.
mod linters {
    use super::*;

    fn with_ruff() -> Reader {
        Reader::new().with(&(installed("ruff") + "/ruff"))
    }

    #[test]
    #[ignore = "make test-linters"]
    fn the_pages_that_need_ruff() {
        for page in WITH_RUFF {
            with_ruff().follows(page);
        }
    }

    #[test]
    #[ignore = "make test-linters"]
    fn the_pages_that_need_eslint() {
        let reader = Reader::new().with_node();
        let packages = fs::canonicalize(installed("eslint") + "/..").unwrap();
        std::os::unix::fs::symlink(packages, reader.path("node_modules")).unwrap();
        // The second page goes on from the first.
        reader.follows(WITH_ESLINT[1]);
    }

    /// GitLab is a stand-in: the test runs each job's script with its variables.
    #[test]
    #[ignore = "make test-linters"]
    fn the_jobs_for_gitlab_merge_their_shards() {
        let jobs: serde_json::Value =
            serde_yaml::from_str(&example("ci", ".gitlab-ci.yml")).unwrap();
        let [shard, matrix] = ["shard", "matrix"].map(|job| jobs[job]["script"].as_str().unwrap());
        let (reader, total) = (with_ruff(), jobs["shard"]["parallel"].as_u64().unwrap());
        reader.follows("writing-cases");
        for index in 1..=total {
            reader.runs(&format!("CI_NODE_INDEX={index} CI_NODE_TOTAL={total}; {shard}")).exits(0);
        }
        reader.runs(&format!("{matrix} && ls")).says(&[
            "3 cases: 3 pass",
            "junit.xml",
            "matrix.html",
        ]);
    }

    #[test]
    #[ignore = "make test-linters"]
    fn the_workflow_for_github_is_valid() {
        let reader = Reader::new().with(&(installed("actionlint") + "/actionlint"));
        reader.follows("install");
        reader.runs("actionlint .github/workflows/gateproof.yml").exits(0);
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && !"-_".contains(c), "")
    };
    for page in pages() {
        let path = Path::new(ROOT).join(format!("docs/{page}.md"));
        for found in link.captures_iter(&text_of(&page)) {
            let file =
                if found[1].is_empty() { path.clone() } else { path.with_file_name(&found[1]) };
            assert!(file.exists(), "{page}: {}", &found[0]);
            let Some(wanted) = found.get(2) else { continue };
            let linked = fs::read_to_string(file).unwrap();
            let mut headings = linked.lines().filter(|line| line.starts_with('#'));
            assert!(headings.any(|line| anchor(line) == wanted.as_str()), "{page}: {}", &found[0]);
        }
    }
}
