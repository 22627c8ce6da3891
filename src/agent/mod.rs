//! Plays a coding agent's part: fires hooks as Claude Code would, or drives the real one.

#[cfg(feature = "cli")]
mod driver;
pub mod hooks;
#[cfg(feature = "cli")]
mod model;
#[cfg(feature = "cli")]
mod replay;
#[cfg(feature = "cli")]
mod stream;

#[cfg(feature = "cli")]
pub use driver::{Agent, Live, Played};
#[cfg(feature = "cli")]
pub use replay::Unreplayable;
#[cfg(feature = "cli")]
pub use stream::Stream;
