//! Brings a tool's lines and columns to one convention, and cuts the quote from the source.
//!
//! Lines and columns start at 1 and count characters. A byte order mark is not a character, and
//! `end_column` is the column after the last.

use std::collections::HashMap;

use encoding_rs::Encoding;
use serde_json::Value;

use super::line::{Line, width};
use crate::base::yaml::decode_lossy;
use crate::gate::spec::reading::{End, Positions, Unit};
use crate::gate::{Field, FieldValue, Finding};
use crate::workspace::{RelPath, Workspace};

/// The project's files, each read at most once.
pub struct Sources<'a> {
    workspace: &'a Workspace,
    /// Each file, or cell of a notebook, that has been asked for.
    files: HashMap<(RelPath, Option<usize>), Option<SourceFile>>,
}

impl<'a> Sources<'a> {
    pub fn new(workspace: &'a Workspace) -> Self {
        Self { workspace, files: HashMap::new() }
    }

    /// Returns whether its line has letters outside ASCII, so that the unit of its columns matters.
    pub fn place(
        &mut self,
        finding: &mut Finding,
        file: Option<RelPath>,
        cell: Option<usize>,
        positions: Positions,
    ) -> bool {
        let workspace = self.workspace;
        let source = file.filter(|_| finding.number(Field::Column).is_some()).and_then(|path| {
            let read = |(path, cell): &(RelPath, Option<usize>)| {
                let bytes = workspace.read(workspace.layout().project(), path).ok()?;
                cell.map_or_else(
                    || Some(SourceFile::new(&bytes, positions)),
                    |cell| SourceFile::of_cell(&bytes, cell, positions),
                )
            };
            self.files.entry((path, cell)).or_insert_with_key(read).as_ref()
        });
        place(finding, source, positions);
        let line = source
            .zip(finding.number(Field::Line))
            .and_then(|(source, line)| source.lines.get(line - 1));
        line.is_some_and(|line| !line.is_ascii())
    }
}

struct SourceFile {
    /// With their line ends.
    lines: Vec<Line>,
    has_bom: bool,
}

impl SourceFile {
    fn new(bytes: &[u8], positions: Positions) -> Self {
        Self {
            lines: super::line::lines(&decode_lossy(bytes), positions.line_ends),
            has_bom: Encoding::for_bom(bytes).is_some(),
        }
    }

    /// The source of a notebook's cell, which is a text or a list of its lines.
    fn of_cell(notebook: &[u8], cell: usize, positions: Positions) -> Option<Self> {
        let notebook: Value = serde_json::from_str(&decode_lossy(notebook)).ok()?;
        let source: String = match &notebook["cells"][cell.checked_sub(1)?]["source"] {
            Value::Array(lines) => lines.iter().filter_map(Value::as_str).collect(),
            other => other.as_str()?.to_owned(),
        };
        Some(Self::new(source.as_bytes(), positions))
    }

    /// The line in which an `offset` from the start of `line` falls, and the offset within that.
    fn wrapped(&self, mut line: usize, mut offset: usize, positions: Positions) -> (usize, usize) {
        let unit = positions.unit.unwrap_or(Unit::Characters);
        while let Some(own) = self.lines.get(line - 1).filter(|_| line < self.lines.len()) {
            let Some(beyond) = offset
                .checked_sub(own.width(unit) + self.bom_width(line, positions))
                .filter(|beyond| *beyond > 0)
            else {
                break;
            };
            (line, offset) = (line + 1, beyond);
        }
        (line, offset)
    }

    fn bom_width(&self, line: usize, positions: Positions) -> usize {
        let is_counted = line == 1 && self.has_bom && positions.counts_bom == Some(true);
        if is_counted { width('\u{feff}', positions.unit.unwrap_or(Unit::Characters)) } else { 0 }
    }

    /// How many characters of `line` the first `offset` units make. Past its end, each unit is one.
    fn characters(&self, line: usize, offset: usize, positions: Positions) -> usize {
        let unit = positions.unit.unwrap_or(Unit::Characters);
        let offset = offset.saturating_sub(self.bom_width(line, positions));
        self.lines.get(line - 1).map_or(offset, |line| line.characters(offset, unit))
    }

