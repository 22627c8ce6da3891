//! Writes what a gate was seen to do into case files: new ones, and ones that are out of date.

mod describe;
mod draft;
mod ownership;
mod preview;
mod proposals;
mod rewrite;

pub use draft::Drafter;
pub use ownership::Ownership;
pub use preview::Preview;
pub use rewrite::{Blessing, blessing};
