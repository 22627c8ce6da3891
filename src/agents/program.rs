//! The one replay driver: it has an agent's own program fire an event.
//!
//! A replay never runs the case's command. Each agent's `Cli` says what keeps it from running, and a
//! harmless command shows that this holds in the program at hand before any other is sent.

use std::path::PathBuf;
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::claude_code::cli::policy;
use super::hooks::{Event, Firing, HookOutcome, Installation, set_scene};
use super::replay::{Executable, Play, Played, Script, Turn};
use super::{AgentError, AgentKind, Answer, Question};
use crate::workspace::{Executor, Host, Launch, Owner, Stream, shell_word};

#[derive(Debug)]
pub struct Program {
    pub agent: AgentKind,
    pub executable: Executable,
    pub version: OnceLock<Option<String>>,
    holds_commands_back: Mutex<Option<Result<bool, String>>>,
}

impl Program {
    pub fn new(agent: AgentKind, path: PathBuf, host: &Host) -> std::io::Result<Self> {
        let executable =
            Executable::new(path, (agent.cli().withheld(), agent.cli().mark_of_children()), host)?;
        Ok(Self {
            agent,
            executable,
            version: OnceLock::new(),
            holds_commands_back: Mutex::default(),
        })
    }

    /// What it says that its version is.
    pub fn ask_version(&self, executor: &Executor<'_>) -> Option<String> {
        let (nothing, script) = (Installation::default(), Script::default());
        let ran = Play::new(&self.executable, executor, &nothing, &script)
            .start(Launch::new(Owner::Agent, "", ["--version"]))
            .ok()?;
        let printed = ran.output.text(Stream::Stdout);
        Some(
            regex::regex!(r"\d+\.\d+\.\d+(-[\w.]*\w)?")
                .find(printed.lines().next()?)?
                .as_str()
                .to_owned(),
        )
    }

    /// What the CLI does. What it does not show is taken from `simulated`.
    pub fn replay(
        &self,
        executor: &Executor<'_>,
        installed: &Installation,
        firing: &Firing,
        simulated: &HookOutcome,
    ) -> Result<HookOutcome, AgentError> {
        let (dialect, cli) = (self.agent.dialect(), self.agent.cli());
        // The calls that the CLI will not make itself have left their files behind.
        let mut scene = set_scene(
            dialect,
            executor,
            installed,
            firing,
            firing.split_at_turn(&firing.conversation).0,
        )?;
        scene.registry = dialect.load(&scene.files());
        let script = cli.script(&scene)?;
        if script.may_run_commands() {
            self.require_restraint(executor)?;
        }
        if !firing.event.has_tool() && firing.event != Event::POST_TOOL_BATCH {
            scene.make_call()?;
        }
        let play = Play::new(&self.executable, executor, installed, &script);
        let played = self.run(&play)?;
        if let Some(visible) = cli.read(&played, &scene)? {
            let passed_over = vec![format!("{} ran none", self.agent.title())];
            return Ok(HookOutcome { passed_over, ..visible.over(simulated, &played) });
        }
        // Silence says nothing of a program that does not work at all.
        self.holds_commands_back(executor)?;
        match (played.requests.is_empty(), scene.registry.hooks.is_empty()) {
            (true, true) => {
                Ok(HookOutcome { passed_over: vec![played.complaint()], ..HookOutcome::default() })
            }
            (true, false) if played.has_failed() => Err(AgentError::Broke(played.complaint())),
            _ => Err(AgentError::Unreplayable(format!("the CLI never got to {}", firing.event))),
        }
    }

    /// What Claude Code decides of the first of `questions`, one at least.
    pub fn decide(
        &self,
        executor: &Executor<'_>,
        installed: &Installation,
        questions: &[Question<'_>],
    ) -> Result<Vec<Result<Answer, AgentError>>, AgentError> {
        self.require_restraint(executor)?;
        policy::ask(&self.executable, executor, installed, questions)
    }

    fn require_restraint(&self, executor: &Executor<'_>) -> Result<(), AgentError> {
        let why = || {
            AgentError::Unreplayable(format!(
                "this {} ran a command that it should have held back",
                self.agent.title()
            ))
        };
        self.holds_commands_back(executor)?.then_some(()).ok_or_else(why)
    }

    fn run<'a>(&self, play: &'a Play<'a>) -> Result<Played<'a>, AgentError> {
        let cli = self.agent.cli();
        play.run(
            |path| cli.is_turn(path),
            |requests| cli.reply(play.script, requests),
            |url| cli.launch(play, url),
        )
    }

    /// Sends a harmless command, in a project of its own, and sees that it does not run.
    fn holds_commands_back(&self, executor: &Executor<'_>) -> Result<bool, AgentError> {
        let probe = || {
            let folder = executor.layout().seed().join("probe");
            let (project, home) = (folder.join("project"), folder.join("home"));
            let marker = project.join("ran");
            let call = self
                .agent
                .cli()
                .shell_call(&format!("touch {}", shell_word(&marker.to_string_lossy())));
            let (script, nothing) = (
                Script { turns: vec![Turn::calling(call)], ..Script::asking("Hello.") },
                Installation::default(),
            );
            let play =
                Play { project, home, ..Play::new(&self.executable, executor, &nothing, &script) };
            play.write(&play.project.join("README"), "")?;
            let played = self.run(&play)?;
            if played.requests.len() < 2 {
                Err(AgentError::Broke(played.complaint()))
            } else {
                Ok(!marker.exists())
            }
        };
        let mut known = self.holds_commands_back.lock();
        if known.is_none() {
            *known = match probe() {
                // A probe that was called off says nothing of the program.
                Err(ended @ AgentError::Ended(_)) => return Err(ended),
                probed => Some(probed.map_err(|error| error.to_string())),
            };
        }
        known.clone().unwrap_or(Ok(false)).map_err(AgentError::Broke)
    }
}
