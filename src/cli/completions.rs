//! `gateproof completions`.

use clap::CommandFactory;

use super::{Cli, Exit, Failure, console};

#[derive(clap::Args)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn main(args: &Args) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "gateproof", &mut script);
    console::data(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}
