//! A case's own files: listed when the case is compiled, copied when it runs.

use std::collections::BTreeMap;
use std::fs::{File, OpenOptions, Permissions};
use std::io::{Read, Write};
use std::ops::Bound;
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use super::RelPath;
use super::process::hold_spawns;
use crate::base::diagnostic::relative;

const MAX_ENTRIES: usize = 100_000;
const MAX_BYTES: u64 = 256 << 20;
const SMALL_FILE: usize = 16 << 10;
const FILE_MODE: u32 = 0o644;
const FOLDER_MODE: u32 = 0o755;

/// Why a case's directory cannot be used as its project.
#[derive(Debug, thiserror::Error)]
pub enum FixtureError {
    #[error(
        "the case's files pass the limit of 100,000 entries or 256 MiB; generate large inputs in an `sh` step"
    )]
    TooLarge,
    #[error(
        "the link `{0}` leaves the case's directory; copy the file in, or make the link in an `sh` step"
    )]
    Escapes(RelPath),
    #[error("`{0}` is not a file, a folder or a link; make it in an `sh` step")]
    Special(RelPath),
    #[error(
        "`{0}` has the name of another of the case's files on this file system, which ignores letter case; rename one of the two"
    )]
    SameName(RelPath),
    #[error("cannot copy `{0}`: {1}")]
    Io(RelPath, io::Error),
}

#[derive(Clone, Debug, PartialEq)]
enum Item {
    Folder { mode: u32 },
    File { mode: u32, origin: Origin },
    Link { target: PathBuf },
}

/// Where a file's bytes are.
#[derive(Clone, Debug, PartialEq)]
enum Origin {
    Disk(PathBuf),
    Memory(Arc<[u8]>),
}

/// The entries of a project, each folder before what it holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fixture {
    items: BTreeMap<RelPath, Item>,
    /// The folder that was scanned.
    root: Option<PathBuf>,
}

