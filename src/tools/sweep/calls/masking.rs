//! Takes out of a hook's text what it quotes of a call, so that like texts are equal and only examples show a call.

use regex::{Captures, regex};
use serde_json::Value;

use super::past::PastCall;
use crate::agents::main_argument;
use crate::base::diagnostic::clip;

const MASK: &str = "…";

pub fn in_general(text: &str, past: &PastCall) -> String {
    let values = texts_in(&past.call.input);
    let relative =
        main_argument(&past.call.input).and_then(|path| path.strip_prefix("<WORKSPACE>/"));
    let whole =
        values.iter().copied().chain(relative).map(str::trim).filter(|quote| quote.len() > 3);
    // A shorter line, such as `else`, is as likely to be the hook's own word.
    let lines =
        values.iter().flat_map(|value| value.lines()).map(str::trim).filter(|line| line.len() > 7);
    let mut quotes = Vec::from_iter(whole.chain(lines).filter(|quote| text.contains(quote)));
    quotes.sort_by_key(|quote| std::cmp::Reverse(quote.len()));
    let unquoted =
        quotes.into_iter().fold(text.trim().to_owned(), |text, quote| text.replace(quote, MASK));
    // A scanner quotes only the token that it has found.
    let without_tokens = regex!(r"[\w+/-]{8,}").replace_all(&unquoted, |found: &Captures<'_>| {
        let token = &found[0];
        let is_no_word = token.len() > 15 || token.contains(|c: char| c.is_ascii_digit());
        if is_no_word && values.iter().any(|value| value.contains(token)) { MASK } else { token }
            .to_owned()
    });
    let untimed = regex!(r"took [\d.]+m?s of CPU time, which is more")
        .replace(&without_tokens, "took more CPU time");
    clip(&untimed, 500).into_owned()
}

fn texts_in(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts_in).collect(),
        Value::Object(entries) => entries.values().flat_map(texts_in).collect(),
        _ => Vec::new(),
    }
}
