//! The workspace in which a command runs once, for the projects of several rows.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::case::Suite;
use crate::gate::Oddity;
use crate::gate::profile::{Profile, Report};
use crate::gate::target::{Ended, Examiner, Folders, Share, Symptom};
use crate::workspace::{Ending, Executor, Launch, PathSet, Ran, RelPath, Scope, Snapshot};

pub struct BatchWorkspace<'a> {
    pub executor: Executor<'a>,
    suite: &'a Suite,
    profile: &'a Profile,
    pristine: Snapshot,
    /// How a shared command died, if one has.
    pub crash: Cell<Option<String>>,
}

/// A row's project, and the file in it that the command is about.
#[derive(Clone, Copy)]
pub struct RowProject<'a> {
    pub project: &'a Path,
    pub path: &'a RelPath,
}

impl<'a> BatchWorkspace<'a> {
    pub fn new(executor: Executor<'a>, suite: &'a Suite) -> Option<Self> {
        let profile = suite.profile.as_ref()?;
        let pristine = snapshot(&executor, &profile.state)?;
        Some(Self { executor, suite, profile, pristine, crash: Cell::default() })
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
        let ran =
            (moved == rows.len()).then(|| self.run_among(launch, (0..moved).map(place))).flatten();
        let returned = numbered()
            .take(moved)
            .filter(|(index, row)| fs::rename(place(*index), row.project).is_ok())
            .count();
        self.executor.take_log();

        let is_untouched = self
            .pristine
            .changes(&snapshot(&self.executor, &self.profile.state)?, layout)
            .is_empty();
        folders.shares(&ran?.output, report).filter(|_| returned == moved && is_untouched)
    }

    /// `None` unless the command came to a sound end.
    fn run_among(
        &self,
        launch: Launch,
        projects: impl Iterator<Item = PathBuf>,
    ) -> Option<Arc<Ran>> {
        let root = self.profile.batch.as_ref()?.root.as_ref();
        let markers = root
            .map(|root| {
                Vec::from_iter(
                    projects
                        .map(|project| (project.join(&root.file), &root.text))
                        .filter(|(file, _)| !file.exists()),
                )
            })
            .unwrap_or_default();
        let is_marked = markers.iter().all(|(file, text)| fs::write(file, text).is_ok());
        let ran = is_marked.then(|| self.executor.run(launch).ok()).flatten();
        let is_unmarked = markers.iter().all(|(file, _)| fs::remove_file(file).is_ok());
        let ran = ran.filter(|_| is_unmarked)?;
        // A line of a crash may name one file, and yet the crash is the end of all.
        let exits = self.profile.check.as_ref().map(|check| &check.exits);
        let examiner = Examiner {
            signs: &self.suite.signs,
            layout: self.executor.layout(),
            subject: None,
            runs_the_project: false,
            exits,
        };
        let how = match (examiner.examine(&Ended::from(&*ran)), ran.output.ending) {
            (Some(Symptom::Crash(crash)), _) => format!("crashed with {crash}"),
            (_, ending @ Ending::Signalled(_)) => ending.to_string(),
            (Some(Symptom::Odd(Oddity::QuietCrash { .. })), _) => return None,
            (_, Ending::Exited(_)) => return Some(ran),
            _ => return None,
        };
        self.crash.set(Some(how));
        None
    }
}

fn snapshot(executor: &Executor<'_>, state: &PathSet) -> Option<Snapshot> {
    Snapshot::take(executor.layout(), Scope { home: true, state, named: &[] }, None).ok()
}
