//! Builds the report from results, and renders it: data in, text out.
//!
//! Colours are ANSI escapes, which the caller strips where need be.

pub mod build;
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
mod html;
#[cfg(feature = "cli")]
mod junit;
#[cfg(feature = "cli")]
pub mod lint;
#[cfg(feature = "cli")]
mod markdown;
#[cfg(feature = "cli")]
mod matrix;
#[cfg(feature = "cli")]
pub mod sweep;

pub use failures::{commands, failures, invalid_cases, notices};
pub use snippet::{diagnostics, warnings};
pub use style::{diff_block, line, plain};
#[cfg(feature = "cli")]
pub use {
    audit::audit,
    github::annotations,
    html::html,
    junit::junit,
    markdown::markdown,
    matrix::{comparison, lines, summary, table},
};

pub fn json(value: &impl serde::Serialize) -> String {
    // Our reports are plain data with text keys, which always serialise.
    serde_json::to_string_pretty(value).unwrap_or_default() + "\n"
}
