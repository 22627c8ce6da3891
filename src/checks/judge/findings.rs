//! Claims about a check's findings.

use std::cell::Cell;
use std::collections::HashMap;

use serde_json::Value;

use super::FindingIndex;
use super::pairing::Pairing;
use crate::base::diagnostic::{Label, quoted};
use crate::checks::explanation::Explanation;
use crate::checks::mismatch::{Judgement, check};
use crate::checks::{Block, Claim, Conditions, Count, Mismatch};
use crate::gate::profile::Query;
use crate::gate::{Field, Finding, Findings, Tally};
use crate::workspace::Secrets;

/// How many findings a mismatch keeps to show.
const SAMPLE: usize = 50;

/// Finding the closest takes a pass over all findings, so it is done for this many misses.
const MOST_EXPLAINED: usize = 50;

pub struct FindingsJudge<'a> {
    findings: &'a Findings,
    /// The findings that meet each distinct matcher of the block.
    candidates: Vec<Vec<usize>>,
    group_of: HashMap<&'a Finding, usize>,
    /// The block's `report` entries: the assertion's index, its group, and whether it has a count.
    entries: Vec<(usize, usize, bool)>,
    /// The finding that each entry got, by the assertion's index.
    paired: HashMap<usize, usize>,
    is_taken: Vec<bool>,
    explained: Cell<usize>,
}

impl<'a> FindingsJudge<'a> {
    pub fn new(
        block: &'a Block,
        findings: &'a Findings,
        conditions: &Conditions,
        secrets: &Secrets,
    ) -> Self {
        let has_secret = |finding: &Finding| finding.texts().any(|text| secrets.are_named_in(text));
        let unmasked = findings.list.iter().any(has_secret).then(|| {
            Vec::from_iter(
                findings
                    .list
                    .iter()
                    .map(|finding| finding.with_texts(|text| secrets.unmask_text(text))),
            )
        });
        let mut index = FindingIndex::new(&findings.list, block.entries());
        let mut real_index = unmasked.as_ref().map(|list| FindingIndex::new(list, block.entries()));
        let (mut candidates, mut group_of, mut entries) = (Vec::new(), HashMap::new(), Vec::new());
        for (position, assertion) in block.assertions.iter().enumerate() {
            let (Claim::Reported(wanted, _) | Claim::Absent(wanted)) = &assertion.claim else {
                continue;
            };
            let group = *group_of.entry(wanted).or_insert_with(|| {
                let index =
                    real_index.as_mut().filter(|_| !has_secret(wanted)).unwrap_or(&mut index);
                candidates.push(index.meeting(wanted));
                candidates.len() - 1
            });
            if let Claim::Reported(_, count) = assertion.claim {
                entries.push((position, group, count.is_some()));
            }
        }
        // An entry that is expected to fail must not take the finding of one that is not.
        entries.sort_by_key(|(position, ..)| {
            block.assertions[*position].xfail_in(conditions).is_some()
        });
        let mut pairing = Pairing::new(&candidates, vec![false; findings.list.len()]);
        let served: Vec<_> = entries.iter().filter(|(_, group, _)| pairing.serve(*group)).collect();
        let mut owned = pairing.owned();
        let paired: HashMap<_, _> = served
            .into_iter()
            .filter_map(|(position, group, _)| Some((*position, owned[*group].pop()?)))
            .collect();
        let mut is_taken = vec![false; findings.list.len()];
        for finding in paired.values() {
            is_taken[*finding] = true;
        }
        Self { findings, candidates, group_of, entries, paired, is_taken, explained: Cell::new(0) }
    }

    pub fn count(&self, tally: Tally, expected: usize) -> Judgement {
        let seen = self.findings.count(tally);
        check(seen == expected, || Mismatch::Count {
            tally,
            expected,
            seen,
            sample: self.findings.of(tally).take(SAMPLE).cloned().collect(),
        })
    }

