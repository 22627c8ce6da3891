//! Changes values in a YAML file and leaves every other byte as it is.

mod merge;

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use encoding_rs::Encoding;
pub use merge::Merge;

use super::encoding::{encode, encoding_of, normalise};
use super::write::double_quoted;
use super::{Draft, Kind, Node, block_scalar, decode_text, flow_scalar, parse};
use crate::base::diagnostic::{Diagnostics, Source, Span, Spanned};

/// A change to the entry of a map whose value is at `value`.
#[derive(Clone, Debug)]
pub struct Revision {
    pub value: Span,
    /// With a key, the value is itself a map, and the entry meant is that one of it.
    pub key: Option<&'static str>,
    pub new: NewValue,
}

#[derive(Clone, Debug)]
pub enum NewValue {
    Number(usize),
    Text(String),
    Removed,
    Merged(Merge),
}

/// A file's tree, and its bytes as they are stored.
pub struct Document {
    source: Arc<Source>,
    root: Node,
    /// With its byte order mark and its own line ends.
    stored: String,
    encoding: &'static Encoding,
}

/// An entry that has been found.
struct Place<'a> {
    map: &'a Node,
    key: &'a Spanned<String>,
    value: &'a Node,
    /// The keys and indexes that lead to it.
    path: Vec<String>,
}

/// Where a value is written, or where its map is and its key.
type Address<'a> = (Range<usize>, Option<&'a str>);

impl Revision {
    fn address(&self) -> Address<'static> {
        (self.value.range(), self.key)
    }
}

type Splice = (Range<usize>, String);

impl Document {
    /// `None` unless `bytes` are still what `source` was read from.
    pub fn open(source: &Arc<Source>, bytes: &[u8]) -> Option<Self> {
        let stored =
            decode_text(bytes).filter(|stored| normalise(stored) == source.text())?.into_owned();
        Some(Self {
            root: parse(source, &mut Diagnostics::default())?,
            source: Arc::clone(source),
            stored,
            encoding: encoding_of(bytes),
        })
    }

    /// The file with the revisions made: as it would be loaded, and as it would be stored. It is
    /// `None` if reading it back shows any other difference, as it does for a value that an alias shares.
    pub fn revised(&self, revisions: &[&Revision]) -> Option<(Arc<Source>, Vec<u8>)> {
        let mut places = revisions.iter().map(|revision| (revision.address(), None)).collect();
        find_places(&self.root, &mut Vec::new(), &mut places);
        let (mut splices, mut new_values) = (Vec::new(), HashMap::new());
        for revision in revisions {
            let place = places.get_mut(&revision.address())?.take()?;
            match &revision.new {
                NewValue::Removed => splices.push(self.removal(&place)?),
                NewValue::Number(number) => splices.push((self.extent(&place), number.to_string())),
                NewValue::Text(text) => splices.push(self.replacement(&place, text)),
                NewValue::Merged(merge) => splices.extend(merge.splices(self, place.value)?),
            }
            new_values.insert(place.path, &revision.new);
        }
        self.if_faithful(splices, &as_revised(&self.root, &mut Vec::new(), &new_values)?)
    }

