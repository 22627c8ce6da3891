//! A linter or a fixer: its profile, how it is called, and how its output is read.

mod fault;
mod finding;
pub mod language;
mod message;
mod oddity;
mod pattern;
pub mod profile;
pub mod requirements;
mod signs;
pub mod spec;
pub mod target;

pub use fault::{Crash, Fault, Unreadable};
pub use finding::{Field, FieldKind, FieldValue, Finding, Findings, Tally};
pub use message::MessageTest;
pub use oddity::Oddity;
pub use pattern::pattern;
pub use signs::{Sign, Signs};
