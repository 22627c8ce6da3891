//! The hooks that Claude Code has loaded at the moment of an event, from all their places.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value};

use super::plugin::{Component, ComponentKind, Defect, Handler, Hooks, SKILL_FILE, Settings};
use super::{ClaudeCode, SETTINGS_FILES};
use crate::base::diagnostic::Span;
use crate::base::yaml::{Json, Node};
use crate::hooks::{Event, Firing};
use crate::workspace::{FileError, Layout, RelPath, TreePath};

/// SessionEnd hooks are cancelled after the first, unless a settings hook asks for up to the second.
const SESSION_END_LIMITS: (Duration, Duration) =
    (Duration::from_millis(1500), Duration::from_secs(60));

/// Where a hook is registered, which decides its variables.
#[derive(Clone, Debug, PartialEq)]
pub enum Origin {
    Plugin,
    Settings,
    PluginSkill,
    /// With the skill's folder.
    Skill(PathBuf),
    Agent,
}

pub struct Registry<'a> {
    agent: &'a ClaudeCode,
    /// In the order of `SETTINGS_FILES`, in which the later wins.
    settings: Vec<Settings>,
    /// The hooks of the skill and the subagent that are in use.
    frontmatter: Vec<(Hooks, Origin)>,
    /// Why hooks in a frontmatter are not loaded.
    pub unloaded: Vec<String>,
    /// A hook in a frontmatter of which it is not known whether it is loaded.
    pub unobserved: Option<Span>,
}

impl<'a> Registry<'a> {
    pub fn read(
        agent: &'a ClaudeCode,
        firing: &Firing,
        layout: &Layout,
    ) -> Result<Self, FileError> {
        let files = SETTINGS_FILES
            .iter()
            .filter_map(|name| Some((name, layout.locate(&TreePath::parse(name).ok()?))));
        let settings =
            files.filter(|(_, path)| path.exists()).map(|(name, path)| Settings::read(&path, name));
        let mut registry = Self {
            agent,
            settings: settings.collect(),
            frontmatter: Vec::new(),
            unloaded: Vec::new(),
            unobserved: None,
        };
        if let Some(name) = &firing.skill {
            registry.add_skill(name, firing.event, layout)?;
        }
        if let Some(name) = &firing.subagent {
            registry.add_agent(name, layout)?;
        }
        Ok(registry)
    }

    fn add_skill(&mut self, name: &str, event: Event, layout: &Layout) -> Result<(), FileError> {
        let of_plugin = self.agent.plugin.as_ref().and_then(|plugin| {
            let skills = plugin.skills();
            let skill = plugin.skill_called(&skills, name)?;
            Some((skill.hooks(), forks(skill), Origin::PluginSkill))
        });
        let (hooks, is_forked, origin) = match of_plugin {
            Some(found) => found,
            None => {
                let (skill, path) =
                    own(ComponentKind::Skill, &format!("skills/{name}/{SKILL_FILE}"), layout)?;
                (
                    skill.hooks(),
                    forks(&skill),
                    Origin::Skill(path.parent().unwrap_or(&path).to_owned()),
                )
            }
        };
        if [Event::SessionStart, Event::SESSION_END].contains(&event) {
            self.unloaded.push(format!("a skill's hooks do not run on {event}"));
        } else if is_forked || event == Event::SubagentStop {
            let is_concerned =
                |one: &&Handler| one.event == event || (one.event.is_stop() && event.is_stop());
            self.unobserved =
                hooks.handlers.iter().find(is_concerned).map(|one| one.node.span.clone());
        } else {
            self.frontmatter.push((hooks, origin));
        }
        Ok(())
    }

    fn add_agent(&mut self, name: &str, layout: &Layout) -> Result<(), FileError> {
        let is_of_plugin = self.agent.plugin.as_ref().is_some_and(|plugin| plugin.has_agent(name));
        if is_of_plugin {
            self.unloaded.push("Claude Code ignores the hooks in a plugin's agent".to_owned());
        } else if !["general-purpose", "Explore", "Plan"].contains(&name) {
            let (agent, _) = own(ComponentKind::Agent, &format!("agents/{name}.md"), layout)?;
            if agent.field("description").is_some() {
                self.frontmatter.push((agent.hooks(), Origin::Agent));
            } else {
                self.unloaded
                    .push(format!("the agent `{name}` has no `description`, so it is not loaded"));
            }
        }
        Ok(())
    }

