//! Plays a coding agent's part: fires hooks as Claude Code would, or drives the real one.

mod driver;
pub mod hooks;
mod model;
mod replay;
mod stream;

pub use driver::{Agent, Live, Played};
pub use replay::Unreplayable;
pub use stream::Stream;
