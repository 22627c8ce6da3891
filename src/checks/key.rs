//! The names of assertions.

use derive_more::Display;

/// The key of a block under which an assertion is written, or would be. It is for people to read:
/// what an assertion means is in its claim.
#[derive(Clone, Copy, Debug, PartialEq, Display)]
pub struct Key(pub &'static str);

impl Key {
    pub const MARKERS: Self = Self("markers");
}
