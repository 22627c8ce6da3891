//! Where a value of a record comes from.

use std::collections::BTreeMap;

use regex::Regex;

use super::Query;
use crate::base::diagnostic::{Diagnostics, Span};
use crate::base::yaml::{Decode, Kind, Node};
use crate::gate::pattern;
use crate::gate::spec::reading::Translation;

#[derive(Debug)]
pub struct Mapping {
    pub origin: Origin,
    pub span: Span,
}

/// Where a query starts.
#[derive(Clone, Copy, Debug)]
pub enum Base {
    Record,
    /// The nearest object around the record.
    Parent,
    Root,
}

#[derive(Debug)]
pub enum Origin {
    Query(Base, Query),
    /// The key under which the record, or its list, stands.
    Key,
    Constant(String),
    /// Texts joined together. It has no value if one of them has none.
    Template(Vec<Mapping>),
    /// The first of these that has a value.
    First(Vec<Mapping>),
    /// The first group of a match.
    Part(Box<Mapping>, Regex),
    Translated(Box<Mapping>, BTreeMap<String, String>),
    /// A written `null`: it is fine for there to be no value.
    Nothing,
}

impl Mapping {
    pub fn compile(node: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let origin = match &node.kind {
            _ if node.is_null() => Origin::Nothing,
            Kind::Scalar { text, .. } => return Self::of_text(text, &node.span, problems),
            Kind::List(items) => Origin::First(
                items.iter().filter_map(|item| Self::compile(item, problems)).collect(),
            ),
            Kind::Map(_) => {
                let Translation { from, pattern: part, map } = Translation::decode(node, problems)?;
                let mut from = Self::compile(&from.0, problems)?;
                if let Some(part) = part {
                    let regex = pattern(&part, problems)?;
                    if regex.captures_len() < 2 {
                        problems.error(
                            &part,
                            "this has no group",
                            "put the part that you want in `()`",
                        );
                    }
                    from = Self { origin: Origin::Part(Box::new(from), regex), span: part.span };
                }
                let map = map.0.into_iter().map(|(old, new)| (old.value, new.value)).collect();
                Origin::Translated(Box::new(from), map)
            }
        };
        Some(Self { origin, span: node.span.clone() })
    }

    pub fn of_text(text: &str, span: &Span, problems: &mut Diagnostics) -> Option<Self> {
        let origin = match text.strip_prefix('$') {
            Some(literal) if literal.starts_with('$') => Origin::Constant(literal.to_owned()),
            Some(rest) => Self::selector(rest, span, problems)?,
            None if text.contains("{$") => Self::template(text, span, problems)?,
            None => Origin::Constant(text.to_owned()),
        };
        Some(Self { origin, span: span.clone() })
    }

    fn selector(after_dollar: &str, span: &Span, problems: &mut Diagnostics) -> Option<Origin> {
        let (name, path) = after_dollar.split_at(
            after_dollar.find(|c: char| !c.is_ascii_alphabetic()).unwrap_or(after_dollar.len()),
        );
        let base = match name {
            "key" if path.is_empty() => return Some(Origin::Key),
            "" => Base::Record,
            "parent" => Base::Parent,
            "root" => Base::Root,
            _ => {
                let help = format!(
                    "a field of the record is `$.{name}`; the others are `$parent`, `$root` and `$key`"
                );
                problems.error(span, format!("unknown starting point `${name}`"), help);
                return None;
            }
        };
        Some(Origin::Query(base, Query::compile(&format!("${path}"), span, problems)?))
    }

    fn template(mut text: &str, span: &Span, problems: &mut Diagnostics) -> Option<Origin> {
        let mut parts = Vec::new();
        let mut push = |origin| parts.push(Self { origin, span: span.clone() });
        while let Some((before, inside)) = text.split_once("{$") {
            let Some((selector, after)) = inside.split_once('}') else {
                problems.error(
                    span,
                    "a `{` of the template is not closed",
                    "write it like `SC{$.code}`",
                );
                return None;
            };
            push(Origin::Constant(before.to_owned()));
            push(Self::selector(selector, span, problems)?);
            text = after;
        }
        push(Origin::Constant(text.to_owned()));
        Some(Origin::Template(parts))
    }
}
