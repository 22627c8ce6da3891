//! The edits that findings offer, and what they make of a file.

use std::collections::HashMap;
use std::ops::Range;

use indexmap::IndexMap;

use super::Checked;
use super::line::width;
use super::record::{self, Record, Selected};
use crate::gate::profile::{Check, EditMapping, GateCall, Mapping};
use crate::gate::{Fault, Field, FieldValue, Finding, Unreadable};
use crate::workspace::{Executor, RelPath};

const BOM: char = '\u{feff}';

struct Edit {
    /// In bytes.
    range: Range<usize>,
    text: String,
}

/// A file's text, in which a tool's offsets can be found.
struct Editable<'a> {
    text: String,
    mapping: &'a EditMapping,
    /// For each character, and for the end: its offset as the tool counts, and in bytes.
    offsets: Vec<(i64, usize)>,
}

impl<'a> Editable<'a> {
    fn read(
        executor: &Executor<'_>,
        path: &RelPath,
        mapping: &'a EditMapping,
    ) -> Result<Self, Fault> {
        let bytes = executor.workspace().read(executor.layout().project(), path)?;
        let text = String::from_utf8(bytes).map_err(|_| {
            Fault::Unobserved(format!(
                "`{path}` is not UTF-8, so a finding's edit cannot be applied to it"
            ))
        })?;
        Ok(Self::new(text, mapping))
    }

    fn new(text: String, mapping: &'a EditMapping) -> Self {
        let width = |c| width(c, mapping.unit) as i64;
        // A tool that does not count a byte order mark finds it before its first offset.
        let mut offset = if text.starts_with(BOM) && !mapping.counts_bom { -width(BOM) } else { 0 };
        let mut offsets = Vec::new();
        for (at, c) in text.char_indices() {
            offsets.push((offset, at));
            offset += width(c);
        }
        offsets.push((offset, text.len()));
        Self { text, mapping, offsets }
    }

    fn edit_of(&self, record: Record<'_>) -> Result<Option<Edit>, Unreadable> {
        let Selected::Value(_) = record.select(&self.mapping.start) else { return Ok(None) };
        let unusable = |mapping: &Mapping| {
            Unreadable::new(
                &mapping.span,
                format!("an edit is not at a place in the file: {}", record.sample()),
            )
        };
        let place = |mapping: &Mapping| {
            let offset: i64 = record.text(mapping)?.parse().ok()?;
            let (first, last) = (self.offsets.first()?.0, self.offsets.last()?.0);
            let at = self.offsets.binary_search_by_key(&offset.clamp(first, last), |(own, _)| *own);
            Some(self.offsets[at.ok()?].1)
        };
        let EditMapping { start, end, text, .. } = self.mapping;
        let start = place(start).ok_or_else(|| unusable(start))?;
        let end = place(end).filter(|end| *end >= start).ok_or_else(|| unusable(end))?;
        Ok(record.text(text).map(|text| Edit { range: start..end, text }))
    }

    /// An edit that overlaps or touches an earlier one waits for the next round.
    fn edited(&self, mut edits: Vec<Edit>) -> String {
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let (mut text, mut done) = (String::new(), None);
        for edit in edits {
            if done.is_none_or(|done| done < edit.range.start) {
                text += &self.text[done.unwrap_or(0)..edit.range.start];
                text += &edit.text;
                done = Some(edit.range.end);
            }
        }
        text + &self.text[done.unwrap_or(0)..]
    }
}

/// Applies one round of the findings' own edits to the checked file. Returns whether that changed it.
pub fn apply_edits(
    executor: &Executor<'_>,
    call: &GateCall<Check>,
    checked: &Checked,
) -> Result<bool, Fault> {
    let Some(mapping) = &call.of.report.edit else { return Ok(false) };
    let (file, mut edits) = (Editable::read(executor, &call.path, mapping)?, Vec::new());
    let records = record::select(&call.of.report.reader.records.query, &checked.findings.document);
    for (record, finding) in records.into_iter().zip(&checked.findings.list) {
        if file_of(finding, call).as_ref() == Some(&call.path) {
            edits.extend(file.edit_of(record)?);
        }
    }
    let text = file.edited(edits);
    if text != file.text {
        executor.workspace().write(executor.layout().project(), &call.path, text.as_bytes())?;
    }
    Ok(text != file.text)
}

/// What a file holds once a suggestion is taken.
pub struct Suggested {
    pub rule: Option<String>,
    pub path: RelPath,
    pub text: String,
}

/// Each such text once.
pub fn suggested_texts(
    executor: &Executor<'_>,
    call: &GateCall<Check>,
    checked: &Checked,
) -> Result<Vec<Suggested>, Fault> {
    let mut all = IndexMap::new();
    for (finding, offers) in checked.findings.list.iter().zip(suggestions(executor, call, checked)?)
    {
        for text in offers.iter().filter_map(|offer| offer.text(Field::AFTER)) {
            let (rule, path) = (
                finding.text(Field::Rule).map(str::to_owned),
                file_of(finding, call).unwrap_or_default(),
            );
            all.entry(text.to_owned()).or_insert((rule, path));
        }
    }
    Ok(all.into_iter().map(|(text, (rule, path))| Suggested { rule, path, text }).collect())
}

/// Gives each finding its suggestions.
pub fn add_suggestions(
    executor: &Executor<'_>,
    call: &GateCall<Check>,
    checked: &mut Checked,
) -> Result<(), Fault> {
    let all = suggestions(executor, call, checked)?;
    for (finding, own) in checked.findings.list.iter_mut().zip(all) {
        finding.0.insert(Field::SUGGESTIONS, FieldValue::Suggestions(own.into()));
    }
    Ok(())
}

/// Those of each finding.
fn suggestions(
    executor: &Executor<'_>,
    call: &GateCall<Check>,
    checked: &Checked,
) -> Result<Vec<Vec<Finding>>, Fault> {
    let (report, findings) = (&call.of.report, &checked.findings);
    let Some((mapping, offered)) = report.edit.as_ref().zip(report.suggestions.as_ref()) else {
        return Ok(Vec::new());
    };
    let records = record::select(&report.reader.records.query, &findings.document);
    let (mut files, mut all) = (HashMap::new(), Vec::new());
    for (record, finding) in records.into_iter().zip(&findings.list) {
        let (path, mut own) = (file_of(finding, call).unwrap_or_default(), Vec::new());
        for record in record::select(&offered.records, record.value) {
            if !files.contains_key(&path) {
                files.insert(path.clone(), Editable::read(executor, &path, mapping)?);
            }
            let after = files[&path].edit_of(record)?.map(|edit| files[&path].edited(vec![edit]));
            let after = after.map(|text| executor.layout().redact_text(&text));
            let texts =
                offered.fields.iter().map(|(field, mapping)| (*field, record.text(mapping)));
            let fields = texts
                .chain([(Field::AFTER, after)])
                .filter_map(|(field, text)| Some((field, FieldValue::Text(text?))));
            own.push(Finding(fields.collect()));
        }
        all.push(own);
    }
    Ok(all)
}

fn file_of(finding: &Finding, call: &GateCall<Check>) -> Option<RelPath> {
    finding.text(Field::File).map_or(Some(call.path.clone()), |file| RelPath::parse(file).ok())
}
