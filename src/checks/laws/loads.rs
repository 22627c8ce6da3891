//! The plugin is there in the session.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::diagnostic::Label;
use crate::checks::explanation::Explanation;
use crate::checks::mismatch::{Judgement, check, observed};
use crate::checks::{Key, Law, Mismatch, Need, Observation, Surface, Switch};

pub const SWITCH: Switch = Switch {
    key: Key("loads"),
    summary: "Law: the agent loads the plugin without errors.",
    surfaces: &[Surface::Agent],
    is_cause: true,
    is_on: |site| site.unless_off(),
    obstacle: |_| None,
    make: |_| Arc::new(Loads),
};

#[derive(Debug)]
struct Loads;

impl Law for Loads {
    fn statement(&self) -> Cow<'static, str> {
        "the agent loads the plugin without errors".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Session]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let problems = &observed(seen.session.as_ref())?.load_problems;
        check(problems.is_empty(), || {
            Mismatch::Broken(
                Explanation::new("the plugin did not load cleanly").list(Label::Because, problems),
            )
        })
    }
}