    /// A query that selects one value is compared with it, and one that selects several with their list.
    pub fn json(&self, query: &Query, expected: &Value) -> Judgement {
        let seen = query.select(&self.findings.document);
        let is_singular = !query.text.contains(['*', '?', ':', ',']) && !query.text.contains("..");
        let as_one = matches!(seen[..], [only] if same_json(only, expected));
        let as_list = !is_singular
            && !seen.is_empty()
            && same_json(&seen.iter().copied().cloned().collect(), expected);
        check(as_one || as_list, || Mismatch::Json {
            query: query.text.clone(),
            expected: expected.clone(),
            seen: seen.into_iter().take(SAMPLE).cloned().collect(),
        })
    }

    pub fn reported(&self, position: usize, wanted: &Finding, count: Option<Count>) -> Judgement {
        match (self.meeting(wanted).len(), count) {
            (seen, Some(count)) if count.admits(0) && count.admits(seen) => Ok(()),
            (0, _) => Err(Mismatch::NoFinding { closest: self.closest(wanted) }),
            (seen, Some(expected)) if !expected.admits(seen) => {
                Err(Mismatch::Multiplicity { expected, seen })
            }

            (matching, _) => {
                check(self.paired.contains_key(&position), || Mismatch::FindingsTaken { matching })
            }
        }
    }

    pub fn absent(&self, wanted: &Finding) -> Judgement {
        let present = self.meeting(wanted);
        check(present.is_empty(), || {
            Mismatch::Present(
                present.iter().take(SAMPLE).map(|&at| self.findings.list[at].clone()).collect(),
            )
        })
    }

    /// Each part is in a diagnostic. Of a kind that is named, none is left over.
    pub fn diagnostics(&self, parts: &[String]) -> Judgement {
        let all = &self.findings.diagnostics;
        let is_named = |said: &String| parts.iter().any(|part| said.contains(part));
        let lacking =
            parts.iter().find(|part| !all.iter().flatten().any(|said| said.contains(*part)));
        let named_kinds = all.iter().filter(|kind| parts.is_empty() || kind.iter().any(is_named));
        let message = match (lacking, named_kinds.flatten().find(|said| !is_named(said))) {
            (Some(part), _) => format!("no diagnostic holds {}", quoted(part)),
            (_, Some(said)) => format!("there is a further diagnostic: {}", quoted(said)),
            (None, None) => return Ok(()),
        };
        Err(Mismatch::Broken(Explanation::new(message).list(Label::Found, all.iter().flatten())))
    }

    /// An entry with a count accounts for all that it matches, and any other for one finding.
    pub fn exact(&self) -> Judgement {
        let mut is_counted = vec![false; self.findings.list.len()];
        for (_, group, _) in self.entries.iter().filter(|(.., has_count)| *has_count) {
            for &finding in &self.candidates[*group] {
                is_counted[finding] = true;
            }
        }
        let mut pairing = Pairing::new(&self.candidates, is_counted);
        for (_, group, _) in self.entries.iter().filter(|(.., has_count)| !has_count) {
            pairing.serve(*group);
        }
        let extra: Vec<_> = pairing.free().map(|at| self.findings.list[at].clone()).collect();
        check(extra.is_empty(), || Mismatch::Extra(extra))
    }

    fn meeting(&self, wanted: &Finding) -> &[usize] {
        self.group_of
            .get(wanted)
            .map(|group| self.candidates[*group].as_slice())
            .unwrap_or_default()
    }

    /// The finding that differs in the fewest fields, and of those one that no entry has taken.
    fn closest(&self, wanted: &Finding) -> Option<(Finding, Vec<Field>)> {
        if self.explained.replace(self.explained.get() + 1) >= MOST_EXPLAINED {
            return None;
        }
        let (_, finding) = self.findings.list.iter().enumerate().min_by_key(|(at, finding)| {
            (finding.differences(wanted).count(), self.is_taken[*at])
        })?;
        Some((finding.clone(), finding.differences(wanted).collect()))
    }
}

/// Equality in which `1` and `1.0` are the same number.
fn same_json(a: &Value, b: &Value) -> bool {
    match (a, b) {
        (Value::Number(a), Value::Number(b)) => {
            a == b || ((a.is_f64() || b.is_f64()) && a.as_f64() == b.as_f64())
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| same_json(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len()
                && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| same_json(a, b)))
        }
        _ => a == b,
    }
}
