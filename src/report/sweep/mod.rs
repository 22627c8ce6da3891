//! The reports of sweeps.

mod calls;
mod files;
mod parts;

pub use parts::{Document, html, markdown, terminal};
