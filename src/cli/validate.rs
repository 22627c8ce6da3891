//! `gateproof validate`.

use rayon::prelude::*;

use super::selection::Selection;
use super::{Exit, Failure, console};
use crate::base::diagnostic::count;
use crate::case::source::FoundCase;
use crate::workspace::Host;

pub fn main(selection: &Selection, host: &Host) -> Result<Exit, Failure> {
    let entries = selection.entries(host)?;
    compile_all(&entries)?;
    console::out(&format!("{} valid\n", count(entries.len(), "case")))?;
    Ok(Exit::Success)
}

pub fn compile_all(entries: &[FoundCase]) -> Result<(), Failure> {
    let mut by_case: Vec<_> =
        entries.par_iter().filter_map(|entry| entry.compile().err()).collect();
    // The cases of a broken suite all have its problems.
    by_case.dedup();
    if by_case.is_empty() { Ok(()) } else { Err(Failure(by_case.concat())) }
}
