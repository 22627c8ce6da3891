//! Notices writes to the user's own folders, on a system that cannot refuse them.

use std::collections::BTreeMap;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::containment::{Allowance, is_interpreters_cache};

/// As many as a case may have.
const MOST_ENTRIES: usize = 100_000;

/// A mode, a size and the time of the last change.
type Stamps = BTreeMap<PathBuf, (u32, u64, i64, i64)>;

pub struct OutsideWatch {
    own: Vec<PathBuf>,
    linked: Vec<PathBuf>,
    allowance: Allowance,
    workspaces: PathBuf,
    before: [Stamps; 2],
}

impl OutsideWatch {
    /// Watches the case's `own` files and folders, and all that is in the `linked` ones.
    pub fn start(
        own: Vec<PathBuf>,
        linked: Vec<PathBuf>,
        allowance: Allowance,
        workspaces: &Path,
    ) -> Self {
        let watch = Self {
            own,
            linked,
            allowance,
            workspaces: workspaces.to_owned(),
            before: Default::default(),
        };
        Self { before: watch.look(), ..watch }
    }

    /// A path that has changed, and whether it is behind a link.
    pub fn first_change(&self) -> Option<(PathBuf, bool)> {
        self.before.iter().zip(self.look()).zip([true, false]).find_map(
            |((before, now), is_linked)| {
                let changed = before
                    .keys()
                    .chain(now.keys())
                    .find(|path| before.get(*path) != now.get(*path));
                Some((changed?.clone(), is_linked))
            },
        )
    }

    fn look(&self) -> [Stamps; 2] {
        [self.stamps(&self.linked, usize::MAX), self.stamps(&self.own, 1)]
    }

    fn stamps(&self, roots: &[PathBuf], depth: usize) -> Stamps {
        let counts = |entry: &walkdir::DirEntry| {
            let path = entry.path();
            path != self.workspaces
                && !self.allowance.lets_write(path)
                && !is_interpreters_cache(path)
        };
        let walk = |root: &PathBuf| {
            let real = root.canonicalize().unwrap_or_else(|_| root.clone());
            WalkDir::new(real)
                .max_depth(depth)
                .into_iter()
                .filter_entry(counts)
                .flatten()
                .take(MOST_ENTRIES)
        };
        let stamp = |entry: walkdir::DirEntry| {
            let own = entry.metadata().ok()?;
            // A folder's own time moves with a cache that is made in it.
            let stamp = if own.is_dir() {
                (own.mode(), 0, 0, 0)
            } else {
                (own.mode(), own.len(), own.ctime(), own.ctime_nsec())
            };
            Some((entry.into_path(), stamp))
        };
        roots.iter().flat_map(walk).filter_map(stamp).collect()
    }
}
