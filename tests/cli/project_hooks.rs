//! `hooks_from`: a suite tests its project's hooks as they are today, and not a copy.

use serde_json::json;

use crate::support::Scratch;

const GUARD: &str = ".claude/hooks/guard.sh";

fn project() -> Scratch {
    let scratch = Scratch::empty();
    let handler = json!({"type": "command", "command": format!("sh {GUARD}")});
    let settings = json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}, "permissions": {"deny": ["Bash(make *)"]}});
    scratch.write(".claude/settings.json", settings.to_string());
    scratch.write(GUARD, "! grep -q push || { echo No. >&2; exit 2; }\n");
    scratch.gateproof(&["init", "--yes"]).exits(0).omits("copy");
    scratch
}

#[test]
fn a_change_to_the_projects_guard_reaches_written_recorded_and_saved_cases() {
    let scratch = project();
    scratch.write("cases/written/expect.yaml", "guard: {deny: [git push]}");
    scratch.gateproof(&["new", "recorded", "--command", "git push"]).exits(0);
    scratch.write("past.txt", "git push\nls\nmake all\n");
    scratch.gateproof(&["sweep", "--calls", "past.txt", "--save", "cases"]).exits(0);
    scratch.run().exits(0).says(&["5 cases: 5 pass"]);
    scratch.write(GUARD, "cat >/dev/null\n").run().exits(1).says(&["2 pass, 3 fail"]);
}

#[test]
fn a_cases_own_file_takes_the_place_of_the_projects() {
    let scratch = project();
    scratch
        .write("cases/a/expect.yaml", "guard: {none: [git push]}")
        .write(&format!("cases/a/{GUARD}"), "true");
    scratch.write(
        "cases/b/expect.yaml",
        format!("project: {{{GUARD}: 'true'}}\nguard: {{none: [git push]}}"),
    );
    scratch.run().exits(0).says(&["3 pass"]);
}

#[test]
fn broken_or_missing_settings_are_never_green() {
    let scratch = project();
    scratch.write(".claude/settings.json", "{").run().exits(1).says(&["no hook fired"]);
    scratch.write("cases/gateproof.yaml", "hooks_from: .");
    scratch.gateproof(&["run"]).exits(2).says(&["gateproof.yaml:1", "has no agent's settings"]);
}

fn project_with(command: &str, files: &[(&str, &str)]) -> Scratch {
    let (scratch, handler) = (Scratch::empty(), json!({"type": "command", "command": command}));
    let settings = json!({"hooks": {"PreToolUse": [{"hooks": [handler]}]}});
    scratch.write(".claude/settings.json", settings.to_string());
    for (path, text) in files {
        scratch.write(path, text);
    }
    scratch.write("cases/gateproof.yaml", "hooks_from: ..");
    scratch.write("cases/t/expect.yaml", "guard: {deny: [git push], none: [ls]}");
    scratch
}

const DENIES: &str = "! grep -q push || { echo No. >&2; exit 2; }\n";

