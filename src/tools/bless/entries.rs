//! Brings the entries of a `report` up to date with the findings.

use std::collections::{HashMap, HashSet};

use super::describe;
use super::proposals::{Proposal, Proposer};
use super::reason::Reason;
use crate::base::yaml::{Draft, Merge, NewValue, Revision};
use crate::checks::judge::FindingIndex;
use crate::checks::{Action, Assertion, Claim, Count, Key, Mismatch};
use crate::gate::{Field, FieldValue, Finding};

/// Where a finding is, as against what it is.
const POSITION: [Field; 5] =
    [Field::Line, Field::Column, Field::EndLine, Field::EndColumn, Field::Block];

/// What would mend each assertion, by its index in the block.
type Proposals = HashMap<usize, Result<Proposal, Reason>>;

/// An entry that no finding was left for.
#[derive(Clone, Copy)]
struct Unmet<'a> {
    index: usize,
    assertion: &'a Assertion,
    wanted: &'a Finding,
    count: Option<Count>,
}

struct Update<'a> {
    of: &'a Proposer<'a>,
    findings: &'a [Finding],

    is_claimed: Vec<bool>,
    /// The findings that a revised entry now stands for.
    adopted: Vec<&'a Finding>,
    unmet: Vec<Unmet<'a>>,
    proposals: Proposals,
}

pub fn proposals(of: &Proposer<'_>) -> Proposals {
    let mut update = Update::new(of);
    update.follow(&POSITION);
    if of.allowances.messages {
        update.follow(&[Field::Message]);
        update.follow(&[&POSITION[..], &[Field::Message]].concat());
    }
    if of.allowances.findings {
        update.add_and_drop();
    }
    update.proposals
}

impl<'a> Update<'a> {
    fn new(of: &'a Proposer<'a>) -> Self {
        let findings = of.seen.findings.as_ref().map_or(&[][..], |findings| &findings.list);
        let mut update = Self {
            of,
            findings,

            is_claimed: vec![false; findings.len()],
            adopted: Vec::new(),
            unmet: Vec::new(),
            proposals: HashMap::new(),
        };
        let mut held = HashSet::new();
        for (index, (assertion, verdict)) in of.judged().enumerate() {
            let Claim::Reported(wanted, count) = &assertion.claim else { continue };
            match verdict.mismatch {
                None | Some(Mismatch::Multiplicity { .. }) => drop(held.insert(wanted)),
                // A marker is part of the fixture, which is never rewritten.
                _ if verdict.xfail.is_some() || assertion.key == Key::MARKERS => {}
                _ => update.unmet.push(Unmet { index, assertion, wanted, count: *count }),
            }
        }
        let mut lookup = FindingIndex::new(findings, of.block.entries());
        for at in held.into_iter().flat_map(|wanted| lookup.meeting(wanted)) {
            update.is_claimed[at] = true;
        }
        update
    }

    /// Revises the entries whose findings differ only in the `loose` fields.
    fn follow(&mut self, loose: &[Field]) {
        let mut groups: HashMap<Finding, Vec<Unmet<'a>>> = HashMap::new();
        for entry in &self.unmet {
            let mut identity = entry.wanted.clone();
            identity.0.retain(|field, _| !loose.contains(field));
            let is_named = [Field::Rule, Field::Quote, Field::Message]
                .iter()
                .any(|field| entry.wanted.0.contains_key(field));
            if is_named {
                groups.entry(identity).or_default().push(*entry);
            }
        }
        let mut groups = Vec::from_iter(groups);
        groups.sort_by_key(|(_, entries)| entries[0].index);
        let mut lookup = FindingIndex::new(self.findings, self.of.block.entries());
        for (identity, entries) in &groups {
            self.pair(entries.clone(), lookup.meeting(identity));
        }
        self.unmet.retain(|entry| !self.proposals.contains_key(&entry.index));
    }

