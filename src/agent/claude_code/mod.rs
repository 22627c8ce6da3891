//! Drives the real Claude Code, and reads what it did.

mod driver;
mod model;
mod replay;
mod stream;

pub use driver::{Agent, Live, Played, Setup};
pub use replay::Unreplayable;
pub use stream::{Happening, Stream};
