//! What blessing one case would change, before any file is touched.

use std::collections::HashSet;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::proposals::{Allowances, Proposal, Proposer};
use super::reason::Reason;
use super::rewrite::Rewrite;
use super::{Ownership, entries};
use crate::agents::AgentKind;
use crate::base::diagnostic::{Diagnostic, Label, Span};
use crate::base::yaml::Revision;
use crate::case::source::FoundCase;
use crate::checks::{Assertion, Mismatch, Status, Xfail};
use crate::engine::{Conclusion, Evidence, Results, Stop};
use crate::gate::Field;

#[derive(Default)]
pub struct PlannedEdits {
    /// Changes to the case's own file, each beside the assertion that it mends.
    pub(super) revisions: Vec<(Span, Vec<Revision>)>,
    /// Of `after_file`s.
    pub(super) replacements: Vec<Rewrite>,
    pub refusals: Vec<Diagnostic>,
    /// The xfails that it would remove, each beside its assertion and the agents that it is for.
    ended_xfails: Vec<(Span, Span, Vec<AgentKind>)>,
}

/// An xfail that an agent no longer needs, by its file and its place there.
#[derive(PartialEq, Eq, Hash)]
pub struct Cure(PathBuf, Range<usize>, AgentKind);

impl Cure {
    pub fn all_in(results: &Results) -> Vec<Self> {
        let with = |status| {
            results
                .trial()
                .verdicts()
                .filter(move |verdict| verdict.status == status)
                .flat_map(|verdict| &verdict.xfail)
        };
        let is_needed =
            |xfail: &Arc<Xfail>| with(Status::ExpectedFail).any(|other| Arc::ptr_eq(xfail, other));
        with(Status::UnexpectedPass)
            .filter(|xfail| !is_needed(xfail))
            .map(|xfail| Self::of(&xfail.span, results.case.agent))
            .collect()
    }

    fn of(xfail: &Span, agent: AgentKind) -> Self {
        Self(xfail.source().path().to_owned(), xfail.range(), agent)
    }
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
                let verdict = verdicts
                    .binary_search_by_key(&assertion.id, |verdict| verdict.id)
                    .ok()
                    .map(|at| &verdicts[at]);
                let own = verdict.filter(|verdict| verdict.status == Status::UnexpectedPass);
                if let Some(xfail) =
                    own.and_then(|verdict| verdict.xfail.as_ref()).filter(|_| taken.is_ok())
                {
                    let agents =
                        if xfail.agents.is_empty() { &results.case.agents } else { &xfail.agents };
                    edits.ended_xfails.push((span.clone(), xfail.span.clone(), agents.clone()));
                }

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
        let doubts = results.doubts.iter().filter(|raised| raised.is_red);
        edits.refusals.extend(doubts.map(|raised| {
            let block = results.case.blocks().find(|block| block.id == raised.block);
            let problem = raised.doubt.diagnostic(block.map(|block| &block.span));
            Diagnostic { message: format!("not blessed: {}", problem.message), ..problem }
        }));
        edits.refusals.extend(first_error(results).map(|problem| Diagnostic {
            message: format!("not blessed: {}: {}", Reason::Error.advice(), problem.message),
            ..problem
        }));
        edits
    }

    /// Leaves each xfail that some agent was not seen to do without.
    pub fn keep_needed_xfails(&mut self, cures: &HashSet<Cure>) {
        for (assertion, xfail, agents) in std::mem::take(&mut self.ended_xfails) {
            if !agents.iter().all(|agent| cures.contains(&Cure::of(&xfail, *agent))) {
                self.revisions.retain(|(_, revisions)| {
                    revisions.iter().all(|revision| revision.value != xfail)
                });
                self.refusals.push(Reason::ForOtherAgents.refusal(&assertion));
            }
        }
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
            _ if proposer.row.is_some_and(|row| row.is_native) => return Err(Reason::Native),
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
            (_, Some(Mismatch::NoFinding { closest: Some((_, fields)) }), _)
                if fields.contains(&Field::SUGGESTIONS) =>
            {
                Err(Reason::Claim)
            }
            (_, _, Some(proposal)) => proposal,
            (_, Some(mismatch), _) => of.accepting(assertion, mismatch),
            (None, None, _) => continue,
        };
        all.push((assertion, proposal));
    }
    all
}
