//! What a gate finds beside its project: the built-in scripts, and the user's packages.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Layout;
use crate::base::builtin;

/// Where the scripts are, as a command names the folder.
pub const SCRIPTS: &str = "<SEED>/scripts";

/// It is put in place only for a workspace that starts a process, which a batched row does not.
#[derive(Debug, Default, PartialEq)]
pub struct Support {
    pub has_scripts: bool,
    /// Files for the scripts to read, by name.
    pub data: BTreeMap<&'static str, String>,
    /// Folders of one name, such as `node_modules`, the nearest first. They appear as one above the project.
    pub packages: Vec<PathBuf>,
}

impl Support {
    pub(super) fn install(&self, layout: &Layout) -> io::Result<()> {
        if self.has_scripts {
            let folder = PathBuf::from(layout.expand(SCRIPTS));
            fs::create_dir(&folder)?;
            for (name, bytes) in builtin::scripts() {
                fs::write(folder.join(name), bytes)?;
            }
            for (name, text) in &self.data {
                fs::write(folder.join(name), text)?;
            }
        }
        match self.packages.first().and_then(|folder| folder.file_name()) {
            Some(name) => link_as_one(&self.packages, &layout.seed().join(name), 2),
            None => Ok(()),
        }
    }
}

/// Merges `depth` levels: a folder of packages, and its scopes. Of two packages the first counts.
fn link_as_one(folders: &[PathBuf], place: &Path, depth: usize) -> io::Result<()> {
    if folders.len() == 1 || depth == 0 {
        return symlink(&folders[0], place);
    }
    let mut entries = BTreeMap::<OsString, Vec<PathBuf>>::new();
    for entry in folders.iter().flat_map(fs::read_dir).flatten().flatten() {
        entries.entry(entry.file_name()).or_default().push(entry.path());
    }
    fs::create_dir(place)?;
    entries.iter().try_for_each(|(name, same)| {
        let is_scope = name.as_encoded_bytes().starts_with(b"@");
        link_as_one(same, &place.join(name), if is_scope { depth - 1 } else { 0 })
    })
}
