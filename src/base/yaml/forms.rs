//! Values that several of our files have.

use std::time::Duration;

use schemars::{JsonSchema, json_schema};

use super::{Decode, Node, mismatch};
use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::named_schema;

/// A time with its unit.
#[derive(Clone, Copy, Debug)]
pub struct Timeout(pub Duration);

impl Decode for Timeout {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        Duration::decode(node, problems).map(Self)
    }
}

named_schema!("Timeout" for Timeout, |_| {
    json_schema!({"type": "string", "pattern": "^[0-9].*[a-z]$", "examples": ["30s", "500ms", "2m"]})
});

/// Permission bits, written in octal.
#[derive(Clone, Copy, Debug)]
pub struct Mode(pub u32);

impl Decode for Mode {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let bits =
            node.text().and_then(|text| u32::from_str_radix(text.trim_start_matches("0o"), 8).ok());
        bits.filter(|bits| *bits <= 0o777)
            .map(Self)
            .or_else(|| mismatch(node, "a mode in octal, such as 755", problems))
    }
}

named_schema!("Mode" for Mode, |_| {
    json_schema!({"type": ["integer", "string"], "examples": [644, 755]})
});

/// A value with a short form, and a long form that is a map.
#[derive(Clone, Debug, JsonSchema)]
#[schemars(untagged, inline)]
pub enum Either<S, L> {
    Short(S),
    Long(L),
}

impl<S: Decode, L: Decode> Decode for Either<S, L> {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        match node.entries() {
            Some(_) => L::decode(node, problems).map(Self::Long),
            None => S::decode(node, problems).map(Self::Short),
        }
    }
}
