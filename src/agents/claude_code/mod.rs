//! Claude Code, as observed in 2.1.358. Cases are written in its words, which this module also explains.

mod answer;
mod calling;
pub mod cli;
mod decide;
mod dialect;
pub mod events;
mod hear;
mod input;
mod mistake;
mod overruling;
mod past_calls;
mod payload;
pub mod plugin;
mod registry;
mod select;
mod tool;
mod transcript;
mod vocabulary;

pub use dialect::ClaudeCode;
pub use input::incomplete_keys;
pub use past_calls::{TranscriptLine, read_transcript_line};
pub use payload::keys as payload_keys;
pub use tool::input_for;
pub use vocabulary::KNOWN;
