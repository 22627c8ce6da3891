//! Builds the tree from parser events, within the limits on size and depth.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use granit_parser::{Event, Parser, ScalarStyle, StructureStyle};

use super::{Kind, MAX_DEPTH, MAX_SIZE, Node};
use crate::base::diagnostic::{Diagnostic, Diagnostics, Source, Span, Spanned};

/// Parses one YAML document. A duplicate key is recorded and does not stop the reading.
pub fn parse(source: &Arc<Source>, problems: &mut Diagnostics) -> Option<Node> {
    let document = Builder::new(source, problems).document();
    problems.keep(document)
}

/// Parses strict JSON into the same tree. As in JavaScript, the last of two equal keys counts.
pub fn parse_json(source: &Arc<Source>) -> Result<Node, Diagnostic> {
    if let Err(error) = serde_json::from_str::<serde::de::IgnoredAny>(source.text()) {
        let at = source.line_start(error.line()) + error.column().saturating_sub(1);
        let message = error.to_string();
        let message = message.split(" at line ").next().unwrap_or(&message);
        return Err(Diagnostic::at(&source.span(at..at + 1), format!("invalid JSON: {message}"))
            .help("JSON has no comments and no trailing commas, and needs double quotes"));
    }
    Builder::new(source, &mut Diagnostics::default()).document()
}

/// A node with what it would cost if its aliases were written out.
#[derive(Clone)]
struct Built {
    node: Node,
    size: usize,
    height: usize,
}

/// A list or map whose end has not been seen yet.
struct Open {
    is_map: bool,
    is_flow: bool,
    anchor: usize,
    start: usize,
    size_before: usize,
    height: usize,
    children: Vec<Node>,
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    problems: &'a mut Diagnostics,
    open: Vec<Open>,
    anchors: HashMap<usize, Built>,
    size: usize,
    root: Option<Node>,
}

/// Whether `text` is YAML at all, whatever else we would refuse it for.
pub fn is_well_formed(text: &str) -> bool {
    Parser::new_from_str(text).all(|event| event.is_ok())
}

impl<'a> Builder<'a> {
    fn new(source: &'a Arc<Source>, problems: &'a mut Diagnostics) -> Self {
        Self { source, problems, open: Vec::new(), anchors: HashMap::new(), size: 0, root: None }
    }

    fn document(mut self) -> Result<Node, Diagnostic> {
        let source = self.source;
        for next in Parser::new_from_str(source.text()) {
            let (event, at) = next.map_err(|error| {
                let at = error.marker().byte_offset().unwrap_or(usize::MAX);
                syntax_error(&source.span(at..at.saturating_add(1)), &error.info())
            })?;
            self.accept(event, source.span(at.byte_range().unwrap_or_default()))?;
        }
        self.root.filter(|root| !root.is_null()).ok_or_else(|| {
            Diagnostic::at(&source.span(0..0), "the file is empty")
                .help("write its keys, or remove it")
        })
    }

    fn accept(&mut self, event: Event<'_>, span: Span) -> Result<(), Diagnostic> {
        let is_text = event.tag().is_some_and(|tag| tag.core_suffix() == Some("str"));
        if let Some(tag) = event.tag().filter(|_| !is_text) {
            let message = format!("the tag `{}` is not supported", tag.original());
            self.problems.error(&span, message, "put text that starts with `!` in quotes");
        }
        let anchor = event.anchor_id().unwrap_or(0);
        match event {
            Event::Scalar { value, style, .. } => {
                let size = value.len() + 1;
                self.grow(size, 0, &span)?;
                let plain = matches!(style, ScalarStyle::Plain { .. }) && !is_text;
                let kind = Kind::Scalar { text: value.as_ref().into(), plain };
                self.add(
                    Built { node: Node { kind, written: span.range(), span }, size, height: 0 },
                    anchor,
                )
            }
            Event::Alias { anchor_id, .. } => {
                let Some(mut built) = self.anchors.get(&anchor_id).cloned() else {
                    return Err(Diagnostic::at(&span, "this alias stands inside its own anchor")
                        .help("a value cannot contain itself"));
                };
                self.grow(built.size, built.height, &span)?;
                (built.node.written, built.node.span) = (span.range(), span);
                self.add(built, 0)
            }
            Event::SequenceStart { style, .. } => self.begin(false, style, anchor, &span),
            Event::MappingStart { style, .. } => self.begin(true, style, anchor, &span),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(&span),
            _ => Ok(()),
        }
    }

    fn grow(&mut self, size: usize, height: usize, span: &Span) -> Result<(), Diagnostic> {
        self.size += size;
        if self.size > MAX_SIZE {
            return Err(Diagnostic::at(
                span,
                "the file is larger than 4 MiB with its aliases expanded",
            )
            .help("use fewer aliases, or move long texts to files of their own"));
        }
        if self.open.len() + height > MAX_DEPTH {
            return Err(too_deep(span));
        }
        Ok(())
    }

