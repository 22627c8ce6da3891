//! `gateproof list`.

use super::selection::Selection;
use super::{Exit, Failure, console, validate};
use crate::case::source;
use crate::report;
use crate::workspace::Host;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let entries = args.selection.entries(host)?;
    let names = source::short_names(&entries).into_iter().map(|name| report::line(&name) + "\n");
    console::data(&names.collect::<String>())?;
    validate::compile_all(&entries).map(|()| Exit::Success)
}
