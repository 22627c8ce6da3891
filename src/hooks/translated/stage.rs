//! The moment of a case's event, in no agent's words.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use serde_json::Value;

use super::{Hook, Origin, Rules};
use crate::base::diagnostic::code_list;
use crate::hooks::claude_code::plugin::Plugin;
use crate::hooks::claude_code::{Identity, ToolAction, expand};
use crate::hooks::{Event, Firing, Scene, Unfired};
use crate::workspace::{Env, FileError, Launch, Layout, Owner, RelPath};

pub struct Stage<'a> {
    pub scene: Scene<'a>,
    pub plugin: Option<&'a Plugin>,
    pub session: String,
    pub now: SystemTime,
    /// The call that a tool event is about.
    pub action: Option<Action>,
    /// The variables that the agent has read from a file. Those of the case come first.
    pub dotenv: Env,
    /// The transcript that a payload names, if the case has not said what it holds.
    pub blank_transcript: OnceLock<PathBuf>,
    made: Option<ToolAction>,
}

/// A tool call. Its path is as the case wrote it.
#[derive(Clone, Debug)]
pub enum Action {
    Shell { command: String, description: Option<String> },
    Read { path: String },
    Write { path: String, content: String },
    Edit { path: String, old: String, new: String },
}

impl Action {
    fn of(made: &ToolAction, firing: &Firing) -> Option<Self> {
        let text = |key: &str| made.sent.input[key].as_str().map(str::to_owned);
        let inside = firing.edit.as_ref().filter(|_| !firing.outside);
        let path = || inside.map(|edit| edit.path.to_string()).or_else(|| text("file_path"));
        Some(match made.sent.tool.as_str() {
            "Bash" => Self::Shell { command: text("command")?, description: text("description") },
            "Read" if firing.event == Event::PreToolUse => Self::Read { path: path()? },
            "Write" => Self::Write { path: path()?, content: text("content")? },
            "Edit" => {
                Self::Edit { path: path()?, old: text("old_string")?, new: text("new_string")? }
            }
            _ => return None,
        })
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Shell { .. } => None,
            Self::Read { path } | Self::Write { path, .. } | Self::Edit { path, .. } => Some(path),
        }
    }

    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Write { .. } | Self::Edit { .. })
    }
}

impl<'a> Stage<'a> {
    pub fn of(
        rules: &dyn Rules,
        scene: Scene<'a>,
        plugin: Option<&'a Plugin>,
    ) -> Result<Self, Unfired> {
        let (firing, layout) = (scene.firing, scene.workspace.layout());
        let unobserved = |what: String, help: &str| {
            let agent = rules.agent();
            let title = agent.title();
            Unfired::Unobserved(format!(
                "{what} was not observed in {title}; {help}leave `{agent}` out of this case's `agents`"
            ))
        };
        if !rules.events().contains(&firing.event) {
            let known = code_list(rules.events());
            return Err(unobserved(
                format!("the event {}", firing.event),
                &format!("fire one of {known}, or "),
            ));
        }
        if let Some(key) = key_of_claude_code(firing) {
            return Err(unobserved(format!("what `{key}` sets up"), ""));
        }
        if !scene.workspace.resolve(layout.project(), &firing.cwd)?.is_dir() {
            return Err(FileError::Missing(firing.cwd.clone()).into());
        }
        if let Some(plugin) = plugin {
            plugin.copy().copy_to(layout).map_err(FileError::Plugin)?;
        }
        let made = ToolAction::of(firing, scene.workspace)?;
        let called = made.as_ref().filter(|_| firing.event.has_tool());
        let tool = called.map_or("", |made| &made.sent.tool).to_owned();
        let stage = Self {
            scene,
            plugin,
            session: Identity::new(scene.session_id, layout).id,
            now: SystemTime::now(),
            action: called.and_then(|made| Action::of(made, firing)),
            dotenv: Env::new(),
            blank_transcript: OnceLock::new(),
            made,
        };
        if firing.event.has_tool() && stage.call(rules).is_none() {
            return Err(unobserved(
                format!("{} for a call like this one of `{tool}`", firing.event),
                "",
            ));
        }
        Ok(stage)
    }

