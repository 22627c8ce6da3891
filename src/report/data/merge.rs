//! Puts the reports of a run's shards together again.

use std::collections::BTreeMap;

use super::Report;
use crate::base::diagnostic::{Diagnostic, count};

/// One report of all the named ones, provided that no shard is missing and nothing is there twice.
pub fn merge(reports: Vec<(String, Report)>) -> Result<Report, Diagnostic> {
    let mut runs: BTreeMap<(&str, u32), BTreeMap<u32, &str>> = BTreeMap::new();
    for (file, shard) in
        reports.iter().filter_map(|(file, report)| Some((file, report.shard.as_ref()?)))
    {
        if let Some(other) =
            runs.entry((&shard.run, shard.total)).or_default().insert(shard.index, file)
        {
            return Err(Diagnostic::new(format!(
                "shard {}/{} is repeated, in {other} and {file}",
                shard.index, shard.total
            ))
            .help("name each report once"));
        }
    }
    for ((_, total), files) in runs {
        if let Some(missing) = (1..=total).find(|index| !files.contains_key(index)) {
            let beside = files.into_values().collect::<Vec<_>>().join(", ");
            return Err(Diagnostic::new(format!(
                "shard {missing}/{total} is missing beside {beside}"
            ))
            .help("every shard must have run on the same cases and targets, with the same flags"));
        }
    }
    let parts = || reports.iter().map(|(_, report)| report);
    let is_green = parts().all(|part| {
        part.interrupted.is_none() && part.cases.iter().all(|case| !case.status.is_red())
    });
    let left_out = |(file, report): &(String, Report)| {
        Some((file.clone(), report.shard.as_ref()?.left_out)).filter(|(_, cases)| *cases > 0)
    };
    if let Some((file, cases)) = reports.iter().find_map(left_out).filter(|_| is_green) {
        let message = format!("{file} lacks {} of its shard", count(cases, "case"));
        return Err(Diagnostic::new(message).help("run the shard again, without --failed"));
    }
    let totals = Report {
        uncontained: parts().find_map(|part| part.uncontained.clone()),
        interrupted: parts().find_map(|part| part.interrupted),
        duration_ms: parts().fold(0, |sum, part| part.duration_ms.saturating_add(sum)),
        evals_left_out: parts().fold(0, |sum, part| part.evals_left_out.saturating_add(sum)),
        warnings: parts().flat_map(|part| part.warnings.clone()).collect(),
        doubts: parts().flat_map(|part| part.doubts.clone()).collect(),
        ..Report::default()
    };
    let Report { cases, summary, .. } =
        Report::of(reports.into_iter().flat_map(|(_, report)| report.cases).collect());
    match cases
        .array_windows()
        .find(|[a, b]| (&a.suite, a.label(), a.programs()) == (&b.suite, b.label(), b.programs()))
    {
        Some([case, _]) => Err(Diagnostic::new(format!(
            "the case {}/{} is repeated for the same target",
            case.suite, case.name
        ))
        .help("name each report once")),
        None if cases.is_empty() => Err(Diagnostic::new("the reports hold no case")),
        None => Ok(Report { cases, summary, ..totals }),
    }
}
