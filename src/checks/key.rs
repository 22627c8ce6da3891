//! The names of assertions.

use std::fmt;

/// The key of a block under which an assertion is written, or would be. It is for people to read:
/// what an assertion means is in its claim.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Key(pub &'static str);

impl Key {
    pub const MARKERS: Self = Self("markers");
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
