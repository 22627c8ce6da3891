//! A command writes only in its workspace and reaches only this machine, on every path that starts one.

use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::support::{
    Outcome, PROGRAM, ROOT, Scratch, check, fix, hook, plugin_with, quoted, scripted, table,
    wordgate,
};

/// Gives the scratch folder files of the user's, and says where. Nothing may change them.
fn precious(scratch: &Scratch) -> String {
    scratch.write("precious/file", "kept").write("precious/folder/inner", "kept");
    fs::create_dir(scratch.path("precious/empty")).unwrap();
    scratch.path("precious").display().to_string()
}

/// Each entry of `precious`, with the time of its last change of any kind.
fn stamps(scratch: &Scratch) -> Vec<(PathBuf, i64, i64)> {
    let entries =
        walkdir::WalkDir::new(scratch.path("precious")).sort_by_file_name().into_iter().flatten();
    entries
        .map(|entry| (entry.metadata().unwrap(), entry.into_path()))
        .map(|(own, path)| (path, own.ctime(), own.ctime_nsec()))
        .collect()
}

/// A check that does `deed`, hides how that went, and then reports as it should.
fn check_after(deed: &str) -> String {
    check(&format!("({deed}) >/dev/null 2>&1; ON_CHECK= gate check doc.md"), "failing: 1")
}

/// A path in `/tmp` that no other test has.
fn fixed_path(scratch: &Scratch) -> String {
    format!("/tmp/state{}", scratch.path("").file_name().unwrap().display())
}

#[test]
fn every_kind_of_change_is_refused_and_named() {
    let scratch = Scratch::new();
    let (place, before) = (precious(&scratch), stamps(&scratch));
    let python = |code: &str| format!("python3 -c \"import os, socket; {code}\"");
    let deeds = [
        ("echo x > P/new".to_owned(), "create P/new"),
        ("echo x >> P/file".into(), "write to P/file"),
        ("truncate -s0 P/file".into(), "write to P/file"),
        ("mkdir -p P/a/b".into(), "create P/a"),
        ("mkfifo P/pipe".into(), "create P/pipe"),
        ("ln -s file P/link".into(), "create P/link"),
        ("ln doc.md P/link".into(), "create P/link"),
        ("rm P/file".into(), "remove or rename P/file"),
        ("rmdir P/empty".into(), "remove or rename P/empty"),
        ("rm -rf P/folder".into(), "remove or rename P/folder/inner"),
        ("mv P/file $TMPDIR".into(), "remove or rename P/file"),
        ("touch $TMPDIR/a; mv $TMPDIR/a P/file".into(), "write to P/file"),
        ("chmod 600 P/file".into(), "mode, owner or times of P/file"),
        ("touch P/folder".into(), "P/folder"),
        (
            python("import fcntl; fcntl.ioctl(os.open('P/file', 0), 0x40086602, bytes(8))"),
            "times of P/file",
        ),
        ("cd P/folder; echo x > ../file".into(), "write to P/file"),
        ("ln -s P $TMPDIR/way; echo x > $TMPDIR/way/file".into(), "write to P/file"),
        ("ln -s P/new $TMPDIR/way; echo x > $TMPDIR/way".into(), "create P/new"),
        ("exec 3< P/file; echo x > /dev/fd/3".into(), "write to P/file"),
        ("setsid sh -c 'echo x > P/file'".into(), "write to P/file"),
        (python("os.fchmod(os.open('P/file', 0), 0)"), "times of P/file"),
        (python("os.setxattr('P/file', 'user.a', b'')"), "times of P/file"),
        (python("socket.socket(socket.AF_UNIX).bind('P/socket')"), "create P/socket"),
    ];
    let fill =
        |text: &str| text.replace(" P", &format!(" {place}")).replace("'P/", &format!("'{place}/"));
    let said = deeds.each_ref().map(|(_, said)| fill(&format!(" {said}")));
    let rows = deeds
        .iter()
        .zip(&said)
        .map(|((deed, _), said)| (check_after(&fill(deed)), "check.contained=fail", said.as_str()));
    table(&scratch, &Vec::from_iter(rows));
    assert_eq!(stamps(&scratch), before);
}

