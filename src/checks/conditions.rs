//! What an xfail can be tied to.

use std::sync::Arc;

use semver::Version;

use super::{Assertion, Block, Claim, Xfail};
use crate::agents::AgentKind;
use crate::workspace::Variation;

/// The circumstances of one trial.
#[derive(Clone, Debug, Default)]
pub struct Conditions {
    /// The target's version, if its profile can tell.
    pub version: Option<Version>,
    pub variation: Option<Variation>,
    pub agent: AgentKind,
}

impl Xfail {
    pub fn applies_in(&self, variation: Option<Variation>) -> bool {
        self.vary.is_empty()
            || variation.is_some_and(|variation| {
                self.vary.iter().any(|own| own.kinds().contains(&variation))
            })
    }

    fn applies_to(&self, version: Option<&Version>) -> bool {
        self.versions
            .as_ref()
            .is_none_or(|range| version.is_none_or(|version| range.matches(version)))
    }
}

impl Block {
    /// The text of the crash that its xfail expects, if it expects one.
    pub fn expected_crash(&self, conditions: &Conditions) -> Option<&str> {
        self.assertions.iter().find_map(|assertion| match &assertion.claim {
            Claim::Survives(text) if assertion.xfail_in(conditions).is_some() => {
                Some(text.as_str())
            }
            _ => None,
        })
    }
}

impl Assertion {
    /// Its xfail, unless that is for other agents, versions or variations.
    pub fn xfail_in(&self, conditions: &Conditions) -> Option<&Arc<Xfail>> {
        self.xfail.as_ref().filter(|xfail| {
            (xfail.agents.is_empty() || xfail.agents.contains(&conditions.agent))
                && xfail.applies_in(conditions.variation)
                && xfail.applies_to(conditions.version.as_ref())
        })
    }
}
