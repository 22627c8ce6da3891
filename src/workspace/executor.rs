//! Runs commands in one workspace.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::containment::{Confinement, Guard};
use super::process::Invocation;
use super::{
    Attempt, CaseTurn, Launch, Layout, Naming, Output, Owner, Partner, SetupError, Stdin,
    Supervisor, Support, Variables, Workspace, WorkspacePool, WorkspaceSetup, host,
};

/// A command that has ended. The workspace's paths in its output read as placeholders.
#[derive(Debug)]
pub struct Ran {
    pub launch: Launch,
    pub output: Output,
}

/// A program that could not be started.
#[derive(Debug, thiserror::Error)]
#[error("cannot start `{}`: {source}", program.display())]
pub struct StartError {
    pub program: PathBuf,
    pub source: io::Error,
}

/// A seeded workspace in which commands run. It keeps a log of them.
pub struct Executor<'a> {
    proxy: Option<&'a dyn Proxy>,
    workspaces: &'a WorkspacePool,
    workspace: Workspace,
    since: Instant,
    supervisor: &'a Supervisor,
    env: Variables,
    /// The names of the variables that came from the caller.
    passed: Vec<String>,
    timeout: Duration,
    /// What is still to be put beside the project.
    support: Mutex<Option<Arc<Support>>>,
    log: Mutex<Vec<Arc<Ran>>>,
    /// Whether `kill_strays` found that no process at all had outlived its command.
    is_deserted: bool,
    /// `None` if its commands are not contained.
    confinement: Option<Confinement<'a>>,
}

/// Runs the gate's commands in an executor's stead.
pub trait Proxy: Sync {
    /// What comes of `launch` on the files in `project`.
    fn run(&self, launch: &Launch, project: &Path) -> Output;
}

impl<'a> Executor<'a> {
    pub fn new(
        setup: &WorkspaceSetup,
        naming: Naming,
        workspaces: &'a WorkspacePool,
        supervisor: &'a Supervisor,
        turn: &Arc<CaseTurn>,
    ) -> Result<Self, SetupError> {
        let (since, workspace) = (Instant::now(), setup.build(workspaces, naming)?);
        let guard =
            || Guard::new(workspace.layout().seed(), setup.allowance.clone(), Arc::clone(turn));
        Ok(Self {
            proxy: None,
            workspaces,
            since,
            supervisor,
            env: setup.environment(workspace.layout()),
            passed: setup
                .passed
                .keys()
                .filter(|name| !setup.env.contains_key(*name))
                .cloned()
                .collect(),
            timeout: setup.timeout,
            support: Mutex::new(Some(Arc::clone(&setup.support))),
            log: Mutex::default(),
            is_deserted: false,
            confinement: setup
                .allowance
                .is_enforced()
                .then(|| Confinement::new(guard(), &workspaces.sandboxes)),
            workspace,
        })
    }

    #[must_use]
    pub fn with_proxy(self, proxy: Option<&'a dyn Proxy>) -> Self {
        Self { proxy, ..self }
    }

    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn layout(&self) -> &Layout {
        self.workspace.layout()
    }

    pub fn variables(&self) -> &Variables {
        &self.env
    }

