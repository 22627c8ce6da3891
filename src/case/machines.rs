//! Ready-made machines: which there are, and what one gives for a choice of options.

use std::collections::BTreeMap;

use super::spec::machine::{Machine, Part};
use crate::base::builtin::Builtin;
use crate::base::diagnostic::{Diagnostics, suggestion};
use crate::base::yaml;
use crate::base::yaml::{Decode, Either, Entries, Text, with_one_spelling};

/// A suite's own machines. The built-in ones are read when a case asks for them.
#[derive(Debug, Default)]
pub struct Machines(BTreeMap<String, Machine>);

/// The values of a machine's options.
#[derive(Debug, Default)]
pub struct Options(BTreeMap<String, String>);

impl Options {
    /// `text` with each `$name` of an option replaced by its value.
    pub fn fill(&self, text: &str) -> String {
        // Backwards, so that `$version_tag` is tried before `$version`.
        self.0
            .iter()
            .rev()
            .fold(text.to_owned(), |text, (name, value)| text.replace(&format!("${name}"), value))
    }
}

impl Machines {
    pub fn define(written: Entries<Either<Text, Machine>>, problems: &mut Diagnostics) -> Self {
        let mut machines = BTreeMap::new();
        for (name, definition) in written.0 {
            let machine = match definition {
                Either::Long(machine) => Some(machine),
                Either::Short(path) => yaml::load(&path.span.folder().join(&path.value), problems)
                    .and_then(|node| Machine::decode(&node, problems)),
            };
            let Some(machine) = machine else { continue };
            for (option, _) in machine.parts.iter().flat_map(|part| part.when.iter()) {
                known_option(&machine, option, problems);
            }
            machines.insert(name.value, machine);
        }
        Self(machines)
    }

    /// Calls `add` with each part that the machine `name` has for the `chosen` options.
    pub fn for_each_part(
        &self,
        name: &Text,
        chosen: &Entries<Text>,
        problems: &mut Diagnostics,
        mut add: impl FnMut(&Part, &Options, &mut Diagnostics),
    ) {
        let builtin = Builtin::Machine
            .source(name)
            .and_then(|source| Machine::decode(&yaml::parse(&source, problems)?, problems));
        let Some(machine) = self.0.get(name.as_str()).or(builtin.as_ref()) else {
            let known = self.0.keys().map(String::as_str).chain(Builtin::Machine.names());
            return problems.unknown("machine", name, name, known);
        };
        let mut options = Options(
            machine
                .options
                .iter()
                .map(|(option, default)| (option.value.clone(), with_one_spelling(default)))
                .collect(),
        );
        for (option, value) in chosen.iter() {
            let mut choices: Vec<String> = machine
                .parts
                .iter()
                .flat_map(|part| part.when.iter())
                .filter(|(key, _)| key.value == option.value)
                .map(|(_, value)| with_one_spelling(value))
                .collect();
            let is_free = choices.is_empty();
            choices.extend(options.0.get(option.as_str()).cloned());
            choices.sort();
            choices.dedup();
            let is_flag = |text: &str| matches!(text, "true" | "false");
            let is_choice = choices.contains(&with_one_spelling(value))
                || (is_flag(&with_one_spelling(value))
                    && choices.iter().all(|choice| is_flag(choice)));
            if known_option(machine, option, problems) && !is_free && !is_choice {
                problems.error(
                    value,
                    format!("`{}` cannot be `{}`", option.value, value.value),
                    suggestion(value, choices.iter().map(String::as_str)),
                );
            }
            options.0.insert(option.value.clone(), with_one_spelling(value));
        }
        let applies = |part: &&Part| {
            part.when.iter().all(|(option, value)| {
                options.0.get(option.as_str()) == Some(&with_one_spelling(value))
            })
        };
        for part in machine.parts.iter().filter(applies) {
            add(part, &options, problems);
        }
    }
}

fn known_option(machine: &Machine, option: &Text, problems: &mut Diagnostics) -> bool {
    let known = || machine.options.iter().map(|(name, _)| name.as_str());
    let is_known = known().any(|name| name == option.value);
    if !is_known {
        problems.error(
            option,
            format!("the machine has no option `{}`", option.value),
            suggestion(option, known()),
        );
    }
    is_known
}