    fn begin(
        &mut self,
        is_map: bool,
        style: StructureStyle,
        anchor: usize,
        span: &Span,
    ) -> Result<(), Diagnostic> {
        let size_before = self.size;
        self.grow(1, 1, span)?;
        self.open.push(Open {
            is_map,
            is_flow: style == StructureStyle::Flow,
            anchor,
            start: span.range().start,
            size_before,
            height: 1,
            children: Vec::new(),
        });
        Ok(())
    }

    fn end(&mut self, closer: &Span) -> Result<(), Diagnostic> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        // The end of a block is reported at the next token, past blank lines and comments.
        let last = open.children.iter().rev().take(2).map(|child| child.span.range().end).max();
        let end = match last {
            Some(end) if !open.is_flow => end,
            _ if closer.text().starts_with([']', '}']) => closer.range().start + 1,
            _ => last.unwrap_or(open.start),
        };
        let kind = if open.is_map {
            Kind::Map(self.entries(open.children).into())
        } else {
            Kind::List(open.children.into())
        };
        let node = Node { kind, span: self.source.span(open.start..end), written: open.start..end };
        self.add(
            Built { node, size: self.size - open.size_before, height: open.height },
            open.anchor,
        )
    }

    fn add(&mut self, built: Built, anchor: usize) -> Result<(), Diagnostic> {
        if anchor != 0 {
            self.anchors.insert(anchor, built.clone());
        }
        match self.open.last_mut() {
            Some(parent) => {
                parent.height = parent.height.max(built.height + 1);
                parent.children.push(built.node);
            }
            None if built.node.is_null() => {}
            None if self.root.is_none() => self.root = Some(built.node),
            None => {
                return Err(Diagnostic::at(&built.node.span, "a second document would be ignored")
                    .help("remove the `---` above it"));
            }
        }
        Ok(())
    }

    fn entries(&mut self, children: Vec<Node>) -> Vec<(Spanned<String>, Node)> {
        let mut entries: Vec<(Spanned<String>, Node)> = Vec::with_capacity(children.len() / 2);
        let mut positions: HashMap<&str, usize> = HashMap::new();
        let mut merges = Vec::new();
        for [key, value] in children.as_chunks().0 {
            let Kind::Scalar { text, plain } = &key.kind else {
                self.problems.error(
                    key,
                    "a key must be text",
                    "put text that starts with `{` or `[` in quotes",
                );
                continue;
            };
            if *plain && &**text == "<<" {
                merges.push(value);
                continue;
            }
            let mut value = value.clone();
            value.span = self.span_under(key, &value);
            match positions.entry(text) {
                Entry::Vacant(slot) => {
                    slot.insert(entries.len());
                    entries.push((key.span.wrap(text.to_string()), value));
                }
                Entry::Occupied(slot) => {
                    let (first, earlier) = &mut entries[*slot.get()];
                    let help = format!("it is already set on line {}; keep one", first.span.line());
                    self.problems.error(key, format!("duplicate key `{text}`"), help);
                    *earlier = value;
                }
            }
        }
        if !merges.is_empty() {
            self.merge(&merges, &mut entries);
        }
        entries
    }

    /// A value that is empty or starts on a later line is shown from its key.
    fn span_under(&self, key: &Node, value: &Node) -> Span {
        let (key, own) = (key.span.range(), value.span.range());
        let between = self.source.text().get(key.end..own.start).unwrap_or_default();
        match value.plain() {
            Some("") => self.source.span(key),
            _ if between.contains('\n') => self.source.span(key.start..own.end),
            _ => value.span.clone(),
        }
    }

    /// Adds the keys of the `<<` maps that `entries` does not have yet.
    fn merge(&mut self, merges: &[&Node], entries: &mut Vec<(Spanned<String>, Node)>) {
        let mut taken: HashSet<String> = entries.iter().map(|(key, _)| key.value.clone()).collect();
        for merged in
            merges.iter().flat_map(|&value| value.items().unwrap_or(std::slice::from_ref(value)))
        {
            let Some(inherited) = merged.entries() else {
                self.problems.error(
                    merged,
                    "the merge key `<<` needs a map or a list of maps",
                    "write `<<: *anchor`",
                );
                continue;
            };
            entries.extend(
                inherited.iter().filter(|(key, _)| taken.insert(key.value.clone())).cloned(),
            );
        }
    }
}

fn too_deep(span: &Span) -> Diagnostic {
    Diagnostic::at(span, "the file is nested more than 64 levels deep").help("flatten it")
}

fn syntax_error(span: &Span, reason: &str) -> Diagnostic {
    // The scanner looks ahead through open brackets, and can meet its own limit before we see ours.
    if reason.contains("recursion limit") {
        return too_deep(span);
    }
    Diagnostic::at(span, format!("invalid YAML: {reason}"))
        .help("indent with spaces, and quote text that holds `: ` or ` #` or starts with a symbol")
}
