//! A command with nothing left to decide, and the starting of it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::Duration;

use super::Partner;
use crate::workspace::Stdin;

pub struct Invocation<'a> {
    pub program: PathBuf,
    pub args: Vec<String>,
    pub cwd: PathBuf,
    /// The whole environment.
    pub env: BTreeMap<&'a str, Cow<'a, OsStr>>,
    pub stdin: Option<Cow<'a, Stdin>>,
    pub timeout: Duration,
    pub partner: Option<&'a dyn Partner>,
    /// Whether other commands of its workspace may run at the same time.
    pub runs_beside_others: bool,
}

/// A command with our ends of its streams. It borrows nothing, so any thread can run it.
pub struct Prepared {
    /// It holds the child's ends of the outputs open, so that their closing wakes nobody up.
    pub command: Command,
    pub stdin: Option<OwnedFd>,
    /// What is to be written to `stdin`.
    pub input: Vec<u8>,
    pub outputs: [OwnedFd; 2],
    pub timeout: Duration,
}

impl Invocation<'_> {
    /// Our end of standard input, if we feed it, and the child's.
    fn stdin(&self) -> io::Result<(Option<OwnedFd>, Stdio)> {
        Ok(match self.stdin.as_deref() {
            None => (None, Stdio::null()),
            Some(Stdin::File(path)) => (None, File::open(path.under(&self.cwd))?.into()),
            Some(Stdin::Text(text)) => {
                let file = tempfile::tempfile()?;
                file.write_all_at(text.as_bytes(), 0)?;
                (None, file.into())
            }
            Some(Stdin::Pipe(_) | Stdin::Socket(_)) => {
                let (theirs, ours) = self.channel()?;
                rustix::io::ioctl_fionbio(&ours, true)?;
                (Some(ours), theirs.into())
            }
        })
    }

    /// The end to read from, and the end to write to.
    fn channel(&self) -> io::Result<(OwnedFd, OwnedFd)> {
        if matches!(self.stdin.as_deref(), Some(Stdin::Socket(_))) {
            UnixStream::pair().map(|(reader, writer)| (reader.into(), writer.into()))
        } else {
            io::pipe().map(|(reader, writer)| (reader.into(), writer.into()))
        }
    }

    pub(super) fn prepare(&self) -> io::Result<Prepared> {
        let (stdin, their_stdin) = self.stdin()?;
        let ((stdout, their_stdout), (stderr, their_stderr)) = (self.channel()?, self.channel()?);
        let mut command = Command::new(&self.program);
        command
            .args(&self.args)
            .current_dir(&self.cwd)
            .env_clear()
            .envs(&self.env)
            .process_group(0)
            .stdin(their_stdin)
            .stdout(their_stdout)
            .stderr(their_stderr);
        let input = self.stdin.as_deref().and_then(Stdin::sent).unwrap_or_default().into();
        Ok(Prepared { command, stdin, input, outputs: [stdout, stderr], timeout: self.timeout })
    }

    /// The same command for a person to paste into a shell. The variables in `hidden` are named
    /// and not shown: they are the caller's own, and may be secrets.
    pub fn shell_line(&self, hidden: &[String]) -> String {
        let mut words =
            vec!["(cd".to_owned(), shell_word(&self.cwd.to_string_lossy()), "&&".to_owned()];
        match self.stdin.as_deref() {
            Some(Stdin::File(path)) => words.push(format!("< {}", shell_word(&path.to_string()))),
            Some(Stdin::Text(text) | Stdin::Pipe(text) | Stdin::Socket(text)) => {
                // A payload's last line break would break the line in two.
                let (format, text) =
                    text.strip_suffix('\n').map_or(("%s", &**text), |line| ("'%s\\n'", line));
                words.push(format!("printf {format} {} |", shell_word(text)));
            }
            None => {}
        }
        words.push("env -i".to_owned());
        words.extend(self.env.iter().map(|(name, value)| {
            let value = if hidden.iter().any(|hidden| hidden == name) {
                format!("\"${name}\"")
            } else {
                shell_word(&value.to_string_lossy())
            };
            format!("{name}={value}")
        }));
        words.push(shell_word(&self.program.to_string_lossy()));
        words.extend(self.args.iter().map(|arg| shell_word(arg)));
        words.join(" ") + ")"
    }
}

/// `text` as one word of a POSIX shell.
pub fn shell_word(text: &str) -> String {
    let is_safe = |c: char| c.is_ascii_alphanumeric() || "_-./:,+@%=".contains(c);
    if !text.is_empty() && text.chars().all(is_safe) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}
