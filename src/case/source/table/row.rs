//! One row of a table, as the source of a case.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Listed, Table, Written, only_keys};
use crate::base::diagnostic::{Diagnostics, Span, tidy};
use crate::base::yaml::{Decode, Node, Text};
use crate::case::NativeTest;
use crate::case::source::{CaseSource, RowOrigin};
use crate::case::spec::CASE_FILE;
use crate::case::spec::table::{CASE_KEYS, FILE_KEYS, OWN_KEYS, POLICY, STAGE_KEYS};
use crate::workspace::{Fixture, FixtureError, RelPath};

#[derive(Debug)]
pub struct Row {
    table: Arc<Table>,
    pub name: String,
    span: Span,
    keys: Written,
    file: Fixture,
}

pub(super) fn check_keys(row: &Node, problems: &mut Diagnostics) -> Option<()> {
    only_keys(row, &[&OWN_KEYS, &FILE_KEYS, &STAGE_KEYS, &CASE_KEYS], problems)
}

/// A row's `xfail` is short for that of its one block.
fn with_xfail_in_its_block(row: Node, problems: &mut Diagnostics) -> Option<Node> {
    let Some(xfail) = row.get("xfail") else { return Some(row) };
    let blocks: Vec<_> = row.picked(&FILE_KEYS).chain(row.picked(&["hook", "policy"])).collect();
    match &blocks[..] {
        [(key, block)] if block.get("xfail").is_none() => {
            let own = Node::implied_map(&block.span, [("xfail", xfail.clone())]);
            let block = Node { written: block.written.clone(), ..own.over(block) };
            Some(Node::implied_map(&row.span, [(*key, block)]).over(&row))
        }
        _ => {
            let help = "move it into the `check`, `fix`, `context` or `hook` that fails";
            problems.error(xfail, "this `xfail` does not say which block it is for", help);
            None
        }
    }
}

impl Row {
    pub(super) fn new(table: &Arc<Table>, Listed { name, span, keys, file }: Listed) -> Self {
        Self { table: Arc::clone(table), name, span, keys, file }
    }

    /// Its keys over those of the table.
    fn merged(&self, problems: &mut Diagnostics) -> Option<Node> {
        let own = match &self.keys {
            Written::Row(keys) => check_keys(keys, problems).map(|()| keys.clone())?,
            Written::Call(call) => call.as_row(problems)?,
            Written::Native(native) => {
                if let Some(why) = &native.error {
                    let help =
                        "mend the test, or write its row as `null` under `rows` to leave it out";
                    problems.error(
                        &self.span,
                        format!("this test cannot be carried over: {why}"),
                        help,
                    );
                    return None;
                }
                check_keys(&native.keys, problems).map(|()| native.keys.clone())?
            }
        };
        with_xfail_in_its_block(own.over(&self.table.base), problems)
    }

    fn stages(&self, row: &Node, problems: &mut Diagnostics) -> Option<Node> {
        let (span, path) = (&self.span, row.get("path"));
        let (mut file, mut stage): (Vec<_>, Vec<_>) =
            (row.picked(&FILE_KEYS).collect(), row.picked(&STAGE_KEYS).collect());
        if let Some(stages) = row.get("stages") {
            let Some((key, value)) = file.first().or(stage.first()) else {
                return Some(stages.clone());
            };
            let help = format!(
                "move it into a stage; `{key}: null` in the row takes away that of `defaults`"
            );
            problems.error(value, format!("`{key}` would be ignored in a row with `stages`"), help);
            return None;
        }
        if !file.is_empty() {
            let Some(path) = path else {
                problems.error(
                    span,
                    "the row has no `path`",
                    "name the file that the gate is given, here or in `defaults`",
                );
                return None;
            };
            file.push(("path", path.clone()));
            stage.push(("files", Node::implied_list(span, [Node::implied_map(span, file)])));
        }
        Some(Node::implied_list(span, [Node::implied_map(span, stage)]))
    }

    fn tags(&self, row: &Node) -> Option<Node> {
        let own = row.get("tags")?;
        let Some(items) = own.items() else { return Some(own.clone()) };
        let shared =
            self.table.tags.iter().filter(|tag| items.iter().all(|item| item.text() != tag.text()));
        Some(Node::implied_list(&own.span, shared.chain(items).cloned()))
    }
}

/// The row's `source`, and the path that it is written to.
fn source(row: &Node) -> Option<(RelPath, &str)> {
    let path = RelPath::parse(row.get("path")?.text()?).ok().filter(|path| !path.is_root())?;
    Some((path, row.get("source")?.text()?))
}

impl CaseSource for Row {
    fn file(&self) -> PathBuf {
        match self.keys {
            Written::Native(_) => self.span.source().path().to_owned(),
            _ => tidy(&self.table.folder.join(CASE_FILE)),
        }
    }

    fn native(&self) -> Option<&NativeTest> {
        if let Written::Native(native) = &self.keys { Some(&native.test) } else { None }
    }

    fn is_of_policy(&self) -> bool {
        matches!(&self.keys, Written::Call(call) if call.kind.key == POLICY.key)
    }

    fn origins(&self) -> &[PathBuf] {
        &self.table.origins
    }

    fn folder(&self) -> &Path {
        &self.table.folder
    }

    fn document(&self, problems: &mut Diagnostics) -> Option<Node> {
        let row = self.merged(problems)?;
        if let Some(written) = row.get("source")
            && Text::decode(written, problems).is_some()
            && source(&row).is_none()
        {
            problems.error(
                &self.span,
                "`source` has no file to be written to",
                "give the row a `path` inside the project",
            );
        }
        let of_case = row.picked(&CASE_KEYS).filter(|(key, _)| *key != "tags");
        let more = [("tags", self.tags(&row)), ("stages", Some(self.stages(&row, problems)?))];
        Some(Node::implied_map(
            &self.span,
            of_case.chain(more.into_iter().filter_map(|(key, value)| Some((key, value?)))),
        ))
    }

    /// A file that the row gives takes the place of the directory's.
    fn fixture(&self, answers: &[RelPath]) -> Result<Fixture, FixtureError> {
        let mut fixture = self.table.fixture.clone();
        fixture.extend(&self.file);
        let Some(row) = self.merged(&mut Diagnostics::default()) else { return Ok(fixture) };
        let project = row.get("project").and_then(Node::entries).unwrap_or_default();
        for path in
            project.iter().flat_map(|(path, _)| RelPath::parse(path)).chain(answers.iter().cloned())
        {
            fixture.remove(&path);
        }
        if let Some((path, text)) = source(&row) {
            fixture.add_text(&path, text);
        }
        Ok(fixture)
    }

    fn row(&self) -> Option<RowOrigin> {
        let (written, source_path, source) = match &self.keys {
            Written::Row(keys) => {
                let merged = keys.over(&self.table.base);
                let (path, text) = source(&merged).unzip();
                (keys, path, text.map(str::to_owned))
            }
            Written::Native(native) => {
                (&native.keys, None, source(&native.keys).map(|(_, text)| text.to_owned()))
            }
            Written::Call(call) => (call.node(), None, call.argument().map(str::to_owned)),
        };
        Some(RowOrigin {
            name: self.name.clone(),
            span: self.span.clone(),
            keys: written.span.clone(),
            extent: written.written.clone(),
            source,
            source_path,
            is_native: self.native().is_some(),
        })
    }
}
