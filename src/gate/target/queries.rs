//! The commands that ask a target something: its context, its log, an id, its version.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use regex::regex;
use semver::Version;

use super::record::{Record, Selected, convert};
use super::{Tolerance, accepted, document, record, succeed};
use crate::base::diagnostic::{clip, quoted};
use crate::base::yaml::decode_lossy;
use crate::gate::profile::{BoundStep, Context, Fold, GateCall, Listing, Log, Lookup, Mapping};
use crate::gate::{Fault, FieldKind, FieldValue, Oddity, Unreadable};
use crate::workspace::{Executor, Launch, RelPath, Stream};

/// The names of one rule. The first is its id.
pub type RuleNames = Vec<String>;

/// The context's text, and its rules if the profile reads it as a list.
pub fn context(
    executor: &Executor<'_>,
    call: &GateCall<Context>,
    tolerance: Tolerance,
    oddities: &mut Vec<Oddity>,
) -> Result<(String, Option<Vec<RuleNames>>), Fault> {
    let (_, ran) = accepted(executor, &call.launch, &call.of.exits, tolerance)?;
    let text = decode_lossy(&ran.output.stdout).into_owned();
    let list = call.of.list.as_ref();
    match list.map_or(text.as_str().into(), |list| document::relevant(&list.reader, &text)).trim() {
        "" if call.of.allow_empty => Ok((text, list.map(|_| Vec::new()))),
        "" => Err(Fault::EmptyContext),
        _ => {
            let rules = list.map(|list| rules(list, &text, oddities)).transpose()?;
            Ok((text, rules))
        }
    }
}

/// The names of each rule that a `rules` command lists for `path`.
pub fn all_rules(
    executor: &Executor<'_>,
    listing: &Arc<Context>,
    path: &Path,
) -> Result<Vec<RuleNames>, Fault> {
    let launch = listing.command.launch(&[("path", &[path.to_string_lossy().into_owned()])]);
    let call =
        GateCall { of: Arc::clone(listing), path: RelPath::default(), launch, has_own_args: false };
    let with_complaint = |fault| {
        let said = executor
            .take_log()
            .last()
            .map(|ran| ran.output.text(Stream::Stderr))
            .unwrap_or_default();
        match fault {
            Fault::Exit { .. } if !said.trim().is_empty() => {
                Fault::Unobserved(format!("{fault}: {}", clip(said.trim(), 500)))
            }
            other => other,
        }
    };
    let (_, rules) =
        context(executor, &call, Tolerance::default(), &mut Vec::new()).map_err(with_complaint)?;
    Ok(rules.unwrap_or_default())
}

fn rules(
    list: &Listing,
    mut text: &str,
    oddities: &mut Vec<Oddity>,
) -> Result<Vec<RuleNames>, Unreadable> {
    if let Some(section) = &list.section {
        let found = section
            .captures(text)
            .ok_or_else(|| Unreadable::new(&section.span, "the output has no such section"))?;
        text = found.get(1).unwrap_or(found.get_match()).as_str();
    }
    let document = document::parse(&list.reader, text, oddities)?;
    let names_of = |record: Record<'_>| match list
        .names
        .iter()
        .filter_map(|name| record.text(name))
        .collect::<Vec<_>>()
    {
        names if names.is_empty() => Err(selects_nothing(&list.names[0], record)),
        names => Ok(names),
    };
    record::records(&list.reader.records, &document)?.into_iter().map(names_of).collect()
}

/// Each of the log's values, with `None` for one that needs a record when there is none.
pub fn log(
    executor: &Executor<'_>,
    log: &Log,
    oddities: &mut Vec<Oddity>,
) -> Result<BTreeMap<String, Option<usize>>, Fault> {
    let document = document::parse(
        &log.reader,
        &decode_lossy(&succeed(executor, &log.launch)?.output.stdout),
        oddities,
    )?;
    let records = record::records(&log.reader.records, &document)?;
    let mut values = BTreeMap::new();
    for (name, (fold, mapping)) in &log.values {
        let number = |record: &Record<'_>| match record.select(mapping) {
            Selected::Value(value) => convert(&value, FieldKind::Number, name, mapping)
                .map(|value| if let FieldValue::Number(number) = value { number } else { 0 }),
            Selected::Null | Selected::Nothing => Err(selects_nothing(mapping, *record)),
        };
        let value = match fold {
            Fold::First => records.first().map(number).transpose()?,
            Fold::Last => records.last().map(number).transpose()?,
            Fold::Sum => Some(records.iter().try_fold(0_usize, |sum, record| {
                number(record).map(|one| sum.saturating_add(one))
            })?),
        };
        values.insert(name.clone(), value);
    }
    Ok(values)
}

pub fn named_step(executor: &Executor<'_>, step: &BoundStep) -> Result<(), Fault> {
    let found =
        step.step.lookup.as_ref().map(|lookup| look_up(executor, lookup, step)).transpose()?;
    succeed(executor, &step.launch(found)).map(drop)
}

fn look_up(executor: &Executor<'_>, lookup: &Lookup, step: &BoundStep) -> Result<String, Fault> {
    let ran = succeed(executor, &Launch { env: step.env.clone(), ..lookup.launch.clone() })?;
    let document =
        document::parse(&lookup.reader, &decode_lossy(&ran.output.stdout), &mut Vec::new())?;
    let records = record::records(&lookup.reader.records, &document)?;
    let Some(record) =
        records.iter().find(|record| record.text(&lookup.key).as_ref() == Some(&step.value))
    else {
        let seen = records
            .iter()
            .filter_map(|record| record.text(&lookup.key))
            .take(20)
            .map(|key| clip(&key, 200).into_owned());
        return Err(Fault::NoMatch { wanted: step.value.clone(), seen: seen.collect() });
    };
    Ok(record
        .text(&lookup.found)
        .filter(|found| !found.is_empty())
        .ok_or_else(|| selects_nothing(&lookup.found, *record))?)
}

fn selects_nothing(mapping: &Mapping, record: Record<'_>) -> Unreadable {
    Unreadable::new(&mapping.span, format!("a mapping selects nothing in {}", record.sample()))
}

#[derive(Debug)]
pub struct TargetVersion {
    pub printed: String,
    pub number: Version,
}

/// The first dotted number that the version command prints.
pub fn version(executor: &Executor<'_>, launch: &Launch) -> Result<TargetVersion, Fault> {
    let dotted = regex!(r"([0-9]+)\.([0-9]+)(?:\.([0-9]+))?");
    let output = &succeed(executor, launch)?.output;
    let text = output.text(Stream::Stdout) + &output.text(Stream::Stderr);
    let found = dotted
        .captures(&text)
        .ok_or_else(|| Fault::NoVersion(format!("it printed {}", quoted(&text))))?;
    let [major, minor, patch] = [1, 2, 3]
        .map(|group| found.get(group).and_then(|digits| digits.as_str().parse().ok()).unwrap_or(0));
    Ok(TargetVersion { printed: found[0].to_owned(), number: Version::new(major, minor, patch) })
}
