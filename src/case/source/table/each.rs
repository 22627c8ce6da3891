//! `each`: a row for every file that matches a glob.

use std::collections::{HashMap, HashSet};

use globset::GlobBuilder;

use super::{Listed, Written};
use crate::base::diagnostic::{Diagnostics, suggestion};
use crate::base::yaml::{Decode, Node, Text, mismatch};
use crate::workspace::{Fixture, RelPath};

/// Takes each row's file out of `fixture`. `special` are the `rows` beside `each`.
pub(super) fn rows(
    glob: &Node,
    special: Option<&Node>,
    base: &Node,
    fixture: &mut Fixture,
    problems: &mut Diagnostics,
) -> Option<Vec<Listed>> {
    let pattern = Text::decode(glob, problems)?;
    let matcher =
        GlobBuilder::new(pattern.trim_start_matches("./")).literal_separator(true).build();
    let matcher = matcher
        .map_err(|error| {
            problems.error(
                glob,
                format!("this is no glob: {}", error.kind()),
                "write one such as \"*.md\"",
            )
        })
        .ok()?
        .compile_matcher();
    let special = special.map_or(Some(&[][..]), |rows| {
        rows.entries().or_else(|| mismatch(rows, "a map of rows by their files", problems))
    })?;
    let mut unused: HashMap<_, _> =
        special.iter().map(|(name, keys)| (name.as_str(), (&name.span, keys))).collect();

    let paths: Vec<_> =
        fixture.files().filter(|path| matcher.is_match(path.as_path())).cloned().collect();
    let mut rows = Vec::new();
    for path in &paths {
        let name = path.to_string();
        let (span, own) = unused.remove(name.as_str()).unzip();
        let keys = keys_of(path, glob, own, base);
        rows.push(Listed {
            span: span.unwrap_or(&glob.span).clone(),
            name,
            keys: Written::Row(keys),
            file: fixture.take(path),
        });
    }
    // An expected file may well match the same glob.
    let answers: HashSet<_> = rows
        .iter()
        .filter_map(|row| {
            Some(row.answer_file(base)?.to_string()).filter(|answer| *answer != row.name)
        })
        .collect();
    rows.retain(|row| !answers.contains(&row.name));

    for (name, _) in special
        .iter()
        .filter(|(name, _)| unused.contains_key(name.as_str()) || answers.contains(name.as_str()))
    {
        problems.error(
            name,
            "`each` makes no row of this name",
            suggestion(name, rows.iter().map(|row| row.name.as_str())),
        );
    }
    if rows.is_empty() {
        problems.error(
            glob,
            "no file of this directory matches",
            "`*` stays within a folder, and `**/` goes below it",
        );
        return None;
    }
    Some(rows)
}

/// The row's `path`, and those values in which the file's name is filled in.
fn keys_of(path: &RelPath, glob: &Node, own: Option<&Node>, base: &Node) -> Node {
    let (name, stem) = (path.to_string(), path.as_path().with_extension(""));
    let fill = |node: &Node| match node.text() {
        Some(text) if text.contains("$path") || text.contains("$stem") => {
            let parts: Vec<_> = text
                .split("$path")
                .map(|part| part.replace("$stem", &stem.to_string_lossy()))
                .collect();
            Node::implied_text(&node.span, &parts.join(&name))
        }
        _ => node.clone(),
    };
    let with_path =
        Node::implied_map(&glob.span, [("path", Node::implied_text(&glob.span, &name))]);
    let row = own.map_or(with_path.clone(), |own| own.over(&with_path));
    let merged = row.over(base);
    let filled = merged
        .picked(&["check", "fix"])
        .filter(|(_, block)| block.entries().is_some())
        .map(|(key, block)| {
            let values = block.picked(&["args", "after_file"]).map(|(key, value)| {
                (
                    key,
                    value.items().map_or_else(
                        || fill(&value),
                        |items| Node::implied_list(&value.span, items.iter().map(fill)),
                    ),
                )
            });
            (key, Node::implied_map(&block.span, values))
        });
    if row.entries().is_none() {
        return row;
    }
    Node { written: row.written.clone(), ..Node::implied_map(&row.span, filled).over(&row) }
}
