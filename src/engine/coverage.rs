//! For each rule of a gate: does a case make it fire, keep it quiet, and fix it?

use std::collections::BTreeMap;

use serde::Serialize;

use super::{Observed, Results};
use crate::checks::{Action, Claim, Observation, Status};
use crate::gate::target::RuleNames;
use crate::gate::{Field, Finding};
use crate::workspace::{RelPath, TreeEntry};

#[derive(Clone, Debug, Default, Serialize)]
pub struct RuleCoverage {
    pub target: String,
    pub rule: String,
    /// A check reports it.
    pub fires: bool,
    /// An `absent` entry names it and holds, or a case of this rule alone is clean.
    pub quiet: bool,
    /// A fix mends one of its findings.
    pub fixed: bool,
    /// Whether the tool or the ruleset lists it.
    #[serde(skip)]
    pub is_listed: bool,
}

/// By target and rule.
#[derive(Default)]
pub struct Coverage {
    rules: BTreeMap<(String, String), RuleCoverage>,
    /// The id behind each other name of a target's rule.
    ids: BTreeMap<(String, String), String>,
}

impl Coverage {
    pub fn listing(listed: Vec<(String, Vec<RuleNames>)>) -> Self {
        let mut coverage = Self::default();
        for (target, rules) in listed {
            for (id, others) in rules.iter().filter_map(|names| names.split_first()) {
                coverage.rule(&target, id).is_listed = true;
                coverage
                    .ids
                    .extend(others.iter().map(|name| ((target.clone(), name.clone()), id.clone())));
            }
        }
        coverage
    }

    pub fn of(results: &Results) -> Self {
        let mut coverage = Self::default();
        let target = results
            .case
            .suite
            .profile
            .as_ref()
            .map(|profile| profile.name.as_str())
            .unwrap_or_default();
        let mut last_check: Option<(&RelPath, &[Finding])> = None;
        for (block, Observed { seen, verdicts, .. }) in results.observed() {
            let mut mark = |finding: &Finding, set: fn(&mut RuleCoverage)| {
                if let Some(rule) = finding.text(Field::Rule) {
                    set(coverage.rule(target, rule));
                }
            };
            match (&block.action, &seen.findings, last_check) {
                (Action::Check(call), Some(findings), _) => {
                    last_check = Some((&call.path, &findings.list));
                    for finding in &findings.list {
                        mark(finding, |rule| rule.fires = true);
                    }
                    for (assertion, _) in block
                        .assertions
                        .iter()
                        .zip(verdicts)
                        .filter(|(_, verdict)| verdict.status == Status::Pass)
                    {
                        if let Claim::Absent(wanted) = &assertion.claim {
                            mark(wanted, |rule| rule.quiet = true);
                        }
                    }
                    if findings.list.is_empty()
                        && verdicts.iter().all(|verdict| verdict.xfail.is_none())
                    {
                        for rule in &results.case.selection.rules {
                            coverage.rule(target, rule).quiet = true;
                        }
                    }
                }
                (Action::Fix(..), _, Some((path, before)))
                    if verdicts.iter().all(|verdict| verdict.status == Status::Pass) =>
                {
                    for finding in
                        before.iter().filter(|finding| is_mended(finding, before, path, seen))
                    {
                        mark(finding, |rule| rule.fixed = true);
                    }
                }
                _ => {}
            }
        }
        coverage
    }

    pub fn absorb(&mut self, other: Self) {
        for one in other.rules.into_values() {
            let rule = self.rule(&one.target, &one.rule);
            (rule.fires, rule.quiet, rule.fixed) =
                (rule.fires || one.fires, rule.quiet || one.quiet, rule.fixed || one.fixed);
        }
    }

    pub fn into_rules(self) -> Vec<RuleCoverage> {
        self.rules.into_values().collect()
    }

    fn rule(&mut self, target: &str, rule: &str) -> &mut RuleCoverage {
        let key = (target.to_owned(), rule.to_owned());
        let id = self.ids.get(&key).filter(|_| !self.rules.contains_key(&key));
        let blank = RuleCoverage {
            target: target.to_owned(),
            rule: id.map_or(rule, String::as_str).to_owned(),
            ..RuleCoverage::default()
        };
        self.rules.entry((blank.target.clone(), blank.rule.clone())).or_insert(blank)
    }
}

/// By the check after the fix if there was one, and else by whether the finding's text is gone.
fn is_mended(finding: &Finding, before: &[Finding], checked: &RelPath, fix: &Observation) -> bool {
    let of_rule = |list: &[Finding]| {
        list.iter().filter(|other| other.text(Field::Rule) == finding.text(Field::Rule)).count()
    };
    if let Some(after) = &fix.findings {
        return of_rule(&after.list) < of_rule(before);
    }
    let file = finding
        .text(Field::File)
        .and_then(|file| RelPath::parse(file).ok())
        .unwrap_or_else(|| checked.clone())
        .in_project();
    let Some(change) = fix.changes.iter().flatten().find(|change| change.path == file) else {
        return false;
    };
    let [old, new] = [&change.before, &change.after].map(|entry| {
        entry
            .as_ref()
            .and_then(TreeEntry::content)
            .and_then(|content| content.text())
            .unwrap_or_default()
    });
    match (
        finding.number(Field::Line).and_then(|line| old.lines().nth(line - 1)),
        finding.text(Field::Quote),
    ) {
        (Some(line), _) => {
            new.lines().filter(|kept| *kept == line).count()
                < old.lines().filter(|kept| *kept == line).count()
        }
        (None, Some(quote)) => new.matches(quote).count() < old.matches(quote).count(),
        (None, None) => false,
    }
}
