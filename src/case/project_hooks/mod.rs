//! A project's own agent settings and hook scripts, which its cases get as they are today.

mod needs;

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use needs::{Needed, Needs, Source};

use super::ignored::ignored_among;
use crate::agents::{AgentKind, Survey};
use crate::base::diagnostic::{Diagnostic, Span, shortest};
use crate::base::yaml::Text;
use crate::workspace::{Fixture, RelPath};

/// What a case needs of a project in order to run its hooks.
#[derive(Debug, Default)]
pub struct HookFiles {
    pub fixture: Fixture,
    /// Whether a hook asks git about the project.
    pub has_repository: bool,
    /// Those that are left out, since git ignores them.
    pub ignored: Vec<RelPath>,
    /// Those that are left out, since they look like credentials.
    pub private: Vec<RelPath>,
}

impl HookFiles {
    pub fn tracked(project: &Path, survey: &Survey) -> Result<Self, Diagnostic> {
        Self::unless_ignored(Needs::of(project, survey), project)
    }

    /// For a copy that is stored, and the files that this lacks. What a script names may be a secret.
    pub fn named(project: &Path, survey: &Survey) -> Result<(Self, Vec<RelPath>), Diagnostic> {
        let mut needs = Needs::of(project, survey);
        let further = needs.files.extract_if(.., |_, needed| needed.source == Source::Script);
        let further = further.map(|(path, _)| path).collect();
        Ok((Self::unless_ignored(needs, project)?, further))
    }

    fn unless_ignored(needs: Needs, project: &Path) -> Result<Self, Diagnostic> {
        let ignored = ignored_among(needs.files.keys().map(|path| path.under(project)))?;
        Self::less(&ignored, needs, project)
    }

    /// The YAML with which a case starts that has a copy of them.
    pub fn heading(&self) -> &'static str {
        if self.has_repository { "git: true\n" } else { "" }
    }

    fn less(ignored: &HashSet<PathBuf>, needs: Needs, project: &Path) -> Result<Self, Diagnostic> {
        let Needs { files, private, has_repository } = needs;
        let private = private.into_iter().filter(|path| !files.contains_key(path)).collect();
        let mut own = Self { has_repository, private, ..Self::default() };
        for (path, Needed { real, .. }) in files {
            let place = path.under(project);
            if ignored.contains(&place) {
                own.ignored.push(path);
            } else if let Some(real) = real {
                own.fixture.add_link(&path, &real);
            } else {
                let unreadable = |error| Diagnostic::cannot("read", &place, error);
                own.fixture.add(&path, &place).map_err(unreadable)?;
            }
        }
        Ok(own)
    }
}

#[derive(Debug)]
pub struct ProjectHooks {
    project: PathBuf,
    pub files: HookFiles,
    /// Where `hooks_from` names the project.
    pub span: Option<Span>,
}

impl ProjectHooks {
    pub fn read(written: &Text) -> Result<Self, Diagnostic> {
        let project = shortest(&written.span.folder().join(&written.value));
        let mut survey = Survey::of(&project, None);
        // Settings count even if no hook can be read from them, since that may be their bug.
        let settings = AgentKind::all().flat_map(|agent| agent.about().config_places);
        survey.files.extend(settings.map(ToString::to_string));
        let files = HookFiles::tracked(&project, &survey)?;
        if files.fixture.files().next().is_none() {
            if let Some(first) = files.ignored.first() {
                let message = format!("git ignores {first}, and no other settings are left");
                return Err(Diagnostic::at(&written.span, message)
                    .help("move the hooks to settings that git tracks"));
            }
            let message = format!("{} has no agent's settings", project.display());
            return Err(Diagnostic::at(&written.span, message)
                .help("name the folder that holds `.claude`, from this file"));
        }
        Ok(Self { project, files, span: Some(written.span.clone()) })
    }

    /// For a run of which nothing is stored, so that the files that git ignores count too.
    pub fn all_of(project: &Path, survey: &Survey) -> Result<Self, Diagnostic> {
        let files = HookFiles::less(&HashSet::new(), Needs::of(project, survey), project)?;
        Ok(Self { project: project.to_owned(), files, span: None })
    }

    pub fn originals(&self) -> impl Iterator<Item = PathBuf> {
        self.files.fixture.files().map(|path| path.under(&self.project))
    }
}
