//! The state of the project and HOME at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use rustix::fs::Stat;

use super::entry::mode_of;
use super::open_folder::OpenFolder;
use super::{
    Change, Content, FileError, Layout, PathSet, RelPath, Root, TreeEntry, TreePath, Workspace,
};

const MAX_ENTRIES: usize = 200_000;
const MAX_BYTES: u64 = 512 << 20;

/// What git rewrites when it is only asked a question, or besides the refs that tell the story.
const GIT_BOOKKEEPING: [&str; 6] =
    ["index", "objects", "logs", "COMMIT_EDITMSG", "ORIG_HEAD", "FETCH_HEAD"];

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error(
        "the workspace has grown past 200,000 entries or 512 MiB; name the tool's output under `state`"
    )]
    TooLarge,
    #[error("cannot read `{0}` to see what changed: {1}")]
    Io(TreePath, io::Error),
    #[error("cannot put `{0}` back after the second run")]
    Unrestorable(TreePath),
    #[error(transparent)]
    File(#[from] FileError),
}

/// Apple's Python compiles its own library there, whatever it is asked to run.
const APPLE_PYTHON_CACHE: &str = "Library/Caches/com.apple.python";

/// Which paths a snapshot looks at.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub home: bool,
    /// The tool's own state, which is left out.
    pub state: &'a PathSet,
    /// Paths that an assertion names, which are seen even inside the state.
    pub named: &'a [TreePath],
}

impl Scope<'_> {
    /// Whether `path` is left out unless it is named.
    pub fn hides(&self, path: &TreePath) -> bool {
        let in_git = path.path.as_path().strip_prefix(".git");
        let is_bookkeeping =
            in_git.is_ok_and(|rest| GIT_BOOKKEEPING.iter().any(|name| rest.starts_with(name)));
        let is_pythons =
            path.root == Root::Home && path.path.as_path().starts_with(APPLE_PYTHON_CACHE);
        is_bookkeeping || is_pythons || self.state.covers(path)
    }
}

#[derive(Debug, Default)]
pub struct Snapshot {
    entries: BTreeMap<TreePath, TreeEntry>,
    /// Folders that hold something, seen or not. Their coming and going follows from what they hold.
    filled: BTreeSet<TreePath>,
}

impl Snapshot {
    /// Every file is read. One that is as it was in `earlier` then shares its bytes with that.
    pub fn take(
        layout: &Layout,
        scope: Scope<'_>,
        earlier: Option<&Self>,
    ) -> Result<Self, SnapshotError> {
        let mut snapshot = Self::default();
        let roots = [Some(Root::Project), scope.home.then_some(Root::Home)];
        let mut folders: Vec<_> = roots
            .into_iter()
            .flatten()
            .map(|root| TreePath { root, path: RelPath::default() })
            .collect();
        let mut bytes = 0;
        while let Some(folder) = folders.pop() {
            let (open, listed) = match list(&layout.locate(&folder)) {
                Err(error)
                    if error.kind() == io::ErrorKind::PermissionDenied
                        && !folder.path.is_root() =>
                {
                    snapshot.entries.entry(folder).and_modify(|entry| {
                        *entry = TreeEntry::Locked { mode: entry.mode().unwrap_or(0) }
                    });
                    continue;
                }
                other => other.map_err(|error| SnapshotError::Io(folder.clone(), error))?,
            };
            if folder.path.is_root() {
                let own =
                    open.own_status().map_err(|error| SnapshotError::Io(folder.clone(), error));
                snapshot.entries.insert(folder.clone(), TreeEntry::Folder { mode: mode_of(&own?) });
            }
            if !listed.is_empty() {
                snapshot.filled.insert(folder.clone());
            }
            for (name, status) in listed {
                let path = TreePath { root: folder.root, path: folder.path.child(&name) };
                if scope.hides(&path)
                    && !scope.named.iter().any(|named| {
                        path.holds(named) || (named.holds(&path) && scope.hides(named))
                    })
                {
                    continue;
                }
                bytes += status.st_size as u64;
                if bytes > MAX_BYTES || snapshot.entries.len() >= MAX_ENTRIES {
                    return Err(SnapshotError::TooLarge);
                }
                let entry = TreeEntry::read(&open, &name, &status)
                    .map_err(|error| SnapshotError::Io(path.clone(), error))?;
                if matches!(entry, TreeEntry::Folder { .. }) {
                    folders.push(path.clone());
                }
                let known =
                    earlier.and_then(|earlier| earlier.get(&path)).filter(|known| **known == entry);
                snapshot.entries.insert(path, known.cloned().unwrap_or(entry));
            }
        }
        Ok(snapshot)
    }