    /// The same for a file that gains the keys and the items of `added`.
    pub fn extended(&self, added: &Draft) -> Option<(Arc<Source>, Vec<u8>)> {
        let merge = Merge { added: added.clone(), dropped: Vec::new() };
        self.if_faithful(merge.splices(self, &self.root)?, &merge.applied_to(&self.root))
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    /// The spliced file, if it reads as `expected`. An alias, for one, would change more than was meant.
    fn if_faithful(
        &self,
        mut splices: Vec<Splice>,
        expected: &Node,
    ) -> Option<(Arc<Source>, Vec<u8>)> {
        splices.sort_by_key(|(range, _)| (range.start, range.end));
        let stored = self.spliced(&splices)?;
        let source = Source::new(self.source.path(), normalise(&stored));
        let mut problems = Diagnostics::default();
        let is_faithful =
            leaves(&parse(&source, &mut problems)?) == leaves(expected) && problems.is_empty();
        is_faithful.then(|| (source, encode(&stored, self.encoding)))
    }

    /// A JSON file with parts of its text replaced, provided that it is still JSON.
    pub fn with_json_splices(&self, mut splices: Vec<Splice>) -> Option<Vec<u8>> {
        splices.sort_by_key(|(range, _)| range.start);
        let stored = self.spliced(&splices)?;
        super::parse_json(&Source::new("", normalise(&stored)))
            .ok()
            .map(|_| encode(&stored, self.encoding))
    }

    /// The stored text with splices whose offsets and line ends are those of the loaded text.
    fn spliced(&self, splices: &[Splice]) -> Option<String> {
        let start = if self.stored.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
        let dropped: Vec<usize> = self
            .stored
            .match_indices("\r\n")
            .enumerate()
            .map(|(before, (at, _))| at - start - before)
            .collect();
        let stored_at = |offset: usize| start + offset + dropped.partition_point(|&at| at < offset);
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in splices {
            let from = stored_at(range.start);
            text += self.stored.get(copied..from)?;
            let nearest_end = self.stored[from..]
                .find('\n')
                .map(|at| from + at)
                .or_else(|| self.stored.rfind('\n'));
            text += &if nearest_end.is_some_and(|at| self.stored[..at].ends_with('\r')) {
                new.replace('\n', "\r\n")
            } else {
                new.clone()
            };
            copied = stored_at(range.end);
        }
        Some(text + self.stored.get(copied..)?)
    }

    /// Where the header of a block scalar is, if the value is one.
    fn block_header(&self, place: &Place<'_>) -> Option<usize> {
        let after_key = place.key.span.range().end;
        let line = self.source.text()[after_key..].split('\n').next()?;
        let word = line
            .trim_start()
            .strip_prefix(':')?
            .split(' ')
            .find(|word| !word.is_empty() && !word.starts_with(['&', '!']))?;
        word.starts_with(['|', '>']).then(|| after_key + line.find(['|', '>']).unwrap_or(0))
    }

    /// The value's text, from a block's header to the end of its last line that is not blank.
    fn extent(&self, place: &Place<'_>) -> Range<usize> {
        let start = self.block_header(place).unwrap_or(place.value.written.start);
        let end = self.source.text()[..place.value.written.end.max(start)].trim_end().len();
        start..if self.block_header(place).is_some() {
            self.line_end(end.max(start))
        } else {
            end.max(start)
        }
    }

    fn line_end(&self, offset: usize) -> usize {
        self.source.text()[offset..].find('\n').map_or(self.source.text().len(), |at| offset + at)
    }

    fn replacement(&self, place: &Place<'_>, new: &str) -> Splice {
        let (text, extent) = (self.source.text(), self.extent(place));
        let old = &text[extent.clone()];
        let spelt = match old.chars().next() {
            Some('|' | '>') => {
                let (header, body) = old.split_once('\n').unwrap_or((old, ""));
                let first = body.lines().find(|line| !line.trim().is_empty());
                let block = block_scalar(
                    new,
                    first.map_or(place.key.span.column() + 1, |line| {
                        line.len() - line.trim_start().len()
                    }),
                );
                // At the very end of a file, a block that ends in a newline needs that newline.
                let ending =
                    if extent.end == text.len() && block.starts_with("|\n") { "\n" } else { "" };
                let (new_header, new_body) =
                    block.split_at(block.find('\n').unwrap_or(block.len()));
                format!(
                    "{new_header}{}{new_body}{ending}",
                    header.find(' ').map_or("", |comment| &header[comment..])
                )
            }
            Some('\'')
                if double_quoted(new).replace("\\\"", "\"").replace("\\\\", "\\").len()
                    == new.len() + 2 =>
            {
                format!("'{}'", new.replace('\'', "''"))
            }
            Some('"' | '\'') => double_quoted(new),
            _ => flow_scalar(new),
        };
        (extent, spelt)
    }

    fn removal(&self, place: &Place<'_>) -> Option<Splice> {
        let (text, entries) = (self.source.text(), place.map.entries()?);
        let (start, end) = (place.key.span.range().start, self.extent(place).end);
        let line_start = self.source.line_start(place.key.span.line());
        if text[place.map.written.clone()].starts_with('{') {
            let (before, after) = (text[..start].trim_end(), text[end..].trim_start());
            return Some(match (before.strip_suffix(','), after.strip_prefix(',')) {
                (Some(kept), _) => (kept.len()..end, String::new()),
                (None, Some(rest)) => (start..text.len() - rest.trim_start().len(), String::new()),
                (None, None) => (start..end, String::new()),
            });
        }
        let comment = text[end..self.line_end(end)].trim();
        Some(match (entries.len(), text[line_start..start].trim().is_empty()) {
            // A key with nothing under it would be null, so an empty map takes its place.
            (1, _) if text[..start].trim_end().ends_with(':') => {
                (text[..start].trim_end().len()..end, " {}".to_owned())
            }
            (1, _) => (start..end, "{}".to_owned()),
            (_, true) if comment.is_empty() => {
                (line_start.saturating_sub(1)..self.line_end(end), String::new())
            }
            (_, true) => (start..self.line_end(end), comment.to_owned()),
            // It shares its line with a list's dash, which the next key takes over.
            (_, false) => (start..text.len() - text[end..].trim_start().len(), String::new()),
        })
    }
}

/// Fills in the first place that each address has beneath `node`, which is at `path`.
fn find_places<'a>(
    node: &'a Node,
    path: &mut Vec<String>,
    places: &mut HashMap<Address<'a>, Option<Place<'a>>>,
) {
    match &node.kind {
        Kind::Scalar { .. } => {}
        Kind::List(items) => {
            for (index, item) in items.iter().enumerate() {
                path.push(index.to_string());
                find_places(item, path, places);
                path.pop();
            }
        }
        Kind::Map(entries) => {
            for (key, value) in entries.iter() {
                path.push(key.value.clone());
                for address in
                    [(value.span.range(), None), (node.span.range(), Some(key.value.as_str()))]
                {
                    if let Some(place) = places.get_mut(&address) {
                        place.get_or_insert_with(|| Place {
                            map: node,
                            key,
                            value,
                            path: path.clone(),
                        });
                    }
                }
                find_places(value, path, places);
                path.pop();
            }
        }
    }
}

