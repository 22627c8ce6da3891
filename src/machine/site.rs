//! Where workspaces are made, and the emptied folders that wait there for another case.
//!
//! Making and removing five folders costs a small case a fifth of its time. So a workspace in which
//! nothing is left, and whose folders are just as they were made, is used again under a new name.

use std::fs;
use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use parking_lot::Mutex;

use super::{Leftover, Workspace};

/// When more workspaces than this wait to be emptied, whoever needs the next one does it.
const MOST_UNTIDY: usize = 2;

/// What a program could notice about an empty folder, other than its times.
#[derive(Debug, PartialEq)]
struct Looks {
    mode: u32,
    owner: (u32, u32),
    size: u64,
    attribute_bytes: Option<usize>,
}

impl Looks {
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
pub struct Site {
    folder: PathBuf,
    new_looks: OnceLock<Option<Vec<Looks>>>,
    used: Mutex<Vec<Workspace>>,
    spares: Mutex<Vec<Workspace>>,
    leftovers: Mutex<Vec<Leftover>>,
}

impl Site {
    /// `folder` is canonical, so that tools print the paths that we know.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// An empty workspace, under a new name that starts with `prefix`.
    pub(super) fn take(&self, prefix: &str) -> io::Result<Workspace> {
        if self.used.lock().len() > MOST_UNTIDY {
            self.tidy();
        }
        let spare = self.spares.lock().pop();
        if let Some(Ok(workspace)) = spare.map(|spare| spare.renamed(&self.folder, prefix)) {
            return Ok(workspace);
        }
        let workspace = Workspace::create(&self.folder, prefix)?;
        self.new_looks.get_or_init(|| Looks::of_folders(&workspace).ok());
        Ok(workspace)
    }

    /// Takes back a workspace in which no process is left. It is emptied later.
    pub(super) fn give_back(&self, workspace: Workspace) {
        self.used.lock().push(workspace);
    }

    /// Empties the workspaces that were given back, or else removes them.
    pub fn tidy(&self) {
        for workspace in std::iter::from_fn(|| self.used.lock().pop()) {
            if self.make_as_new(&workspace).unwrap_or(false) {
                self.spares.lock().push(workspace);
            } else if let Err(leftover) = workspace.remove() {
                self.leftovers.lock().push(leftover);
            }
        }
    }

    /// The workspaces that were given back and could not be removed.
    pub fn leftovers(&self) -> Vec<Leftover> {
        self.tidy();
        std::mem::take(&mut self.leftovers.lock())
    }

    fn make_as_new(&self, workspace: &Workspace) -> io::Result<bool> {
        let (layout, parts) = (workspace.layout(), workspace.layout().parts());
        // First, since a link in place of a folder must not be followed and emptied.
        let looks = Some(Looks::of_folders(workspace)?);
        if Some(&looks) != self.new_looks.get()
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
