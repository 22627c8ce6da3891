//! Notices writes to the user's own folders, which no gate should reach.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// As many as a case may have.
const MOST_ENTRIES: usize = 100_000;

/// The size and the time of the last change of each file beneath some folders.
pub struct Footprint<'a> {
    folders: Vec<&'a Path>,
    stamps: BTreeMap<PathBuf, Option<(u64, i64, i64)>>,
}

impl<'a> Footprint<'a> {
    pub fn of(folders: Vec<&'a Path>) -> Self {
        let entries =
            folders.iter().flat_map(|folder| WalkDir::new(folder).into_iter().take(MOST_ENTRIES));
        let stamps = entries.flatten().map(|entry| {
            let metadata = if entry.file_type().is_dir() { None } else { entry.metadata().ok() };
            (entry.into_path(), metadata.map(|own| (own.len(), own.ctime(), own.ctime_nsec())))
        });
        Self { stamps: stamps.collect(), folders }
    }

    /// A path that has been written, made or removed since.
    pub fn first_change(self) -> Option<PathBuf> {
        let now = Self::of(self.folders).stamps;
        let mut paths = now.keys().chain(self.stamps.keys());
        paths.find(|path| now.get(*path) != self.stamps.get(*path)).cloned()
    }
}
