//! A file that the gate is right on, with all that it is run with.

use std::path::PathBuf;
use std::sync::Arc;

use super::plan::{Keys, stages};
use super::{File, Plan};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::yaml::{Draft, Node};
use crate::case::source::{FoundCase, InMemory};
use crate::case::spec::table::CASE_KEYS;
use crate::case::{Case, NativeTest, Suite};
use crate::checks::laws::keeps_code;
use crate::checks::{Assertion, Claim, Key, Surface};
use crate::workspace::{Fixture, RelPath};

/// The tag of a saved fault starts with this.
pub const TAG_PREFIX: &str = "sweep-";

/// These say nothing of how the gate is run.
const IDLE_KEYS: [&str; 5] = ["description", "tags", "vary", "agents", "doubts"];

#[derive(Clone)]
pub struct Seed {
    pub name: String,
    pub suite: Arc<Suite>,
    folder: PathBuf,
    pub path: RelPath,
    pub text: String,
    /// Those of its case, such as `rule` and `project`.
    pub keys: Vec<(String, Draft)>,
    /// The laws, with the `args` and `passes` of its own blocks.
    pub blocks: Vec<(Surface, Keys)>,
    pub fixture: Fixture,
    pub native: Option<NativeTest>,
    /// The laws and doubts that its case knows to be broken or raised.
    pub excused: Vec<Key>,
}

impl Seed {
    /// The error says why the file cannot be one.
    pub fn of_file(file: &File, plan: &Plan) -> Result<Self, String> {
        if let Some(why) = plan.obstacle(file) {
            return Err(why.to_owned());
        }
        let bytes = std::fs::read(&file.place).map_err(|error| error.to_string())?;
        Ok(Self {
            name: file.name.clone(),
            suite: Arc::clone(&plan.suite),
            folder: plan.suite.folder.clone(),
            path: file.path.clone(),
            text: String::from_utf8(bytes).map_err(|_| "a seed must be UTF-8 text")?,
            keys: Vec::new(),
            blocks: plan.blocks.clone(),
            fixture: plan.with.clone(),
            native: None,
            excused: Vec::new(),
        })
    }

    /// One for each file that the case checks or fixes before anything else has happened. A saved fault is no seed.
    pub fn all_of(entry: &FoundCase, plan: &Plan) -> Result<Vec<Self>, Vec<Diagnostic>> {
        let case = entry.compile()?;
        let document = entry.source.document(&mut Diagnostics::default());
        let is_saved = case.tags.iter().any(|tag| tag.starts_with(TAG_PREFIX));
        let Some(document) = document.filter(|_| !is_saved && case.stages[0].steps.is_empty())
        else {
            return Ok(Vec::new());
        };
        let first_stage = document.get("stages").and_then(|stages| stages.items()?.first());
        let files = first_stage.and_then(|stage| stage.get("files")?.items()).unwrap_or_default();
        let mut seeds: Vec<Self> = Vec::new();
        for file in files.iter().filter(|file| file.get("check").or(file.get("fix")).is_some()) {
            let path =
                file.get("path").and_then(Node::text).and_then(|path| RelPath::parse(path).ok());
            let Some(path) = path.filter(|path| seeds.iter().all(|seed| seed.path != *path)) else {
                continue;
            };
            let Some(text) =
                case.setup.bytes_of(&path).and_then(|bytes| String::from_utf8(bytes).ok())
            else {
                continue;
            };
            let answers = Vec::from_iter(files.iter().filter_map(|file| {
                RelPath::parse(file.get("fix")?.get("after_file")?.text()?).ok()
            }));
            let mut fixture = entry.source.fixture(&answers).unwrap_or_default();
            fixture.extend(&plan.with);
            seeds.push(Self {
                name: if files.len() > 1 && entry.source.native().is_none() {
                    format!("{}/{path}", entry.name)
                } else {
                    entry.name.clone()
                },
                suite: Arc::clone(&case.suite),
                folder: entry.folder().to_owned(),
                keys: keys_of(&document, &path),
                blocks: blocks_of(file, plan, entry.source.native().is_some()),
                native: entry.source.native().cloned(),
                excused: excused_by(&case),
                fixture,
                path,
                text,
            });
        }
        Ok(seeds)
    }

