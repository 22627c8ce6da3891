//! Each `/plugin:name` in a plugin's text calls something that the plugin has.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::{Regex, regex};

use super::config::covers;
use super::{Linter, Rule, line_at};
use crate::agents::claude_code::plugin::{Component, Plugin};
use crate::base::diagnostic::{Source, suggestion};

/// Each suggestion compares a name with every known one.
const MOST_SUGGESTIONS: usize = 20;

/// Files and folders that rightly speak of what is gone, or is yet to come.
static HISTORY: LazyLock<Regex> = LazyLock::new(|| {
    let names = "change-?logs?|changes|history|news|releases?|migrations?|upgrad(?:e|ing)|roadmap|todo|backlog";
    let folders = r"plans?|specs?|archived?|adrs?|proposals?|brainstorms?|\.changeset";
    let pattern =
        format!(r"(?i)(?:^|[/_-])(?:{names})(?:[/_.-])|(?:^|/)(?:{folders})/|\d{{4}}-\d\d-\d\d");
    Regex::new(&pattern).expect("the pattern is valid")
});

/// A line that says that a name is no longer in use, or is a wrong one.
fn disowned() -> &'static Regex {
    regex!(
        r"(?i)\b(?:removed|renamed|replace[ds]|deprecated|retired|formerly|legacy|no longer|planned|do(?:es)? not exist|there is no)\b"
    )
}

fn placeholder() -> &'static Regex {
    regex!(
        r"^(?:.|[A-Z_]+|x+|xyz|foo|bar|cmd|name|(?:sub)?commands?|skills?|agents?|something|(?:my|your|some|example|other)[-_].*|.*[-_]name|new-(?:skill|command))$"
    )
}

pub(super) struct Mentions {
    pattern: Option<Regex>,
    known: BTreeSet<String>,
    reported: usize,
}

impl Mentions {
    pub fn of(plugin: &Plugin, components: &[Component]) -> Self {
        let pattern = format!(
            r"(?:^|[^\w/:@.-])(?<whole>(?<slash>/?){}:(?<name>[\w:-]*\w))(?<rest>[-:_]?[*<{{\[$]?)",
            regex::escape(&plugin.name)
        );
        let names = components.iter().flat_map(Component::names).map(str::to_owned);
        let workflows = plugin.workflows().into_iter().filter_map(|workflow| workflow.name);
        // A `name` may itself be written with the plugin's before it.
        let known = names.chain(workflows).map(|name| last_part(&name).to_owned()).collect();
        Self { pattern: Regex::new(&pattern).ok(), known, reported: 0 }
    }
}

fn last_part(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

impl Linter<'_> {
    pub(super) fn mentions(
        &mut self,
        mentions: &mut Mentions,
        plugin: &Plugin,
        source: &Arc<Source>,
    ) {
        let path = source.path();
        let is_catalog = covers(&self.config.catalogs, self.root, path)
            || path.extension().is_some_and(|ending| ending == "csv" || ending == "tsv");
        if !is_catalog && is_history(plugin, path) {
            return;
        }
        let Mentions { pattern, known, reported } = mentions;
        for found in pattern.iter().flat_map(|pattern| pattern.captures_iter(source.text())) {
            let (Some(whole), name) = (found.name("whole"), last_part(&found["name"])) else {
                continue;
            };
            let is_call =
                (is_catalog || !found["slash"].is_empty()) && matches!(&found["rest"], "" | ":");
            if !is_call
                || known.contains(name)
                || placeholder().is_match(name)
                || disowned().is_match(line_at(source.text(), whole.start()))
            {
                continue;
            }
            *reported += 1;
            let help = if *reported > MOST_SUGGESTIONS {
                "correct the name".to_owned()
            } else {
                suggestion(name, known.iter().map(String::as_str))
            };
            let message = format!("the plugin has no skill, command or agent `{name}`");
            self.report(Rule::UnknownSkill, &source.span(whole.range()), message, help);
        }
    }
}

/// What the model is given to follow is never history, whatever it is called.
fn is_history(plugin: &Plugin, path: &Path) -> bool {
    let relative = path.strip_prefix(&plugin.folder).unwrap_or(path);
    let is_component = path.ends_with("SKILL.md")
        || ["commands", "agents"].iter().any(|folder| relative.starts_with(folder));
    !is_component && HISTORY.is_match(&relative.to_string_lossy())
}
