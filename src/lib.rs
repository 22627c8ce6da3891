//! gateproof holds a *gate* (a linter, a fixer, a coding agent's hook) to what it claims.
//!
//! It is mostly a program; the README says how to use it. The library's one item is [`Harness`],
//! which runs a suite under `cargo test`.

// Elsewhere the library is empty, and the program says why.
#![cfg(unix)]
// The harness uses only a part of each shared module.
#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

mod agents;
#[cfg(feature = "cli")]
mod audit;
mod base;
#[cfg(feature = "cli")]
mod bless;
#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod eval;
mod harness;

mod judge;
#[cfg(feature = "cli")]
mod lint;
mod outcome;
mod plan;
mod report;
mod run;
mod source;
mod spec;
mod study;
#[cfg(feature = "cli")]
mod sweep;
mod target;
#[cfg(test)]
mod testing;
mod workspace;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main;
pub use harness::Harness;
