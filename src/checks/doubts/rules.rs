//! Doubts about the names of rules.

use std::collections::HashSet;

use crate::base::diagnostic::{code_list, suggestion};
use crate::checks::{Action, Block, Claim, Doubt, DoubtKind, Observation, TextTest};
use crate::gate::profile::Profile;
use crate::gate::target::RuleNames;
use crate::gate::{Field, Finding, Findings};

/// The rules which the block says are not there. A misspelt one would hold for ever.
pub fn denied_rules(block: &Block) -> impl Iterator<Item = &str> {
    let lists_rules = matches!(&block.action, Action::Context(call) if call.of.list.is_some());
    block.claims().flat_map(move |claim| match claim {
        Claim::Absent(wanted) => Vec::from_iter(wanted.text(Field::Rule)),
        Claim::Text(_, TextTest::Omits(rule)) if lists_rules && !rule.ignores_case => {
            vec![&*rule.text]
        }
        Claim::Law(law) => law.rules().iter().map(String::as_str).collect(),
        _ => Vec::new(),
    })
}

/// An `absent` entry that holds only because its rule is off, or is found under another prefix.
pub fn about_other_rules(block: &Block, chosen: &[String], findings: &Findings) -> Option<Doubt> {
    let is_short_for = |short: &str, long: &str| {
        long.strip_suffix(short).is_some_and(|prefix| prefix.ends_with(['/', '.']))
    };
    let is_alike = |a: &str, b: &str| is_short_for(a, b) || is_short_for(b, a);
    let found =
        HashSet::<_>::from_iter(findings.list.iter().filter_map(|one| one.text(Field::Rule)));
    let denied = block.denied().filter_map(|wanted| wanted.text(Field::Rule));
    denied.filter(|rule| !found.contains(rule)).find_map(|rule| {
        if let Some(other) = found.iter().find(|other| is_alike(rule, other)) {
            return Some(DoubtKind::UnknownRule.because(format!(
                "`{rule}` is always absent, since findings here call it `{other}`"
            )));
        }
        let is_off =
            !chosen.is_empty() && chosen.iter().all(|on| on != rule && !is_alike(rule, on));
        is_off.then(|| {
            DoubtKind::NeverMatches
                .because(format!("`absent` names `{rule}`, and only {} is on", code_list(chosen)))
        })
    })
}

pub fn about_rules(
    block: &Block,
    profile: Option<&Profile>,
    seen: &Observation,
    listed: Option<&[RuleNames]>,
) -> Vec<Doubt> {
    if denied_rules(block).next().is_none() {
        return Vec::new();
    }
    let findings = seen.findings.iter().flat_map(|findings| &findings.list);
    let found = findings.filter_map(|finding: &Finding| finding.text(Field::Rule));
    let mut known: Vec<&str> =
        found.chain(seen.rules.iter().flatten().map(String::as_str)).collect();
    // A finding has its rule's id, while a context can be asked by any name.
    let most_names = if matches!(block.action, Action::Context(_)) { usize::MAX } else { 1 };
    known.extend(
        listed
            .into_iter()
            .flatten()
            .flat_map(|names| names.iter().take(most_names))
            .map(String::as_str),
    );
    let listing = profile.and_then(|profile| profile.rules.as_ref()?.list.as_ref());
    known.extend(listing.iter().flat_map(|listing| &listing.unlisted).map(String::as_str));
    let only =
        if let Action::Check(call) = &block.action { call.of.report.only_rule() } else { None };
    known.extend(only);
    let exact: HashSet<_> = known.iter().copied().collect();
    let folded: HashSet<_> = exact.iter().map(|rule| rule.to_lowercase()).collect();
    let is_complete = listed.is_some() || only.is_some();
    let aliased = |rule: &str| seen.findings.as_ref()?.aliases.get(rule);
    let is_unknown = |rule: &&str| {
        !exact.contains(rule)
            && (is_complete || aliased(rule).is_some() || folded.contains(&rule.to_lowercase()))
    };
    let doubt = |rule: &str| {
        let by_name =
            listed.into_iter().flatten().find(|names| names.iter().any(|name| name == rule));
        let hint = by_name.map(|names| &names[0]).or(aliased(rule)).map_or_else(
            || suggestion(rule, known.iter().copied()),
            |name| format!("findings call it `{name}`"),
        );
        DoubtKind::UnknownRule
            .because(format!("the gate has no rule `{rule}`, so it is always absent; {hint}"))
    };
    denied_rules(block).find(is_unknown).map(doubt).into_iter().collect()
}
