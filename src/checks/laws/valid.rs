//! The agent hears what each hook meant.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::diagnostic::Label;
use crate::checks::explanation::Explanation;
use crate::checks::mismatch::{Judgement, check, untried};
use crate::checks::{Key, Law, Mismatch, Need, Observation, Surface, Switch};

pub const SWITCH: Switch = Switch {
    key: Key("valid"),
    summary: "Law: every answer is one that the agent accepts, and no decision is lost.",
    surfaces: &[Surface::Hook, Surface::Policy],
    is_cause: true,
    is_on: |site| site.unless_off(),
    obstacle: |_| None,
    make: |_| Arc::new(Valid),
};

#[derive(Debug)]
struct Valid;

impl Law for Valid {
    fn statement(&self) -> Cow<'static, str> {
        "the agent accepts every answer of the hooks, and loses no decision".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Answers]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        let Some(hook) = &seen.hook else {
            return untried("only the agent itself can run these hooks");
        };
        check(hook.flaws.is_empty(), || {
            Mismatch::Broken(
                Explanation::new("a hook's answer is not valid").list(Label::Because, &hook.flaws),
            )
        })
    }
}
