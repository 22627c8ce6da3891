//! Compiles suites and cases: every name is resolved, and every assertion has a span.

mod builtin;
mod case;
mod claim;
mod compile;
mod discover;
mod machines;
pub mod profile;
mod suite;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

pub use builtin::Builtin;
pub use case::{Block, Case, Firing, Probe, Stage, Step, Task, ToolRequest, Turn};
pub use claim::{Assertion, ChangeClaim, Claim, FileTest, TextTest, ToolTest, Xfail};
pub use discover::{CASE_FILE, SUITE_FILE};
pub use suite::{Overrides, Suite};

use crate::diagnostic::Diagnostic;
use crate::machine::Host;

/// A suite, or why it cannot be used.
pub type SuiteResult = Result<Arc<Suite>, Arc<[Diagnostic]>>;

/// A case that has been found and not yet compiled. It is small, so a run can hold many.
#[derive(Clone, Debug)]
pub struct Entry {
    pub suite_name: Arc<str>,
    /// The case's path from its suite.
    pub name: String,
    /// Its directory, as the command line reached it.
    pub folder: PathBuf,
    pub suite: SuiteResult,
}

impl Entry {
    /// Its name with its suite's, which no other case of a run has.
    pub fn id(&self) -> String {
        format!("{}/{}", self.suite_name, self.name)
    }

    pub fn file(&self) -> PathBuf {
        discover::tidy(&self.folder.join(CASE_FILE))
    }

    pub fn compile(&self) -> Result<Case, Vec<Diagnostic>> {
        let suite = self.suite.as_ref().map_err(|problems| problems.to_vec())?;
        compile::case(&self.folder, &self.file(), suite)
    }
}

/// Finds the cases at or below `paths` and loads their suites. They are sorted by suite and name.
pub fn find(
    paths: &[PathBuf],
    overrides: &Overrides,
    host: &Host,
) -> Result<Vec<Entry>, Diagnostic> {
    let mut suites: HashMap<PathBuf, (Arc<str>, SuiteResult)> = HashMap::new();
    let mut entries = Vec::new();
    for found in discover::cases(paths, &host.cwd)? {
        let (suite_name, suite) = suites.entry(found.suite.real.clone()).or_insert_with(|| {
            let suite =
                Suite::load(&found.suite.shown, overrides, host).map(Arc::new).map_err(Arc::from);
            let written = suite.as_ref().ok().and_then(|suite| suite.name.as_deref());
            let folder = found.suite.real.file_name().unwrap_or_default().to_string_lossy();
            (written.unwrap_or(&folder).into(), suite)
        });
        entries.push(Entry {
            suite_name: Arc::clone(suite_name),
            name: found.name,
            folder: found.folder,
            suite: suite.clone(),
        });
    }
    entries.sort_by(|a, b| (&a.suite_name, &a.name).cmp(&(&b.suite_name, &b.name)));
    match entries
        .array_windows()
        .find(|[a, b]| (&a.suite_name, &a.name) == (&b.suite_name, &b.name))
    {
        None => Ok(entries),
        Some([a, b]) => {
            let message = format!(
                "{} and {} are both `{}` in a suite called `{}`",
                a.folder.display(),
                b.folder.display(),
                a.name,
                a.suite_name
            );
            Err(Diagnostic::new(message)
                .help("give one of the suites a `name` in its gateproof.yaml"))
        }
    }
}
