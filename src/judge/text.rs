//! Claims about texts.

use super::{Judgement, check, observed};
use crate::outcome::{Channel, Mismatch, Observation, TextFault};
use crate::plan::TextTest;

pub fn fault(test: &TextTest, text: &str) -> Option<TextFault> {
    match test {
        TextTest::Names(part) if !part.is_in(text) => Some(TextFault::Lacks(part.text.clone())),
        TextTest::Omits(part) if part.is_in(text) => Some(TextFault::Has(part.text.clone())),
        TextTest::Equals(whole) if text != whole => Some(TextFault::Differs(whole.clone())),
        TextTest::Matches(regex) if !regex.is_match(text) => {
            Some(TextFault::NoMatch(regex.to_string()))
        }
        TextTest::Names(_) | TextTest::Omits(_) | TextTest::Equals(_) | TextTest::Matches(_) => {
            None
        }
    }
}

pub fn of_channel(seen: &Observation, channel: Channel, test: &TextTest) -> Judgement {
    if let (Channel::Context, Some(listed), TextTest::Names(rule) | TextTest::Omits(rule)) =
        (channel, &seen.rules, test)
    {
        let is_listed = listed.iter().any(|name| rule.is(name));
        return check(is_listed == matches!(test, TextTest::Names(_)), || Mismatch::Rule {
            rule: rule.text.clone(),
            is_listed,
            listed: listed.clone(),
        });
    }
    let text = observed(seen.text(channel))?;
    let Some(fault) = fault(test, &text) else { return Ok(()) };
    let shown_to_user = matches!(&fault, TextFault::Lacks(part) if seen.text(Channel::User).is_some_and(|shown| shown.contains(part)));
    Err(Mismatch::Text { channel, fault, seen: text.into_owned(), shown_to_user })
}
