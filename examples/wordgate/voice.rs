//! The voice file, and `wordgate store import`.

use std::path::Path;

use serde::Deserialize;

use crate::project::Project;
use crate::store::{Pattern, Store, WordRule, require_person};
use crate::{Answer, Result};

#[derive(clap::Subcommand)]
pub enum Command {
    /// Read .kapi/voice.yaml into the store, in place of what was imported before
    Import {
        /// Accepted for kapi's sake: wordgate never asks
        #[arg(long)]
        yes: bool,
    },
}

#[derive(Deserialize)]
struct Voice {
    name: String,
    #[serde(default)]
    terms: Vec<Term>,
    #[serde(default)]
    style: Style,
}

#[derive(Deserialize)]
struct Term {
    term: String,
    replacement: Option<String>,
    #[serde(default)]
    advisory: bool,
    scope: Option<String>,
}

#[derive(Default, Deserialize)]
struct Style {
    prohibited_patterns: Vec<Pattern>,
}

pub fn main(project: &Project, Command::Import { .. }: &Command) -> Result<Answer> {
    require_person()?;
    let store = open_with(project, Some(&project.root.join(".kapi/voice.yaml")))?;
    store.save(project)?;
    Ok(format!(
        "The store has {} word rules and {} patterns.\n",
        store.words.len(),
        store.patterns.len()
    )
    .into())
}

/// The project's store, with the rules of a voice file in place of its imported ones.
pub fn open_with(project: &Project, file: Option<&Path>) -> Result<Store> {
    let mut store = Store::open(project)?;
    let Some(file) = file else { return Ok(store) };
    let text =
        std::fs::read_to_string(file).map_err(|error| format!("{}: {error}", file.display()))?;
    let voice: Voice = serde_yaml::from_str(&text)?;
    store.words.retain(|rule| rule.id.is_some());
    store.words.extend(voice.terms.into_iter().map(|term| WordRule {
        say: term.replacement,
        avoid: vec![term.term],
        advisory: term.advisory,
        prose_only: term.scope.as_deref() == Some("prose"),
        ..WordRule::default()
    }));
    Ok(Store { voice: Some(voice.name), patterns: voice.style.prohibited_patterns, ..store })
}
