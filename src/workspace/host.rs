//! What gateproof knows of the real machine.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use super::Supervisor;

/// The caller's variables and working directory, read once by the command line or the harness.
#[derive(Clone, Debug, Default)]
pub struct Host {
    pub vars: BTreeMap<OsString, OsString>,
    pub cwd: PathBuf,
    supervisor: Arc<Mutex<Option<Arc<Supervisor>>>>,
}

impl Host {
    pub fn new(vars: impl IntoIterator<Item = (OsString, OsString)>, cwd: PathBuf) -> Self {
        Self { vars: vars.into_iter().collect(), cwd, supervisor: Arc::default() }
    }

    /// The one supervisor of this process. It takes charge of signals and orphans when it is first needed.
    pub fn supervisor(&self) -> io::Result<Arc<Supervisor>> {
        let mut known = self.supervisor.lock();
        let supervisor = known.take().map_or_else(|| Supervisor::for_main().map(Arc::new), Ok)?;
        Ok(Arc::clone(known.insert(supervisor)))
    }

    /// A variable's value. One that is empty counts as unset.
    pub fn var(&self, name: &str) -> Option<&OsStr> {
        self.vars.get(OsStr::new(name)).map(OsString::as_os_str).filter(|value| !value.is_empty())
    }

    pub fn temp_dir(&self) -> PathBuf {
        self.cwd.join(self.var("TMPDIR").unwrap_or(OsStr::new("/tmp")))
    }

    /// The absolute path of a program: a name is looked up on the caller's PATH, and a path is
    /// taken from `folder`. Links are not followed, since a program may act on its own name.
    pub fn program(&self, name: &Path, folder: &Path) -> Option<PathBuf> {
        if name.components().count() > 1 {
            let path: PathBuf = self.cwd.join(folder).join(name).components().collect();
            return is_executable(&path).then_some(path);
        }
        self.on_path(name).next()
    }

    /// Each program of this name on the caller's PATH.
    pub fn on_path(&self, name: &Path) -> impl Iterator<Item = PathBuf> {
        self.var("PATH")
            .into_iter()
            .flat_map(move |search_path| programs_on(search_path, name, &self.cwd))
    }
}

pub fn programs_on(search_path: &OsStr, name: &Path, cwd: &Path) -> impl Iterator<Item = PathBuf> {
    std::env::split_paths(search_path)
        .map(move |folder| cwd.join(folder).join(name))
        .filter(|path| is_executable(path))
}

pub fn is_executable(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
