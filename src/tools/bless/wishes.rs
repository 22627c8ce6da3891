//! What blessing one case would change, before any file is touched.

use super::Ownership;
use super::proposals::{Leave, Proposal, Proposer, Reason};
use super::rewrite::Rewrite;
use crate::base::diagnostic::{Diagnostic, Span};
use crate::base::yaml::Revision;
use crate::case::source::FoundCase;
use crate::checks::Status;
use crate::engine::{Conclusion, Evidence, Results, Stop};

#[derive(Default)]
pub struct Wishes {
    /// Changes to the case's own file, each beside the assertion that it mends.
    pub(super) revisions: Vec<(Span, Vec<Revision>)>,
    /// Of `after_file`s.
    pub(super) replacements: Vec<Rewrite>,
    pub refusals: Vec<Diagnostic>,
}

impl Wishes {
    pub fn of(entry: &FoundCase, results: &Results, ownership: &Ownership, leave: Leave) -> Self {
        let (mut wishes, row) = (Self::default(), entry.source.row());
        for (block, observed) in results.observed() {
            let (seen, verdicts) = (&observed.seen, &observed.verdicts);
            let proposer = Proposer { block, seen, verdicts, row: row.as_ref(), leave };
            for (assertion, proposal) in proposer.all() {
                let span = &assertion.span;
                let taken = proposal.and_then(|it| wishes.take(span, it, &proposer, ownership));
                wishes.refusals.extend(taken.err().map(|reason| reason.refusal(span)));
            }
        }
        wishes.refusals.extend(first_error(results).map(|problem| Diagnostic {
            message: format!("not blessed: {}: {}", Reason::Error.advice(), problem.message),
            ..problem
        }));
        wishes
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
