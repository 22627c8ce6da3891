//! What looks like a case and is none. Under `strict` it is listed, as a case that does not compile.

use std::path::{Path, PathBuf};

use super::CaseSource;
use crate::diagnostic::Diagnostics;
use crate::machine::{Fixture, FixtureError, RelPath};
use crate::outcome::Doubt;
use crate::yaml::Node;

#[derive(Debug)]
pub struct Stray {
    pub path: PathBuf,
    pub doubt: Doubt,
}

impl CaseSource for Stray {
    fn file(&self) -> PathBuf {
        self.path.clone()
    }

    fn folder(&self) -> &Path {
        &self.path
    }

    fn document(&self, problems: &mut Diagnostics) -> Option<Node> {
        problems.push(self.doubt.diagnostic(None));
        None
    }

    fn fixture(&self, _: &[RelPath]) -> Result<Fixture, FixtureError> {
        Ok(Fixture::default())
    }
}
