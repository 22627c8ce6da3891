//! A fault in the files that register hooks, and what the agent does about it.

use super::{Event, Flaw};
use crate::base::diagnostic::{Diagnostic, Span};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum DefectKind {
    ManifestSyntax,
    ManifestName,
    /// A field of the manifest, or of a settings file, for which the whole file is refused.
    Schema,
    ComponentPath,
    HooksSyntax,
    /// The hooks are not where, or not wrapped as, the agent looks for them.
    HooksPlace,
    HookEntry,
    MisspeltEvent,
    /// An event that may be newer than our list.
    UnknownEvent,
    /// A handler's key that has its effect in another agent only.
    IgnoredKey,
    DeadMatcher,
    /// A variable that the agent does not set, or sets in a way that breaks the command.
    Variable,
    Timeout,
}

/// What does not run because of a defect.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Loss {
    /// The whole plugin, or the whole settings file.
    Everything,
    /// Hooks whose events cannot be known.
    Hooks,
    /// One entry of this event.
    Entry(Event),
    NoKnownHook,
}

#[derive(Clone, Debug)]
pub struct Defect {
    pub kind: DefectKind,
    pub loss: Loss,
    pub diagnostic: Diagnostic,
}

impl Defect {
    pub fn flaw(&self) -> Flaw {
        let Diagnostic { at, message, notes, .. } = &self.diagnostic;
        let place = at.as_ref().map(|at| format!("{}:{}", at.file, at.line));
        Flaw {
            hook: place.unwrap_or_else(|| "the plugin".to_owned()),
            why: notes.iter().fold(message.clone(), |text, note| format!("{text}; {}", note.text)),
        }
    }

    /// Whether it says how the hook at `place` runs otherwise than it is meant to.
    pub fn qualifies(&self, place: &Span) -> bool {
        let lines = place.line()..=place.line() + place.text().matches('\n').count();
        matches!(self.kind, DefectKind::IgnoredKey | DefectKind::Variable | DefectKind::Timeout)
            && self.diagnostic.at.as_ref().is_some_and(|at| {
                place.source().path().as_os_str() == &*at.file && lines.contains(&at.line)
            })
    }

    /// Whether a hook for `event` may have been lost to this.
    pub fn may_lose(&self, event: Event) -> bool {
        matches!(self.loss, Loss::Everything | Loss::Hooks) || self.loss == Loss::Entry(event)
    }
}
