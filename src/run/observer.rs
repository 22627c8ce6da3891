//! Does what a block says, and gathers whatever its claims need to be judged.

use std::rc::Rc;

use crate::agent::hooks::Prepared;
use crate::machine::{
    Change, FileError, Launch, Machine, PathSet, RelPath, Root, Scope, Shim, Snapshot, Stream,
    TreePath,
};
use crate::outcome::{Channel, Fault, Field, FieldKind, Key, NamedFile, Observation, SecondRun};
use crate::plan::profile::{Call, Check, Context, Fix};
use crate::plan::{Block, Claim, Firing, Probe, Suite};
use crate::target::{self, Tolerance};

/// Which paths a block's snapshots look at.
#[derive(Clone, PartialEq)]
struct View {
    home: bool,
    /// Paths that the block names inside the tool's own state.
    pinned: Vec<TreePath>,
}

pub struct Observer<'a> {
    machine: &'a Machine<'a>,
    suite: &'a Suite,
    state: &'a PathSet,
    /// The last snapshot, if nothing has run since: the next block's "before" for free.
    latest: Option<(View, Rc<Snapshot>)>,
    warnings: Vec<String>,
}

impl<'a> Observer<'a> {
    pub fn new(machine: &'a Machine<'a>, suite: &'a Suite) -> Self {
        static NO_STATE: std::sync::LazyLock<PathSet> = std::sync::LazyLock::new(PathSet::default);
        let state = suite.profile.as_ref().map_or(&*NO_STATE, |profile| &profile.state);
        Self { machine, suite, state, latest: None, warnings: Vec::new() }
    }

    /// To be called when something else changes the machine.
    pub fn forget(&mut self) {
        self.latest = None;
    }

    pub fn take_warnings(&mut self) -> Vec<String> {
        std::mem::take(&mut self.warnings)
    }

    pub fn observe(&mut self, block: &Block) -> Result<Observation, Fault> {
        let mut seen = Observation::default();
        match &block.probe {
            Probe::Check(call) => {
                self.require(&call.path.in_project())?;
                self.watched(block, &mut seen, |observer, seen| observer.check(block, call, seen))?;
            }
            Probe::Fix(call, recheck) => self.fix(block, call, recheck.as_ref(), &mut seen)?,
            Probe::Context(call) => self.context(block, call, &mut seen)?,
            Probe::Command(launch) => self.command(block, launch, &mut seen)?,
            Probe::Hook(firing) => self.hook(block, firing, &mut seen)?,
        }
        Ok(seen)
    }

    fn check(
        &mut self,
        block: &Block,
        call: &Call<Check>,
        seen: &mut Observation,
    ) -> Result<(), Fault> {
        let is_own = matches!(block.probe, Probe::Check(_));
        let checked = target::check(
            self.machine,
            call,
            if is_own {
                tolerance(block)
            } else {
                Tolerance { asserts_exit: false, ..tolerance(block) }
            },
        )?;
        let is_asked = |field: Field| {
            block.claims().any(|claim| matches!(claim, Claim::Reported(wanted, _) | Claim::Absent(wanted) if wanted.0.contains_key(&field)))
        };
        for (field, unreadable) in checked.unmapped {
            // Without its severity every finding would quietly count as one that does not fail.
            let decides_failing = field == Field::Severity && call.of.report.fails_on.is_some();
            if field.kind() != FieldKind::Flag && (is_asked(field) || decides_failing) {
                return Err(unreadable.into());
            }
            self.warnings.push(format!("{}: {unreadable}", unreadable.profile));
        }
        seen.exit = if is_own { Some(checked.exit) } else { seen.exit };
        seen.findings = Some(checked.findings);
        Ok(())
    }

