//! Fires an event's hooks as Claude Code does.

mod answer;
mod decide;
mod payload;
mod select;
mod tool;

pub use tool::{ToolAction, complete_input, lacking_keys};

use crate::machine::{Ending, Env, FileError, Launch, Machine, RelPath, Stream};
use crate::outcome::{Fault, Flaw, HookOutcome};
use crate::plan::{Firing, Suite};
use crate::plugin::{Action, Event, Handler, Plugin};
use decide::{Reply, decide};
use payload::Session;
use select::{Registry, Selected};

/// The variables that are also substituted, as `${NAME}`, in a command that has no shell.
const PLACEHOLDERS: [&str; 3] = ["CLAUDE_PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "CLAUDE_PROJECT_DIR"];

/// An event that is ready to fire: the edit is made and the session's files are in place, so
/// whatever changes from here on is the hooks' doing.
pub struct Prepared<'a> {
    machine: &'a Machine<'a>,
    suite: &'a Suite,
    firing: &'a Firing,
    session: Session,
    action: Option<ToolAction>,
    registry: Registry<'a>,
}

/// What came of one firing.
pub struct Fired {
    pub outcome: HookOutcome,
    /// What the hooks printed.
    pub stdout: String,
    /// A hook was ended by our own time limit, which Claude Code would have let it pass.
    pub cut_short: Option<Ending>,
}

impl<'a> Prepared<'a> {
    pub fn new(
        machine: &'a Machine<'a>,
        suite: &'a Suite,
        firing: &'a Firing,
    ) -> Result<Self, Fault> {
        let layout = machine.layout();
        let action = ToolAction::of(firing, machine.workspace())?;
        // Before a tool runs, its edit is only a proposal.
        if let Some(action) = action
            .as_ref()
            .filter(|_| !firing.event.has_tool() || firing.event == Event::PostToolUse)
        {
            action.perform(machine.workspace())?;
        }
        if !machine.workspace().resolve(layout.project(), &firing.cwd)?.is_dir() {
            return Err(FileError::Missing(firing.cwd.clone()).into());
        }
        let session = Session::new(
            suite.profile.as_ref().and_then(|profile| profile.hook.session.as_deref()),
            layout,
        );
        if let Some(transcript) = &firing.transcript {
            machine.workspace().write(
                layout.home(),
                &session.transcript,
                layout.expand(transcript).as_bytes(),
            )?;
        }
        if let Some(folder) = suite.plugin.as_ref().map(data_folder) {
            std::fs::create_dir_all(folder.under(layout.home()))
                .map_err(|error| FileError::Io(folder, error))?;
        }
        let link = layout.seed().join("plugin");
        if let Some(plugin) =
            suite.plugin.as_ref().filter(|_| firing.links_plugin && !link.exists())
        {
            std::os::unix::fs::symlink(&plugin.root, link)
                .map_err(|error| FileError::Io(RelPath::default(), error))?;
        }
        Ok(Self {
            machine,
            suite,
            firing,
            session,
            action,
            registry: Registry::read(suite, layout),
        })
    }

    pub fn fire(&self) -> Result<Fired, Fault> {
        let event = self.firing.event;
        let payload =
            payload::build(self.firing, &self.session, self.action.as_ref(), self.machine.layout());
        let Selected { handlers, passed_over, flaws } =
            self.registry.select(event, &payload, self.machine.layout())?;
        let input = payload.to_string() + "\n";
        let run = |&(handler, of_plugin): &(&Handler, bool)| self.run(handler, of_plugin, &input);
        let mut replies = match handlers.as_slice() {
            [only] => vec![run(only)?],
            several => std::thread::scope(|scope| {
                let threads: Vec<_> =
                    several.iter().map(|one| scope.spawn(move || run(one))).collect();
                threads
                    .into_iter()
                    .map(|thread| {
                        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                    })
                    .collect::<Result<_, _>>()
            })?,
        };
        let cut_short = handlers.iter().zip(&replies).find_map(|((handler, _), reply)| match reply
            .ending
        {
            Ok(ending @ Ending::TimedOut(limit)) if handler.timeout != Some(limit) => Some(ending),
            _ => None,
        });
        let stdout = replies.iter().map(|reply| reply.stdout.as_str()).collect();
        replies.sort_by_key(|reply| reply.elapsed);
        let is_silent = self.suite.profile.as_ref().is_some_and(|profile| profile.hook.silent);
        let mut outcome = decide(event, payload["tool_name"].as_str(), &replies, is_silent);
        outcome.passed_over = passed_over;
        outcome.flaws.extend(flaws.into_iter().map(|(place, why)| (place, Flaw::NotLoaded(why))));
        Ok(Fired { outcome, stdout, cut_short })
    }

