//! Divides what a gate printed about several projects, so that each reads as if it had been alone.
//!
//! Each project is in a folder with a name that nothing else has. A line, or an element of a JSON
//! list, belongs to the project that it names, and to all if it names none.

use indexmap::IndexMap;
use regex::Regex;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{document, json, record};
use crate::gate::profile::{Batching, Report, ReportSource, Syntax};
use crate::workspace::{Output, Stream};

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
enum Whose {
    Nobody,
    One(usize),
    Several,
}

impl Whose {
    fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nobody, one) | (one, Self::Nobody) => one,
            (one, other) if one == other => one,
            _ => Self::Several,
        }
    }
}

/// What becomes of the parts of an output that name no project.
#[derive(Clone, Copy, PartialEq)]
enum Common {
    /// Each project gets them, since they may be the sign of an error.
    Copied,
    Dropped,
}

const DIGITS: usize = 4;

/// Every row gets the lines that name no file. Past this many bytes, running apart is cheaper.
const MOST_COPIED: usize = 4 << 20;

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
    pub fn shares(
        &self,
        output: &Output,
        report: Option<&Report>,
        batching: &Batching,
    ) -> Option<Vec<Share>> {
        let ignore = batching.ignore.as_ref();
        let report_on = |stream| {
            report.filter(
                |report| matches!(report.source, ReportSource::Stream(own) if own == stream),
            )
        };
        let divided = |stream, common| {
            let lines = str::from_utf8(output.stream(stream)).ok()?.split_inclusive('\n');
            let kept =
                lines.filter(|line| ignore.is_none_or(|ignore| !ignore.is_match(line.trim_end())));
            self.divide(
                &String::from_iter(kept),
                report_on(stream),
                batching.passage.as_ref(),
                common,
            )
        };
        let streams = [Stream::Stdout, Stream::Stderr];
        let [stdouts, stderrs] = streams.map(|stream| divided(stream, Common::Copied));
        let (stdouts, stderrs) = (stdouts?, stderrs?);
        // A count such as "Found 200 errors" must not be shown as one row's.
        let has_common = [&stdouts, &stderrs]
            .iter()
            .any(|texts| texts[self.count].contains(char::is_alphanumeric));
        let own_parts = has_common.then(|| streams.map(|stream| divided(stream, Common::Dropped)));
        let own_part = |index: usize, texts: &Option<Vec<String>>| {
            texts
                .as_ref()
                .and_then(|texts| self.as_alone(&texts[index], index))
                .unwrap_or_default()
                .into_bytes()
        };
        let mut shares = Vec::new();
        for (index, (stdout, stderr)) in stdouts.into_iter().zip(stderrs).enumerate() {
            let (stdout, stderr) = (self.as_alone(&stdout, index)?, self.as_alone(&stderr, index)?);
            let on_stdout = report_on(Stream::Stdout).map(|report| has_findings(report, &stdout));
            let on_stderr = report_on(Stream::Stderr).map(|report| has_findings(report, &stderr));
            let has_findings = on_stdout.or(on_stderr).unwrap_or(Some(false))?;
            let output = Output {
                ending: output.ending,
                stdout: stdout.into(),
                stderr: stderr.into(),
                elapsed: output.elapsed / u32::try_from(self.count).ok()?,
                cpu: output.cpu / u32::try_from(self.count).ok()?,
                strays: output.strays.clone(),
                own_part: own_parts
                    .as_ref()
                    .map(|both| both.each_ref().map(|texts| own_part(index, texts))),
            };
            shares.push(Share { output, has_findings });
        }
        shares.pop().filter(|of_nobody| !of_nobody.has_findings).map(|_| shares)
    }

    /// A text for each folder, and last one with only what all have in common.
    fn divide(
        &self,
        text: &str,
        report: Option<&Report>,
        passage: Option<&Regex>,
        common: Common,
    ) -> Option<Vec<String>> {
        if let Some(report) = report.filter(|it| matches!(it.reader.syntax.value, Syntax::Json)) {
            // Lines that the profile ignores may still be signs of an error.
            let is_whole = document::relevant(&report.reader, text).len() == text.len();
            let is_json = is_whole && json::refuse_lost_keys(text).is_ok();
            return is_json.then(|| self.divide_json(text.trim(), common)).flatten();
        }
        let (mut texts, mut copied) = (vec![String::new(); self.count + 1], 0);
        for line in messages(text, passage) {
            match self.owner(line) {
                Whose::Nobody if common == Common::Dropped => {}
                Whose::Nobody if copied > MOST_COPIED => return None,
                Whose::Nobody => {
                    copied += line.len() * self.count;
                    for text in &mut texts {
                        *text += line;
                    }
                }
                Whose::One(index) => texts[index] += line,
                Whose::Several => return None,
            }
        }
        Some(texts)
    }

    /// The parts stay text, since a tree of a whole batch's report takes ten times its size.
    fn divide_json(&self, json: &str, common: Common) -> Option<Vec<String>> {
        let (parts, [open, close]): (Vec<(Option<String>, &RawValue)>, _) = if json.starts_with('[')
        {
            let items: Vec<_> = serde_json::from_str(json).ok()?;
            (items.into_iter().map(|item| (None, item)).collect(), ['[', ']'])
        } else if json.starts_with('{') {
            let entries: IndexMap<_, _> = serde_json::from_str(json).ok()?;
            (entries.into_iter().map(|(key, value)| (Some(key), value)).collect(), ['{', '}'])
        } else {
            return (self.owner(json) == Whose::Nobody)
                .then(|| vec![json.to_owned(); self.count + 1]);
        };
        let mut shares = vec![Vec::new(); self.count + 1];
        for (key, part) in parts {
            let label =
                key.as_deref().map(|key| format!("{}:", Value::from(key))).unwrap_or_default();
            match self.owner(key.as_deref().unwrap_or(part.get())) {
                Whose::One(index) => shares[index].push(format!("{label}{part}")),
                Whose::Several if key.is_some() => return None,
                Whose::Nobody
                    if common == Common::Dropped && self.owner(part.get()) == Whose::Nobody => {}
                Whose::Nobody | Whose::Several => {
                    for (share, part) in
                        shares.iter_mut().zip(self.divide_json(part.get(), common)?)
                    {
                        share.push(format!("{label}{part}"));
                    }
                }
            }
        }
        Some(shares.into_iter().map(|parts| format!("{open}{}{close}", parts.join(","))).collect())
    }

    fn owner(&self, text: &str) -> Whose {
        let named = text.split(&self.prefix).skip(1).map(|rest| {
            let index = rest.get(..DIGITS).and_then(|digits| digits.parse().ok());
            index.filter(|index| *index < self.count).map_or(Whose::Several, Whose::One)
        });
        named.fold(Whose::Nobody, Whose::and)
    }

    /// With paths as they are inside the project. `None` if the folder is named in another way.
    fn as_alone(&self, text: &str, index: usize) -> Option<String> {
        let name = self.name(index);
        // JSON may escape a slash.
        Some(text.replace(&format!("{name}/"), "").replace(&format!("{name}\\/"), ""))
            .filter(|text| !text.contains(&self.prefix))
    }
}

