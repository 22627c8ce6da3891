//! The moment of a case's event, as every dialect sees it.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde_json::Value;

use super::{
    Event, Files, Firing, Flaw, HandlerKind, Hook, Installation, Origin, Package, Registry,
    ToolAction, ToolUse, expand,
};
use crate::agents::{AgentError, NotRunnable};
use crate::base::diagnostic::code_list;
use crate::workspace::{Env, Executor, FileError, Launch, Layout, Owner, RelPath};

/// An agent's names and places.
#[derive(Debug)]
pub struct About {
    /// Its name in files, flags and reports.
    pub id: &'static str,
    /// Its name in a sentence.
    pub title: &'static str,
    pub npm_package: &'static str,
    /// Whether cases are written in its words. For the others they are translated.
    pub is_native: bool,
    /// The files and folders of a workspace in which it looks for hooks. `~/` is HOME.
    pub config_places: &'static [&'static str],
    /// The files that show that a plugin is meant for it.
    pub own_manifests: &'static [&'static str],
}

pub struct Scene<'a> {
    pub agent: &'static About,
    pub executor: &'a Executor<'a>,
    pub installed: &'a Installation,
    pub firing: &'a Firing,
    pub session: String,
    pub now: SystemTime,
    /// The case's call or edit.
    pub action: Option<ToolAction>,
    /// The call that a tool event is about, if it is one that every agent has.
    pub tool_use: Option<ToolUse>,
    pub registry: Registry,
    /// Where the transcript of a translated case is.
    pub transcript: Option<PathBuf>,
}

