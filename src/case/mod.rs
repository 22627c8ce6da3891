//! Suites and cases: as they are written, where they come from, compiled, and derived from another.

mod agents;
mod compile;
mod compiled;
mod derive;
pub mod ignored;
mod machines;
mod overrides;
mod project_hooks;
mod retry;
mod rule;
mod schema;
pub mod source;
pub mod spec;
mod spelling;
mod suite;
#[cfg(test)]
pub mod tests;
pub mod user_files;
mod vary;

pub use compile::{Written, compile};
pub use compiled::{Case, Stage, Step, Varied};
pub use derive::Derivation;
pub use overrides::Overrides;
pub use project_hooks::{HookFiles, ProjectHooks};
pub use retry::Retry;
pub use rule::{NativeTest, Selection};
pub use schema::case_schema;
pub use suite::{Suite, SuiteResult};
