//! The command line: one file for each command.

mod audit;
mod authoring;
mod bless;
mod completions;
mod console;
mod copying;
mod eval;
mod exit;
mod init;
mod inspect;
mod lint;
mod list;
mod memory;
mod new;
mod new_row;
mod output;
mod overwrite;
mod progress;
mod report;
mod run;
mod running;
mod schema;
mod selection;
mod shrink;
mod spending;
mod summary;
mod sweep;
mod targets;
mod triggers;
mod validate;
mod watch;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
use exit::{Exit, Failure};

use self::selection::Selection;
use crate::workspace::Host;

const EXIT_CODES: &str = "\
Exit codes:
  0         every assertion passed, or failed as expected
  1         a fail, an unexpected pass or an error
  2         bad usage, an invalid case or suite, a missing target, or no case
  129-143   interrupted by a signal";

/// Tests a linter, a fixer or a coding agent's hook against cases that are written in YAML.
#[derive(Parser)]
#[command(name = "gateproof", version, after_help = EXIT_CODES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Run cases and print the matrix. Never spends money
    #[command(after_help = EXIT_CODES)]
    Run(Box<run::Args>),
    /// Look for mistakes in cases, without running them
    Validate(Selection),
    /// Print the names of cases
    List(Selection),
    /// Start a suite, with a first case that passes
    Init(init::Args),
    /// Run the gate on some files, and record what it does as a new case
    New(new::Args),
    /// Update cases to what the gate does now, and remove xfails that are no longer needed
    Bless(bless::Args),
    /// Check one file, and show the raw report beside the findings read from it
    Inspect(inspect::Args),
    /// Merge JSON reports, render them, and exit as the whole run would
    Report(report::Args),
    /// Find the mistakes of a gate that the suite would not notice
    Audit(audit::Args),
    /// Look for crashes and harmful fixes in real files, or in small edits of your cases
    Sweep(Box<sweep::Args>),
    /// Cut down a failing case's file to the smallest that still breaks the law
    Shrink(shrink::Args),
    /// Check a plugin's files, or a project's hook files
    Lint(lint::Args),
    /// Test a plugin with a real model. Spends money
    Eval(Box<eval::Args>),
    /// Measure whether a plugin's skills fire for the right prompts. Spends money
    Triggers(triggers::Args),
    /// List the built-in profiles, or print one
    Targets(targets::Args),
    /// Print the JSON Schema of one of gateproof's formats
    Schema(schema::Args),
    /// Print a completion script for a shell
    Completions(completions::Args),
}

/// Runs the `gateproof` program with this process's arguments and environment.
///
/// It handles SIGINT and SIGTERM and adopts orphans, so it must be all that the process does.
pub fn main() -> ExitCode {
    let command = Cli::parse().command;
    let result = host().and_then(|host| match command {
        Command::Run(args) => run::main(&args, &host),
        Command::Validate(args) => validate::main(&args, &host),
        Command::List(args) => list::main(&args, &host),
        Command::Targets(args) => targets::main(&args),
        Command::Init(args) => init::main(&args, &host),
        Command::New(args) => new::main(&args, &host),
        Command::Bless(args) => bless::main(&args, &host),
        Command::Inspect(args) => inspect::main(&args, &host),
        Command::Report(args) => report::main(&args, &host),
        Command::Schema(args) => schema::main(&args, &host),
        Command::Sweep(args) => sweep::main(&args, &host),
        Command::Shrink(args) => shrink::main(&args, &host),
        Command::Audit(args) => audit::main(&args, &host),
        Command::Lint(args) => lint::main(&args, &host),
        Command::Eval(args) => eval::main(&args, &host),
        Command::Triggers(args) => triggers::main(&args, &host),
        Command::Completions(args) => completions::main(&args),
    });
    result.unwrap_or_else(console::fail).into()
}

fn host() -> Result<Host, Failure> {
    let cwd = std::env::current_dir()
        .map_err(|error| Failure::new(format!("cannot read the working directory: {error}")))?;
    Ok(Host::new(std::env::vars_os(), cwd))
}