impl<'a> Scene<'a> {
    pub fn layout(&self) -> &'a Layout {
        self.executor.layout()
    }

    pub fn plugin(&self) -> Option<&'a Package> {
        self.installed.plugin.as_ref()
    }

    pub fn files(&self) -> Files<'a> {
        Files::of_workspace(self.layout(), self.plugin())
    }

    /// Does to the workspace what the case's call does.
    pub fn make_call(&self) -> Result<(), FileError> {
        self.action.iter().try_for_each(|action| action.perform(self.executor.workspace()))
    }

    pub fn project(&self) -> String {
        self.layout().project().display().to_string()
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        self.layout().project().join(path)
    }

    /// The edited file before and after, if the edit can be made.
    pub fn versions(&self) -> Option<(Option<String>, String)> {
        let write = self.action.as_ref()?.write.as_ref()?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Some((write.before.as_deref().map(text), text(&write.after)))
    }

    pub fn prompt(&self) -> &str {
        self.firing.prompt.as_deref().unwrap_or("Go on.")
    }

    pub fn last_words(&self) -> &str {
        self.firing.last_words().unwrap_or("Done.")
    }

    /// What the command printed, as far as the case says.
    pub fn output(&self) -> String {
        let Some(response) = self.firing.payload.get("tool_response") else {
            return String::new();
        };
        let parts = [response, &response["stdout"], &response["stderr"]].map(Value::as_str);
        self.layout().expand(&String::from_iter(parts.into_iter().flatten()))
    }

    pub fn timestamp(&self) -> String {
        humantime::format_rfc3339_millis(self.now).to_string()
    }

    /// The folder of the package that a hook came with.
    pub fn package_of(&self, hook: &Hook) -> Option<String> {
        match &hook.origin {
            Origin::Settings | Origin::Subagent => None,
            Origin::Plugin | Origin::PluginSkill => {
                Some(self.layout().expand(&self.plugin()?.copy().place()))
            }
            Origin::Installed(folder) | Origin::Skill(folder) => Some(folder.display().to_string()),
        }
    }

    /// What the profile and the agent's files add to the workspace's variables.
    pub fn added_variables(&self) -> Env {
        self.installed.env.clone().into_iter().chain(self.registry.variables.clone()).collect()
    }

    /// All the variables of the agent's own process.
    pub fn variables(&self) -> Env {
        let inherited = self.executor.variables().iter();
        let inherited =
            inherited.map(|(name, value)| (name.to_string(), value.to_string_lossy().into_owned()));
        inherited.chain(self.added_variables()).collect()
    }

    /// Runs `script` in bash, in the project, with the agent's variables but for those that are
    /// `withheld`, and then the hook's `own`.
    pub fn bash(
        &self,
        hook: &Hook,
        script: &str,
        withheld: Vec<String>,
        own: impl IntoIterator<Item = (String, String)>,
    ) -> Result<Launch, NotRunnable> {
        if !matches!(hook.kind, HandlerKind::Shell(_)) {
            return Err(self.unobserved(hook, "this type of handler"));
        }
        let added = self.added_variables().into_iter().filter(|(name, _)| !withheld.contains(name));
        let bash = if Path::new("/bin/bash").exists() { "/bin/bash" } else { "bash" };
        let env = added.chain(own).collect();
        Ok(Launch {
            env,
            withheld,
            timeout: hook.timeout,
            ..Launch::new(Owner::Hook, bash, ["-c", script])
        })
    }

    pub fn unobserved(&self, hook: &Hook, what: &str) -> NotRunnable {
        hook.refusal(format!("what {} does with {what} was not observed", self.agent.title))
    }

    /// A remark on `hook`, which names the agent unless the case is in its words.
    pub fn flaw(&self, hook: &Hook, why: impl std::fmt::Display) -> Flaw {
        let agent =
            if self.agent.is_native { String::new() } else { format!("in {}, ", self.agent.title) };
        Flaw { hook: hook.node.span.to_string(), why: format!("{agent}{why}") }
    }

    /// Refuses a case that cannot be translated for an agent with these `events`.
    pub fn require_translation(&self, events: &[Event], has_tool: bool) -> Result<(), AgentError> {
        let (About { id, title, .. }, firing) = (self.agent, self.firing);
        let (what, help) = match (key_of_claude_code(firing), firing.event) {
            (_, event) if !events.contains(&event) => {
                (format!("the event {event}"), format!("fire one of {}, or ", code_list(events)))
            }
            (Some(key), _) => (format!("what `{key}` sets up"), String::new()),
            (None, event) if event.has_tool() && !has_tool => {
                let tool = self.action.as_ref().map_or("", |action| &action.sent.tool);
                (format!("{event} for a call like this one of `{tool}`"), String::new())
            }
            _ => return Ok(()),
        };
        Err(AgentError::Unobserved(format!(
            "{what} was not observed in {title}; {help}leave `{id}` out of this case's `agents`"
        )))
    }

    /// Writes the case's `transcript`, or else a blank line.
    pub fn write_transcript(&mut self, in_home: &str) -> Result<(), AgentError> {
        let path =
            RelPath::parse(in_home).map_err(|error| AgentError::Unobserved(error.to_string()))?;
        let (layout, text) = (self.layout(), self.firing.transcript.as_deref().unwrap_or("\n"));
        self.transcript = Some(path.under(layout.home()));
        Ok(self.executor.workspace().write(layout.home(), &path, layout.expand(text).as_bytes())?)
    }

    /// Lays the case's own fields over a translated `payload`, which must have each of them.
    pub fn amend(&self, mut payload: Value) -> Result<Value, AgentError> {
        // These two are given in each agent's own way.
        let is_translated = |key: &str| ["last_assistant_message", "tool_response"].contains(&key);
        let (agent, event) = (self.agent.title, self.firing.event);
        for (key, value) in self.firing.payload.iter().filter(|(key, _)| !is_translated(key)) {
            let lacking = || {
                AgentError::Unobserved(format!(
                    "`{key}` was not observed in what {agent} sends with {event}"
                ))
            };
            *payload.get_mut(key).ok_or_else(lacking)? = expand(value, self.layout());
        }
        Ok(payload)
    }
}

fn key_of_claude_code(firing: &Firing) -> Option<&'static str> {
    let keys = [
        ("skill", firing.skill.is_some()),
        ("subagent", firing.subagent.is_some()),
        ("conversation", !firing.conversation.is_empty()),
        ("user_config", !firing.user_config.is_empty()),
        ("payload.tool_name", firing.payload.contains_key("tool_name")),
        ("payload.tool_input", firing.payload.contains_key("tool_input")),
    ];
    keys.into_iter().find_map(|(key, is_used)| is_used.then_some(key))
}

/// One id for the whole of a workspace, whose name is random. A hook that keeps state in `/tmp`
/// under its session's id must not meet that of another case or run.
pub fn session_of(layout: &Layout) -> String {
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(layout.seed());
    format!("{:08x}-0000-4000-8000-{:012x}", hash >> 32, hash & 0xffff_ffff_ffff)
}
