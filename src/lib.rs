//! gateproof holds a *gate* (a linter, a fixer, a coding agent's hook) to what it claims.
//!
//! It is mostly a program; the README says how to use it. The library's one item is [`Harness`],
//! which runs a suite under `cargo test`.

// Elsewhere the library is empty, and the program says why.
#![cfg(unix)]
// The harness uses only a part of each shared module.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod agents;
mod base;
mod case;
mod checks;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod gate;
mod harness;
mod report;
#[cfg(test)]
mod testing;
#[cfg(feature = "cli")]
mod tools;
mod workspace;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use harness::Harness;
