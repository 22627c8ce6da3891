//! GitHub Copilot CLI, as observed in 1.0.102.

mod answer;
mod cli;
mod config;
mod dialect;
mod events;
mod payload;

pub use dialect::CopilotCli;
