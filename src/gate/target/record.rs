//! The records of a document, and the values that mappings take from them.

use serde_json::Value;
use serde_json_path::PathElement;

use crate::base::diagnostic::clip;
use crate::gate::profile::{Base, Mapping, Origin, Query, Records};
use crate::gate::{FieldKind, FieldValue, Unreadable};

#[derive(Clone, Copy)]
pub struct Record<'a> {
    pub value: &'a Value,
    /// The nearest object around the record, and the record's key in it.
    pub parent: Option<(&'a Value, &'a str)>,
    root: &'a Value,
}

/// What a mapping gives for one record.
pub enum Selected {
    Value(Value),
    /// The tool or the profile says that there is no value.
    Null,
    /// The path leads nowhere, which may be a mistake in the profile.
    Nothing,
}

/// The records of `document`, provided that it has the shape which the profile gives it.
pub fn records<'a>(records: &Records, document: &'a Value) -> Result<Vec<Record<'a>>, Unreadable> {
    let lacks = |query: &Query| {
        Unreadable::new(&query.span, format!("the output has nothing at `{}`", query.text))
    };
    if let Some(required) =
        records.require.as_ref().filter(|required| required.select(document).is_empty())
    {
        return Err(lacks(required));
    }
    match (records.list.select(document).first(), &records.require) {
        (Some(Value::Array(_)), _) | (None | Some(Value::Null), Some(_)) => {}
        (Some(Value::Object(_)), _) if !records.is_array => {}
        (None, None) => return Err(lacks(&records.list)),
        (Some(other), _) => {
            let message = format!(
                "`{}` should be a list, and is {}",
                records.list.text,
                clip(&other.to_string(), 100)
            );
            return Err(Unreadable::new(&records.list.span, message));
        }
    }
    Ok(select(&records.query, document))
}

pub fn select<'a>(query: &Query, root: &'a Value) -> Vec<Record<'a>> {
    let located = query.path.query_located(root).into_iter().map(|node| {
        let (mut at, mut parent) = (root, None);
        for element in node.location().iter() {
            at = match *element {
                PathElement::Name(key) => {
                    parent = Some((at, key));
                    &at[key]
                }
                PathElement::Index(index) => &at[index],
            };
        }
        Record { value: node.node(), parent, root }
    });
    located.collect()
}

/// A misspelt inner list selects nothing, just as a clean report does.
pub fn lacks_inner_list(records: &Records, document: &Value) -> Option<Unreadable> {
    let (holders, lists) = records.nested.as_ref()?;
    if holders.select(document).is_empty() || !lists.select(document).is_empty() {
        return None;
    }
    let advice = "if the gate leaves an empty list out, say with `require` what it always prints";
    Some(Unreadable::new(
        &lists.span,
        format!("the output has nothing at `{}`; {advice}", lists.text),
    ))
}

impl Record<'_> {
    pub fn select(&self, mapping: &Mapping) -> Selected {
        match &mapping.origin {
            Origin::Query(base, query) => match self.query(*base, query).first() {
                None => Selected::Nothing,
                Some(Value::Null) => Selected::Null,
                Some(&value) => Selected::Value(value.clone()),
            },
            Origin::Key => {
                self.parent.map_or(Selected::Nothing, |(_, key)| Selected::Value(key.into()))
            }
            Origin::Constant(text) => Selected::Value(text.as_str().into()),
            Origin::Nothing => Selected::Null,
            Origin::First(choices) => {
                choices.iter().fold(Selected::Nothing, |so_far, choice| {
                    match (so_far, self.select(choice)) {
                        (found @ Selected::Value(_), _)
                        | (found @ Selected::Null, Selected::Nothing)
                        | (_, found) => found,
                    }
                })
            }
            Origin::Part(from, regex) => match self.select(from) {
                Selected::Value(value) => {
                    let text = spelling(&value);
                    let part = regex.captures(&text).and_then(|found| found.get(1));
                    part.map_or(Selected::Nothing, |part| Selected::Value(part.as_str().into()))
                }
                none => none,
            },
            Origin::Translated(from, map) => match self.select(from) {
                Selected::Value(value) => Selected::Value(
                    map.get(&spelling(&value)).map_or(value, |new| new.as_str().into()),
                ),
                none => none,
            },
            Origin::Template(parts) => {
                let mut text = String::new();
                for part in parts {
                    match (self.select(part), &part.origin) {
                        (Selected::Value(_), Origin::Query(base, query)) => {
                            text += &self
                                .query(*base, query)
                                .into_iter()
                                .map(spelling)
                                .collect::<Vec<_>>()
                                .join(", ");
                        }
                        (Selected::Value(value), _) => text += &spelling(&value),
                        (none, _) => return none,
                    }
                }
                Selected::Value(text.into())
            }
        }
    }

    /// The mapping's value as text, if it has one.
    pub fn text(&self, mapping: &Mapping) -> Option<String> {
        match self.select(mapping) {
            Selected::Value(value) => Some(spelling(&value)),
            Selected::Null | Selected::Nothing => None,
        }
    }

    /// The record, short enough for a message.
    pub fn sample(&self) -> String {
        clip(&self.value.to_string(), 300).into_owned()
    }

    fn query(&self, base: Base, query: &Query) -> Vec<&Value> {
        let start = match base {
            Base::Record => Some(self.value),
            Base::Parent => self.parent.map(|(parent, _)| parent),
            Base::Root => Some(self.root),
        };
        start.map(|start| query.select(start)).unwrap_or_default()
    }
}

/// `value` as a field of the given kind. Digits in a string are a number, and a number is a text.
pub fn convert(
    value: &Value,
    kind: FieldKind,
    name: &str,
    mapping: &Mapping,
) -> Result<FieldValue, Unreadable> {
    let text = (!value.is_array() && !value.is_object()).then(|| spelling(value));
    let (converted, expected) = match kind {
        FieldKind::Text => (text.map(FieldValue::Text), "text"),
        FieldKind::Number => {
            (text.and_then(|text| text.parse().ok()).map(FieldValue::Number), "a whole number")
        }
        FieldKind::Flag => {
            (text.and_then(|text| text.parse().ok()).map(FieldValue::Flag), "true or false")
        }
    };
    converted.ok_or_else(|| {
        Unreadable::new(
            &mapping.span,
            format!(
                "`{name}` should be {expected}, and its mapping selects {}",
                clip(&value.to_string(), 200)
            ),
        )
    })
}

fn spelling(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        other => other.to_string(),
    }
}
