//! What blessing one case would change, before any file is touched.

use std::collections::HashSet;
use std::sync::Arc;

use super::proposals::{Allowances, Proposal, Proposer};
use super::reason::Reason;
use super::rewrite::Rewrite;
use super::{Ownership, entries};
use crate::base::diagnostic::{Diagnostic, Label, Span};
use crate::base::yaml::Revision;
use crate::case::source::FoundCase;
use crate::checks::{Assertion, Status};
use crate::engine::{Conclusion, Evidence, Results, Stop};

#[derive(Default)]
pub struct PlannedEdits {
    /// Changes to the case's own file, each beside the assertion that it mends.
    pub(super) revisions: Vec<(Span, Vec<Revision>)>,
    /// Of `after_file`s.
    pub(super) replacements: Vec<Rewrite>,
    pub refusals: Vec<Diagnostic>,
}

impl PlannedEdits {
    pub fn of(
        entry: &FoundCase,
        results: &Results,
        ownership: &Ownership,
        allowances: Allowances,
    ) -> Self {
        let (mut edits, row) = (Self::default(), entry.source.row());
        for (block, observed) in results.observed() {
            let (seen, verdicts) = (&observed.seen, &observed.verdicts);
            let proposer = Proposer { block, seen, verdicts, row: row.as_ref(), allowances };
            for (assertion, proposal) in proposals(&proposer) {
                let span = &assertion.span;
                let taken = proposal.and_then(|it| edits.take(span, it, &proposer, ownership));
                // A law is written nowhere, so its place does not say what failed.
                let verdict = verdicts
                    .iter()
                    .find(|verdict| verdict.id == assertion.id && assertion.is_implied);
                let broken = verdict
                    .and_then(|verdict| verdict.mismatch.as_ref())
                    .map(|why| format!("`{}`: {}", assertion.key, why.explain().message));
                let refusal = |reason: Reason| {
                    broken
                        .into_iter()
                        .fold(reason.refusal(span), |told, why| told.note(Label::Note, why))
                };
                edits.refusals.extend(taken.err().map(refusal));
            }
        }
        edits.refusals.extend(first_error(results).map(|problem| Diagnostic {
            message: format!("not blessed: {}: {}", Reason::Error.advice(), problem.message),
            ..problem
        }));
        edits
    }

    fn take(
        &mut self,
        span: &Span,
        proposal: Proposal,
        proposer: &Proposer<'_>,
        ownership: &Ownership,
    ) -> Result<(), Reason> {
        match proposal {
            Proposal::Revise(revisions) if revisions.is_empty() => {}
            Proposal::Revise(revisions) => {
                if revisions.iter().any(|revision| proposer.is_shared(&revision.value)) {
                    return Err(Reason::OfEveryRow);
                }
                ownership.allows(span.source().path())?;
                self.revisions.push((span.clone(), revisions));
            }
            Proposal::Replace { path, old, new } => {
                ownership.allows(&path)?;
                let old = old.bytes().ok_or(Reason::Unwritable)?.to_vec();
                self.replacements.push(Rewrite { path, old, new: new.to_vec() });
            }
        }
        Ok(())
    }
}

fn first_error(results: &Results) -> Option<Diagnostic> {
    let stated = |conclusion: &Conclusion| match &conclusion.evidence {
        Evidence::Stated(Some(problem)) if conclusion.status == Status::Error => {
            Some((**problem).clone())
        }
        _ => None,
    };
    let stop = results.trial().stop.as_ref().map(Stop::diagnostic);
    stop.or_else(|| results.conclusions.iter().find_map(stated))
}

/// For each red assertion, what would make it green or why nothing may.
fn proposals<'p>(of: &'p Proposer<'_>) -> Vec<(&'p Assertion, Result<Proposal, Reason>)> {
    let mut updated = entries::proposals(of);
    let mut removed = HashSet::new();
    let live = of.verdicts.iter().filter(|verdict| verdict.status == Status::ExpectedFail);
    let live: HashSet<_> =
        live.filter_map(|verdict| verdict.xfail.as_ref().map(Arc::as_ptr)).collect();
    let mut all = Vec::new();
    for (index, (assertion, verdict)) in
        of.judged().enumerate().filter(|(_, (_, verdict))| verdict.status.is_red())
    {
        let proposal = match (&verdict.xfail, &verdict.mismatch, updated.remove(&index)) {
            (Some(xfail), None, _) if !removed.insert(xfail.span.range()) => {
                continue;
            }
            (Some(xfail), None, _) if live.contains(&Arc::as_ptr(xfail)) => {
                Err(Reason::PartlyFixed)
            }
            (Some(xfail), None, _) => of.without_xfail(xfail),
            (_, _, Some(proposal)) => proposal,
            (_, Some(mismatch), _) => of.accepting(assertion, mismatch),
            (None, None, _) => continue,
        };
        all.push((assertion, proposal));
    }
    all
}