    pub fn get(&self, path: &TreePath) -> Option<&TreeEntry> {
        self.entries.get(path)
    }

    /// What differs in `later`, by path.
    pub fn changes(&self, later: &Self, layout: &Layout) -> Vec<Change> {
        let change = |path: &TreePath| {
            let (before, after) = (self.get(path), later.get(path));
            let implied = match (before, after) {
                (None, Some(_)) => later.filled.contains(path),
                (Some(_), None) => self.filled.contains(path),
                _ => false,
            };
            let redacted = |entry: Option<&TreeEntry>| entry.map(|entry| entry.redacted(layout));
            let masked = Some(layout.secrets.mask_text(&path.to_string()))
                .filter(|masked| layout.secrets.are_named_in(masked));
            let path = masked
                .and_then(|masked| TreePath::parse(&masked).ok())
                .unwrap_or_else(|| path.clone());
            Change { path, before: redacted(before), after: redacted(after), implied }
        };
        self.differing(later).into_iter().map(change).collect()
    }

    fn differing<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a TreePath> {
        let changed = self
            .entries
            .iter()
            .filter(|(path, entry)| other.get(path) != Some(entry))
            .map(|(path, _)| path);
        changed.chain(other.entries.keys().filter(|path| self.get(path).is_none())).collect()
    }

    /// Puts the workspace, which now looks like `current`, back to this snapshot.
    pub fn restore(&self, current: &Self, workspace: &Workspace) -> Result<(), SnapshotError> {
        let differing = self.differing(current);
        for &path in differing.iter().rev() {
            match (self.get(path), current.get(path)) {
                (_, None)
                | (Some(TreeEntry::Folder { .. }), Some(TreeEntry::Folder { .. }))
                | (Some(TreeEntry::File { .. }), Some(TreeEntry::File { .. })) => {}
                _ => workspace.delete(workspace.layout().root(path.root), &path.path)?,
            }
        }
        for path in differing {
            let Some(entry) = self.get(path) else { continue };
            let (root, place) =
                (workspace.layout().root(path.root), workspace.layout().locate(path));
            let failed = |error| SnapshotError::Io(path.clone(), error);
            match entry {
                TreeEntry::File { content: Content::Bytes(bytes), .. } => {
                    workspace.write(root, &path.path, bytes)?
                }
                TreeEntry::Folder { .. } => fs::create_dir_all(place).map_err(failed)?,
                TreeEntry::Link { target } => symlink(target, place).map_err(failed)?,
                _ => return Err(SnapshotError::Unrestorable(path.clone())),
            }
            if let Some(mode) = entry.mode() {
                workspace.set_mode(root, &path.path, mode)?;
            }
        }
        Ok(())
    }
}

fn list(place: &Path) -> io::Result<(OpenFolder, Vec<(OsString, Stat)>)> {
    let mut folder = OpenFolder::at(place)?;
    let names: Vec<_> = folder.names().take(MAX_ENTRIES + 1).collect::<Result<_, _>>()?;
    let described = names.into_iter().map(|name| folder.status(&name).map(|status| (name, status)));
    let described = described.collect::<Result<_, _>>()?;
    Ok((folder, described))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::Naming;

    #[test]
    fn a_file_is_held_once_however_often_it_is_seen() {
        let folder = tempfile::tempdir().unwrap();
        let workspace = Workspace::create(folder.path(), Naming::Plain).unwrap();
        let (layout, path) = (workspace.layout(), TreePath::parse("a").unwrap());
        let scope = Scope { home: false, state: &PathSet::default(), named: &[] };
        let address = |entry: Option<&TreeEntry>| entry?.content()?.bytes().map(<[u8]>::as_ptr);
        let empty = Snapshot::take(layout, scope, None).unwrap();
        fs::write(layout.locate(&path), "text").unwrap();
        let first = Snapshot::take(layout, scope, Some(&empty)).unwrap();
        let second = Snapshot::take(layout, scope, Some(&first)).unwrap();
        let created = &empty.changes(&first, layout)[0];
        let held = Some(address(first.get(&path)).unwrap());
        assert_eq!([address(second.get(&path)), address(created.after.as_ref())], [held; 2]);
    }
}
