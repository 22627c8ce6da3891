//! Codex, as observed in 0.177.3.

mod answer;
mod cli;
mod config;
mod dialect;
mod events;
mod payload;
mod shell;

pub use dialect::Codex;
