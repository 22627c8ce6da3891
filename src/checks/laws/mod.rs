//! The laws. Each file has a law's name, what it needs observed, its judgement and its wording.

pub mod adds_none;
pub mod confined;
pub mod contained;
pub mod converges;
pub mod finishes;
pub mod fires;
pub mod keeps_code;
pub mod keeps_comments;
pub mod keeps_line_endings;
pub mod loads;
pub mod max_cpu;
pub mod parses;
pub mod preserves;
pub mod read_only;
pub mod reads;
pub mod valid;

use super::{Surface, Switch};

/// In the order in which a block asserts them.
pub const SWITCHES: &[Switch] = &[
    confined::SWITCH,
    converges::SWITCH,
    reads::SWITCH,
    read_only::SWITCH,
    parses::SWITCH,
    keeps_comments::SWITCH,
    keeps_line_endings::SWITCH,
    fires::SWITCH,
    valid::SWITCH,
    loads::SWITCH,
    finishes::SWITCH,
    contained::SWITCH,
];

/// The law that a stored report means by `key`, if it can be switched.
pub fn switch(key: &str) -> Option<&'static Switch> {
    SWITCHES.iter().find(|switch| switch.key.0 == key)
}

pub fn of_surface(surface: Surface) -> impl Iterator<Item = &'static Switch> {
    SWITCHES.iter().filter(move |switch| switch.surfaces.contains(&surface))
}
