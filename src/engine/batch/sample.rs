//! Which green rows of a batch are also run alone, and what counts as a difference.

use std::collections::{BTreeMap, BTreeSet};

use super::admission::{Admitted, stands};
use crate::case::Case;
use crate::engine::{Observed, Trial};
use crate::gate::Field;

/// The last row, which a gate that tires would miss, and one of each of the rarest kinds.
pub fn choose(standing: &[(usize, &Case, &Trial)]) -> Vec<usize> {
    let mut kinds = BTreeMap::<_, Vec<usize>>::new();
    for (index, case, trial) in standing {
        let config = (Admitted::of(case).ok().map(|row| row.config), &case.selection.rules);
        kinds.entry((config, rules_in(trial))).or_default().push(*index);
    }
    let batching =
        standing.first().and_then(|(_, case, _)| case.suite.profile.as_ref()?.batch.as_ref());
    let size = batching.map_or(0, |batching| batching.sample_size(standing.len(), kinds.len()));
    let mut kinds = Vec::from_iter(kinds);
    // A row with findings shows more than a clean one.
    kinds.sort_by_key(|((_, rules), rows)| (rules.is_empty(), rows.len()));
    let (last, first) = (standing.last().map(|row| row.0), standing.first().map(|row| row.0));
    let others = kinds.iter().map(|(_, rows)| rows).filter(|rows| rows.last() != last.as_ref());
    let candidates = last.into_iter().chain(others.map(|rows| rows[0])).chain(first);
    let mut chosen = Vec::new();
    for index in candidates {
        chosen.extend((chosen.len() < size && !chosen.contains(&index)).then_some(index));
    }
    chosen
}

/// Whether the gate did something else with the row's file alone than in the batch.
pub fn differ(case: &Case, batched: &Trial, alone: &Trial) -> bool {
    if stands(batched) {
        let is_same = |(a, b): (&Observed, &Observed)| {
            let findings =
                [a, b].map(|block| block.seen.findings.as_ref().map(|findings| &findings.list));
            // The folders around the tool's state are made in the batch's HOME, and not in the row's.
            let [in_batch, alone] = [a, b]
                .map(|block| block.seen.changes.iter().flatten().filter(|change| !change.implied));
            findings[0] == findings[1] && in_batch.eq(alone)
        };
        return alone.is_red()
            || !alone.doubts.is_empty()
            || !batched.blocks.iter().zip(&alone.blocks).all(is_same);
    }
    // A law may break on another row's word, so only the row's own claims count.
    let mut own = case.assertions().filter(|assertion| !assertion.is_law());
    !alone.is_red()
        && own.any(|assertion| {
            batched.verdict(assertion.id).is_some_and(|verdict| verdict.status.is_red())
        })
}

fn rules_in(trial: &Trial) -> BTreeSet<Option<&str>> {
    let findings = trial
        .blocks
        .iter()
        .flat_map(|block| &block.seen.findings)
        .flat_map(|findings| &findings.list);
    findings.map(|finding| finding.text(Field::Rule)).collect()
}
