//! Doubts: the case holds as it is written, and yet a careful reader would not trust it.

use std::fmt;

use crate::base::diagnostic::{Diagnostic, Span};

/// What a doubt is raised about, and so where a `doubts` list can name it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Block,
    Case,
    /// The choice of cases, for which no case can answer.
    Run,
}

/// How a doubt is settled.
enum Remedy {
    /// A key of the block says the thing.
    Assert(&'static str),
    /// It is most likely a mistake. If it is not, the case asserts the doubt itself.
    Mend(&'static str),
}

macro_rules! doubts {
    ($($variant:ident $name:literal $extent:ident $remedy:ident $help:literal,)+) => {
        #[derive(Clone, Copy, Debug, PartialEq)]
        pub enum DoubtKind { $($variant),+ }

        impl DoubtKind {
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            fn entry(self) -> (&'static str, Extent, Remedy) {
                match self { $(Self::$variant => ($name, Extent::$extent, Remedy::$remedy($help))),+ }
            }
        }
    };
}

doubts! {
    CrashText "crash-text" Block Mend "see whether the gate hides a crash",
    NotFound "not-found" Block Mend "give the gate what it lacks, under `tools` if it is a program",
    RefusedCall "refused-call" Block Mend "give the shim an answer for these arguments",
    ExtraOutput "extra-output" Block Mend "cover it with the profile's `ignore`, or mend where the profile reads",
    ToolWarning "tool-warning" Block Mend "see whether the gate skipped a part of its work",
    OtherFile "other-file" Block Mend "name the file in an entry of `report`, or write `scope: project` in the profile",
    SeverityCase "severity-case" Block Mend "spell `fails_on` as the gate spells its severities",
    UnknownRule "unknown-rule" Block Mend "correct the name",
    OnlyReported "only-reported" Block Assert "count it under `reporting`",
    FixArgs "fix-args" Block Mend "give the fix `args` that switch the same rules on",
    Unread "unread" Block Assert "write `reads: false`",
    Unparsed "unparsed" Block Assert "name that finding in `report`",
    NeverMatches "never-matches" Block Mend "write the entry so that it could match",
    Mapping "mapping" Block Mend "mend the profile",
    NoSuchFile "no-such-file" Block Mend "correct the path",
    PartialCall "partial-call" Block Mend "add the keys to `input`",
    PayloadKey "payload-key" Block Mend "correct the key",
    DeadMatcher "dead-matcher" Block Mend "mend the hook; `gateproof lint` says how",
    LostReason "lost-reason" Block Mend "give the reason where the agent reads it",
    Unsteady "unsteady" Block Mend "make the hooks decide the same way in every session",
    Halts "halts" Block Assert "write `halts: true`",
    Grants "grants" Block Assert "write `permission: allow`",
    Rewrites "rewrites" Block Assert "write the new input under `updated_input`",
    Emptied "emptied" Block Assert "write `after: \"\"` for the file, under no xfail",
    Removed "removed" Block Assert "list the file as `removed` under `changes`, under no xfail",
    ModeLost "mode-lost" Block Assert "give the file its new `mode` under `changes`",
    OtherChanges "other-changes" Block Assert "list the files under `changes`",
    NestedCase "nested-case" Case Mend "move it out of this case",
    NotVaried "not-varied" Case Mend "take it out of `vary`",
    NotReplayed "not-replayed" Case Mend "write a block that can be replayed",
    WroteOutside "wrote-outside" Case Mend "make the gate write inside its workspace, and remove what it left behind",
    BatchCrash "batch-crash" Case Mend "mend the gate, or write `batch: null` in its profile",
    Misnamed "misnamed-case" Run Mend "give it that name if it should be read, or else a clearly different one",
    DanglingLink "dangling-link" Run Mend "mend the link, or remove it",
    SkippedTests "skipped-tests" Run Mend "take the skip out of the test, or write its row as `null` under `rows`",
    SelectsNothing "selects-nothing" Run Mend "correct it, or leave it out",
}

impl DoubtKind {
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|kind| kind.name() == name)
    }

    /// Its name in cases and reports, which never changes.
    pub fn name(self) -> &'static str {
        self.entry().0
    }

    pub fn extent(self) -> Extent {
        self.entry().1
    }

    pub(super) fn because(self, message: impl Into<String>) -> Doubt {
        Doubt { kind: self, message: message.into(), span: None }
    }

    fn help(self) -> String {
        let (name, _, remedy) = self.entry();
        let place =
            if self.extent() == Extent::Case { "at the top of the case" } else { "in the block" };
        match remedy {
            Remedy::Assert(key) => format!("if that is meant, {key}"),
            Remedy::Mend(how) if self.extent() == Extent::Run => how.to_owned(),
            Remedy::Mend(how) => format!("{how}; if it is meant, write `doubts: [{name}]` {place}"),
        }
    }
}

impl fmt::Display for DoubtKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Doubt {
    pub kind: DoubtKind,
    pub message: String,
    /// The place to show, if that is not its block.
    pub span: Option<Span>,
}

impl Doubt {
    pub(super) fn at(self, span: &Span) -> Self {
        Self { span: Some(span.clone()), ..self }
    }

    pub fn diagnostic(&self, block: Option<&Span>) -> Diagnostic {
        let message = format!("doubt `{}`: {}", self.kind, self.message);
        Diagnostic::maybe_at(self.span.as_ref().or(block), message).help(self.kind.help())
    }
}

#[cfg(test)]
mod tests {
    use super::DoubtKind;

    #[test]
    fn the_manual_lists_every_doubt() {
        let page = include_str!("../../docs/reference.md");
        let table = page.split("\n## ").find(|part| part.starts_with("Doubts")).unwrap();
        for kind in DoubtKind::ALL {
            assert!(table.contains(&format!("`{kind}`")), "{kind} is missing");
        }
    }
}
