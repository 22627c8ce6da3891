//! What a profile says of a rule under test: how it is switched on, loaded, and tested natively.

use std::collections::BTreeMap;
use std::sync::Arc;

use regex::Regex;
use serde_json::Value;

use super::template::Templates;
use super::{Context, Template};
use crate::base::diagnostic::{Diagnostics, Spanned};
use crate::base::yaml::{Either, Text, texts};
use crate::gate::pattern;
use crate::gate::spec::profile::{self as spec, CommandLine};
use crate::workspace::{Launch, RelPath};

#[derive(Debug, Default)]
pub struct Select {
    pub wrapper: Option<Vec<String>>,
    pub file: Option<SelectFile>,
    /// The names of the files beside which only `args` are used.
    pub unless: Vec<String>,
    args: Option<Template>,
    pub pattern: Option<Regex>,
    /// The default, if the tool takes options.
    pub options: Option<Value>,
    /// A config that does the wrapper's work, and its text.
    pub standalone: Option<(RelPath, String)>,
}

#[derive(Debug)]
pub struct SelectFile {
    pub path: RelPath,
    /// A word for each line.
    lines: Template,
}

fn path_of(file: &spec::SelectFile, problems: &mut Diagnostics) -> Option<RelPath> {
    let refuse =
        |error| problems.error(&file.path, format!("{error}"), "write a path inside the project");
    RelPath::parse(&file.path).map_err(refuse).ok()
}

impl Select {
    pub(super) fn compile(
        written: &Either<CommandLine, Spanned<spec::Select>>,
        config_files: &[Text],
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Self {
        let mut slots = vec!["rule", "rules"];
        let spec = match written {
            Either::Short(args) => {
                return Self {
                    args: Some(templates.arguments(args, &slots, problems)),
                    ..Self::default()
                };
            }
            Either::Long(spec) => spec,
        };
        if spec.wrapper.is_none()
            && spec.file.is_none()
            && spec.args.is_none()
            && spec.options.is_none()
        {
            problems.lacking(
                spec,
                "this switches no rule on",
                "add `args`, a `file` or a `wrapper`",
            );
        }
        let pattern = spec.pattern.as_ref().and_then(|text| pattern(text, problems));
        slots.extend(pattern.iter().flat_map(Regex::capture_names).flatten());
        let args = spec.args.as_ref().map(|args| templates.arguments(args, &slots, problems));
        slots.extend(["options", "option"]);
        let file = spec.file.as_ref().and_then(|file| {
            let lines =
                file.text.split_inclusive('\n').map(|line| file.text.span.wrap(line.to_owned()));

            Some(SelectFile {
                path: path_of(file, problems)?,
                lines: templates.arguments(&file.text.span.wrap(lines.collect()), &slots, problems),
            })
        });
        let standalone = spec
            .standalone
            .as_ref()
            .and_then(|file| Some((path_of(file, problems)?, file.text.value.clone())));
        let usual = if spec.file.is_some() { config_files } else { &[] };
        let mut unless = texts(spec.unless.as_deref().unwrap_or(usual));
        unless.extend(spec.file.as_ref().map(|file| file.path.value.clone()));
        Self {
            standalone,
            unless,
            wrapper: spec.wrapper.as_ref().map(|line| wrapper(line, templates, problems)),
            options: spec.options.as_ref().map(|options| options.0.clone()),
            file,
            args,
            pattern,
        }
    }

    pub fn has_args(&self) -> bool {
        self.args.is_some()
    }

    /// The arguments that leave only `rules` on.
    pub fn args(&self, rules: &[String]) -> Option<Vec<String>> {
        Some(self.fill(self.args.as_ref()?, rules, &Value::Null))
    }

    /// The text of the config that leaves only `rule` on.
    pub fn text(&self, file: &SelectFile, rule: &str, options: &Value) -> String {
        self.fill(&file.lines, &[rule.to_owned()], options).concat()
    }

    fn fill(&self, template: &Template, rules: &[String], options: &Value) -> Vec<String> {
        let items = options.as_array().map_or(std::slice::from_ref(options), Vec::as_slice);
        let mut slots = BTreeMap::from([
            ("rule", rules.to_vec()),
            ("rules", vec![rules.join(",")]),
            ("options", vec![options.to_string()]),
            ("option", items.iter().map(Value::to_string).collect()),
        ]);
        for (pattern, rule) in
            self.pattern.iter().flat_map(|pattern| rules.iter().map(move |rule| (pattern, rule)))
        {
            for name in pattern.capture_names().flatten() {
                let part = pattern.captures(rule).and_then(|found| found.name(name));
                slots.entry(name).or_default().extend(part.map(|part| part.as_str().to_owned()));
            }
        }
        template.words(&Vec::from_iter(slots.iter().map(|(name, values)| (*name, &values[..]))))
    }
}

#[derive(Debug)]
pub struct Ruleset {
    pub wrapper: Vec<String>,
    pub rules: Option<Arc<Context>>,
    pub needs_yaml: bool,
}

impl Ruleset {
    pub(super) fn compile(
        spec: &spec::Ruleset,
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Self {
        Self {
            wrapper: wrapper(&spec.wrapper, templates, problems),
            rules: spec.rules.as_ref().map(|rules| rule_list(rules, templates, problems)),
            needs_yaml: spec.yaml == Some(true),
        }
    }
}

#[derive(Debug)]
pub struct Native {
    pub read: Launch,
    pub wrapper: Option<Vec<String>>,
    pub needs_yaml: bool,
}

impl Native {
    pub(super) fn compile(
        spec: &spec::Native,
        templates: &mut Templates<'_, '_>,
        problems: &mut Diagnostics,
    ) -> Self {
        Self {
            read: templates.command(&spec.read, &[], problems).launch(&[]),
            wrapper: spec.wrapper.as_ref().map(|line| wrapper(line, templates, problems)),
            needs_yaml: spec.yaml == Some(true),
        }
    }
}

/// A command that lists rules.
pub(super) fn rule_list(
    spec: &spec::Context,
    templates: &mut Templates<'_, '_>,
    problems: &mut Diagnostics,
) -> Arc<Context> {
    if spec.list.is_none() {
        problems.lacking(
            &spec.command.span,
            "`rules` needs a `list`",
            "say how the output is read, as for `context`",
        );
    }
    Arc::new(Context::compile(spec, templates, problems))
}

fn wrapper(
    line: &CommandLine,
    templates: &mut Templates<'_, '_>,
    problems: &mut Diagnostics,
) -> Vec<String> {
    templates.command(line, &[], problems).words(&[])
}
