//! `kapi.yaml`: which files are the project's content.

use std::path::{Path, PathBuf};

use globset::GlobBuilder;
use serde::Deserialize;

use crate::Result;

#[derive(Deserialize)]
pub struct Project {
    #[serde(skip)]
    pub root: PathBuf,
    pub name: String,
    #[serde(default)]
    collections: Vec<Collection>,
}

#[derive(Deserialize)]
struct Collection {
    name: String,
    content: Vec<Content>,
}

#[derive(Deserialize)]
struct Content {
    path: String,
    /// Where translations go, with `{lang}` for the language.
    target: Option<String>,
}

impl Project {
    pub fn find(named: Option<&Path>, from: &Path) -> Result<Self> {
        let may_search = std::env::var_os("KAPI_NO_PROJECT").is_none_or(|value| value.is_empty());
        let nearest = || {
            from.ancestors()
                .map(|folder| folder.join("kapi.yaml"))
                .find(|file| may_search && file.exists())
        };
        let file =
            named.map(|named| from.join(named)).or_else(nearest).ok_or("no kapi.yaml was found")?;
        let text = std::fs::read_to_string(&file)
            .map_err(|error| format!("{}: {error}", file.display()))?;
        let root =
            file.canonicalize()?.parent().ok_or("the project file has no folder")?.to_owned();
        Ok(Self { root, ..serde_yaml::from_str(&text)? })
    }

    /// The file's path from the project's root, if it exists and is inside.
    pub fn relative(&self, file: &Path) -> Option<String> {
        Some(file.canonicalize().ok()?.strip_prefix(&self.root).ok()?.to_str()?.to_owned())
    }

    pub fn require(&self, file: &Path) -> Result<String> {
        Ok(self
            .relative(file)
            .ok_or_else(|| format!("{} is not a file of the project", file.display()))?)
    }

    /// The collection that has `path` as source content.
    pub fn collection_of(&self, path: &str) -> Option<&str> {
        let found = self.collections.iter().find(|collection| {
            collection.content.iter().any(|content| matches(&content.path, path))
        });
        found.filter(|_| !self.is_translation(path)).map(|collection| collection.name.as_str())
    }

    pub fn is_translation(&self, path: &str) -> bool {
        let mut targets = self
            .collections
            .iter()
            .flat_map(|collection| &collection.content)
            .filter_map(|content| content.target.as_ref());
        targets.any(|target| matches(&target.replace("{lang}", "*"), path))
    }

    /// Whether `place` is a collection or a folder.
    pub fn has_place(&self, place: &str) -> bool {
        self.collections.iter().any(|collection| collection.name == place)
            || (!place.is_empty() && self.root.join(place).is_dir())
    }

    pub fn is_in(&self, path: &str, place: &str) -> bool {
        self.collection_of(path) == Some(place) || Path::new(path).starts_with(place)
    }

    /// The named files, or with none all of the source content.
    pub fn files(&self, named: &[PathBuf]) -> Result<Vec<String>> {
        let starts = if named.is_empty() { std::slice::from_ref(&self.root) } else { named };
        let mut files = Vec::new();
        for start in starts {
            if !start.is_dir() {
                files.push(self.require(start)?);
                continue;
            }
            let below = walkdir::WalkDir::new(start)
                .sort_by_file_name()
                .into_iter()
                .flatten()
                .filter(|entry| entry.file_type().is_file());
            files.extend(
                below
                    .filter_map(|entry| self.relative(entry.path()))
                    .filter(|path| self.collection_of(path).is_some()),
            );
        }
        Ok(files)
    }
}

fn matches(pattern: &str, path: &str) -> bool {
    GlobBuilder::new(pattern)
        .literal_separator(true)
        .build()
        .is_ok_and(|glob| glob.compile_matcher().is_match(path))
}
