//! The case that a file of the corpus becomes: laws, and no expectations.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::breach::{CRASH, Remark};
use super::corpus::as_argument;
use super::{File, shrink};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::yaml::{Draft, Node, texts};
use crate::case::Suite;
use crate::case::source::{CaseSource, FoundCase};
use crate::checks::laws::{
    adds_none, contained, converges, keeps_comments, parses, preserves, reads,
};
use crate::checks::{Key, MayChange, Surface, laws};
use crate::engine::Engine;
use crate::gate::profile::Profile;
use crate::workspace::{Fixture, FixtureError, RelPath, obstacle};

pub type Keys = Vec<(&'static str, Draft)>;

pub struct Plan {
    pub suite: Arc<Suite>,
    /// The files that every project has.
    pub(super) with: Fixture,
    /// The keys of each file's blocks.
    pub(super) blocks: Vec<(Surface, Keys)>,
    pub(super) laws: Vec<Key>,
    pub(super) unjudged: Vec<Remark>,
}

impl Plan {
    pub fn new(suite: Arc<Suite>, with: Fixture) -> Result<Self, Diagnostic> {
        let profile = suite
            .profile
            .as_ref()
            .filter(|profile| profile.check.is_some() || profile.fix.is_some());
        let profile = profile.ok_or_else(|| {
            Diagnostic::new("there is no target with a check or a fix to sweep with")
                .help("name one with --target")
        })?;
        let mut plan = Self {
            suite: Arc::clone(&suite),
            with,
            blocks: Vec::new(),
            laws: Vec::new(),
            unjudged: Vec::new(),
        };
        let mut check = vec![("reads", Draft::Flag(true))];
        let mut fix = vec![("may_change", Draft::Flag(true)), ("reads", Draft::Flag(true))];
        plan.ask(Surface::Check, profile.check.is_some(), profile, &mut check);
        plan.ask(Surface::Fix, profile.fix.is_some(), profile, &mut fix);
        plan.ask_further(profile, &mut fix)?;
        plan.laws.push(CRASH);
        let key = contained::SWITCH.key;
        if (contained::SWITCH.is_on)(&suite.site(
            &contained::SWITCH,
            Surface::Fix,
            &MayChange::default(),
        )) {
            plan.laws.push(key);
        } else {
            let why = obstacle().map_or("the suite turns it off".to_owned(), |why| {
                format!("commands are not contained: {why}")
            });
            plan.unjudged.push(Remark { subject: key.to_string(), why });
        }
        plan.blocks.extend(profile.check.is_some().then_some((Surface::Check, check)));
        plan.blocks.extend(profile.fix.is_some().then_some((Surface::Fix, fix)));
        Ok(plan)
    }

    /// Asks for the laws of `surface`. A file that is not read is skipped, and comments are kept only on request.
    fn ask(&mut self, surface: Surface, is_there: bool, profile: &Profile, block: &mut Keys) {
        let apart = [reads::SWITCH.key, keeps_comments::SWITCH.key, contained::SWITCH.key];
        // A check has `parses` for its suggestions, and it is listed with the fix.
        let is_apart =
            |key| apart.contains(&key) || (surface, key) == (Surface::Check, parses::SWITCH.key);
        for law in laws::of_surface(surface).filter(|law| !is_apart(law.key)) {
            let why = match (law.obstacle)(profile) {
                _ if !is_there => format!("the profile has no {surface}"),
                Some(obstacle) => format!("the profile has no `{}`", obstacle.lacks),
                None if self.suite.laws.setting(law) == Some(false) => {
                    "the suite's `laws` turn it off".to_owned()
                }
                None => {
                    self.laws.push(law.key);
                    // Written out, it would also fix a second time the many files that the first time left alone.
                    block.extend(
                        (law.key != converges::SWITCH.key)
                            .then_some((law.key.0, Draft::Flag(true))),
                    );
                    continue;
                }
            };
            self.unjudged.push(Remark { subject: law.key.to_string(), why });
        }
    }

    /// A law that the user asked for is never passed over.
    fn ask_further(&mut self, profile: &Profile, fix: &mut Keys) -> Result<(), Diagnostic> {
        let asked = &self.suite.sweep;
        let comments = asked.keeps_comments.as_ref().filter(|flag| flag.value);
        if let Some((written, obstacle)) = comments.zip((keeps_comments::SWITCH.obstacle)(profile))
        {
            return Err(Diagnostic::at(&written.span, obstacle.message).help(obstacle.help));
        }
        let further =
            [
                comments.map(|flag| (keeps_comments::SWITCH.key, &flag.span, Draft::Flag(true))),
                asked.adds_none.first().map(|rule| {
                    (adds_none::KEY, &rule.span, Draft::words(texts(&asked.adds_none)))
                }),
                asked.preserves.first().map(|word| {
                    (preserves::KEY, &word.span, Draft::words(texts(&asked.preserves)))
                }),
            ];
        for (key, span, value) in further.into_iter().flatten() {
            if profile.fix.is_none() {
                return Err(Diagnostic::at(
                    span,
                    format!("`{key}` is a law of fixes, and the profile has no fix"),
                )
                .help("remove it"));
            }
            self.laws.push(key);
            fix.push((key.0, value));
        }
        Ok(())
    }

    /// The files that the profile's sample suggests its tool is for.
    pub fn default_globs(&self) -> Vec<String> {
        let sample = self.suite.profile.as_ref().and_then(|profile| profile.sample.first());
        let extension = sample.and_then(|(path, _)| Path::new(path).extension()?.to_str());
        Vec::from_iter(extension.map(|extension| format!("*.{extension}")))
    }

    /// Whether a file of the corpus would take the place of one that every project has.
    pub fn is_taken(&self, file: &File) -> bool {
        let real = |place: &Path| place.canonicalize().ok();
        self.with.has(&file.path)
            && self.with.origins().iter().any(|own| real(own) == real(&file.place))
    }

    /// Why a file cannot be put to the gate under its own name.
    pub(super) fn obstacle(&self, file: &File) -> Option<&'static str> {
        let name = file.path.to_string();
        if self.with.has(&file.path) {
            Some("a file of `--with` has its path")
        } else if self
            .suite
            .profile
            .as_ref()
            .is_some_and(|profile| profile.is_config(file.path.as_path()))
        {
            Some("the gate would load it as its config")
        } else if name.contains(char::REPLACEMENT_CHARACTER) {
            Some("its name is not UTF-8")
        } else {
            let is_placeholder = |part: &str| {
                part.split_once('>').is_some_and(|(word, _)| {
                    !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_uppercase())
                })
            };
            name.split('<')
                .skip(1)
                .any(is_placeholder)
                .then_some("its name would be read as a placeholder")
        }
    }

    pub(super) fn entry(&self, suite: &Arc<Suite>, file: &File) -> FoundCase {
        self.entry_with(suite, file, self.blocks.clone())
    }

    pub(super) fn entry_with(
        &self,
        suite: &Arc<Suite>,
        file: &File,
        blocks: Vec<(Surface, Keys)>,
    ) -> FoundCase {
        let document = Draft::map([("stages", stages(&file.path, blocks))]);
        let source = CorpusCase {
            file: file.clone(),
            with: self.with.clone(),
            document,
            folder: suite.folder.clone(),
        };
        FoundCase::single(suite, source)
    }

    /// `adds_none` says nothing of a rule that the config leaves off.
    pub(super) fn rules_that_are_off(&self, engine: &Engine, file: &File) -> Vec<Remark> {
        let watched = &self.suite.sweep.adds_none;
        let case = self.entry(&self.suite, file).compile().ok().filter(|_| !watched.is_empty());
        let Some(enabled) = case.and_then(|case| shrink::enabled_rules(engine, &case, &file.path))
        else {
            return Vec::new();
        };
        let off =
            watched.iter().filter(|rule| !enabled.iter().flatten().any(|name| *name == rule.value));
        off.map(|rule| Remark {
            subject: format!("adds_none: {}", rule.value),
            why: "the config does not turn that rule on".to_owned(),
        })
        .collect()
    }
}

