//! The `lint:` settings, checked.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Rule, Severity};
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::yaml::{Entries, Text};
use crate::case::Suite;
use crate::case::spec::lint::{AgentRules, Level, Skills};
use crate::gate::profile::compile_globs;
use crate::workspace::{PathSet, RelPath};

#[derive(Default)]
pub struct Config {
    exclude: PathSet,
    levels: BTreeMap<Rule, Level>,
    pub(super) skills: Skills,
    pub(super) agents: Entries<AgentRules>,
    pub(super) forbidden_files: Option<PathSet>,
    pub(super) forbidden_text: Vec<(PathSet, Vec<Text>)>,
    pub(super) catalogs: PathSet,
    requires_marketplace_version: bool,
}

impl Config {
    /// Reads the settings of the `gateproof.yaml` at `file`.
    pub fn load(file: &Path) -> Result<Self, Vec<Diagnostic>> {
        let mut problems = Diagnostics::default();
        let config = Suite::read(file, &mut problems).map(|suite| {
            let spec = suite.lint.unwrap_or_default();
            let mut levels = BTreeMap::new();
            for (id, level) in spec.rules.iter() {
                match Rule::ALL.iter().find(|rule| rule.id() == id.value) {
                    Some(rule) => drop(levels.insert(*rule, *level)),
                    None => {
                        problems.unknown("rule", id, id, Rule::ALL.iter().map(|rule| rule.id()))
                    }
                }
            }
            let forbidden_files = (!spec.forbidden_files.is_empty())
                .then(|| compile_globs(&spec.forbidden_files, &mut problems));
            let forbidden_text = spec.forbidden_text.iter().map(|(glob, texts)| {
                (compile_globs(std::slice::from_ref(glob), &mut problems), texts.clone())
            });
            Self {
                forbidden_text: forbidden_text.collect(),
                catalogs: compile_globs(&spec.catalogs, &mut problems),
                requires_marketplace_version: spec.require_marketplace_version == Some(true),
                exclude: compile_globs(&spec.exclude, &mut problems),
                levels,
                skills: spec.skills.unwrap_or_default(),
                agents: spec.agents,
                forbidden_files,
            }
        });
        problems.finish(config)
    }

    /// `None` for a rule that is off.
    pub fn severity(&self, rule: Rule) -> Option<Severity> {
        match self.levels.get(&rule).filter(|_| self.is_set_up(rule)) {
            Some(Level::Off) => None,
            Some(Level::Warning) => Some(Severity::Warning),
            Some(Level::Error) => Some(Severity::Error),
            None => self.is_set_up(rule).then(|| rule.default_severity()),
        }
    }

    pub fn excludes(&self, root: &Path, path: &Path) -> bool {
        covers(&self.exclude, root, path)
    }

    fn is_set_up(&self, rule: Rule) -> bool {
        let any_agent =
            |has: fn(&AgentRules) -> bool| self.agents.iter().any(|(_, rules)| has(rules));
        match rule {
            Rule::HouseSkillName => self.skills.require_name == Some(true),
            Rule::HouseDescription => self.skills.description_prefix.is_some(),
            Rule::HouseSection => !self.skills.sections.is_empty(),
            Rule::HouseLines => {
                self.skills.max_lines.is_some() || any_agent(|rules| rules.max_lines.is_some())
            }
            Rule::HouseModel => any_agent(|rules| rules.model.is_some()),
            Rule::HouseTools => any_agent(|rules| {
                !rules.required_tools.is_empty() || !rules.forbidden_tools.is_empty()
            }),
            Rule::HouseSkillKey => self.skills.allowed_keys.is_some(),
            Rule::HouseText => !self.forbidden_text.is_empty(),
            Rule::HouseVersion => self.requires_marketplace_version,
            Rule::HouseFile => self.forbidden_files.is_some(),
            _ => true,
        }
    }
}

/// Whether globs that start at `root` cover `path`.
pub fn covers(globs: &PathSet, root: &Path, path: &Path) -> bool {
    RelPath::parse(&path.strip_prefix(root).unwrap_or(path).to_string_lossy())
        .is_ok_and(|path| globs.covers(&path.in_project()))
}
