//! How coding agents treat hooks. What is true of one agent alone is in that agent's folder.

pub mod claude_code;
mod dialect;
mod event;
mod firing;
mod outcome;

pub use dialect::{Dialect, Dispatch, HookCommand, HookSession, NotRunnable, Reply, Scene};
pub use event::Event;
pub use firing::{Firing, ToolRequest};
pub use outcome::{Flaw, HookOutcome, Permission};
