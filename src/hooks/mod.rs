//! How coding agents treat hooks. What is true of one agent alone is in that agent's folder.

mod call;
pub mod claude_code;
mod dialect;
mod event;
mod firing;
mod outcome;
pub mod shape;

pub use call::{Call, Caller, Post, Reply};
pub use dialect::{Dialect, HookSession, NotRunnable, Scene};
pub use event::Event;
pub use firing::{Firing, Response, Said, ToolRequest, Verdict};
pub use outcome::{Flaw, HookOutcome, Permission};
