//! A scripted session gets to its end.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::diagnostic::count;
use crate::checks::mismatch::{Judgement, broken, observed};
use crate::checks::{Key, Law, Need, Observation, Surface, Switch};

pub const SWITCH: Switch = Switch {
    key: Key("finishes"),
    summary: "Law: the agent plays every turn of its script.",
    surfaces: &[Surface::Agent],
    is_cause: false,
    is_on: |site| site.unless_off(),
    obstacle: |_| None,
    make: |_| Arc::new(Finishes),
};

#[derive(Debug)]
struct Finishes;

impl Law for Finishes {
    fn statement(&self) -> Cow<'static, str> {
        "the agent plays every turn of its script".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Session]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        match observed(seen.session.as_ref())?.unplayed {
            0 => Ok(()),
            unplayed => {
                broken(format!("the run ended with {} of the script left", count(unplayed, "turn")))
            }
        }
    }
}