    fn fix(
        &mut self,
        block: &Block,
        call: &Call<Fix>,
        recheck: Option<&Call<Check>>,
        seen: &mut Observation,
    ) -> Result<(), Fault> {
        let (machine, path) = (self.machine, call.path.in_project());
        let kept = block
            .claims()
            .filter_map(|claim| if let Claim::Unchanged(path) = claim { Some(path) } else { None });
        kept.chain([&path]).try_for_each(|path| self.require(path))?;
        self.watched(block, seen, |_, seen| {
            seen.exit = Some(target::fix(machine, call, tolerance(block))?);
            Ok(())
        })?;
        let is_there = self.require(&path).is_ok();
        if wants_second_run(block) {
            let has_more_to_do =
                is_there && seen.changes.as_ref().is_some_and(|changes| !changes.is_empty());
            // The case says nothing of the second run's code, so an ambiguous one must repeat the first's.
            let again = || match target::fix(machine, call, Tolerance::default()) {
                Err(Fault::AmbiguousExit(code)) if Some(code) == seen.exit => {
                    Ok(SecondRun::default())
                }
                other => other.map(|_| SecondRun::default()),
            };
            seen.second_run = Some(if has_more_to_do {
                self.second_run(block, again)?
            } else {
                SecondRun::default()
            });
        }
        if let Some(recheck) = recheck {
            self.require(&path)?;
            self.forget();
            self.check(block, recheck, seen)?;
        }
        Ok(())
    }

    fn context(
        &mut self,
        block: &Block,
        call: &Call<Context>,
        seen: &mut Observation,
    ) -> Result<(), Fault> {
        self.require(&call.path.in_project())?;
        self.watched(block, seen, |observer, seen| {
            let (text, rules) = target::context(observer.machine, call, tolerance(block))?;
            seen.texts.insert(Channel::Context, text);
            seen.rules = rules.map(|rules| rules.concat());
            Ok(())
        })
    }

    fn command(
        &mut self,
        block: &Block,
        launch: &Launch,
        seen: &mut Observation,
    ) -> Result<(), Fault> {
        let machine = self.machine;
        self.watched(block, seen, |_, seen| {
            let (code, ran) = target::exited(machine, launch)?;
            seen.exit = Some(code);
            seen.texts.extend([
                (Channel::Stdout, ran.output.text(Stream::Stdout)),
                (Channel::Stderr, ran.output.text(Stream::Stderr)),
            ]);
            Ok(())
        })?;
        if wants_second_run(block) {
            let again = || {
                target::exited(machine, launch).map(|(code, ran)| SecondRun {
                    exit: Some(code),
                    stdout: ran.output.text(Stream::Stdout),
                    ..SecondRun::default()
                })
            };
            seen.second_run = Some(self.second_run(block, again)?);
        }
        Ok(())
    }

    fn hook(
        &mut self,
        block: &Block,
        firing: &Firing,
        seen: &mut Observation,
    ) -> Result<(), Fault> {
        self.forget();
        let prepared = Prepared::new(self.machine, self.suite, firing)?;
        let demands_valid = block
            .assertions
            .iter()
            .any(|assertion| matches!(assertion.claim, Claim::Valid) && assertion.xfail.is_none());
        self.watched(block, seen, |_, seen| {
            let fired = prepared.fire()?;
            // Our own limit is not the hook's, so running into it must not be a way to pass.
            fired
                .cut_short
                .filter(|_| !demands_valid)
                .map_or(Ok(()), |ending| Err(Fault::Ended(ending)))?;
            seen.hook = Some(fired.outcome);
            Ok(())
        })?;
        if let Some(log) = self.suite.profile.as_ref().and_then(|profile| profile.log.as_ref())
            && block.claims().any(|claim| matches!(claim, Claim::Log(..)))
        {
            self.forget();
            seen.log = target::log(self.machine, log)?;
        }
        if wants_second_run(block) {
            let mut flaws = Vec::new();
            let second_run = self.second_run(block, || {
                let fired = prepared.fire()?;
                flaws = fired.outcome.flaws;
                Ok(SecondRun { stdout: fired.stdout, ..SecondRun::default() })
            })?;
            seen.second_run = Some(second_run);
            // A hook that crashes the second time changes nothing, and must not pass for that.
            seen.hook
                .iter_mut()
                .filter(|first| first.flaws.is_empty())
                .for_each(|first| first.flaws = flaws.clone());
        }
        Ok(())
    }

