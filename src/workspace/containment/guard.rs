//! Rules on each write and each connection of one workspace's commands.

use std::io::ErrorKind;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use parking_lot::Mutex;
use rustix::io::Errno;

use super::{Allowance, Attempt, CaseTurn};

/// A command that goes on trying is not listed without end.
const MOST_ATTEMPTS: usize = 100;
/// Its entries are the semaphores of programs with several processes, and have random names.
const SHARED_MEMORY: &str = "/dev/shm";
const HARMLESS_DEVICES: [&str; 8] =
    ["null", "zero", "full", "random", "urandom", "tty", "ptmx", "pts"];

/// The folders in which anyone may make an entry.
pub static TEMP_FOLDERS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
    ["/tmp", "/var/tmp", SHARED_MEMORY]
        .iter()
        .flat_map(|folder| Path::new(folder).canonicalize())
        .collect()
});

/// What a system call does at a path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Deed {
    /// It opens a file that must be there, to write to it.
    Write,
    WriteOrCreate,
    /// It opens a file to read it, and makes it if it is missing.
    Touch,
    /// It fails if something is there.
    Create,
    CreateFolder,
    /// It makes a file without a name in this folder.
    CreateInside,
    /// It renames something to this path.
    Replace,
    Remove,
    Restamp,
    /// It gives the file a second name.
    Link,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ruling {
    Allow,
    Fail(Errno),
    /// The case's turn is void, so the process is ended.
    Stop,
}

/// A coding agent's own program, while it runs.
#[derive(Clone, Debug, PartialEq)]
pub struct AgentProcess {
    /// Where it unpacks itself, for all the cases of a run.
    pub cache: PathBuf,
    /// The variable that it gives to its hooks and its tools, and does not have itself.
    pub mark_of_children: &'static str,
    /// Whether it talks to a real model.
    pub is_live: bool,
}

#[derive(Debug)]
pub struct Guard {
    workspace: PathBuf,
    allowance: Allowance,
    turn: Arc<CaseTurn>,
    agent: Mutex<Option<AgentProcess>>,
    attempts: Mutex<Vec<Attempt>>,
}

impl Guard {
    pub fn new(workspace: &Path, allowance: Allowance, turn: Arc<CaseTurn>) -> Self {
        Self {
            workspace: workspace.to_owned(),
            allowance,
            turn,
            agent: Mutex::default(),
            attempts: Mutex::default(),
        }
    }

    pub fn is_void(&self) -> bool {
        self.turn.is_void()
    }

    /// The folders beneath which any write that it allows lies, but for those to devices.
    pub fn outer_folders(&self) -> Vec<PathBuf> {
        // To make or to replace a path is a write to the folder that holds it.
        let holder = |path: &PathBuf| {
            path.ancestors().skip(1).find(|above| above.is_dir()).unwrap_or(path).to_owned()
        };
        let holders = self.allowance.writable().iter().chain([&self.workspace]).map(holder);
        holders.chain(TEMP_FOLDERS.iter().cloned()).collect()
    }

    pub fn lets_write(&self, path: &Path) -> bool {
        self.allowance.lets_write(path)
    }

    pub fn set_agent(&self, agent: Option<AgentProcess>) {
        *self.agent.lock() = agent;
    }

    /// What was refused since this was last asked.
    pub fn take_attempts(&self) -> Vec<Attempt> {
        std::mem::take(&mut self.attempts.lock())
    }

    pub fn refuse(&self, attempt: Attempt) -> Ruling {
        let mut attempts = self.attempts.lock();
        if attempts.len() < MOST_ATTEMPTS && !attempts.contains(&attempt) {
            attempts.push(attempt);
        }
        Ruling::Fail(Errno::ACCESS)
    }

    /// `has_variable` tells whether the caller, or a process that started it, has a variable.
    pub(super) fn rule_on_address(
        &self,
        address: SocketAddr,
        has_variable: impl Fn(&str) -> bool,
    ) -> Ruling {
        let host = address.ip().to_canonical();
        if self.allowance.network || host.is_loopback() || host.is_unspecified() {
            return Ruling::Allow;
        }
        match self.agent.lock().as_ref().filter(|agent| !has_variable(agent.mark_of_children)) {
            Some(agent) if agent.is_live => Ruling::Allow,
            // What an agent's own program asks of its maker is not the case's doing.
            Some(_) => Ruling::Fail(Errno::ACCESS),
            None => self.refuse(Attempt::Reach(address)),
        }
    }

