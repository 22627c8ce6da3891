//! Gives each call the files that the first one had.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::SystemTime;

use walkdir::WalkDir;

use crate::workspace::{Executor, Layout, PathSet, Scope, Snapshot, is_interpreters_cache};

/// What the CLI keeps for itself, and goes on writing while we look.
static OWN_FILES: LazyLock<PathSet> = LazyLock::new(|| {
    let own = [
        "~/.claude.json*",
        "~/.claude/{backups,cache,debug,file-history,projects,session-env,sessions,shell-snapshots,.last-cleanup}",
        "~/.claude/plugins/store",
        "~/.cache/claude*",
        "~/Library/Caches/claude*",
    ];
    PathSet::new(own).expect("the patterns are valid")
});

pub struct Baseline {
    /// The project and HOME, which can be put back.
    files: Snapshot,
    /// The rest of the workspace, which cannot.
    others: Vec<(PathBuf, Option<SystemTime>)>,
}

impl Baseline {
    pub fn take(layout: &Layout) -> Option<Self> {
        Some(Self { files: snapshot(layout, None)?, others: others(layout) })
    }

    pub fn still_holds(&self, layout: &Layout) -> bool {
        snapshot(layout, Some(&self.files))
            .is_some_and(|now| self.files.changes(&now, layout).is_empty())
            && others(layout) == self.others
    }

    /// Undoes what a call and its hooks did. `None` if a later call could still tell.
    pub fn restore(&self, executor: &Executor<'_>) -> Option<()> {
        let layout = executor.layout();
        let now = snapshot(layout, Some(&self.files))?;
        // The CLI notices a change of its settings in its own time.
        let mut changed =
            self.files.changes(&now, layout).into_iter().map(|change| change.path.to_string());
        if changed.any(|path| path.contains(".claude/settings")) || others(layout) != self.others {
            return None;
        }
        self.files.restore(&now, executor.workspace()).ok()
    }
}

fn snapshot(layout: &Layout, earlier: Option<&Snapshot>) -> Option<Snapshot> {
    Snapshot::take(layout, Scope { home: true, state: &OWN_FILES, named: &[] }, earlier).ok()
}

fn others(layout: &Layout) -> Vec<(PathBuf, Option<SystemTime>)> {
    let passed_over = [
        layout.project().to_owned(),
        layout.home().to_owned(),
        layout.replay(),
        layout.invocations(),
    ];
    let entries = WalkDir::new(layout.seed()).sort_by_file_name().into_iter();
    let entries = entries.filter_entry(|entry| {
        passed_over.iter().all(|path| path != entry.path()) && !is_interpreters_cache(entry.path())
    });
    let describe = |entry: walkdir::DirEntry| {
        let modified =
            entry.file_type().is_file().then(|| entry.metadata().ok()?.modified().ok()).flatten();
        (entry.into_path(), modified)
    };
    entries.flatten().map(describe).collect()
}
