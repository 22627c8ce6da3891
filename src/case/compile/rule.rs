//! `rule` and `options`.

use serde_json::{Value, json};

use super::Compiler;
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Json, Text};
use crate::case::spec::case as spec;
use crate::case::{NativeTest, Selection};
use crate::gate::profile::Select;
use crate::workspace::RelPath;

/// Where a wrapper finds what a case has chosen.
const CHOICE_FILE: &str = ".gateproof-rules.json";

impl Compiler<'_> {
    /// The project must be seeded, since its own config decides which way is open.
    pub(super) fn select(
        &mut self,
        spec: &spec::Case,
        native: Option<&NativeTest>,
    ) -> Option<Selection> {
        let suite = self.suite;
        let profile = match &spec.rule {
            Some(rule) => self.require("select", &rule.span, Some)?,
            None => suite.profile.as_ref()?,
        };
        let select = &profile.select;
        let of_native = native.and(profile.native.as_ref()).and_then(|own| own.wrapper.as_ref());
        match (&spec.options, &spec.rule) {
            (Some(options), _) if of_native.is_some() => {
                self.error(options, "a native test has its own options", "change them in the test")
            }
            (Some(options), None) => {
                self.error(options, "`options` are for one rule", "name it with `rule`")
            }
            (Some(options), _) if select.options.is_none() => {
                let message = format!("the target `{}` takes no `options`", profile.name);
                self.error(options, message, "write them in the case's own config");
            }
            _ => {}
        }
        if let Some(rule) = spec.rule.as_ref().filter(|_| of_native.is_some()) {
            self.error(rule, "a native test names its own rule", "remove this");
        }
        let of_ruleset =
            suite.ruleset.as_ref().and(profile.ruleset.as_ref()).map(|own| &own.wrapper);
        let of_rule = select
            .wrapper
            .as_ref()
            .filter(|_| spec.rule.is_some() && self.own_config(select).is_none());
        let Some(wrapper) = of_native.or(of_ruleset).or(of_rule) else {
            return self.select_directly(spec.rule.as_ref()?, spec.options.as_ref(), select);
        };
        let rules = match &spec.rule {
            Some(rule) => vec![self.rule_name(rule, select)?],
            None => native.map(|test| test.rules.clone()).unwrap_or_default(),
        };
        let choice = json!({
            "ruleset": suite.ruleset.as_ref().map(|path| path.to_string_lossy()),
            "rules": rules,
            "options": spec.options.as_ref().map(|options| &options.value.0),
            "native": native.map(|test| &test.data),
        });
        let file = RelPath::parse(CHOICE_FILE).ok()?;
        self.setup.fixture.add_text(&file, &choice.to_string());
        Some(Selection {
            rules,
            options: choice["options"].clone(),
            wrapper: wrapper.clone(),
            file: Some(file),
            ..Selection::default()
        })
    }

    /// By a config, which lets rows with different rules share a start, or else by arguments.
    fn select_directly(
        &mut self,
        rule: &Text,
        options: Option<&Spanned<Json>>,
        select: &Select,
    ) -> Option<Selection> {
        let rules = vec![self.rule_name(rule, select)?];
        let own_config = self.own_config(select);
        if let Some(file) = select.file.as_ref().filter(|_| own_config.is_none()) {
            let options = options.map(|options| &options.value.0).or(select.options.as_ref());
            let text = select.text(file, rule, options.unwrap_or(&Value::Null));
            self.setup.fixture.add_text(&file.path, &text);
            return Some(Selection {
                rules,
                file: Some(file.path.clone()),
                ..Selection::default()
            });
        }
        match (select.args(&rules).filter(|_| options.is_none()), own_config) {
            (Some(args), _) => return Some(Selection { rules, args, ..Selection::default() }),
            (None, Some(config)) => {
                let key = if options.is_some() { "options" } else { "rule" };
                let message =
                    format!("`{key}` needs a config of its own, and the case has `{config}`");
                self.error(rule, message, "keep one of the two");
            }
            (None, None) => {
                let message = "the target's profile cannot switch one rule on";
                self.error(rule, message, "do that in the case's own config, or name a `ruleset` if the profile takes one");
            }
        }
        None
    }

    /// A file of the case that a generated config would clash with.
    fn own_config(&self, select: &Select) -> Option<RelPath> {
        let written = self.setup.files.keys().map(|place| &place.path);
        let is_rival =
            |path: &&RelPath| select.unless.iter().any(|name| path.as_path().ends_with(name));
        self.setup.fixture.files().chain(written).find(is_rival).cloned()
    }

    /// It goes into configs and arguments as it is.
    fn rule_name(&mut self, rule: &Text, select: &Select) -> Option<String> {
        let is_odd = |c: char| c.is_control() || "\"'\\,".contains(c);
        if rule.trim().is_empty() || rule.starts_with('-') || rule.contains(is_odd) {
            self.error(rule, "this cannot be a rule's name", "write one rule, as findings call it");
            return None;
        }
        if let Some(pattern) = select.pattern.as_ref().filter(|pattern| !pattern.is_match(rule)) {
            let help = format!("write it as findings call it, which matches `{pattern}`");
            self.error(rule, "the target has no rule with such a name", help);
            return None;
        }
        Some(rule.value.clone())
    }
}
