//! Paths that cannot leave the project or HOME.

use std::fmt;
use std::path::{Path, PathBuf};

use derive_more::Display;
use globset::{GlobBuilder, GlobSet};

/// Why a path from a case is refused.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum PathError {
    #[error("the path is empty")]
    Empty,
    #[error("the path is absolute")]
    Absolute,
    #[error("the path leaves its root")]
    Escapes,
    #[error("the path holds a NUL character")]
    Nul,
}

/// A relative path with no `.` or `..` in it. The empty one is the root itself.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RelPath(PathBuf);

impl RelPath {
    pub fn parse(text: &str) -> Result<Self, PathError> {
        match text {
            "" => return Err(PathError::Empty),
            _ if text.starts_with('/') || text.starts_with("~/") => {
                return Err(PathError::Absolute);
            }
            _ if text.contains('\0') => return Err(PathError::Nul),
            _ => {}
        }
        let mut path = PathBuf::new();
        for part in text.split('/').filter(|part| !matches!(*part, "" | ".")) {
            if part != ".." {
                path.push(part);
            } else if !path.pop() {
                return Err(PathError::Escapes);
            }
        }
        Ok(Self(path))
    }

    /// The path of an entry that a folder listing gave.
    pub(super) fn child(&self, name: impl AsRef<Path>) -> Self {
        Self(self.0.join(name))
    }

    /// The folder and the last name.
    pub fn split(&self) -> (Self, &Path) {
        let folder = self.0.parent().unwrap_or(&self.0);
        (Self(folder.to_owned()), Path::new(self.0.file_name().unwrap_or_default()))
    }

    pub fn as_path(&self) -> &Path {
        &self.0
    }

    pub fn is_root(&self) -> bool {
        self.0.as_os_str().is_empty()
    }

    pub fn under(&self, root: &Path) -> PathBuf {
        if self.is_root() { root.to_owned() } else { root.join(&self.0) }
    }

    pub fn in_project(&self) -> TreePath {
        TreePath { root: Root::Project, path: self.clone() }
    }
}

impl fmt::Display for RelPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_root() { f.write_str(".") } else { self.0.display().fmt(f) }
    }
}

/// The two trees whose changes a case can see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Root {
    Project,
    Home,
}

/// A path in the project, or with `~/` in HOME.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Display)]
#[display("{}{path}", if *root == Root::Home { "~/" } else { "" })]
pub struct TreePath {
    pub root: Root,
    pub path: RelPath,
}

impl TreePath {
    pub fn parse(text: &str) -> Result<Self, PathError> {
        let (root, rest) =
            text.strip_prefix("~/").map_or((Root::Project, text), |rest| (Root::Home, rest));
        Ok(Self { root, path: RelPath::parse(rest)? })
    }

    /// Whether `other` is this path or lies below it.
    pub fn holds(&self, other: &Self) -> bool {
        self.root == other.root && other.path.0.starts_with(&self.path.0)
    }
}

/// Paths chosen by glob patterns, in which `*` stays within one name and `~/` means HOME.
#[derive(Clone, Debug, Default)]
pub struct PathSet {
    project: GlobSet,
    home: GlobSet,
}

impl PathSet {
    pub fn new<'a>(patterns: impl IntoIterator<Item = &'a str>) -> Result<Self, globset::Error> {
        let (mut project, mut home) = (GlobSet::builder(), GlobSet::builder());
        for pattern in patterns {
            let (set, pattern) = match pattern.strip_prefix("~/") {
                Some(rest) => (&mut home, rest),
                None => (&mut project, pattern.trim_start_matches("./")),
            };
            let folder = pattern.trim_end_matches("/**").trim_end_matches('/');
            set.add(GlobBuilder::new(folder).literal_separator(true).build()?);
        }
        Ok(Self { project: project.build()?, home: home.build()? })
    }

    /// Whether a pattern matches the path or a folder above it.
    pub fn covers(&self, path: &TreePath) -> bool {
        let set = if path.root == Root::Home { &self.home } else { &self.project };
        let mut named = path.path.0.ancestors().filter(|above| !above.as_os_str().is_empty());
        !set.is_empty() && named.any(|above| set.is_match(above))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_is_cleaned_or_refused() {
        let parse = |text| RelPath::parse(text).map(|path| path.to_string());
        assert_eq!(parse("./a//b/../c/"), Ok("a/c".to_owned()));
        assert_eq!(parse("."), Ok(".".to_owned()));
        assert_eq!(parse("a/../../b"), Err(PathError::Escapes));
        assert_eq!(parse("/etc"), Err(PathError::Absolute));
        assert_eq!(parse(""), Err(PathError::Empty));
    }

    #[test]
    fn a_set_covers_what_is_below_a_match_in_its_own_tree() {
        let set = PathSet::new([".cache/", "~/logs/*.log"]).unwrap();
        let covers = |text| set.covers(&TreePath::parse(text).unwrap());
        assert!(covers(".cache/a/b") && covers("~/logs/a.log"));
        assert!(!covers("~/.cache") && !covers("sub/.cache") && !covers("~/logs/old/a.log"));
    }
}
