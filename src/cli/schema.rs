//! `gateproof schema`.

use super::{Exit, Failure, console};
use crate::report;
use crate::spec::schema;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Kind {
    /// expect.yaml
    #[default]
    #[value(alias = "expect")]
    Case,
    /// gateproof.yaml
    #[value(alias = "gateproof")]
    Suite,
    /// A profile file
    Profile,
    /// The JSON report
    Report,
}

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_value_t)]
    format: Kind,
}

pub fn main(args: &Args) -> Result<Exit, Failure> {
    let schema = match args.format {
        Kind::Case => schema::case(),
        Kind::Suite => schema::suite(),
        Kind::Profile => schema::profile(),
        Kind::Report => schema::report(),
    };
    console::data(&report::json(&schema)).map(|()| Exit::Success)
}
