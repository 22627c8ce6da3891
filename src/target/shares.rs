//! Divides what a gate printed about several projects, so that each reads as if it had been alone.
//!
//! Each project is in a folder with a name that nothing else has. A line, or an element of a JSON
//! list, belongs to the project that it names, and to all if it names none.

use serde_json::Value;

use super::{document, json, record};
use crate::machine::{Output, Stream};
use crate::plan::profile::{Report, ReportSource, Syntax};

/// The names of the projects' folders: a prefix, and a number of a fixed width.
pub struct Folders {
    prefix: String,
    count: usize,
}

/// One project's part of an output.
pub struct Share {
    pub output: Output,
    pub has_findings: bool,
}

/// Whom a text or a value names.
#[derive(Clone, Copy, PartialEq)]
enum Owner {
    Nobody,
    One(usize),
    Several,
}

impl Owner {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nobody, one) | (one, Self::Nobody) => one,
            (one, other) if one == other => one,
            _ => Self::Several,
        }
    }
}

const DIGITS: usize = 4;

impl Folders {
    /// A name is also an identifier, since a tool may take a folder for a package.
    pub fn new(count: usize) -> Self {
        Self { prefix: "project_in_batch_".to_owned(), count }
    }

    pub fn name(&self, index: usize) -> String {
        format!("{}{index:0DIGITS$}", self.prefix)
    }

    /// A share for each folder, or `None` if something cannot be told apart: a line that names
    /// two projects, or a finding that names none. `report` is that of a check.
    pub fn shares(&self, output: &Output, report: Option<&Report>) -> Option<Vec<Share>> {
        let report_on = |stream| {
            report.filter(
                |report| matches!(report.source, ReportSource::Stream(own) if own == stream),
            )
        };
        let [stdouts, stderrs] = [Stream::Stdout, Stream::Stderr].map(|stream| {
            self.divide(str::from_utf8(output.stream(stream)).ok()?, report_on(stream))
        });
        let mut shares = Vec::new();
        for (index, (stdout, stderr)) in stdouts?.into_iter().zip(stderrs?).enumerate() {
            let (stdout, stderr) = (self.as_alone(&stdout, index)?, self.as_alone(&stderr, index)?);
            let on_stdout = report_on(Stream::Stdout).map(|report| has_findings(report, &stdout));
            let on_stderr = report_on(Stream::Stderr).map(|report| has_findings(report, &stderr));
            let has_findings = on_stdout.or(on_stderr).unwrap_or(Some(false))?;
            let output = Output {
                ending: output.ending,
                stdout: stdout.into(),
                stderr: stderr.into(),
                elapsed: output.elapsed / u32::try_from(self.count).ok()?,
                strays: output.strays.clone(),
            };
            shares.push(Share { output, has_findings });
        }
        shares.pop().filter(|of_nobody| !of_nobody.has_findings).map(|_| shares)
    }

    /// A text for each folder, and last one with only what all have in common.
    fn divide(&self, text: &str, report: Option<&Report>) -> Option<Vec<String>> {
        if let Some(report) = report.filter(|it| matches!(it.reader.syntax.value, Syntax::Json)) {
            // Lines that the profile ignores may still be signs of an error.
            let (value, _) = json::first_value(text).ok().filter(|(_, rest)| rest.is_empty())?;
            let is_whole = document::relevant(&report.reader, text).len() == text.len();
            return Some(
                self.divide_value(&value)
                    .filter(|_| is_whole)?
                    .iter()
                    .map(Value::to_string)
                    .collect(),
            );
        }
        let mut texts = vec![String::new(); self.count + 1];
        for line in text.split_inclusive('\n') {
            match self.owner_of_text(line) {
                Owner::Nobody => texts.iter_mut().for_each(|text| *text += line),
                Owner::One(index) => texts[index] += line,
                Owner::Several => return None,
            }
        }
        Some(texts)
    }

    fn divide_value(&self, value: &Value) -> Option<Vec<Value>> {
        // A part that has no key is an element of a list.
        let (empty, parts): (_, Vec<(Option<&String>, &Value)>) = match value {
            Value::Array(items) => {
                (Value::Array(Vec::new()), items.iter().map(|item| (None, item)).collect())
            }
            Value::Object(entries) => (
                Value::Object(serde_json::Map::new()),
                entries.iter().map(|(key, value)| (Some(key), value)).collect(),
            ),
            _ => {
                return (self.owner(value) == Owner::Nobody)
                    .then(|| vec![value.clone(); self.count + 1]);
            }
        };
        let mut shares = vec![empty; self.count + 1];
        for (key, part) in parts {
            let add = |share: &mut Value, part: Value| match (share, key) {
                (Value::Object(entries), Some(key)) => drop(entries.insert(key.clone(), part)),
                (Value::Array(items), _) => items.push(part),
                _ => {}
            };
            match key.map_or_else(|| self.owner(part), |key| self.owner_of_text(key)) {
                Owner::One(index) => add(&mut shares[index], part.clone()),
                Owner::Several if key.is_some() => return None,
                Owner::Nobody | Owner::Several => {
                    for (share, part) in shares.iter_mut().zip(self.divide_value(part)?) {
                        add(share, part);
                    }
                }
            }
        }
        Some(shares)
    }

    fn owner(&self, value: &Value) -> Owner {
        match value {
            Value::String(text) => self.owner_of_text(text),
            Value::Array(items) => {
                items.iter().map(|item| self.owner(item)).fold(Owner::Nobody, Owner::and)
            }
            Value::Object(entries) => entries
                .iter()
                .map(|(key, value)| self.owner_of_text(key).and(self.owner(value)))
                .fold(Owner::Nobody, Owner::and),
            Value::Null | Value::Bool(_) | Value::Number(_) => Owner::Nobody,
        }
    }

    fn owner_of_text(&self, text: &str) -> Owner {
        let named = text.split(&self.prefix).skip(1).map(|rest| {
            let index = rest.get(..DIGITS).and_then(|digits| digits.parse().ok());
            index.filter(|index| *index < self.count).map_or(Owner::Several, Owner::One)
        });
        named.fold(Owner::Nobody, Owner::and)
    }

    /// With paths as they are inside the project. `None` if the folder is named in another way.
    fn as_alone(&self, text: &str, index: usize) -> Option<String> {
        Some(text.replace(&format!("{}/", self.name(index)), ""))
            .filter(|text| !text.contains(&self.prefix))
    }
}

fn has_findings(report: &Report, text: &str) -> Option<bool> {
    let document = document::parse(&report.reader, text, &mut Vec::new()).ok()?;
    Some(!record::select(&report.reader.records.query, &document).is_empty())
}
