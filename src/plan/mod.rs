//! Compiles suites and cases: every name is resolved, and every assertion has a span.

mod agents;
mod builtin;
mod case;
mod claim;
mod compile;
mod conditions;
mod machines;
mod need;
mod overrides;
pub mod profile;
mod requirements;
mod schema;
mod signs;
mod spelling;
mod suite;
mod vary;

pub use builtin::Builtin;
pub use case::{Action, Block, BlockId, Case, Grading, Recheck, Stage, Step, Task};
pub use claim::{
    Assertion, AssertionId, ChangeClaim, Claim, FileTest, Phrase, TextTest, ToolTest, Xfail,
};
pub use compile::{Written, compile};
pub use conditions::Conditions;
pub use need::Need;
pub use overrides::Overrides;
pub use schema::case_schema;
pub use signs::{Sign, Signs};
pub use suite::Suite;
pub use vary::Varied;

#[cfg(test)]
pub mod tests;
