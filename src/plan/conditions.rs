//! What an xfail can be tied to.

use std::sync::Arc;

use semver::Version;

use super::{Assertion, Xfail};
use crate::machine::Variation;

/// The circumstances of one trial.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// The target's version, if its profile can tell.
    pub version: Option<Version>,
    pub variation: Option<Variation>,
}

impl Xfail {
    pub fn applies_in(&self, variation: Option<Variation>) -> bool {
        self.vary.is_empty() || variation.is_some_and(|variation| self.vary.contains(&variation))
    }

    fn applies_to(&self, version: Option<&Version>) -> bool {
        self.versions
            .as_ref()
            .is_none_or(|range| version.is_none_or(|version| range.matches(version)))
    }
}

impl Assertion {
    /// Its xfail, unless that is for other versions or variations.
    pub fn xfail_in(&self, conditions: &Conditions) -> Option<&Arc<Xfail>> {
        self.xfail.as_ref().filter(|xfail| {
            xfail.applies_in(conditions.variation) && xfail.applies_to(conditions.version.as_ref())
        })
    }
}
