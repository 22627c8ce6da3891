//! `each`: a row for every file that matches a glob.

use std::collections::{HashMap, HashSet};

use globset::GlobBuilder;

use super::{Listed, Written};
use crate::base::diagnostic::{Diagnostics, suggestion};
use crate::base::yaml::{Decode, Node, Text, mismatch};
use crate::workspace::{Fixture, RelPath};

/// Fewer files than this may share a row's name by chance.
const FEWEST_COMPANIONS: usize = 3;

/// Takes each row's files out of `fixture`. `special` are the `rows` beside `each`.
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
    let (mut rows, mut companions) = (Vec::new(), companions(&paths, fixture));
    for path in &paths {
        let name = path.to_string();
        let (span, own) = unused.remove(name.as_str()).unzip();
        let keys = keys_of(path, glob, own, base);
        refuse_a_stand_in(path, &own.map_or(base.clone(), |own| own.over(base)), problems);
        let mut file = fixture.take(path);
        for companion in companions.remove(path).unwrap_or_default() {
            file.extend(&fixture.take(&companion));
        }
        rows.push(Listed {
            span: span.unwrap_or(&glob.span).clone(),
            name,
            keys: Written::Row(keys),
            file,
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

/// Refuses the keys of a row under which its file would never reach the gate.
fn refuse_a_stand_in(path: &RelPath, row: &Node, problems: &mut Diagnostics) {
    let named = |written: &str| RelPath::parse(written).ok();
    let written = row.get("project").and_then(Node::entries).unwrap_or_default().iter();
    let replacement =
        written.filter(|(name, _)| named(name).as_ref() == Some(path)).map(|(_, text)| text).next();
    let other_path =
        row.get("path").filter(|own| own.text().and_then(named).as_ref() != Some(path));
    let reaches_it = |stage: &Node| {
        let mut files = stage.get("files").and_then(Node::items).unwrap_or_default().iter();
        let holds_it = |file: &Node| {
            file.get("path")
                .and_then(Node::text)
                .and_then(named)
                .is_some_and(|given| path.as_path().starts_with(given.as_path()))
        };
        files.any(holds_it)
            || ["steps", "commands", "hook", "agent"].iter().any(|key| stage.get(key).is_some())
    };
    let idle_stages = row
        .get("stages")
        .filter(|stages| stages.items().is_some_and(|all| !all.iter().any(reaches_it)));
    for (key, value) in [
        ("source", row.get("source")),
        ("project", replacement),
        ("path", other_path),
        ("stages", idle_stages),
    ] {
        if let Some(value) = value {
            let message = format!("with this `{key}`, a file of `each` would never reach the gate");
            problems.error(
                value,
                message,
                "remove it, or list the rows under `rows` without `each`",
            );
        }
    }
}

/// The files that belong to one row each, since most rows have such a file: its name with another
/// ending, or a file of one name in a folder that has no other row.
fn companions(rows: &[RelPath], fixture: &Fixture) -> HashMap<RelPath, Vec<RelPath>> {
    let mut owners = HashMap::<String, Vec<&RelPath>>::new();
    for row in rows {
        let (stem, folder) = (row.as_path().with_extension(""), row.split().0);
        for start in [format!("{}.", stem.display()), format!("{folder}/")] {
            owners.entry(start).or_default().push(row);
        }
    }
    let (rows, mut by_ending) = (HashSet::<_>::from_iter(rows), HashMap::<_, Vec<_>>::new());
    for file in fixture.files().filter(|file| !rows.contains(file)) {
        let name = file.to_string();
        let owner =
            name.rmatch_indices(['.', '/']).find_map(
                |(at, _)| match owners.get(&name[..=at])?[..] {
                    [only] => Some((only, name[at..].to_owned())),
                    _ => None,
                },
            );
        if let Some((row, ending)) = owner {
            by_ending.entry(ending).or_default().push((row, file));
        }
    }
    let mut found = HashMap::<_, Vec<_>>::new();
    let is_usual =
        |pairs: &Vec<_>| pairs.len() >= FEWEST_COMPANIONS && pairs.len() * 2 > rows.len();
    for (row, file) in by_ending.into_values().filter(is_usual).flatten() {
        found.entry(row.clone()).or_default().push(file.clone());
    }
    found
}
