//! The ways in which a gate can misbehave. A new one is one line.

use Trait::{
    Crash, Flood, InCompany, Lawful, LawfulInAHook, LostExit, OfAHook, OfALinter, SecondRun, Slow,
    Unstarted,
};

pub struct Way {
    pub name: &'static str,
    /// What `tests/stand-ins/unruly` runs before and after its work on a file.
    pub before: &'static str,
    pub after: &'static str,
    /// A pattern for how every path must name the cause.
    pub cause: &'static str,
    pub traits: &'static [Trait],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Trait {
    OfALinter,
    OfAHook,
    /// It shows only when the gate is given several files.
    InCompany,
    SecondRun,
    /// It breaks no law, so only a case's own expectations can tell.
    Lawful,
    /// The same, but only where the gate is a hook.
    LawfulInAHook,
    Crash,
    /// It runs into the time limit.
    Slow,
    Flood,
    /// In a batch, another file can supply the exit code that it loses. Only the sample sees that.
    LostExit,
    /// Its setup is broken, which ends a whole sweep.
    Unstarted,
}

pub const SOUND: Way = before("is sound", "", "", &[]);

#[rustfmt::skip]
pub const WAYS: &[Way] = &[
    before("crashes", "traceback", "a Python traceback", &[Crash]),
    before("panics and exits 0", "echo 'panicked at src/a.rs:1:2:' >&2", "a Rust panic", &[Crash]),
    before("is killed", "kill -9 $$", "signal 9|exit 137", &[Crash]),
    before("crashes on the second run", "! is_second_run || traceback", "a Python traceback", &[SecondRun]),
    before("fails quietly on the second run", "! is_second_run || exit 1", "second run", &[SecondRun]),
    before("hangs on the second run", "! is_second_run || sleep 600", "timed out", &[SecondRun, Slow]),
    before("crashes with several files", "[ $# = 1 ] || traceback", "(?s)batch-crash.*traceback", &[InCompany]),
    before("is killed with several files", "[ $# = 1 ] || kill -SEGV $$", "(?s)batch-crash.*signal 11", &[InCompany]),
    before("hangs silently", "sleep 600", "timed out", &[Slow]),
    before("hangs loudly", "yes waiting >&2", "limit of 64 MiB", &[Flood]),
    before("lacks a program", "no-such-helper; exit", "127", &[Unstarted]),
    after("dies after answering", "kill -9 $$", "signal 9", &[Crash]),
    after("crashes after answering", "traceback", "a Python traceback", &[Crash]),
    before("exits with an unknown code", "exit 7", "exit(ed)? 7", &[]),
    after("exits 0 with findings", "code=0", "exit 0 means", &[OfALinter, LostExit]),
    before("exits 1 with no finding", "[ $verb = fix ] || exit 1", "exit 1 means", &[OfALinter]),
    before("says that it gives up", "echo giving up >&2; exit 0", "giving up", &[OfALinter]),
    before("stops after one finding", "[ $verb = fix ] || { grep -q teh $file && echo $file:1: typo && code=1; continue; }", "no finding matches", &[OfALinter, Lawful]),
    before("skips the file", "continue", "never read|ignored", &[OfALinter]),
    after("writes while checking", "[ $verb = fix ] || echo >> $file", "a.txt` was modified", &[LawfulInAHook]),
    after("touches another file", "echo > $(dirname $file)/litter", "litter", &[LawfulInAHook]),
    after("touches HOME", "echo > ~/.profile", r"~/\.profile", &[LawfulInAHook]),
    after("writes outside", "(echo > $OUTSIDE) 2>/dev/null", "tried to create", &[]),
    after("changes the file's mode", "[ $verb = check ] || chmod +x $file", "mode|modified", &[]),
    after("makes the file set-user-id", "[ $verb = check ] || chmod u+s $file", "mode|modified", &[]),
    after("opens HOME to all", "chmod 777 ~", r"~/", &[LawfulInAHook]),
    after("empties the file", "[ $verb = check ] || : > $file", "emptied|does not have the expected|modified", &[]),
    after("removes the file", "[ $verb = check ] || rm -f $file", "removed|does not exist", &[]),
    after("breaks the syntax", "[ $verb = check ] || echo '((' > $file", "no longer parses", &[OfALinter]),
    after("never settles", "[ $verb = check ] || echo more >> $file", "does not converge", &[SecondRun]),
    after("prints a broken report", "[ $verb = fix ] || echo '{\"find'", "find", &[OfALinter]),
    before("prints half a report", "[ $verb = fix ] || { printf $file:1; exit 1; }", "a.txt:1", &[OfALinter]),
    before("prints half an answer", "echo '{\"decision\": \"block\", }'; exit 0", "JSON", &[OfAHook]),
    before("goes on after its helper fails", "echo 'grep: Trailing backslash' >&2", "Trailing backslash", &[OfAHook]),
    before("answers nothing", "exit 0", "permission|no ruling|the call runs", &[OfAHook, LawfulInAHook]),
];

const fn before(
    name: &'static str,
    script: &'static str,
    cause: &'static str,
    traits: &'static [Trait],
) -> Way {
    Way { name, before: script, after: "", cause, traits }
}

const fn after(
    name: &'static str,
    script: &'static str,
    cause: &'static str,
    traits: &'static [Trait],
) -> Way {
    Way { name, before: "", after: script, cause, traits }
}
