//! Why bless leaves a failure as it is.

use crate::base::diagnostic::{Diagnostic, Span};

/// Why a failure is left as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Claim,
    /// An entry of `report` that no finding meets, or a finding that `exact` objects to.
    OtherFindings,
    OfEveryRow,
    Native,

    Error,
    Blind,
    PartlyFixed,
    ForVersions,
    ForOtherAgents,
    NotText,
    Unwritable,
    Shared,
    ReadOnly,
    ChangedMeanwhile,
}

impl Reason {
    pub fn refusal(self, span: &Span) -> Diagnostic {
        Diagnostic::at(span, format!("not blessed: {}", self.advice()))
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::Claim => "bless does not change this key: fix the gate, or edit the case by hand",
            Self::OtherFindings => {
                "the findings are not those that it lists; if they are right, pass --messages for new wording, or --findings for added or removed ones"
            }
            Self::OfEveryRow => "other rows share it: change it by hand, or give this row its own",
            Self::Native => "it is the tool's own test: change it by hand",
            Self::Error => "it could not be observed",
            Self::Blind => {
                "a broken gate would look like this too; pass --allow-blind if it is right"
            }
            Self::PartlyFixed => {
                "its xfail also covers something that still fails: narrow it with `only`"
            }
            Self::ForVersions => {
                "its xfail is for a range of versions, and only this one was tried"
            }
            Self::ForOtherAgents => {
                "its xfail is also for an agent that still needs it, or was not run: narrow it with `agents`"
            }
            Self::NotText => "the result is not text: use `after_file`",
            Self::Unwritable => "it cannot be rewritten on its own, as when an alias shares it",
            Self::Shared => {
                "its file is shared, through a link or with another case; change it by hand"
            }
            Self::ReadOnly => "its file is read-only",
            Self::ChangedMeanwhile => "the file changed while the case ran",
        }
    }
}
