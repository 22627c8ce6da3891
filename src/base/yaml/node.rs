//! A YAML document as a tree in which every value knows where it was written.

use std::ops::Range;
use std::sync::Arc;

use crate::base::diagnostic::{Placed, Span, Spanned, quoted};

/// One value. Cloning is cheap, which is how an alias shares its anchor.
#[derive(Clone, Debug)]
pub struct Node {
    pub kind: Kind,
    /// Where messages point. For a value on lines of its own, it starts at the key.
    pub span: Span,
    /// The value's own text.
    pub written: Range<usize>,
}

#[derive(Clone, Debug)]
pub enum Kind {
    /// Text exactly as spelt. Only a `plain`, unquoted one can be a number, a boolean or null.
    Scalar {
        text: Arc<str>,
        plain: bool,
    },
    List(Arc<[Node]>),
    Map(Arc<[(Spanned<String>, Node)]>),
}

impl Node {
    /// A node that is not written anywhere, and stands for what is written at `span`.
    pub fn implied(span: &Span, kind: Kind) -> Self {
        Self { kind, span: span.clone(), written: span.range() }
    }

    pub fn implied_text(span: &Span, text: &str) -> Self {
        Self::implied(span, Kind::Scalar { text: text.into(), plain: false })
    }

    pub fn implied_map<'k>(
        span: &Span,
        entries: impl IntoIterator<Item = (&'k str, Self)>,
    ) -> Self {
        let entries =
            entries.into_iter().map(|(key, value)| (value.span.wrap(key.to_owned()), value));
        Self::implied(span, Kind::Map(entries.collect()))
    }

    pub fn implied_list(span: &Span, items: impl IntoIterator<Item = Self>) -> Self {
        Self::implied(span, Kind::List(items.into_iter().collect()))
    }

    /// Those of its entries that have one of `keys`.
    pub fn picked<'a>(&'a self, keys: &'a [&'a str]) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.entries().unwrap_or_default().iter();
        entries
            .filter(|(key, _)| keys.contains(&key.as_str()))
            .map(|(key, value)| (key.as_str(), value.clone()))
    }

    /// The spelling of any scalar but null.
    pub fn text(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, .. } if !self.is_null() => Some(text),
            _ => None,
        }
    }

    /// The text of a scalar in quotes, which in JSON is a string.
    pub fn string(&self) -> Option<&str> {
        self.text().filter(|_| self.plain().is_none())
    }

    /// The spelling of an unquoted scalar.
    pub fn plain(&self) -> Option<&str> {
        match &self.kind {
            Kind::Scalar { text, plain: true } => Some(text),
            _ => None,
        }
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &self.kind {
            Kind::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn entries(&self) -> Option<&[(Spanned<String>, Node)]> {
        match &self.kind {
            Kind::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let found = self.entries()?.iter().find(|(name, _)| name.value == key);
        found.map(|(_, value)| value)
    }

    /// How a message calls this value.
    pub fn describe(&self) -> String {
        match &self.kind {
            _ if self.is_null() => "no value".to_owned(),
            Kind::Scalar { text, plain: true } => quoted(text),
            Kind::Scalar { text, .. } => format!("the quoted text {}", quoted(text)),
            Kind::List(_) => "a list".to_owned(),
            Kind::Map(_) => "a map".to_owned(),
        }
    }

    /// This value laid over `base`: maps merge key by key, null removes a key of the base, and
    /// anything else replaces.
    pub fn over(&self, base: &Node) -> Node {
        let merged = self.map_over(base, Self::over);
        Node { kind: merged.unwrap_or_else(|| self.kind.clone()), ..self.clone() }
    }

    /// The same if both are maps, where `merge` is given the two values of a key that both have.
    pub fn map_over(
        &self,
        base: &Node,
        mut merge: impl FnMut(&Node, &Node) -> Node,
    ) -> Option<Kind> {
        let (own, inherited) = (self.entries()?, base.entries()?);
        let kept = inherited.iter().filter(|(key, _)| self.get(key).is_none()).cloned();
        let merged = own.iter().filter_map(|(key, value)| match base.get(key) {
            Some(_) if value.is_null() => None,
            Some(below) => Some((key.clone(), merge(value, below))),
            None => Some((key.clone(), value.clone())),
        });
        Some(Kind::Map(kept.chain(merged).collect()))
    }
}

impl Placed for Node {
    fn place(&self) -> &Span {
        &self.span
    }
}
