//! Entries of `absent` that held only because they could not have matched.

use std::collections::HashMap;
use std::path::Path;

use crate::checks::{Block, Doubt, DoubtKind};
use crate::gate::profile::{Check, GateCall};
use crate::gate::{Field, FieldValue, Finding, Findings};
use crate::workspace::RelPath;

/// Past this many pairs of an entry and a finding, near misses are not looked for.
const MOST_PAIRS: usize = 1_000_000;

/// What the project has at a path.
#[derive(Clone, Copy, PartialEq)]
pub enum Found {
    Nothing,
    Folder,
    File { lines: Option<usize> },
}

pub fn doubts(
    block: &Block,
    call: &GateCall<Check>,
    findings: &Findings,
    look_at: impl Fn(&RelPath) -> Found,
) -> Vec<Doubt> {
    let mut known = HashMap::new();
    let mut look_at = |file: &RelPath| *known.entry(file.clone()).or_insert_with_key(&look_at);
    let out_of_reach = block.denied().find_map(|wanted| out_of_reach(wanted, call, &mut look_at));
    let pairs = block
        .denied()
        .flat_map(|wanted| findings.list.iter().map(move |finding| (wanted, finding)));
    let near = pairs.take(MOST_PAIRS).find_map(|(wanted, finding)| near_miss(wanted, finding));
    out_of_reach.into_iter().chain(near).collect()
}

fn out_of_reach(
    wanted: &Finding,
    call: &GateCall<Check>,
    mut look_at: impl FnMut(&RelPath) -> Found,
) -> Option<Doubt> {
    let named = wanted.text(Field::File);
    let file = named.map_or(Some(call.path.clone()), |file| {
        RelPath::parse(file).ok().filter(|_| !file.starts_with('<'))
    })?;

    let never =
        |why: String| Some(DoubtKind::NeverMatches.because(format!("`absent` names {why}")));
    if named.is_some() && look_at(&file) == Found::Nothing {
        return Some(
            DoubtKind::NoSuchFile
                .because(format!("`absent` names `{file}`, which the project does not have")),
        );
    } else if named.is_some() && look_at(&file) == Found::Folder {
        return never(format!("the folder `{file}`, and a finding is in a file"));
    }
    let is_given =
        |path: &str| file.as_path().starts_with(Path::new(path.trim_start_matches("./")));
    if !file.as_path().starts_with(call.path.as_path())
        && !call.launch.args.iter().any(|arg| arg == "." || (!arg.is_empty() && is_given(arg)))
    {
        return never(format!("`{file}`, and the check is of `{}`", call.path));
    }
    let line = wanted.number(Field::Line)?;
    if matches!(look_at(&file), Found::File { lines: Some(lines) } if line > lines) {
        never(format!("line {line}, past the end of `{file}`"))
    } else {
        None
    }
}

/// A finding that differs from the entry only where the gate left a field out, cut it short or spelt it otherwise.
fn near_miss(wanted: &Finding, finding: &Finding) -> Option<Doubt> {
    let is_unclear = |field: Field| match (field, finding.0.get(&field), wanted.0.get(&field)?) {
        (Field::Quote, None, _) => Some("has no quote"),
        (Field::Quote, Some(FieldValue::Text(own)), FieldValue::Text(whole)) => {
            let part = own.trim_matches('…').trim_start_matches("...").trim_end_matches("...");
            (part.len() < own.len() && !part.is_empty() && whole.contains(part))
                .then_some("has its quote cut short")
        }
        (Field::Severity, Some(FieldValue::Text(own)), FieldValue::Text(word)) => {
            own.eq_ignore_ascii_case(word).then_some("spells its severity otherwise")
        }
        _ => None,
    };
    let why = finding.differences(wanted).map(is_unclear).collect::<Option<Vec<_>>>()?.pop()?;
    Some(DoubtKind::NeverMatches.because(format!("`absent` cannot match {finding}, which {why}")))
}
