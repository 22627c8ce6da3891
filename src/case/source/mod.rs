//! Where cases come from. The engine sees a [`FoundCase`], and never asks what is behind it.

mod directory;
mod discover;
mod find;
mod found;
mod memory;
mod stray;
mod table;
mod walk;

use std::fmt::Debug;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use directory::Directory;
pub use find::{find, short_names, suites};
pub use found::FoundCase;
pub use memory::InMemory;
pub use table::is_table;

use crate::base::diagnostic::{Diagnostics, Span};
use crate::base::yaml::Node;
use crate::case::NativeTest;
use crate::workspace::{Fixture, FixtureError, RelPath};

/// One case, on disk or in memory.
pub trait CaseSource: Debug + Send + Sync {
    /// The file in which it is written, or would be.
    fn file(&self) -> PathBuf;

    /// The folder from which its `after_file`s are named, and by which a command line selects it.
    fn folder(&self) -> &Path;

    /// Its keys, as those of an `expect.yaml`. It gives `None` only after it has recorded why.
    fn document(&self, problems: &mut Diagnostics) -> Option<Node>;

    /// The files of its project, without those that hold its `answers`.
    fn fixture(&self, answers: &[RelPath]) -> Result<Fixture, FixtureError>;

    fn row(&self) -> Option<RowOrigin> {
        None
    }

    fn native(&self) -> Option<&NativeTest> {
        None
    }

    /// Whether it is a row of a `policy` table.
    fn is_of_policy(&self) -> bool {
        false
    }

    /// The files outside its folder from which it is read, or would be if they were there.
    fn origins(&self) -> &[PathBuf] {
        &[]
    }

    /// How many bytes it would add to a batch. `None` for a case that always runs alone.
    fn weight(&self) -> Option<u64> {
        self.row().map(|row| row.source.map_or(0, |source| source.len() as u64))
    }
}

/// Where a row stands in its table.
#[derive(Debug)]
pub struct RowOrigin {
    pub name: String,
    pub span: Span,
    /// Where the map of its own keys is.
    pub keys: Span,
    /// The bytes of the table that are this row's alone.
    pub extent: Range<usize>,
    /// Its `source`, or its guard's command.
    pub source: Option<String>,
    /// The file that its `source` is written to.
    pub source_path: Option<RelPath>,
    /// Whether it is read from the tool's own test file, which is never rewritten.
    pub is_native: bool,
}

impl RowOrigin {
    /// Whether `span` is a part of the table that other rows have too.
    pub fn shares(&self, span: &Span) -> bool {
        !self.is_native
            && Arc::ptr_eq(span.source(), self.span.source())
            && ![&self.span, &self.keys].contains(&span)
            && !self.extent.contains(&span.range().start)
    }
}
