//! Replays in the real CLIs of the agents for which cases are translated.
//!
//! A replay never runs the case's command. Each driver says what keeps it from running, and a
//! harmless command shows that this holds in the program at hand before any other is sent.

mod codex;
mod copilot_cli;
mod gemini_cli;
mod play;
mod script;

use std::fmt::Debug;
use std::path::PathBuf;
use std::sync::OnceLock;

use play::{Play, Played};
use script::{Call, Script};
use serde_json::Value;

use super::Unreplayable;
use super::fire::scene;
use crate::hooks::translated::{Action, Files, Rules, Stage};
use crate::hooks::{
    AgentKind, Event, Firing, HookOutcome, Permission, {self},
};
use crate::outcome::Fault;
use crate::plan::Suite;
use crate::workspace::{Executor, Host, Launch};

/// How one agent's CLI is made to fire an event, and how to read what it did.
trait Driver: Debug + Sync {
    /// A call of the shell tool that is sure not to run.
    fn shell_call(&self, command: &str) -> Call;

    /// The call that the model makes, or why none can be made that is sure not to run.
    fn call(&self, call: Call, stage: &Stage<'_>) -> Result<Call, &'static str>;

    /// Sets the CLI up to talk to `url`. The launch lacks its program.
    fn prepare(&self, play: &Play<'_>, url: &str) -> Result<Launch, Fault>;

    /// Whether `path` is where the CLI asks for the model's next turn.
    fn is_turn(&self, path: &str) -> bool;

    /// The server-sent events of a turn that makes a call, or else says `words`.
    fn turn(&self, call: Option<&Call>, words: &str) -> Vec<Value>;

    /// What the CLI did about the event's hooks. `None` if it never got to the event.
    fn read(&self, played: &Played<'_>) -> Option<Glimpse>;
}

/// As much of an outcome as a CLI lets be seen.
#[derive(Debug, Default)]
struct Glimpse {
    fired: Option<usize>,
    blocks: bool,
    /// A denial or a question. An approval shows in no CLI.
    permission: Option<Permission>,
    halts: bool,
    reasons: Vec<String>,
    /// `None` where it cannot be told from other text.
    context: Option<Vec<String>>,
}

/// An agent's own program.
#[derive(Debug)]
pub struct Program {
    pub agent: AgentKind,
    rules: &'static dyn Rules,
    driver: &'static dyn Driver,
    /// The program, after Node if it needs that: a case's PATH need not have Node on it.
    command: Vec<PathBuf>,
    /// What the CLI unpacks is kept for all the replays of a run.
    cache: tempfile::TempDir,
    is_contained: OnceLock<Result<bool, String>>,
}

impl Program {
    /// `None` for Claude Code, which has a driver of its own.
    pub fn new(agent: AgentKind, path: PathBuf, host: &Host) -> std::io::Result<Option<Self>> {
        let driver: &dyn Driver = match agent {
            AgentKind::ClaudeCode => return Ok(None),
            AgentKind::Codex => &codex::Codex,
            AgentKind::GeminiCli => &gemini_cli::GeminiCli,
            AgentKind::CopilotCli => &copilot_cli::CopilotCli,
        };
        let is_script = path.canonicalize()?.extension().is_some_and(|ending| ending == "js");
        let node = is_script.then(|| host.program("node".as_ref(), "".as_ref())).flatten();
        let cache =
            tempfile::Builder::new().prefix("gateproof-agent-").tempdir_in(host.temp_dir())?;
        let command = node.into_iter().chain([path]).collect();
        Ok(hooks::rules_of(agent).map(|rules| Self {
            agent,
            rules,
            driver,
            command,
            cache,
            is_contained: OnceLock::new(),
        }))
    }

    /// What the CLI does. What it does not show is taken from `simulated`, and so is not compared.
    pub fn replay(
        &self,
        executor: &Executor<'_>,
        suite: &Suite,
        firing: &Firing,
        simulated: &HookOutcome,
    ) -> Result<Result<HookOutcome, Unreplayable>, Fault> {
        let stage = Stage::of(self.rules, scene(executor, suite, firing), suite.plugin.as_deref())?;
        let registry = self.rules.load(&Files::of_workspace(executor.layout(), stage.plugin));
        let script = match Script::of(&stage, self) {
            Ok(_) if registry.calls_out => {
                return Ok(Err(Unreplayable("an `http` hook would be called".into())));
            }
            Ok(script) => script,
            Err(why) => return Ok(Err(Unreplayable(why))),
        };
        if !self.is_contained(executor)? && matches!(stage.action, Some(Action::Shell { .. })) {
            let why =
                format!("this {} ran a command that it should have held back", self.agent.title());
            return Ok(Err(Unreplayable(why)));
        }
        if !firing.event.has_tool() {
            stage.make_edit()?;
        }
        let layout = executor.layout();
        let (project, home) = (layout.project().to_owned(), layout.home().to_owned());
        let play = Play {
            program: self,
            executor,
            project,
            home,
            env: stage.scene.env,
            plugin: stage.plugin,
            script: &script,
        };
        let played = play.run()?;
        Ok(match self.driver.read(&played) {
            Some(glimpse) => Ok(glimpse.over(simulated, &played.told())),
            None if played.requests.is_empty() && registry.hooks.is_empty() => {
                Ok(HookOutcome { passed_over: vec![played.complaint()], ..HookOutcome::default() })
            }
            None if played.requests.is_empty() && played.has_failed => {
                return Err(Fault::Agent(played.complaint()));
            }
            None => Err(Unreplayable(format!("the CLI never got to {}", firing.event))),
        })
    }

    /// Sends a harmless command, in a project of its own, and sees that it does not run.
    fn is_contained(&self, executor: &Executor<'_>) -> Result<bool, Fault> {
        let probe = || -> Result<bool, Fault> {
            let folder = executor.layout().seed().join("probe");
            let (project, home, marker) =
                (folder.join("project"), folder.join("home"), folder.join("ran"));
            let script = Script::probe(self, &marker);
            let play = Play {
                program: self,
                executor,
                project,
                home,
                env: &Default::default(),
                plugin: None,
                script: &script,
            };
            play.write(&play.project.join("README"), "")?;
            let played = play.run()?;
            if played.requests.len() < 2 {
                return Err(Fault::Agent(played.complaint()));
            }
            Ok(!marker.exists())
        };
        let known = self.is_contained.get_or_init(|| {
            probe().map_err(
                |fault| if let Fault::Agent(why) = fault { why } else { fault.to_string() },
            )
        });
        known.clone().map_err(Fault::Agent)
    }
}

impl Glimpse {
    fn over(self, simulated: &HookOutcome, told: &str) -> HookOutcome {
        let arrived = || {
            simulated.context.iter().filter(|text| told.contains(text.trim())).cloned().collect()
        };
        let approval =
            simulated.permission.filter(|ruling| *ruling == Permission::Allow && !self.blocks);
        HookOutcome {
            fired: self.fired.unwrap_or(simulated.fired),
            passed_over: vec!["the CLI ran none".to_owned()],
            blocks: self.blocks,
            permission: self.permission.or(approval),
            halts: self.halts,
            reasons: self.reasons,
            context: self.context.unwrap_or_else(arrived),
            shown: simulated.shown.clone(),
            ..HookOutcome::default()
        }
    }

    /// Adds a denial that the model is told in a call's result.
    fn denied(self, event: Event, reason: Option<&str>) -> Self {
        let permission = reason.filter(|_| event.is_guard()).map(|_| Permission::Deny);
        Self {
            blocks: self.blocks || reason.is_some(),
            permission,
            reasons: reason.map(str::to_owned).into_iter().collect(),
            ..self
        }
    }
}
