//! A check or a context changes nothing.

use std::borrow::Cow;
use std::sync::Arc;

use crate::checks::mismatch::{Judgement, untouched};
use crate::checks::{Key, Law, Need, Observation, Surface, Switch};

pub const SWITCH: Switch = Switch {
    key: Key("read_only"),
    summary: "Law: a check or a context leaves the project unchanged.",
    surfaces: &[Surface::Check, Surface::Context],
    is_cause: false,
    is_on: |site| site.unless_off() && !site.may_change.is_open,
    obstacle: |_| None,
    make: |_| Arc::new(ReadOnly),
};

#[derive(Debug)]
struct ReadOnly;

impl Law for ReadOnly {
    fn statement(&self) -> Cow<'static, str> {
        "no file changes".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Changes]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        untouched(seen, |_| true)
    }
}
