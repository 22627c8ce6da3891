//! Where to show the findings that a case did not ask for.

use std::sync::Arc;

use crate::base::diagnostic::{Diagnostic, Source, Span, count};
use crate::checks::{Assertion, Claim, Mismatch};
use crate::engine::Observed;
use crate::gate::{Field, Finding};

/// It is `None` if each of `extra` is already shown as a wrong form of an entry that failed.
pub fn problem(
    assertion: &Assertion,
    extra: &[Finding],
    observed: &Observed,
) -> Option<Diagnostic> {
    let shown = Vec::from_iter(
        observed.verdicts.iter().filter(|verdict| verdict.status.is_red()).filter_map(|verdict| {
            match &verdict.mismatch {
                Some(Mismatch::NoFinding { closest: Some((finding, _)) }) => Some(finding),
                _ => None,
            }
        }),
    );
    let mut others = extra.to_vec();
    for finding in shown {
        if let Some(at) = others.iter().position(|other| other == finding) {
            others.remove(at);
        }
    }
    let first = others.first()?;
    let unmarked = match &assertion.claim {
        Claim::Exact(Some(file)) => Some((
            line_of(first, file),
            format!("{} without a marker", count(others.len(), "finding")),
        )),
        _ => None,
    };
    let explanation = Mismatch::Extra(others).explain();
    let (place, message) = unmarked.unwrap_or((None, explanation.message));
    Some(Diagnostic {
        notes: explanation.notes,
        ..Diagnostic::at(place.as_ref().unwrap_or(&assertion.span), message)
    })
}

fn line_of(finding: &Finding, file: &Arc<Source>) -> Option<Span> {
    let is_here = finding.text(Field::File).is_none_or(|named| file.path().ends_with(named));
    let start = file.line_start(finding.number(Field::Line).filter(|_| is_here)?);
    let line = file.text()[start..].lines().next()?;
    Some(file.span(start..start + line.len()))
}
