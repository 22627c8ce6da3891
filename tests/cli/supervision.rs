//! No target can hang, bloat or litter a run. `Scratch::run` checks that no workspace is left.

use std::os::unix::process::CommandExt;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::support::{Outcome, PROGRAM, Scratch, is_running, quoted};

/// A case whose command runs `script`, which can write a process id to `$PID`.
fn misbehaving(script: &str, timeout: &str) -> Scratch {
    let scratch = Scratch::new().with_writes();
    let env = format!("{{ON_DO: {}, PID: {}}}", quoted(script), scratch.path("pid").display());
    scratch.case(
        "a",
        format!("timeout: {timeout}\nenv: {env}\nstages: [{{commands: [{{args: [do]}}]}}]"),
    );
    scratch
}

#[test]
fn a_hang_is_an_error_that_shows_what_was_printed() {
    for script in [
        "echo so far; echo $$ > $PID; exec sleep 600",
        "echo so far; (trap '' TERM; sleep 600) & echo $! > $PID; wait",
    ] {
        let scratch = misbehaving(script, "1s");
        scratch.run().has("a", "command=error").says(&["timed out after 1s", "│ so far"]);
        assert!(!is_running(&scratch.read("pid")));
    }
}

#[test]
fn a_grandchild_on_the_pipe_is_killed_and_reported() {
    let scratch = misbehaving("sleep 600 & echo $! > $PID", "10m");
    scratch.run().exits(0).says(&["warning: a: left ", "running; it was killed"]);
    assert!(!is_running(&scratch.read("pid")));
}

#[test]
#[cfg(target_os = "linux")]
fn a_process_that_leaves_its_session_is_killed_too() {
    for (escape, says) in [
        ("setsid", "warning: a: left"),
        ("setsid env -i", "warning: a: left"),
        ("cd /; setsid env -i", "warning: a case left"),
    ] {
        let scratch = misbehaving(
            &format!(
                "{escape} sh -c \"echo \\$\\$ > $PID; exec sleep 600\" & until [ -s $PID ]; do sleep 0.01; done"
            ),
            "10m",
        );
        scratch.run().exits(0).says(&[says]);
        assert!(!is_running(&scratch.read("pid")));
    }
}

#[test]
fn a_flood_is_an_error() {
    let outcome = misbehaving("head -c 1000000000 /dev/zero", "10m")
        .run()
        .has("a", "command=error")
        .says(&["more than the limit of 64 MiB on stdout"]);
    assert!(outcome.stdout.len() < 100_000);
}

#[test]
fn a_huge_file_is_an_error_and_not_a_wait() {
    let expect = "env: {ON_DO: dd if=/dev/null of=big bs=1 seek=999999999999}\nstages: [{commands: [{args: [do], changes: {}}]}]";
    Scratch::new().case("a", expect).run().has("a", "command=error").says(&["512 MiB"]);
}

#[test]
fn locked_folders_are_seen_and_cleaned_up_by_a_user_who_is_not_root() {
    let scratch = Scratch::of("target: {name: shell, bin: /bin/sh}");
    scratch.case("a", "stages: [{commands: [{args: [-c, 'mkdir -p d/e; touch d/e/f; chmod 0 d/e; chmod 500 d .'], changes: {d/e: created, .: modified}}]}]");
    // Root ignores modes, so it runs a copy of the program as nobody.
    let program = scratch.path("gateproof");
    assert!(
        std::process::Command::new("cp")
            .args([PROGRAM.as_ref(), program.as_path()])
            .status()
            .unwrap()
            .success()
    );
    scratch.chmod("", 0o755).chmod("tmp", 0o777);
    let mut command = std::process::Command::new(program);
    command.arg("run").current_dir(scratch.path("")).env_clear().env("TMPDIR", scratch.path("tmp"));
    if rustix::process::geteuid().is_root() {
        command.uid(65534).gid(65534);
    }
    Outcome::of(&mut assert_cmd::Command::from_std(command)).exits(0).omits("warning");
    assert!(scratch.leftovers().is_empty());
}

#[test]
fn an_interrupt_kills_cleans_up_and_prints_what_there_is() {
    for (signal, code) in [(Signal::INT, 130), (Signal::TERM, 143), (Signal::HUP, 129)] {
        let scratch = misbehaving("echo $$ > $PID; exec sleep 600", "10m");
        scratch
            .case("0-done", "stages: [{commands: [{args: [version]}]}]")
            .case("z-waiting", "stages: [{commands: [{args: [version]}]}]");
        let child = scratch
            .process(&["run", "-j1", "--format", "lines"])
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        assert!((0..6000).any(|_| {
            std::thread::sleep(Duration::from_millis(10));
            scratch.path("pid").metadata().is_ok_and(|file| file.len() > 0)
        }));
        kill_process(Pid::from_child(&child), signal).unwrap();
        let output = child.wait_with_output().unwrap();
        let matrix = String::from_utf8(output.stdout).unwrap();
        assert_eq!(output.status.code(), Some(code));
        assert!(
            matrix.contains("command  pass")
                && matrix.contains("command  error")
                && !matrix.contains("z-waiting"),
            "{matrix}"
        );
        assert!(scratch.leftovers().is_empty() && !is_running(&scratch.read("pid")));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_or_a_closed_stdout_is_a_message() {
    let scratch = misbehaving("true", "10m");
    scratch
        .gateproof(&["run", "--json", "/dev/full"])
        .exits(2)
        .says(&["cannot write /dev/full", "No space left"]);
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = scratch.process(&["run"]).stdout(writer).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8(output.stderr).unwrap().contains("cannot write to stdout"));
}

#[test]
fn fresh_scripts_can_be_run_from_many_threads() {
    let scratch = Scratch::new();
    for index in 0..150 {
        let name = format!("c{index}");
        scratch.case(&name, "shims: {vcs: [{args: []}]}\nenv: {ON_DO: ./run.sh}\nstages: [{commands: [{args: [do]}]}]");
        scratch
            .write(&format!("cases/{name}/run.sh"), "#!/bin/sh\nvcs")
            .chmod(&format!("cases/{name}/run.sh"), 0o755);
    }
    scratch.run_with(&["-j", "16"]).exits(0);
}