    /// `path` has no link in it that the call would follow.
    pub(super) fn rule_on_path(&self, deed: Deed, path: &Path) -> Ruling {
        if self.is_own(path) || is_harmless(deed, path) {
            return Ruling::Allow;
        }
        let found = path.symlink_metadata();
        let exists = found.is_ok();
        let in_temp = temp_entry(path);
        let is_a_cases = in_temp.is_some_and(|entry| self.turn.is_a_cases(entry));
        let shown = || path.display().to_string();
        let attempt = match (deed, exists) {
            _ if is_a_cases => None,
            // These would change nothing if they went ahead.
            (Deed::Touch, true) => return Ruling::Allow,
            (Deed::Create | Deed::CreateFolder, true) => return Ruling::Fail(Errno::EXIST),
            (
                Deed::Write | Deed::Remove | Deed::Restamp | Deed::Link | Deed::CreateInside,
                false,
            ) => return Ruling::Fail(Errno::NOENT),
            // A path below `/dev/null` is a common way to switch a cache off.
            (_, false)
                if found.as_ref().is_err_and(|error| error.kind() == ErrorKind::NotADirectory) =>
            {
                return Ruling::Fail(Errno::NOTDIR);
            }
            // Package managers link from their store, and copy when they are told this.
            (Deed::Link, true) => return Ruling::Fail(Errno::XDEV),
            _ if is_interpreters_cache(path) => return Ruling::Fail(Errno::ACCESS),
            (Deed::CreateFolder, false) if self.leads_to_writable(path) => return Ruling::Allow,
            (_, false) if in_temp == Some(path) => None,
            (_, false) if in_temp.is_some_and(|entry| entry.symlink_metadata().is_err()) => {
                return Ruling::Fail(Errno::NOENT);
            }
            (_, false) => Some(Attempt::Create(shown())),
            (Deed::Remove, true) => Some(Attempt::Remove(shown())),
            (Deed::Restamp, true) => Some(Attempt::Restamp(shown())),
            (_, true) => Some(Attempt::Write(shown())),
        };
        match (attempt, in_temp) {
            (Some(attempt), _) => self.refuse(attempt),
            (None, Some(entry)) if entry.starts_with(SHARED_MEMORY) || self.turn.go_on_alone() => {
                self.turn.claim(entry.to_owned());
                Ruling::Allow
            }
            (None, _) => Ruling::Stop,
        }
    }

    fn is_own(&self, path: &Path) -> bool {
        path.starts_with(&self.workspace)
            || self.allowance.lets_write(path)
            || self.turn.has_made(path)
            || self.agent.lock().as_ref().is_some_and(|agent| path.starts_with(&agent.cache))
    }

    fn leads_to_writable(&self, folder: &Path) -> bool {
        self.allowance.writable().iter().any(|writable| writable.starts_with(folder))
    }
}

/// Whether it is a device that keeps nothing, a process's own setting or stream, or a file without a name.
fn is_harmless(deed: Deed, path: &Path) -> bool {
    let first_below = |folder: &str| path.strip_prefix(folder).ok()?.iter().next()?.to_str();
    let is_device = first_below("/dev").is_some_and(|name| HARMLESS_DEVICES.contains(&name));
    (is_device && matches!(deed, Deed::Write | Deed::WriteOrCreate))
        || first_below("/proc").is_some_and(|name| name.parse::<u32>().is_ok())
        || (deed == Deed::CreateInside && TEMP_FOLDERS.iter().any(|folder| folder == path))
}

/// The entry of a temp folder that `path` is, or lies in.
fn temp_entry(path: &Path) -> Option<&Path> {
    path.ancestors()
        .find(|entry| TEMP_FOLDERS.iter().any(|folder| Some(&**folder) == entry.parent()))
}

/// Whether an interpreter keeps something at `path` for its own sake, and does without it if it must.
pub fn is_interpreters_cache(path: &Path) -> bool {
    let is_cache = |folder: &Path| {
        let name = folder.file_name().unwrap_or_default().as_encoded_bytes();
        name == b"__pycache__"
            || name.starts_with(b"hsperfdata_")
            || folder.ends_with("node_modules/.cache")
    };
    path.ancestors().any(is_cache)
}
