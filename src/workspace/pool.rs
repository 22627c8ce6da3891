//! Where workspaces come from, and where they go when their case is over.

use std::path::Path;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;
use std::{io, mem};

use parking_lot::Mutex;

use super::containment::{CaseTurns, SpareSandboxes};
use super::spares::Spares;
use super::{Leftover, Naming, Workspace};

/// Emptying a workspace waits for the disk, which a quick case feels. So this many are emptied in
/// one go, beside the next cases. One at a time, the change of threads costs what it saves.
const IN_ONE_GO: usize = 8;
/// A workspace that was in use for longer may be large, and is emptied at once.
const QUICK: Duration = Duration::from_millis(20);

/// A folder for workspaces. Dropping it removes those that were given back.
#[derive(Debug, Default)]
pub struct WorkspacePool {
    spares: Arc<Spares>,
    used: Mutex<Vec<Workspace>>,
    emptying: Mutex<Option<JoinHandle<()>>>,
    pub(super) sandboxes: SpareSandboxes,
    pub turns: Arc<CaseTurns>,
}

impl WorkspacePool {
    pub fn inside(folder: &Path) -> io::Result<Self> {
        // With its links followed, so that tools print the paths that we know.
        let folder = folder.canonicalize()?;
        if folder.to_str().is_none_or(|path| path.contains(':')) {
            return Err(io::Error::other("its name cannot stand in a PATH"));
        }
        let mut pool = Self::default();
        pool.spares = Arc::new(Spares::inside(folder));
        Ok(pool)
    }

    pub fn folder(&self) -> &Path {
        self.spares.folder()
    }

    pub(super) fn take(&self, naming: Naming) -> io::Result<Workspace> {
        self.spares.take(naming)
    }

    /// Takes back a workspace in which no process is left.
    pub(super) fn give_back(&self, workspace: Workspace, in_use: Duration) {
        if in_use > QUICK {
            return self.spares.add(workspace);
        }
        let mut used = self.used.lock();
        used.push(workspace);
        if used.len() < IN_ONE_GO {
            return;
        }
        let (due, spares) = (mem::take(&mut *used), Arc::clone(&self.spares));
        drop(used);
        let empty = move || {
            for workspace in due {
                spares.add(workspace);
            }
        };
        // Without a thread they are dropped, which removes them.
        self.wait_for_the_last_emptying(thread::Builder::new().spawn(empty).ok());
    }

    /// Removes a workspace in which a process may be left.
    pub(super) fn discard(&self, workspace: Workspace) {
        self.spares.discard(workspace);
    }

    /// The workspaces that could not be removed since this was last asked.
    pub fn take_leftovers(&self) -> Vec<Leftover> {
        self.wait_for_the_last_emptying(None);
        for workspace in mem::take(&mut *self.used.lock()) {
            self.discard(workspace);
        }
        self.spares.take_leftovers()
    }

    /// Waiting keeps used workspaces from piling up.
    fn wait_for_the_last_emptying(&self, next: Option<JoinHandle<()>>) {
        let last = mem::replace(&mut *self.emptying.lock(), next);
        let _ = last.map(JoinHandle::join);
    }
}

impl Drop for WorkspacePool {
    fn drop(&mut self) {
        self.wait_for_the_last_emptying(None);
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn used_workspaces_come_back_empty_and_none_outlasts_the_pool() {
        let folder = tempfile::tempdir().unwrap();
        let pool = WorkspacePool::inside(folder.path()).unwrap();
        let on_disk = || fs::read_dir(folder.path()).unwrap().count();
        let mut names = std::collections::HashSet::new();
        for _ in 0..10 * IN_ONE_GO + 1 {
            let workspace = pool.take(Naming::Plain).unwrap();
            assert!(names.insert(workspace.layout().seed().to_owned()));
            fs::File::create_new(workspace.layout().home().join("trace")).unwrap();
            pool.give_back(workspace, Duration::ZERO);
        }
        pool.wait_for_the_last_emptying(None);
        assert!(on_disk() <= 2 * IN_ONE_GO + 1);
        drop(pool);
        assert_eq!(on_disk(), 0);
    }

    #[test]
    fn a_slow_cases_files_are_gone_at_once() {
        let folder = tempfile::tempdir().unwrap();
        let pool = WorkspacePool::inside(folder.path()).unwrap();
        let workspace = pool.take(Naming::Plain).unwrap();
        let file = workspace.layout().project().join("large");
        fs::write(&file, "").unwrap();
        pool.give_back(workspace, 2 * QUICK);
        assert!(!file.exists());
    }
}
