//! Sees what a command does to the workspace: which files change and which shims are called.

use std::rc::Rc;

use crate::case::Suite;
use crate::checks::laws::converges;
use crate::checks::{Action, Block, Claim, NamedFile, Need, Observation, SecondRun};
use crate::gate::Fault;
use crate::workspace::{
    Executor, FileError, PathSet, RelPath, Root, Scope, Shim, Snapshot, TreePath,
};

/// Which paths a block's snapshots look at.
#[derive(PartialEq)]
struct View {
    home: bool,
    /// Paths that the block names inside the tool's own state.
    pinned: Vec<TreePath>,
}

pub struct Tracker<'a> {
    executor: &'a Executor<'a>,
    state: &'a PathSet,
    is_strict: bool,
    is_second_run: bool,
    /// The last snapshot, if nothing has run since: the next block's "before" for free.
    latest: Option<(View, Rc<Snapshot>)>,
}

impl<'a> Tracker<'a> {
    pub fn new(executor: &'a Executor<'a>, suite: &'a Suite) -> Self {
        Self {
            executor,
            state: &suite.state,
            is_strict: suite.is_strict,
            is_second_run: false,
            latest: None,
        }
    }

    /// To be called when something else changes the workspace.
    pub fn forget(&mut self) {
        self.latest = None;
    }

    /// Does `act`, and adds to what it saw whatever the block's claims need of files and shims.
    pub fn track(
        &mut self,
        block: &Block,
        act: impl FnOnce() -> Result<Observation, Fault>,
    ) -> Result<Observation, Fault> {
        let layout = self.executor.layout();
        let (mut positions, named) = (Vec::new(), block.named_paths());
        for need in block.needs() {
            if let Need::Calls(shim) = need {
                positions.push((shim, Shim::log_position(shim, layout)));
            } else if let Need::Existing(path) = need {
                self.require(path)?;
            }
        }
        let is_about_files = !named.is_empty() || block.has_need(Need::Changes);
        let before = if is_about_files { Some(self.snapshot(block, None)?) } else { None };
        self.forget();
        let mut seen = act()?;
        for (shim, position) in positions {
            seen.calls.insert(
                shim.to_owned(),
                Shim::calls_since(shim, position, layout)
                    .map_err(|error| Fault::CallLog(shim.to_owned(), error))?,
            );
        }
        if let Some(before) = before {
            let after = self.snapshot(block, Some(&before))?;
            seen.changes = Some(before.changes(&after, layout));
            for path in named {
                let real = self.real_path(&path).unwrap_or_else(|| path.clone());
                let entry = after.get(&real).map(|entry| entry.redacted(layout));
                seen.files.insert(path, NamedFile { real, entry });
            }
        }
        Ok(seen)
    }

    /// The files as they are now, for `aside`.
    pub fn moment(&mut self, block: &Block) -> Result<Rc<Snapshot>, Fault> {
        self.snapshot(block, None)
    }

    /// Acts on the files as they are, or as they were at `earlier`, and then puts them back.
    pub fn aside<T>(
        &mut self,
        block: &Block,
        earlier: Option<&Snapshot>,
        act: impl FnOnce() -> T,
    ) -> Result<T, Fault> {
        let now = self.snapshot(block, None)?;
        self.forget();
        if let Some(earlier) = earlier {
            earlier.restore(&now, self.executor.workspace())?;
        }
        let result = act();
        let after = self.snapshot(block, Some(&now))?;
        self.forget();
        now.restore(&after, self.executor.workspace())?;
        Ok(result)
    }

    /// Does it again, and then undoes what that changed: later stages see the first run's result.
    pub fn again(
        &mut self,
        block: &Block,
        act: impl FnOnce() -> Result<SecondRun, Fault>,
    ) -> Result<SecondRun, Fault> {
        self.is_second_run = true;
        let first = self.snapshot(block, None)?;
        self.forget();
        let run = act()?;
        let second = self.snapshot(block, Some(&first))?;
        self.is_second_run = false;
        let changes = first.changes(&second, self.executor.layout());
        if !changes.is_empty() {
            self.forget();
            first.restore(&second, self.executor.workspace())?;
        }
        Ok(SecondRun { changes, ..run })
    }

    pub fn require(&self, path: &TreePath) -> Result<(), Fault> {
        if self
            .latest
            .as_ref()
            .and_then(|(_, latest)| latest.get(path))
            .is_some_and(|entry| entry.content().is_some())
        {
            return Ok(());
        }
        let place = self
            .executor
            .workspace()
            .resolve(self.executor.layout().root(path.root), &path.path)?;
        if place.exists() { Ok(()) } else { Err(FileError::Missing(path.path.clone()).into()) }
    }

    fn snapshot(
        &mut self,
        block: &Block,
        earlier: Option<&Snapshot>,
    ) -> Result<Rc<Snapshot>, Fault> {
        let named = block.named_paths();
        let always_has_home = match block.action {
            Action::Command(_) | Action::Hook(_) | Action::Policy(..) => true,
            Action::Check(_) | Action::Fix(..) | Action::Context(_) => {
                let lists_changes =
                    block.claims().any(|claim| matches!(claim, Claim::Changes { only: true, .. }));
                self.is_strict
                    || lists_changes
                    || (self.is_second_run && block.asks_for(&converges::SWITCH))
            }
            // HOME is where the agent keeps its own files.
            Action::Agent(_) => false,
        };
        let home = always_has_home || named.iter().any(|path| path.root == Root::Home);
        let scope = Scope { home, state: self.state, named: &[] };
        let view =
            View { home, pinned: named.into_iter().filter(|path| scope.hides(path)).collect() };
        if let Some((_, latest)) = self.latest.as_ref().filter(|(known, _)| *known == view) {
            return Ok(Rc::clone(latest));
        }
        // First, so that one of another view is not held beside the new one.
        self.forget();
        let scope = Scope { named: &view.pinned, ..scope };
        let snapshot = Rc::new(Snapshot::take(self.executor.layout(), scope, earlier)?);
        self.latest = Some((view, Rc::clone(&snapshot)));
        Ok(snapshot)
    }

    fn real_path(&self, path: &TreePath) -> Option<TreePath> {
        let root = self.executor.layout().root(path.root);
        let place = self.executor.workspace().resolve(root, &path.path).ok()?;
        Some(TreePath {
            root: path.root,
            path: RelPath::parse(place.strip_prefix(root).ok()?.to_str()?).ok()?,
        })
    }
}
