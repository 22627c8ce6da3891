//! The report of a run as it is stored, compared with a baseline and merged from shards.

mod baseline;
mod comparison;
mod merge;
mod shard;
mod stored;

pub use comparison::{Comparison, Difference};
pub use merge::merge;
pub use shard::Shard;
pub use stored::{
    AssertionReport, CaseReport, Cell, DoubtReport, Programs, Report, RuleUse, Transcript,
    XfailReport, not_contained,
};
