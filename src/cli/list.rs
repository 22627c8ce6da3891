//! `gateproof list`.

use super::selection::Selection;
use super::{Exit, Failure, console, validate};
use crate::case::source;
use crate::report;
use crate::workspace::Host;

pub fn main(selection: &Selection, host: &Host) -> Result<Exit, Failure> {
    let entries = selection.entries(host)?;
    let names = source::short_names(&entries).into_iter().map(|name| report::line(&name) + "\n");
    console::data(&names.collect::<String>())?;
    validate::compile_all(&entries).map(|()| Exit::Success)
}
