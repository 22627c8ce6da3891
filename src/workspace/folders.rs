//! The folders of one case: made fresh, edited safely, and removed whatever was done to them.

use std::fs::{File, Permissions};
use std::io::Write;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use rustix::fs::{CWD, RenameFlags, renameat_with};
use tempfile::{NamedTempFile, TempPath};

use super::process::hold_spawns;
use super::removal::remove_all;
use super::{Layout, RelPath, Secrets};

/// A socket's path has 103 bytes at most. Programs expect as much room as a Mac's own TMPDIR leaves them.
const LONGEST_TMP: usize = 56;

/// A file of the workspace that could not be read or changed.
#[derive(Debug, thiserror::Error)]
pub enum FileError {
    #[error("`{0}` leaves its root by way of a symbolic link")]
    Escapes(RelPath),
    #[error("`{0}` does not exist")]
    Missing(RelPath),
    #[error("`{0}` has the text to replace {1} times, and must have it exactly once")]
    Replace(RelPath, usize),
    #[error("cannot use `{0}`: {1}")]
    Io(RelPath, io::Error),
    #[error("cannot copy the plugin: {0}")]
    Plugin(io::Error),
}

impl FileError {
    fn at(path: &RelPath) -> impl Fn(io::Error) -> Self {
        move |error| match error.kind() {
            io::ErrorKind::NotFound => Self::Missing(path.clone()),
            _ => Self::Io(path.clone(), error),
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot remove the workspace {}: {}", .0.display(), .1)]
pub struct Leftover(PathBuf, io::Error);

/// What a workspace's path is like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Naming {
    Plain,
    /// It has a space, brackets and letters outside ASCII.
    Odd,
}

impl Naming {
    fn prefix(self) -> &'static str {
        match self {
            Self::Plain => "gateproof-",
            Self::Odd => "gateproof-é ü[1]-",
        }
    }
}

/// A seed folder under the system's temp folder. Dropping it removes it, unless it is kept.
#[derive(Debug)]
pub struct Workspace {
    layout: Layout,
    remove_on_drop: bool,
    short_tmp: Option<TempPath>,
}

impl Workspace {
    /// Makes the empty folders.
    pub(super) fn create(parent: &Path, naming: Naming) -> io::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix(naming.prefix())
            .permissions(Permissions::from_mode(0o700))
            .tempdir_in(parent)?;
        let layout = layout_at(folder.path())?;
        for part in Layout::PARTS {
            fs::create_dir(layout.seed().join(part))?;
        }
        let _ = folder.keep();
        Ok(Self { layout, remove_on_drop: true, short_tmp: None })
    }

    /// Moves it to a name that nothing has, and that no tool has seen.
    pub(super) fn renamed(mut self, parent: &Path, naming: Naming) -> io::Result<Self> {
        let moved = tempfile::Builder::new()
            .prefix(naming.prefix())
            .disable_cleanup(true)
            .make_in(parent, |seed| {
                let layout = layout_at(seed)?;
                renameat_with(CWD, self.layout.seed(), CWD, seed, RenameFlags::NOREPLACE)?;
                Ok(layout)
            })?;
        self.layout = moved.into_file();
        Ok(self)
    }

    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    pub(super) fn with_secrets(mut self, secrets: Secrets) -> Self {
        self.layout.secrets = secrets;
        self
    }

    /// Makes a link to `tmp` in `/tmp`, if a socket in it would otherwise have too long a path.
    pub(super) fn with_room_for_sockets(mut self) -> Self {
        let tmp = self.layout.tmp();
        let link = || {
            tempfile::Builder::new()
                .prefix("gateproof-tmp-")
                .make_in("/tmp", |link| symlink(&tmp, link))
                .ok()
        };
        self.short_tmp = (tmp.as_os_str().len() > LONGEST_TMP)
            .then(link)
            .flatten()
            .map(NamedTempFile::into_temp_path);
        self.layout.short_tmp = self.short_tmp.as_ref().map(|link| link.display().to_string());
        self
    }

    /// Leaves the folders on disk and says where.
    pub fn keep(mut self) -> PathBuf {
        self.short_tmp.iter_mut().for_each(|link| link.disable_cleanup(true));

        self.remove_on_drop = false;
        self.layout.seed().to_owned()
    }

    pub fn remove(mut self) -> Result<(), Leftover> {
        self.remove_on_drop = false;
        let seed = self.layout.seed();
        remove_all(seed).map_err(|error| Leftover(seed.to_owned(), error))
    }

    /// The real place of `path` in `root`, provided that no link on the way leads out of `root`.
    pub fn resolve(&self, root: &Path, path: &RelPath) -> Result<PathBuf, FileError> {
        let mut place = root.to_owned();
        for part in path.as_path() {
            place.push(part);
            if place.is_symlink() {
                // A dangling link cannot be shown to stay inside, and writing would follow it.
                let inside = place.canonicalize().ok().filter(|real| real.starts_with(root));
                place = inside.ok_or_else(|| FileError::Escapes(path.clone()))?;
            }
        }
        Ok(place)
    }

    pub fn read(&self, root: &Path, path: &RelPath) -> Result<Vec<u8>, FileError> {
        let place = self.resolve(root, path)?;
        require_regular(&place).and_then(|()| fs::read(place)).map_err(FileError::at(path))
    }

    /// Writes a file, making its folders. Its modification time always moves on by a second or
    /// more, because tools that cache by that time would otherwise answer for the old bytes.
    pub fn write(&self, root: &Path, path: &RelPath, bytes: &[u8]) -> Result<(), FileError> {
        let place = self.resolve(root, path)?;
        let write = || {
            let earlier = place.metadata().and_then(|file| file.modified()).ok();
            match earlier {
                Some(_) => require_regular(&place)?,
                None => fs::create_dir_all(place.parent().unwrap_or(root))?,
            }
            let _no_spawns = hold_spawns();
            let mut file = File::create(&place)?;
            file.write_all(bytes)?;
            let now = SystemTime::now();
            file.set_modified(
                earlier.map_or(now, |earlier| now.max(earlier + Duration::from_secs(1))),
            )
        };
        write().map_err(FileError::at(path))
    }

    pub fn set_mode(&self, root: &Path, path: &RelPath, mode: u32) -> Result<(), FileError> {
        fs::set_permissions(self.resolve(root, path)?, Permissions::from_mode(mode))
            .map_err(FileError::at(path))
    }

    /// Removes a file, a link (not what it points at) or a whole folder.
    pub fn delete(&self, root: &Path, path: &RelPath) -> Result<(), FileError> {
        let (folder, name) = path.split();
        let place = self.resolve(root, &folder)?.join(name);
        let delete = || {
            if place.symlink_metadata()?.is_dir() {
                remove_all(&place)
            } else {
                fs::remove_file(&place)
            }
        };
        delete().map_err(FileError::at(path))
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        if self.remove_on_drop {
            // Reached only while a worse error is on its way to the user.
            let _ = remove_all(self.layout.seed());
        }
    }
}

fn layout_at(seed: &Path) -> io::Result<Layout> {
    let seed = seed.to_str().ok_or_else(|| io::Error::other("its path is not UTF-8"))?;
    Ok(Layout::new(seed.to_owned()))
}

/// Opening a named pipe would wait for its other end.
fn require_regular(place: &Path) -> io::Result<()> {
    if place.metadata()?.is_file() {
        Ok(())
    } else {
        Err(io::Error::other("it is not a regular file"))
    }
}
