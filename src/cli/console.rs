//! Writes to stdout, stderr and files, and never panics over it.

use std::io;
use std::io::Write;
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

use super::{Exit, Failure};
use crate::report::{diagnostics, line, plain};
use crate::workspace::write_atomically;

/// Prints a result. Colours are stripped unless stdout is a terminal that wants them.
pub fn out(text: &str) -> Result<(), Failure> {
    let has_colour = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    data(&if has_colour { text.into() } else { plain(text) })
}

/// Prints text that is meant for a program, byte for byte.
pub fn data(text: &str) -> Result<(), Failure> {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush());
    written.map_err(|error| Failure::new(format!("cannot write to stdout: {error}")))
}

/// Prints progress or a diagnostic. If stderr is gone there is nobody left to tell.
pub fn err(text: &str) {
    let has_colour = AutoStream::choice(&io::stderr()) != ColorChoice::Never;
    let _ = io::stderr().write_all(if has_colour { text.into() } else { plain(text) }.as_bytes());
}

pub fn warn(text: &str) {
    err(&format!("warning: {}\n", line(text)));
}

pub fn note(text: &str) {
    err(&format!("note: {}\n", line(text)));
}

pub fn write_file(path: &Path, text: &str) -> Result<(), Failure> {
    write_atomically(path, text.as_bytes()).map_err(|error| Failure::cannot("write", path, error))
}

/// Prints text that goes with a result: beside it, unless a program reads stdout.
pub fn aside(text: &str, is_for_a_program: bool) -> Result<(), Failure> {
    if !is_for_a_program {
        return out(text);
    }
    err(text);
    Ok(())
}

pub fn fail(failure: Failure) -> Exit {
    err(&diagnostics(&failure.0));
    Exit::Invalid
}
