//! The files of the user's project, such as its rules and their tests.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::{Value, json};
use walkdir::{DirEntry, WalkDir};

use super::spec::CASE_FILE;
use crate::base::yaml;

/// A folder with one of these is a case, a Python environment, or a build's cache.
const SIGNS_OF_OTHER_FOLDERS: [&str; 3] = [CASE_FILE, "pyvenv.cfg", "CACHEDIR.TAG"];

/// The entries at and below `root`, in order, without what is hidden, installed or built.
pub fn walk(root: &Path, depth: usize) -> impl Iterator<Item = DirEntry> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_other =
            || SIGNS_OF_OTHER_FOLDERS.iter().any(|sign| entry.path().join(sign).exists());
        let is_left_out = name.starts_with('.')
            || name == "node_modules"
            || (entry.file_type().is_dir() && is_other());
        entry.depth() == 0 || !is_left_out
    };
    let all = WalkDir::new(root).max_depth(depth).follow_links(true).sort_by_file_name();
    all.into_iter().filter_entry(is_wanted).flatten()
}

pub fn files_below(root: &Path, depth: usize) -> impl Iterator<Item = PathBuf> {
    walk(root, depth).filter(|entry| entry.file_type().is_file()).map(DirEntry::into_path)
}

/// The deepest folder that holds all of `folders`.
pub fn common_folder<'a>(mut folders: impl Iterator<Item = &'a Path>) -> Option<&'a Path> {
    let first = folders.next()?;
    folders
        .try_fold(first, |common, other| common.ancestors().find(|above| other.starts_with(above)))
}

/// Each YAML file below `root` as JSON, for scripts, which cannot count on a YAML library.
pub fn yaml_below(root: &Path) -> Value {
    let is_yaml =
        |path: &PathBuf| path.extension().is_some_and(|own| own == "yaml" || own == "yml");
    let describe = |path: PathBuf| match documents(&path) {
        Ok(documents) => json!({"path": path.to_string_lossy(), "documents": documents}),
        Err(error) => json!({"path": path.to_string_lossy(), "documents": [], "error": error}),
    };
    files_below(root, usize::MAX).filter(is_yaml).map(describe).collect()
}

fn documents(path: &Path) -> Result<Vec<Value>, String> {
    let source = yaml::read_source(path).map_err(|problem| problem.message)?;
    let as_json = |document: serde_yaml::Deserializer<'_>| {
        let mut value =
            serde_yaml::Value::deserialize(document).map_err(|error| error.to_string())?;
        value.apply_merge().map_err(|error| error.to_string())?;
        serde_json::to_value(value).map_err(|error| error.to_string())
    };
    serde_yaml::Deserializer::from_str(source.text()).map(as_json).collect()
}
