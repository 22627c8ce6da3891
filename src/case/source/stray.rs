//! What is listed as a case so as not to vanish, and cannot run: a broken table, or a misnamed file.

use std::path::{Path, PathBuf};

use super::CaseSource;
use crate::base::diagnostic::{Diagnostic, Diagnostics};
use crate::base::yaml::Node;
use crate::workspace::{Fixture, FixtureError, RelPath};

#[derive(Debug)]
pub struct Stray {
    pub folder: PathBuf,
    pub file: PathBuf,
    pub problems: Vec<Diagnostic>,
}

impl CaseSource for Stray {
    fn file(&self) -> PathBuf {
        self.file.clone()
    }

    fn folder(&self) -> &Path {
        &self.folder
    }

    fn document(&self, problems: &mut Diagnostics) -> Option<Node> {
        for problem in &self.problems {
            problems.push(problem.clone());
        }
        None
    }

    fn fixture(&self, _: &[RelPath]) -> Result<Fixture, FixtureError> {
        Ok(Fixture::default())
    }
}
