//! Where workspaces are made, and the emptied folders that wait there for another case.
//!
//! A workspace in which nothing is left, and whose folders are just as they were made, is used again
//! under a new name, since making and removing folders costs as much as a small command.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use parking_lot::Mutex;
use rustix::fs::RawMode;

use super::containment::{CaseTurns, SpareSandboxes};
use super::open_folder::OpenFolder;
use super::{Layout, Leftover, Workspace};

/// What a program could notice about an empty folder, other than its times.
#[derive(Debug, PartialEq)]
struct FolderState {
    mode: RawMode,
    owner: (u32, u32),
    size: i64,
    attribute_bytes: Option<usize>,
}

impl FolderState {
    fn of(folder: &OpenFolder) -> io::Result<Self> {
        let status = folder.own_status()?;
        Ok(Self {
            mode: status.st_mode,
            owner: (status.st_uid, status.st_gid),
            size: status.st_size,
            attribute_bytes: rustix::fs::flistxattr_query(folder.fd()?).ok(),
        })
    }

    /// That of the seed folder, and then of each part.
    fn of_folders(workspace: &Workspace) -> io::Result<Vec<Self>> {
        let seed = OpenFolder::at(workspace.layout().seed())?;
        let parts = Layout::PARTS.iter().map(|part| Self::of(&seed.folder(part.as_ref())?));
        [Self::of(&seed)].into_iter().chain(parts).collect()
    }
}

/// A folder for workspaces. Dropping it removes those that were given back.
#[derive(Debug, Default)]
pub struct WorkspacePool {
    folder: PathBuf,
    when_new: OnceLock<Option<Vec<FolderState>>>,
    spares: Mutex<Vec<Workspace>>,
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
        Ok(Self { folder, ..Self::default() })
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// An empty workspace, under a new name that starts with `prefix`.
    pub(super) fn take(&self, prefix: &str) -> io::Result<Workspace> {
        let spare = self.spares.lock().pop();
        if let Some(Ok(workspace)) = spare.map(|spare| spare.renamed(&self.folder, prefix)) {
            return Ok(workspace);
        }
        let workspace = Workspace::create(&self.folder, prefix)?;
        self.when_new.get_or_init(|| FolderState::of_folders(&workspace).ok());
        Ok(workspace)
    }

    /// Takes back a workspace in which no process is left, and empties or else removes it.
    pub(super) fn give_back(&self, workspace: Workspace) -> Result<(), Leftover> {
        if !self.make_as_new(&workspace).unwrap_or(false) {
            return workspace.remove();
        }
        self.spares.lock().push(workspace);
        Ok(())
    }

    fn make_as_new(&self, workspace: &Workspace) -> io::Result<bool> {
        let Some(Some([new_seed, new_parts @ ..])) = self.when_new.get().map(Option::as_deref)
        else {
            return Ok(false);
        };
        // A link in place of a folder must not be followed and emptied.
        let place = workspace.layout().seed();
        let mut seed = OpenFolder::at(place)?;
        if FolderState::of(&seed)? != *new_seed || seed.names().count() != new_parts.len() {
            return Ok(false);
        }
        for (part, new) in Layout::PARTS.into_iter().zip(new_parts) {
            let mut folder = seed.folder(part.as_ref())?;
            if FolderState::of(&folder)? != *new {
                return Ok(false);
            }
            for name in folder.names().collect::<Result<Vec<_>, _>>()? {
                let remove_folder = |_| fs::remove_dir_all(place.join(part).join(&name));
                folder.remove_file(&name).or_else(remove_folder)?;
            }
        }
        Ok(true)
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::MetadataExt;

    use rustix::fs::{XattrFlags, getxattr, setxattr};

    use super::*;

    #[test]
    fn a_folder_serves_again_unless_it_has_got_an_attribute() {
        let folder = tempfile::tempdir().unwrap();
        let pool = WorkspacePool::inside(folder.path()).unwrap();
        let next = |workspace| pool.give_back(workspace).map(|()| pool.take("w").unwrap()).unwrap();
        let inode = |workspace: &Workspace| workspace.layout().home().metadata().unwrap().ino();
        let first = pool.take("w").unwrap();
        let (known, second) = (inode(&first), next(first));
        assert_eq!(inode(&second), known);
        setxattr(second.layout().home(), "user.seen", b"1", XattrFlags::empty()).unwrap();
        assert!(getxattr(next(second).layout().home(), "user.seen", &mut [0; 1]).is_err());
    }
}
