//! Compares what two builds of a gate find in a file, and how they fix it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use super::breach::{Reading, Skipped, subject};
use super::summary::Comparison;
use super::{Changes, Example, Remark, Summary};
use crate::base::yaml::decode_lossy;
use crate::case::Case;
use crate::checks::{Action, text_diff};
use crate::engine::Trial;
use crate::gate::{Field, Finding};
use crate::workspace::{Content, RelPath, TreeEntry, Variation};

/// Of each kind for each rule, and of the fixes.
const EXAMPLES: usize = 3;

/// What one build made of a file.
#[derive(Default)]
pub struct BuildResult {
    findings: Vec<Seen>,
    /// The file before and after a fix that changed it. After one that removed it, there is none.
    change: Option<(Content, Option<Content>)>,
}

/// The result on a file in each variation that ran, after the plain one; or why there is none.
pub type BuildResults = Vec<(Option<Variation>, Result<BuildResult, String>)>;

struct Seen {
    rule: Box<str>,
    line: Option<usize>,
    column: Option<usize>,
    message: Box<str>,
    /// Its other fields, such as the severity and the replacement.
    details: Box<str>,
}

impl BuildResult {
    /// An error says why the gate did not get through the file.
    pub fn of(case: &Case, trial: &Trial, reading: &Reading) -> Result<Self, String> {
        let is_unparsed = matches!(reading.skipped, Some(Skipped::Unparsed));
        match (&trial.stop, &reading.skipped) {
            (_, Some(Skipped::Ignored)) => return Err("it ignores the file".to_owned()),
            // A fix may refuse a file that does not parse; the check has said what it thinks.
            (Some(stop), _) if !is_unparsed || trial.blocks.is_empty() => {
                return Err(stop.fault.to_string());
            }
            _ => {}
        }
        let mut result = Self::default();
        for (block, observed) in case.blocks().zip(&trial.blocks) {
            let (seen, path) = (&observed.seen, subject(block).map(RelPath::in_project));
            if matches!(block.action, Action::Check(_)) {
                result.findings =
                    seen.findings.iter().flat_map(|all| &all.list).map(Seen::of).collect();
            } else if let Some(change) =
                seen.changes.iter().flatten().find(|change| Some(&change.path) == path.as_ref())
            {
                let [before, after] = [&change.before, &change.after]
                    .map(|entry| entry.as_ref().and_then(TreeEntry::content).cloned());
                result.change = before.map(|before| (before, after));
            }
        }
        Ok(result)
    }

    fn fixed(&self) -> Option<&Option<Content>> {
        self.change.as_ref().map(|(_, after)| after)
    }
}

impl Seen {
    fn of(finding: &Finding) -> Self {
        const COMPARED_ALONE: [Field; 5] =
            [Field::Rule, Field::File, Field::Line, Field::Column, Field::Message];
        let text = |field| finding.text(field).unwrap_or_default().into();
        let others = finding.0.iter().filter(|(field, _)| !COMPARED_ALONE.contains(field));
        let details = others.map(|(field, value)| format!("{}: {value}", field.name()));
        Self {
            rule: text(Field::Rule),
            line: finding.number(Field::Line),
            column: finding.number(Field::Column),
            message: text(Field::Message),
            details: Vec::from_iter(details).join(", ").into(),
        }
    }
}

/// The differences so far.
#[derive(Default)]
pub struct BuildDiff {
    by_rule: BTreeMap<Box<str>, Changes>,
    comparison: Comparison,
}

impl BuildDiff {
    /// A variation is compared only while the builds agree, since it would repeat their differences.
    pub fn compare(&mut self, file: &str, old: &BuildResults, new: &BuildResults) {
        for (variation, new) in new {
            let Some((_, old)) = old.iter().find(|(other, _)| other == variation) else { continue };
            let name = variation
                .map_or_else(|| file.to_owned(), |variation| format!("{file} ({variation})"));
            let only = |build: &str, why: &str| Remark {
                subject: name.clone(),
                why: format!("the {build} build did not get through it: {why}"),
            };
            let differs = match (old, new) {
                (Ok(old), Ok(new)) => {
                    self.comparison.compared += usize::from(variation.is_none());
                    self.compare_findings(
                        &name,
                        Vec::from_iter(&old.findings),
                        Vec::from_iter(&new.findings),
                    ) | self.compare_fixes(&name, old, new)
                }
                (Err(_), Err(_)) => false,
                (Err(why), _) | (_, Err(why)) => {
                    self.comparison
                        .judged_by_one
                        .push(only(if old.is_err() { "older" } else { "newer" }, why));
                    true
                }
            };
            if differs {
                return;
            }
        }
    }

    /// Whether they differ.
    fn compare_fixes(&mut self, file: &str, old: &BuildResult, new: &BuildResult) -> bool {
        if old.fixed() == new.fixed() {
            return false;
        }
        self.comparison.fixes_differ.push(file.to_owned());
        if self.comparison.fix_diffs.len() < EXAMPLES {
            let unfixed = old.change.as_ref().or(new.change.as_ref()).map(|(before, _)| before);
            let [old, new] = [old, new].map(|result| {
                let content = result.fixed().map_or(unfixed, Option::as_ref);
                decode_lossy(content.and_then(Content::bytes).unwrap_or_default())
            });
            let diff = text_diff((&format!("old/{file}"), &old), (&format!("new/{file}"), &new));
            self.comparison.fix_diffs.push(diff);
        }
        true
    }

    /// Whether they differ.
    fn compare_findings<'s>(
        &mut self,
        file: &str,
        mut old: Vec<&'s Seen>,
        mut new: Vec<&'s Seen>,
    ) -> bool {
        let said = |seen: &'s Seen| (&seen.rule, seen.line, seen.column, &seen.message);
        take_pairs(&mut old, &mut new, |seen| (said(seen), &seen.details));
        let differs = !old.is_empty() || !new.is_empty();
        for (old, new) in take_pairs(&mut old, &mut new, said) {
            self.note(file, Some(old), Some(new), |changes| &mut changes.altered);
        }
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
        differs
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
            let is_same_message = old.zip(new).is_some_and(|(old, new)| old.message == new.message);
            let shown = |seen: &Seen| {
                if is_same_message { seen.details.to_string() } else { seen.message.to_string() }
            };
            let [old, new] = [old, new].map(|seen| seen.map(shown));
            changes.examples.push(Example { file: file.to_owned(), line: *line, old, new });
        }
    }

    pub fn conclude(self, summary: &mut Summary) {
        summary.changes = self
            .by_rule
            .into_iter()
            .map(|(rule, changes)| Changes { rule: rule.into(), ..changes })
            .collect();
        summary
            .changes
            .sort_by_key(|changes| Reverse((changes.came_or_went(), changes.restated())));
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
