//! Which rows may share a process, and which of their results may stand.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::base::yaml::decode_lossy;
use crate::case::{Case, Selection};
use crate::checks::laws::reads::Reads;
use crate::checks::{Action, Assertion, Block, Claim, Law, Need};
use crate::engine::{Alone, Trial};
use crate::gate::profile::{Batching, Check, GateCall, Prints, ReportSource, Template};
use crate::workspace::{Launch, RelPath, Root, WorkspaceSetup};

/// A row that has nothing of its own but files.
pub struct Admitted<'a> {
    pub case: &'a Case,
    /// The one file that its commands are given.
    pub path: &'a RelPath,
    /// Its size in bytes.
    pub size: usize,
    pub key: BatchKey,
    /// Its other files.
    pub config: BTreeMap<RelPath, Vec<u8>>,
    /// Its setup without a config, if it makes do with its batch's.
    pub bare: Option<WorkspaceSetup>,
}

/// Rows run together if these are equal.
#[derive(PartialEq, Eq, PartialOrd, Ord, Clone)]
pub struct BatchKey {
    timeout: Duration,
    /// The config files, if the tool looks for them where it starts.
    shared: BTreeMap<RelPath, Vec<u8>>,
}

impl<'a> Admitted<'a> {
    pub fn of(case: &'a Case) -> Result<Self, Alone> {
        let batching = case
            .suite
            .profile
            .as_ref()
            .and_then(|profile| profile.batch.as_ref())
            .ok_or(Alone::Command)?;
        let [stage] = &case.stages[..] else { return Err(Alone::Setup) };
        if !stage.steps.is_empty() || case.git.is_some() || !has_the_suites_setup(case) {
            return Err(Alone::Setup);
        }
        let mut paths = stage.blocks.iter().map(|block| subject(block, batching, &case.selection));
        let path = paths
            .next()
            .flatten()
            .filter(|path| paths.all(|other| other == Some(path)))
            .ok_or(Alone::Command)?;
        if !case.assertions().all(is_about_the_file) {
            return Err(Alone::Claim);
        }
        let mut others = files(&case.setup).ok_or(Alone::Files)?;
        let size = others.remove(path).filter(|bytes| !bytes.is_empty()).ok_or(Alone::Files)?.len();
        others.retain(|path, _| !case.blocks().any(|block| is_renderer(block, path)));
        // The file that switches its rule on holds for its own project, wherever the tool starts.
        others.retain(|path, _| case.selection.file.as_ref() != Some(path));
        // Any other file could be one that the tool, or its config, looks for only where it starts.
        let is_plain_config = |(path, bytes): (&RelPath, &Vec<u8>)| {
            batching.admits_config(&path.to_string(), &decode_lossy(bytes))
        };
        if !others.iter().all(is_plain_config) {
            return Err(Alone::Files);
        }
        let is_local = others.values().all(|bytes| batching.is_local(&decode_lossy(bytes)));
        let shared = if is_local { BTreeMap::new() } else { others.clone() };
        Ok(Self {
            case,
            path,
            size,
            key: BatchKey { timeout: case.setup.timeout, shared },
            config: others,
            bare: None,
        })
    }

    /// Where the profile allows it, leaves its config to its batch. Loading one for each file is most of what some tools do.
    pub fn sharing_its_config(mut self) -> Self {
        let Case { setup, selection, suite, .. } = self.case;
        let of_rule = selection.file.iter().filter(|_| selection.wrapper.is_empty());
        let mut config = self.config.clone();
        config.extend(of_rule.filter_map(|path| Some((path.clone(), setup.bytes_of(path)?))));
        let batching = suite.profile.as_ref().and_then(|profile| profile.batch.as_ref());
        let renders = self
            .case
            .blocks()
            .flat_map(Block::needs)
            .any(|need| matches!(need, Need::Rendering(_)));
        if !renders
            && batching
                .is_some_and(|it| it.can_share(config.values().map(|bytes| decode_lossy(bytes))))
        {
            let mut bare = setup.clone();
            bare.files
                .retain(|place, _| place.root == Root::Home || !config.contains_key(&place.path));
            for path in config.keys() {
                bare.fixture.remove(path);
            }
            (self.key.shared, self.bare) = (config, Some(bare));
        }
        self
    }

    /// The workspace in which this row's batch runs.
    pub fn shared_setup(&self) -> WorkspaceSetup {
        let mut setup = self.case.setup.clone();
        let is_shared = |path: &RelPath| self.key.shared.contains_key(path);
        setup.files.retain(|place, _| place.root == Root::Home || is_shared(&place.path));
        if self.key.shared.is_empty() {
            setup.fixture = Default::default();
        }
        for own in
            self.case.selection.file.iter().chain([self.path]).filter(|path| !is_shared(path))
        {
            setup.fixture.remove(own);
        }
        setup
    }

    pub fn is_fix(&self, launch: &Launch) -> bool {
        self.case
            .blocks()
            .any(|block| matches!(&block.action, Action::Fix(call, _) if call.launch == *launch))
    }

