//! What every command that runs a gate sets up first.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::{Failure, console};
use crate::agents::{AgentKind, Program};
use crate::base::diagnostic::Diagnostic;
use crate::engine::{Engine, Options};
use crate::report::data::{CaseReport, Report, not_contained};
use crate::workspace::{Host, shell_word};
use crate::{report, workspace};

#[derive(clap::Args, Clone, Copy)]
pub struct Jobs {
    /// How many cases run at once [default: one for each core]
    #[arg(short, long, value_name = "N", help_heading = "Running")]
    pub jobs: Option<NonZeroUsize>,
    /// Start the gate for each row of a table, even if its profile lets rows share a process
    #[arg(long, help_heading = "Running")]
    pub no_batch: bool,
}

impl Jobs {
    pub fn options(&self) -> Options {
        Options { jobs: self.jobs, no_batch: self.no_batch, ..Options::default() }
    }
}

/// The agent's program at `path`, which may be a name on the PATH.
pub fn program(agent: AgentKind, path: &Path, host: &Host) -> Result<Arc<Program>, Failure> {
    let found = host.program(path, Path::new("")).ok_or_else(|| {
        Diagnostic::new(format!("the agent `{}` was not found", path.display()))
            .help(format!("install it with `npm install -g {}`", agent.about().npm_package))
    })?;
    Program::new(agent, found, host)
        .map(Arc::new)
        .map_err(|error| Failure::cannot("use", path, error))
}

/// The value of `--agent`.
#[derive(Clone, Debug)]
pub struct AgentPath {
    pub agent: AgentKind,
    path: PathBuf,
}

impl AgentPath {
    pub fn parse(text: &str) -> Result<Self, String> {
        match text
            .split_once('=')
            .filter(|(name, _)| !name.contains('/') && !Path::new(text).exists())
        {
            Some((name, path)) => Ok(Self { agent: name.parse()?, path: path.into() }),
            None => Ok(Self { agent: AgentKind::default(), path: text.into() }),
        }
    }

    pub fn flag(&self) -> String {
        let name = if self.agent.is_native() { String::new() } else { format!("{}=", self.agent) };
        format!("--agent {name}{}", shell_word(&self.path.to_string_lossy()))
    }

    pub fn add_to(&self, options: &mut Options, host: &Host) -> Result<(), Failure> {
        options.programs.retain(|program| program.agent != self.agent);
        options.programs.push(program(self.agent, &self.path, host)?);
        Ok(())
    }
}

/// Clears up after a run that began at `started`, and makes its report.
pub fn conclude(engine: &Engine, mut cases: Vec<CaseReport>, started: Instant) -> Report {
    let agent_clis = engine.agent_clis();
    for case in &mut cases {
        case.agent_clis.clone_from(&agent_clis);
    }
    report::build::of_run(cases, &engine.clear_up(), engine.interrupt(), started.elapsed())
}

pub fn parse_share(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|share| (0.0..=1.0).contains(share))
        .ok_or("write a number from 0 to 1, such as 0.95")
}

/// An engine for a command that prints no summary, in which it could say that nothing is contained.
pub fn engine(options: Options, host: &Host) -> Result<Engine, Failure> {
    if let Some(why) = workspace::obstacle() {
        console::warn(&not_contained(why));
    }
    Ok(Engine::start(options, host)?)
}
