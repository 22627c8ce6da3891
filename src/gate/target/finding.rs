//! Turns one record of a report into a finding.

use percent_encoding::percent_decode_str;

use super::position::Sources;
use super::record::{Record, Selected, convert};
use crate::gate::profile::{Check, GateCall, Report};
use crate::gate::spec::reading::Unit;
use crate::gate::{Field, FieldValue, Finding, Oddity, Unreadable};
use crate::workspace::{Executor, Layout, RelPath};

pub struct FindingReader<'a> {
    report: &'a Report,
    layout: &'a Layout,
    sources: Sources<'a>,
    /// The file of a finding that names none.
    path: &'a RelPath,
    reads_stdin: bool,
    /// The fields for which no record so far had anything.
    unmapped: Vec<Field>,
    has_column_zero: bool,
    pub has_unknown_unit: bool,
    /// A severity that would fail, were it not for its letter case.
    near_severity: Option<String>,
}

impl<'a> FindingReader<'a> {
    pub fn new(call: &'a GateCall<Check>, executor: &'a Executor<'_>) -> Self {
        let (report, path) = (&call.of.report, &call.path);
        Self {
            reads_stdin: call.of.reads_stdin,
            report,
            layout: executor.layout(),
            sources: Sources::new(executor.workspace()),
            path,
            unmapped: report.fields.keys().copied().collect(),
            has_column_zero: false,
            has_unknown_unit: false,
            near_severity: None,
        }
    }

    pub fn read(&mut self, record: Record<'_>) -> Result<Finding, Unreadable> {
        let mut finding = Finding::default();
        for (&field, mapping) in &self.report.fields {
            let selected = record.select(mapping);
            if !matches!(selected, Selected::Nothing) {
                self.unmapped.retain(|unmapped| *unmapped != field);
            }
            let value = match selected {
                Selected::Value(value) => convert(&value, field.kind(), field.name(), mapping)?,
                _ if matches!(field, Field::Fails | Field::Suggested) => FieldValue::Flag(false),
                _ => continue,
            };
            finding.0.insert(field, self.clean(field, value));
        }
        if !self.report.fields.contains_key(&Field::Fails) {
            let fails = self.fails(finding.text(Field::Severity).unwrap_or_default());
            finding.0.insert(Field::Fails, FieldValue::Flag(fails));
        }
        self.has_column_zero |=
            finding.number(Field::Column) == Some(0) && finding.number(Field::Line) > Some(0);
        let mut positions = self.report.positions;
        positions.unit = finding
            .text(Field::Rule)
            .and_then(|rule| self.report.rule_units.get(rule).copied())
            .or(positions.unit);
        if self.report.is_sarif
            && record.parent.is_some_and(|(run, _)| run["columnKind"] == "utf16CodeUnits")
        {
            positions.unit.get_or_insert(Unit::Utf16);
        }
        let file = finding
            .text(Field::File)
            .map_or(Some(self.path.clone()), |file| RelPath::parse(file).ok());
        let cell = self.report.cell.as_ref().and_then(|cell| record.text(cell)?.parse().ok());
        let is_unit_unsaid = self.report.is_sarif
            && positions.unit.is_none()
            && record.parent.is_some_and(|(run, _)| run["columnKind"].is_null());
        let does_unit_matter = self.sources.place(&mut finding, file, cell, positions);
        // A quote may have been cut from the file, which nothing has masked.
        if let Some(FieldValue::Text(quote)) = finding.0.get_mut(&Field::Quote) {
            self.layout.secrets.mask_excerpt(quote);
        }
        self.has_unknown_unit |= is_unit_unsaid && does_unit_matter;
        Ok(finding)
    }

    /// The fields that no record had, with `sample` to show what a record is like.
    pub fn unmapped(&self, sample: Record<'_>) -> Vec<(Field, Unreadable)> {
        let explain = |field: &Field| {
            let message = format!(
                "the mapping of `{field}` selects nothing in any finding, such as {}",
                sample.sample()
            );
            (*field, Unreadable::new(&self.report.fields[field].span, message))
        };
        self.unmapped.iter().map(explain).collect()
    }

    pub fn oddities(&self) -> impl Iterator<Item = Oddity> {
        let is_unexplained =
            self.has_column_zero && self.report.positions.columns_from_zero.is_none();
        let column = self.report.fields.get(&Field::Column).filter(|_| is_unexplained);
        let column = column.map(|column| Oddity::ColumnZero(column.span.clone()));
        column.into_iter().chain(self.near_severity.clone().map(Oddity::NearSeverity))
    }

    fn fails(&mut self, severity: &str) -> bool {
        let Some(failing) = &self.report.fails_on else { return true };
        let fails = failing.iter().any(|one| one == severity);
        if !fails && failing.iter().any(|one| one.trim().eq_ignore_ascii_case(severity.trim())) {
            self.near_severity = Some(severity.to_owned());
        }
        fails
    }

    fn clean(&self, field: Field, value: FieldValue) -> FieldValue {
        let FieldValue::Text(text) = value else { return value };
        FieldValue::Text(match field {
            // Tools have all sorts of names for standard input.
            Field::File
                if self.reads_stdin
                    && !self.layout.project().join(self.layout.expand(&text)).is_file() =>
            {
                self.path.to_string()
            }
            Field::File => project_path(&text, self.report.is_sarif, self.layout),
            Field::Quote | Field::Replacement if text.contains('\r') => text.replace("\r\n", "\n"),
            _ if text.contains('/') => self.layout.redact_text(&text),
            _ => text,
        })
    }
}

/// A path or a URI as a case would write it: from the project's root, or from `~`.
pub fn project_path(text: &str, is_uri: bool, layout: &Layout) -> String {
    let schemes = ["file://localhost", "file://"].into_iter().chain(is_uri.then_some("file:"));
    let uri =
        schemes.filter_map(|scheme| text.strip_prefix(scheme)).chain(is_uri.then_some(text)).next();
    let path = layout
        .redact_text(&uri.map_or(text.into(), |uri| percent_decode_str(uri).decode_utf8_lossy()));
    if let Some(in_home) = path.strip_prefix("<HOME>/") {
        return format!("~/{in_home}");
    }
    let relative = path.strip_prefix("<WORKSPACE>").map_or(path.clone(), |rest| format!(".{rest}"));
    RelPath::parse(&relative).map_or(path, |clean| clean.to_string())
}
