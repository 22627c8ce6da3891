//! Where workspaces are made, and the emptied folders that wait there for another case.
//!
//! A workspace in which nothing is left, and whose folders are just as they were made, is used again
//! under a new name, since making and removing folders costs as much as a small command.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::{fs, io};

use parking_lot::Mutex;

use super::containment::{CaseTurns, SpareSandboxes};
use super::{Leftover, Workspace};

/// What a program could notice about an empty folder, other than its times.
#[derive(Debug, PartialEq)]
struct FolderState {
    mode: u32,
    owner: (u32, u32),
    size: u64,
    attribute_bytes: Option<usize>,
}

impl FolderState {
    fn of(folder: &Path) -> io::Result<Self> {
        let metadata = folder.symlink_metadata()?;
        Ok(Self {
            mode: metadata.mode(),
            owner: (metadata.uid(), metadata.gid()),
            size: metadata.len(),
            attribute_bytes: rustix::fs::llistxattr(folder, &mut [0_u8; 0]).ok(),
        })
    }

    fn of_folders(workspace: &Workspace) -> io::Result<Vec<Self>> {
        let layout = workspace.layout();
        [layout.seed().to_owned()]
            .into_iter()
            .chain(layout.parts())
            .map(|folder| Self::of(&folder))
            .collect()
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
        let (layout, parts) = (workspace.layout(), workspace.layout().parts());
        // First, since a link in place of a folder must not be followed and emptied.
        let state = Some(FolderState::of_folders(workspace)?);
        if Some(&state) != self.when_new.get()
            || fs::read_dir(layout.seed())?.count() != parts.len()
        {
            return Ok(false);
        }
        for part in parts {
            for entry in fs::read_dir(part)? {
                let entry = entry?;
                if entry.file_type()?.is_dir() {
                    fs::remove_dir_all(entry.path())?;
                } else {
                    fs::remove_file(entry.path())?;
                }
            }
        }
        Ok(true)
    }
}
