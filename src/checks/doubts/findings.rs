//! Signs that a block's green means less than it seems to.

use std::collections::HashSet;

use crate::agents::hooks::Firing;
use crate::agents::{AgentKind, claude_code};
use crate::base::diagnostic::{code_list, is_near_miss, suggestion};
use crate::case::Suite;
use crate::checks::laws::reads::Reads;
use crate::checks::{Action, Block, Claim, Doubt, DoubtKind, Law, Mismatch, Observation, TextTest};
use crate::gate::profile::{Call, Check};
use crate::gate::target::{Checked, RuleNames, Whereabouts};
use crate::gate::{Fault, Field, FieldKind, Finding, Unreadable};

/// Doubts about the fields that findings lack. If the block relies on one, it is an error.
pub fn about_fields(
    block: &Block,
    call: &Call<Check>,
    checked: &Checked,
    of_check: &[Claim],
) -> Result<Vec<Doubt>, Fault> {
    let is_asked = |field: Field| {
        block.claims().any(|claim| matches!(claim, Claim::Reported(wanted, _) | Claim::Absent(wanted) if wanted.0.contains_key(&field)))
    };
    let doubt = |(field, unreadable): &(Field, Unreadable)| {
        // Without its severity every finding would quietly count as one that does not fail.
        let decides_failing = *field == Field::Severity && call.of.report.fails_on.is_some();
        let is_relied_on = field.kind() != FieldKind::Flag && (is_asked(*field) || decides_failing);
        if is_relied_on { Err(unreadable.clone().into()) } else { Ok(about_mapping(unreadable)) }
    };
    let mut doubts = checked.unmapped.iter().map(doubt).collect::<Result<Vec<_>, Fault>>()?;
    if let Some(misplaced) = &checked.misplaced {
        // A `report` entry simply fails on such a finding, but an `absent` one would pass.
        if block.claims().any(
            |claim| matches!(claim, Claim::Absent(wanted) if wanted.0.contains_key(&Field::Quote)),
        ) {
            return Err(misplaced.clone().into());
        }
        doubts.push(about_mapping(misplaced));
    }
    let is_placed = [Field::Column, Field::EndColumn, Field::Quote].into_iter().any(is_asked);
    doubts.extend(checked.unknown_unit.clone().filter(|_| is_placed));
    doubts.extend(checked.doubts.iter().cloned());
    doubts.extend(about_other_files(block.claims().chain(of_check), call, checked));
    // The check after a fix repeats the case's own check, which has answered for these.
    doubts.retain(|doubt| {
        !of_check.iter().any(|claim| matches!(claim, Claim::Doubted(kind) if *kind == doubt.kind))
    });
    Ok(doubts)
}

fn about_mapping(unreadable: &Unreadable) -> Doubt {
    DoubtKind::Mapping.because(&unreadable.message).at(&unreadable.profile)
}

/// A guard that does not find its key in the input lets anything through.
pub fn about_input(firing: &Firing) -> Option<Doubt> {
    let call = firing.call.as_ref().filter(|_| !firing.payload.contains_key("tool_input"))?;
    let lacking = claude_code::incomplete_keys(call);
    if lacking.is_empty() {
        return None;
    }
    let (tool, lacking, agent) = (&call.tool, code_list(lacking), AgentKind::default().title());
    Some(
        DoubtKind::PartialCall
            .because(format!("the {tool} call lacks {lacking}, which {agent} always sends")),
    )
}

/// The first finding in another file, and the first in no file, that the case does not name.
fn about_other_files<'c>(
    claims: impl Iterator<Item = &'c Claim>,
    call: &Call<Check>,
    checked: &Checked,
) -> Vec<Doubt> {
    let named: HashSet<_> = claims
        .filter_map(|claim| {
            if let Claim::Reported(wanted, _) = claim { wanted.text(Field::File) } else { None }
        })
        .collect();
    let first = |place: Whereabouts| {
        let there = checked.astray.iter().filter(|(_, whereabouts)| *whereabouts == place);
        there
            .filter_map(|(finding, _)| finding.text(Field::File))
            .find(|file| !named.contains(file))
    };
    let elsewhere = first(Whereabouts::Elsewhere).map(|file| {
        DoubtKind::OtherFile
            .because(format!("a finding is in `{file}`, and the case is about `{}`", call.path))
    });
    let nowhere = first(Whereabouts::Nowhere).map(|file| {
        DoubtKind::NoSuchFile.because(format!("a finding is in `{file}`, which does not exist"))
    });
    elsewhere.into_iter().chain(nowhere).collect()
}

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

pub fn about_rules(
    block: &Block,
    suite: &Suite,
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
    let most_names = if seen.findings.is_some() { 1 } else { usize::MAX };
    known.extend(
        listed
            .into_iter()
            .flatten()
            .flat_map(|names| names.iter().take(most_names))
            .map(String::as_str),
    );
    let listing = suite.profile.as_ref().and_then(|profile| profile.rules.as_ref()?.list.as_ref());
    known.extend(listing.iter().flat_map(|listing| &listing.unlisted).map(String::as_str));
    let only =
        if let Action::Check(call) = &block.action { call.of.report.only_rule() } else { None };
    known.extend(only);
    let exact: HashSet<_> = known.iter().copied().collect();
    let folded: HashSet<_> = exact.iter().map(|rule| rule.to_lowercase()).collect();
    let is_complete = listed.is_some() || only.is_some();
    let is_unknown = |rule: &&str| {
        !exact.contains(rule) && (is_complete || folded.contains(&rule.to_lowercase()))
    };
    let doubt = |rule: &str| {
        let by_name =
            listed.into_iter().flatten().find(|names| names.iter().any(|name| name == rule));
        let hint = by_name.map_or_else(
            || suggestion(rule, known.iter().copied()),
            |names| format!("findings call it `{}`", names[0]),
        );
        DoubtKind::UnknownRule
            .because(format!("the gate has no rule `{rule}`, so it is always absent; {hint}"))
    };
    denied_rules(block).find(is_unknown).map(doubt).into_iter().collect()
}

/// A key that is nearly one of the agent's is sent beside that one, which keeps its usual value.
pub fn about_payload(firing: &Firing) -> Option<Doubt> {
    let known = claude_code::payload_keys(firing.event);
    firing.payload.keys().filter(|key| !known.contains(&key.as_str())).find_map(|key| {
        let meant = known
            .iter()
            .find(|proper| is_near_miss(key, proper) && !firing.payload.contains_key(**proper))?;
        let (agent, event) = (AgentKind::default().title(), firing.event);
        Some(
            DoubtKind::PayloadKey
                .because(format!("{agent} sends no `{key}` with {event}; did you mean `{meant}`?")),
        )
    })
}

/// Where `reads` is no law, its breach is a doubt.
pub fn about_reading(seen: &Observation) -> Option<Doubt> {
    let Err(Mismatch::Broken(how)) = Reads.judge(seen) else { return None };
    Some(DoubtKind::Unread.because(how.message))
}
