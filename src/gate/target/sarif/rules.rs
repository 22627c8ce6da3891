//! Finds the descriptor that a result or a notification refers to (3.52).

use std::collections::HashMap;

use regex::{Captures, regex};
use serde_json::Value;

use super::{at, items};

pub struct Rules<'a> {
    run: &'a Value,
    /// The driver, and then the extensions.
    components: Vec<&'a Value>,
    /// Each descriptor by its component, its list, and its id or guid.
    by_name: HashMap<(usize, &'static str, &'a str), &'a Value>,
}

/// A rule or a kind of notification, which the log need not describe.
pub struct Descriptor<'r, 'a> {
    rules: &'r Rules<'a>,
    list: &'static str,
    component: &'a Value,
    described: Option<&'a Value>,
    named: Option<&'a str>,
}

impl<'a> Rules<'a> {
    pub fn of(run: &'a Value) -> Self {
        let tool = &run["tool"];
        let components: Vec<_> =
            [&tool["driver"]].into_iter().chain(items(&tool["extensions"])).collect();
        let mut by_name = HashMap::new();
        for (place, component) in components.iter().enumerate() {
            for list in ["rules", "notifications"] {
                for descriptor in items(&component[list]) {
                    for name in ["id", "guid"].iter().filter_map(|key| descriptor[key].as_str()) {
                        by_name.entry((place, list, name)).or_insert(descriptor);
                    }
                }
            }
        }
        Self { run, components, by_name }
    }

    pub fn of_result(&self, result: &'a Value) -> Descriptor<'_, 'a> {
        self.find("rules", &result["rule"], result["ruleId"].as_str(), &result["ruleIndex"])
    }

    pub fn of_notification(&self, reference: &'a Value) -> Descriptor<'_, 'a> {
        self.find("notifications", reference, None, &Value::Null)
    }

    /// The overrides of the invocation that found `result` (3.48.6).
    pub fn overrides_for(&self, result: &Value) -> &'a Value {
        let invocations = &self.run["invocations"];
        let invocation = match (&result["provenance"]["invocationIndex"], items(invocations)) {
            (Value::Null, [only]) => Some(only),
            (index, _) => at(invocations, index),
        };
        invocation.map_or(&Value::Null, |invocation| &invocation["ruleConfigurationOverrides"])
    }

    fn find(
        &self,
        list: &'static str,
        reference: &'a Value,
        id: Option<&'a str>,
        index: &Value,
    ) -> Descriptor<'_, 'a> {
        let place = self.component(&reference["toolComponent"]);
        let component = self.components[place];
        let named = id.or(reference["id"].as_str());
        // A result's id may add one level to that of its rule, as in `CA5350/md5`.
        let names =
            [reference["guid"].as_str(), named, named.and_then(|id| Some(id.rsplit_once('/')?.0))];
        let described = [index, &reference["index"]]
            .into_iter()
            .find_map(|index| at(&component[list], index))
            .or_else(|| {
                names.into_iter().find_map(|name| self.by_name.get(&(place, list, name?)).copied())
            });
        Descriptor { rules: self, list, component, described, named }
    }

    fn component(&self, reference: &Value) -> usize {
        let by_index = reference["index"]
            .as_u64()
            .and_then(|index| usize::try_from(index).ok()?.checked_add(1));
        let by = |key: &str| {
            let wanted = reference.get(key)?;
            self.components.iter().position(|component| component[key] == *wanted)
        };
        by_index
            .filter(|place| *place < self.components.len())
            .or_else(|| by("guid"))
            .or_else(|| by("name"))
            .unwrap_or(0)
    }
}

impl<'a> Descriptor<'_, 'a> {
    pub fn id(&self) -> Option<&'a str> {
        self.named.or_else(|| self.described?["id"].as_str())
    }

    /// Its level by `overrides`, or else by its own default.
    pub fn level(&self, overrides: &'a Value) -> Option<&'a str> {
        let overridden = items(overrides).iter().find_map(|one| {
            let other = self.rules.find(self.list, &one["descriptor"], None, &Value::Null);
            let is_same = match self.described.zip(other.described) {
                Some((own, other)) => std::ptr::eq(own, other),
                None => self.id().is_some() && self.id() == other.id(),
            };
            one["configuration"]["level"].as_str().filter(|_| is_same)
        });
        overridden.or_else(|| self.described?["defaultConfiguration"]["level"].as_str())
    }

    /// The text of `message`, looked up by its id and with its arguments in place (3.11).
    pub fn text(&self, message: &Value) -> Option<String> {
        let placeholder = regex!(r"\{\{|\}\}|\{([0-9]+)\}");
        let template = match message["text"].as_str() {
            // Few tools double the braces of a text that has no arguments.
            Some(text) if message["arguments"].is_null() => return Some(text.to_owned()),
            Some(text) => text,
            None => {
                let id = message["id"].as_str()?;
                let own = self
                    .described
                    .and_then(|described| described["messageStrings"][id]["text"].as_str());
                own.or(self.component["globalMessageStrings"][id]["text"].as_str())?
            }
        };
        let fill = |found: &Captures<'_>| match found.get(1) {
            Some(number) => {
                let argument = number
                    .as_str()
                    .parse()
                    .ok()
                    .and_then(|at: usize| message["arguments"][at].as_str());
                argument.unwrap_or(&found[0]).to_owned()
            }
            None => found[0][..1].to_owned(),
        };
        Some(placeholder.replace_all(template, fill).into_owned())
    }
}
