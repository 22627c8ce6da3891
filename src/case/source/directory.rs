//! A case that is a directory: its `expect.yaml`, and the rest as its project.

use std::path::{Path, PathBuf};

use super::CaseSource;
use crate::base::diagnostic::{Diagnostic, Diagnostics, tidy};
use crate::base::yaml;
use crate::base::yaml::Node;
use crate::case::spec::CASE_FILE;
use crate::workspace::{Fixture, FixtureError, RelPath};

/// A case file with the other usual ending. It is found so that it can be refused, not ignored.
pub const MISNAMED_CASE_FILE: &str = "expect.yml";

/// The directory, as the command line reached it.
#[derive(Debug)]
pub struct Directory(pub PathBuf);

impl CaseSource for Directory {
    fn file(&self) -> PathBuf {
        tidy(&self.0.join(CASE_FILE))
    }

    fn folder(&self) -> &Path {
        &self.0
    }

    fn document(&self, problems: &mut Diagnostics) -> Option<Node> {
        let (file, misnamed) = (self.file(), self.0.join(MISNAMED_CASE_FILE));
        let text = yaml::read_source(&file).map_err(|problem| {
            if file.exists() || !misnamed.exists() {
                return problem;
            }
            Diagnostic::new(format!("{} would be ignored", misnamed.display()))
                .help(format!("rename it to {CASE_FILE}"))
        });
        yaml::parse(&problems.keep(text)?, problems)
    }

    fn fixture(&self, answers: &[RelPath]) -> Result<Fixture, FixtureError> {
        let left_out: Vec<_> = answers.iter().cloned().chain(RelPath::parse(CASE_FILE)).collect();
        Fixture::scan(&self.0, &left_out)
    }
}
