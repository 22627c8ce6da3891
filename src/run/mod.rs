//! The only place where cases execute: [`Runner::execute`] takes a case and returns a [`Trial`].
//!
//! Nothing here knows of reports, and no plan is changed by running it.

pub mod batch;
mod command;
mod crashes;
mod denials;
mod doubts;
mod facts;
mod observer;
mod options;
mod runner;
mod stages;
mod target_use;
mod tracker;
mod trial;

pub use command::{CommandRecord, Phase};
pub use options::{Model, Options};
pub use runner::Runner;
pub use trial::{Observed, Place, Raised, Stop, Trial};

#[cfg(test)]
mod tests;
