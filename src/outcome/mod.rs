//! What a run finds, as data: observations, mismatches, verdicts and the report.

mod baseline;
mod count;
mod diff;
mod doubt;
mod explanation;
mod fault;
mod finding;
mod key;
mod law;
mod mismatch;
mod observation;
mod report;
mod shard;
mod status;
mod warning;

pub use baseline::{Comparison, Difference};
pub use count::Count;
pub use diff::{text_diff, tree_diff};
pub use doubt::{Doubt, DoubtKind, Extent};
pub use fault::{Crash, Fault, Unreadable};
pub use finding::{Field, FieldKind, FieldValue, Finding, Findings, Tally};
pub use key::Key;
pub use law::Law;
pub use mismatch::{ChangeFault, Mismatch, TextFault, ToolFault};
pub use observation::{Channel, Evidence, NamedFile, Observation, SecondRun, Tallies};
pub use report::{
    AssertionReport, CaseReport, Cell, DoubtReport, Replays, Report, RuleUse, TargetInfo,
    Transcript, TrialReport, XfailReport,
};
pub use shard::{Shard, merge};
pub use status::{Status, Surface};
pub use warning::Warning;
