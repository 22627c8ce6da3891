//! A project's own agent settings and hook scripts, which its cases get as they are today.

mod needs;

use std::path::PathBuf;

use needs::Needs;

use super::ignored::ignored_among;
use crate::base::diagnostic::{Diagnostic, Span, shortest};
use crate::base::yaml::Text;
use crate::workspace::{Fixture, RelPath};

#[derive(Debug)]
pub struct ProjectHooks {
    project: PathBuf,
    pub files: Fixture,
    /// Those that are left out, since git ignores them.
    pub ignored: Vec<RelPath>,
    /// Where the project is named, if its hooks expect a git repository.
    pub git: Option<Span>,
}

impl ProjectHooks {
    pub fn originals(&self) -> impl Iterator<Item = PathBuf> {
        self.files.files().map(|path| path.under(&self.project))
    }
}

/// The files of the project that `written` names, less those that git ignores.
pub fn read(written: &Text) -> Result<ProjectHooks, Diagnostic> {
    let project = shortest(&written.span.folder().join(&written.value));
    let refuse = |why: String| {
        Diagnostic::at(&written.span, why)
            .help("name the folder that holds `.claude`, from this file")
    };
    let (needs, mut files) = (Needs::of(&project), Fixture::default());
    let left_out = ignored_among(needs.files.iter().map(|path| path.under(&project)))?;
    let (ignored, kept): (Vec<_>, Vec<_>) =
        needs.files.into_iter().partition(|path| left_out.contains(&path.under(&project)));
    for path in kept {
        files
            .add(&path, &path.under(&project))
            .map_err(|error| refuse(format!("cannot read {path}: {error}")))?;
    }
    if files.files().next().is_none() {
        return Err(refuse(format!("{} has no agent's settings", project.display())));
    }
    Ok(ProjectHooks {
        project,
        files,
        ignored,
        git: needs.has_repository.then(|| written.span.clone()),
    })
}
