//! Runs a check and reads its report.

use std::path::Path;

use serde_json::Value;

use super::finding::FindingReader;
use super::position::Sources;
use super::{Tolerance, accepted, document, record, refuse_output};
use crate::diagnostic::count;
use crate::machine::{FileError, Machine, Ran, RelPath};
use crate::outcome::{Fault, Field, Findings, Tally, Unreadable};
use crate::plan::profile::{
    Call, Check, ErrorSign, ExitMeaning, Query, Report, ReportSource, Syntax,
};

use crate::yaml::decode_lossy;

pub struct Checked {
    pub exit: u8,
    pub findings: Findings,
    /// The fields whose mapping selects nothing in any finding, which may be a mistake in the profile.
    pub unmapped: Vec<(Field, Unreadable)>,
    /// A finding whose place holds no text, so that its quote is unknown.
    pub misplaced: Option<Unreadable>,
    /// A column of 0, where the profile does not say what that means.
    pub column_zero: Option<Unreadable>,
}

pub fn check(
    machine: &Machine<'_>,
    call: &Call<Check>,
    tolerance: Tolerance,
) -> Result<Checked, Fault> {
    let Check { exits, report, whole_project, .. } = &*call.of;
    if let ReportSource::File(path) = &report.source {
        // A report that is already there must not pass for this run's.
        remove_report(machine, path)?;
    }
    let (exit, ran) = accepted(machine, &call.launch, exits, tolerance)?;
    let document = read_document(machine, &ran, report)?;
    let records = record::records(&report.reader.records, &document)?;
    let unmapped = report.fields.keys().copied().filter(|_| !records.is_empty()).collect();
    let mut reader = FindingReader {
        report,
        layout: machine.layout(),
        sources: Sources::new(machine.workspace()),
        path: &call.path,
        unmapped,
        has_column_zero: false,
    };
    let list = records.iter().map(|record| reader.read(*record)).collect::<Result<_, _>>()?;
    let unmapped = reader.unmapped.iter().map(|field| {
        let message = format!(
            "the mapping of `{field}` selects nothing in any finding, such as {}",
            records[0].sample()
        );
        (*field, Unreadable::new(&report.fields[field].span, message))
    });
    let unmapped = unmapped.collect();
    let is_unexplained = reader.has_column_zero && report.positions.columns_from_zero.is_none();
    let column_zero = report.fields.get(&Field::Column).filter(|_| is_unexplained).map(|column| {
        let message = "a finding's column is 0, which is read as no column; \
                       write `positions: {columns_from_zero: true}`, or `false` if that is right";
        Unreadable::new(&column.span, message)
    });

    let mut findings = Findings { list, stated: None, document };
    findings.stated = stated_counts(report, &findings)?;
    match exits.0.get(&exit).filter(|_| !tolerance.asserts_exit) {
        Some(ExitMeaning::Clean) if findings.count(Tally::Failing) > 0 => {
            return Err(Fault::Contradiction { exit, failing: true });
        }
        Some(ExitMeaning::Findings) if findings.list.is_empty() => {
            return Err(Fault::Contradiction { exit, failing: false });
        }
        Some(ExitMeaning::Ok) if exit != 0 && only_complained(&ran, report, &findings) => {
            return Err(Fault::NoReport(exit));
        }
        _ => {}
    }
    if *whole_project && !call.path.is_root() {
        findings.list.retain(|finding| {
            finding
                .text(Field::File)
                .is_none_or(|file| Path::new(file).starts_with(call.path.as_path()))
        });
        findings.stated = None;
    }
    Ok(Checked { exit, misplaced: misplaced(report, &findings), findings, unmapped, column_zero })
}

/// How a crash looks to a reader of lines, for which no output is also a clean report.
fn only_complained(ran: &Ran, report: &Report, findings: &Findings) -> bool {
    let reads_lines = !matches!(report.reader.syntax.value, Syntax::Json);
    reads_lines
        && findings.document.as_array().is_some_and(Vec::is_empty)
        && !ran.output.stderr.trim_ascii().is_empty()
}

fn misplaced(report: &Report, findings: &Findings) -> Option<Unreadable> {
    let finding = findings.list.iter().find(|finding| {
        let place = |line, column| finding.number(line).zip(finding.number(column));
        let range = place(Field::Line, Field::Column).zip(place(Field::EndLine, Field::EndColumn));
        finding.text(Field::Quote).is_none() && range.is_some_and(|(start, end)| start < end)
    })?;
    let message = format!(
        "the file has no text at the place of {finding}, so its quote is unknown; check the profile's `positions`"
    );
    Some(Unreadable::new(&report.fields.get(&Field::Column)?.span, message))
}

fn read_document(machine: &Machine<'_>, ran: &Ran, report: &Report) -> Result<Value, Fault> {
    for sign in &report.errors {
        if let ErrorSign::Output(pattern) = sign {
            refuse_output(ran, pattern)?;
        }
    }
    let text = match &report.source {
        ReportSource::Stream(stream) => decode_lossy(ran.output.stream(*stream)),
        ReportSource::File(path) => {
            let read = machine.workspace().read(machine.layout().project(), path);
            let bytes = read.map_err(|error| {
                Unreadable::new(&path.span, format!("the tool wrote no report: {error}"))
            })?;
            remove_report(machine, path)?;
            decode_lossy(&machine.layout().redact(bytes)).into_owned().into()
        }
    };
    let document = document::parse(&report.reader, &text)?;
    for sign in &report.errors {
        if let ErrorSign::Records(query, message) = sign
            && let Some(record) = record::select(query, &document).first()
        {
            return Err(Fault::DidNotRun(
                message
                    .as_ref()
                    .and_then(|message| record.text(message))
                    .unwrap_or_else(|| record.sample()),
            ));
        }
    }
    Ok(document)
}

fn remove_report(machine: &Machine<'_>, path: &RelPath) -> Result<(), FileError> {
    match machine.workspace().delete(machine.layout().project(), path) {
        Err(FileError::Missing(_)) => Ok(()),
        other => other,
    }
}

/// The report's own counts. If its findings belie them, one of the two is not what we take it for.
fn stated_counts(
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
