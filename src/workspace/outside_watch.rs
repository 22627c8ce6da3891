//! Notices writes to the user's own folders, which no gate should reach.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// As many as a case may have.
const MOST_ENTRIES: usize = 100_000;

/// A size and the time of the last change, which for a folder is when an entry came or went.
type Stamp = Option<(u64, i64, i64)>;

pub struct OutsideWatch(Vec<(PathBuf, Stamp)>);

impl OutsideWatch {
    /// Of `paths` themselves, and of all that is in `trees`.
    pub fn of(paths: Vec<PathBuf>, trees: &[PathBuf]) -> Self {
        let beneath = trees.iter().flat_map(|tree| {
            WalkDir::new(tree).contents_first(true).into_iter().take(MOST_ENTRIES)
        });
        let paths = paths.into_iter().chain(beneath.flatten().map(walkdir::DirEntry::into_path));
        Self(paths.map(|path| (stamp(&path), path)).map(|(stamp, path)| (path, stamp)).collect())
    }

    pub fn first_change(&self) -> Option<&Path> {
        self.0.iter().find(|(path, before)| stamp(path) != *before).map(|(path, _)| path.as_path())
    }
}

fn stamp(path: &Path) -> Stamp {
    path.symlink_metadata().ok().map(|own| (own.len(), own.ctime(), own.ctime_nsec()))
}
