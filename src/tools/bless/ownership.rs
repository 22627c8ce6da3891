//! Which files a case has to itself, so that blessing it changes no other.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::reason::Reason;
use crate::case::source::FoundCase;

/// How many cases, or blocks of one, hold their expectations in each file.
pub struct Ownership(HashMap<PathBuf, usize>);

impl Ownership {
    pub fn among<'a>(entries: impl Iterator<Item = &'a FoundCase>) -> Self {
        let (mut users, mut seen) = (HashMap::new(), HashSet::new());
        for entry in entries {
            for file in entry.expectation_files() {
                // The rows of a table own its file together.
                let user = if file == entry.file() { entry.directory_name() } else { &entry.name };
                if let Ok(real) = file.canonicalize()
                    && seen.insert((&entry.suite_root, user, real.clone()))
                {
                    *users.entry(real).or_default() += 1;
                }
            }
        }
        Self(users)
    }

    pub fn allows(&self, file: &Path) -> Result<(), Reason> {
        let (Ok(own), Ok(real)) = (file.symlink_metadata(), file.canonicalize()) else {
            return Err(Reason::ChangedMeanwhile);
        };
        if own.is_symlink() || own.nlink() > 1 || self.0.get(&real).is_some_and(|users| *users > 1)
        {
            Err(Reason::Shared)
        } else if own.permissions().readonly() {
            Err(Reason::ReadOnly)
        } else {
            Ok(())
        }
    }
}
