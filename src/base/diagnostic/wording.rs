//! Pieces of messages.

use std::borrow::Cow;
use std::fmt::Display;

const MOST_LISTED: usize = 50;

/// Advice for an unknown name: the known one that was probably meant, or else all of them.
pub fn suggestion<'a>(unknown: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    let known: Vec<&str> = known.into_iter().collect();
    match (nearest(unknown, &known), known.len()) {
        (Some(name), _) => format!("did you mean `{name}`?"),
        (None, 0) => "there are none".to_owned(),
        (None, all @ ..=MOST_LISTED) => format!("expected one of {}", code_list(&known[..all])),
        (None, all) => format!(
            "expected one of {} and {} more",
            code_list(&known[..MOST_LISTED]),
            all - MOST_LISTED
        ),
    }
}

/// The known name of which `unknown` looks like a misspelling.
pub fn nearest<'a>(unknown: &str, known: &[&'a str]) -> Option<&'a str> {
    let unknown = clip(unknown, 80).to_lowercase();
    let measured = known
        .iter()
        .map(|name| (strsim::damerau_levenshtein(&unknown, &name.to_lowercase()), *name));
    let (distance, name) = measured.min_by_key(|(distance, _)| *distance)?;
    (distance <= (unknown.len().max(name.len()) / 3).max(1)).then_some(name)
}

/// Whether two names differ only by case, by `_` and `-`, and by one slip of the finger.
pub fn is_near_miss(written: &str, proper: &str) -> bool {
    let bare = |name: &str| clip(name, 80).to_lowercase().replace(['_', '-'], "");
    let slips = usize::from(proper.len() > 4) + usize::from(proper.len() > 14);
    written != proper && strsim::damerau_levenshtein(&bare(written), &bare(proper)) <= slips
}

/// Items in backticks, joined by commas.
pub fn code_list(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| format!("`{item}`")).collect();
    items.join(", ")
}

/// A number with its noun: "1 case", "2 cases", "3 queries".
pub fn count(number: usize, noun: &str) -> String {
    match noun.strip_suffix("ry") {
        _ if number == 1 => format!("1 {noun}"),
        Some(stem) => format!("{number} {stem}ries"),
        None => format!("{number} {noun}s"),
    }
}

/// The first `limit` bytes of `text`, with an ellipsis if anything was cut.
pub fn clip(text: &str, limit: usize) -> Cow<'_, str> {
    if text.len() <= limit {
        return text.into();
    }
    format!("{}…", &text[..text.floor_char_boundary(limit)]).into()
}

/// `text` on one line in double quotes, cut to a length that suits a sentence.
pub fn quoted(text: &str) -> String {
    format!("{:?}", clip(text, 200))
}

/// `text` with everything that could drive a terminal or reorder a line spelt out.
/// Line feeds and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let is_hidden = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t'))
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
            || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
    };
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        if is_hidden(c) {
            shown.extend(c.escape_default());
        } else {
            shown.push(c);
        }
    }
    shown.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn suggests_a_near_name_and_lists_the_rest() {
        assert_eq!(suggestion("faling", ["failing", "report"]), "did you mean `failing`?");
        assert_eq!(suggestion("zzz", ["a", "b"]), "expected one of `a`, `b`");
    }

    #[test]
    fn control_characters_are_spelt_out() {
        assert_eq!(printable("a\x1b[2J\0\r\n\u{202e}"), "a\\u{1b}[2J\\u{0}\\r\n\\u{202e}");
    }
}
