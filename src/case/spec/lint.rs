//! `lint:` in `gateproof.yaml`.

use crate::base::yaml::{Entries, Text, apply, keys, words};

/// Settings for `gateproof lint`. House rules are off until they are set here.
#[apply(keys)]
#[derive(Default)]
pub struct Lint {
    /// Globs of paths that are not linted.
    pub exclude: Vec<Text>,
    /// Another severity for a rule, or `off`.
    pub rules: Entries<Level>,
    /// What every skill must be like.
    pub skills: Option<Skills>,
    /// What an agent must be like, by its name; `*` is every agent.
    pub agents: Entries<AgentRules>,
    /// Globs of files that the plugin must not have.
    pub forbidden_files: Vec<Text>,
    /// For each glob, the texts that its files must not hold.
    pub forbidden_text: Entries<Vec<Text>>,
    /// Globs of further files in which a bare `plugin:name` must resolve, as it must in CSV and TSV.
    pub catalogs: Vec<Text>,
    /// Whether a marketplace must give a version, of its own or for each entry.
    pub require_marketplace_version: Option<bool>,
}

#[apply(words)]
pub enum Level {
    Off,
    Warning,
    Error,
}

#[apply(keys)]
#[derive(Default)]
pub struct Skills {
    /// Whether `name` must be written.
    pub require_name: Option<bool>,
    /// The words with which each description starts.
    pub description_prefix: Option<Text>,
    /// Headings that each skill has.
    pub sections: Vec<Text>,
    /// The only keys that a skill's frontmatter may have.
    pub allowed_keys: Option<Vec<Text>>,
    /// The most lines of a SKILL.md; 500 unless written.
    pub max_lines: Option<usize>,
}

#[apply(keys)]
pub struct AgentRules {
    /// The model that it must pin.
    pub model: Option<Text>,
    /// Tools that it must list.
    pub required_tools: Vec<Text>,
    /// Tools that it must not have. An agent that lists none has them all.
    pub forbidden_tools: Vec<Text>,
    /// The most lines of its file.
    pub max_lines: Option<usize>,
}
