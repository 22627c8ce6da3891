//! Decides which failures are outputs that can be accepted, and which are claims that cannot.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use super::entries;
use crate::agents::hooks::HookOutcome;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::yaml::{NewValue, Revision};
use crate::case::source::RowOrigin;
use crate::checks::doubts::is_emptied;
use crate::checks::judge::Verdict;
use crate::checks::{
    Action, Assertion, Block, ChangeFault, Claim, DoubtKind, FileTest, Key, Mismatch, Observation,
    Status, TextFault, Xfail,
};
use crate::workspace::{Change, Content, TreeEntry, TreePath};

/// What may be accepted beyond outputs, counts and places.
#[derive(Clone, Copy, Default)]
pub struct Leave {
    /// What a blind gate would also do.
    pub blind: bool,
    pub messages: bool,
    /// Findings that came or went.
    pub findings: bool,
}

/// A change that would make one assertion hold.
pub enum Proposal {
    Revise(Vec<Revision>),
    /// New bytes for an `after_file`.
    Replace {
        path: PathBuf,
        old: Content,
        new: Arc<[u8]>,
    },
}

/// Why a failure is left as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reason {
    Claim,
    /// An entry of `report` that no finding meets, or a finding that `exact` objects to.
    OtherFindings,
    OfEveryRow,
    Error,
    Blind,
    PartlyFixed,
    ForVersions,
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
            Self::Claim => {
                "it is a claim, not an output: mend the gate, or change the case by hand"
            }
            Self::OtherFindings => {
                "the findings are not those that it lists; if they are right, pass --messages for new wording, or --findings for those that came or went"
            }
            Self::OfEveryRow => "other rows share it: change it by hand, or give this row its own",
            Self::Error => "it could not be observed",
            Self::Blind => {
                "this is how a gate looks that has gone blind; pass --allow-blind if it is right"
            }
            Self::PartlyFixed => {
                "its xfail also covers something that still fails: narrow it with `only`"
            }
            Self::ForVersions => {
                "its xfail is for a range of versions, and only this one was tried"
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

pub struct Proposer<'a> {
    pub block: &'a Block,
    pub seen: &'a Observation,
    pub verdicts: &'a [Verdict],
    pub row: Option<&'a RowOrigin>,
    pub leave: Leave,
}

