//! Decides which failures are outputs that can be accepted, and which are claims that cannot.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::sync::Arc;

use crate::hooks::HookOutcome;
use crate::judge::{FindingIndex, Verdict, is_emptied};
use crate::machine::{Change, Content, Entry, TreePath};
use crate::outcome::{
    ChangeFault, DoubtKind, Field, FieldValue, Finding, Mismatch, Observation, Status, TextFault,
};
use crate::plan::{Assertion, Block, Claim, FileTest, Probe, Xfail};
use crate::yaml::{NewValue, Revision};

/// Where a finding is, as against what it is.
const POSITION: [Field; 5] =
    [Field::Line, Field::Column, Field::EndLine, Field::EndColumn, Field::Block];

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
    pub fn advice(self) -> &'static str {
        match self {
            Self::Claim => {
                "it is a claim, not an output: mend the gate, or change the case by hand"
            }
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
    pub allow_blind: bool,
}

impl Proposer<'_> {
    /// For each red assertion, what would make it green or why nothing may.
    pub fn all(&self) -> Vec<(&Assertion, Result<Proposal, Reason>)> {
        let moved = self.moved_findings();
        let mut removed = HashSet::new();
        let live = self.verdicts.iter().filter(|verdict| verdict.status == Status::ExpectedFail);
        let live: HashSet<_> =
            live.filter_map(|verdict| verdict.xfail.as_ref().map(Arc::as_ptr)).collect();
        let mut all = Vec::new();
        for (index, (assertion, verdict)) in
            self.judged().enumerate().filter(|(_, (_, verdict))| verdict.status.is_red())
        {
            let proposal = match (&verdict.xfail, &verdict.mismatch, moved.get(&index)) {
                (Some(xfail), None, _) if !removed.insert(xfail.span.range()) => {
                    continue;
                }
                (Some(xfail), None, _) if live.contains(&Arc::as_ptr(xfail)) => {
                    Err(Reason::PartlyFixed)
                }
                (Some(xfail), None, _) => self.without_xfail(xfail),
                (_, _, Some(revisions)) => Ok(Proposal::Revise(revisions.clone())),
                (_, Some(mismatch), _) => self.accepting(assertion, mismatch),
                (None, None, _) => continue,
            };
            all.push((assertion, proposal));
        }
        all
    }

    fn judged(&self) -> impl Iterator<Item = (&Assertion, &Verdict)> {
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
        match &self.block.probe {
            Probe::Check(_) => {
                seen.findings.as_ref().is_none_or(|findings| findings.list.is_empty())
            }
            Probe::Fix(..) => seen.changes.as_ref().is_none_or(Vec::is_empty),
            Probe::Context(_) => seen.texts.values().all(|text| text.trim().is_empty()),
            Probe::Hook(_) => seen.hook.as_ref().is_none_or(HookOutcome::is_silent),
            Probe::Command(_) | Probe::Agent(_) => false,
        }
    }

    fn accepting(&self, assertion: &Assertion, mismatch: &Mismatch) -> Result<Proposal, Reason> {
        let set =
            |key, new| Proposal::Revise(vec![Revision { value: assertion.span.clone(), key, new }]);
        match (mismatch, &assertion.claim) {
            (Mismatch::Count { seen, .. }, _) => {
                let is_unparsed =
                    self.seen.doubts.iter().any(|doubt| doubt.kind == DoubtKind::Unparsed);
                self.unless_blind(*seen == 0 || is_unparsed)
                    .map(|()| set(None, NewValue::Number(*seen)))
            }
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
            _ => Err(Reason::Claim),
        }
    }

    fn unless_blind(&self, looks_blind: bool) -> Result<(), Reason> {
        if looks_blind && !self.allow_blind { Err(Reason::Blind) } else { Ok(()) }
    }

    fn is_unfixed_or_emptied(&self, path: &TreePath) -> bool {
        self.changes_of(path).all(|change| {
            is_emptied(change)
                || change.before.as_ref().and_then(Entry::content)
                    == change.after.as_ref().and_then(Entry::content)
        })
    }

    fn changes_of<'s>(&'s self, path: &'s TreePath) -> impl Iterator<Item = &'s Change> {
        let real = self.seen.files.get(path).map_or(path, |named| &named.real);
        self.seen.changes.iter().flatten().filter(move |change| change.path == *real)
    }

    /// New positions for the `report` entries whose findings have only moved, by the assertion's index.
    /// Entries that are alike but for their place must have exactly as many findings left over.
    fn moved_findings(&self) -> HashMap<usize, Vec<Revision>> {
        let findings = self
            .seen
            .findings
            .as_ref()
            .map(|findings| findings.list.as_slice())
            .unwrap_or_default();
        let mut is_claimed = vec![false; findings.len()];
        let mut held = HashSet::new();
        let mut groups: HashMap<Finding, Vec<(usize, &Finding)>> = HashMap::new();
        for (index, (assertion, verdict)) in self.judged().enumerate() {
            match (&assertion.claim, &verdict.mismatch) {
                (Claim::Reported(wanted, None), Some(Mismatch::NoFinding { .. }))
                    if verdict.xfail.is_none() =>
                {
                    let identity = wanted
                        .0
                        .iter()
                        .filter(|(field, _)| !POSITION.contains(field))
                        .map(|(field, value)| (*field, value.clone()));
                    groups.entry(Finding(identity.collect())).or_default().push((index, wanted));
                }
                (Claim::Reported(wanted, _), None) => drop(held.insert(wanted)),
                _ => {}
            }
        }

        let mut lookup = FindingIndex::new(findings, self.block.entries());
        for at in held.into_iter().flat_map(|wanted| lookup.meeting(wanted)) {
            is_claimed[at] = true;
        }
        let place = |finding: &Finding| POSITION.map(|field| finding.0.get(&field).cloned());
        let mut moved = HashMap::new();
        for (identity, entries) in groups.iter().filter(|(identity, _)| {
            [Field::Rule, Field::Quote, Field::Message]
                .iter()
                .any(|field| identity.0.contains_key(field))
        }) {
            let free = lookup.meeting(identity).into_iter().filter(|at| !is_claimed[*at]);
            let (mut left, mut entries) =
                (free.map(|at| &findings[at]).collect::<Vec<_>>(), entries.clone());
            if left.len() != entries.len() {
                continue;
            }
            left.sort_by_key(|finding| place(finding));
            entries.sort_by_key(|(_, wanted)| place(wanted));
            for ((index, wanted), finding) in entries.into_iter().zip(left) {
                let revision = |field: Field| {
                    let new = match finding.0.get(&field)? {
                        FieldValue::Number(number) => NewValue::Number(*number),
                        FieldValue::Text(text) => NewValue::Text(text.clone()),
                        FieldValue::Flag(_) => return None,
                    };
                    Some(Revision {
                        value: self.block.assertions[index].span.clone(),
                        key: Some(field.name()),
                        new,
                    })
                };
                moved.extend(
                    finding
                        .differences(wanted)
                        .map(revision)
                        .collect::<Option<Vec<_>>>()
                        .map(|revisions| (index, revisions)),
                );
            }
        }
        moved
    }
}
