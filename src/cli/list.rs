//! `gateproof list`.

use super::selection::Selection;
use super::{Exit, Failure, console, validate};
use crate::machine::Host;
use crate::report;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let entries = args.selection.entries(host)?;
    let has_many_suites = entries.array_windows().any(|[a, b]| a.suite_name != b.suite_name);
    let names = entries.iter().map(|entry| {
        report::line(&if has_many_suites { entry.id() } else { entry.name.clone() }) + "\n"
    });
    console::data(&names.collect::<String>())?;
    validate::compile_all(&entries).map(|()| Exit::Success)
}
