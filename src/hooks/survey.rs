//! Finds the agents for which a project or a plugin has hooks of their own.

use std::path::Path;

use super::claude_code::SETTINGS_FILES;
use super::claude_code::plugin::{Plugin, Settings};
use super::translated::Files;
use super::{AgentKind, rules_of};

#[derive(Debug, Default)]
pub struct Survey {
    pub agents: Vec<AgentKind>,
    /// The project's files that register their hooks, or that those hooks name.
    pub files: Vec<String>,
}

impl Survey {
    /// An agent that merely loads Claude Code's hooks too is not counted.
    pub fn of(project: &Path, plugin: Option<&Plugin>) -> Self {
        let (mut survey, files) =
            (Self::default(), Files { project: Some(project), home: None, plugin: None });
        let mut commands = Vec::new();
        for name in SETTINGS_FILES {
            let handlers = files
                .find(name)
                .map(|path| Settings::read(&path, name).hooks.handlers)
                .unwrap_or_default();
            commands.extend(handlers.iter().map(|handler| handler.node.span.text().to_owned()));
            survey.add(AgentKind::ClaudeCode, (!handlers.is_empty()).then(|| name.to_owned()));
        }
        if plugin.is_some_and(|plugin| !plugin.hooks.handlers.is_empty()) {
            survey.agents.push(AgentKind::ClaudeCode);
        }
        for rules in AgentKind::ALL.into_iter().filter_map(rules_of) {
            for hook in rules.load(&files).hooks {
                let path = hook.node.span.source().path();
                let name = path.strip_prefix(project).unwrap_or(path).to_string_lossy();
                survey.add(
                    rules.agent(),
                    Some(name.to_string()).filter(|name| !SETTINGS_FILES.contains(&&**name)),
                );
                commands.push(hook.script().to_owned());
            }
            let has = |name: &&str| plugin.is_some_and(|plugin| plugin.folder.join(name).is_file());
            survey.agents.extend(rules.own_manifests().iter().any(has).then_some(rules.agent()));
        }
        survey.files.extend(commands.iter().flat_map(|command| files_named_in(command, project)));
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

    fn add(&mut self, agent: AgentKind, file: Option<String>) {
        self.agents.extend(file.is_some().then_some(agent));
        self.files.extend(file);
    }
}

/// Each file of the project with whose path a word of `command` ends.
fn files_named_in(command: &str, project: &Path) -> Vec<String> {
    let words = command.split(|c: char| c.is_whitespace() || "\"'\\(){};,".contains(c));
    let file_of = |word: &str| {
        let starts = word.match_indices('/').map(|(at, _)| at + 1);
        let mut tails = [0].into_iter().chain(starts).map(|at| &word[at..]);
        tails
            .find(|tail| {
                !tail.starts_with(['/'])
                    && !tail.starts_with("./")
                    && !tail.contains("..")
                    && project.join(tail).is_file()
            })
            .map(str::to_owned)
    };
    words.filter_map(file_of).collect()
}