#[test]
fn a_guard_gets_the_files_that_it_runs_on() {
    let in_python =
        "import sys\nif 'push' in input():\n    print('No.', file=sys.stderr)\n    sys.exit(2)\n";
    let layouts: [(&str, &[(&str, &str)]); 13] = [
        (r#"sh "$CLAUDE_PROJECT_DIR/my scripts/g.sh""#, &[("my scripts/g.sh", DENIES)]),
        (r#"cd "$CLAUDE_PROJECT_DIR/s" && sh ./g.sh"#, &[("s/g.sh", DENIES)]),
        ("sh $(git rev-parse --show-toplevel)/s/g.sh", &[("s/g.sh", DENIES)]),
        ("sh s/g.sh", &[("s/g.sh", "for f in s/d/*; do . $f; done"), ("s/d/a", DENIES)]),
        ("sh s/g.sh", &[("s/g.sh", ". lib/a.sh"), ("lib/a.sh", ". etc/b"), ("etc/b", DENIES)]),
        ("python3 -B s/g.py", &[("s/g.py", "import rules"), ("s/rules.py", in_python)]),
        (
            "sh s/g.sh",
            &[("s/g.sh", "for f in $PWD/rules.d/*; do . $f; done"), ("rules.d/a", DENIES)],
        ),
        ("python3 -B g.py", &[("g.py", "import own.rules"), ("own/rules.py", in_python)]),
        ("python3 -B g.py", &[("g.py", "import rules"), ("rules.py", in_python)]),
        ("sh a/s/g.sh", &[("a/s/g.sh", ". $(dirname $0)/../lib/b"), ("a/lib/b", DENIES)]),
        (
            "sh a/s/g.sh",
            &[("a/s/g.sh", "for f in $(dirname $0)/../d/*; do . $f; done"), ("a/d/b", DENIES)],
        ),
        (
            "python3 -B g.py",
            &[
                ("g.py", "exec(open('/'.join(['a', 'b', 'c', 'd'])).read())"),
                ("a/b/c/d", in_python),
            ],
        ),
        ("python3 -B g.py", &[("g.py", "from own import rules"), ("own/rules.py", in_python)]),
    ];
    for (command, files) in layouts {
        project_with(command, files).run().exits(0).says(&["2 pass"]);
    }
}

#[test]
fn a_file_that_a_guard_reads_only_if_it_is_there_counts() {
    let guard = format!("[ ! -e etc/off ] || exit 0\n{DENIES}");
    let scratch = project_with("sh s/g.sh", &[("s/g.sh", &guard), ("src/other.sh", "")]);
    scratch.write("cases/sees/expect.yaml", "stages: [{steps: [{sh: 'test ! -e src'}], hook: {event: PreToolUse, tool: Bash, argument: ls}}]");
    scratch.run().exits(0);
    scratch.write("etc/off", "").run().exits(1).says(&["2 pass, 1 fail"]);
}

#[test]
fn no_row_is_recorded_from_a_broken_guard() {
    let scratch = project_with("sh gone.sh", &[]);
    let before = scratch.read("cases/t/expect.yaml");
    scratch.gateproof(&["new", "t", "--command", "rm -r x"]).exits(2).says(&["a hook is broken"]);
    assert_eq!(scratch.read("cases/t/expect.yaml"), before);
}

#[test]
fn a_helper_of_the_guard_that_does_not_parse_is_no_denial() {
    let files = [("s/g.sh", "! grep -q push || exec bash s/check.sh"), ("s/check.sh", "if true")];
    let scratch = project_with("sh s/g.sh", &files);
    scratch.run().exits(1).says(&["a shell's syntax error", "1 pass"]);
    std::fs::remove_dir_all(scratch.path("cases")).unwrap();
    scratch.write("past.txt", "git push\n");
    scratch.gateproof(&["sweep", "--calls", "past.txt"]).exits(1).says(&["syntax error"]);
}

#[test]
fn a_guard_may_report_on_a_cases_own_file_that_it_names() {
    let files = [("s/g.sh", "! grep -q push || bash -n deploy.sh"), ("deploy.sh", "true")];
    let scratch = project_with("sh s/g.sh", &files);
    scratch.write("cases/t/deploy.sh", "if true").run().exits(0).says(&["2 pass"]);
}

#[test]
fn credentials_that_a_guard_protects_are_not_copied() {
    let guard = format!(
        "# Keeps .env and etc/a.pem safe.\n{DENIES}cat .env etc/* s/.env.local 2>/dev/null\ntrue"
    );
    let secrets = [".env", "etc/a.pem", "s/.env.local"].map(|path| (path, "dummy-secret"));
    let scratch = project_with("sh s/g.sh", &[&secrets[..], &[("s/g.sh", &guard)]].concat());
    std::os::unix::fs::symlink("../.env", scratch.path("etc/linked")).unwrap();
    scratch.gateproof(&["run", "--json", "report.json"]).exits(0);
    assert!(!scratch.read("report.json").contains("dummy-secret"));
}

#[test]
fn a_linked_guard_finds_the_files_beside_its_real_self() {
    let rules =
        "import sys\nif 'push' in input():\n    print('No.', file=sys.stderr)\n    sys.exit(2)\n";
    let files = [("s/g.py", "import rules"), ("s/rules.py", rules)];
    for (link, target) in [(".claude/hooks/g.py", "../../s/g.py"), (".claude/hooks", "../s")] {
        let scratch = project_with("python3 -B .claude/hooks/g.py", &files);
        std::fs::create_dir_all(scratch.path(link).parent().unwrap()).unwrap();
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
        scratch.run().exits(0).says(&["2 pass"]);
    }
}

#[test]
fn past_calls_get_what_the_guard_needs_without_a_suite() {
    let guard = "cd $(git rev-parse --show-toplevel) && . lib/a.sh";
    let scratch = project_with("sh s/g.sh", &[("s/g.sh", guard), ("lib/a.sh", DENIES)]);
    std::fs::remove_dir_all(scratch.path("cases")).unwrap();
    scratch.write("past.txt", "git push\nls\n");
    scratch.gateproof(&["sweep", "--calls", "past.txt", "--save", "cases"]).exits(0).omits("copy");
    scratch.gateproof(&["run"]).exits(0).says(&["2 pass"]);
    assert!(!scratch.path("cases/past-calls/s").exists());
}

#[test]
fn a_stored_copy_has_only_what_the_settings_name_and_says_what_it_lacks() {
    let guard = format!("git rev-parse HEAD >/dev/null || exit 1 # Protects etc/.\n{DENIES}");
    let scratch = project_with("sh s/g.sh", &[("s/g.sh", &guard), ("etc/db.yml", "dummy-secret")]);
    scratch.write("cases/gateproof.yaml", "version: 1").write("past.txt", "git push\n");
    for (args, table) in [
        (&["new", "row", "--command", "git push"][..], "cases/row"),
        (&["sweep", "--calls", "past.txt", "--save", "cases"], "cases/past-calls"),
    ] {
        scratch.gateproof(args).exits(0).says(&["without etc/db.yml", "`hooks_from`"]);
        assert!(!scratch.path(table).join("etc").exists());
        assert!(scratch.read(&format!("{table}/expect.yaml")).contains("deny"));
        scratch.gateproof(&["run", table]).exits(0);
    }
}

#[test]
fn init_names_the_credentials_that_a_guard_is_tested_without() {
    let files = [("s/g.sh", "[ ! -f .env ] || . ./.env"), (".env", "dummy-secret")];
    let scratch = project_with("sh s/g.sh", &files);
    std::fs::remove_dir_all(scratch.path("cases")).unwrap();
    scratch.gateproof(&["init", "--yes"]).says(&[".env may hold credentials"]);
    scratch.write("past.txt", "ls\n");
    scratch.gateproof(&["sweep", "--calls", "past.txt"]).says(&[".env may hold credentials"]);
}

#[test]
fn a_guard_that_asks_what_git_ignores_gets_the_rules() {
    let guard = format!("git check-ignore -q dist.js || exit 0\n{DENIES}");
    let scratch = project_with("sh s/g.sh", &[("s/g.sh", &guard), (".gitignore", "dist.js")]);
    scratch.run().exits(0).says(&["2 pass"]);
}

#[test]
fn the_hooks_folder_of_a_repository_may_be_a_link_to_elsewhere() {
    let (scratch, elsewhere) = (project_with(&format!("sh {GUARD}"), &[]), Scratch::empty());
    elsewhere.write("hooks/guard.sh", DENIES);
    std::os::unix::fs::symlink(elsewhere.path("hooks"), scratch.path(".claude/hooks")).unwrap();
    scratch.git("init -q");
    scratch.run().exits(0).says(&["2 pass"]);
}

#[test]
fn a_word_in_a_guard_does_not_bring_in_the_projects_code() {
    let guard = format!("# Guards the lib and its rules.\n{DENIES}");
    let scratch = project_with("sh s/g.sh", &[("s/g.sh", &guard), ("lib/rules.sh", "")]);
    let looks =
        "steps: [{sh: 'test ! -e lib'}], hook: {event: PreToolUse, tool: Bash, argument: ls}";
    scratch.write("cases/t/expect.yaml", format!("stages: [{{{looks}}}]")).run().exits(0);
}

#[test]
fn past_calls_are_saved_though_git_ignores_the_settings() {
    let scratch = project_with(DENIES, &[(".gitignore", ".claude"), ("past.txt", "git push\n")]);
    std::fs::remove_dir_all(scratch.path("cases")).unwrap();
    scratch.git("init -q");
    let save = ["sweep", "--calls", "past.txt", "--save", "cases"];
    scratch.gateproof(&save).exits(0).says(&["git ignores .claude/settings.json"]);
    scratch.gateproof(&["run"]).exits(2).says(&["git ignores .claude/settings.json"]);
}

#[test]
fn links_that_loop_do_not_hold_up_the_suite() {
    let scratch = project_with("sh s/g.sh", &[("s/g.sh", &format!("# lib bin g.sh\n{DENIES}"))]);
    for link in ["s/lib", "s/bin"] {
        std::os::unix::fs::symlink(".", scratch.path(link)).unwrap();
    }
    scratch.run().exits(0).says(&["2 pass"]);
}
