//! Tools as people install them, with stand-ins for their managers. `linters/managers.rs` has the real ones.

use serde_json::json;

use crate::support::{Outcome, PROGRAM, Scratch, doubts, guarded, table};

const TOOL: &str = "target: {name: tool, version: [$bin, --version]}";

fn guard(command: &str, keys: &str) -> String {
    guarded(&json!([{"hooks": [{"type": "command", "command": command}]}]), keys)
}

fn script(scratch: &Scratch, path: &str, text: &str) {
    scratch.write(path, text).chmod(path, 0o755);
}

/// A suite that passes with version 2.0 of `tool`, which `shims/tool` starts with this line.
fn behind(shim: &str, settings: &str) -> Scratch {
    let scratch = Scratch::of(&format!("{TOOL}\n{settings}"));
    for version in ["1.0", "2.0"] {
        script(&scratch, &format!("{version}/tool"), &format!("#!/bin/sh\necho {version}\n"));
    }
    let choose = format!(
        "#!/bin/sh\nreal={}${{CHOSEN:-$(cat .version 2>/dev/null || echo 1.0)}}/$2\n\
         test -e $real || {{ echo not installed >&2; exit 1; }}\n\
         case $1 in which) echo $real;; exec) shift 2; exec $real \"$@\";; esac\n",
        scratch.path("").display()
    );
    script(&scratch, "shims/manager", &choose);
    script(
        &scratch,
        "shims/tool",
        &format!("#!/bin/sh\n{}\n", shim.replace("HERE", scratch.path("shims").to_str().unwrap())),
    );
    scratch.write(".version", "2.0").write(
        "cases/c/expect.yaml",
        "stages: [{commands: [{args: [a], stdout: {names: ['2.0']}}]}]",
    );
    scratch
}

fn run_with_folder(scratch: &Scratch, folder: &str) -> Outcome {
    let path = format!("{}:/usr/bin:/bin", scratch.path(folder).display());
    Outcome::of(scratch.command(&["run", "--format", "json"]).env("PATH", path))
}

const ASDF: &str = r#"exec manager exec "tool" "$@""#;