    /// Entries that are alike must have exactly as many findings left over, or the pairs would be a guess.
    fn pair(&mut self, mut entries: Vec<Unmet<'a>>, mut left: Vec<usize>) {
        let place = |finding: &Finding| POSITION.map(|field| finding.number(field));
        let findings = self.findings;

        left.retain(|at| !self.is_claimed[*at]);
        left.sort_by_key(|at| place(&findings[*at]));
        entries.sort_by_key(|entry| place(entry.wanted));
        let fits = match entries[..] {
            [Unmet { count: Some(count), wanted, .. }] => {
                let changes = |at: &usize| new_values(wanted, &findings[*at]);
                count.admits(left.len())
                    && left.windows(2).all(|two| changes(&two[0]) == changes(&two[1]))
            }
            _ => left.len() == entries.len() && entries.iter().all(|entry| entry.count.is_none()),
        };
        if !fits {
            return;
        }
        for (entry, at) in entries.iter().zip(&left) {
            if let Some(revisions) = revisions(entry, &findings[*at]) {
                self.proposals.insert(entry.index, Ok(Proposal::Revise(revisions)));
            }
        }
        for at in left {
            self.is_claimed[at] = true;
            self.adopted.push(&findings[at]);
        }
    }

    /// Drops the entries that are still unmet, and adds one for each finding that `exact` objects to.
    fn add_and_drop(&mut self) {
        let extra = self.of.judged().enumerate().find_map(|(index, (assertion, verdict))| {
            let Some(Mismatch::Extra(extra)) = &verdict.mismatch else { return None };
            (verdict.xfail.is_none() && assertion.key != Key::MARKERS).then_some((index, extra))
        });
        let added = extra.map(|(_, extra)| self.entries_for(extra)).unwrap_or_default();
        let mut mended =
            self.unmet.iter().map(|entry| entry.index).chain(extra.map(|(index, _)| index));
        let Some(first) = mended.next() else { return };
        let proposal = self.merge(added);
        let for_the_rest =
            || proposal.as_ref().map(|_| Proposal::Revise(Vec::new())).map_err(|why| *why);
        self.proposals.extend(mended.map(|index| (index, for_the_rest())));
        self.proposals.insert(first, proposal);
    }

    fn entries_for(&self, extra: &'a [Finding]) -> Vec<Draft> {
        let mut adopted: HashMap<&Finding, usize> = HashMap::new();
        for finding in &self.adopted {
            *adopted.entry(finding).or_default() += 1;
        }
        let is_new = |finding: &&'a Finding| {
            adopted.get_mut(*finding).filter(|left| **left > 0).map(|left| *left -= 1).is_none()
        };
        let tells_failing_apart = matches!(&self.of.block.action, Action::Check(call) if call.of.report.tells_failing_apart());
        extra
            .iter()
            .filter(is_new)
            .filter_map(|new| describe::matcher(new, tells_failing_apart))
            .collect()
    }

    fn merge(&self, added: Vec<Draft>) -> Result<Proposal, Reason> {
        let (of, block) = (self.of, self.of.block);
        if added.is_empty() && self.unmet.is_empty() {
            return Ok(Proposal::Revise(Vec::new()));
        }
        of.unless_blind(self.findings.is_empty() || of.is_unparsed())?;
        let mut entries =
            block.assertions.iter().filter(|it| matches!(it.claim, Claim::Reported(..)));
        if entries.any(|entry| of.is_shared(&entry.span)) {
            return Err(Reason::OfEveryRow);
        }
        let report = Draft::map([("report", Draft::List(added))]);
        let (map, added) = match of.row {
            Some(row) if row.shares(&block.span) => (&row.keys, Draft::map([("check", report)])),
            _ => (&block.span, report),
        };
        let dropped = self.unmet.iter().map(|entry| entry.assertion.span.clone()).collect();
        let new = NewValue::Merged(Merge { added, dropped });
        Ok(Proposal::Revise(vec![Revision { value: map.clone(), key: None, new }]))
    }
}

/// What `finding` has in each field in which it does not meet `wanted`.
fn new_values<'f>(wanted: &Finding, finding: &'f Finding) -> Vec<(Field, Option<&'f FieldValue>)> {
    finding.differences(wanted).map(|field| (field, finding.0.get(&field))).collect()
}

fn revisions(entry: &Unmet<'_>, finding: &Finding) -> Option<Vec<Revision>> {
    let revision = |(field, value): (Field, Option<&FieldValue>)| {
        let new = match value? {
            FieldValue::Number(number) => NewValue::Number(*number),
            FieldValue::Text(text) => NewValue::Text(text.clone()),
            FieldValue::Flag(_) | FieldValue::Suggestions(_) | FieldValue::Message(_) => {
                return None;
            }
        };
        Some(Revision { value: entry.assertion.span.clone(), key: Some(field.name()), new })
    };
    new_values(entry.wanted, finding).into_iter().map(revision).collect()
}
