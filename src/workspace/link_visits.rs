//! Ends a walk through links that lead to each other, in which the number of paths has no bound.

use std::collections::HashMap;
use std::path::PathBuf;

use walkdir::DirEntry;

/// More names than people give to one folder on purpose.
const MOST_VISITS: usize = 8;

#[derive(Default)]
pub struct LinkVisits(HashMap<(PathBuf, PathBuf), usize>);

impl LinkVisits {
    /// False for a link to a folder that has been walked often enough within its `region`.
    pub fn admits(&mut self, entry: &DirEntry, region: impl FnOnce() -> PathBuf) -> bool {
        if !(entry.path_is_symlink() && entry.file_type().is_dir()) {
            return true;
        }
        let visits =
            self.0.entry((region(), entry.path().canonicalize().unwrap_or_default())).or_default();
        *visits += 1;
        *visits <= MOST_VISITS
    }
}
