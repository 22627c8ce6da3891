//! Reads a JSON value so that no part of it is lost.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fmt;

use serde::de;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

/// The first value of `text`, and what follows it.
pub fn first_value(text: &str) -> Result<(Value, &str), String> {
    let mut values = serde_json::Deserializer::from_str(text).into_iter();
    let value = match values.next() {
        Some(first) => first.map_err(|error| format!("the output is not JSON: {error}"))?,
        None => return Err("the output is empty, where JSON was expected".to_owned()),
    };
    let (own, rest) = text.split_at(values.byte_offset());
    refuse_lost_keys(own)?;
    if holds_a_value(rest) {
        let advice = "if it prints one on each line, write `format: jsonl`";
        return Err(format!("the output has a second JSON value, which would be lost; {advice}"));
    }
    Ok((value, rest.trim()))
}

/// Of two equal keys only the last is kept, which matters if the first held a list or an object.
pub fn refuse_lost_keys(value: &str) -> Result<(), String> {
    serde_json::from_str::<Filled>(value).map(drop).map_err(|error| error.to_string())
}

/// Whether a line of `text` begins an object or a list.
fn holds_a_value(mut text: &str) -> bool {
    loop {
        text = text.trim_start();
        let mut values = serde_json::Deserializer::from_str(text).into_iter::<IgnoredAny>();
        let line = text.lines().next().unwrap_or_default();
        // A log line such as `[1] done` only begins like JSON.
        let ends_line = |at: usize| {
            !text[at..].trim_start_matches([' ', '\r']).starts_with(|c| !"\n[{".contains(c))
        };
        if text.starts_with(['{', '[']) {
            match values.next() {
                Some(Ok(_)) if ends_line(values.byte_offset()) => return true,
                // A value that is cut short would have held findings too.
                Some(Err(error)) if error.is_eof() || error.line() > 1 => return true,
                _ => {}
            }
        }
        if line.is_empty() {
            return false;
        }
        text = &text[line.len()..];
    }
}

/// Whether a value is a list or an object with something in it.
struct Filled(bool);

#[derive(serde::Deserialize, Eq, Hash, PartialEq)]
struct Key<'a>(#[serde(borrow)] Cow<'a, str>);

impl<'de> Deserialize<'de> for Filled {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self(false))
    }
}

macro_rules! scalars {
    ($($method:ident($($kind:ty)?)),+) => {
        $(fn $method<E>(self $(, _: $kind)?) -> Result<Self, E> { Ok(self) })+
    };
}

impl<'de> Visitor<'de> for Filled {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    scalars!(
        visit_unit(),
        visit_bool(bool),
        visit_i64(i64),
        visit_u64(u64),
        visit_f64(f64),
        visit_str(&str)
    );

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<Self, A::Error> {
        while items.next_element::<Self>()?.is_some() {
            self.0 = true;
        }
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        let mut filled_keys = HashSet::new();
        while let Some((key, Self(is_filled))) = entries.next_entry::<Key<'_>, Self>()? {
            self.0 = true;
            if filled_keys.contains(&key) {
                let message = format!(
                    "the output repeats the key `{}`, and its first value would be lost,",
                    key.0
                );
                return Err(de::Error::custom(message));
            }
            if is_filled {
                filled_keys.insert(key);
            }
        }
        Ok(self)
    }
}
