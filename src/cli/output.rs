//! The arguments that say where a report goes, and the sending of it there.

use std::path::PathBuf;

use super::{Failure, console};
use crate::outcome::Report;
use crate::report;

#[derive(Clone, Copy, Default, PartialEq, clap::ValueEnum)]
pub enum Format {
    /// The failures, then a grid of cases by surfaces
    #[default]
    Table,
    /// One line for each case and surface
    Lines,
    /// The whole report
    Json,
}

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "Output")]
pub struct Output {
    /// What goes to stdout
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write the JSON report to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

impl Output {
    /// One destination that fails does not keep the report from the others.
    pub fn emit(&self, report: &Report) -> Result<(), Failure> {
        let files = [(&self.json, report::json as fn(&Report) -> String)];
        let mut results: Vec<_> = files
            .into_iter()
            .filter_map(|(path, render)| Some(console::write_file(path.as_ref()?, &render(report))))
            .collect();
        results.push(self.print(report));
        let problems: Vec<_> =
            results.into_iter().filter_map(Result::err).flat_map(|failure| failure.0).collect();
        if problems.is_empty() { Ok(()) } else { Err(Failure(problems)) }
    }

    fn print(&self, report: &Report) -> Result<(), Failure> {
        console::err(&(report::invalid_cases(report) + &report::notices(report)));
        let (failures, summary) = (report::failures(report), report::summary(report));
        // A format that a program reads has stdout to itself.
        let data = match self.format {
            Format::Table => {
                return console::out(&format!("{failures}{}\n{summary}", report::table(report)));
            }
            Format::Lines => report::lines(report),
            Format::Json => report::json(report),
        };
        console::err(&failures);
        console::data(&data).inspect(|()| console::err(&summary))
    }
}
