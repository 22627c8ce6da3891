//! The command line: one file for each command.

mod console;
mod exit;
mod list;
mod output;
mod progress;
mod run;
mod schema;
mod selection;
mod targets;
mod validate;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::machine::Host;
use exit::{Exit, Failure};

const EXIT_CODES: &str = "\
Exit codes:
  0         every assertion passed, or failed as expected
  1         a fail, an unexpected pass or an error
  2         bad usage, an invalid case or suite, a missing target, or no case
  130, 143  interrupted";

/// Holds a linter, a fixer or a coding agent's hook to what it claims.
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
    /// Compile cases without running them
    Validate(validate::Args),
    /// Print the names of cases
    List(list::Args),
    /// List the built-in profiles, or print one
    Targets(targets::Args),
    /// Print the JSON Schema of one of gateproof's formats
    Schema(schema::Args),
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
        Command::Schema(args) => schema::main(&args),
    });
    result.unwrap_or_else(Failure::report).into()
}

fn host() -> Result<Host, Failure> {
    let cwd = std::env::current_dir()
        .map_err(|error| Failure::new(format!("cannot read the working directory: {error}")))?;
    Ok(Host { vars: std::env::vars_os().collect(), cwd })
}
