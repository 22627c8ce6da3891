//! What a suite, a profile or a case lets its commands do outside their workspace.

use std::path::{Path, PathBuf};

use super::resolve::{Follow, resolve};

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Allowance {
    /// Absolute, and with their links followed.
    writable: Vec<PathBuf>,
    /// Whether other machines may be reached.
    pub network: bool,
}

impl Allowance {
    /// Lets commands write at and below `path`, which is absolute and need not exist.
    pub fn add_writable(&mut self, path: &Path) {
        self.writable.push(resolve(path, Follow::All, None));
    }

    pub fn writable(&self) -> &[PathBuf] {
        &self.writable
    }

    pub fn lets_write(&self, path: &Path) -> bool {
        self.writable.iter().any(|writable| path.starts_with(writable))
    }

    /// False if nothing is left to refuse.
    pub fn has_limits(&self) -> bool {
        !(self.network && self.lets_write(Path::new("/")))
    }

    /// Whether commands are run in a sandbox.
    pub fn is_enforced(&self) -> bool {
        self.has_limits() && super::obstacle().is_none()
    }
}