impl Fixture {
    /// Lists `root`, less the files in `left_out`.
    pub fn scan(root: &Path, left_out: &[RelPath]) -> Result<Self, FixtureError> {
        let mut fixture = Self { root: Some(root.to_owned()), ..Self::default() };
        let mut folders = vec![RelPath::default()];
        let mut bytes = 0;
        while let Some(folder) = folders.pop() {
            let unreadable = |error| FixtureError::Io(folder.clone(), error);
            for entry in fs::read_dir(folder.under(root)).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                let path = folder.child(entry.file_name());
                if left_out.contains(&path) {
                    continue;
                }
                let metadata = entry.metadata().map_err(unreadable)?;
                let mode = metadata.permissions().mode() & 0o777;
                let item = match metadata.file_type() {
                    kind if kind.is_file() => {
                        bytes += metadata.len();
                        Item::File { mode, origin: Origin::Disk(entry.path()) }
                    }
                    kind if kind.is_dir() => {
                        folders.push(path.clone());
                        Item::Folder { mode }
                    }
                    kind if kind.is_symlink() => Item::Link { target: link_inside(root, &path)? },
                    _ => return Err(FixtureError::Special(path)),
                };
                fixture.items.insert(path, item);
                if fixture.items.len() > MAX_ENTRIES || bytes > MAX_BYTES {
                    return Err(FixtureError::TooLarge);
                }
            }
        }
        Ok(fixture)
    }

    /// Adds the file or the whole folder that is at `place` on disk.
    pub fn add(&mut self, path: &RelPath, place: &Path) -> io::Result<()> {
        let metadata = place.metadata()?;
        if metadata.is_dir() {
            let inside = Self::scan(place, &[]).map_err(io::Error::other)?.items.into_iter();
            self.items.extend(inside.map(|(below, item)| (path.child(below.as_path()), item)));
            self.insert(path, Item::Folder { mode: FOLDER_MODE });
        } else if metadata.is_file() {
            let mode = metadata.permissions().mode() & 0o777;
            self.insert(path, Item::File { mode, origin: Origin::Disk(place.to_owned()) });
        } else {
            return Err(io::Error::other("it is not a regular file"));
        }
        Ok(())
    }

    pub fn add_text(&mut self, path: &RelPath, text: &str) {
        self.insert(
            path,
            Item::File { mode: FILE_MODE, origin: Origin::Memory(text.as_bytes().into()) },
        );
    }

    pub fn add_link(&mut self, path: &RelPath, to: &RelPath) {
        self.insert(path, Item::Link { target: relative(to.as_path(), path.split().0.as_path()) });
    }

    /// Gives the file at `path` other bytes. It keeps its mode, if it has one.
    pub fn put(&mut self, path: &RelPath, bytes: &[u8]) {
        let mode = if let Some(Item::File { mode, .. }) = self.items.get(path) {
            *mode
        } else {
            FILE_MODE
        };
        self.insert(path, Item::File { mode, origin: Origin::Memory(bytes.into()) });
    }

    /// Makes the file at `path` one that its owner may write to.
    pub fn make_writable(&mut self, path: &RelPath) {
        if let Some(Item::File { mode, .. }) = self.items.get_mut(path) {
            *mode |= 0o200;
        }
    }

    /// Feeds `digest` each name and content.
    pub fn describe(&self, digest: &mut impl FnMut(&[u8])) {
        for (path, item) in &self.items {
            digest(path.as_path().as_os_str().as_encoded_bytes());
            match item {
                Item::Folder { .. } => {}
                Item::File { origin: Origin::Disk(place), .. } => {
                    digest(&fs::read(place).unwrap_or_default())
                }
                Item::File { origin: Origin::Memory(bytes), .. } => digest(bytes),
                Item::Link { target } => digest(target.as_os_str().as_encoded_bytes()),
            }
        }
    }

    /// Where on the disk it comes from: the scanned folder, and what it has of that.
    pub fn origins(&self) -> Vec<PathBuf> {
        let Some(root) = &self.root else { return Vec::new() };
        let on_disk = self
            .items
            .iter()
            .filter(|(_, item)| !matches!(item, Item::File { origin: Origin::Memory(_), .. }));
        on_disk.map(|(path, _)| path.under(root)).chain([root.clone()]).collect()
    }

    /// Its files and links.
    pub fn files(&self) -> impl Iterator<Item = &RelPath> {
        self.items
            .iter()
            .filter(|(_, item)| !matches!(item, Item::Folder { .. }))
            .map(|(path, _)| path)
    }

    /// Takes a file out, with the folders that this leaves empty.
    pub fn remove(&mut self, path: &RelPath) {
        let mut after = self.items.range((Bound::Excluded(path), Bound::Unbounded));
        let is_filled =
            after.next().is_some_and(|(next, _)| next.as_path().starts_with(path.as_path()));
        if !is_filled && self.items.remove(path).is_some() {
            self.remove(&path.split().0);
        }
    }

    /// Removes a file, and returns it with the folders that lead to it.
    pub fn take(&mut self, path: &RelPath) -> Self {
        let upwards = std::iter::successors(Some(path.clone()), |path| {
            (!path.is_root()).then(|| path.split().0)
        });
        let items = upwards
            .filter_map(|path| self.items.get(&path).cloned().map(|item| (path, item)))
            .collect();
        self.remove(path);
        Self { items, root: None }
    }

    pub fn extend(&mut self, other: &Self) {
        self.items.extend(other.items.clone());
    }

    fn insert(&mut self, path: &RelPath, item: Item) {
        let folder = path.split().0;
        if !self.has(&folder) {
            self.insert(&folder, Item::Folder { mode: FOLDER_MODE });
        }
        self.items.insert(path.clone(), item);
    }

    /// Whether `path` is there, directly or behind a link.
    pub fn has(&self, path: &RelPath) -> bool {
        let behind_link = |(link, item): (&RelPath, &Item)| {
            matches!(item, Item::Link { .. }) && path.as_path().starts_with(link.as_path())
        };
        path.is_root() || self.items.contains_key(path) || self.items.iter().any(behind_link)
    }

    /// The text of one of its files.
    pub fn read(&self, path: &RelPath) -> io::Result<Vec<u8>> {
        match self.items.get(path) {
            Some(Item::File { origin: Origin::Disk(place), .. }) => fs::read(place),
            Some(Item::File { origin: Origin::Memory(bytes), .. }) => Ok(bytes.to_vec()),
            _ => Err(io::Error::other("it is not a regular file")),
        }
    }

    fn has_twin_of(&self, path: &RelPath) -> bool {
        let folded = |path: &RelPath| path.to_string().to_lowercase();
        self.items.keys().any(|other| other != path && folded(other) == folded(path))
    }

    pub fn copy_to(&self, project: &Path) -> Result<(), FixtureError> {
        for (path, item) in &self.items {
            let copy = path.under(project);
            match item {
                Item::Folder { .. } => fs::create_dir(copy),
                Item::File { mode, origin: Origin::Disk(place) } => {
                    File::open(place).and_then(|file| write_file(file, &copy, *mode))
                }
                Item::File { mode, origin: Origin::Memory(bytes) } => {
                    write_file(&**bytes, &copy, *mode)
                }
                Item::Link { target } => symlink(target, copy),
            }
            .map_err(|error| match error.kind() {
                io::ErrorKind::AlreadyExists if self.has_twin_of(path) => {
                    FixtureError::SameName(path.clone())
                }
                _ => FixtureError::Io(path.clone(), error),
            })?;
        }
        // Last, and inside out: a read-only folder takes no more files.
        for (path, item) in self.items.iter().rev() {
            if let Item::Folder { mode } = item {
                fs::set_permissions(path.under(project), Permissions::from_mode(*mode))
                    .map_err(|error| FixtureError::Io(path.clone(), error))?;
            }
        }
        Ok(())
    }
}

