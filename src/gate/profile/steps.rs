//! A profile's named steps.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::template::Templates;
use super::{Mapping, Reader, Records, Template};
use crate::base::diagnostic::Diagnostics;
use crate::base::yaml::{Decode, Node, Text};
use crate::gate::spec::profile as spec;
use crate::gate::spec::profile::STEP_KEYS;
use crate::workspace::{Env, Launch};

#[derive(Debug)]
pub struct NamedStep {
    pub lookup: Option<Lookup>,
    command: Template,
    options: BTreeMap<String, StepOption>,
}

#[derive(Debug)]
pub struct Lookup {
    pub launch: Launch,
    pub reader: Reader,
    pub key: Mapping,
    pub found: Mapping,
}

#[derive(Debug)]
enum StepOption {
    Flag(Template),
    Text { args: Template, default: Option<String> },
}

/// A named step with the values that one case gives it.
#[derive(Clone, Debug)]
pub struct BoundStep {
    pub step: Arc<NamedStep>,
    pub value: String,
    pub env: Env,
    options: Vec<(String, Vec<String>)>,
}

impl BoundStep {
    /// The step's command, once its lookup has given `found`.
    pub fn launch(&self, found: Option<String>) -> Launch {
        let own = [("value", std::slice::from_ref(&self.value)), ("found", found.as_slice())];
        let bindings: Vec<_> = self
            .options
            .iter()
            .map(|(name, args)| (name.as_str(), args.as_slice()))
            .chain(own)
            .collect();
        Launch { env: self.env.clone(), ..self.step.command.launch(&bindings) }
    }
}

impl NamedStep {
    pub(super) fn compile(
        key: &Text,
        spec: &spec::NamedStep,
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        for name in spec
            .options
            .iter()
            .map(|(name, _)| name)
            .chain([key])
            .filter(|name| STEP_KEYS.contains(&name.as_str()))
        {
            problems.error(
                name,
                format!("`{}` is already a key of every step", name.value),
                "choose another name",
            );
        }
        let mut options = BTreeMap::new();
        for (name, option) in spec.options.iter() {
            let compiled = match (&option.flag, &option.text, &option.default) {
                (Some(args), None, None) => {
                    StepOption::Flag(templates.arguments(args, &[], problems))
                }
                (None, Some(args), default) => StepOption::Text {
                    args: templates.arguments(args, &["value"], problems),
                    default: default.as_ref().map(|text| text.value.clone()),
                },
                _ => {
                    problems.lacking(
                        option,
                        "an option has either `flag` or `text`",
                        "`default` goes with `text`",
                    );
                    continue;
                }
            };
            options.insert(name.value.clone(), compiled);
        }
        let mut slots: Vec<&str> =
            spec.options.iter().map(|(name, _)| name.as_str()).chain(["value"]).collect();
        if spec.lookup.is_some() {
            slots.push("found");
        }
        let command = templates.command(&spec.command, &slots, problems);
        for (name, _) in spec.options.iter().filter(|(name, _)| !command.has(name)) {
            problems.error(
                name,
                format!("the option `{}` would be ignored", name.value),
                format!("put `${}` in the step's command", name.value),
            );
        }
        let lookup = match &spec.lookup {
            Some(lookup) => Some(Lookup::compile(lookup, templates, problems)?),
            None => None,
        };
        Some(Self { lookup, command, options })
    }

    pub fn option_names(&self) -> impl Iterator<Item = &str> {
        self.options.keys().map(String::as_str)
    }

    /// Reads the step's options from the keys of one case's step.
    pub fn bind(
        self: &Arc<Self>,
        value: String,
        env: Env,
        keys: &[(Text, Node)],
        problems: &mut Diagnostics,
    ) -> BoundStep {
        let mut arguments = |name: &str, option: &StepOption| {
            let given = keys.iter().find(|(key, _)| key.value == name).map(|(_, node)| node);
            match option {
                StepOption::Flag(args) => given
                    .and_then(|node| bool::decode(node, problems))
                    .filter(|on| *on)
                    .map(|_| args.words(&[])),
                StepOption::Text { args, default } => {
                    let text = given
                        .and_then(|node| String::decode(node, problems))
                        .filter(|text| !text.is_empty());
                    text.or_else(|| default.clone()).map(|text| args.words(&[("value", &[text])]))
                }
            }
        };
        let options = self
            .options
            .iter()
            .map(|(name, option)| (name.clone(), arguments(name, option).unwrap_or_default()))
            .collect();
        BoundStep { step: Arc::clone(self), value, env, options }
    }
}

impl Lookup {
    fn compile(
        spec: &spec::Lookup,
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Option<Self> {
        let launch = templates.command(&spec.command, &[], problems).launch(&[]);
        let (key, found) =
            (Mapping::compile(&spec.key.0, problems), Mapping::compile(&spec.found.0, problems));
        // With no records at all, "nothing matches" is the more useful thing to be told.
        let records = Records::compile(
            &spec.records,
            Some(&spec.records.span.wrap("$".to_owned())),
            problems,
        )?;
        Some(Self {
            launch,
            reader: Reader::json(&spec.command.span, records),
            key: key?,
            found: found?,
        })
    }
}
