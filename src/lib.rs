//! gateproof holds a *gate* (a linter, a fixer, a coding agent's hook) to what it claims.
//!
//! It is mostly a program; the README says how to use it. Data goes one way through the
//! modules, from text to spec, plan, observation, verdict and report: see `docs/architecture.md`.

// Elsewhere the library is empty, and the program says why.
#![cfg(unix)]

mod agent;
mod cli;
mod diagnostic;
mod judge;
mod machine;
mod outcome;
mod plan;
mod plugin;
mod report;
mod run;
mod spec;
mod target;
#[cfg(test)]
mod testing;
mod yaml;

#[doc(hidden)]
pub use cli::main;
