//! `gateproof report`.

use std::path::PathBuf;

use super::output::{Output, read_report};
use super::{Exit, Failure};
use crate::report::data::merge;
use crate::workspace::Host;

#[derive(clap::Args)]
pub struct Args {
    /// JSON reports: the shards of a run, or runs against different targets
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    // In `report --json 1.json 2.json`, the first file is likely a shard that cannot be made again.
    args.output.forget_renderings(&args.files)?;
    let reports = args
        .files
        .iter()
        .map(|path| Ok((path.display().to_string(), read_report(path)?)))
        .collect::<Result<_, Failure>>()?;
    let mut report = merge(reports)?;
    args.output.emit(&mut report, args.output.baseline()?.as_ref(), true, host)?;
    Ok(Exit::of(&report))
}
