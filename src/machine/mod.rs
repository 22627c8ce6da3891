//! A case's fake machine: its folders, environment, shims and processes.

mod atomic;
mod cancel;
mod change;
mod edit;
mod fixture;
mod host;
mod layout;
mod path;
mod process;
mod secrets;
mod seed;
mod shim;
mod site;
mod snapshot;
mod variation;
mod workspace;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

pub use atomic::write_atomically;
pub use cancel::{Cancel, Interrupt};
pub use change::{Change, ChangeKind};
pub use edit::{Edit, EditKind};
pub use fixture::Fixture;
pub use host::{Host, is_executable};
pub use layout::Layout;
pub use path::{PathSet, RelPath, Root, TreePath};
pub use process::{Ending, Output, Stream, Supervisor, shell_word};
pub use secrets::Secrets;
pub use seed::{Seed, SeededFile, SetupError};
pub use shim::{ArgPattern, Call, CallLogError, Response, Shim};
pub use site::Site;
pub use snapshot::{Content, Entry, Scope, Snapshot, SnapshotError};
pub use variation::Variation;
pub use workspace::{FileError, Workspace};

use process::Invocation;

/// Variables by name, with values that may hold placeholders such as `<HOME>`.
pub type Env = BTreeMap<String, String>;

/// A command to start. Its arguments and variables may hold placeholders such as `<HOME>`.
#[derive(Clone, Debug, Default)]
pub struct Launch {
    /// A path, or a bare name to look up on the machine's PATH.
    pub program: PathBuf,
    pub args: Vec<String>,
    /// Variables on top of the machine's.
    pub env: Env,
    /// The working directory, from the project's root.
    pub cwd: RelPath,
    /// Text for stdin. With it, all three streams are sockets, as they are for an agent's hook.
    pub input: Option<String>,
    /// The starts of names of the machine's variables that this command must not see.
    pub withheld: &'static [&'static str],
    /// Variables whose values are shown nowhere.
    pub secrets: Secrets,
    /// A limit other than the machine's.
    pub timeout: Option<Duration>,
}

impl Launch {
    pub fn new(
        program: impl Into<PathBuf>,
        args: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            program: program.into(),
            args: args.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    pub fn shell(script: &str) -> Self {
        Self::new("/bin/sh", ["-c", script])
    }
}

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
pub struct Machine<'a> {
    site: &'a Site,
    workspace: Workspace,
    supervisor: &'a Supervisor,
    env: BTreeMap<String, OsString>,
    /// The names of the variables that came from the caller.
    passed: Vec<String>,
    timeout: Duration,
    log: Mutex<Vec<Arc<Ran>>>,
}

impl<'a> Machine<'a> {
    pub fn workspace(&self) -> &Workspace {
        &self.workspace
    }

    pub fn layout(&self) -> &Layout {
        self.workspace.layout()
    }

    pub fn timeout(&self) -> Duration {
        self.timeout
    }

    /// Runs a command to its end, whatever that is.
    pub fn run(&self, launch: Launch) -> Result<Arc<Ran>, StartError> {
        let started =
            self.invocation(&launch).and_then(|invocation| self.supervisor.run(&invocation));
        let mut output =
            started.map_err(|source| StartError { program: launch.program.clone(), source })?;
        output.stdout = launch.secrets.scrub(self.layout().redact(output.stdout));
        output.stderr = launch.secrets.scrub(self.layout().redact(output.stderr));
        let ran = Arc::new(Ran { launch, output });
        self.log.lock().unwrap_or_else(PoisonError::into_inner).push(Arc::clone(&ran));
        Ok(ran)
    }

    /// The commands that have ended since this was last asked.
    pub fn take_log(&self) -> Vec<Arc<Ran>> {
        std::mem::take(&mut self.log.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// A line for a shell that runs `launch` again in the kept workspace.
    pub fn repeat_line(&self, launch: &Launch) -> io::Result<String> {
        let hidden: Vec<_> = self.passed.iter().chain(launch.secrets.0.keys()).cloned().collect();
        Ok(self.invocation(launch)?.shell_line(&hidden))
    }

    /// Kills what the machine's commands left running, and names it.
    pub fn kill_strays(&self) -> Vec<String> {
        self.supervisor.kill_strays_of(self.layout().seed())
    }

    /// Leaves the folders on disk and says where.
    pub fn keep(self) -> PathBuf {
        self.workspace.keep()
    }

    /// Removes every file. The folders serve again only if no process can still be in them.
    pub fn dismantle(self) -> io::Result<()> {
        if self.supervisor.has_no_strays() {
            self.site.give_back(self.workspace)
        } else {
            self.workspace.remove()
        }
    }

    fn invocation(&self, launch: &Launch) -> io::Result<Invocation> {
        let layout = self.layout();
        let mut env = self.env.clone();
        env.retain(|name, _| !launch.withheld.iter().any(|start| name.starts_with(start)));
        env.extend(
            launch.env.iter().map(|(name, value)| (name.clone(), layout.expand(value).into())),
        );
        env.extend(launch.secrets.0.iter().map(|(name, value)| (name.clone(), value.into())));
        let cwd = launch.cwd.under(layout.project());
        let search_path = env.get("PATH").map(OsString::as_os_str).unwrap_or_default();
        Ok(Invocation {
            program: locate(&launch.program, &cwd, search_path)?,
            args: launch.args.iter().map(|arg| layout.expand(arg)).collect(),
            input: launch.input.clone(),
            timeout: launch.timeout.unwrap_or(self.timeout),
            cwd,
            env,
        })
    }
}

/// Finds a program ourselves: given a bare name, std would fork instead of using `posix_spawn`.
fn locate(program: &Path, cwd: &Path, search_path: &OsStr) -> io::Result<PathBuf> {
    if program.components().count() > 1 {
        return Ok(cwd.join(program));
    }
    host::find_program(program, search_path, cwd).ok_or_else(|| {
        io::Error::new(
            io::ErrorKind::NotFound,
            "it is not on the workspace's PATH; name it under `tools`",
        )
    })
}
