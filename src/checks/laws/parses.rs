//! A fix does not break the syntax.

use std::borrow::Cow;
use std::sync::Arc;

use crate::base::diagnostic::quoted;
use crate::checks::law::Obstacle;
use crate::checks::mismatch::{Judgement, broken, observed, untried};
use crate::checks::{Key, Law, Need, Observation, Parsing, Surface, Switch};
use crate::gate::profile::Profile;
use crate::gate::{Field, Finding};

pub const SWITCH: Switch = Switch {
    key: Key("parses"),
    summary: "Law: a file that parsed before a fix, or before a suggestion, still does.",
    surfaces: &[Surface::Check, Surface::Fix],
    is_cause: false,
    is_on: |site| {
        site.profile.is_some_and(|profile| match site.surface {
            Surface::Check => suggests(profile) && can_tell(profile) && site.if_strict(),
            _ => (owns_up(profile) && site.unless_off()) || (can_tell(profile) && site.if_strict()),
        })
    },
    obstacle: |profile| (!owns_up(profile) && !can_tell(profile)).then_some(NO_PARSER),
    make: |_| Arc::new(Parses),
};

const NO_PARSER: Obstacle = Obstacle {
    lacks: "unparsed",
    message: "the profile cannot tell whether a file parses",
    help: "give its report an `unparsed`",
};

#[derive(Debug)]
struct Parses;

impl Law for Parses {
    fn statement(&self) -> Cow<'static, str> {
        "the file still parses after a fix or a suggestion".into()
    }

    fn needs(&self) -> Vec<Need<'_>> {
        vec![Need::Parsing]
    }

    fn judge(&self, seen: &Observation) -> Judgement {
        match observed(seen.parsing.as_ref())? {
            Parsing::Admitted(said) => {
                broken(format!("the gate says that its fix broke the syntax: {}", quoted(said)))
            }
            Parsing::AfterSuggestion { text, error, .. } => broken(format!(
                "a suggestion leaves {}, which does not parse: {error}",
                quoted(text)
            )),
            Parsing::Unchanged => Ok(()),
            Parsing::NotAsked => untried("the profile's report has no `unparsed`"),
            Parsing::Gone(path) => untried(format!("`{path}` is gone")),
            Parsing::CheckBroke(why) => untried(format!("the check broke down: {why}")),
            Parsing::Errors { before, after } => {
                let is_new = |error: &&Finding| {
                    before.iter().all(|old| old.text(Field::File) != error.text(Field::File))
                };
                after
                    .iter()
                    .find(is_new)
                    .map_or(Ok(()), |error| broken(format!("the file no longer parses: {error}")))
            }
        }
    }
}

/// Whether the fix itself says when it has broken the syntax, which costs no further run.
fn owns_up(profile: &Profile) -> bool {
    profile.fix.as_ref().is_some_and(|fix| fix.breaks_syntax.is_some())
}

fn can_tell(profile: &Profile) -> bool {
    profile.check.as_ref().is_some_and(|check| check.report.unparsed.is_some())
}

fn suggests(profile: &Profile) -> bool {
    profile.check.as_ref().is_some_and(|check| check.report.suggestions.is_some())
}