    /// The names of the variables that start with one of `starts`.
    pub fn variables_starting(&self, starts: &[&str]) -> Vec<String> {
        let names =
            self.env.keys().filter(|name| starts.iter().any(|start| name.starts_with(start)));
        names.map(ToString::to_string).collect()
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    pub fn is_contained(&self) -> bool {
        self.confinement.is_some()
    }

    /// Whether a write to `path`, which has no link in it, would be refused or be undone after the case.
    pub fn shields(&self, path: &Path) -> bool {
        path.starts_with(self.layout().seed())
            || self
                .confinement
                .as_ref()
                .is_some_and(|confinement| !confinement.guard().lets_write(path))
    }

    /// Whether a system call may have failed only because a signal came while containment held it up.
    pub fn was_disturbed(&self) -> bool {
        self.confinement.as_ref().is_some_and(Confinement::has_lost_a_call)
    }

    /// Runs a command to its end, whatever that is.
    pub fn run(&self, launch: Launch) -> Result<Arc<Ran>, StartError> {
        self.converse(launch, None)
    }

    /// The same, while `partner` hears what it prints and answers.
    pub fn converse(
        &self,
        launch: Launch,
        partner: Option<&dyn Partner>,
    ) -> Result<Arc<Ran>, StartError> {
        let started = match self.proxy.filter(|_| launch.owner == Owner::Gate) {
            Some(proxy) => Ok(proxy.run(&launch, self.layout().project())),
            None => self.start(&launch, partner),
        };
        let mut output =
            started.map_err(|source| StartError { program: launch.program.clone(), source })?;
        output.stdout = launch.secrets.mask(self.layout().redact(output.stdout));
        output.stderr = launch.secrets.mask(self.layout().redact(output.stderr));
        let ran = Arc::new(Ran { launch, output });
        self.log.lock().push(Arc::clone(&ran));
        Ok(ran)
    }

    fn start(&self, launch: &Launch, partner: Option<&dyn Partner>) -> io::Result<Output> {
        self.support.lock().take().map_or(Ok(()), |support| support.install(self.layout()))?;
        let invocation = Invocation { partner, ..self.invocation(launch)? };
        let Some(confinement) = &self.confinement else {
            return self.supervisor.run(&invocation, None);
        };
        let guard = confinement.guard();
        if guard.is_void() {
            return Ok(Output::cancelled());
        }
        guard.set_agent(launch.agent.clone());
        let output = self.supervisor.run(&invocation, Some(confinement));
        guard.set_agent(None);
        // Hundreds of rows wait for their batch at once, and cannot each hold a sandbox.
        if self.proxy.is_some() {
            confinement.close();
        }
        if guard.is_void() { Ok(Output::cancelled()) } else { output }
    }

    /// What its commands were refused since this was last asked. `None` if that is not known.
    pub fn take_attempts(&self) -> Option<Vec<Attempt>> {
        let attempts = self.confinement.as_ref()?.take_attempts()?.into_iter();
        Some(
            attempts
                .map(|attempt| attempt.with_text(|text| self.layout().redact_text(text)))
                .collect(),
        )
    }

    /// Adds what was refused in a session that is played back, or says that this is not known.
    pub fn recall_attempts(&self, attempts: Option<Vec<Attempt>>) {
        if let Some(confinement) = &self.confinement {
            confinement.recall(attempts);
        }
    }

    /// The commands that have ended since this was last asked.
    pub fn take_log(&self) -> Vec<Arc<Ran>> {
        std::mem::take(&mut self.log.lock())
    }

    /// A line for a shell that runs `launch` again in the kept workspace.
    pub fn repeat_line(&self, launch: &Launch) -> io::Result<String> {
        let hidden: Vec<_> = self.passed.iter().chain(launch.secrets.0.keys()).cloned().collect();
        Ok(self.invocation(launch)?.shell_line(&hidden))
    }

    /// Kills what the workspace's commands left running, and names it.
    pub fn kill_strays(&mut self) -> Vec<String> {
        self.is_deserted = self.supervisor.has_no_strays();
        // Every stray descends from an orphan, so with none there is no need to read all of /proc.
        if self.is_deserted {
            Vec::new()
        } else {
            self.supervisor
                .kill_strays_of(self.layout().seed())
                .iter()
                .map(|command| self.layout().redact_text(command))
                .collect()
        }
    }

    /// Leaves the folders on disk and says where.
    pub fn keep(self) -> PathBuf {
        self.workspace.keep()
    }

    /// Gives the workspace up. Its folders serve again only if no process can still be in them.
    pub fn release(self) {
        if self.is_deserted {
            self.confinement.iter().for_each(Confinement::give_back);
            self.workspaces.give_back(self.workspace, self.since.elapsed());
        } else {
            self.workspaces.discard(self.workspace);
        }
    }

    fn invocation<'l>(&'l self, launch: &'l Launch) -> io::Result<Invocation<'l>> {
        let layout = self.layout();
        let is_withheld = |name: &str| launch.withheld.iter().any(|own| own == name);
        let own = self.env.iter().map(|(name, value)| (&**name, Cow::Borrowed(&**value)));
        let mut env: BTreeMap<_, _> = own.filter(|(name, _)| !is_withheld(name)).collect();
        let expanded = |value| Cow::Owned(layout.expand(value).into());
        env.extend(launch.env.iter().map(|(name, value)| (&**name, expanded(value))));
        env.extend(
            launch.secrets.0.iter().map(|(name, value)| (&**name, OsStr::new(value).into())),
        );
        let cwd = launch.cwd.under(layout.project());
        let search_path = env.get("PATH").map(Cow::as_ref).unwrap_or_default();
        Ok(Invocation {
            program: locate(&launch.program, &cwd, search_path)?,
            args: launch.args.iter().map(|arg| layout.expand(arg)).collect(),

            stdin: launch.stdin.as_ref().map(|stdin| match stdin {
                Stdin::Text(text) => Cow::Owned(Stdin::Text(layout.expand(text))),
                other => Cow::Borrowed(other),
            }),
            timeout: launch.timeout.unwrap_or(self.timeout),
            cwd,
            env,
            partner: None,
            runs_beside_others: !matches!(launch.owner, Owner::Gate | Owner::Step),
        })
    }
}

/// Finds a program ourselves: given a bare name, std would fork instead of using `posix_spawn`.
fn locate(program: &Path, cwd: &Path, search_path: &OsStr) -> io::Result<PathBuf> {
    if program.components().count() > 1 {
        return Ok(cwd.join(program));
    }
    host::programs_on(search_path, program, cwd).next().ok_or_else(|| {
        io::Error::new(
            io::ErrorKind::NotFound,
            "it is not on the workspace's PATH; name it under `tools`",
        )
    })
}
