//! What a law is. The laws themselves are in `laws`, one to a file.

use std::borrow::Cow;
use std::fmt::Debug;
use std::sync::Arc;

use super::mismatch::Judgement;
use super::{Key, Need, Observation, Surface};
use crate::gate::profile::Profile;
use crate::workspace::TreePath;

/// A claim that holds of every sound gate, whatever the case is about.
pub trait Law: Debug + Send + Sync {
    /// What it asserts, as a clause for a reader of the report.
    fn statement(&self) -> Cow<'static, str>;

    fn needs(&self) -> Vec<Need<'_>>;

    fn judge(&self, seen: &Observation) -> Judgement;

    /// The rules that it names. A misspelt one would make it hold for ever.
    fn rules(&self) -> &[String] {
        &[]
    }
}

/// A law that a block or a suite switches with `true` or `false`.
pub struct Switch {
    pub key: Key,
    /// What an editor shows for the key.
    pub summary: &'static str,
    pub surfaces: &'static [Surface],
    /// Whether its breach is why the rest of its block fails, and is shown first.
    pub is_cause: bool,
    /// Whether a block that does not write it is held to it.
    pub is_on: fn(&Site<'_>) -> bool,
    /// Why it cannot be tried with a profile.
    pub obstacle: fn(&Profile) -> Option<Obstacle>,
    pub make: fn(&Site<'_>) -> Arc<dyn Law>,
}

/// The block that a law is made for.
pub struct Site<'a> {
    pub surface: Surface,
    pub profile: Option<&'a Profile>,
    /// What the suite's `laws` say of this law.
    pub of_suite: Option<bool>,
    pub is_strict: bool,
    /// Whether commands run in a sandbox.
    pub is_contained: bool,
    pub may_change: &'a MayChange,
}

/// What a block lets its gate change.
#[derive(Clone, Debug, Default)]
pub struct MayChange {
    /// What is at or below this path, as long as it keeps its mode.
    pub free: Option<TreePath>,
    pub listed: Vec<TreePath>,
    /// No law is to judge the changes: a fix has `args` and does not list them, or a check lists them all.
    pub is_open: bool,
    /// The gate may rightly pass the path over without a look.
    pub may_skip: bool,
}

pub struct Obstacle {
    /// The key that the profile lacks.
    pub lacks: &'static str,
    pub message: &'static str,
    pub help: &'static str,
}

impl Site<'_> {
    pub fn journal(&self) -> Vec<TreePath> {
        self.profile.map(|profile| profile.journal.clone()).unwrap_or_default()
    }

    pub fn unless_off(&self) -> bool {
        self.of_suite != Some(false)
    }

    pub fn if_strict(&self) -> bool {
        self.of_suite.unwrap_or(self.is_strict)
    }
}
