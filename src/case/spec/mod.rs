//! Our files as they are written, and their JSON Schemas.
//!
//! Nothing here is run: it is compiled first. The doc comments on fields are what an
//! editor shows for each key.

pub mod agent;
pub mod block;
pub mod case;
pub mod count;
pub mod doubts;
pub mod eval;
pub mod hook;
pub mod laws;
pub mod lint;
pub mod machine;
pub mod matcher;
pub mod policy;
pub mod schema;
pub mod step;
pub mod suite;
pub mod sweep;
pub mod table;
pub mod xfail;

pub const CASE_FILE: &str = "expect.yaml";
pub const SUITE_FILE: &str = "gateproof.yaml";
