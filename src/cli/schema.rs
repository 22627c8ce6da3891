//! `gateproof schema`.

use std::path::PathBuf;

use super::{Exit, Failure, console};
use crate::case::spec::schema;
use crate::case::{Overrides, Suite, case_schema};
use crate::report;
use crate::workspace::Host;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Kind {
    /// expect.yaml
    #[default]
    Expect,
    /// gateproof.yaml
    Gateproof,
    /// A profile file
    Profile,
    /// The JSON report
    Report,
}

#[derive(clap::Args)]
pub struct Args {
    #[arg(value_enum, default_value_t)]
    format: Kind,
    /// Narrow the schema of expect.yaml to what this suite's profile can do
    #[arg(long, value_name = "DIR")]
    suite: Option<PathBuf>,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let schema = match args.format {
        Kind::Expect => match &args.suite {
            Some(folder) => {
                case_schema(Suite::load(folder, &Overrides::default(), host)?.profile.as_ref())
            }
            None => schema::case(),
        },
        Kind::Gateproof => schema::suite(),
        Kind::Profile => schema::profile(),
        Kind::Report => report::data::Report::schema(),
    };
    console::data(&report::json(&schema)).map(|()| Exit::Success)
}
