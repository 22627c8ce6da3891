//! Some hook runs, so that the decision is a hook's.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::diagnostic::Label;
use crate::checks::explanation::Explanation;
use crate::checks::mismatch::{Judgement, check, observed};
use crate::checks::{Key, Law, Mismatch, Need, Observation, Surface, Switch};

pub const SWITCH: Switch = Switch {
    key: Key("fires"),
    summary: "Law: at least one hook matches the event.",
    surfaces: &[Surface::Hook],
    is_cause: true,
    is_on: |site| site.unless_off(),
    obstacle: |_| None,
    make: |_| Arc::new(Fires),
};

#[derive(Debug)]
struct Fires;

impl Law for Fires {
    fn statement(&self) -> Cow<'static, str> {
        "at least one hook matches the event".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Decision]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let hook = observed(seen.hook.as_ref())?;
        check(hook.fired > 0, || {
            Mismatch::Broken(
                Explanation::new("no hook fired").list(Label::Because, &hook.passed_over),
            )
        })
    }
}