    fn run(&self, handler: &Handler, of_plugin: bool, input: &str) -> Result<Reply, Fault> {
        let env = self.environment(of_plugin);
        let substitute = |text: &String| {
            PLACEHOLDERS.iter().fold(text.clone(), |text, name| {
                env.get(*name)
                    .map_or(text.clone(), |value| text.replace(&format!("${{{name}}}"), value))
            })
        };
        let command = match &handler.action {
            Action::Shell(script) => Launch::shell(script),
            Action::Exec { program, args } => Launch::new(
                self.machine.layout().expand(&substitute(program)),
                args.iter().map(substitute),
            ),
            Action::Remote(kind) => {
                return Err(Fault::HookNotRunnable(
                    handler.node.span.clone(),
                    format!("only Claude Code can run a `{kind}` handler"),
                ));
            }
        };
        let timeout = handler.timeout.map(|own| own.min(self.machine.timeout()));
        let launch = Launch {
            env,
            cwd: self.firing.cwd.clone(),
            input: Some(input.to_owned()),
            timeout,
            ..command
        };
        let mut reply = Reply::of(handler.node.span.to_string(), of_plugin, handler.is_async);
        match self.machine.run(launch) {
            Err(error) => reply.ending = Err(error.to_string()),
            Ok(ran) => match ran.output.ending {
                Ending::Cancelled => return Err(Fault::Interrupted),
                ending @ Ending::Flooded(_) => return Err(Fault::Ended(ending)),
                ending => {
                    reply.ending = Ok(ending);
                    (reply.stdout, reply.stderr) =
                        (ran.output.text(Stream::Stdout), ran.output.text(Stream::Stderr));
                    reply.elapsed = ran.output.elapsed;
                }
            },
        }
        Ok(reply)
    }

    fn environment(&self, of_plugin: bool) -> Env {
        let mut env =
            self.suite.profile.as_ref().map(|profile| profile.hook.env.clone()).unwrap_or_default();
        let mut set = |name: &str, value: String| env.insert(name.to_owned(), value);
        set("CLAUDECODE", "1".into());
        set("CLAUDE_CODE_ENTRYPOINT", "sdk-cli".into());
        set("CLAUDE_CODE_SESSION_ID", self.session.id.clone());
        set("CLAUDE_PID", std::process::id().to_string());
        set("CLAUDE_PROJECT_DIR", "<WORKSPACE>".into());
        match self.firing.event {
            Event::Stop => set("CLAUDE_EFFORT", payload::EFFORT.into()),
            Event::SessionStart => set("CLAUDE_ENV_FILE", "<SEED>/tmp/session-env.sh".into()),
            _ => None,
        };
        if let Some(plugin) = self.suite.plugin.as_ref().filter(|_| of_plugin) {
            set(
                "CLAUDE_PLUGIN_ROOT",
                if self.firing.links_plugin {
                    "<SEED>/plugin".into()
                } else {
                    plugin.root.to_string_lossy().into_owned()
                },
            );
            set("CLAUDE_PLUGIN_DATA", format!("<HOME>/{}", data_folder(plugin)));
        }
        env
    }
}

/// The folder in HOME that Claude Code makes for a plugin's own data.
fn data_folder(plugin: &Plugin) -> RelPath {
    RelPath::parse(&format!(".claude/plugins/data/{}-inline", payload::slug(&plugin.name)))
        .unwrap_or_default()
}
