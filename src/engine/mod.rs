//! The only place where cases run. One [`Engine`] takes a case and gives a [`Trial`], and runs the
//! cases that are derived from it.
//!
//! Nothing here knows of reports, and no case is changed by running it.

mod alone;
mod batch;
mod callers_version;
mod command;
mod coverage;
mod crashes;
mod executing;
mod hook_times;
mod observer;
mod options;
mod policy;
mod repeat;
mod replay;
mod reruns;
mod results;
mod running;
mod scheduling;
mod stages;
mod target_details;
mod target_use;
#[cfg(test)]
mod tests;
mod tracker;
mod trial;
mod vary;
mod warning;

pub use alone::Alone;
pub use batch::Screening;
pub use command::{CommandRecord, Phase, Place};
pub use coverage::{Coverage, RuleCoverage};
pub use executing::Engine;
pub use hook_times::{HookTime, HookTimeSummary, HookTimes};
pub use options::{Model, Options};
pub use reruns::Reruns;
pub use results::{
    Agreement, CaseResult, Conclusion, Evidence, Replays, Results, Topic, TrialReport,
};
pub use target_details::TargetInfo;
pub use trial::{Observed, Raised, Stop, Trial};
pub use warning::Warning;
