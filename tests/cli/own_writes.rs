//! What gateproof itself writes never takes the place of a user's file, and never copies a private one.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::support::{ROOT, Scratch, check};

#[test]
fn no_command_writes_its_result_over_an_input() {
    let scratch = Scratch::of("target: own.yaml\nplugin: ../plugin");
    let files = [
        ("cases/own.yaml", format!("extends: {ROOT}/tests/stand-ins/gate.yaml")),
        ("cases/a/doc.md", "one\nteh end\n".into()),
        ("cases/gateproof.yaml", scratch.read("cases/gateproof.yaml")),
        ("plugin/hooks/hooks.json", "{\"hooks\": {}}".into()),
        ("corpus/a.md", "text\n".into()),
        ("gate.conf", "settings".into()),
        ("queries.yaml", "[{query: hello, owner: none}]".into()),
    ];
    scratch.case("a", check("", "failing: 1")).case("b", check("", "failing: 1"));
    for (path, text) in &files {
        scratch.write(path, text);
    }
    symlink("cases/gateproof.yaml", scratch.path("link")).unwrap();
    scratch.gateproof(&["run", "--json", "earlier.json"]).exits(0);
    let earlier = scratch.read("earlier.json");
    let sweep = "sweep corpus --glob *.md --with gate.conf";
    for command in [
        "run --json cases/gateproof.yaml",
        "run --json link",
        "run --junit cases/own.yaml",
        "run --html cases/a/doc.md",
        "run cases/b --markdown cases/a/doc.md",
        "run --json plugin/hooks/hooks.json",
        "run --json cases/new/expect.yaml",
        "run --json new.out --junit ./new.out",
        "run --baseline earlier.json --html earlier.json",
        "report earlier.json --json earlier.json",
        "report earlier.json --markdown cases/a/doc.md",
        "audit --json cases/own.yaml",
        "eval --json cases/own.yaml",
        "triggers queries.yaml --plugin plugin --check --json queries.yaml",
        &format!("{sweep} --json cases/gateproof.yaml"),
        &format!("{sweep} --json cases/own.yaml"),
        &format!("{sweep} --json gate.conf"),
        &format!("{sweep} --markdown corpus/a.md"),
    ] {
        let outcome = scratch.gateproof(&Vec::from_iter(command.split(' ')));
        assert!(
            outcome.code == 2 && outcome.text.contains("would overwrite"),
            "{command}: {}",
            outcome.text
        );
        assert!(files.iter().all(|(path, text)| scratch.read(path) == *text), "{command}");
        assert_eq!(scratch.read("earlier.json"), earlier, "{command}");
    }
}

#[test]
fn an_earlier_result_is_replaced_even_inside_a_plugin() {
    let scratch = Scratch::with("plugin: ..");
    scratch
        .case("a", check("", "failing: 1"))
        .write("queries.yaml", "[{query: hello, owner: none}]");
    scratch.write("corpus/a.md", "text\n");
    for command in [
        "run --json r.json --junit r.xml --markdown r.md --html r.html",
        "audit --json audit.json",
        "triggers queries.yaml --plugin . --check --json gaps.json",
        "sweep corpus --glob *.md --json sweep.json --markdown sweep.md",
    ] {
        for _ in 0..2 {
            scratch.gateproof(&Vec::from_iter(command.split(' '))).exits(0);
        }
    }
}

#[test]
fn shrink_writes_only_the_file_that_it_shrank() {
    let scratch = Scratch::new();
    let table = r#"
env: {ON_FIX: 'grep -q loop $1 && echo x >> $1; true'}
rows:
  two:
    path: keep.md
    source: "precious\n"
    stages: [{files: [{path: keep.md, fix: {}}, {path: other.md, fix: {may_change: true, converges: true}}]}]
"#;
    scratch.write("cases/t/expect.yaml", table).write("cases/t/other.md", "one\nloop\ntwo\n");
    scratch
        .gateproof(&["shrink", "cases/t/two", "--write"])
        .exits(2)
        .says(&["`other.md` is not rewritten"]);
    assert_eq!(scratch.read("cases/t/expect.yaml"), table);
}

/// A repository in which git ignores some files.
fn repository(scratch: Scratch) -> Scratch {
    scratch.git("init -q").git("config core.excludesFile more-rules");
    scratch.write("more-rules", "private/\n").write(".gitignore", "/.env\n*.local.json\n");
    for path in [".env", "private/a.md", "docs/b.local.json", "docs/private/c.md"] {
        scratch.write(path, "hush\n");
    }
    scratch.write("docs/a.md", "teh\n");
    scratch
}

fn has_copied_a_secret(scratch: &Scratch) -> bool {
    let mut entries = walkdir::WalkDir::new(scratch.path("cases")).into_iter().flatten();
    entries
        .any(|entry| std::fs::read_to_string(entry.path()).is_ok_and(|text| text.contains("hush")))
}

#[test]
fn init_copies_no_file_that_git_ignores() {
    let scratch = repository(Scratch::empty());
    let settings = |command: &str| {
        json!({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": command}]}]}})
            .to_string()
    };
    scratch.write(".gemini/settings.json", "{}").write("stop.sh", "true\n");
    scratch.write(".claude/settings.json", settings("test -f .env; sh stop.sh"));
    scratch.write(".claude/settings.local.json", settings("true hush"));
    scratch
        .gateproof(&["init", "--yes"])
        .exits(0)
        .says(&["git ignores .env", "git ignores .claude/settings.local.json"]);
    assert!(!has_copied_a_secret(&scratch));
    let looks = "test -f stop.sh; test ! -e .env; test ! -e .claude/settings.local.json";
    scratch.case("a", format!("stages: [{{steps: [{{sh: {looks}}}], hook: {{blocks: false}}}}]"));
    scratch.run().exits(0);
}

#[test]
fn new_copies_no_file_that_git_ignores() {
    let scratch = repository(Scratch::new());
    symlink(".env", scratch.path("linked.md")).unwrap();
    for named in
        ["a docs/a.md .env", "a private/a.md", "a private", "a linked.md", "t/a --row private/a.md"]
    {
        let args = Vec::from_iter(["new"].into_iter().chain(named.split(' ')));
        scratch.gateproof(&args).exits(2).says(&["git ignores"]);
    }
    scratch.gateproof(&["new", "a", "docs/a.md", "--suite", "cases"]).exits(0);
    scratch.gateproof(&["new", "b", "docs"]).says(&["git ignores docs/b.local.json and 1 more"]);
    assert!(!has_copied_a_secret(&scratch));

    scratch
        .write("cases/a/own.local.json", "hush")
        .gateproof(&["new", "c", "--from", "a"])
        .exits(0);
    assert!(
        scratch.path("cases/c/docs/a.md").exists()
            && !scratch.path("cases/c/own.local.json").exists()
    );
}

#[test]
fn a_sweep_gives_the_gate_no_config_of_the_corpus() {
    let scratch =
        Scratch::extending("config_files: [gate.md], project_config_files: [.tool/rules.md]");
    for name in ["a.md", "gate.md", "pkg/GATE.md", "not-gate.md", "pkg/.tool/rules.md"] {
        scratch.write(&format!("corpus/{name}"), "text\n");
    }
    scratch
        .gateproof(&["sweep", "corpus", "--glob", "*.md", "--json", "out.json"])
        .exits(0)
        .says(&["2 clean", "2 unchecked", "would load it as its config"]);
    scratch.gateproof(&["sweep", "corpus/gate.md"]).exits(2);
}
