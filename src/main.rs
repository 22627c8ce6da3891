//! The `gateproof` program.

#[cfg(not(unix))]
compile_error!(
    "gateproof needs a Unix system, for process groups and /bin/sh; on Windows, use WSL"
);

fn main() -> std::process::ExitCode {
    gateproof::main()
}
