//! What a case's machine starts with, and what it cannot reach.

use std::os::unix::fs::symlink;

use crate::support::{Outcome, ROOT, Scratch, check, fix, quoted, table};

/// A case that passes if `script` succeeds in the workspace.
fn holds(settings: &str, script: &str) -> String {
    format!(
        "{settings}\nstages: [{{steps: [{{sh: {}}}], commands: [{{args: [version]}}]}}]",
        quoted(script)
    )
}

#[test]
fn the_environment_is_built_from_nothing() {
    let scratch = Scratch::with("pass_env: [WANTED]\nenv: {SUITE: s}");
    scratch.case(
        "a",
        "env: {ON_SHOW: 'env | sort; cat', AT: <HOME>/x}\nstages: [{commands: [{args: [show]}]}]",
    );
    let mut command = scratch.command(&["run", "--format", "json"]);
    command
        .envs([("SECRET", "s"), ("WANTED", "w"), ("LLVM_PROFILE_FILE", "p")])
        .write_stdin("typed by the user");
    let outcome = Outcome::of(&mut command).exits(0);
    let seen = outcome.case("a")["commands"][0]["stdout"].as_str().unwrap();
    for line in [
        "AT=<HOME>/x",
        "HOME=<HOME>",
        "PATH=<PATH>:/usr/bin:/bin",
        "PWD=<WORKSPACE>",
        "TMPDIR=<SEED>/tmp",
        "TZ=UTC",
        "NO_COLOR=1",
    ] {
        assert!(seen.lines().any(|seen| seen == line), "{line} is not in {seen}");
    }
    assert!(["WANTED=w", "SUITE=s", "LLVM_PROFILE_FILE=p"].iter().all(|line| seen.contains(line)));
    assert!(!seen.contains("SECRET") && !seen.contains("typed"), "{seen}");
}

#[test]
fn fixtures_arrive_as_they_are_and_are_never_written_to() {
    let scratch = Scratch::new();
    let script = r#"test -x run.sh -a -d empty -a "$(readlink link)" = doc.md && test "$(od -An -tx1 data | tr -d ' ')" = 00ff && echo x > link"#;
    scratch
        .case("a", holds("", script))
        .write("cases/a/run.sh", "")
        .chmod("cases/a/run.sh", 0o755)
        .write("cases/a/data", b"\0\xff");
    std::fs::create_dir(scratch.path("cases/a/empty")).unwrap();
    symlink("doc.md", scratch.path("cases/a/link")).unwrap();
    scratch.run().has("a", "");
    assert_eq!(scratch.read("cases/a/doc.md"), "one\nteh end\n");
}