impl Proposer<'_> {
    /// For each red assertion, what would make it green or why nothing may.
    pub fn all(&self) -> Vec<(&Assertion, Result<Proposal, Reason>)> {
        let mut updated = entries::proposals(self);
        let mut removed = HashSet::new();
        let live = self.verdicts.iter().filter(|verdict| verdict.status == Status::ExpectedFail);
        let live: HashSet<_> =
            live.filter_map(|verdict| verdict.xfail.as_ref().map(Arc::as_ptr)).collect();
        let mut all = Vec::new();
        for (index, (assertion, verdict)) in
            self.judged().enumerate().filter(|(_, (_, verdict))| verdict.status.is_red())
        {
            let proposal = match (&verdict.xfail, &verdict.mismatch, updated.remove(&index)) {
                (Some(xfail), None, _) if !removed.insert(xfail.span.range()) => {
                    continue;
                }
                (Some(xfail), None, _) if live.contains(&Arc::as_ptr(xfail)) => {
                    Err(Reason::PartlyFixed)
                }
                (Some(xfail), None, _) => self.without_xfail(xfail),
                (_, _, Some(proposal)) => proposal,
                (_, Some(mismatch), _) => self.accepting(assertion, mismatch),
                (None, None, _) => continue,
            };
            all.push((assertion, proposal));
        }
        all
    }

    pub fn is_shared(&self, span: &Span) -> bool {
        self.row.is_some_and(|row| row.shares(span))
    }

    pub fn is_unparsed(&self) -> bool {
        self.seen.doubts.iter().any(|doubt| doubt.kind == DoubtKind::Unparsed)
    }

    pub fn judged(&self) -> impl Iterator<Item = (&Assertion, &Verdict)> {
        self.block.assertions.iter().zip(self.verdicts)
    }

    fn without_xfail(&self, xfail: &Xfail) -> Result<Proposal, Reason> {
        if xfail.versions.is_some() {
            return Err(Reason::ForVersions);
        }
        self.unless_blind(self.is_silent())?;
        Ok(Proposal::Revise(vec![Revision {
            value: xfail.span.clone(),
            key: None,
            new: NewValue::Removed,
        }]))
    }

    /// Whether the gate did nothing at all, which ends a false alarm just as a cure does.
    fn is_silent(&self) -> bool {
        let seen = self.seen;
        match &self.block.action {
            Action::Check(_) => {
                seen.findings.as_ref().is_none_or(|findings| findings.list.is_empty())
            }
            Action::Fix(..) => seen.changes.as_ref().is_none_or(Vec::is_empty),
            Action::Context(_) => seen.texts.values().all(|text| text.trim().is_empty()),
            Action::Hook(_) => seen.hook.as_ref().is_none_or(HookOutcome::is_silent),
            Action::Command(_) | Action::Agent(_) => false,
        }
    }

    fn accepting(&self, assertion: &Assertion, mismatch: &Mismatch) -> Result<Proposal, Reason> {
        let set =
            |key, new| Proposal::Revise(vec![Revision { value: assertion.span.clone(), key, new }]);
        match (mismatch, &assertion.claim) {
            (Mismatch::Count { seen, .. }, _) => self
                .unless_blind(*seen == 0 || self.is_unparsed())
                .map(|()| set(None, NewValue::Number(*seen))),
            (Mismatch::Multiplicity { seen, expected }, _) if expected.is_exact() => {
                Ok(set(Some("count"), NewValue::Number(*seen)))
            }
            (Mismatch::Text { fault: TextFault::Differs(_), seen, .. }, _)
                if seen.contains('\u{fffd}') =>
            {
                Err(Reason::NotText)
            }
            (Mismatch::Text { fault: TextFault::Differs(_), seen, .. }, _) => {
                self.unless_blind(seen.is_empty()).map(|()| set(None, NewValue::Text(seen.clone())))
            }
            (Mismatch::Bytes { path, expected, seen }, _) => {
                self.unless_blind(self.is_unfixed_or_emptied(path))?;
                match (&self.block.answer_file, seen) {
                    (Some(_), Content::Large { .. }) => Err(Reason::Unwritable),
                    (Some(path), Content::Bytes(new)) => Ok(Proposal::Replace {
                        path: path.clone(),
                        old: expected.clone(),
                        new: Arc::clone(new),
                    }),
                    _ => Ok(set(
                        None,
                        NewValue::Text(seen.text().ok_or(Reason::NotText)?.to_owned()),
                    )),
                }
            }
            (Mismatch::Changes(faults), Claim::Changes { listed, .. }) => {
                let revision = |fault: &ChangeFault| {
                    let ChangeFault::Content(mismatch) = fault else { return Err(Reason::Claim) };
                    let Mismatch::Bytes { path, seen, .. } = &**mismatch else {
                        return Err(Reason::Claim);
                    };
                    self.unless_blind(self.changes_of(path).any(is_emptied))?;
                    let after = listed
                        .iter()
                        .filter(|change| change.path == *path)
                        .flat_map(|change| &change.tests)
                        .find(|test| matches!(test.value, FileTest::Is(_)));
                    Ok(Revision {
                        value: after.ok_or(Reason::Claim)?.span.clone(),
                        key: None,
                        new: NewValue::Text(seen.text().ok_or(Reason::NotText)?.to_owned()),
                    })
                };
                faults.iter().map(revision).collect::<Result<_, _>>().map(Proposal::Revise)
            }
            (
                Mismatch::NoFinding { .. } | Mismatch::FindingsTaken { .. } | Mismatch::Extra(_),
                _,
            ) if assertion.key != Key::MARKERS => Err(Reason::OtherFindings),
            _ => Err(Reason::Claim),
        }
    }

    pub fn unless_blind(&self, looks_blind: bool) -> Result<(), Reason> {
        if looks_blind && !self.leave.blind { Err(Reason::Blind) } else { Ok(()) }
    }

    fn is_unfixed_or_emptied(&self, path: &TreePath) -> bool {
        self.changes_of(path).all(|change| {
            is_emptied(change)
                || change.before.as_ref().and_then(TreeEntry::content)
                    == change.after.as_ref().and_then(TreeEntry::content)
        })
    }

    fn changes_of<'s>(&'s self, path: &'s TreePath) -> impl Iterator<Item = &'s Change> {
        let real = self.seen.files.get(path).map_or(path, |named| &named.real);
        self.seen.changes.iter().flatten().filter(move |change| change.path == *real)
    }
}
