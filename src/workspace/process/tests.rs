//! Each behaviour is shown on the Linux calls and on the POSIX ones that other systems get.

use std::ffi::OsStr;
use std::time::Duration;

use super::*;
use crate::workspace::Stdin;

fn on_both(script: &str, stdin: Option<Stdin>, timeout: Duration, check: impl Fn(Output)) {
    for platform in [Supervisor::new().unwrap().platform, Platform::Posix] {
        let invocation = Invocation {
            partner: None,
            runs_beside_others: false,
            program: "/bin/sh".into(),
            args: vec!["-c".into(), script.into()],
            cwd: "/".into(),
            env: [("PATH", OsStr::new("/usr/bin:/bin").into())].into(),
            stdin: stdin.as_ref().map(std::borrow::Cow::Borrowed),
            timeout,
        };
        check(
            Supervisor { platform, ..Supervisor::new().unwrap() }.run(&invocation, None).unwrap(),
        );
    }
}

const AMPLE: Duration = Duration::from_secs(60);

#[test]
fn a_grandchild_on_the_pipe_does_not_hold_the_command_up() {
    on_both("sleep 600 & echo done; exit 3", None, AMPLE, |output| {
        assert_eq!((output.ending, output.stdout.as_slice()), (Ending::Exited(3), &b"done\n"[..]));
        assert_eq!(output.strays.len(), 1);
    });
}

#[test]
fn a_timeout_sends_term_and_then_kill() {
    let limit = Duration::from_millis(500);
    on_both(
        "trap 'echo term' TERM; echo up; while :; do sleep 600 & wait; done",
        None,
        limit,
        |output| {
            assert_eq!(
                (output.ending, output.stdout.as_slice()),
                (Ending::TimedOut(limit), &b"up\nterm\n"[..])
            );
        },
    );
}

#[test]
fn a_signal_is_named() {
    on_both("kill -KILL $$", None, AMPLE, |output| {
        assert_eq!(output.ending.to_string(), "was killed by signal 9 (SIGKILL)");
    });
}

#[test]
fn output_may_reach_the_cap_and_not_pass_it() {
    on_both("head -c 67108864 /dev/zero", None, AMPLE, |output| {
        assert_eq!((output.ending, output.stdout.len()), (Ending::Exited(0), 64 << 20));
    });
    on_both("head -c 67108865 /dev/zero >&2", None, AMPLE, |output| {
        assert_eq!(output.ending, Ending::Flooded(Stream::Stderr));
    });
}

#[test]
fn large_input_may_be_read_or_ignored() {
    for kind in [Stdin::Pipe, Stdin::Socket] {
        let input = Some(kind("x".repeat(2 << 20)));
        on_both("cat", input.clone(), AMPLE, |output| assert_eq!(output.stdout.len(), 2 << 20));
        on_both("true", input, AMPLE, |output| assert_eq!(output.ending, Ending::Exited(0)));
    }
}
