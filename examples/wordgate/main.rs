//! wordgate: a small terminology gate for Markdown, HTML and JSON.
//!
//! It is a sample, here so that gateproof has a real gate to test with nothing but Rust installed.
//! It speaks the command line of neokapi's `kapi`, and shares no code with gateproof.

mod check;
mod context;
mod fix;
mod formats;
mod hook;
mod log;
mod project;
mod rules;
mod store;
mod voice;

use std::io::Write;
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

use project::Project;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// What a command prints, and its exit code.
struct Answer(String, u8);

impl From<String> for Answer {
    fn from(text: String) -> Self {
        Self(text, 0)
    }
}

/// A sample terminology gate
#[derive(Parser)]
#[command(name = "wordgate", version)]
struct Cli {
    /// The project file; otherwise kapi.yaml is looked for from here upwards
    #[arg(short, long, global = true)]
    project: Option<PathBuf>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Report the words that break a rule. Exits 3 if any fails, 4 if there was nothing to read
    Check(check::Args),
    /// Rewrite the failing words that have a replacement
    Fix(fix::Args),
    /// Say which rules apply to a file, note a new one, or print the hooks' log
    Context(context::Args),
    /// List, keep or narrow rules
    Rules(rules::Args),
    /// Manage the project's store
    #[command(subcommand)]
    Store(voice::Command),
    /// Answer a Claude Code hook
    #[command(subcommand)]
    Hook(hook::Event),
}

fn run(cli: Cli) -> Result<Answer> {
    let project = || Project::find(cli.project.as_deref(), &std::env::current_dir()?);
    match cli.command {
        Command::Check(args) => check::main(&project()?, &args, cli.json),
        Command::Fix(args) => fix::main(&project()?, &args),
        Command::Context(args) => context::main(&project()?, args),
        Command::Rules(args) => rules::main(&project()?, args, cli.json),
        Command::Store(command) => voice::main(&project()?, &command),
        Command::Hook(event) => Ok(hook::main(event)),
    }
}

fn main() -> ExitCode {
    let printed = run(Cli::parse()).and_then(|Answer(text, code)| {
        std::io::stdout().write_all(text.as_bytes())?;
        Ok(code)
    });
    ExitCode::from(printed.unwrap_or_else(|error| {
        let _ = writeln!(std::io::stderr(), "wordgate: {error}");
        1
    }))
}

fn json(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string_pretty(value)? + "\n")
}