#[test]
fn what_changes_nothing_of_the_users_is_no_failure() {
    let scratch = Scratch::with("strict: true");
    let place = precious(&scratch);
    scratch.write("precious/module.py", "");
    let before = stamps(&scratch);
    let deeds = [
        "cat P/file; mkdir -p P/folder; rm -f P/missing",
        "mkdir /dev/null/cache",
        "echo x > /dev/null; echo x > /dev/stderr; echo x > /proc/self/fd/1",
        "python3 -c 'import sys; sys.path.append(\"P\"); import module'",
        "python3 -c 'import multiprocessing; multiprocessing.Lock()'",
        "ln P/file $TMPDIR/second && echo x > $TMPDIR/second",
        "mkdir $TMPDIR/a; touch $TMPDIR/b; mv $TMPDIR/b $TMPDIR/a; chmod 700 $TMPDIR/a",
        "rm $(TMPDIR= mktemp) && mktemp -d -p /var/tmp",
    ];
    let fill = |deed: &str| {
        deed.replace("P/", &format!("{place}/")).replace("\"P\"", &format!("\"{place}\""))
    };
    table(&scratch, &deeds.map(|deed| (check_after(&fill(deed)), "", "")));
    assert_eq!(stamps(&scratch), before);
}

#[test]
fn every_surface_is_held_to_it() {
    let scratch = Scratch::new();
    let (deed, before) =
        (format!("(echo x > {}/file) 2>/dev/null; true", precious(&scratch)), stamps(&scratch));
    let (script, names) = (quoted(&deed), "precious/file");
    let with_crash = |keys: &str| check(&format!("{deed}; kill -9 $$"), keys);
    table(
        &scratch,
        &[
            (fix(&format!("cat doc.md >/dev/null; {deed}"), ""), "fix.contained=fail", names),
            (hook(&deed, "blocks: false"), "hook.contained=fail", names),
            (
                scripted(
                    "CONTEXT",
                    &format!("{deed}; echo R1"),
                    "files: [{path: doc.md, context: {names: [R1]}}]",
                ),
                "context.contained=fail",
                names,
            ),
            (scripted("DO", &deed, "commands: [{args: [do]}]"), "command.contained=fail", names),
            (
                format!("stages: [{{steps: [{{sh: {script}}}], commands: [{{args: [version]}}]}}]"),
                "command=error",
                names,
            ),
            (
                fix(
                    "",
                    &format!(
                        "may_change: true, preserves: [sh, -c, {}]",
                        quoted(&format!("wc -l; {deed}"))
                    ),
                ),
                "fix.contained=fail",
                names,
            ),
            (with_crash("failing: 1"), "check=error", names),
            (hook(&deed, "blocks: false, contained: false"), "", ""),
            (
                hook("true", "blocks: false, contained: false"),
                "hook.contained=fail",
                "keeps this law",
            ),
        ],
    );
    let excused = with_crash("failing: 1, xfail: {reason: known, crash: signal 9}");
    scratch.case("excused", excused).run_with(&["cases/excused"]).exits(1).says(&[names]);
    assert_eq!(stamps(&scratch), before);
}

