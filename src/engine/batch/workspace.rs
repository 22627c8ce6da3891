//! The workspace in which a command runs once, for the projects of several rows.

use std::fs;
use std::path::Path;

use crate::gate::profile::Report;
use crate::gate::target::{Folders, Share};
use crate::workspace::{Ending, Executor, Launch, PathSet, RelPath, Scope, Snapshot};

pub struct BatchWorkspace<'a> {
    pub executor: Executor<'a>,
    state: &'a PathSet,
    pristine: Snapshot,
}

/// A row's project, and the file in it that the command is about.
#[derive(Clone, Copy)]
pub struct RowProject<'a> {
    pub project: &'a Path,
    pub path: &'a RelPath,
}

impl<'a> BatchWorkspace<'a> {
    pub fn new(executor: Executor<'a>, state: &'a PathSet) -> Option<Self> {
        let pristine = snapshot(&executor, state)?;
        Some(Self { executor, state, pristine })
    }

    /// Runs `launch`, which is the first row's, on the files of all. It is `None` if anything
    /// happened that cannot be put down to one row.
    pub fn run(
        &self,
        launch: &Launch,
        rows: &[RowProject<'_>],
        report: Option<&Report>,
    ) -> Option<Vec<Share>> {
        let (folders, layout) = (Folders::new(rows.len()), self.executor.layout());
        let own_path = rows.first()?.path.to_string();
        let at = launch.args.iter().position(|arg| *arg == own_path)?;
        let paths = rows
            .iter()
            .enumerate()
            .map(|(index, row)| format!("{}/{}", folders.name(index), row.path));
        let mut launch = launch.clone();
        launch.args.splice(at..=at, paths);

        // A project is moved and not copied, so that its row sees all that was done to it, even a read.
        let place = |index| layout.project().join(folders.name(index));
        let numbered = || rows.iter().enumerate();
        let moved = numbered()
            .take_while(|(index, row)| fs::rename(row.project, place(*index)).is_ok())
            .count();
        let ran = (moved == rows.len()).then(|| self.executor.run(launch).ok()).flatten();
        let returned = numbered()
            .take(moved)
            .filter(|(index, row)| fs::rename(place(*index), row.project).is_ok())
            .count();
        self.executor.take_log();

        let is_untouched =
            self.pristine.changes(&snapshot(&self.executor, self.state)?, layout).is_empty();
        let ran = ran.filter(|ran| matches!(ran.output.ending, Ending::Exited(_)))?;
        folders.shares(&ran.output, report).filter(|_| returned == moved && is_untouched)
    }
}

fn snapshot(executor: &Executor<'_>, state: &PathSet) -> Option<Snapshot> {
    Snapshot::take(executor.layout(), Scope { home: true, state, named: &[] }, None).ok()
}