/// Each scalar with its path.
pub fn leaves(node: &Node) -> Vec<(Vec<String>, String)> {
    let under = |step: String, child: &Node| {
        leaves(child)
            .into_iter()
            .map(move |(path, text)| ([vec![step.clone()], path].concat(), text))
    };
    match &node.kind {
        Kind::Scalar { text, .. } => vec![(Vec::new(), text.to_string())],
        Kind::List(items) => items
            .iter()
            .enumerate()
            .flat_map(|(index, item)| under(index.to_string(), item))
            .collect(),
        Kind::Map(entries) => {
            entries.iter().flat_map(|(key, value)| under(key.value.clone(), value)).collect()
        }
    }
}

/// What `node`, which is at `path`, should read as afterwards. `None` if it is removed.
fn as_revised(
    node: &Node,
    path: &mut Vec<String>,
    new_values: &HashMap<Vec<String>, &NewValue>,
) -> Option<Node> {
    let mut child = |step: String, node: &Node| {
        path.push(step);
        let revised = as_revised(node, path, new_values);
        path.pop();
        revised
    };
    let kind = match &node.kind {
        Kind::Scalar { .. } => node.kind.clone(),
        Kind::List(items) => Kind::List(
            items.iter().enumerate().filter_map(|(at, item)| child(at.to_string(), item)).collect(),
        ),
        Kind::Map(entries) => Kind::Map(
            entries
                .iter()
                .filter_map(|(key, value)| Some((key.clone(), child(key.value.clone(), value)?)))
                .collect(),
        ),
    };
    let node = Node { kind, ..node.clone() };
    match new_values.get(path) {
        None => Some(node),
        Some(NewValue::Removed) => None,
        Some(NewValue::Number(number)) => Some(Node::implied_text(&node.span, &number.to_string())),
        Some(NewValue::Text(text)) => Some(Node::implied_text(&node.span, text)),
        Some(NewValue::Merged(merge)) => Some(merge.applied_to(&node)),
    }
}
