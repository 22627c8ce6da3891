//! The project's rules and log, kept in `.kapi/store.json`.

use std::fs;
use std::io::ErrorKind;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::log::Run;
use crate::project::Project;

#[derive(Default, Serialize, Deserialize)]
pub struct Store {
    pub voice: Option<String>,
    pub words: Vec<WordRule>,
    pub patterns: Vec<Pattern>,
    pub runs: Vec<Run>,
}

/// Write `say`, and none of the forms in `avoid`.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct WordRule {
    /// A rule that was imported has none.
    pub id: Option<String>,
    pub say: Option<String>,
    pub avoid: Vec<String>,
    pub advisory: bool,
    /// Noted, and not yet kept by a person.
    pub suggested: bool,
    pub prose_only: bool,
    /// The collection or folder to which it has been narrowed.
    pub place: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Pattern {
    pub regex: String,
    pub description: String,
    #[serde(default)]
    pub advisory: bool,
}

impl WordRule {
    pub fn fails(&self) -> bool {
        !self.advisory && !self.suggested
    }

    pub fn sentence(&self) -> String {
        let forms = match self.avoid.as_slice() {
            [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
            all => all.concat(),
        };
        self.say
            .as_ref()
            .map_or_else(|| format!("Avoid {forms}."), |say| format!("Write {say}, not {forms}."))
    }
}

impl Store {
    pub fn open(project: &Project) -> Result<Self> {
        match fs::read(project.root.join(".kapi/store.json")) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(Self::default()),
            bytes => Ok(serde_json::from_slice(&bytes?)
                .map_err(|error| format!("the store is damaged: {error}"))?),
        }
    }

    pub fn save(&self, project: &Project) -> Result<()> {
        let folder = project.root.join(".kapi");
        fs::create_dir_all(&folder)?;
        Ok(fs::write(folder.join("store.json"), crate::json(self)?)?)
    }

    pub fn words_for<'a>(
        &'a self,
        project: &'a Project,
        path: &'a str,
    ) -> impl Iterator<Item = &'a WordRule> {
        self.words
            .iter()
            .filter(move |rule| rule.place.as_ref().is_none_or(|place| project.is_in(path, place)))
    }
}

/// An agent may suggest rules; only a person decides them.
pub fn require_person() -> Result<()> {
    let is_agent = std::env::var("KAPI_ACTOR")
        .map_or(std::env::var_os("CLAUDECODE").is_some(), |actor| actor == "agent");
    if is_agent { Err("only a person can do this".into()) } else { Ok(()) }
}
