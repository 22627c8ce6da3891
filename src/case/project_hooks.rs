//! A project's own agent settings and hook scripts, which its cases get as they are today.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::ignored::is_ignored;
use crate::agents::{AgentKind, Survey};
use crate::base::diagnostic::{Diagnostic, shortest};
use crate::base::yaml::Text;
use crate::workspace::{Fixture, RelPath};

#[derive(Debug)]
pub struct ProjectHooks {
    project: PathBuf,
    pub files: Fixture,
    /// Those that are left out, since git ignores them.
    pub ignored: Vec<RelPath>,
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
    let (mut files, mut ignored) = (Fixture::default(), Vec::new());
    for path in paths_in(&project) {
        let place = path.under(&project);
        if is_ignored(&place)? {
            ignored.push(path);
        } else {
            files
                .add(&path, &place)
                .map_err(|error| refuse(format!("cannot read {path}: {error}")))?;
        }
    }
    if files.files().next().is_none() {
        return Err(refuse(format!("{} has no agent's settings", project.display())));
    }
    Ok(ProjectHooks { project, files, ignored })
}

/// Settings count even if no hook can be read from them, since that may be their bug.
fn paths_in(project: &Path) -> BTreeSet<RelPath> {
    let places = AgentKind::all().flat_map(|agent| agent.about().config_places);
    let names = places.map(ToString::to_string).chain(Survey::of(project, None).files);
    names
        .flat_map(|name| RelPath::parse(&name))
        .filter(|path| path.under(project).is_file())
        .collect()
}
