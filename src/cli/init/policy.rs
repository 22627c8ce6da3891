//! The part of `init` that writes a first `policy` table.

use std::path::Path;
use std::sync::Arc;

use crate::agents::Survey;
use crate::case::Suite;
use crate::case::source::{Directory, FoundCase};
use crate::case::spec::CASE_FILE;
use crate::cli::authoring::{
    all_or_nothing, create, make_folder, schema_line, with_drafter, write_missing_schemas,
};
use crate::cli::{Failure, console};
use crate::report;
use crate::tools::bless::draft_policy;
use crate::workspace::{Fixture, Host};

pub const HINT: &str = "this project has permission rules, and `gateproof init --agent claude` writes a table that tests them";

/// `files` are the project's settings and hooks, if the table needs a copy of them.
pub fn write_policy(
    suite: &Arc<Suite>,
    files: &Fixture,
    survey: &Survey,
    agent: &Path,
    host: &Host,
) -> Result<(), Failure> {
    let folder = suite.folder.join("policy");
    let file = folder.join(CASE_FILE);
    let mut rules = survey.rules.clone();
    let tested = suite.project_hooks.as_ref().map_or(files, |hooks| &hooks.files.fixture);
    rules.retain(|rule| tested.files().any(|path| path.as_path() == rule.span.source().path()));
    all_or_nothing(&suite.folder, &folder, || {
        make_folder(&folder)?;
        files.copy_to(&folder).map_err(|error| Failure::new(error.to_string()))?;
        let table = FoundCase::single(suite, Directory(folder.clone()));
        let (draft, left_out) =
            with_drafter(&folder, files, suite, (host, Some(agent)), |drafter| {
                Ok(draft_policy(drafter.engine, &table, &rules)?)
            })?;
        console::err(&report::warnings(&left_out));
        create(&file, &(schema_line(CASE_FILE, 1) + &draft.to_yaml()))?;
        write_missing_schemas(suite)
    })?;
    console::out(&format!(
        "Wrote {}. It records what Claude Code decided, so check that this is right.\n",
        file.display()
    ))
}