    /// The same with only `rule` on. A config that stands in the way of that is left out.
    pub fn with_rule(&self, rule: &str) -> Option<Self> {
        let mut seed = self.clone();
        seed.keys.push(("rule".to_owned(), Draft::text(rule)));
        if seed.case(&self.text, None).is_ok() {
            return Some(seed);
        }
        let rivals = &self.suite.profile.as_ref()?.select.unless;
        for rival in rivals.iter().flat_map(|name| RelPath::parse(name)) {
            seed.fixture.remove(&rival);
        }
        if let Some((_, Draft::Map(files))) = seed.keys.iter_mut().find(|(key, _)| key == "project")
        {
            files.retain(|(name, _)| !rivals.contains(name));
        }
        seed.case(&self.text, None).is_ok().then_some(seed)
    }

    /// The laws on `text`. With the seed's own fix as `fixed`, `keeps_code` is among them.
    pub fn case(&self, text: &str, fixed: Option<&str>) -> Result<Case, Vec<Diagnostic>> {
        let mut blocks = self.blocks.clone();
        if let Some(fixed) = fixed {
            self.add_keeps_code(&mut blocks, Some(fixed));
        }
        self.entry(&self.suite, text, blocks).compile()
    }

    pub fn add_keeps_code(&self, blocks: &mut [(Surface, Keys)], fixed: Option<&str>) {
        let reference = [("seed", Some(self.text.as_str())), ("fixed", fixed)];
        let reference =
            reference.into_iter().filter_map(|(key, text)| Some((key, Draft::text(text?))));
        if let Some((_, keys)) = blocks.iter_mut().find(|(surface, _)| *surface == Surface::Fix) {
            keys.push((keeps_code::KEY.0, Draft::map(reference).inline()));
        }
    }

    pub fn entry(&self, suite: &Arc<Suite>, text: &str, blocks: Vec<(Surface, Keys)>) -> FoundCase {
        let mut fixture = self.fixture.clone();
        fixture.put(&self.path, text.as_bytes());
        fixture.make_writable(&self.path);
        let keys =
            self.keys.iter().cloned().chain([("stages".to_owned(), stages(&self.path, blocks))]);
        let source = InMemory {
            folder: self.folder.clone(),
            document: Draft::map(keys),
            fixture,
            native: self.native.clone(),
        };
        FoundCase::single(suite, source)
    }
}

fn keys_of(document: &Node, path: &RelPath) -> Vec<(String, Draft)> {
    let own = document.picked(&CASE_KEYS).filter(|(key, _)| !IDLE_KEYS.contains(key));
    let mut keys = Vec::from_iter(own.map(|(key, value)| (key.to_owned(), Draft::of(&value))));
    if let Some((_, Draft::Map(files))) = keys.iter_mut().find(|(key, _)| key == "project") {
        files.retain(|(name, _)| RelPath::parse(name).ok().as_ref() != Some(path));
    }
    keys
}

fn blocks_of(file: &Node, plan: &Plan, is_native: bool) -> Vec<(Surface, Keys)> {
    let own = |block: &str, key: &'static str| Some((key, Draft::of(file.get(block)?.get(key)?)));
    let mut blocks = plan.blocks.clone();
    // Without its own block, a fix might run without the check's rules.
    blocks.retain(|(surface, _)| {
        *surface != Surface::Fix
            || file.get("fix").is_some()
            || (own("check", "args").is_none() && !is_native)
    });
    for (surface, keys) in &mut blocks {
        keys.extend(
            ["args", "passes"].into_iter().filter_map(|key| own(&surface.to_string(), key)),
        );
    }
    blocks
}

fn excused_by(case: &Case) -> Vec<Key> {
    let excuse = |assertion: &Assertion| match &assertion.claim {
        Claim::Doubted(kind) => Some(Key(kind.name())),

        Claim::Not(_) => Some(assertion.key),
        _ => assertion.xfail.as_ref().filter(|xfail| xfail.vary.is_empty()).map(|_| assertion.key),
    };
    case.assertions().filter_map(excuse).collect()
}
