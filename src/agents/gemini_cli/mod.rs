//! Gemini CLI, as observed in 0.72.0.

mod answer;
mod cli;
mod config;
mod dialect;
mod events;
mod payload;
mod variables;

pub use dialect::GeminiCli;