    pub fn handlers(&self) -> impl Iterator<Item = (&Handler, &Origin)> {
        let of_plugin = self.agent.plugin.iter().flat_map(|plugin| plugin.handlers());
        let of_profile = self.agent.of_target.as_ref().filter(|_| self.agent.plugin.is_none());
        let of_settings = of_profile
            .into_iter()
            .chain(self.settings.iter().map(|file| &file.hooks))
            .flat_map(|hooks| &hooks.handlers);
        let of_frontmatter = self.frontmatter.iter().flat_map(|(hooks, origin)| {
            hooks.handlers.iter().map(move |handler| (handler, origin))
        });
        of_plugin
            .map(|handler| (handler, &Origin::Plugin))
            .chain(of_settings.map(|handler| (handler, &Origin::Settings)))
            .chain(of_frontmatter)
    }

    pub fn defects(&self) -> impl Iterator<Item = &Defect> {
        let others = self
            .settings
            .iter()
            .map(|file| &file.hooks)
            .chain(self.frontmatter.iter().map(|(hooks, _)| hooks));
        let of_plugin = self.agent.plugin.iter().flat_map(|plugin| plugin.defects());
        of_plugin.chain(others.flat_map(|hooks| &hooks.defects))
    }

    /// The `disableAllHooks` that is in force.
    pub fn switched_off_at(&self) -> Option<&Span> {
        let last = self.set(&["disableAllHooks"]).last();
        last.filter(|flag| flag.boolean() == Some(true)).map(|flag| &flag.span)
    }

    pub fn env(&self) -> impl Iterator<Item = (String, String)> {
        let variables = self.set(&["env"]).filter_map(Node::entries).flatten();
        variables.filter_map(|(name, value)| Some((name.value.clone(), value.text()?.to_owned())))
    }

    /// A list of the settings, which the files add to. `None` if none of them has it.
    pub fn list(&self, path: &[&str]) -> Option<Vec<&Node>> {
        self.set(path)
            .filter_map(Node::items)
            .map(Vec::from_iter)
            .reduce(|all, more| [all, more].concat())
    }

    fn set(&self, path: &[&str]) -> impl Iterator<Item = &Node> {
        self.settings.iter().filter_map(move |file| file.get(path))
    }

    /// The plugin's options, as the user's own settings give them. A project's settings cannot.
    pub fn options(&self) -> Map<String, Value> {
        let of_user = self.settings.iter().find(|file| file.is_the_users);
        let set = of_user.zip(self.agent.plugin.as_ref()).and_then(|(settings, plugin)| {
            settings.get(&["pluginConfigs", &format!("{}@inline", plugin.name), "options"])
        });
        set.map(Json::of).and_then(|options| options.as_object().cloned()).unwrap_or_default()
    }

    pub fn session_end_limit(&self) -> Duration {
        let of_settings = self.handlers().filter(|(handler, origin)| {
            handler.event == Event::SESSION_END && **origin == Origin::Settings
        });
        let asked = of_settings.filter_map(|(handler, _)| handler.timeout).max();
        asked.unwrap_or_default().clamp(SESSION_END_LIMITS.0, SESSION_END_LIMITS.1)
    }
}

fn forks(skill: &Component) -> bool {
    skill.field("context").and_then(Node::text) == Some("fork")
}

/// A skill or an agent in the `.claude` folder of HOME or of the project.
fn own(
    kind: ComponentKind,
    name: &str,
    layout: &Layout,
) -> Result<(Component, PathBuf), FileError> {
    let path = RelPath::parse(&format!(".claude/{name}")).unwrap_or_default();
    // Of two with one name, the user's skill wins, and the project's agent.
    let mut roots = [(layout.project(), ""), (layout.home(), "~/")];
    if kind == ComponentKind::Skill {
        roots.reverse();
    }
    let found = roots
        .into_iter()
        .map(|(root, shown)| (path.under(root), shown))
        .find(|(file, _)| file.is_file());
    let (file, shown) = found.ok_or_else(|| FileError::Missing(path.clone()))?;
    Ok((Component::read_as(kind, &file, format!("{shown}{path}").as_ref()), file))
}