pub(super) fn write_file(mut from: impl Read, to: &Path, mode: u32) -> io::Result<()> {
    let _no_spawns = (mode & 0o111 != 0).then(hold_spawns);
    let mut copy = OpenOptions::new().write(true).create_new(true).mode(mode).open(to)?;
    // Having the kernel copy a file takes longer to arrange than a small one takes to read.
    let mut start = Vec::with_capacity(SMALL_FILE);
    from.by_ref().take(SMALL_FILE as u64).read_to_end(&mut start)?;
    copy.write_all(&start)?;
    if start.len() == SMALL_FILE {
        io::copy(&mut from, &mut copy)?;
    }
    // The umask may have taken bits from the mode.
    copy.set_permissions(Permissions::from_mode(mode))
}

/// The target of a link, if following it stays inside `root`. A gate could otherwise write
/// through it to the user's own files.
fn link_inside(root: &Path, link: &RelPath) -> Result<PathBuf, FixtureError> {
    let unreadable = |error| FixtureError::Io(link.clone(), error);
    let target = fs::read_link(link.under(root)).map_err(unreadable)?;
    let spelt_inside = RelPath::parse(
        &Path::new(".").join(link.split().0.as_path()).join(&target).to_string_lossy(),
    )
    .is_ok();
    let real_root = root.canonicalize().map_err(unreadable)?;
    let leads_outside =
        link.under(root).canonicalize().is_ok_and(|real| !real.starts_with(real_root));
    if spelt_inside && !leads_outside {
        Ok(target)
    } else {
        Err(FixtureError::Escapes(link.clone()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A file that is there already stands in for a file system that ignores letter case.
    #[test]
    fn a_name_that_is_taken_is_blamed_on_letter_case() {
        let (project, mut fixture) = (tempfile::tempdir().unwrap(), Fixture::default());
        fs::write(project.path().join("a.md"), "").unwrap();
        for name in ["A.md", "a.md"] {
            fixture.add_text(&RelPath::parse(name).unwrap(), "");
        }

        assert!(
            fixture
                .copy_to(project.path())
                .unwrap_err()
                .to_string()
                .contains("ignores letter case")
        );
    }
}