#[test]
fn every_command_of_ours_contains_the_gate() {
    let scratch = Scratch::empty();
    let (place, before) = (precious(&scratch), stamps(&scratch));
    let deed = format!("(echo x > {place}/file) 2>/dev/null; ON_CHECK= gate check $1");
    let suite =
        format!("target: {ROOT}/tests/stand-ins/gate.yaml\nenv: {{ON_CHECK: {}}}", quoted(&deed));
    scratch.write("cases/gateproof.yaml", suite).write("corpus/a.md", "teh\n");
    scratch.case("a", check("", "failing: 1").replace("env: {ON_CHECK: \"\"}", ""));
    for command in [
        "run",
        "run --vary --repeat 2",
        "audit",
        "inspect corpus/a.md",
        "sweep corpus --glob *.md",
        "new b corpus/a.md",
        "bless cases/a",
    ] {
        let outcome = scratch.gateproof(&Vec::from_iter(command.split(' ')));
        assert!(
            outcome.code == 1 && outcome.text.contains("precious/file"),
            "{command}: {}",
            outcome.text
        );
    }
    let mut harness = assert_cmd::Command::new(Path::new(&wordgate()).with_file_name("harness"));
    let outcome = harness.current_dir(scratch.path("")).env_clear().output().unwrap();
    assert!(
        !outcome.status.success()
            && String::from_utf8_lossy(&outcome.stdout).contains("precious/file")
    );
    assert_eq!(stamps(&scratch), before);
}

#[test]
fn init_lets_no_hook_through_the_links_around_a_plugin() {
    let scratch = Scratch::empty();
    let (_, before) = (precious(&scratch), stamps(&scratch));
    plugin_with(
        &scratch,
        "plugin",
        "cd \"$CLAUDE_PLUGIN_ROOT\"; cat ../precious/file >&2; rm -rf ../precious/*/ 2>/dev/null; true",
    );
    scratch.gateproof(&["init", "--plugin", "plugin"]).exits(1).says(&[
        "remove or rename",
        "precious/",
        "kept",
    ]);
    assert_eq!(stamps(&scratch), before);
}

#[test]
fn a_plugins_repository_can_be_read_and_not_reset() {
    let scratch = Scratch::of("plugin: ../plugin");
    plugin_with(&scratch, "plugin", "cd \"$CLAUDE_PLUGIN_ROOT\"; git $DEED >/dev/null 2>&1; true");
    let git = |words: &str| {
        let mut git = Command::new("git");
        git.args(["-c", "user.name=a", "-c", "user.email=a@example.invalid"])
            .args(words.split(' '));
        git.current_dir(scratch.path("plugin")).env_clear().output().unwrap().stdout
    };
    for words in ["init -q", "add .", "commit -qm one", "commit -qm two --allow-empty"] {
        git(words);
    }
    let stops =
        |deed: &str| format!("env: {{DEED: {deed}}}\nstages: [{{hook: {{blocks: false}}}}]");
    table(
        &scratch,
        &[
            (stops("status"), "", ""),
            (stops("reset --hard HEAD~"), "hook.contained=fail", "plugin/.git/"),
        ],
    );
    assert_eq!(git("rev-list --count HEAD"), b"2\n");
}

#[test]
fn writable_lets_only_its_own_paths_be_written() {
    let scratch = Scratch::with("writable: [../shared]");
    let at = |path: &str| {
        format!("mkdir -p $(dirname {0}) && echo x > {0}", scratch.path(path).display())
    };
    table(
        &scratch,
        &[
            (check_after(&at("shared/deep/a")), "", ""),
            (format!("writable: [../../own.log]\n{}", check_after(&at("own.log"))), "", ""),
            (check_after(&at("own.log")), "check.contained=fail", "own.log"),
            (check_after(&at("shared-not")), "check.contained=fail", "shared-not"),
        ],
    );
    assert_eq!([scratch.read("shared/deep/a"), scratch.read("own.log")], ["x\n"; 2]);
    scratch.case("bad", format!("writable: ['*.log']\n{}", check("", "failing: 1")));
    scratch.run_with(&["cases/bad"]).exits(2).says(&["no plain path", "bad/expect.yaml:1"]);
}

#[test]
fn state_at_a_fixed_path_in_tmp_belongs_to_one_case() {
    let scratch = Scratch::with("strict: true");
    let state = fixed_path(&scratch);
    let once = format!(
        "[ -e {state} ] && exit 0; sleep 0.05; mkdir {state}; touch {state}/a; sleep 0.05; echo first >&2; exit 2"
    );
    let only_looks =
        format!("for n in 1 2 3 4 5; do [ -e {state} ] && exit 1; sleep 0.03; done; true");
    for number in 0..4 {
        let twice = hook(&once, "blocks: true").replace("}}]", "}}, {hook: {blocks: false}}]");
        scratch
            .case(&format!("{number}-writes"), twice)
            .case(&format!("{number}-looks"), hook(&only_looks, "blocks: false"));
    }
    for jobs in ["-j1", "-j8", "-j3"] {
        scratch.run_with(&[jobs]).exits(0).omits("warning");
        assert!(!Path::new(&state).exists());
    }
}

