//! Our own suite under `cargo test`, one test for each case.

use std::path::Path;
use std::process::ExitCode;

fn main() -> ExitCode {
    // The sample gate is an example, for which cargo sets no variable of its own.
    let wordgate = Path::new(env!("CARGO_BIN_EXE_gateproof")).with_file_name("examples/wordgate");
    gateproof::Harness::new("cases").bin(wordgate).run()
}