    pub fn has_config(&self) -> bool {
        !self.config.is_empty() || self.case.selection.file.is_some() || self.bare.is_some()
    }

    pub fn has_fix(&self) -> bool {
        self.case.blocks().any(|block| matches!(block.action, Action::Fix(..)))
    }

    /// Whether its check is meant to find something.
    pub fn expects_findings(&self) -> bool {
        let checks = self.case.blocks().filter(|block| matches!(block.action, Action::Check(_)));
        checks.flat_map(Block::claims).any(Claim::expects_findings)
    }
}

/// Only a green with nothing to remark stands, and only if the gate was seen to read the file.
pub fn stands(trial: &Trial) -> bool {
    let is_sure = trial.blocks.iter().all(|block| Reads.judge(&block.seen).is_ok());
    is_sure && !trial.is_red() && trial.doubts.is_empty() && trial.warnings.is_empty()
}

/// Whether `path` is a script of the block's `preserves`, which the row runs for itself.
fn is_renderer(block: &Block, path: &RelPath) -> bool {
    block.needs().any(|need| {
        let Need::Rendering(launch) = need else { return false };
        let mut words = launch.args.iter().map(String::as_str).chain(launch.program.to_str());
        words.any(|word| RelPath::parse(word).is_ok_and(|named| named == *path))
    })
}

fn has_the_suites_setup(case: &Case) -> bool {
    let (own, suite) = (&case.setup, &case.suite.setup);
    let at_home = |setup: &'_ WorkspaceSetup| {
        let files = setup.files.iter().filter(|(place, _)| place.root == Root::Home);
        files.map(|(place, file)| (place.clone(), file.text.clone())).collect::<Vec<_>>()
    };
    // What a variation adds to the environment, it adds to every row's.
    (own.env == suite.env || case.varied.is_some())
        && own.shims.is_empty()
        && own.allowance == suite.allowance
        && (&own.tools, &own.passed, own.system_path)
            == (&suite.tools, &suite.passed, suite.system_path)
        && at_home(own) == at_home(suite)
}

/// The file of a block whose commands and claims are about that file alone.
fn subject<'a>(
    block: &'a Block,
    batching: &Batching,
    selection: &Selection,
) -> Option<&'a RelPath> {
    let is_plain_check = |call: &GateCall<Check>| {
        let Check { report, whole_project, command, .. } = &*call.of;
        let is_divisible = matches!(report.source, ReportSource::Stream(_))
            && report.counts.is_none()
            && report.section.is_none();
        is_divisible && !whole_project && is_plain_call(call, command, batching, selection)
    };
    let (path, is_plain) = match &block.action {
        Action::Check(call) => (&call.path, is_plain_check(call)),
        Action::Fix(call, recheck) => (
            &call.path,
            (block.passes().is_some()
                || call.of.prints == Prints::Messages
                    && is_plain_call(call, &call.of.command, batching, selection))
                && recheck.as_ref().is_none_or(|recheck| is_plain_check(&recheck.call)),
        ),
        _ => return None,
    };
    is_plain.then_some(path)
}

fn is_plain_call<T>(
    call: &GateCall<T>,
    command: &Template,
    batching: &Batching,
    selection: &Selection,
) -> bool {
    let (launch, path) = (&call.launch, call.path.to_string());
    let of_profile = command.launch(&[("path", std::slice::from_ref(&path))]);
    let of_profile = selection.wrapped(of_profile).args;
    let mut words = launch.args.iter().chain(launch.env.values());
    // A tool may take `-a` for a flag and `@a` for a list, and would not behind a folder's name.
    path.starts_with(|first: char| first.is_alphanumeric() || first == '_')
        && launch.stdin.is_none()
        && launch.cwd.is_root()
        && launch.args.iter().filter(|arg| **arg == path).count() == 1
        && launch.args.iter().all(|arg| of_profile.contains(arg) || batching.admits_arg(arg))
        && !words.any(|word| word.contains("<WORKSPACE>"))
}

/// An exit code and a whole report are the batch's. An expected failure could be another row's doing.
fn is_about_the_file(assertion: &Assertion) -> bool {
    assertion.xfail.is_none()
        && !matches!(
            assertion.claim,
            Claim::Exit(_)
                | Claim::Json(..)
                | Claim::Not(_)
                | Claim::Doubted(_)
                | Claim::Diagnostics(_)
        )
}

/// The files of the project, unless one of them names the place where it is.
fn files(setup: &WorkspaceSetup) -> Option<BTreeMap<RelPath, Vec<u8>>> {
    let mut written = setup.files.iter().filter(|(place, _)| place.root == Root::Project);
    if written
        .clone()
        .any(|(_, file)| file.text.contains("<WORKSPACE>") || file.text.contains("<HOME>"))
    {
        return None;
    }
    let paths = setup.fixture.files().chain(written.by_ref().map(|(place, _)| &place.path));
    paths.map(|path| Some((path.clone(), setup.bytes_of(path)?))).collect()
}
