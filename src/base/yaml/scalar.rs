//! What an unquoted scalar means. No other file decides that.
//!
//! Where any value may stand, serde_yaml is the reference. Where a key's type is known, the
//! spellings that people use for that type count too: `no` is false, and `007` is 7.

use std::str::FromStr;

use serde_json::Value;

use super::Node;

impl Node {
    pub fn is_null(&self) -> bool {
        matches!(self.plain(), Some("" | "~" | "null" | "Null" | "NULL"))
    }

    /// Its value for a key that takes true or false.
    pub fn boolean(&self) -> Option<bool> {
        flag(self.plain()?)
    }

    /// Its value for a key that takes a number.
    pub fn number<T: FromStr>(&self) -> Option<T> {
        self.plain()?.parse().ok()
    }
}

/// The value that `text` has where it stands for true or false.
pub fn flag(text: &str) -> Option<bool> {
    match text {
        "true" | "True" | "TRUE" | "yes" | "Yes" | "YES" | "on" | "On" | "ON" => Some(true),
        "false" | "False" | "FALSE" | "no" | "No" | "NO" | "off" | "Off" | "OFF" => Some(false),
        _ => None,
    }
}

/// A value that is kept as text, in which `yes` must still mean what `true` does. `on` and `off`
/// stay as they are, since they are also among the values of options that are no flags.
pub fn with_one_spelling(text: &str) -> String {
    let word = text.to_lowercase();
    match flag(&word) {
        Some(flag) if !matches!(word.as_str(), "on" | "off") => flag.to_string(),
        _ => text.to_owned(),
    }
}

/// The value of an unquoted scalar, other than null, where any value may stand.
pub(super) fn untyped(text: &str) -> Value {
    // On its own, text such as `1 #` or `--- 1` would be read as more than a scalar.
    let is_one_word = !text.contains(char::is_whitespace);
    match serde_yaml::from_str(text) {
        Ok(typed @ (Value::Bool(_) | Value::Number(_))) if is_one_word => typed,
        _ => text.into(),
    }
}

/// Whether `text` is still that text when it is written without quotes, whatever its key takes.
pub(super) fn needs_no_quotes(text: &str) -> bool {
    flag(&text.to_lowercase()).is_none()
        && text != "<<"
        && serde_yaml::to_string(text).is_ok_and(|yaml| yaml.strip_suffix('\n') == Some(text))
}
