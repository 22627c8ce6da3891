//! The hooks that Claude Code has loaded at the moment of an event, from all their places.

use std::path::PathBuf;
use std::time::Duration;

use serde_json::{Map, Value};

use super::plugin::{Component, ComponentKind, Defect, Handler, Hooks, SKILL_FILE};
use super::{ClaudeCode, SETTINGS_FILES};
use crate::diagnostic::Span;
use crate::hooks::{Event, Firing};
use crate::machine::{FileError, Layout, RelPath, TreePath};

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
    settings: Vec<Hooks>,
    /// The hooks of the skill and the subagent that are in use.
    frontmatter: Vec<(Hooks, Origin)>,
    /// Why hooks in a frontmatter are not loaded.
    pub unloaded: Vec<String>,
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
        let settings = files
            .filter(|(_, path)| path.exists())
            .map(|(name, path)| Hooks::of_settings(&path, name));
        let mut registry = Self {
            agent,
            settings: settings.collect(),
            frontmatter: Vec::new(),
            unloaded: Vec::new(),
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
            Some((plugin.skill_called(&plugin.skills(), name)?.hooks(), Origin::PluginSkill))
        });
        let found = match of_plugin {
            Some(found) => found,
            None => {
                let (skill, path) =
                    own(ComponentKind::Skill, &format!("skills/{name}/{SKILL_FILE}"), layout)?;
                (skill.hooks(), Origin::Skill(path.parent().unwrap_or(&path).to_owned()))
            }
        };
        if [Event::SessionStart, Event::SESSION_END].contains(&event) {
            self.unloaded.push(format!("a skill's hooks do not run on {event}"));
        } else {
            self.frontmatter.push(found);
        }
        Ok(())
    }

    fn add_agent(&mut self, name: &str, layout: &Layout) -> Result<(), FileError> {
        let is_of_plugin = self.agent.plugin.as_ref().is_some_and(|plugin| plugin.has_agent(name));
        if is_of_plugin {
            self.unloaded.push("Claude Code ignores the hooks in a plugin's agent".to_owned());
        } else if !["general-purpose", "Explore", "Plan"].contains(&name) {
            let (agent, _) = own(ComponentKind::Agent, &format!("agents/{name}.md"), layout)?;
            self.frontmatter.push((agent.hooks(), Origin::Agent));
        }
        Ok(())
    }

    pub fn handlers(&self) -> impl Iterator<Item = (&Handler, &Origin)> {
        let of_plugin = self.agent.plugin.iter().flat_map(|plugin| plugin.handlers());
        let of_profile = self.agent.of_target.as_ref().filter(|_| self.agent.plugin.is_none());
        let of_settings =
            of_profile.into_iter().chain(&self.settings).flat_map(|hooks| &hooks.handlers);
        let of_frontmatter = self.frontmatter.iter().flat_map(|(hooks, origin)| {
            hooks.handlers.iter().map(move |handler| (handler, origin))
        });
        of_plugin
            .map(|handler| (handler, &Origin::Plugin))
            .chain(of_settings.map(|handler| (handler, &Origin::Settings)))
            .chain(of_frontmatter)
    }

    pub fn defects(&self) -> impl Iterator<Item = &Defect> {
        let others = self.settings.iter().chain(self.frontmatter.iter().map(|(hooks, _)| hooks));
        let of_plugin = self.agent.plugin.iter().flat_map(|plugin| plugin.defects());
        of_plugin.chain(others.flat_map(|hooks| &hooks.defects))
    }

    /// The `disableAllHooks` that is in force.
    pub fn switched_off_at(&self) -> Option<&Span> {
        let last = self.settings.iter().rev().find_map(|hooks| hooks.disables_all.as_ref());
        last.filter(|flag| flag.value).map(|flag| &flag.span)
    }

    pub fn env(&self) -> impl Iterator<Item = (String, String)> {
        self.settings.iter().flat_map(|hooks| hooks.env.clone())
    }

    /// The plugin's options, as the user's own settings give them. A project's settings cannot.
    pub fn options(&self) -> Map<String, Value> {
        let of_user = self.settings.iter().find(|hooks| hooks.is_the_users);
        let set = of_user.zip(self.agent.plugin.as_ref()).and_then(|(settings, plugin)| {
            settings.plugin_configs[format!("{}@inline", plugin.name)]["options"].as_object()
        });
        set.cloned().unwrap_or_default()
    }

    pub fn session_end_limit(&self) -> Duration {
        let of_settings = self.handlers().filter(|(handler, origin)| {
            handler.event == Event::SESSION_END && **origin == Origin::Settings
        });
        let asked = of_settings.filter_map(|(handler, _)| handler.timeout).max();
        asked.unwrap_or_default().clamp(SESSION_END_LIMITS.0, SESSION_END_LIMITS.1)
    }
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
