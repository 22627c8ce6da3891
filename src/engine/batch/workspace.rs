//! The workspace in which a command runs once, for the projects of several rows.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::admission::Admitted;
use crate::case::Suite;
use crate::gate::Oddity;
use crate::gate::profile::{Profile, Report};
use crate::gate::spec::profile::ConfigLookup;
use crate::gate::target::{Ended, Examiner, Folders, Share, Symptom};
use crate::workspace::{Ending, Executor, Launch, PathSet, Ran, RelPath, Scope, Snapshot};

pub struct BatchWorkspace<'a> {
    pub executor: Executor<'a>,
    suite: &'a Suite,
    profile: &'a Profile,
    pristine: Snapshot,
    /// The config files that are here for the whole run, and that the tool must not find twice.
    run_config: Vec<&'a RelPath>,
    /// How a shared command died, if one has.
    pub crash: Cell<Option<String>>,
    pub has_timed_out: Cell<bool>,
}

/// A row's project, and the file in it that the command is about.
#[derive(Clone, Copy)]
pub struct RowProject<'a> {
    pub project: &'a Path,
    pub path: &'a RelPath,
    /// Whether it has a config, and so needs no root marker.
    pub has_config: bool,
}

impl<'a> BatchWorkspace<'a> {
    /// For the rows that are like `first`.
    pub fn new(executor: Executor<'a>, first: &'a Admitted<'a>) -> Option<Self> {
        let suite = &*first.case.suite;
        let profile = suite.profile.as_ref()?;
        let pristine = snapshot(&executor, &suite.state)?;
        let is_read_once = profile.batch.as_ref()?.config == ConfigLookup::EachRun;
        let run_config =
            first.config.keys().filter(|_| is_read_once && first.bare.is_none()).collect();
        Some(Self {
            executor,
            suite,
            profile,
            pristine,
            run_config,
            crash: Cell::default(),
            has_timed_out: Cell::default(),
        })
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
        let ran = (moved == rows.len())
            .then(|| self.run_among(launch, rows, &Vec::from_iter((0..moved).map(place))))
            .flatten();
        let returned = numbered()
            .take(moved)
            .filter(|(index, row)| fs::rename(place(*index), row.project).is_ok())
            .count();
        self.executor.take_log();

        let is_untouched = self
            .pristine
            .changes(&snapshot(&self.executor, &self.suite.state)?, layout)
            .iter()
            .all(|change| change.implied);
        let batching = self.profile.batch.as_ref()?;
        folders.shares(&ran?.output, report, batching).filter(|_| returned == moved && is_untouched)
    }

    /// Runs the command while each project has its root marker, and no copy of the run's config.
    fn run_among(
        &self,
        launch: Launch,
        rows: &[RowProject<'_>],
        projects: &[PathBuf],
    ) -> Option<Arc<Ran>> {
        let root = self.profile.batch.as_ref()?.root.as_ref();
        let is_unmarked =
            |(_, row): &(_, &RowProject<'_>)| !row.has_config || !self.run_config.is_empty();
        let unmarked = || projects.iter().zip(rows).filter(is_unmarked);
        let markers = root
            .iter()
            .flat_map(|root| unmarked().map(|(project, _)| (project.join(&root.file), &root.text)));
        let markers = Vec::from_iter(markers.filter(|(file, _)| !file.exists()));
        let copies = projects
            .iter()
            .flat_map(|project| self.run_config.iter().map(|config| config.under(project)));
        let copies = Vec::from_iter(copies.map(|copy| (copy.with_added_extension("aside"), copy)));

        let is_ready = markers.iter().all(|(file, text)| fs::write(file, text).is_ok())
            && copies
                .iter()
                .all(|(aside, copy)| !aside.exists() && fs::rename(copy, aside).is_ok());
        let ran = is_ready.then(|| self.executor.run(launch).ok()).flatten();
        let is_restored = markers.iter().all(|(file, _)| fs::remove_file(file).is_ok())
            && copies.iter().all(|(aside, copy)| !copy.exists() && fs::rename(aside, copy).is_ok());
        ran.filter(|ran| self.is_sound(ran) && is_restored)
    }

    /// Whether the command came to a sound end. A crash or a timeout is noted.
    fn is_sound(&self, ran: &Ran) -> bool {
        // A line of a crash may name one file, and yet the crash is the end of all.
        let exits = self.profile.check.as_ref().map(|check| &check.exits);
        let examiner =
            Examiner { exits, ..Examiner::new(&self.suite.signs, self.executor.layout()) };
        let how = match (examiner.examine(&Ended::from(ran)), ran.output.ending) {
            (Some(Symptom::Crash(crash)), _) => format!("crashed with {crash}"),
            (_, ending @ Ending::Signalled(_)) => ending.to_string(),
            (Some(Symptom::Odd(Oddity::QuietCrash { .. })), _) => return false,
            (_, Ending::Exited(_)) => return true,
            (_, ending) => {
                self.has_timed_out
                    .update(|already| already || matches!(ending, Ending::TimedOut(_)));
                return false;
            }
        };
        self.crash.set(Some(how));
        false
    }
}

fn snapshot(executor: &Executor<'_>, state: &PathSet) -> Option<Snapshot> {
    Snapshot::take(executor.layout(), Scope { home: true, state, named: &[] }, None).ok()
}
