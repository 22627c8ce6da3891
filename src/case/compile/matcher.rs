//! An entry of `report` or `absent`.

use super::Compiler;
use crate::base::diagnostic::{Spanned, code_list};
use crate::base::yaml::{Decode, Either, Entries, Node, Text};
use crate::case::spec::matcher::{Matcher, Message};
use crate::checks::Count;
use crate::gate::profile::{Check, Suggestions};
use crate::gate::{Field, FieldValue, Finding, MessageTest, pattern};
use crate::workspace::RelPath;

impl Compiler<'_> {
    pub(super) fn matcher(&mut self, spec: &Spanned<Matcher>, check: Option<&Check>) -> Finding {
        let mut wanted = Finding::default();
        let message = spec
            .message
            .as_ref()
            .and_then(|written| Some((Field::Message, self.message(written)?)));
        for (field, value) in spec.fields.iter().chain(&message) {
            if let Some(check) = check.filter(|check| !check.report.supplies(*field)) {
                let supplied = code_list(check.report.supplied());
                self.error(
                    value,
                    format!("the profile cannot supply `{field}`"),
                    format!("its findings have {supplied}"),
                );
            }
            let value = match &value.value {
                FieldValue::Text(text) if text.is_empty() && *field != Field::Replacement => {
                    self.error(
                        value,
                        format!("an empty `{field}` would be ignored"),
                        "write a value, or remove the key",
                    );
                    continue;
                }
                FieldValue::Number(0) => {
                    self.error(
                        value,
                        "lines and columns start at 1",
                        "count from 1, whatever the tool does",
                    );
                    continue;
                }
                FieldValue::Text(path) if *field == Field::File => FieldValue::Text(
                    RelPath::parse(path).map_or(path.clone(), |path| path.to_string()),
                ),
                other => other.clone(),
            };
            wanted.0.insert(*field, value);
        }
        let offered = check.and_then(|check| check.report.suggestions.as_ref());
        for (key, value) in &spec.further {
            let supplied = || check.iter().flat_map(|check| check.report.supplied());
            if let Some(field) = supplied().find(|field| field.name() == key.value) {
                wanted.0.extend(
                    Text::decode(value, self.problems)
                        .map(|text| (field, FieldValue::Text(text.value))),
                );
            } else if let Some(offered) = offered.filter(|_| key.value == Field::SUGGESTIONS.name())
            {
                wanted
                    .0
                    .extend(self.suggestions(value, offered).map(|all| (Field::SUGGESTIONS, all)));
            } else {
                let further = supplied().filter(|field| matches!(field, Field::Further(_)));
                let known = Field::all()
                    .chain(further)
                    .map(Field::name)
                    .chain(["count", "optional", "xfail"])
                    .chain(offered.map(|_| Field::SUGGESTIONS.name()));
                self.problems.unknown("key", key, key, known);
            }
        }
        if wanted.0.is_empty() && spec.further.is_empty() && spec.message.is_none() {
            self.lacking(
                spec,
                "an empty matcher would match any finding",
                "give it a field, such as `rule` or `quote`",
            );
        }
        wanted
    }

    /// How many findings an entry of `report` wants, if not just one of its own.
    pub(super) fn wanted_count(&mut self, entry: &Matcher) -> Option<Count> {
        if let Some(zero) = entry.count.as_ref().filter(|count| count.value.0.most == 0) {
            self.error(zero, "an entry of `report` needs a finding", "move it to `absent`");
        }
        let count = entry.count.as_ref().map(|count| count.value.0);
        match entry.optional.as_ref().filter(|optional| optional.value) {
            Some(optional) if count.is_some() => {
                self.error(optional, "`optional` and `count` both say how many", "keep one");
                count
            }
            Some(_) => Some(Count { least: 0, ..Count::SOME }),
            None => count,
        }
    }

    fn message(&mut self, written: &Message) -> Option<Spanned<FieldValue>> {
        let whole = match written {
            Either::Short(part) => {
                return Some(part.span.wrap(FieldValue::Text(part.value.clone())));
            }
            Either::Long(whole) => whole,
        };
        let test = match (&whole.equals, &whole.matches) {
            (Some(text), None) => MessageTest::Equals(text.value.clone()),
            (None, Some(text)) => MessageTest::Matches(pattern(text, self.problems)?),
            _ => {
                self.error(whole, "this needs one of `equals` and `matches`", "write just one");
                return None;
            }
        };
        Some(whole.span.wrap(FieldValue::Message(Box::new(test))))
    }

    fn suggestions(&mut self, written: &Node, offered: &Suggestions) -> Option<FieldValue> {
        let known = || offered.fields.keys().copied().chain([Field::AFTER]);
        let mut all = Vec::new();
        for suggestion in Vec::<Entries<Text>>::decode(written, self.problems)? {
            let mut wanted = Finding::default();
            for (key, text) in suggestion.0 {
                match known().find(|field| field.name() == key.value) {
                    Some(field) => drop(wanted.0.insert(field, FieldValue::Text(text.value))),
                    None => self.problems.unknown("key", &key, &key, known().map(Field::name)),
                }
            }
            all.push(wanted);
        }
        Some(FieldValue::Suggestions(all.into()))
    }
}
