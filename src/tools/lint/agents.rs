//! An agent's frontmatter.

use super::{Linter, Owner, Rule, first_line, is_kebab_case};
use crate::agents::claude_code::KNOWN;
use crate::agents::claude_code::plugin::{Component, ComponentKind};
use crate::base::diagnostic::suggestion;
use crate::base::yaml::Node;
use crate::case::spec::lint::AgentRules;

const IGNORED_IN_PLUGINS: [&str; 3] = ["hooks", "mcpServers", "permissionMode"];
const MODELS: [&str; 5] = ["inherit", "sonnet", "opus", "haiku", "fable"];

impl Linter<'_> {
    pub(super) fn agent(&mut self, agent: &Component, owner: Owner<'_>) {
        match agent.field("name") {
            None => self.report(
                Rule::AgentName,
                &first_line(agent),
                "the agent has no `name`",
                format!("write `name: {}`", agent.name),
            ),
            Some(name) if !name.text().is_some_and(is_kebab_case) => self.report(
                Rule::AgentName,
                &name.span,
                "the name is not in kebab-case",
                "use lower-case letters, digits and hyphens",
            ),
            Some(_) => {}
        }
        if agent.field("description").and_then(Node::text).is_none_or(|text| text.trim().is_empty())
        {
            self.report(
                Rule::AgentDescription,
                &first_line(agent),
                "the agent has no `description`",
                "say when to use it: the model chooses by that",
            );
        }
        let is_known = |model: &str| {
            MODELS.contains(&model.trim_end_matches("[1m]")) || model.contains("claude-")
        };
        if let Some((node, model)) = agent
            .field("model")
            .and_then(|node| Some((node, node.text()?)))
            .filter(|(_, model)| !is_known(model))
        {
            self.report(
                Rule::AgentModel,
                &node.span,
                format!("unknown model `{model}`"),
                format!("{}, or a full model id", suggestion(model, MODELS).trim_end_matches('?')),
            );
        }
        for node in ["tools", "disallowedTools"].into_iter().filter_map(|key| agent.field(key)) {
            for tool in tools(node).iter().filter(|tool| {
                !KNOWN.tools.contains(&tool.as_str()) && !tool.starts_with("mcp__") && *tool != "*"
            }) {
                self.report(
                    Rule::AgentTool,
                    &node.span,
                    format!("unknown tool `{tool}`"),
                    suggestion(tool, KNOWN.tools.iter().copied()),
                );
            }
        }
        let ignored = IGNORED_IN_PLUGINS.into_iter().filter(|_| matches!(owner, Owner::Plugin(_)));
        for (key, value) in ignored.filter_map(|key| Some((key, agent.field(key)?))) {
            self.report(
                Rule::AgentKey,
                &value.span,
                format!("a plugin's agent cannot set `{key}`, so it is ignored"),
                "remove it, or move the agent to `.claude/agents/`",
            );
        }
        self.frontmatter_keys(agent, Rule::AgentKey, &KNOWN.agent_keys);
    }

    /// The house's rules for agents. One that names no agent would never be broken, so that is.
    pub(super) fn pinned_agents(&mut self, components: &[Component]) {
        let agents =
            || components.iter().filter(|component| component.kind == ComponentKind::Agent);
        for (name, rules) in self.config.agents.iter() {
            for agent in agents().filter(|agent| name.value == "*" || agent.answers_to(name)) {
                self.pinned(agent, rules);
            }
            if name.value != "*" && !agents().any(|agent| agent.answers_to(name)) {
                let rule = if rules.model.is_some() {
                    Rule::HouseModel
                } else if rules.max_lines.is_some() {
                    Rule::HouseLines
                } else {
                    Rule::HouseTools
                };
                self.report(
                    rule,
                    &name.span,
                    format!("the plugin has no agent `{}`", name.value),
                    suggestion(name, agents().map(|agent| agent.name.as_str())),
                );
            }
        }
    }

    fn pinned(&mut self, agent: &Component, rules: &AgentRules) {
        let span_of =
            |key| agent.field(key).map_or_else(|| first_line(agent), |node| node.span.clone());
        if let Some(model) = rules
            .model
            .as_ref()
            .filter(|model| agent.field("model").and_then(Node::text) != Some(model))
        {
            self.report(
                Rule::HouseModel,
                &span_of("model"),
                format!("the agent does not pin the model `{}`", model.value),
                format!("write `model: {}`", model.value),
            );
        }
        let (listed, denied) = (
            agent.field("tools").map(tools),
            agent.field("disallowedTools").map(tools).unwrap_or_default(),
        );
        let lists = |tool: &String| {
            listed.as_ref().map(|listed| listed.iter().any(|one| one == tool || one == "*"))
        };
        for tool in rules
            .required_tools
            .iter()
            .filter(|tool| lists(tool) != Some(true) || denied.contains(tool))
        {
            self.report(
                Rule::HouseTools,
                &span_of("tools"),
                format!("the agent does not list `{}`", tool.value),
                "add it to `tools`",
            );
        }
        for tool in rules
            .forbidden_tools
            .iter()
            .filter(|tool| lists(tool) != Some(false) && !denied.contains(tool))
        {
            self.report(
                Rule::HouseTools,
                &span_of("tools"),
                format!("the agent has `{}`", tool.value),
                "list its `tools` without that one; with no list it has them all",
            );
        }
        if let Some(budget) = rules.max_lines {
            self.line_budget(agent, Rule::HouseLines, budget);
        }
    }
}

/// The names in a list or a comma-separated text, without any `(rule)` after them.
fn tools(node: &Node) -> Vec<String> {
    let texts: Vec<_> =
        node.items().unwrap_or(std::slice::from_ref(node)).iter().filter_map(Node::text).collect();
    let joined = texts.join(",");
    let outside_brackets = joined.split(')').map(|part| part.split('(').next().unwrap_or_default());
    outside_brackets
        .flat_map(|part| part.split([',', ' ']))
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect()
}
