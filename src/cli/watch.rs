//! `gateproof run --watch`.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use notify::{Config, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

use super::output::Output;
use super::selection::Selection;
use super::{Exit, Failure, console};
use crate::case::source;
use crate::case::source::FoundCase;
use crate::case::spec::SUITE_FILE;
use crate::case::user_files;
use crate::engine::Engine;
use crate::workspace::Host;

/// An editor or a linker writes in bursts. A change is acted on once this long has been quiet.
const QUIET: Duration = Duration::from_millis(150);

pub struct Watch<'a> {
    pub selection: &'a Selection,
    pub output: &'a Output,
    pub engine: &'a Engine,
    pub host: &'a Host,
}

impl Watch<'_> {
    /// Calls `run` with all the cases, and then with those that each change touches, until an
    /// interrupt. It is also told whether those are all the cases that there are.
    pub fn keep_running(
        &self,
        run: impl Fn(Vec<FoundCase>, bool) -> Result<Exit, Failure>,
    ) -> Result<Exit, Failure> {
        let Self { selection, output, engine, host } = *self;
        let (sender, events) = mpsc::channel();
        let unwatchable = |error| Failure::new(format!("cannot watch for changes: {error}"));
        // Without the mask, our own reading of the cases would count as a change.
        let config = Config::default().with_event_kinds(EventKindMask::CORE);
        let mut watcher = RecommendedWatcher::new(sender, config).map_err(unwatchable)?;
        for path in selection.paths() {
            let folder = if path.is_file() { path.parent().unwrap_or(&path) } else { &path };
            watcher.watch(&real(folder, host), RecursiveMode::Recursive).map_err(unwatchable)?;
        }
        // Our own output may be sent to a file among those that are watched.
        let streams = ["/dev/stdout", "/dev/stderr"].map(|stream| real(stream.as_ref(), host));
        let own_files: Vec<_> =
            output.files().map(|path| real(path, host)).chain(streams).collect();
        let (mut changed, mut shared) = (None, BTreeSet::new());
        loop {
            // A file that is half edited must not end the watch.
            let entries = selection.entries(host).map_err(console::fail).unwrap_or_default();
            for folder in rule_folders(&entries) {
                if !shared.contains(&folder)
                    && self.cover(&mut watcher, &folder, RecursiveMode::NonRecursive)
                {
                    shared.insert(folder);
                }
            }
            for path in shared_paths(&entries, selection, host) {
                if !shared.contains(&path) && self.add(&mut watcher, &path) {
                    shared.insert(path);
                }
            }
            let all = entries.len();
            let due = match &changed {
                Some(changed) => touched(entries, changed, &shared, host),
                None => entries,
            };
            if !due.is_empty() {
                let first = Vec::from_iter(
                    due.iter()
                        .filter(|entry| changed.iter().flatten().any(|path| is_about(entry, path)))
                        .cloned(),
                );
                if (1..due.len()).contains(&first.len()) {
                    let _ = run(first, false).map_err(console::fail);
                    console::err(
                        "\nThose were the cases of the rule that changed. Now all of them.\n\n",
                    );
                }
                let is_whole = due.len() == all && selection.is_whole();
                let _ = run(due, is_whole).map_err(console::fail);
                console::err("\nWatching for changes. Ctrl-C ends it.\n\n");
            }
            match next_changes(&events, engine, &own_files) {
                Ok(paths) => changed = Some(paths),
                Err(exit) => return Ok(exit),
            }
        }
    }

    /// Whether changes to `path` are seen from now on.
    fn add(&self, watcher: &mut RecommendedWatcher, path: &Path) -> bool {
        // A program is replaced rather than written to, so it is its folder that is watched.
        let (folder, mode) = if path.is_dir() {
            (path, RecursiveMode::Recursive)
        } else {
            (path.parent().unwrap_or(path), RecursiveMode::NonRecursive)
        };
        self.cover(watcher, folder, mode)
    }

    fn cover(&self, watcher: &mut RecommendedWatcher, folder: &Path, mode: RecursiveMode) -> bool {
        let is_covered =
            self.selection.paths().iter().any(|given| folder.starts_with(real(given, self.host)));
        is_covered || watcher.watch(folder, mode).is_ok()
    }
}

