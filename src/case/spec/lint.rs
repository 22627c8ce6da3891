//! `lint:` in `gateproof.yaml`.

use schemars::JsonSchema;

use crate::base::yaml::{Entries, Text, decode_fields, decode_words};

/// Settings for `gateproof lint`. House rules are off until they are set here.
#[derive(Debug, Default, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Lint {
    /// Globs of paths that are not linted.
    #[schemars(default)]
    pub exclude: Vec<Text>,
    /// Another severity for a rule, or `off`.
    #[schemars(default)]
    pub rules: Entries<Level>,
    /// What every skill must be like.
    pub skills: Option<Skills>,
    /// What an agent must be like, by its name; `*` is every agent.
    #[schemars(default)]
    pub agents: Entries<AgentRules>,
    /// Globs of files that the plugin must not have.
    #[schemars(default)]
    pub forbidden_files: Vec<Text>,
    /// For each glob, the texts that its files must not hold.
    #[schemars(default)]
    pub forbidden_text: Entries<Vec<Text>>,
    /// Globs of further files in which a bare `plugin:name` must resolve, as it must in CSV and TSV.
    #[schemars(default)]
    pub catalogs: Vec<Text>,
    /// Whether a marketplace must give a version, of its own or for each entry.
    pub require_marketplace_version: Option<bool>,
}
decode_fields!(Lint: exclude, rules, skills, agents, forbidden_files, forbidden_text, catalogs, require_marketplace_version);

#[derive(Clone, Copy, Debug, PartialEq, JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub enum Level {
    Off,
    Warning,
    Error,
}
decode_words!(Level: "off" => Off, "warning" => Warning, "error" => Error);

#[derive(Debug, Default, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Skills {
    /// Whether `name` must be written.
    pub require_name: Option<bool>,
    /// The words with which each description starts.
    pub description_prefix: Option<Text>,
    /// Headings that each skill has.
    #[schemars(default)]
    pub sections: Vec<Text>,
    /// The only keys that a skill's frontmatter may have.
    pub allowed_keys: Option<Vec<Text>>,
    /// The most lines of a SKILL.md; 500 unless written.
    pub max_lines: Option<usize>,
}
decode_fields!(Skills: require_name, description_prefix, sections, allowed_keys, max_lines);

#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct AgentRules {
    /// The model that it must pin.
    pub model: Option<Text>,
    /// Tools that it must list.
    #[schemars(default)]
    pub required_tools: Vec<Text>,
    /// Tools that it must not have. An agent that lists none has them all.
    #[schemars(default)]
    pub forbidden_tools: Vec<Text>,
    /// The most lines of its file.
    pub max_lines: Option<usize>,
}
decode_fields!(AgentRules: model, required_tools, forbidden_tools, max_lines);
