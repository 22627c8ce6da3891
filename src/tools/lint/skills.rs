//! A skill's frontmatter and body.

use std::sync::LazyLock;

use pulldown_cmark::{Event, Parser, Tag};
use regex::Regex;

use super::{Linter, Rule, first_line, is_kebab_case};
use crate::agents::claude_code::KNOWN;
use crate::agents::claude_code::plugin::{Component, Frontmatter};
use crate::base::diagnostic::suggestion;

const LONGEST_NAME: usize = 64;
const LONGEST_DESCRIPTION: usize = 1024;
const MOST_LINES: usize = 500;

static XML_TAG: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"</?[A-Za-z][\w-]*(\s[^<>]*)?/?>").expect("the pattern is valid"));

impl Linter<'_> {
    pub(super) fn skill(&mut self, skill: &Component) {
        self.skill_name(skill);
        self.skill_description(skill);
        self.skill_keys(skill);
        match self.config.skills.max_lines {
            Some(budget) => self.line_budget(skill, Rule::HouseLines, budget),
            None => self.line_budget(skill, Rule::SkillLines, MOST_LINES),
        }
        let text = skill.source.text();
        let words = |heading: &str| {
            heading.trim_matches(|c: char| c == '#' || c.is_whitespace()).to_owned()
        };
        let headings = Parser::new(text)
            .into_offset_iter()
            .filter(|(event, _)| matches!(event, Event::Start(Tag::Heading { .. })));
        let headings: Vec<_> = headings
            .map(|(_, range)| words(text[range].lines().next().unwrap_or_default()))
            .collect();
        for section in
            self.config.skills.sections.iter().filter(|section| !headings.contains(&words(section)))
        {
            self.report(
                Rule::HouseSection,
                &first_line(skill),
                format!("the skill has no section `{}`", section.value),
                "add the heading",
            );
        }
    }

    fn skill_keys(&mut self, skill: &Component) {
        let context = skill.field("context");
        if let Some(context) =
            context.filter(|node| !matches!(node.text(), Some("inline" | "fork")))
        {
            let help = "write `fork` to run it in a subagent, or leave the key out";
            self.report(Rule::SkillContext, &context.span, "this `context` has no effect", help);
        }
        let (Some(allowed), Frontmatter::Parsed(node)) =
            (&self.config.skills.allowed_keys, &skill.frontmatter)
        else {
            return self.frontmatter_keys(skill, Rule::SkillKey, &KNOWN.skill_keys);
        };
        let allowed: Vec<_> = allowed.iter().map(|key| key.as_str()).collect();
        for (key, _) in node.entries().unwrap_or_default() {
            if !allowed.contains(&key.as_str()) {
                let message = format!("the house does not allow the key `{}`", key.value);
                self.report(
                    Rule::HouseSkillKey,
                    &key.span,
                    message,
                    suggestion(key, allowed.iter().copied()),
                );
            }
        }
    }

    fn skill_name(&mut self, skill: &Component) {
        let Some((span, name)) =
            skill.field("name").and_then(|name| Some((&name.span, name.text()?)))
        else {
            return self.report(
                Rule::HouseSkillName,
                &first_line(skill),
                "the skill has no `name`",
                format!("write `name: {}`", skill.name),
            );
        };
        if name != skill.name {
            self.report(
                Rule::SkillName,
                span,
                format!("the name differs from the folder's, `{}`", skill.name),
                "rename one of the two",
            );
        }
        let fault = match name.to_lowercase() {
            _ if XML_TAG.is_match(name) => "has an XML tag",
            lower if lower.contains("claude") || lower.contains("anthropic") => {
                "has a reserved word, which an upload refuses"
            }
            _ if name.len() > LONGEST_NAME => "is longer than 64 characters",
            _ if !is_kebab_case(name) => "is not in kebab-case",
            _ => return,
        };
        self.report(
            Rule::SkillNameStyle,
            span,
            format!("the name {fault}"),
            "use lower-case letters, digits and hyphens, without `claude` or `anthropic`",
        );
    }

    fn skill_description(&mut self, skill: &Component) {
        let Some((span, text)) = skill.field("description").and_then(|node| {
            Some((&node.span, node.text().filter(|text| !text.trim().is_empty())?))
        }) else {
            return self.report(
                Rule::SkillDescription,
                &first_line(skill),
                "the skill has no `description`",
                "say what it does and when to use it: the model chooses by that",
            );
        };
        let length = text.chars().count();
        if length > LONGEST_DESCRIPTION {
            self.report(
                Rule::SkillDescription,
                span,
                format!("the description has {length} characters"),
                "keep it within 1,024, and move the rest to the body",
            );
        } else if XML_TAG.is_match(text) {
            self.report(
                Rule::SkillDescription,
                span,
                "the description has an XML tag, which an upload refuses",
                "reword it without angle brackets",
            );
        }
        if let Some(prefix) = self
            .config
            .skills
            .description_prefix
            .as_ref()
            .filter(|prefix| !text.starts_with(prefix.as_str()))
        {
            self.report(
                Rule::HouseDescription,
                span,
                format!("the description does not start with `{}`", prefix.value),
                "reword it",
            );
        }
    }

    pub(super) fn frontmatter_keys(&mut self, component: &Component, rule: Rule, known: &[&str]) {
        let Frontmatter::Parsed(node) = &component.frontmatter else { return };
        for (key, _) in node.entries().unwrap_or_default() {
            self.key(rule, key, known);
        }
    }

    pub(super) fn line_budget(&mut self, component: &Component, rule: Rule, budget: usize) {
        let (source, lines) = (&component.source, component.source.text().lines().count());
        if lines > budget {
            let first_over = source.span(source.line_start(budget + 1)..usize::MAX);
            self.report(
                rule,
                &first_over,
                format!("the file has {lines} lines, past the budget of {budget}"),
                "move details to files that it links to",
            );
        }
    }
}