/// The lines of `text`, but each match of `passage` in one piece.
fn messages<'t>(text: &'t str, passage: Option<&Regex>) -> Vec<&'t str> {
    let (mut all, mut done) = (Vec::new(), 0);
    for found in passage.iter().flat_map(|passage| passage.find_iter(text)) {
        all.extend(text[done..found.start()].split_inclusive('\n').chain([found.as_str()]));
        done = found.end();
    }
    all.extend(text[done..].split_inclusive('\n'));
    all
}

fn has_findings(report: &Report, text: &str) -> Option<bool> {
    let document = document::parse(&report.reader, text, &mut Vec::new()).ok()?;
    Some(!record::select(&report.reader.records.query, &document).is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_is_divided_in_its_own_order_and_spelling() {
        let json = r#"{"z": 1.50, "a": [{"file": "project_in_batch_0001\/a"}]}"#;
        let folders = Folders::new(2);
        let own = folders.divide_json(json, Common::Dropped).unwrap();
        assert_eq!(own[0], r#"{"a":[]}"#);
        let shares = folders.divide_json(json, Common::Copied).unwrap();
        assert_eq!(shares[0], r#"{"z":1.50,"a":[]}"#);
        assert_eq!(folders.as_alone(&shares[1], 1).unwrap(), r#"{"z":1.50,"a":[{"file": "a"}]}"#);
    }

    #[test]
    fn much_text_that_names_no_file_is_not_copied_to_every_row() {
        let folders = Folders::new(200);
        assert!(folders.divide(&"a line\n".repeat(100), None, None, Common::Copied).is_some());
        assert!(folders.divide(&"a line\n".repeat(10_000), None, None, Common::Copied).is_none());
    }
}
