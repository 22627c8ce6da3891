//! What a case gave the gate and what it asserted, which a reader needs in order to trust a green cell.

use std::borrow::Cow;

use crate::base::diagnostic::clip;
use crate::case::Case;
use crate::checks::{Assertion, Block};
use crate::engine::Topic;
use crate::workspace::{EditKind, Secrets};

const LONGEST: usize = 2_000;

/// Words a case's own texts for its report.
pub struct Premises(Secrets);

impl Premises {
    pub fn of(case: &Case) -> Self {
        Self(Secrets::among(&case.setup.passed))
    }

    /// `text` without secrets, and within the limit.
    pub fn shown(&self, text: &str) -> String {
        clip(&self.0.mask_text(text), LONGEST).into_owned()
    }

    pub fn statement(&self, topic: &Topic, written: Option<&Assertion>) -> Cow<'static, str> {
        let statement = match topic {
            Topic::Assertion(_) => written.map(|one| one.claim.statement()).unwrap_or_default(),
            Topic::Doubt(_, doubt) => format!("the doubt `{}` is not raised", doubt.kind).into(),
            Topic::LastSteps(_) => "every step succeeds".into(),
            Topic::Replay(_) => "the same holds in the agent's real program".into(),
            Topic::Rubric(_, span) => format!("the judge finds this met: {}", span.text()).into(),
            Topic::Completion(_) => "most trials are completed".into(),
            Topic::Budget(_) => "no trial uses up its budget".into(),
        };
        if let Cow::Owned(text) = &statement { self.shown(text).into() } else { statement }
    }

    /// What the block's hooks are fired on.
    pub fn input(&self, block: &Block) -> Option<Box<str>> {
        let firing = block.action.firing()?;
        let call = firing.call.as_ref().map(|call| call.input.to_string());
        let edit = firing.edit.as_ref().map(|edit| match &edit.kind {
            EditKind::Content(text) => format!("{} is written:\n{text}", edit.path),
            EditKind::Append(text) => format!("{} gets at its end:\n{text}", edit.path),
            EditKind::Replace { old, new } => format!("in {}, {old:?} becomes {new:?}", edit.path),
        });
        Some(self.shown(&call.or(edit).or_else(|| firing.prompt.clone())?).into())
    }
}
