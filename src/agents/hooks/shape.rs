//! The types that an agent demands of the values in its files.

use std::fmt;

use serde_json::Value;

use crate::base::diagnostic::code_list;
use crate::base::yaml::{Json, Node};

#[derive(Clone, Copy, Debug)]
pub enum Shape {
    Text,
    Flag,
    Number,
    Url,
    OneOf(&'static [&'static str]),
    List,
    Texts,
    Map,
    MapOfTexts,
}

impl Shape {
    pub fn fits(self, value: &Value) -> bool {
        match (self, value) {
            (Self::Text, Value::String(_))
            | (Self::Flag, Value::Bool(_))
            | (Self::Number, Value::Number(_))
            | (Self::List, Value::Array(_))
            | (Self::Map, Value::Object(_)) => true,
            (Self::Url, Value::String(text)) => text.split_once(':').is_some_and(|(scheme, _)| {
                scheme.starts_with(char::is_alphabetic) && !scheme.contains(['/', ' ', '$'])
            }),
            (Self::OneOf(words), Value::String(text)) => words.contains(&text.as_str()),
            (Self::Texts, Value::Array(items)) => items.iter().all(Value::is_string),
            (Self::MapOfTexts, Value::Object(map)) => map.values().all(Value::is_string),
            _ => false,
        }
    }
}

impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Text => "a string",
            Self::Flag => "true or false, without quotes",
            Self::Number => "a number, without quotes",
            Self::Url => "a whole URL",
            Self::OneOf(words) => return write!(f, "one of {}", code_list(*words)),
            Self::List => "a list",
            Self::Texts => "a list of strings",
            Self::Map => "an object",
            Self::MapOfTexts => "an object of strings",
        })
    }
}

/// The first value of `map` that lacks its shape, and how to mend it. A key may be a dotted path.
pub fn misfit<'a, 'k>(
    map: &'a Node,
    shapes: impl IntoIterator<Item = &'k (&'k str, Shape)>,
) -> Option<(&'a Node, String)> {
    shapes.into_iter().find_map(|(key, shape)| {
        let value = key.split('.').try_fold(map, |map, key| map.get(key))?;
        (!shape.fits(&Json::of(value))).then(|| (value, format!("`{key}` must be {shape}")))
    })
}
