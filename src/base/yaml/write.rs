//! Spells values as YAML that reads back the same.

use super::scalar;
use crate::base::diagnostic::printable;

/// `text` as a scalar that is safe on one line inside `{}` or `[]`.
pub fn flow_scalar(text: &str) -> String {
    let is_plain = printable(text) == text
        && !text.contains([',', '[', ']', '{', '}', '#', '\n', '\t'])
        && !text.starts_with([':', '?'])
        && scalar::needs_no_quotes(text);
    if is_plain { text.to_owned() } else { double_quoted(text) }
}

/// `text` as a literal block whose lines are indented by `indent`, or else in double quotes.
pub fn block_scalar(text: &str, indent: usize) -> String {
    let body = text.strip_suffix('\n').unwrap_or(text);
    // The first line sets the indentation, and blank lines at the end would be dropped.
    let fits = printable(text) == text
        && body.starts_with(|c: char| !c.is_whitespace())
        && body.ends_with(|c: char| !c.is_whitespace());
    if !fits {
        return double_quoted(text);
    }
    let header = if text.ends_with('\n') { "|" } else { "|-" };
    body.split('\n').fold(header.to_owned(), |block, line| {
        format!("{block}\n{}{line}", " ".repeat(if line.is_empty() { 0 } else { indent }))
    })
}

pub fn double_quoted(text: &str) -> String {
    let mut quoted = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\r' | '\t' => quoted.extend(c.escape_default()),
            _ if printable(c.encode_utf8(&mut [0; 4])).starts_with('\\') => {
                quoted.push_str(&format!("\\u{:04x}", u32::from(c)));
            }
            _ => quoted.push(c),
        }
    }
    quoted + "\""
}
