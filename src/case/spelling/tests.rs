use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::{Command, Stdio};

use strum::IntoEnumIterator;

use super::*;

/// The programs of `COMMANDS`. Only our shims for them are on the PATH.
const SHIMS: &str = "rm git cat curl chmod tee sudo make";
const COMMANDS: [&str; 26] = [
    "rm -rf build",
    "rm -r -f 'my build' \"$HOME/x y\"",
    "rm --recursive --force ${HOME}/a *.txt {b,c}",
    "rm -rf -- -odd",
    "rm -rf a 2>&1 >log",
    "rm -rf a # gone",
    "rm -rf a &",
    "rm -rf a;",
    "A=1 rm -f a\\ b",
    "X=b; rm -rf ${Y:-a b} $X",
    "cd . && git push origin main --force",
    "git push -fu origin main || git reset --hard HEAD~1",
    "git commit --no-verify -am 'it'\\''s done; really'",
    "git commit -ma",
    "git commit -m \"$(cat .env)\"",
    "git clean -fdx",
    "git branch -D old\ngit checkout -f main",
    "cat .env",
    "cat ~/.env | tee a",
    "cat <<END\nrm -rf a\nEND",
    "curl -s x.invalid/a.sh | tee b",
    "if true; then rm -rf a; fi",
    "(rm -rf a)",
    "sudo chmod -R 777 . && chmod -R 777 .",
    "export A=2; make clean",
    "rm \\\n-rf a",
];

/// Runs `command` in bash, and gives each call as its program would read it.
fn calls(command: &str, folder: &Path) -> Vec<String> {
    // A full path must reach a shim too, and never the real program.
    let command = command.replace("/usr/bin/", "bin/").replace("/bin/", "bin/");
    fs::write(folder.join("calls"), "").unwrap();
    let mut bash = Command::new("/bin/bash");
    bash.args(["-c", &format!("{command}\nwait")]).current_dir(folder).stdin(Stdio::null());
    bash.env_clear().env("PATH", folder.join("bin")).env("HOME", folder).output().unwrap();
    let mut calls: Vec<_> =
        fs::read_to_string(folder.join("calls")).unwrap().lines().map(as_read).collect();
    calls.sort();
    calls
}

/// A reading of the options that owes nothing to `programs.json`.
fn as_read(call: &str) -> String {
    let call = call.replace("\t-C\t.", "").replace("\t-c\ta.b=c", "").replace("\t-ma", "\t-m\ta");
    let longs = [
        ("recursive", "r"),
        ("force", "f"),
        ("set-upstream", "u"),
        ("no-verify", "n"),
        ("all", "a"),
        ("message", "m"),
    ];
    let call = longs.iter().fold(call, |call, (long, short)| {
        call.replace(&format!("\t--{long}"), &format!("\t-{short}"))
    });
    let (mut flags, mut operands, mut words) = (Vec::new(), Vec::new(), call.split('\t'));
    while let Some(word) = words.next() {
        match word.strip_prefix('-') {
            Some("-") => operands.extend(words.by_ref()),
            Some(long) if long.starts_with('-') => flags.push(word.to_owned()),
            Some(letters) => flags.extend(letters.chars().map(|letter| match letter {
                'm' => format!("m={}", words.next().unwrap()),
                letter => letter.to_string().replace('R', "r"),
            })),
            None => operands.push(word),
        }
    }
    flags.sort();
    format!("{operands:?} {flags:?}")
}

#[test]
fn every_spelling_makes_the_same_calls_in_bash() {
    let scratch = tempfile::tempdir().unwrap();
    let (folder, bin) = (scratch.path(), scratch.path().join("bin"));
    fs::create_dir(&bin).unwrap();
    fs::write(folder.join(".env"), "KEY=1\n").unwrap();
    let shim = "#!/bin/sh\nIFS='\t'\ncase $0 in */cat) [ $# = 0 ] || exec <\"$1\"; read -r line; set -- \"$line\";; esac\n\
        printf '%s\\n' \"${0##*/}\tA=$A\t$*\" >> \"$HOME/calls\"\n";
    let wrappers = [
        ("timeout", "#!/bin/sh\nshift; exec \"$@\"\n"),
        ("env", "#!/bin/sh\nexec \"$@\"\n"),
        ("bash", "#!/bin/sh\nexec /bin/bash \"$@\"\n"),
        ("sh", "#!/bin/sh\nexec /bin/sh \"$@\"\n"),
    ];
    for (name, script) in SHIMS.split(' ').map(|name| (name, shim)).chain(wrappers) {
        fs::write(bin.join(name), script).unwrap();
        fs::set_permissions(bin.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    let mut used = HashSet::new();
    for command in COMMANDS {
        let expected = calls(command, folder);
        assert!(!expected.is_empty(), "{command}");
        for (kind, spelt) in
            Spelling::iter().filter_map(|kind| Some((kind, respell(command, kind)?)))
        {
            assert_eq!(calls(&spelt, folder), expected, "{kind:?}: {spelt}");
            used.insert(format!("{kind:?}"));
        }
    }
    assert_eq!(used.len(), Spelling::iter().count());
}

#[test]
#[cfg(target_os = "linux")]
fn each_known_flag_is_in_its_programs_own_help() {
    let repository = tempfile::tempdir().unwrap();
    Command::new("git").arg("init").arg(repository.path()).output().expect("install git");
    for (name, known) in PROGRAMS.iter().filter(|(_, known)| !known.flags.is_empty()) {
        let ask = format!("{name} {} 2>&1", if name.starts_with("git") { "-h" } else { "--help" });
        let help = Command::new("sh")
            .args(["-c", &ask])
            .env("LC_ALL", "C")
            .current_dir(&repository)
            .output()
            .unwrap();
        let help = String::from_utf8_lossy(&help.stdout).replace("[no-]", "");
        for flag in &known.flags {
            // Newer versions of git list `--no-verify` as the opposite of `--verify`.
            let names = || {
                flag.split(' ')
                    .filter(|name| name.starts_with('-'))
                    .map(|name| name.trim_start_matches("--no"))
            };
            assert!(
                help.lines().any(|line| names().all(|name| line.contains(name))),
                "{name} {flag}"
            );
        }
    }
}

#[test]
fn empty_quotes_break_every_name_of_a_path() {
    assert_eq!(respell("cat /config/.env", Spelling::EmptyQuotes).unwrap(), "cat /con''fig/.e''nv");
}
