//! A case that exists only in memory.

use std::path::{Path, PathBuf};

use super::CaseSource;
use crate::base::diagnostic::{Diagnostics, tidy};
use crate::base::yaml::{Draft, Node};
use crate::case::NativeTest;
use crate::case::spec::CASE_FILE;
use crate::workspace::{Fixture, FixtureError, RelPath};

#[derive(Debug)]
pub struct InMemory {
    /// The directory that it would have on disk.
    pub folder: PathBuf,
    pub document: Draft,
    pub fixture: Fixture,
    pub native: Option<NativeTest>,
}

impl CaseSource for InMemory {
    fn file(&self) -> PathBuf {
        tidy(&self.folder.join(CASE_FILE))
    }

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn native(&self) -> Option<&NativeTest> {
        self.native.as_ref()
    }

    fn document(&self, _: &mut Diagnostics) -> Option<Node> {
        Some(self.document.to_node(&self.file()))
    }

    fn fixture(&self, _: &[RelPath]) -> Result<Fixture, FixtureError> {
        Ok(self.fixture.clone())
    }
}
