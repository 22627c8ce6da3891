//! Decides which failures are outputs that can be accepted, and which are claims that cannot.

use std::path::PathBuf;
use std::sync::Arc;

use super::reason::Reason;
use crate::agents::Decision;
use crate::agents::hooks::HookOutcome;
use crate::base::diagnostic::Span;
use crate::base::yaml::{NewValue, Revision};
use crate::case::source::RowOrigin;
use crate::checks::doubts::is_emptied;
use crate::checks::judge::Verdict;
use crate::checks::{
    Action, Assertion, Block, ChangeFault, Claim, DoubtKind, FileTest, Key, Mismatch, Observation,
    TextFault, Xfail,
};
use crate::workspace::{Change, Content, TreeEntry, TreePath};

/// What may be accepted beyond outputs, counts and places.
#[derive(Clone, Copy, Default)]
pub struct Allowances {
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

pub struct Proposer<'a> {
    pub block: &'a Block,
    pub seen: &'a Observation,
    pub verdicts: &'a [Verdict],
    pub row: Option<&'a RowOrigin>,
    pub allowances: Allowances,
}

impl Proposer<'_> {
    pub fn is_shared(&self, span: &Span) -> bool {
        self.row.is_some_and(|row| row.shares(span))
    }

    pub fn is_unparsed(&self) -> bool {
        self.seen.doubts.iter().any(|doubt| doubt.kind == DoubtKind::Unparsed)
    }

    pub fn judged(&self) -> impl Iterator<Item = (&Assertion, &Verdict)> {
        self.block.assertions.iter().zip(self.verdicts)
    }

    pub fn without_xfail(&self, xfail: &Xfail) -> Result<Proposal, Reason> {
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
            Action::Policy(..) => {
                seen.answer.as_ref().is_none_or(|answer| answer.decision == Decision::Runs)
            }
            Action::Command(_) | Action::Agent(_) => false,
        }
    }

    pub fn accepting(
        &self,
        assertion: &Assertion,
        mismatch: &Mismatch,
    ) -> Result<Proposal, Reason> {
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
        if looks_blind && !self.allowances.blind { Err(Reason::Blind) } else { Ok(()) }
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
