//! What every command that runs a gate sets up first.

use std::num::NonZeroUsize;
use std::path::Path;
use std::time::Instant;

use super::Failure;
use crate::agent::Agent;
use crate::diagnostic::Diagnostic;
use crate::machine::{Host, Supervisor};
use crate::outcome::{CaseReport, Report};
use crate::report;
use crate::run::{Options, Runner};

#[derive(clap::Args, Clone, Copy)]
pub struct Jobs {
    /// How many cases run at once [default: one for each core]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    pub jobs: Option<NonZeroUsize>,
    /// Start the gate for each row of a table, even if its profile lets rows share a process
    #[arg(long, help_heading = "Running")]
    pub no_batch: bool,
}

impl Jobs {
    pub fn options(&self) -> Options {
        Options { jobs: self.jobs, no_batch: self.no_batch, ..Options::default() }
    }
}

pub fn supervisor() -> Result<Supervisor, Failure> {
    Supervisor::for_main().map_err(|error| Failure::new(format!("cannot handle signals: {error}")))
}

pub fn agent(path: &Path, host: &Host) -> Result<Agent, Failure> {
    let missing = || {
        Diagnostic::new(format!("the agent `{}` was not found", path.display()))
            .help("install it with `npm install -g @anthropic-ai/claude-code`")
    };
    Ok(Agent::new(host.program(path, Path::new("")).ok_or_else(missing)?))
}

/// Clears up after a run that began at `started`, and makes its report.
pub fn conclude(runner: &Runner<'_>, cases: Vec<CaseReport>, started: Instant) -> Report {
    report::build::of_run(cases, &runner.clear_up(), runner.interrupt(), started.elapsed())
}

pub fn parse_share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("write a number from 0 to 1, such as 0.95")
}
