//! Claims about texts.

use crate::checks::mismatch::{Judgement, check, observed};
use crate::checks::{Channel, Mismatch, Observation, TextFault, TextTest};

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
    let real = if test.names_one_of(&seen.secrets) {
        text.to_string()
    } else {
        seen.secrets.unmask_text(&text)
    };
    let Some(fault) = test.fault(&real) else { return Ok(()) };
    let shown_to_user = matches!(&fault, TextFault::Lacks(part) if seen.text(Channel::User).is_some_and(|shown| shown.contains(part)));
    Err(Mismatch::Text { channel, fault, seen: text.into_owned(), shown_to_user })
}