#[test]
fn a_manager_is_asked_which_program_its_shim_would_start() {
    run_with_folder(&behind(ASDF, ""), "shims").exits(0);
    run_with_folder(&behind(r#"exec "HERE/manager" exec "tool" "$@""#, ""), "shims").exits(0);
    run_with_folder(&behind(ASDF, "env: {CHOSEN: '1.0'}"), "shims").has("c", "command.stdout=fail");
    run_with_folder(behind(ASDF, "").write(".version", "3.0"), "shims")
        .exits(2)
        .says(&["cannot say which `tool`", "not installed"]);
}

#[test]
fn a_shim_is_known_behind_a_link_and_in_a_script() {
    let scratch = behind(r#"exec "HERE/toolenv" exec "tool" "$@""#, "");
    script(
        &scratch,
        "shims/toolenv",
        &scratch.read("shims/manager").replace("cat .version", "cat ${TOOLENV_DIR:-.}/.version"),
    );
    script(
        &scratch,
        "wrapped/tool",
        &format!("#!/bin/sh\n{} \"$@\"\n", scratch.path("shims/tool").display()),
    );
    run_with_folder(&scratch, "wrapped").exits(0);
    std::os::unix::fs::symlink(
        scratch.path("shims/tool"),
        scratch.write("linked/.keep", "").path("linked/tool"),
    )
    .unwrap();
    run_with_folder(&scratch, "linked").exits(0);
}

#[test]
fn init_lists_the_programs_that_hooks_take_from_the_callers_path() {
    let scratch = Scratch::empty();
    script(&scratch, "bin/python3", "#!/bin/sh\n");
    let hooks =
        json!({"Stop": [{"hooks": [{"type": "command", "command": "cat | python3 -c ''"}]}]});
    scratch.write(".claude/settings.json", json!({"hooks": hooks}).to_string());
    let path = format!("{}:/usr/bin:/bin", scratch.path("bin").display());
    Outcome::of(scratch.command(&["init"]).env("PATH", path)).exits(0);
    assert!(scratch.read("cases/gateproof.yaml").ends_with("tools: [python3]\n"));
}

#[test]
fn a_manager_that_is_not_the_callers_is_not_asked() {
    let scratch = Scratch::of("tools: [../shims/tool]");
    script(&scratch, "shims/tool", "#!/bin/sh\nexec ./manager exec \"tool\"\n");
    script(&scratch, "manager", "#!/bin/sh\n: > asked\n");
    scratch.write("cases/c/expect.yaml", guard("true", "blocks: false")).run().exits(0);
    assert!(!scratch.path("asked").exists());
}

#[test]
fn another_version_in_the_workspace_is_an_error() {
    let unknown = run_with_folder(&behind("HERE/manager exec tool", ""), "shims");
    unknown
        .exits(1)
        .says(&["is 2.0 where you run gateproof, and in a workspace it is 1.0", "--bin"]);
    let needy = run_with_folder(&behind("cat .version", ""), "shims");
    needy.exits(1).says(&["in a workspace it tells no version"]).omits("crashes:");
}

#[test]
fn a_script_is_started_by_its_own_path_and_with_the_callers_interpreter() {
    let scratch = Scratch::of("tools: [tool]");
    script(&scratch, "bin/tool", "#!/usr/bin/env runner\n. \"${0%/*}/beside\"\n");
    script(&scratch, "bin/runner", "#!/bin/sh\nexec sh \"$@\"\n");
    scratch
        .write("bin/beside", "echo no >&2; exit 2")
        .write("cases/c/expect.yaml", guard("tool", "blocks: true"));
    run_with_folder(&scratch, "bin").exits(0);
}

#[test]
fn a_commands_first_word_is_the_callers_program_and_not_the_systems() {
    let report = "{format: regex, pattern: '^(?<message>found)$'}";
    let scratch = Scratch::of(&format!(
        "target: {{reads: false, check: {{command: [true], report: {report}}}}}"
    ));
    script(&scratch, "bin/true", "#!/bin/sh\necho found\n");
    scratch.case("c", "stages: [{files: [{path: doc.md, check: {failing: 1}}]}]");
    run_with_folder(&scratch, "bin").exits(0);
}

#[test]
fn python_keeps_the_packages_of_its_venv() {
    let scratch = Scratch::of("tools: [python3]");
    let make =
        "python3 -m venv --without-pip v && touch \"$(echo v/lib/python3*/site-packages)/mine.py\"";
    Outcome::of(assert_cmd::Command::new("sh").args(["-c", make]).current_dir(scratch.path("")))
        .exits(0);
    scratch.write("cases/c/expect.yaml", guard("python3 -c 'import mine'", "blocks: false"));
    run_with_folder(&scratch, "v/bin").exits(0);
    scratch.run().exits(1).says(&["No module named"]);
}

#[test]
fn a_profile_borrows_the_first_folder_that_the_caller_has() {
    let scratch = Scratch::of("target: {borrows: {~/.store/all: [$STORE/all, ~/store]}}");
    scratch
        .write("store/a", "")
        .write("cases/c/expect.yaml", guard("cat ~/.store/all/a", "blocks: false"));
    let run = |home: &str| Outcome::of(scratch.command(&["run"]).env("HOME", scratch.path(home)));
    run("").exits(0);
    run("other").exits(1);
    scratch.write("cases/gateproof.yaml", "target: {borrows: {store: [~/a], ~/b: [/b]}}");
    run("").exits(2).says(&["no place in HOME", "no folder of the caller's"]);
}

#[test]
fn a_suite_names_the_state_that_changes_leaves_out() {
    let case = guard("mkdir logs; date > logs/$(date +%s).log", "changes: {}");
    Scratch::of("version: 1")
        .write("cases/c/expect.yaml", &case)
        .run()
        .exits(1)
        .says(&["under `state` in gateproof.yaml"]);
    Scratch::of("state: [logs/*.log]").write("cases/c/expect.yaml", &case).run().exits(0);
    Scratch::of("state: [logs/*.txt]").write("cases/c/expect.yaml", &case).run().exits(1);
}

#[test]
fn a_macs_python_and_its_utilities_are_understood() {
    let python = "PYTHONPYCACHEPREFIX=~/Library/Caches/com.apple.python python3 -c 'import json'";
    table(
        &Scratch::of("version: 1"),
        &[
            (guard(python, "changes: {}"), "", ""),
            (
                guard("mkdir -p ~/Library/Caches; : > ~/Library/Caches/a", "changes: {}"),
                "hook.changes=fail",
                "Caches/a",
            ),
        ],
    );
    doubts(
        &Scratch::of("version: 1"),
        &[(guard("echo 'date: illegal option -- d' >&2", "blocks: false"), "crash-text")],
    );
}

#[test]
fn a_socket_fits_into_a_temp_folder_of_a_macs_length() {
    let bind = "python3 -c 'import os, socket; socket.socket(socket.AF_UNIX).bind(os.environ[\"TMPDIR\"] + \"/\" + 40 * \"s\")'";
    let (scratch, long) = (Scratch::of("version: 1"), "t".repeat(40));
    let case = guard(
        &format!("{bind} && ls $TMPDIR/s* >&2 && exit 2"),
        "blocks: true, names: [<SEED>/tmp/sss]",
    );
    scratch.write("cases/c/expect.yaml", case).write(&format!("{long}/.keep"), "");
    Outcome::of(scratch.command(&["run"]).env("TMPDIR", scratch.path(&long))).exits(0);
}

#[test]
fn parallel_hooks_stay_within_the_limit_on_open_files() {
    let hooks = Vec::from_iter(
        (0..12).map(|n| json!({"type": "command", "command": format!("sleep 0.05; : {n}")})),
    );
    let scratch = Scratch::of("version: 1");
    for name in 0..8 {
        scratch.write(
            &format!("cases/{name}/expect.yaml"),
            guarded(&json!([{"hooks": hooks}]), "blocks: false"),
        );
    }
    let mut shell = assert_cmd::Command::new("sh");
    Outcome::of(
        shell
            .args(["-c", "ulimit -n 128; exec $0 run -j 8", PROGRAM])
            .current_dir(scratch.path("")),
    )
    .exits(0);
}
