//! `gateproof run`.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use super::output::Output;
use super::progress::Progress;
use super::selection::Selection;
use super::{Exit, Failure};
use crate::agent::Agent;
use crate::diagnostic::Diagnostic;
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
    /// The Claude Code program: it plays `agent` scripts, and each hook is replayed through it
    #[arg(long, value_name = "PATH", help_heading = "What is under test")]
    agent: Option<PathBuf>,
    #[command(flatten)]
    output: Output,
}

pub fn main(args: &Args, host: &Host) -> Result<Exit, Failure> {
    let entries = args.selection.entries(host)?;
    let supervisor = supervisor()?;
    let options = Options {
        jobs: args.jobs,
        keep: args.keep,
        agent: args.agent.as_ref().map(|path| agent(path, host)).transpose()?,
        rerun_flags: args.selection.target.words(),
    };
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

pub fn agent(path: &Path, host: &Host) -> Result<Agent, Failure> {
    let missing = || {
        Diagnostic::new(format!("the agent `{}` was not found", path.display()))
            .help("install it with `npm install -g @anthropic-ai/claude-code`")
    };
    Ok(Agent::new(host.program(path, Path::new("")).ok_or_else(missing)?))
}