#[test]
fn home_git_and_placeholders_are_seeded() {
    table(
        &Scratch::new(),
        &[
            (holds("home: {.config/x: <WORKSPACE>, bin/y: {content: '', mode: 700}}", r#"test "$(cat ~/.config/x)" = "$PWD" -a -x ~/bin/y"#), "", ""),
            (holds("git: true", r#"test "$(git rev-list --count HEAD)" = 1 -a -z "$(git status -s)" && git commit -q --allow-empty -m x"#), "", ""),
            (holds("", "test -e .git"), "command=error", ""),
            ("git: true\nenv: {ON_ASK: touch doc.md; git status}\nstages: [{commands: [{args: [ask], changes: {}}]}]".to_owned(), "", ""),
        ],
    );
}

#[test]
fn no_path_leads_out_of_the_workspace() {
    let scratch = Scratch::new();
    scratch.write("outside/file", "kept");
    let outside = scratch.path("outside").display().to_string();
    let through_link = |step: &str| {
        format!(
            "stages: [{{steps: [{{sh: ln -s {outside} out; ln -s {outside}/new dangling}}, {step}], hook: {{}}}}]"
        )
    };
    let steps = [
        "{write: {path: out/file, content: x}}",
        "{remove: out/file}",
        "{write: {path: dangling, content: x}}",
    ];
    table(
        &scratch,
        &steps.map(|step| (through_link(step), "hook=error", "by way of a symbolic link")),
    );
    assert_eq!(
        (scratch.read("outside/file").as_str(), scratch.path("outside/new").exists()),
        ("kept", false)
    );

    let scratch = Scratch::new();
    scratch.case("a", holds("home: {../x: y}", "true")).case("b", holds("", "true"));
    symlink("../a/doc.md", scratch.path("cases/b/link")).unwrap();
    scratch
        .run()
        .exits(2)
        .says(&["leaves its root", "the link `link` leaves the case's directory"]);
}

#[test]
fn a_fixture_past_the_limit_is_refused() {
    let scratch = Scratch::new();
    scratch.case("a", holds("", "true"));
    std::fs::File::create(scratch.path("cases/a/sparse")).unwrap().set_len(1 << 40).unwrap();
    scratch.run().exits(2).says(&["256 MiB"]);
}

#[test]
fn a_write_always_moves_the_modification_time_on() {
    let expect = "stages: [{steps: [{sh: touch -t 209901010000 doc.md; touch -r doc.md was}, {write: {path: doc.md, content: teh}}, {sh: test doc.md -nt was}], hook: {blocks: true}}]";
    Scratch::new().case("a", expect).run().has("a", "");
}

#[test]
fn a_config_file_above_the_workspace_is_reported() {
    Scratch::new()
        .write("gate.toml", "")
        .case("a", holds("", "true"))
        .run()
        .has("a", "command=error")
        .says(&["gate.toml lies above the workspace"]);
}

#[test]
fn a_suite_can_drop_the_system_path_and_name_its_tools() {
    let scratch =
        Scratch::of("target: {name: shell, bin: /bin/sh}\nsystem_path: false\ntools: [cat]").lax();
    let expect = "shims: {vcs: [{args: [a], stdout: hi}]}\nstages: [{commands: [{args: [-c, 'cat doc.md && vcs a && ls'], exit: 127, stdout: {names: [teh, hi]}, calls: {vcs: [[a]]}}]}]";
    scratch.case("a", expect).run().has("a", "");
    Scratch::with("tools: [no-such-tool]")
        .lax()
        .case("a", holds("", "true"))
        .run()
        .exits(2)
        .says(&["the tool `no-such-tool` was not found"]);
}

#[test]
fn ready_made_machines_compose_and_the_case_wins() {
    let all = "machines: {claude-code: {version: 3.0.0, authenticated: no}, codex: {instructions: root}, cursor: {}}\nproject: {CLAUDE.md: own}\nshims: {codex: [{args: [--version], stdout: own}]}";
    let script = r#"test "$(claude --version)" = "3.0.0 (Claude Code)"; claude auth status && exit 1
        codex login status; test "$(codex --version)$(cat CLAUDE.md)" = ownown; grep -q "$PWD" ~/.claude.json; test -e .cursor/rules/project.mdc -a ! -e .cursorrules"#;
    let scratch = Scratch::with(
        "machines:\n  editor: {options: {theme: dark}, parts: [{home: {agents/AGENTS.md: $theme}}]}",
    );
    table(
        &scratch,
        &[
            (holds(all, script), "", ""),
            (
                holds(
                    "machines: {cursor: {rules: legacy}}",
                    "test -e .cursorrules -a ! -e AGENTS.md",
                ),
                "",
                "",
            ),
            (
                holds("machines: {editor: {theme: light}}", "grep -x light ~/agents/AGENTS.md"),
                "",
                "",
            ),
        ],
    );
    for (machines, says) in [
        ("{cursr: {}}", "did you mean `cursor`?"),
        ("{cursor: {rules: old}}", "`current`, `legacy`"),
        ("{editor: {}, codex: {}}", "different texts"),
    ] {
        scratch
            .case("bad", holds(&format!("machines: {machines}"), "true"))
            .gateproof(&["validate"])
            .exits(2)
            .says(&[says]);
    }
}

#[test]
fn the_aura_profile_works_on_a_stand_in() {
    let scratch =
        Scratch::of(&format!("target: {{extends: aura, bin: {ROOT}/tests/stand-ins/aura}}"));
    let repaired = "machines: {claude-code: {}}
stages:
  - steps: [{sh: rm ~/agents/AGENTS.md}]
    files:
      - path: .
        check: {failing: 1, report: [{rule: shared-file, file: ~/agents/AGENTS.md}]}
    commands:
      - args: [setup]
        changes: {~/agents/AGENTS.md: created}
        converges: {stdout: {names: [Already converged]}, journal: [~/agents/.backups]}
  - files: [{path: ., context: {names: [shared-file]}}]
";
    let logged_out = "machines: {claude-code: {authenticated: false}}\nstages: [{files: [{path: ., check: {failing: 0}}]}]";
    table(
        &scratch,
        &[(repaired, "", ""), (logged_out, "check=error", "claude-code: not logged in")],
    );
    scratch
        .case("bad", "stages: [{commands: [{args: [check, --home=/x]}]}]")
        .run()
        .exits(2)
        .says(&["`--home` is supplied by the profile"]);
}

#[test]
fn one_check_shows_its_findings_calls_changes_and_diagnostics() {
    let scratch =
        Scratch::of(&format!("target: {{extends: aura, bin: {ROOT}/tests/stand-ins/aura}}"));
    let case = |is_logged_in: bool, keys: &str| {
        format!(
            "machines: {{claude-code: {{authenticated: {is_logged_in}}}}}\nstages: [{{files: [{{path: ., check: {{failing: 0, {keys}}}}}]}}]"
        )
    };
    table(
        &scratch,
        &[
            (case(true, "calls: {claude: [[auth, status]]}, changes: {}, diagnostics: []"), "", ""),
            (case(true, "calls: {claude: []}"), "check.calls=fail", "auth"),
            (case(true, "changes: {~/new: created}"), "check.changes=fail", "~/new"),
            (
                case(true, "diagnostics: [not logged in]"),
                "check.diagnostics=fail",
                "no diagnostic holds",
            ),
            (case(false, "diagnostics: [not logged in]"), "", ""),
            (case(false, "diagnostics: []"), "check.diagnostics=fail", "further diagnostic"),
            (case(false, "json: {'$.diagnostics[0].id': claude-code}"), "", ""),
            (case(false, "json: {$.summary.exitCode: 0}"), "check=error", "did not run"),
        ],
    );
    let writes = |keys| check("touch ~/log; ON_CHECK= gate check doc.md", keys);
    table(
        &Scratch::new(),
        &[
            (writes("changes: {~/log: created}"), "", ""),
            (writes("changes: {}"), "check.changes=fail", ""),
        ],
    );
}

#[test]
fn a_second_fix_adds_no_entry_to_the_journal_and_nothing_to_home() {
    let scratch = Scratch::extending("state: [~/undo], journal: [~/undo]");
    let fixes = |script: &str| {
        fix(
            &format!(
                "mkdir -p ~/undo/lock; echo $$ > ~/undo/lock/id; {script}; ON_FIX= gate fix doc.md"
            ),
            "may_change: true, converges: true",
        )
    };
    table(
        &scratch,
        &[
            (fixes("! grep -q teh doc.md || touch ~/undo/$$"), "", ""),
            (fixes("touch ~/undo/$$"), "fix.converges=fail", "~/undo/"),
        ],
    );
    table(
        &Scratch::new().lax(),
        &[(fix("echo more >> ~/.rc", "converges: true"), "fix.converges=fail", "~/.rc")],
    );
}

#[test]
fn a_case_finds_no_trace_of_the_one_before_it() {
    let scratch = Scratch::of("target: {name: sh, bin: /bin/sh}").with_writes();
    scratch.write("precious/file", "kept");
    let look = format!(
        "cd ..; pwd >> {}; find . -exec ls -ld {{}} + | cut -c1-10 | sort; find . | sort; cd project",
        scratch.path("names").display()
    );
    let deeds = [
        "touch a ~/b $TMPDIR/c ../bin/d; mkdir -p e/f".to_owned(),
        "chmod 711 ~".to_owned(),
        "chmod 711 ..".to_owned(),
        "touch ../beside".to_owned(),
        "mkdir locked; touch locked/a; chmod 0 locked".to_owned(),
        format!("rmdir $TMPDIR; ln -s {} $TMPDIR", scratch.path("precious").display()),
        "true".to_owned(),
    ];
    for (index, deed) in deeds.iter().enumerate() {
        // Only the folders of a slow case serve the very next one.
        let script = format!(
            "sleep 0.03; ({look}) > {}; {deed}",
            scratch.path(&format!("seen{index}")).display()
        );
        let stage = format!("commands: [{{args: [-c, {}]}}]", quoted(&script));
        scratch.case(&index.to_string(), format!("stages: [{{{stage}}}]"));
    }
    scratch.run_with(&["-j", "1"]).exits(0);
    for (index, deed) in deeds.iter().enumerate().take(deeds.len() - 1) {
        assert_eq!(scratch.read(&format!("seen{}", index + 1)), scratch.read("seen0"), "{deed}");
    }
    let names = scratch.read("names");
    assert_eq!(names.lines().collect::<std::collections::BTreeSet<_>>().len(), deeds.len());
    assert_eq!(scratch.read("precious/file"), "kept");
}

#[test]
fn a_link_in_place_of_the_project_is_neither_read_nor_emptied() {
    let scratch = Scratch::of("target: {name: sh, bin: /bin/sh}");
    scratch.write("precious/file", "kept");
    let swap =
        format!("cd ..; rm -r project; ln -s {} project", scratch.path("precious").display());
    scratch.case(
        "a",
        format!("stages: [{{commands: [{{args: [-c, 'sleep 0.03; {swap}'], changes: {{}}}}]}}]"),
    );
    scratch.run().exits(1).says(&["cannot read `.`"]);
    assert_eq!(scratch.read("precious/file"), "kept");
}