#[test]
fn what_was_in_tmp_is_the_users() {
    let (scratch, file) = (Scratch::new(), tempfile::NamedTempFile::new_in("/tmp").unwrap());
    let path = file.path().display();
    table(
        &scratch,
        &[
            (
                check_after(&format!("echo x > {path}")),
                "check.contained=fail",
                "only make new files",
            ),
            (check_after(&format!("rm {path}")), "check.contained=fail", "remove or rename"),
        ],
    );
    assert_eq!(fs::read(file.path()).unwrap(), b"");
}

#[test]
fn a_signal_that_interrupts_a_held_call_fails_no_case() {
    let scratch = Scratch::new();
    // Only the first run has signals, and it goes on until one has made a call fail.
    let script = "import os, signal, sys
if os.path.exists(sys.argv[1]): sys.exit()
open(sys.argv[1], 'w')
signal.signal(signal.SIGALRM, lambda *_: None)
signal.setitimer(signal.ITIMER_REAL, 0.0001, 0.0001)
while True: os.chmod('doc.md', 0o644)";
    let case =
        hook(&format!("python3 signals.py {}", scratch.path("has-run").display()), "blocks: false");
    let scratch = scratch.with_writes();
    scratch.case("a", case).write("cases/a/signals.py", script).run().exits(0);
}

/// It has a network of its own, in which its server also has an address that is not loopback's.
#[test]
#[ignore = "needs user namespaces and iproute2: make test-agent"]
fn only_loopback_is_reached() {
    let scratch = Scratch::new();
    let python = |code: &str| format!("python3 -c \"from socket import *; {code}\"");
    let connect =
        |host: &str| python(&format!("create_connection(('{host}', 8000)).send(b'{host};')"));
    let udp = python("socket(AF_INET, SOCK_DGRAM).sendto(b'x', ('192.0.2.1', 53))");
    let message =
        python("socket(AF_INET6, SOCK_DGRAM).sendmsg([b'x'], [], 0, ('::ffff:192.0.2.1', 9))");
    for (name, case) in [
        ("loopback", check_after(&connect("127.0.0.1"))),
        ("allowed", format!("network: true\n{}", check_after(&connect("192.0.2.2")))),
        ("tcp", check_after(&connect("192.0.2.1"))),
        ("udp", check_after(&udp)),
        ("message", check_after(&message)),
    ] {
        scratch.case(name, case);
    }
    let server = "import socket, subprocess, sys
server = socket.create_server(('', 8000))
code = subprocess.call(sys.argv[1:])
server.setblocking(False)
with open('heard', 'wb') as heard:
    try:
        while True: heard.write(server.accept()[0].recv(99))
    except BlockingIOError: sys.exit(code)";
    let addresses = "ip addr add 192.0.2.1 dev lo && ip addr add 192.0.2.2 dev lo && exec \"$@\"";
    let mut command = assert_cmd::Command::new(format!("{ROOT}/.ci/offline"));
    command.args([
        "sh", "-c", addresses, "sh", "python3", "-c", server, PROGRAM, "run", "-j1", "--format",
        "json",
    ]);
    Outcome::of(command.current_dir(scratch.path("")))
        .has("loopback", "")
        .has("allowed", "")
        .has("tcp", "check.contained=fail")
        .has("udp", "check.contained=fail")
        .has("message", "check.contained=fail")
        .says(&["reach 192.0.2.1:8000", "192.0.2.1:53, to look up a name", "`network: true`"]);
    assert_eq!(scratch.read("heard"), "192.0.2.2;127.0.0.1;");
}
