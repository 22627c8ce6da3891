//! What a case gave the gate and what it asserted, which a reader needs in order to trust a green cell.

use std::borrow::Cow;

use crate::agents::Answer;
use crate::base::diagnostic::clip;
use crate::case::{Case, Selection};
use crate::checks::{Assertion, Block};
use crate::engine::Topic;
use crate::workspace::{EditKind, RelPath, Root, Secrets};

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

    /// The text of the first file that is linted, unless a step may have changed it.
    pub fn source(&self, case: &Case) -> Option<String> {
        let stage = case.stages.first().filter(|stage| stage.steps.is_empty())?;
        Some(self.shown(&text_of(case, stage.blocks.first()?.action.path()?)?))
    }

    /// The rules that are on, and the linter's config files.
    pub fn config(&self, case: &Case) -> Option<String> {
        let (Selection { rules, options, .. }, profile) =
            (&case.selection, case.suite.profile.as_ref()?);
        let rules = (!rules.is_empty()).then(|| format!("rule: {}", rules.join(", ")));
        let options = (!options.is_null()).then(|| format!("options: {options}"));
        let written = case.setup.files.keys().filter(|place| place.root == Root::Project);
        let paths = case.setup.fixture.files().chain(written.map(|place| &place.path));
        let files = paths
            .filter(|path| profile.is_config(path.as_path()))
            .filter_map(|path| Some(format!("{path}:\n{}", text_of(case, path)?.trim_end())));
        let parts = Vec::from_iter(rules.into_iter().chain(options).chain(files));
        (!parts.is_empty()).then(|| self.shown(&parts.join("\n")))
    }

    /// What made the agent decide a policy's call as it did.
    pub fn grounds(&self, answer: &Answer) -> Option<Box<str>> {
        let reason = Some(answer.reason.trim()).filter(|reason| !reason.is_empty());
        let parts = Vec::from_iter(answer.causes.iter().map(String::as_str).chain(reason));
        (!parts.is_empty()).then(|| self.shown(&parts.join("\n")).into())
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

fn text_of(case: &Case, path: &RelPath) -> Option<String> {
    String::from_utf8(case.setup.bytes_of(path)?).ok()
}
