//! `native`: a row for each test in the tool's own test files.

mod extension;
mod files;
mod reader;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use extension::extended;
pub(super) use files::TestFiles;
use reader::ReadTest;
use serde_json::Value;

use super::{Listed, Written};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Source, Span, suggestion};
use crate::base::yaml::{self, Kind, Node, mismatch};
use crate::case::{NativeTest, SuiteResult};
use crate::checks::{Doubt, doubts};
use crate::workspace::Fixture;

/// In what a reader prints, this key says on which line a map is written.
const LINE_KEY: &str = "$line";

#[derive(Debug)]
pub(super) struct NativeRow {
    pub keys: Node,
    /// Why it cannot be carried over.
    pub error: Option<String>,
    pub test: NativeTest,
}

/// `special` are the `rows` beside `native`.
pub(super) fn rows(
    files: &TestFiles,
    special: Option<&Node>,
    suite: &SuiteResult,
    doubts: &mut Vec<Doubt>,
    problems: &mut Diagnostics,
) -> Option<Vec<Listed>> {
    let special = special.map_or(Some(&[][..]), |rows| {
        rows.entries().or_else(|| mismatch(rows, "a map of rows by their names", problems))
    })?;
    let read = suite
        .as_ref()
        .map_err(|problems| problems.to_vec())
        .and_then(|suite| reader::read(files, suite));
    let tests =
        read.map_err(|all| all.into_iter().for_each(|problem| problems.push(problem))).ok()?;

    let mut unused: HashMap<_, _> =
        special.iter().map(|(name, keys)| (name.as_str(), keys)).collect();
    let (mut rows, mut skipped, mut sources) = (Vec::new(), Vec::new(), HashMap::new());
    for test in tests {
        let name = files.name_of(&test.file, test.name.as_deref());
        let source = sources
            .entry(test.file.clone())
            .or_insert_with(|| source_of(&files.shown(&test.file), &test.file));
        let span = line_span(source, test.line);
        match unused.remove(name.as_str()) {
            Some(own) if own.is_null() => {}
            _ if test.is_skipped => skipped.push(span),
            own => rows.push(listed(name, span, test, own, problems)),
        }
    }
    for (name, _) in special.iter().filter(|(name, _)| unused.contains_key(name.as_str())) {
        let help = suggestion(name, rows.iter().map(|row| row.name.as_str()));
        problems.error(name, "`native` makes no row of this name", help);
    }
    doubts.extend(doubts::case::skipped_tests(&skipped));
    if rows.is_empty() {
        let help = "name the files that the tool's own tester runs";
        problems.push(Diagnostic::at(&files.span, "no test was found in these files").help(help));
        return None;
    }
    Some(rows)
}

fn listed(
    name: String,
    span: Span,
    test: ReadTest,
    own: Option<&Node>,
    problems: &mut Diagnostics,
) -> Listed {
    let keys = node_at(&test.row, &span);
    let keys = own.map_or(keys.clone(), |own| extended(&keys, own, problems));
    let row = NativeRow {
        keys,
        error: test.error,
        test: NativeTest { rules: test.rules, data: test.data, written: test.written },
    };
    Listed { name, span, keys: Written::Native(Box::new(row)), file: Fixture::default() }
}

fn source_of(shown: &Path, real: &Path) -> Arc<Source> {
    let bytes = std::fs::read(real).unwrap_or_default();
    Source::new(shown, yaml::normalise(&yaml::decode_lossy(&bytes)))
}

/// The text of a line, without its indent.
fn line_span(source: &Arc<Source>, line: usize) -> Span {
    let start = source.line_start(line);
    let text = source.text()[start..].lines().next().unwrap_or_default();
    source.span(start + text.len() - text.trim_start().len()..start + text.trim_end().len())
}

fn node_at(value: &Value, span: &Span) -> Node {
    let line = value[LINE_KEY].as_u64().map(|line| line_span(span.source(), line as usize));
    let span = line.as_ref().unwrap_or(span);
    match value {
        Value::String(text) => Node::implied_text(span, text),
        Value::Array(items) => {
            Node::implied_list(span, items.iter().map(|item| node_at(item, span)))
        }
        Value::Object(entries) => {
            let own = entries.iter().filter(|(key, _)| *key != LINE_KEY);
            Node::implied_map(span, own.map(|(key, value)| (key.as_str(), node_at(value, span))))
        }
        plain => Node::implied(span, Kind::Scalar { text: plain.to_string().into(), plain: true }),
    }
}
