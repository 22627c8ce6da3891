//! Compares what two builds of a gate find in a file, and how they fix it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::breach::subject;
use super::summary::Comparison;
use super::{Changes, Example, Summary};
use crate::machine::{Content, Entry};
use crate::outcome::{Field, Finding, text_diff};
use crate::plan::{Case, Probe};
use crate::run::Trial;
use crate::yaml::decode_lossy;

/// Of each kind for each rule, and of the fixes.
const EXAMPLES: usize = 3;

/// What one build made of a file.
#[derive(Default)]
pub struct Look {
    findings: Vec<Seen>,
    /// The fixed text, if it is another.
    fixed: Option<Content>,
    unfixed: Option<Content>,
}

struct Seen {
    rule: Box<str>,
    line: Option<usize>,
    column: Option<usize>,
    message: Box<str>,
}

impl Look {
    /// `None` if the gate did not get through the file.
    pub fn of(case: &Case, trial: &Trial) -> Option<Self> {
        let mut look = Self::default();
        for block in case.blocks() {
            let (seen, path) = (&trial.block(block.id)?.seen, subject(block)?.in_project());
            if matches!(block.probe, Probe::Check(_)) {
                look.findings = seen.findings.as_ref()?.list.iter().map(Seen::of).collect();
            } else if let Some(change) =
                seen.changes.iter().flatten().find(|change| change.path == path)
            {
                [look.unfixed, look.fixed] = [&change.before, &change.after]
                    .map(|entry| entry.as_ref().and_then(Entry::content).cloned());
            }
        }
        Some(look)
    }
}

impl Seen {
    fn of(finding: &Finding) -> Self {
        let text = |field| finding.text(field).unwrap_or_default().into();
        Self {
            rule: text(Field::Rule),
            line: finding.number(Field::Line),
            column: finding.number(Field::Column),
            message: text(Field::Message),
        }
    }
}

/// The differences so far.
#[derive(Default)]
pub struct Looks {
    by_rule: BTreeMap<Box<str>, Changes>,
    comparison: Comparison,
}

impl Looks {
    pub fn compare(&mut self, file: &str, old: Option<Look>, new: Option<Look>) {
        let (old, new) = match (old, new) {
            (Some(old), Some(new)) => (old, new),
            (None, None) => return,
            _ => return self.comparison.judged_by_one.push(file.to_owned()),
        };
        self.comparison.compared += 1;
        self.compare_findings(file, Vec::from_iter(&old.findings), Vec::from_iter(&new.findings));
        if old.fixed != new.fixed {
            self.comparison.fixes_differ.push(file.to_owned());
            if self.comparison.fix_diffs.len() < EXAMPLES {
                let unfixed = old.unfixed.as_ref().or(new.unfixed.as_ref());
                let [old, new] = [&old, &new].map(|look| {
                    decode_lossy(
                        look.fixed
                            .as_ref()
                            .or(unfixed)
                            .and_then(Content::bytes)
                            .unwrap_or_default(),
                    )
                });
                self.comparison.fix_diffs.push(text_diff(
                    (&format!("old/{file}"), &old),
                    (&format!("new/{file}"), &new),
                ));
            }
        }
    }

    fn compare_findings<'s>(&mut self, file: &str, mut old: Vec<&'s Seen>, mut new: Vec<&'s Seen>) {
        take_pairs(&mut old, &mut new, |seen| (&seen.rule, seen.line, seen.column, &seen.message));
        for (old, new) in
            take_pairs(&mut old, &mut new, |seen| (&seen.rule, seen.line, seen.column))
        {
            self.note(file, Some(old), Some(new), |changes| &mut changes.reworded);
        }
        for (_, new) in
            take_pairs(&mut old, &mut new, |seen| (&seen.rule, seen.line, &seen.message))
        {
            self.by_rule.entry(new.rule.clone()).or_default().moved += 1;
        }
        for gone in old {
            self.note(file, Some(gone), None, |changes| &mut changes.removed);
        }
        for come in new {
            self.note(file, None, Some(come), |changes| &mut changes.added);
        }
    }

    fn note(
        &mut self,
        file: &str,
        old: Option<&Seen>,
        new: Option<&Seen>,
        counter: fn(&mut Changes) -> &mut usize,
    ) {
        let Some(Seen { rule, line, .. }) = new.or(old) else { return };
        let changes = self.by_rule.entry(rule.clone()).or_default();
        *counter(changes) += 1;
        if *counter(changes) <= EXAMPLES {
            let [old, new] = [old, new].map(|seen| seen.map(|seen| seen.message.to_string()));
            changes.examples.push(Example { file: file.to_owned(), line: *line, old, new });
        }
    }

    pub fn conclude(self, summary: &mut Summary) {
        summary.changes = self
            .by_rule
            .into_iter()
            .map(|(rule, changes)| Changes { rule: rule.into(), ..changes })
            .collect();
        summary.changes.sort_by_key(|changes| {
            Reverse((changes.came_or_went(), changes.reworded + changes.moved))
        });
        summary.against = Some(self.comparison);
    }
}

/// Takes out the findings of the two lists that have the same key, in pairs.
fn take_pairs<'s, K: Hash + Eq>(
    old: &mut Vec<&'s Seen>,
    new: &mut Vec<&'s Seen>,
    key: impl Fn(&'s Seen) -> K,
) -> Vec<(&'s Seen, &'s Seen)> {
    let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
    for (index, seen) in old.iter().enumerate().rev() {
        waiting.entry(key(seen)).or_default().push(index);
    }
    let (mut pairs, mut left) = (Vec::new(), old.iter().copied().map(Some).collect::<Vec<_>>());
    new.retain(|seen| {
        let partner =
            waiting.get_mut(&key(seen)).and_then(Vec::pop).and_then(|index| left[index].take());
        pairs.extend(partner.map(|partner| (partner, *seen)));
        partner.is_none()
    });
    *old = left.into_iter().flatten().collect();
    pairs
}
