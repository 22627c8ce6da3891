//! The types that an agent demands of the values in its files.

use derive_more::Display;
use serde_json::Value;

use crate::base::diagnostic::code_list;
use crate::base::yaml::{Json, Node};

#[derive(Clone, Copy, Debug, Display)]
pub enum Shape {
    #[display("a string")]
    Text,
    #[display("true or false, without quotes")]
    Flag,
    #[display("a number, without quotes")]
    Number,
    #[display("a whole URL")]
    Url,
    #[display("one of {}", code_list(*_0))]
    OneOf(&'static [&'static str]),
    #[display("a list")]
    List,
    #[display("a list of strings")]
    Texts,
    #[display("an object")]
    Map,
    #[display("an object of strings")]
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
