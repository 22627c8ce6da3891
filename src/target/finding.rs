//! Makes a finding of one record.

use percent_encoding::percent_decode_str;

use super::position::Sources;
use super::record::{Record, Selected, convert};
use crate::machine::{Layout, RelPath};
use crate::outcome::{Field, FieldValue, Finding, Unreadable};
use crate::plan::profile::Report;
use crate::spec::reading::Unit;

pub struct FindingReader<'a> {
    pub report: &'a Report,
    pub layout: &'a Layout,
    pub sources: Sources<'a>,
    /// The path that was checked, for findings that do not name their file.
    pub path: &'a RelPath,
    /// The fields whose mapping has led nowhere in every record so far.
    pub unmapped: Vec<Field>,
    /// Whether the tool has given a line with a column of 0.
    pub has_column_zero: bool,
}

impl FindingReader<'_> {
    pub fn read(&mut self, record: Record<'_>) -> Result<Finding, Unreadable> {
        let mut finding = Finding::default();
        for (&field, mapping) in &self.report.fields {
            let selected = record.select(mapping);
            if !matches!(selected, Selected::Nothing) {
                self.unmapped.retain(|unmapped| *unmapped != field);
            }
            let value = match selected {
                Selected::Value(value) => convert(&value, field.kind(), field.name(), mapping)?,
                // JSON encoders often leave a false boolean out.
                _ if matches!(field, Field::Fails | Field::Suggested) => FieldValue::Flag(false),
                _ => continue,
            };
            finding.0.insert(field, self.clean(field, value));
        }
        if !self.report.fields.contains_key(&Field::Fails) {
            let severity = finding.text(Field::Severity).unwrap_or_default();
            let fails = self
                .report
                .fails_on
                .as_ref()
                .is_none_or(|failing| failing.iter().any(|one| one == severity));
            finding.0.insert(Field::Fails, FieldValue::Flag(fails));
        }
        self.has_column_zero |=
            finding.number(Field::Column) == Some(0) && finding.number(Field::Line) > Some(0);
        let mut positions = self.report.positions;
        if self.report.is_sarif
            && record.parent.is_some_and(|(run, _)| run["columnKind"] == "utf16CodeUnits")
        {
            positions.unit.get_or_insert(Unit::Utf16);
        }
        let file = finding
            .text(Field::File)
            .map_or(Some(self.path.clone()), |file| RelPath::parse(file).ok());
        self.sources.place(&mut finding, file, positions);
        Ok(finding)
    }

    fn clean(&self, field: Field, value: FieldValue) -> FieldValue {
        let FieldValue::Text(text) = value else { return value };
        FieldValue::Text(match field {
            Field::File => self.clean_path(&text),
            // As in a quote that is cut from the source, a line end is a line feed.
            Field::Quote if text.contains('\r') => text.replace("\r\n", "\n"),
            // JSON may have escaped the path, so that it was not recognised in the raw output.
            _ if text.contains('/') => self.layout.redact_text(&text),
            _ => text,
        })
    }

    /// A path from the project's root, or from HOME with `~/`, however the tool spelt it.
    fn clean_path(&self, text: &str) -> String {
        let uri = text.strip_prefix("file://").or(self.report.is_sarif.then_some(text));
        let path = self.layout.redact_text(
            &uri.map_or(text.into(), |uri| percent_decode_str(uri).decode_utf8_lossy()),
        );
        if let Some(in_home) = path.strip_prefix("<HOME>/") {
            return format!("~/{in_home}");
        }
        let relative =
            path.strip_prefix("<WORKSPACE>").map_or(path.clone(), |rest| format!(".{rest}"));
        RelPath::parse(&relative).map_or(path, |clean| clean.to_string())
    }
}
