//! Turns a tool's output into one JSON document, whatever its syntax.

use regex::Regex;
use serde_json::Value;

use super::json;
use crate::base::diagnostic::quoted;
use crate::gate::profile::{Reader, Syntax};
use crate::gate::{Oddity, Unreadable};

/// A value takes some fifty times its text in memory, so the limit on output is not enough.
const MAX_VALUES: usize = 2_000_000;
const TOO_MANY: &str = "the report passes the limit of 2,000,000 values; check a smaller project";

/// `text` without the lines that the reader ignores.
pub fn relevant<'a>(reader: &Reader, text: &'a str) -> std::borrow::Cow<'a, str> {
    match &reader.ignore {
        Some(ignore) => text
            .split_inclusive('\n')
            .filter(|line| !ignore.is_match(line.trim_end_matches(['\r', '\n'])))
            .collect(),
        None => text.into(),
    }
}

pub fn parse(reader: &Reader, text: &str, oddities: &mut Vec<Oddity>) -> Result<Value, Unreadable> {
    let text = relevant(reader, text);
    let parsed = match &reader.syntax.value {
        Syntax::Json if json_values(&text) > MAX_VALUES => Err(TOO_MANY.to_owned()),
        Syntax::JsonLines if text.lines().map(json_values).sum::<usize>() > MAX_VALUES => {
            Err(TOO_MANY.to_owned())
        }
        Syntax::Json => json::first_value(&text).map(|(value, rest)| {
            if !rest.is_empty() {
                oddities.push(Oddity::TextAfterJson(quoted(rest)));
            }
            value
        }),
        Syntax::JsonLines => {
            let lines = (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty());
            lines
                .map(|(number, line)| {
                    let value = serde_json::from_str::<Value>(line).map_err(|_| {
                        format!("line {number} of the output is not JSON: {}", quoted(line))
                    })?;
                    json::refuse_lost_keys(line).map(|()| value)
                })
                .collect()
        }
        Syntax::Regex(regex) => matches(regex, &text),
    };
    parsed.map_err(|message| Unreadable::new(&reader.syntax.span, message))
}

/// At most how many values `text` holds, found without building them.
fn json_values(text: &str) -> usize {
    let (mut values, mut in_string, mut bytes) = (1, false, text.bytes());
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => in_string = !in_string,
            b'\\' => drop(bytes.next()),
            b',' | b'[' | b'{' if !in_string => values += 1,
            _ => {}
        }
    }
    values
}

/// A line that no match touches is an error: otherwise a change of format would read as "clean".
fn matches(regex: &Regex, text: &str) -> Result<Value, String> {
    let refuse_stray = |gap: &str| match gap.lines().find(|line| !line.trim().is_empty()) {
        Some(line) => Err(format!(
            "a line of the output matches neither `pattern` nor `ignore`: {}",
            quoted(line)
        )),
        None => Ok(()),
    };
    let (mut records, mut covered) = (Vec::new(), 0);
    for captures in regex.captures_iter(text).filter(|captures| !captures.get_match().is_empty()) {
        let whole = captures.get_match();
        let first_line = text[..whole.start()].rfind('\n').map_or(0, |at| at + 1);
        refuse_stray(text.get(covered..first_line).unwrap_or_default())?;
        let last = text.floor_char_boundary(whole.end() - 1);
        covered = text[last..].find('\n').map_or(text.len(), |at| last + at);
        let groups = regex
            .capture_names()
            .flatten()
            .map(|name| (name, captures.name(name).map(|group| group.as_str())));
        records.push(groups.collect::<Value>());
        if records.len() * regex.captures_len() > MAX_VALUES {
            return Err(TOO_MANY.to_owned());
        }
    }
    refuse_stray(&text[covered..])?;
    Ok(records.into())
}
