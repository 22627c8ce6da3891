//! The arguments that say where a result goes which is not a matrix: an audit, or triggers.

use std::path::PathBuf;

use serde::Serialize;

use super::{Failure, console, overwrite};
use crate::report;

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    /// The results, for a person
    #[default]
    Table,
    /// The results, for a program
    Json,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
pub struct Summary {
    /// What goes to stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the JSON to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl Summary {
    pub fn aside(&self, text: &str) -> Result<(), Failure> {
        console::aside(text, matches!(self.format, Format::Json))
    }

    pub fn forget_earlier(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        overwrite::forget_earlier(&self.json, inputs)
    }

    pub fn protect(&self, inputs: &[PathBuf]) -> Result<(), Failure> {
        overwrite::refuse(&self.json, inputs)
    }

    /// A file that cannot be written does not keep the result from stdout.
    pub fn emit<T: Serialize>(&self, result: &T, table: fn(&T) -> String) -> Result<(), Failure> {
        let written =
            self.json.iter().try_for_each(|path| console::write_file(path, &report::json(result)));
        match self.format {
            Format::Table => console::out(&table(result)),
            Format::Json => console::data(&report::json(result)),
        }
        .and(written)
    }
}
