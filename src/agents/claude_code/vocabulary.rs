//! The names that Claude Code knows. `vocabulary.yaml` says what each list is.

use std::sync::LazyLock;

pub static KNOWN: LazyLock<Vocabulary> = LazyLock::new(|| {
    serde_yaml::from_str(include_str!("vocabulary.yaml")).expect("the lists are well formed")
});

#[derive(serde::Deserialize)]
#[serde(bound = "'de: 'static")]
pub struct Vocabulary {
    pub tools: Vec<&'static str>,
    pub flags: Vec<&'static str>,
    pub skill_keys: Vec<&'static str>,
    pub agent_keys: Vec<&'static str>,
    pub component_keys: Vec<&'static str>,
    pub manifest_keys: Vec<&'static str>,
    pub transcript_lines: Vec<&'static str>,
    pub official_marketplaces: Vec<&'static str>,
}
