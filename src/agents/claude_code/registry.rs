//! The hooks that Claude Code has loaded at the moment of an event, from all their places.

use std::path::PathBuf;

use super::plugin::{Component, ComponentKind, Handler, Hooks, Plugin, SKILL_FILE, Settings};
use crate::agents::AgentError;
use crate::agents::hooks::{Event, Files, Hook, Origin, Registry, Scene};
use crate::base::yaml::Node;
use crate::workspace::{FileError, Layout, RelPath};

/// The files besides a plugin's in which Claude Code looks for hooks.
pub const SETTINGS_FILES: [&str; 3] =
    ["~/.claude/settings.json", ".claude/settings.json", ".claude/settings.local.json"];

pub fn load(files: &Files<'_>) -> Registry {
    let mut registry = Registry::default();
    if let Some(plugin) = files.plugin.map(Plugin::of) {
        registry.hooks.extend(from(plugin.handlers(), &Origin::Plugin));
        registry.defects.extend(plugin.defects().cloned());
    }
    for name in SETTINGS_FILES {
        if let Some(Settings { hooks, node }) =
            files.find(name).map(|path| Settings::read(&path, name))
        {
            add(&mut registry, hooks, &Origin::Settings);
            registry.settings.extend(node);
        }
    }
    let variables = registry.setting(&["env"]).filter_map(Node::entries).flatten();
    let variables =
        variables.filter_map(|(name, value)| Some((name.value.clone(), value.text()?.to_owned())));
    Registry { variables: variables.collect(), ..registry }
}

/// Adds the hooks of the target, and of the skill and the subagent that are in use.
pub fn complete(scene: &mut Scene<'_>) -> Result<(), AgentError> {
    let switch = scene.registry.setting(&["disableAllHooks"]).last();
    if let Some(off) = switch.filter(|flag| flag.boolean() == Some(true)) {
        let unread = vec![format!("{}: `disableAllHooks` switches every hook off", off.span)];
        scene.registry = Registry { unread, ..Registry::default() };
        return Ok(());
    }
    if let Some(events) = scene.installed.events.as_ref().filter(|_| scene.plugin().is_none()) {
        scene
            .registry
            .hooks
            .splice(..0, from(&Hooks::of_events(events).handlers, &Origin::Settings));
    }
    if let Some(name) = &scene.firing.skill {
        add_skill(name, scene)?;
    }
    if let Some(name) = &scene.firing.subagent {
        add_subagent(name, scene)?;
    }
    Ok(())
}

/// A list of the settings, which the files add to. `None` if none of them has it.
pub fn list<'a>(registry: &'a Registry, path: &'a [&str]) -> Option<Vec<&'a Node>> {
    registry
        .setting(path)
        .filter_map(Node::items)
        .map(Vec::from_iter)
        .reduce(|all, more| [all, more].concat())
}

fn from(handlers: &[Handler], origin: &Origin) -> impl Iterator<Item = Hook> {
    handlers.iter().map(|handler| Hook { origin: origin.clone(), ..handler.hook.clone() })
}

fn add(registry: &mut Registry, hooks: Hooks, origin: &Origin) {
    registry.hooks.extend(from(&hooks.handlers, origin));
    registry.defects.extend(hooks.defects);
}

fn add_skill(name: &str, scene: &mut Scene<'_>) -> Result<(), AgentError> {
    let of_plugin = scene.plugin().map(Plugin::of).and_then(|plugin| {
        let skills = plugin.skills();
        let skill = plugin.skill_called(&skills, name)?;
        Some((skill.hooks(), forks(skill), Origin::PluginSkill))
    });
    let (hooks, is_forked, origin) = match of_plugin {
        Some(found) => found,
        None => {
            let (skill, path) =
                own(ComponentKind::Skill, &format!("skills/{name}/{SKILL_FILE}"), scene.layout())?;
            (skill.hooks(), forks(&skill), Origin::Skill(path.parent().unwrap_or(&path).to_owned()))
        }
    };
    let event = scene.firing.event;
    let is_concerned =
        |one: &&Handler| one.event == event || (one.event.is_stop() && event.is_stop());
    if [Event::SessionStart, Event::SESSION_END].contains(&event) {
        scene.registry.unread.push(format!("a skill's hooks do not run on {event}"));
    } else if !is_forked && event != Event::SubagentStop {
        add(&mut scene.registry, hooks, &origin);
    } else if let Some(handler) = hooks.handlers.iter().find(is_concerned) {
        let why =
            "what a skill's hooks do in a subagent, or with `context: fork`, has not been observed";
        return Err(handler.refusal(why).into());
    }
    Ok(())
}

fn add_subagent(name: &str, scene: &mut Scene<'_>) -> Result<(), FileError> {
    if scene.plugin().is_some_and(|package| Plugin::of(package).has_agent(name)) {
        scene.registry.unread.push("Claude Code ignores the hooks in a plugin's agent".to_owned());
    } else if !["general-purpose", "Explore", "Plan"].contains(&name) {
        let (agent, _) = own(ComponentKind::Agent, &format!("agents/{name}.md"), scene.layout())?;
        if agent.field("description").is_some() {
            add(&mut scene.registry, agent.hooks(), &Origin::Subagent);
        } else {
            scene
                .registry
                .unread
                .push(format!("the agent `{name}` has no `description`, so it is not loaded"));
        }
    }
    Ok(())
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
