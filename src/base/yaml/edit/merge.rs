//! Adds keys to a map and items to a list, and drops items, in the style that the file has there.

use std::collections::HashSet;
use std::ops::Range;

use super::{Document, Splice};
use crate::base::diagnostic::{Span, Spanned};
use crate::base::yaml::{Draft, Kind, Node, flow_scalar};

/// A map gains the keys of `added` that it lacks. A list that both have gains the items of
/// `added`, and loses those that are at `dropped`.
#[derive(Clone, Debug)]
pub struct Merge {
    pub added: Draft,
    pub dropped: Vec<Span>,
}

type MapEntry = (Spanned<String>, Node);

impl Merge {
    /// `None` if `node` has another shape than what is added.
    pub(super) fn splices(&self, document: &Document, node: &Node) -> Option<Vec<Splice>> {
        let mut editor = Editor {
            document,
            text: document.source.text(),
            dropped: self.dropped_ranges(),
            splices: Vec::new(),
        };
        editor.map(node, &self.added)?;
        Some(editor.splices)
    }

    /// The tree that the splices should give.
    pub(super) fn applied_to(&self, node: &Node) -> Node {
        merged(node, &self.added.to_node(node.span.source().path()), &self.dropped_ranges())
    }

    fn dropped_ranges(&self) -> HashSet<Range<usize>> {
        self.dropped.iter().map(Span::range).collect()
    }
}

fn merged(node: &Node, added: &Node, dropped: &HashSet<Range<usize>>) -> Node {
    let kind = match (&node.kind, &added.kind) {
        (Kind::List(items), Kind::List(more)) => {
            let kept = items.iter().filter(|item| !dropped.contains(&item.span.range()));
            Kind::List(kept.chain(more.iter()).cloned().collect())
        }
        (Kind::Map(entries), Kind::Map(more)) => {
            let grown = entries.iter().map(|(key, value)| {
                let grown = added.get(key).map(|added| merged(value, added, dropped));
                (key.clone(), grown.unwrap_or_else(|| value.clone()))
            });
            let new = more.iter().filter(|(key, _)| node.get(key).is_none()).cloned();
            Kind::Map(grown.chain(new).collect())
        }
        _ => node.kind.clone(),
    };
    Node { kind, ..node.clone() }
}

struct Editor<'a> {
    document: &'a Document,
    text: &'a str,
    dropped: HashSet<Range<usize>>,
    splices: Vec<Splice>,
}

impl Editor<'_> {
    fn map(&mut self, node: &Node, added: &Draft) -> Option<()> {
        let (entries, Draft::Map(added)) = (node.entries()?, added) else { return None };
        let mut new = Vec::new();
        for (key, value) in added {
            match (entries.iter().find(|(own, _)| own.value == *key), value.bare()) {
                (None, _) => new.push((key.clone(), value.clone())),
                (Some(entry), Draft::List(items)) => self.list(entry, items)?,
                (Some((_, own)), value) => self.map(own, value)?,
            }
        }
        if new.is_empty() {
            return Some(());
        }
        if self.is_flow(node) {
            let spelt =
                new.iter().map(|(key, value)| format!("{}: {}", flow_scalar(key), value.flow()));
            let last = entries.last().map(|(_, value)| self.end_of(value));
            let at = last.or_else(|| self.opening(node).map(|at| at + 1))?;
            self.add_to_flow(at, last.is_some(), spelt);
        } else {
            self.add_lines(node, Draft::Map(new).block(entries.first()?.0.span.column() - 1));
        }
        Some(())
    }

    fn list(&mut self, (key, node): &MapEntry, added: &[Draft]) -> Option<()> {
        let items = node.items()?;
        let is_kept: Vec<_> =
            items.iter().map(|item| !self.dropped.contains(&item.span.range())).collect();
        if self.is_flow(node) {
            return self.flow_list(node, &is_kept, added);
        }
        for (item, _) in items.iter().zip(&is_kept).filter(|(_, is_kept)| !**is_kept) {
            let before_line = self.text[..self.dash_of(item)?].rfind('\n')?;
            self.splices.push((before_line..self.last_line_end(item), String::new()));
        }
        if !added.is_empty() {
            let dash = self.dash_of(items.first()?)?;
            let indent = dash - self.text[..dash].rfind('\n')? - 1;
            self.add_lines(node, Draft::List(added.to_vec()).block(indent));
        } else if !is_kept.contains(&true) {
            let after_key = key.span.range().end;
            let after_colon = after_key + self.text[after_key..].find(':')? + 1;
            self.splices.push((after_colon..after_colon, " []".to_owned()));
        }
        Some(())
    }

    fn flow_list(&mut self, node: &Node, is_kept: &[bool], added: &[Draft]) -> Option<()> {
        let items = node.items()?;
        let last_kept = is_kept.iter().rposition(|is_kept| *is_kept);
        for at in (0..last_kept.unwrap_or(0)).filter(|at| !is_kept[*at]) {
            self.splices
                .push((items[at].written.start..items[at + 1].written.start, String::new()));
        }
        // The items after the last that is kept go with the comma before them.
        let kept_end = last_kept.map_or(self.opening(node)? + 1, |at| self.end_of(&items[at]));
        let end = items.last().map_or(kept_end, |item| self.end_of(item));
        self.splices.push((kept_end..end, String::new()));
        self.add_to_flow(end, last_kept.is_some(), added.iter().map(Draft::flow));
        Some(())
    }

    fn add_to_flow(&mut self, at: usize, has_earlier: bool, parts: impl Iterator<Item = String>) {
        let parts: Vec<_> = has_earlier.then(String::new).into_iter().chain(parts).collect();
        self.splices.push((at..at, parts.join(", ")));
    }

    /// Puts `lines`, which start with a line break, below all that `node` holds.
    fn add_lines(&mut self, node: &Node, lines: String) {
        let at = self.last_line_end(node);
        let ending = if at == self.text.len() { "\n" } else { "" };
        self.splices.push((at..at, lines + ending));
    }

    /// Where the bracket of a list or a map is, if it has one.
    fn opening(&self, node: &Node) -> Option<usize> {
        self.text[node.written.start..].starts_with(['[', '{']).then_some(node.written.start)
    }

    fn is_flow(&self, node: &Node) -> bool {
        self.opening(node).is_some()
    }

    fn dash_of(&self, item: &Node) -> Option<usize> {
        self.text[..item.written.start].rfind('-')
    }

    /// The value that is written last in `node`, without looking into brackets or aliases.
    fn last_in<'n>(&self, node: &'n Node) -> &'n Node {
        let last = match &node.kind {
            _ if self.text[node.written.start..].starts_with(['[', '{', '*']) => None,
            Kind::Scalar { .. } => None,
            Kind::List(items) => items.last(),
            Kind::Map(entries) => entries.last().map(|(_, value)| value),
        };
        last.map_or(node, |last| self.last_in(last))
    }

    fn end_of(&self, node: &Node) -> usize {
        self.text[..self.last_in(node).written.end].trim_end().len()
    }

    /// The empty lines at the end of a `|+` text belong to it.
    fn last_line_end(&self, node: &Node) -> usize {
        let value = self.last_in(node).text().unwrap_or_default();
        let own_breaks = value.len() - value.trim_end_matches('\n').len();
        let end = self.document.line_end(self.end_of(node));
        let breaks = self.text[end..].bytes().take_while(|byte| *byte == b'\n').count();
        end + own_breaks.min(breaks).saturating_sub(1)
    }
}
