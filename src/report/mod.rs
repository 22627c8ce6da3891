//! Builds the report from results, and renders it: data in, text out.
//!
//! Colours are ANSI escapes, which the caller strips where need be.

mod budget;
pub mod build;
mod causes;
pub mod data;
mod failures;
mod grid;
mod snippet;
mod style;

#[cfg(feature = "cli")]
mod audit;
#[cfg(feature = "cli")]
pub mod eval;
#[cfg(feature = "cli")]
mod github;
#[cfg(feature = "cli")]
mod junit;
#[cfg(feature = "cli")]
pub mod lint;
#[cfg(feature = "cli")]
mod markdown;
#[cfg(feature = "cli")]
mod matrix;
#[cfg(feature = "cli")]
mod page;
#[cfg(feature = "cli")]
pub mod sweep;
#[cfg(feature = "cli")]
pub mod triggers;

#[cfg(feature = "cli")]
pub use audit::{audit, untested_rules};
#[cfg(feature = "cli")]
pub use budget::Collector;
#[cfg(feature = "cli")]
pub use failures::Length;
#[cfg(feature = "cli")]
pub use failures::failures_at;
pub use failures::{commands, failures, invalid_cases, notices};
#[cfg(feature = "cli")]
pub use github::annotations;
#[cfg(feature = "cli")]
pub use junit::junit;
#[cfg(feature = "cli")]
pub use markdown::markdown;
#[cfg(feature = "cli")]
pub use matrix::comparison;
#[cfg(feature = "cli")]
pub use matrix::hook_times;
#[cfg(feature = "cli")]
pub use matrix::lines;
#[cfg(feature = "cli")]
pub use matrix::summary;
#[cfg(feature = "cli")]
pub use matrix::table;
#[cfg(feature = "cli")]
pub use page::html;
pub use snippet::{diagnostics, warnings};
pub use style::{diff_block, line, plain};

pub fn json(value: &impl serde::Serialize) -> String {
    // Our reports are plain data with text keys, which always serialise.
    style::inert_json(serde_json::to_string_pretty(value).unwrap_or_default() + "\n")
}
