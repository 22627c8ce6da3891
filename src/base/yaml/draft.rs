//! A document that is made by the program: it can be used as a tree, or written as a file.

use std::path::Path;

use serde_json::Value;

use super::{Json, Kind, Node, block_scalar, flow_scalar};
use crate::base::diagnostic::{Source, Span};

#[derive(Clone, Debug, PartialEq)]
pub enum Draft {
    Text(String),
    /// Text that is written as a block of lines where it can be.
    Passage(String),
    Number(usize),
    Flag(bool),
    /// A scalar without quotes, as it was spelt where it was read.
    Plain(String),
    List(Vec<Draft>),
    Map(Vec<(String, Draft)>),
    /// A list or a map that is written on one line.
    Inline(Box<Draft>),
}

impl Draft {
    pub fn text(text: impl ToString) -> Self {
        Self::Text(text.to_string())
    }

    pub fn map<K: ToString>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Self::Map(entries.into_iter().map(|(key, value)| (key.to_string(), value)).collect())
    }

    pub fn of(node: &Node) -> Self {
        match &node.kind {
            Kind::Scalar { text, plain: true }
                if node.is_null() || !matches!(Json::of(node), Value::String(_)) =>
            {
                Self::Plain(text.to_string())
            }
            Kind::Scalar { text, .. } => Self::Passage(text.to_string()),
            Kind::List(items) => Self::List(items.iter().map(Self::of).collect()).inline(),
            Kind::Map(entries) => {
                Self::map(entries.iter().map(|(key, value)| (&key.value, Self::of(value))))
            }
        }
    }

    /// A list of texts on one line.
    pub fn words(words: impl IntoIterator<Item = impl ToString>) -> Self {
        Self::List(words.into_iter().map(Self::text).collect()).inline()
    }

    pub fn inline(self) -> Self {
        Self::Inline(Box::new(self))
    }

    /// The tree that loading it from `file` would give. It has no text, so every span is empty.
    pub fn to_node(&self, file: &Path) -> Node {
        self.node_at(&Source::new(file, "").span(0..0))
    }

    /// The text of a file that holds it.
    pub fn to_yaml(&self) -> String {
        self.block(0).trim_start().to_owned() + "\n"
    }

    /// Without the wish to be written on one line.
    pub(super) fn bare(&self) -> &Self {
        if let Self::Inline(inner) = self { inner.bare() } else { self }
    }

    fn node_at(&self, span: &Span) -> Node {
        let plain = |text: String| Kind::Scalar { text: text.into(), plain: true };
        let kind = match self {
            Self::Text(text) | Self::Passage(text) => {
                Kind::Scalar { text: text.as_str().into(), plain: false }
            }
            Self::Number(number) => plain(number.to_string()),
            Self::Flag(flag) => plain(flag.to_string()),
            Self::Plain(text) => plain(text.clone()),
            Self::List(items) => Kind::List(items.iter().map(|item| item.node_at(span)).collect()),
            Self::Map(entries) => {
                let entry =
                    |(key, value): &(String, Self)| (span.wrap(key.clone()), value.node_at(span));
                Kind::Map(entries.iter().map(entry).collect())
            }
            Self::Inline(inner) => return inner.node_at(span),
        };
        Node { kind, span: span.clone(), written: 0..0 }
    }

    /// What follows the `:` of its key, where its own lines are indented by `indent`.
    pub(super) fn block(&self, indent: usize) -> String {
        let margin = " ".repeat(indent);
        match self {
            Self::Passage(text) => format!(" {}", block_scalar(text, indent)),
            Self::List(items) if !items.is_empty() => items
                .iter()
                .map(|item| format!("\n{margin}- {}", item.block(indent + 2).trim_start()))
                .collect(),
            Self::Map(entries) if !entries.is_empty() => entries
                .iter()
                .map(|(key, value)| {
                    format!("\n{margin}{}:{}", flow_scalar(key), value.block(indent + 2))
                })
                .collect(),
            _ => format!(" {}", self.flow()),
        }
    }

    pub(super) fn flow(&self) -> String {
        match self {
            Self::Text(text) | Self::Passage(text) => flow_scalar(text),
            Self::Number(number) => number.to_string(),
            Self::Flag(flag) => flag.to_string(),
            Self::Plain(text) => text.clone(),
            Self::List(items) => {
                format!("[{}]", items.iter().map(Self::flow).collect::<Vec<_>>().join(", "))
            }
            Self::Map(entries) => {
                let entry = |(key, value): &(String, Self)| {
                    format!("{}: {}", flow_scalar(key), value.flow())
                };
                format!("{{{}}}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
            Self::Inline(inner) => inner.flow(),
        }
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::collection::{btree_map, vec};
    use proptest::prelude::*;

    use super::*;
    use crate::base::diagnostic::Diagnostics;
    use crate::base::yaml::parse;
    use crate::testing::seeded;

    pub fn documents() -> impl Strategy<Value = Draft> {
        const TEXT: &str = "[-a1:#&*!|>'\"{\\[, \\n\\té~.]{0,6}|no|null|0x1f|1e3|true";
        let scalar = prop_oneof![
            TEXT.prop_map(Draft::Text),
            TEXT.prop_map(Draft::Passage),
            any::<u32>().prop_map(|number| Draft::Number(number as usize)),
            any::<bool>().prop_map(Draft::Flag),
        ];
        let value = scalar.prop_recursive(4, 24, 4, |inner| {
            prop_oneof![
                vec(inner.clone(), 0..4).prop_map(Draft::List),
                btree_map(TEXT, inner.clone(), 0..4).prop_map(Draft::map),
                inner.prop_map(Draft::inline),
            ]
        });
        btree_map(TEXT, value, 1..4).prop_map(Draft::map)
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn its_text_loads_as_its_tree(draft in documents()) {
            let loaded = parse(&Source::new("f", draft.to_yaml()), &mut Diagnostics::default());
            let tree = Json::of(&draft.to_node(Path::new("f")));
            prop_assert_eq!(loaded.as_ref().map(Json::of), Some(tree), "{}", draft.to_yaml());
        }
    }
}
