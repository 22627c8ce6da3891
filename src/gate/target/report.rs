//! Gets a check's report out of what the gate printed or wrote.

use serde_json::Value;

use super::{document, record};
use crate::base::diagnostic::{count, quoted};
use crate::base::yaml::decode_lossy;
use crate::gate::profile::{Query, Report, ReportSource, Syntax};
use crate::gate::{Fault, Findings, Oddity, Tally, Unreadable};
use crate::workspace::{Executor, FileError, Ran, RelPath, Stream};

/// A report that an earlier run left, or that the fixture holds, must not be taken for a new one.
pub fn remove_stale(executor: &Executor<'_>, report: &Report) -> Result<(), FileError> {
    match &report.source {
        ReportSource::File(path) => remove(executor, path),
        ReportSource::Stream(_) => Ok(()),
    }
}

fn remove(executor: &Executor<'_>, path: &RelPath) -> Result<(), FileError> {
    match executor.workspace().delete(executor.layout().project(), path) {
        Err(FileError::Missing(_)) => Ok(()),
        other => other,
    }
}

pub fn read(
    executor: &Executor<'_>,
    ran: &Ran,
    report: &Report,
    oddities: &mut Vec<Oddity>,
) -> Result<Value, Fault> {
    let text = match &report.source {
        ReportSource::Stream(stream) => {
            oddities.extend(on_other_stream(ran, report, *stream));
            decode_lossy(ran.output.stream(*stream))
        }
        ReportSource::File(path) => {
            let read = executor.workspace().read(executor.layout().project(), path);
            let bytes = read.map_err(|error| {
                Unreadable::new(&path.span, format!("the tool wrote no report: {error}"))
            })?;
            remove(executor, path)?;
            decode_lossy(&executor.layout().redact(bytes)).into_owned().into()
        }
    };
    Ok(document::parse(&report.reader, section(report, &text, oddities)?, oddities)?)
}

/// The part of `text` that is the report. A finding outside it would be lost.
fn section<'t>(
    report: &Report,
    text: &'t str,
    oddities: &mut Vec<Oddity>,
) -> Result<&'t str, Unreadable> {
    let Some(section) = &report.section else { return Ok(text) };
    let mut sections = section.captures_iter(text).map(|found| {
        found.get(section.captures_len().min(2) - 1).map_or(0..0, |part| part.range())
    });
    let range = sections
        .next()
        .ok_or_else(|| Unreadable::new(&section.span, "the output has no such section"))?;
    if sections.any(|other| !text[other].trim().is_empty()) {
        return Err(Unreadable::new(
            &section.span,
            "the output has a second such section, which would be lost",
        ));
    }
    if let Syntax::Regex(regex) = &report.reader.syntax.value {
        let outside = [&text[..range.start], &text[range.end..]]
            .map(|part| document::relevant(&report.reader, part));
        let lost =
            outside.iter().find_map(|part| regex.find_iter(part).find(|found| !found.is_empty()));
        oddities.extend(lost.map(|found| Oddity::FindingOutsideSection(quoted(found.as_str()))));
    }
    Ok(&text[range])
}

/// Looks for what would be a finding on the stream that the profile does not read.
fn on_other_stream(ran: &Ran, report: &Report, read: Stream) -> Option<Oddity> {
    let other = if read == Stream::Stdout { Stream::Stderr } else { Stream::Stdout };
    let text = decode_lossy(ran.output.stream(other));
    let text = document::relevant(&report.reader, &text);
    let in_json = |text: &str| {
        let document = document::parse(&report.reader, text, &mut Vec::new()).ok()?;
        let records = record::records(&report.reader.records, &document).ok()?;
        // Any line of JSON, such as a tool's log, is a record of a `jsonl` report.
        let is_finding = |record: &&record::Record<'_>| {
            report
                .fields
                .values()
                .all(|field| !matches!(record.select(field), record::Selected::Nothing))
        };
        records.iter().find(is_finding).map(record::Record::sample)
    };
    let found = match &report.reader.syntax.value {
        _ if text.trim().is_empty() => None,
        Syntax::Regex(regex) => regex
            .find_iter(&text)
            .find(|found| !found.is_empty())
            .map(|found| quoted(found.as_str())),
        Syntax::Json | Syntax::JsonLines => {
            in_json(&text).or_else(|| text.lines().find_map(in_json))
        }
    }?;
    Some(Oddity::FindingOn(other, found))
}

/// The failing and the reporting count that the report states, which must agree with its list.
pub fn stated_counts(
    report: &Report,
    findings: &Findings,
) -> Result<Option<(usize, usize)>, Unreadable> {
    let Some((failing_query, reporting_query)) = &report.counts else { return Ok(None) };
    let read = |query: &Query| {
        let number = query.select(&findings.document).first().and_then(|value| value.as_u64());
        number.map(|number| number as usize).ok_or_else(|| {
            Unreadable::new(&query.span, format!("the report has no count at `{}`", query.text))
        })
    };
    let (failing, reporting) = (read(failing_query)?, read(reporting_query)?);
    let listed_failing = findings.count(Tally::Failing);
    if failing.saturating_add(reporting) != findings.list.len()
        || (report.tells_failing_apart() && failing != listed_failing)
    {
        let listed = count(findings.list.len(), "finding");
        let message = format!(
            "the report counts {failing} failing and {reporting} reporting, but lists {listed}, {listed_failing} of them failing"
        );
        return Err(Unreadable::new(&failing_query.span, message));
    }
    Ok(Some((failing, reporting)))
}
