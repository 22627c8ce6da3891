//! Writes what a gate was seen to do into case files: new ones, and ones that are out of date.

mod describe;
mod draft;
mod entries;
mod fixture;
mod ownership;
mod preview;
mod proposals;
mod rewrite;
mod row;
mod wishes;

pub use draft::Drafter;
pub use fixture::replace_fixture;
pub use ownership::Ownership;
pub use preview::Preview;
pub use proposals::Leave;
pub use rewrite::Blessing;
pub use row::{NewRow, RowDrafter};
pub use wishes::Wishes;
