//! A fault in the files that register hooks, and what the agent does about it.

use super::Event;
use crate::base::diagnostic::Diagnostic;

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
    /// Whether a hook for `event` may have been lost to this.
    pub fn may_lose(&self, event: Event) -> bool {
        matches!(self.loss, Loss::Everything | Loss::Hooks) || self.loss == Loss::Entry(event)
    }
}
