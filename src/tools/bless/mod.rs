//! Writes what a gate was seen to do into case files: new ones, and ones that are out of date.

mod blessing;
mod describe;
mod draft;
mod entries;
mod fixture;
mod ownership;
mod planned;
mod policy;
mod preview;
mod proposals;
mod reason;
mod rewrite;
mod row;

pub use blessing::Blessing;
pub use draft::Drafter;
pub use fixture::replace_fixture;
pub use ownership::Ownership;
pub use planned::{Cure, PlannedEdits};
pub use policy::draft_policy;
pub use preview::Preview;
pub use proposals::Allowances;
pub use row::{NewRow, RowDrafter};
