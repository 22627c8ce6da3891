//! Drives the real Claude Code, and reads what it did.

mod containment;
mod model;
pub mod policy;
mod reading;
mod record;
mod replay;
mod scenario;
mod session;
mod stream;

pub use session::{Live, Recording, live, scripted};
pub use stream::{Happening, Stream};
