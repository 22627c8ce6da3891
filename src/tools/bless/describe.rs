//! Puts what a gate was seen to do as the keys of a block that asserts it.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::agents::hooks::{Event, HookOutcome, Permission};
use crate::base::yaml::{Draft, flow_scalar};
use crate::checks::laws::reads::Reads;
use crate::checks::{Channel, Law, Mismatch, Observation};
use crate::gate::{Field, FieldValue, Finding, Findings, Tally};
use crate::workspace::{Content, RelPath, TreeEntry};

/// A longer quote is left out of a matcher.
const LONGEST_QUOTE: usize = 80;

pub fn check(seen: &Observation, findings: &Findings, tells_failing_apart: bool) -> Draft {
    let mut keys = vec![
        ("failing", Draft::Number(findings.count(Tally::Failing))),
        ("reporting", Draft::Number(findings.count(Tally::Reporting))),
    ];
    let matchers: Vec<_> =
        findings.list.iter().filter_map(|finding| matcher(finding, tells_failing_apart)).collect();
    if !matchers.is_empty() {
        keys.push(("report", Draft::List(matchers)));
    }
    keys.extend(unread(seen));
    Draft::map(keys)
}

/// The fields that say what and where a finding is. A message's wording is not worth pinning.
pub fn matcher(finding: &Finding, tells_failing_apart: bool) -> Option<Draft> {
    let is_written = |field: Field| match field {
        Field::Rule
        | Field::File
        | Field::Line
        | Field::Column
        | Field::Block
        | Field::Severity => true,
        Field::Quote => {
            let spelt = flow_scalar(finding.text(field).unwrap_or_default());
            (1..=LONGEST_QUOTE).contains(&spelt.trim_matches('"').len())
        }
        Field::Fails => tells_failing_apart,
        Field::EndLine
        | Field::EndColumn
        | Field::Message
        | Field::Suggested
        | Field::Replacement
        | Field::Further(_) => false,
    };
    let mut keys = Vec::new();
    for (field, value) in finding.0.iter().filter(|(field, _)| is_written(**field)) {
        let value = match value {
            FieldValue::Text(text) => Draft::text(text),
            FieldValue::Number(number) => Draft::Number(*number),
            FieldValue::Flag(flag) => Draft::Flag(*flag),
            FieldValue::Suggestions(_) | FieldValue::Message(_) => continue,
        };
        keys.push((field, value));
    }
    if keys.is_empty() { None } else { Some(Draft::map(keys).inline()) }
}

pub fn fix(path: &RelPath, seen: &Observation) -> Draft {
    let (mut keys, mut others) = (Vec::new(), Vec::new());
    for change in seen.changes.iter().flatten().filter(|change| !change.implied) {
        match change.after.as_ref().and_then(TreeEntry::content).and_then(Content::text) {
            Some(text) if change.path == path.in_project() => {
                keys.push(("after", Draft::Passage(text.to_owned())))
            }
            _ => others.push((&change.path, Draft::text(change.kind()))),
        }
    }
    if !others.is_empty() {
        keys.push(("changes", Draft::map(others)));
    }
    keys.extend(unread(seen));
    Draft::map(keys)
}

/// That the context names the rules which fired, if it names any of them.
pub fn context(findings: &Findings, seen: &Observation) -> Option<Draft> {
    let text = seen.text(Channel::Context).unwrap_or_default();
    let is_named = |rule: &&str| match &seen.rules {
        Some(listed) => listed.iter().any(|name| name == rule),
        None => text.contains(rule),
    };
    let rules: BTreeSet<_> = findings
        .list
        .iter()
        .filter_map(|finding| finding.text(Field::Rule))
        .filter(is_named)
        .collect();
    if rules.is_empty() { None } else { Some(Draft::map([("names", Draft::words(rules))])) }
}

pub fn decision(event: Event, outcome: &HookOutcome) -> Vec<(&'static str, Draft)> {
    let mut keys = vec![("blocks", Draft::Flag(outcome.blocks))];
    // `blocks: false` alone would also hold for a guard that approves everything.
    if event == Event::PreToolUse {
        keys.push(("permission", Draft::text(outcome.permission.map_or("none", Permission::name))));
    }
    keys.extend(outcome.halts.then_some(("halts", Draft::Flag(true))));
    keys.extend(
        outcome.updated_input.as_ref().and_then(json).map(|input| ("updated_input", input)),
    );
    let mut lines = outcome.reasons.iter().flat_map(|reason| reason.lines());
    if let Some(first) = lines.find(|line| !line.trim().is_empty()) {
        keys.push(("names", Draft::words([first])));
    }
    let names = |phrase| ("context", Draft::map([("names", Draft::words([phrase]))]).inline());
    keys.extend(lasting_phrase(&outcome.context).map(names));
    keys
}

/// The first words of `texts` that have no number in them: a date or a count differs between runs.
fn lasting_phrase(texts: &[String]) -> Option<&str> {
    const LONGEST: usize = 80;
    let pieces =
        texts.iter().flat_map(|text| text.split(|c: char| c == '\n' || c.is_ascii_digit()));
    let phrase = pieces
        .map(str::trim)
        .find(|piece| piece.chars().filter(|c| c.is_alphabetic()).count() > 1)?;
    Some(phrase[..phrase.floor_char_boundary(LONGEST)].trim_end())
}

fn unread(seen: &Observation) -> Option<(&'static str, Draft)> {
    matches!(Reads.judge(seen), Err(Mismatch::Broken(_))).then_some(("reads", Draft::Flag(false)))
}

/// `None` if it holds a null, or a number that is no count.
fn json(value: &Value) -> Option<Draft> {
    Some(match value {
        Value::Null => return None,
        Value::Bool(flag) => Draft::Flag(*flag),
        Value::Number(number) => Draft::Number(number.as_u64()?.try_into().ok()?),
        Value::String(text) => Draft::text(text),
        Value::Array(items) => Draft::List(items.iter().map(json).collect::<Option<_>>()?),
        Value::Object(entries) => Draft::Map(
            entries
                .iter()
                .map(|(key, value)| Some((key.clone(), json(value)?)))
                .collect::<Option<_>>()?,
        ),
    })
}
