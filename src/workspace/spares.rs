//! The emptied folders that wait for another case.
//!
//! A workspace in which nothing is left, and whose folders are just as they were made, is used again
//! under a new name, since making and removing folders costs as much as a small command.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io, mem};

use parking_lot::Mutex;
use rustix::fs::RawMode;

use super::open_folder::OpenFolder;
use super::{Layout, Leftover, Naming, Workspace};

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

/// Dropping it removes them.
#[derive(Debug, Default)]
pub struct Spares {
    folder: PathBuf,
    when_new: OnceLock<Option<Vec<FolderState>>>,
    emptied: Mutex<Vec<Workspace>>,
    leftovers: Mutex<Vec<Leftover>>,
}

impl Spares {
    pub fn inside(folder: PathBuf) -> Self {
        Self { folder, ..Self::default() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// An empty workspace, under a name that no tool has seen.
    pub fn take(&self, naming: Naming) -> io::Result<Workspace> {
        let spare = self.emptied.lock().pop();
        let named = |spare: Workspace| match naming {
            Naming::Plain => Some(spare),
            Naming::Odd => spare.renamed(&self.folder, naming).ok(),
        };
        if let Some(workspace) = spare.and_then(named) {
            return Ok(workspace);
        }
        let workspace = Workspace::create(&self.folder, naming)?;
        self.when_new.get_or_init(|| FolderState::of_folders(&workspace).ok());
        Ok(workspace)
    }

    /// Empties a workspace in which no process is left, or else removes it.
    pub fn add(&self, workspace: Workspace) {
        if !self.make_as_new(&workspace).unwrap_or(false) {
            self.discard(workspace);
        } else if let Ok(renamed) = workspace.renamed(&self.folder, Naming::Plain) {
            self.emptied.lock().push(renamed);
        }
    }

    pub fn discard(&self, workspace: Workspace) {
        let leftover = workspace.remove().err();
        self.leftovers.lock().extend(leftover);
    }

    pub fn take_leftovers(&self) -> Vec<Leftover> {
        mem::take(&mut self.leftovers.lock())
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
        let spares = Spares::inside(folder.path().to_owned());
        let next = |workspace| {
            spares.add(workspace);
            spares.take(Naming::Plain).unwrap()
        };
        let inode = |workspace: &Workspace| workspace.layout().home().metadata().unwrap().ino();
        let first = spares.take(Naming::Plain).unwrap();
        let (known, second) = (inode(&first), next(first));
        assert_eq!(inode(&second), known);
        setxattr(second.layout().home(), "user.seen", b"1", XattrFlags::empty()).unwrap();
        assert!(getxattr(next(second).layout().home(), "user.seen", &mut [0; 1]).is_err());
    }
}
