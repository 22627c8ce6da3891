//! Finds what made each case red, and the cases that fail for one and the same cause.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::data::{AssertionReport, CaseReport, Report};
use crate::base::diagnostic::Label;
use crate::checks::{Status, Surface, laws};

/// Up to this many rows that differ only in their own source are worth seeing one by one.
const FEW: usize = 10;

/// The red cases that compile, in groups. The first of each stands for the others.
pub fn by_cause(report: &Report) -> Vec<Vec<&CaseReport>> {
    let red = || report.cases.iter().filter(|case| case.status.is_red() && case.invalid.is_empty());
    let mut alike = HashMap::<u64, usize>::new();
    for case in red() {
        *alike.entry(cause(case, false)).or_default() += 1;
    }
    let (mut groups, mut places) = (Vec::<Vec<_>>::new(), HashMap::new());
    for case in red() {
        let counts_source = case.status != Status::Error && alike[&cause(case, false)] <= FEW;
        let place = *places.entry(cause(case, counts_source)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(case);
    }
    groups
}

/// A hash of all that the failures say and that their commands printed.
fn cause(case: &CaseReport, counts_source: bool) -> u64 {
    let mut hasher = DefaultHasher::new();
    (case.agent, case.programs().label()).hash(&mut hasher);
    for (_, assertion) in red_assertions(case) {
        let Some(problem) = &assertion.problem else { continue };
        let variation = assertion.variation.map(|variation| variation.to_string());
        (assertion.status.to_string(), &problem.message, &assertion.diff, variation)
            .hash(&mut hasher);
        problem.at.as_ref().filter(|_| counts_source).map(|at| at.text.trim()).hash(&mut hasher);
        for note in
            problem.notes.iter().filter(|note| counts_source || note.label != Some(Label::Source))
        {
            note.text.hash(&mut hasher);
        }
        for command in assertion.commands.iter().filter_map(|&index| case.commands.get(index)) {
            (&command.ending, &command.stdout, &command.stderr).hash(&mut hasher);
        }
    }
    hasher.finish()
}

/// The red assertions that carry a problem, in the order in which they ran. An error that cut
/// several surfaces off is among them once.
pub fn red_assertions(case: &CaseReport) -> Vec<(Surface, &AssertionReport)> {
    let all = case.surfaces.iter().flat_map(|(surface, cell)| {
        cell.assertions.iter().map(move |assertion| (*surface, assertion))
    });
    let mut red: Vec<_> = all
        .filter(|(_, assertion)| assertion.status.is_red() && assertion.problem.is_some())
        .collect();
    let ran_for = |assertion: &AssertionReport| {
        assertion.commands.last().and_then(|&index| case.commands.get(index)?.surface)
    };
    red.sort_by_key(|(surface, assertion)| {
        let is_error = assertion.status == Status::Error;
        (
            is_error,
            assertion.commands.first().copied().unwrap_or(usize::MAX),
            is_error && ran_for(assertion) != Some(*surface),
            !laws::switch(&assertion.key).is_some_and(|law| law.is_cause),
            assertion.line,
        )
    });
    red.dedup_by(|(_, later), (_, earlier)| {
        later.status == Status::Error
            && later.variation == earlier.variation
            && later.problem == earlier.problem
    });
    red
}