    /// Does `act`, and notes what it changed and which shims it called.
    fn watched(
        &mut self,
        block: &Block,
        seen: &mut Observation,
        act: impl FnOnce(&mut Self, &mut Observation) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let layout = self.machine.layout();
        let shims = block
            .claims()
            .filter_map(|claim| if let Claim::Calls(shim, _) = claim { Some(shim) } else { None });
        let positions: Vec<_> =
            shims.map(|shim| (shim, Shim::log_position(shim, layout))).collect();
        let named = block.named_paths();
        let is_about_files = !named.is_empty()
            || block.claims().any(|claim| {
                matches!(
                    claim,
                    Claim::Confined { .. } | Claim::Changes { .. } | Claim::Converges { .. }
                )
            });
        let before = is_about_files.then(|| self.snapshot(block)).transpose()?;
        self.forget();
        act(self, seen)?;
        for (shim, position) in positions {
            seen.calls.insert(
                shim.clone(),
                Shim::calls_since(shim, position, layout)
                    .map_err(|error| Fault::CallLog(shim.clone(), error))?,
            );
        }
        if let Some(before) = before {
            let after = self.snapshot(block)?;
            seen.changes = Some(before.changes(&after, layout));
            for path in named {
                let real = self.real_path(&path).unwrap_or_else(|| path.clone());
                let entry = after.get(&real).map(|entry| entry.redacted(layout));
                seen.files.insert(path, NamedFile { real, entry });
            }
        }
        Ok(())
    }

    /// Does it again, and then undoes what that changed: later stages see the first run's result.
    fn second_run(
        &mut self,
        block: &Block,
        act: impl FnOnce() -> Result<SecondRun, Fault>,
    ) -> Result<SecondRun, Fault> {
        let first = self.snapshot(block)?;
        self.forget();
        let run = act()?;
        let second = self.snapshot(block)?;
        let changes: Vec<Change> = first.changes(&second, self.machine.layout());
        if !changes.is_empty() {
            self.forget();
            first.restore(&second, self.machine.workspace())?;
        }
        Ok(SecondRun { changes, ..run })
    }

    fn snapshot(&mut self, block: &Block) -> Result<Rc<Snapshot>, Fault> {
        let named = block.named_paths();
        let home = matches!(block.probe, Probe::Command(_) | Probe::Hook(_))
            || named.iter().any(|path| path.root == Root::Home);
        let scope = Scope { home, state: self.state, named: &[] };
        let view =
            View { home, pinned: named.into_iter().filter(|path| scope.hides(path)).collect() };
        if let Some((_, latest)) = self.latest.as_ref().filter(|(known, _)| *known == view) {
            return Ok(Rc::clone(latest));
        }
        let snapshot =
            Rc::new(Snapshot::take(self.machine.layout(), Scope { named: &view.pinned, ..scope })?);
        self.latest = Some((view, Rc::clone(&snapshot)));
        Ok(snapshot)
    }

    fn require(&self, path: &TreePath) -> Result<(), Fault> {
        let place =
            self.machine.workspace().resolve(self.machine.layout().root(path.root), &path.path)?;
        if place.exists() { Ok(()) } else { Err(FileError::Missing(path.path.clone()).into()) }
    }

    fn real_path(&self, path: &TreePath) -> Option<TreePath> {
        let root = self.machine.layout().root(path.root);
        let place = self.machine.workspace().resolve(root, &path.path).ok()?;
        Some(TreePath {
            root: path.root,
            path: RelPath::parse(place.strip_prefix(root).ok()?.to_str()?).ok()?,
        })
    }
}

fn wants_second_run(block: &Block) -> bool {
    block.claims().any(|claim| matches!(claim, Claim::Converges { .. }))
}

fn tolerance(block: &Block) -> Tolerance {
    Tolerance {
        asserts_exit: block.assertions.iter().any(|assertion| assertion.key == Key::Exit),
        has_xfail: block.assertions.iter().any(|assertion| assertion.xfail.is_some()),
    }
}
