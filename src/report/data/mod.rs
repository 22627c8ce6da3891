//! The report of a run as it is stored, compared with a baseline and merged from shards.

mod baseline;
mod shard;
mod stored;

pub use baseline::{Comparison, Difference};
pub use shard::{Shard, merge};
pub use stored::{
    AssertionReport, CaseReport, Cell, DoubtReport, Report, RuleUse, Transcript, XfailReport,
};
