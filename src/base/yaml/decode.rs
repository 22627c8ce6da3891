//! Reads typed values from the tree, carrying on past each problem.

use std::time::Duration;

use derive_more::Deref;
use serde_json::Value;

use super::{Kind, Node, scalar};
use crate::base::diagnostic::{Diagnostics, Spanned, suggestion};

/// A type that can be read from YAML.
pub trait Decode: Sized {
    /// Reads `node`. It returns `None` only after it has recorded why.
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self>;

    /// The value of a key that is left out, or `None` if the key is required.
    fn absent() -> Option<Self> {
        None
    }

    /// Takes it out of the map in which it is the field `key`.
    fn take_from(fields: &mut Fields<'_>, key: &'static str) -> Option<Self> {
        fields.take(key)
    }
}

/// Records that `node` is not what was `expected`.
pub fn mismatch<T>(node: &Node, expected: &str, problems: &mut Diagnostics) -> Option<T> {
    let help = if node.is_null() {
        "a key with no value would be ignored: give it one, or remove it".to_owned()
    } else {
        format!("write {expected} here")
    };
    problems.error(node, format!("expected {expected}, found {}", node.describe()), help);
    None
}

/// The keys of one map, handed out by name.
pub struct Fields<'a> {
    node: &'a Node,
    problems: &'a mut Diagnostics,
    known: Vec<&'static str>,
    missing: Vec<&'static str>,
}

impl<'a> Fields<'a> {
    pub fn of(node: &'a Node, problems: &'a mut Diagnostics) -> Option<Self> {
        if node.entries().is_none() {
            return mismatch(node, "a map", problems);
        }
        Some(Self { node, problems, known: Vec::new(), missing: Vec::new() })
    }

    /// The value of `key`. A faulty optional value reads as absent, so that compiling goes on.
    pub fn take<T: Decode>(&mut self, key: &'static str) -> Option<T> {
        let key = key.trim_start_matches("r#");
        self.known.push(key);
        match self.node.get(key) {
            Some(value) => T::decode(value, self.problems).or_else(T::absent),
            None => T::absent().or_else(|| {
                self.missing.push(key);
                None
            }),
        }
    }

    /// Accepts keys that are read elsewhere.
    pub fn pass_over(&mut self, keys: &[&'static str]) {
        self.known.extend(keys);
    }

    /// The entries that were not taken.
    pub fn rest(&self) -> Vec<(Spanned<String>, Node)> {
        let entries = self.node.entries().unwrap_or_default().iter();
        entries.filter(|(key, _)| !self.known.contains(&key.as_str())).cloned().collect()
    }

    /// Reports the keys that were not taken, and the required ones that are missing.
    pub fn finish(self) {
        let mut advice = Vec::new();
        for (key, _) in self.rest() {
            let help = suggestion(&key, self.known.iter().copied());
            self.problems.error(&key, format!("unknown key `{}`", key.value), &help);
            advice.push(help);
        }
        for key in self.missing {
            if !advice.contains(&suggestion(key, [key])) {
                self.problems.error(
                    &self.node.span,
                    format!("`{key}` is missing"),
                    format!("add `{key}:` to this map"),
                );
            }
        }
    }
}

/// Any scalar, with its spelling kept: `1.10` and `no` are text.
pub type Text = Spanned<String>;

/// The texts without their places.
pub fn texts(written: &[Text]) -> Vec<String> {
    written.iter().map(|text| text.value.clone()).collect()
}

impl Decode for String {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        node.text().map(str::to_owned).or_else(|| mismatch(node, "text", problems))
    }
}

impl Decode for bool {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        node.boolean().or_else(|| mismatch(node, "true or false", problems))
    }
}

impl Decode for usize {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let number = node.number();
        number.or_else(|| mismatch(node, "a whole number, 0 or more", problems))
    }
}

impl Decode for u8 {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let number = node.number();
        number.or_else(|| mismatch(node, "a whole number from 0 to 255", problems))
    }
}

impl Decode for f64 {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let number = node.number().filter(|number: &f64| number.is_finite() && *number >= 0.0);
        number.or_else(|| mismatch(node, "a number, 0 or more", problems))
    }
}

impl Decode for Duration {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let duration = node.text().and_then(|text| humantime::parse_duration(text).ok());
        let duration = duration.filter(|duration| !duration.is_zero());
        duration.or_else(|| {
            mismatch(node, "a time above zero with its unit, such as 30s or 500ms", problems)
        })
    }
}

impl Decode for Node {
    fn decode(node: &Node, _: &mut Diagnostics) -> Option<Self> {
        Some(node.clone())
    }
}

impl<T: Decode> Decode for Spanned<T> {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        T::decode(node, problems).map(|value| node.span.wrap(value))
    }
}

impl<T: Decode> Decode for Option<T> {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        T::decode(node, problems).map(Some)
    }

    fn absent() -> Option<Self> {
        Some(None)
    }
}

impl<T: Decode> Decode for Vec<T> {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let items = node.items().or_else(|| mismatch(node, "a list", problems))?;
        Some(items.iter().filter_map(|item| T::decode(item, problems)).collect())
    }

    fn absent() -> Option<Self> {
        Some(Vec::new())
    }
}

/// An optional value for which `null` is a way to say "not set".
#[derive(Clone, Debug, Default)]
pub struct Nullable<T>(pub Option<T>);

impl<T: Decode> Decode for Nullable<T> {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        if node.is_null() { Self::absent() } else { Option::decode(node, problems).map(Self) }
    }

    fn absent() -> Option<Self> {
        Some(Self(None))
    }
}

/// A map whose keys the user chooses, in the order written.
#[derive(Clone, Debug, Deref)]
#[deref(forward)]
pub struct Entries<T>(pub Vec<(Text, T)>);

impl<T> Default for Entries<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Decode> Decode for Entries<T> {
    fn decode(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let entries = node.entries().or_else(|| mismatch(node, "a map", problems))?;
        let decoded = entries
            .iter()
            .filter_map(|(key, value)| Some((key.clone(), T::decode(value, problems)?)));
        Some(Self(decoded.collect()))
    }

    fn absent() -> Option<Self> {
        Some(Self::default())
    }
}

/// Any value, read as JSON.
#[derive(Clone, Debug)]
pub struct Json(pub Value);

impl Json {
    pub fn of(node: &Node) -> Value {
        match &node.kind {
            _ if node.is_null() => Value::Null,
            Kind::Scalar { text, plain: true } => scalar::untyped(text),
            Kind::Scalar { text, plain: false } => Value::String(text.to_string()),
            Kind::List(items) => items.iter().map(Self::of).collect(),
            Kind::Map(entries) => {
                entries.iter().map(|(key, value)| (key.value.clone(), Self::of(value))).collect()
            }
        }
    }
}

impl Decode for Json {
    fn decode(node: &Node, _: &mut Diagnostics) -> Option<Self> {
        Some(Self(Self::of(node)))
    }
}
