//! A folder that is held open, so that its entries are reached without a walk from the root.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io;
use std::os::fd::BorrowedFd;
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, CWD, Dir, Mode, OFlags, Stat};

const TO_READ: OFlags = OFlags::RDONLY.union(OFlags::CLOEXEC);

/// A link to a folder is not opened as one.
pub struct OpenFolder(Dir);

impl OpenFolder {
    pub fn at(path: &Path) -> io::Result<Self> {
        Self::open(CWD, path)
    }

    pub fn folder(&self, name: &Path) -> io::Result<Self> {
        Self::open(self.fd()?, name)
    }

    fn open(start: BorrowedFd<'_>, path: &Path) -> io::Result<Self> {
        let flags = TO_READ | OFlags::DIRECTORY | OFlags::NOFOLLOW;
        Ok(Self(Dir::new(rustix::fs::openat(start, path, flags, Mode::empty())?)?))
    }

    pub fn own_status(&self) -> io::Result<Stat> {
        Ok(self.0.stat()?)
    }

    pub fn fd(&self) -> io::Result<BorrowedFd<'_>> {
        Ok(self.0.fd()?)
    }

    /// The names of its entries, which are given only once.
    pub fn names(&mut self) -> impl Iterator<Item = io::Result<OsString>> {
        self.0.by_ref().filter_map(|entry| match entry {
            Ok(entry) => {
                let name = OsStr::from_bytes(entry.file_name().to_bytes());
                (name != "." && name != "..").then(|| Ok(name.to_owned()))
            }
            Err(error) => Some(Err(error.into())),
        })
    }

    /// That of a link itself, not of its target.
    pub fn status(&self, name: &OsStr) -> io::Result<Stat> {
        Ok(rustix::fs::statat(self.fd()?, name, AtFlags::SYMLINK_NOFOLLOW)?)
    }

    pub fn file(&self, name: &OsStr) -> io::Result<File> {
        Ok(rustix::fs::openat(self.fd()?, name, TO_READ, Mode::empty())?.into())
    }

    pub fn link_target(&self, name: &OsStr) -> io::Result<PathBuf> {
        let target = rustix::fs::readlinkat(self.fd()?, name, Vec::new())?;
        Ok(OsString::from_vec(target.into_bytes()).into())
    }

    /// Fails for a folder.
    pub fn remove_file(&self, name: &OsStr) -> io::Result<()> {
        Ok(rustix::fs::unlinkat(self.fd()?, name, AtFlags::empty())?)
    }
}
