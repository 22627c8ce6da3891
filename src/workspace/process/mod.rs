//! Runs programs so that none can hang, bloat or outlive a run.

mod exit_watch;
mod invocation;
mod output;
mod partner;
mod strays;
mod watch;

use std::io;
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Arc;

use invocation::Prepared;
pub use invocation::{Invocation, shell_word};
pub use output::{Ending, Output, Stream};
use parking_lot::{Condvar, Mutex, RwLock, RwLockWriteGuard};
pub use partner::{Partner, Say};
use rustix::process::{Resource, getrlimit};
use strays::Adoption;

use super::Cancel;
use super::containment::Confinement;

/// Descriptors that we need ourselves, and for a command: both ends of its streams, its exit, and its sandbox.
const OWN_FILES: usize = 16;
const FILES_PER_COMMAND: usize = 15;

static SPAWNS: RwLock<()> = RwLock::new(());

/// Keeps other threads from starting a process while a program file is open for writing.
/// The child would briefly inherit the handle, and running the file would fail as "text file busy".
pub fn hold_spawns() -> RwLockWriteGuard<'static, ()> {
    SPAWNS.write()
}

/// Which system calls may be used.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Platform {
    /// Adds pidfds and `/proc` to POSIX.
    Linux,
    Posix,
}

/// Starts commands and sees them to their end.
#[derive(Debug)]
pub struct Supervisor {
    cancel: Arc<Cancel>,
    platform: Platform,
    adoption: Option<Adoption>,
    /// How many commands are running. A case may start many at once, as it does its hooks.
    running: Mutex<usize>,
    ended: Condvar,
}

impl Supervisor {
    /// A supervisor that changes nothing about the process it runs in.
    pub fn new() -> io::Result<Self> {
        let platform = if cfg!(target_os = "linux") { Platform::Linux } else { Platform::Posix };
        Ok(Self {
            cancel: Arc::new(Cancel::new()?),
            platform,
            adoption: None,
            running: Mutex::new(0),
            ended: Condvar::new(),
        })
    }

    /// A supervisor for a process of our own: SIGINT and SIGTERM cancel, and on Linux orphans
    /// become our children. The main thread must then start no commands itself.
    pub fn for_main() -> io::Result<Self> {
        let supervisor = Self { adoption: Adoption::begin(), ..Self::new()? };
        supervisor.cancel.on_signals()?;
        Ok(supervisor)
    }

    pub fn cancel(&self) -> &Cancel {
        &self.cancel
    }

    /// How many commands can run at once within the limit on open files.
    pub fn most_commands(&self) -> usize {
        let limit = getrlimit(Resource::Nofile).current.and_then(|files| files.try_into().ok());
        limit.unwrap_or(usize::MAX).saturating_sub(OWN_FILES) / FILES_PER_COMMAND
    }

    /// Runs a command to its end. Without a `confinement` it is not contained.
    pub(super) fn run(
        &self,
        invocation: &Invocation<'_>,
        confinement: Option<&Confinement<'_>>,
    ) -> io::Result<Output> {
        let (most, mut running) = (self.most_commands().max(1), self.running.lock());
        self.ended.wait_while(&mut running, |running| *running >= most);
        *running += 1;
        drop(running);
        let output = self.start_and_watch(invocation, confinement);
        *self.running.lock() -= 1;
        self.ended.notify_one();
        output
    }

    fn start_and_watch(
        &self,
        invocation: &Invocation<'_>,
        confinement: Option<&Confinement<'_>>,
    ) -> io::Result<Output> {
        let (prepared, platform) = (invocation.prepare()?, self.platform);
        let (child, prepared) = match confinement {
            None => start(prepared)?,
            Some(inside) if invocation.runs_beside_others || invocation.partner.is_some() => {
                inside.on_its_thread(|| start(prepared))??
            }
            // Waking this thread again while the child starts up costs a twentieth of a small command.
            Some(inside) => {
                let cancel = Arc::clone(&self.cancel);
                return inside.on_its_thread(move || {
                    let (child, prepared) = start(prepared)?;
                    watch::to_end(child, prepared, None, &cancel, platform)
                })?;
            }
        };
        watch::to_end(child, prepared, invocation.partner, &self.cancel, platform)
    }

    /// Kills the processes that left their group and belong to the workspace at `seed`.
    pub(super) fn kill_strays_of(&self, setup: &Path) -> Vec<String> {
        match self.platform {
            Platform::Linux => strays::kill_of_workspace(setup, self.adoption.as_ref()),
            Platform::Posix => Vec::new(),
        }
    }

    /// Whether it is certain that no process has outlived its command.
    pub(super) fn has_no_strays(&self) -> bool {
        self.adoption.as_ref().and_then(Adoption::living).is_some_and(|living| living.is_empty())
    }

    /// Kills the orphans that no workspace could be blamed for. Call it when no command runs.
    pub fn kill_orphans(&self) -> Vec<String> {
        self.adoption.as_ref().map(Adoption::kill_all).unwrap_or_default()
    }
}

fn start(mut prepared: Prepared) -> io::Result<(Child, Prepared)> {
    let _shared = SPAWNS.read();
    let child = prepared.command.spawn()?;
    // Our copy of its stdin would keep a program that closes it from being noticed.
    prepared.command.stdin(Stdio::null());
    Ok((child, prepared))
}

#[cfg(test)]
mod tests;
