//! One event of a session: the files that are in place for it, and the command of each hook.

use std::fs;

use super::ClaudeCode;
use super::decide::decide;
use super::payload::{self, Identity};
use super::plugin::{Action, Handler, Plugin};
use super::select::{Registry, Selected};
use super::tool::ToolAction;
use crate::hooks::{
    Dispatch, Event, HookCommand, HookOutcome, HookSession, NotRunnable, Reply, Scene,
};
use crate::machine::{Env, FileError, Launch, RelPath};

/// The variables that are also substituted, as `${NAME}`, in a command that has no shell.
const PLACEHOLDERS: [&str; 3] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"];

pub struct Session<'a> {
    scene: Scene<'a>,
    plugin: Option<&'a Plugin>,
    identity: Identity,
    action: Option<ToolAction>,
    registry: Registry<'a>,
}

impl<'a> Session<'a> {
    pub fn open(agent: &'a ClaudeCode, scene: Scene<'a>) -> Result<Self, FileError> {
        let Scene { workspace, firing, .. } = scene;
        let layout = workspace.layout();
        let action = ToolAction::of(firing, workspace)?;
        // Before a tool runs, its edit is only a proposal.
        let is_done = !firing.event.has_tool() || firing.event == Event::PostToolUse;
        if is_done && let Some(action) = &action {
            action.perform(workspace)?;
        }
        if !workspace.resolve(layout.project(), &firing.cwd)?.is_dir() {
            return Err(FileError::Missing(firing.cwd.clone()));
        }
        let identity = Identity::new(scene.session_id, layout);
        if let Some(text) = &firing.transcript {
            workspace.write(layout.home(), &identity.transcript, layout.expand(text).as_bytes())?;
        }
        let plugin = agent.plugin.as_deref();
        if let Some(plugin) = plugin {
            let data = data_folder(plugin);
            fs::create_dir_all(data.under(layout.home()))
                .map_err(|error| FileError::Io(data, error))?;
            plugin.mirror().copy_to(layout).map_err(FileError::Plugin)?;
        }
        Ok(Self { scene, plugin, identity, action, registry: Registry::read(agent, layout) })
    }

    fn command(
        &self,
        handler: &Handler,
        of_plugin: bool,
        input: &str,
    ) -> Result<HookCommand, NotRunnable> {
        let place = handler.node.span.clone();
        let env = self.environment(of_plugin);
        let substitute = |text: &String| {
            let set = PLACEHOLDERS.iter().filter_map(|name| env.get_key_value(*name));
            set.fold(text.clone(), |text, (name, value)| {
                text.replace(&format!("${{{name}}}"), value)
            })
        };
        let command = match &handler.action {
            Action::Shell(script) => Launch::shell(script),
            Action::Exec { program, args } => Launch::new(
                self.scene.workspace.layout().expand(&substitute(program)),
                args.iter().map(substitute),
            ),
            Action::Remote(kind) => {
                let why = format!("only Claude Code can run a `{kind}` handler");
                return Err(NotRunnable { place, why });
            }
        };
        let launch = Launch {
            env,
            cwd: self.scene.firing.cwd.clone(),
            input: Some(input.to_owned()),
            timeout: handler.timeout,
            ..command
        };
        Ok(HookCommand { place, launch, of_plugin, is_async: handler.is_async })
    }

    fn environment(&self, of_plugin: bool) -> Env {
        let mut env = self.scene.env.clone();
        env.extend(self.registry.env());
        let mut set = |name: &str, value: &str| drop(env.insert(name.to_owned(), value.to_owned()));
        set("CLAUDECODE", "1");
        set("CLAUDE_CODE_ENTRYPOINT", "sdk-cli");
        set("CLAUDE_CODE_SESSION_ID", &self.identity.id);
        set("CLAUDE_PID", &std::process::id().to_string());
        set("CLAUDE_PROJECT_DIR", "<WORKSPACE>");
        match self.scene.firing.event {
            Event::Stop => set("CLAUDE_EFFORT", payload::EFFORT),
            Event::SessionStart => set("CLAUDE_ENV_FILE", "<SEED>/tmp/session-env.sh"),
            _ => {}
        }
        if of_plugin && let Some(plugin) = self.plugin {
            set("CLAUDE_PLUGIN_ROOT", &plugin.mirror().place());
            set("CLAUDE_PLUGIN_DATA", &format!("<HOME>/{}", data_folder(plugin)));
        }
        env
    }
}

impl HookSession for Session<'_> {
    fn dispatch(&self) -> Result<Dispatch, NotRunnable> {
        let (firing, layout) = (self.scene.firing, self.scene.workspace.layout());
        let payload = payload::build(firing, &self.identity, self.action.as_ref(), layout);
        let Selected { handlers, passed_over, lost, dead } =
            self.registry.select(firing.event, &payload, layout)?;
        let input = payload.to_string() + "\n";
        let commands = handlers
            .into_iter()
            .map(|(handler, of_plugin)| self.command(handler, of_plugin, &input));
        Ok(Dispatch {
            commands: commands.collect::<Result<_, _>>()?,
            tool: payload["tool_name"].as_str().map(str::to_owned),
            passed_over,
            lost,
            dead,
        })
    }

    fn decide(&self, dispatch: Dispatch, replies: Vec<Reply>) -> HookOutcome {
        decide(self.scene.firing.event, dispatch, replies, self.scene.must_be_silent)
    }
}

/// The folder in HOME that Claude Code makes for a plugin's own data.
fn data_folder(plugin: &Plugin) -> RelPath {
    let path = format!(".claude/plugins/data/{}-inline", payload::slug(&plugin.name));
    RelPath::parse(&path).unwrap_or_default()
}
