//! Fake programs that answer from a table and record every call.
//!
//! A shim is a shell script, not a link to this program: under the `cargo test` harness the
//! running program is the user's.

use std::fmt::Write as _;
use std::fs::Permissions;
use std::os::unix::fs::PermissionsExt;
use std::{fs, io};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::Layout;
use super::process::{hold_spawns, shell_word};

/// The first field of every record. The format is that of Aura's testkit: one line for each call, with
/// this tag, the number of arguments and the base64 of each, between tabs. A record that is too long
/// is replaced by this tag, `truncated` and its size.
const RECORD_TAG: &str = "aura-testkit-v1";

/// The longest record, with its line feed, that is sure to be appended in one piece.
const MAX_RECORD: usize = 2048;

/// The arguments of one call.
pub type ShimCall = Vec<String>;

/// What one argument must be.
#[derive(Clone, Debug, PartialEq)]
pub enum ArgPattern {
    Any,
    Exactly(String),
}

impl ArgPattern {
    /// `$any` stands for any argument, and `$$any` for the text `$any`.
    pub fn parse(text: &str) -> Self {
        match text {
            "$any" => Self::Any,
            "$$any" => Self::Exactly("$any".to_owned()),
            _ => Self::Exactly(text.to_owned()),
        }
    }

    pub fn accepts(&self, arg: &str) -> bool {
        match self {
            Self::Any => true,
            Self::Exactly(text) => text == arg,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct ShimAnswer {
    pub args: Vec<ArgPattern>,
    pub stdout: String,
    pub stderr: String,
    pub exit: u8,
}

/// A program's answers. The first that matches a call is given.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Shim {
    pub responses: Vec<ShimAnswer>,
}

/// A shim's log from which its calls cannot be known.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum CallLogError {
    #[error(
        "a call needed a record of {0} bytes, past the limit of {MAX_RECORD}; pass fewer or shorter arguments"
    )]
    Truncated(usize),
    #[error("its log is not in the {RECORD_TAG} format")]
    Malformed,
}

impl Shim {
    pub(super) fn install(&self, name: &str, layout: &Layout) -> io::Result<()> {
        fs::create_dir_all(layout.invocations())?;
        let path = layout.bin().join(name);
        let _no_spawns = hold_spawns();
        fs::write(&path, self.script(name, layout))?;
        fs::set_permissions(path, Permissions::from_mode(0o755))
    }

    fn script(&self, name: &str, layout: &Layout) -> String {
        let word = |text: &str| shell_word(&layout.expand(text));
        let log = shell_word(&layout.invocations().join(name).to_string_lossy());
        // `command -p` finds base64 and tr even where the case's PATH has no system folders.
        let mut script = format!(
            r#"#!/bin/sh
record="{RECORD_TAG}	$#"
for argument do
  record="$record	$(printf %s "$argument" | command -p base64 | command -p tr -d '\n')"
done
size=$((${{#record}} + 1))
[ "$size" -le {MAX_RECORD} ] || record="{RECORD_TAG}	truncated	$size"
printf '%s\n' "$record" >> {log}
"#
        );
        for response in &self.responses {
            let mut test = format!("[ $# -eq {} ]", response.args.len());
            for (position, pattern) in (1..).zip(&response.args) {
                if let ArgPattern::Exactly(text) = pattern {
                    // The braces matter from the tenth argument on.
                    let _ = write!(test, r#" && [ "${{{position}}}" = {} ]"#, word(text));
                }
            }
            let (stdout, stderr, exit) =
                (word(&response.stdout), word(&response.stderr), response.exit);
            let _ = writeln!(
                script,
                "if {test}; then printf %s {stdout}; printf %s {stderr} >&2; exit {exit}; fi"
            );
        }
        let _ = writeln!(script, "set -- {} \"$@\"", shell_word(name));
        let refusals = shell_word(&layout.refusals().to_string_lossy());
        let _ = writeln!(script, r#"printf '%s\0' "$*" >> {refusals}"#);
        script + "printf 'gateproof: unmatched invocation: %s\\n' \"$*\" >&2\nexit 2\n"
    }

    /// The command lines that shims have refused since this was last asked.
    pub fn take_refusals(layout: &Layout) -> Vec<String> {
        let Ok(log) = fs::read(layout.refusals()) else { return Vec::new() };
        let _ = fs::remove_file(layout.refusals());
        String::from_utf8_lossy(&log)
            .split_terminator('\0')
            .map(|call| layout.redact_text(call))
            .collect()
    }

    /// How far the log of the shim `name` has been written.
    pub fn log_position(name: &str, layout: &Layout) -> usize {
        layout.invocations().join(name).metadata().map_or(0, |log| log.len() as usize)
    }

    /// The calls that the shim `name` has recorded since `position`.
    pub fn calls_since(
        name: &str,
        position: usize,
        layout: &Layout,
    ) -> Result<Vec<ShimCall>, CallLogError> {
        let log = match fs::read(layout.invocations().join(name)) {
            Err(error)
                if error.kind() == io::ErrorKind::NotFound && layout.invocations().is_dir() =>
            {
                Vec::new()
            }
            other => other.map_err(|_| CallLogError::Malformed)?,
        };
        let calls = read_log(log.get(position..).ok_or(CallLogError::Malformed)?)?;
        Ok(calls
            .iter()
            .map(|call| call.iter().map(|arg| layout.redact_text(arg)).collect())
            .collect())
    }
}

fn read_log(log: &[u8]) -> Result<Vec<ShimCall>, CallLogError> {
    let log = str::from_utf8(log).map_err(|_| CallLogError::Malformed)?;
    log.split_inclusive('\n').map(read_record).collect()
}

fn read_record(line: &str) -> Result<ShimCall, CallLogError> {
    let fields: Vec<&str> = line.strip_suffix('\n').unwrap_or_default().split('\t').collect();
    let decode = |field: &&str| String::from_utf8(BASE64_STANDARD.decode(field).ok()?).ok();
    match fields.as_slice() {
        [RECORD_TAG, "truncated", size] => {
            Err(size.parse().map_or(CallLogError::Malformed, CallLogError::Truncated))
        }
        [RECORD_TAG, count, args @ ..] if *count == args.len().to_string() => {
            args.iter().map(decode).collect::<Option<_>>().ok_or(CallLogError::Malformed)
        }
        _ => Err(CallLogError::Malformed),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_calls_with_no_arguments_and_with_empty_ones() {
        let calls = read_log(b"aura-testkit-v1\t0\naura-testkit-v1\t2\t\tYQpi\n");
        assert_eq!(calls, Ok(vec![vec![], vec![String::new(), "a\nb".to_owned()]]));
    }

    #[test]
    fn a_damaged_log_is_never_read_as_fewer_calls() {
        for log in [
            "other\t0\n",
            "aura-testkit-v1\t0",
            "aura-testkit-v1\t2\tYQ==\n",
            "aura-testkit-v1\t1\tYQ\n",
            "aura-testkit-v1\t1\t/w==\n",
        ] {
            assert_eq!(read_log(log.as_bytes()), Err(CallLogError::Malformed), "{log:?}");
        }
    }
}
