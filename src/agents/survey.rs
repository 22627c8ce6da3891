//! Finds the agents for which a project or a plugin has hooks of their own.

use std::collections::BTreeSet;
use std::path::Path;

use super::AgentKind;
use super::claude_code::plugin::{PermissionRule, Plugin};
use super::hooks::Files;
use super::mentions::Mentions;
use crate::base::shell;

#[derive(Debug, Default)]
pub struct Survey {
    pub agents: Vec<AgentKind>,
    /// The project's files that have their hooks or permission rules, or that those hooks name.
    pub files: Vec<String>,
    /// Each hook of the project and of the plugin, as its event and what it runs.
    pub hooks: Vec<String>,
    /// The programs that those hooks take from the PATH.
    pub programs: BTreeSet<String>,
    /// The text of each of the project's hooks.
    pub commands: Vec<String>,
    /// The project's permission rules for Claude Code.
    pub rules: Vec<PermissionRule>,
}

impl Survey {
    /// An agent that merely loads Claude Code's hooks too is not counted.
    pub fn of(project: &Path, plugin: Option<&Plugin>) -> Self {
        let (mut survey, files) =
            (Self::default(), Files { project: Some(project), home: None, plugin: None });
        let mut commands = Vec::new();
        if plugin.is_some_and(|plugin| !plugin.hooks.handlers.is_empty()) {
            survey.agents.push(AgentKind::default());
        }
        for agent in AgentKind::all() {
            for hook in agent
                .dialect()
                .load(&Files {
                    project: Some(project),
                    home: None,
                    plugin: plugin.map(|plugin| &**plugin),
                })
                .hooks
            {
                survey.hooks.push(hook.label());
                let commands = shell::commands(hook.script()).unwrap_or_default();
                let programs = commands.iter().filter_map(|command| command.arguments().next());
                survey
                    .programs
                    .extend(programs.filter(|name| !name.contains(['/', '$'])).map(str::to_owned));
            }
            for hook in agent.dialect().load(&files).hooks {
                let path = hook.node.span.source().path();
                let name =
                    path.strip_prefix(project).unwrap_or(path).to_string_lossy().into_owned();
                if agent.is_native()
                    || !AgentKind::default().about().config_places.contains(&&*name)
                {
                    survey.agents.push(agent);
                    survey.files.push(name);
                }
                commands.extend([hook.script(), hook.node.span.text()].map(str::to_owned));
            }
            let has = |name: &&str| plugin.is_some_and(|plugin| plugin.folder.join(name).is_file());
            survey.agents.extend(agent.about().own_manifests.iter().any(has).then_some(agent));
        }
        let settings = AgentKind::default().dialect().load(&files).settings;
        survey.rules.extend(settings.iter().flat_map(PermissionRule::all_in));
        survey.files.extend(
            survey.rules.iter().map(|rule| rule.span.source().path().display().to_string()),
        );
        survey.files.extend(
            commands
                .iter()
                .flat_map(|command| Mentions::of(command, project, Path::new("")).files()),
        );
        survey.commands = commands;
        survey.hooks.sort();
        survey.hooks.dedup();
        survey.files.sort();
        survey.files.dedup();
        survey.agents.sort();
        survey.agents.dedup();
        survey
    }

    /// Whether a case must name them, since they are not what it would be run as anyway.
    pub fn has_others(&self) -> bool {
        self.agents.iter().any(|agent| *agent != AgentKind::default())
    }
}