pub(super) fn stages(path: &RelPath, blocks: Vec<(Surface, Keys)>) -> Draft {
    let blocks = blocks.into_iter().map(|(surface, keys)| (surface.to_string(), Draft::map(keys)));
    let file =
        Draft::map([("path".to_owned(), Draft::Text(as_argument(path)))].into_iter().chain(blocks));
    Draft::List(vec![Draft::map([("files", Draft::List(vec![file]))])])
}

#[derive(Debug)]
struct CorpusCase {
    file: File,
    with: Fixture,
    document: Draft,
    folder: PathBuf,
}

impl CaseSource for CorpusCase {
    fn file(&self) -> PathBuf {
        self.file.place.clone()
    }

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn document(&self, _: &mut Diagnostics) -> Option<Node> {
        Some(self.document.to_node(&self.file.place))
    }

    fn fixture(&self, _: &[RelPath]) -> Result<Fixture, FixtureError> {
        let (mut fixture, File { path, place, .. }) = (self.with.clone(), &self.file);
        fixture.add(path, place).map_err(|error| FixtureError::Io(path.clone(), error))?;
        // An installed corpus is often read-only, and a fix must be able to write to its copy.
        fixture.make_writable(path);
        Ok(fixture)
    }

    fn weight(&self) -> Option<u64> {
        Some(self.file.size)
    }
}
