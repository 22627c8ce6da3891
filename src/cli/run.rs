//! `gateproof run`.

use std::num::NonZeroUsize;

use super::output::Output;
use super::progress::Progress;
use super::selection::Selection;
use super::{Exit, Failure};
use crate::machine::{Host, Supervisor};
use crate::run::{Options, Runner};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    selection: Selection,
    /// How many cases run at once [default: one for each core]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    jobs: Option<NonZeroUsize>,
    /// Leave the workspaces on disk, and print how to repeat each failing command
    #[arg(long, help_heading = "Running")]
    keep: bool,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let entries = args.selection.entries(host)?;
    let supervisor = supervisor()?;
    let options =
        Options { jobs: args.jobs, keep: args.keep, rerun_flags: args.selection.target.words() };
    let report = {
        let progress = Progress::new(entries.len());
        Runner::new(&options, &supervisor, host)?
            .report(&entries, |case| progress.finished(case))?
    };
    args.output.emit(&report)?;
    Ok(Exit::of(&report))
}

pub fn supervisor() -> Result<Supervisor, Failure> {
    Supervisor::for_main().map_err(|error| Failure::new(format!("cannot handle signals: {error}")))
}
