//! Entries of `absent` that held only because they could not have matched.

use std::collections::HashMap;
use std::path::Path;

use crate::base::yaml::decode_lossy;
use crate::checks::{Block, Claim, Doubt, DoubtKind};
use crate::gate::profile::{Call, Check};
use crate::gate::{Field, FieldValue, Finding, Findings};
use crate::workspace::{Executor, RelPath};

/// Past this many pairs of an entry and a finding, near misses are not looked for.
const MOST_PAIRS: usize = 1_000_000;

pub fn doubts(
    block: &Block,
    call: &Call<Check>,
    findings: &Findings,
    executor: &Executor<'_>,
) -> Vec<Doubt> {
    let denied: Vec<_> = block
        .claims()
        .filter_map(|claim| if let Claim::Absent(wanted) = claim { Some(wanted) } else { None })
        .collect();
    let mut line_counts = HashMap::new();
    let out_of_reach =
        denied.iter().find_map(|wanted| out_of_reach(wanted, call, executor, &mut line_counts));
    let pairs =
        denied.iter().flat_map(|wanted| findings.list.iter().map(move |finding| (wanted, finding)));
    let near = pairs.take(MOST_PAIRS).find_map(|(wanted, finding)| near_miss(wanted, finding));
    out_of_reach.into_iter().chain(near).collect()
}

fn out_of_reach(
    wanted: &Finding,
    call: &Call<Check>,
    executor: &Executor<'_>,
    line_counts: &mut HashMap<RelPath, usize>,
) -> Option<Doubt> {
    let named = wanted.text(Field::File);
    let file = named.map_or(Some(call.path.clone()), |file| {
        RelPath::parse(file).ok().filter(|_| !file.starts_with('<'))
    })?;
    let place = file.under(executor.layout().project());
    let never =
        |why: String| Some(DoubtKind::NeverMatches.because(format!("`absent` names {why}")));
    if named.is_some() && !place.exists() {
        return Some(
            DoubtKind::NoSuchFile
                .because(format!("`absent` names `{file}`, which the project does not have")),
        );
    } else if named.is_some() && place.is_dir() {
        return never(format!("the folder `{file}`, and a finding is in a file"));
    }
    let is_given =
        |path: &str| file.as_path().starts_with(Path::new(path.trim_start_matches("./")));
    if !file.as_path().starts_with(call.path.as_path())
        && !call.launch.args.iter().any(|arg| arg == "." || (!arg.is_empty() && is_given(arg)))
    {
        return never(format!("`{file}`, and the check is of `{}`", call.path));
    }
    let line = wanted.number(Field::Line).filter(|_| place.is_file())?;
    let count = || {
        std::fs::read(&place)
            .map_or(usize::MAX, |bytes| decode_lossy(&bytes).split(['\n', '\r']).count())
    };
    if line > *line_counts.entry(file.clone()).or_insert_with(count) {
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