    fn cut(
        &self,
        (line, column): (usize, usize),
        (end_line, end_column): (usize, usize),
    ) -> Option<String> {
        let mut quote = String::new();
        for number in line..=end_line.min(self.lines.len()) {
            let start = if number == line { column - 1 } else { 0 };
            let end = if number == end_line { end_column - 1 } else { usize::MAX };
            quote += self.lines[number - 1].between(start, end);
        }
        Some(quote.replace("\r\n", "\n")).filter(|quote| !quote.is_empty())
    }
}

fn place(finding: &mut Finding, source: Option<&SourceFile>, positions: Positions) {
    // A 0 from a tool that counts from 1 means "no position".
    let from_zero = |field, is_zero_based: Option<bool>| {
        finding.number(field)?.checked_sub(usize::from(is_zero_based != Some(true)))
    };
    let line_of =
        |field| from_zero(field, positions.lines_from_zero).map(|line| line.saturating_add(1));
    let start = from_zero(Field::Column, positions.columns_from_zero);
    let end = match positions.end.unwrap_or(End::Exclusive) {
        End::Exclusive => from_zero(Field::EndColumn, positions.columns_from_zero),
        End::Inclusive => from_zero(Field::EndColumn, positions.columns_from_zero)
            .map(|last| last.saturating_add(1)),
        End::Length => start
            .zip(finding.number(Field::EndColumn))
            .map(|(start, length)| start.saturating_add(length)),
    };
    let line = line_of(Field::Line);
    let is_length = matches!(positions.end, Some(End::Length));
    let (end_line, end) = match (source, line, end) {
        (Some(source), Some(line), Some(end)) if is_length => {
            Some(source.wrapped(line, end, positions)).unzip()
        }
        _ => (line_of(Field::EndLine).or(end.and(line)), end),
    };
    let column_of = |line: Option<usize>, offset: usize| {
        source
            .zip(line)
            .map_or(offset, |(source, line)| source.characters(line, offset, positions))
            .saturating_add(1)
    };
    let (column, end_column) = (
        start.map(|offset| column_of(line, offset)),
        end.map(|offset| column_of(end_line, offset)),
    );
    for (field, number) in [
        (Field::Line, line),
        (Field::Column, column),
        (Field::EndLine, end_line),
        (Field::EndColumn, end_column),
    ] {
        finding.0.remove(&field);
        finding.0.extend(number.map(|number| (field, FieldValue::Number(number))));
    }
    if finding.text(Field::Quote).is_none() {
        let quote = source
            .zip(line.zip(column))
            .zip(end_line.zip(end_column))
            .and_then(|((source, start), end)| source.cut(start, end));
        finding.0.extend(quote.map(|quote| (Field::Quote, FieldValue::Text(quote))));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn placed(column: usize, end: usize, positions: Positions) -> String {
        let numbers = [(Field::Line, 1), (Field::Column, column), (Field::EndColumn, end)];
        let mut finding = Finding(
            numbers
                .map(|(field, number)| (field, FieldValue::Number(number)))
                .into_iter()
                .collect(),
        );
        place(
            &mut finding,
            Some(&SourceFile::new("\u{feff}é😀 teh x\r\n".as_bytes(), positions)),
            positions,
        );
        finding.to_string()
    }

    #[test]
    fn every_convention_comes_to_the_same_place() {
        let plain = Positions::default();
        let all = [
            placed(4, 7, plain),
            placed(4, 6, Positions { end: Some(End::Inclusive), ..plain }),
            placed(5, 8, Positions { counts_bom: Some(true), ..plain }),
            placed(5, 3, Positions { unit: Some(Unit::Utf16), end: Some(End::Length), ..plain }),
            placed(
                10,
                13,
                Positions {
                    unit: Some(Unit::Bytes),
                    columns_from_zero: Some(true),
                    counts_bom: Some(true),
                    ..plain
                },
            ),
        ];
        assert_eq!(all, ["{line: 1, column: 4, end_line: 1, end_column: 7, quote: teh}"; 5]);
    }

    #[test]
    fn a_position_outside_the_file_has_no_quote() {
        assert!(!placed(usize::MAX, usize::MAX, Positions::default()).contains("quote"));
    }
}