/// The files on which every case depends: suite files, profiles, programs and plugins.
fn shared_paths(entries: &[FoundCase], selection: &Selection, host: &Host) -> BTreeSet<PathBuf> {
    let mut paths: Vec<PathBuf> =
        entries.iter().map(|entry| entry.suite_root.join(SUITE_FILE)).collect();
    paths.extend(selection.target.bin.clone());
    paths.extend(source::suites(entries).iter().flat_map(|suite| suite.inputs()));
    paths.iter().collect::<BTreeSet<_>>().into_iter().map(|path| real(path, host)).collect()
}

/// The folders of the rulesets and of the native tests. Each is watched on its own, since installed packages are too many.
fn rule_folders(entries: &[FoundCase]) -> Vec<PathBuf> {
    let rulesets = source::suites(entries).into_iter().flat_map(|suite| &suite.ruleset);
    let roots = BTreeSet::from_iter(
        rulesets.chain(entries.iter().flat_map(|entry| entry.source.origins())),
    );
    let folders = roots.into_iter().flat_map(|root| {
        user_files::walk(
            if root.is_file() { root.parent().unwrap_or(root) } else { root },
            usize::MAX,
        )
    });
    folders.filter(|entry| entry.file_type().is_dir()).map(|entry| entry.into_path()).collect()
}

/// Whether `changed` is named after the case's rule, as the file of a rule and that of its tests are.
fn is_about(entry: &FoundCase, changed: &Path) -> bool {
    let names = changed.iter().rev().take(2).filter_map(|name| name.to_str()?.split('.').next());
    let is_named =
        |rule: &String| names.clone().any(|name| rule.rsplit(['/', '.']).next() == Some(name));
    entry.rules().iter().any(is_named)
}

fn touched(
    entries: Vec<FoundCase>,
    changed: &BTreeSet<PathBuf>,
    shared: &BTreeSet<PathBuf>,
    host: &Host,
) -> Vec<FoundCase> {
    let folders: Vec<_> = entries.iter().map(|entry| real(entry.folder(), host)).collect();
    // A plugin may hold its own cases, and a change to one of those is not a change to the plugin.
    let mut outside_cases =
        changed.iter().filter(|path| !folders.iter().any(|folder| path.starts_with(folder)));
    let touches_all =
        outside_cases.any(|path| shared.iter().any(|shared| path.starts_with(shared)));
    let is_touched = |folder: &PathBuf| {
        touches_all
            || changed.iter().any(|path| path.starts_with(folder) || folder.starts_with(path))
    };
    entries
        .into_iter()
        .zip(&folders)
        .filter(|(_, folder)| is_touched(folder))
        .map(|(entry, _)| entry)
        .collect()
}

fn next_changes(
    events: &Receiver<notify::Result<notify::Event>>,
    engine: &Engine,
    own_files: &[PathBuf],
) -> Result<BTreeSet<PathBuf>, Exit> {
    let is_noise = |path: &PathBuf| {
        let is_cache = path.iter().any(|part| {
            part == "__pycache__"
                || part == "node_modules"
                || part == ".git"
                || part.as_encoded_bytes().starts_with(b".gateproof-")
        });
        is_cache || own_files.iter().any(|own| own.starts_with(path))
    };
    let mut changed = BTreeSet::new();
    loop {
        if let Some(signal) = engine.interrupt() {
            return Err(Exit::Interrupted(signal));
        }
        match events.recv_timeout(QUIET) {
            Ok(event) => changed.extend(
                event.into_iter().flat_map(|event| event.paths).filter(|path| !is_noise(path)),
            ),
            Err(mpsc::RecvTimeoutError::Disconnected) => return Err(Exit::Invalid),
            Err(mpsc::RecvTimeoutError::Timeout) if changed.is_empty() => {}
            Err(mpsc::RecvTimeoutError::Timeout) => return Ok(changed),
        }
    }
}

fn real(path: &Path, host: &Host) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| host.cwd.join(path).components().collect())
}