    pub fn call(&self, rules: &dyn Rules) -> Option<(&'static str, Value)> {
        rules.call(self.action.as_ref()?, self)
    }

    pub fn make_edit(&self) -> Result<(), FileError> {
        self.made.iter().try_for_each(|made| made.perform(self.scene.workspace))
    }

    pub fn layout(&self) -> &'a Layout {
        self.scene.workspace.layout()
    }

    pub fn project(&self) -> String {
        self.layout().project().display().to_string()
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        self.layout().project().join(path)
    }

    /// The edited file before and after, if the edit can be made.
    pub fn versions(&self) -> Option<(Option<String>, String)> {
        let write = self.made.as_ref()?.write.as_ref()?;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Some((write.before.as_deref().map(text), text(&write.after)))
    }

    pub fn prompt(&self) -> &str {
        self.scene.firing.prompt.as_deref().unwrap_or("Go on.")
    }

    pub fn last_words(&self) -> &str {
        self.scene.firing.last_words().unwrap_or("Done.")
    }

    /// What the command printed, as far as the case says.
    pub fn output(&self) -> String {
        let Some(response) = self.scene.firing.payload.get("tool_response") else {
            return String::new();
        };
        let parts = [response, &response["stdout"], &response["stderr"]].map(Value::as_str);
        self.layout().expand(&String::from_iter(parts.into_iter().flatten()))
    }

    pub fn timestamp(&self) -> String {
        humantime::format_rfc3339_millis(self.now).to_string()
    }

    /// Where the session's transcript is. It holds the case's `transcript`, or a blank line.
    pub fn transcript(&self, in_home: &str) -> Result<PathBuf, String> {
        let (layout, path) =
            (self.layout(), RelPath::parse(in_home).map_err(|error| error.to_string())?);
        let text = layout.expand(self.scene.firing.transcript.as_deref().unwrap_or_else(|| {
            self.blank_transcript.get_or_init(|| path.under(layout.home()));
            "\n"
        }));
        self.scene
            .workspace
            .write(layout.home(), &path, text.as_bytes())
            .map_err(|error| error.to_string())?;
        Ok(path.under(layout.home()))
    }

    /// The folder of the package that a hook came with.
    pub fn package_of(&self, hook: &Hook) -> Option<String> {
        match &hook.origin {
            Origin::Settings => None,
            Origin::Plugin => Some(self.layout().expand(&self.plugin?.copy().place())),
            Origin::Installed(folder) => Some(folder.display().to_string()),
        }
    }

    /// Runs `script` in bash, in the project, with `variables` on top of the profile's.
    pub fn bash(
        &self,
        hook: &Hook,
        script: &str,
        variables: impl IntoIterator<Item = (String, String)>,
    ) -> Launch {
        let env: Env = self
            .dotenv
            .clone()
            .into_iter()
            .chain(self.scene.env.clone())
            .chain(variables)
            .collect();
        let bash = if Path::new("/bin/bash").exists() { "/bin/bash" } else { "bash" };
        Launch {
            env,
            timeout: Some(hook.timeout),
            ..Launch::new(Owner::Hook, bash, ["-c", script])
        }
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

/// Lays the case's own fields over `payload`, which must have each of them.
pub fn amend(mut payload: Value, stage: &Stage<'_>, rules: &dyn Rules) -> Result<Value, String> {
    // These two are given in each agent's own way.
    let is_translated = |key: &str| ["last_assistant_message", "tool_response"].contains(&key);
    for (key, value) in stage.scene.firing.payload.iter().filter(|(key, _)| !is_translated(key)) {
        let (agent, event) = (rules.agent().title(), stage.scene.firing.event);
        let lacking = || format!("`{key}` was not observed in what {agent} sends with {event}");
        *payload.get_mut(key).ok_or_else(lacking)? = expand(value, stage.layout());
    }
    Ok(payload)
}
