//! Finds the target's own program, and puts it on the workspace's PATH.

use std::path::{Path, PathBuf};

use super::load;
use crate::base::diagnostic::{Diagnostic, Diagnostics, Span};
use crate::gate::requirements::Requirements;
use crate::gate::spec::profile as spec;
use crate::workspace::{Env, Launch, is_executable};

/// Where a project keeps the programs that it installs for itself.
const PROJECT_PROGRAMS: [&str; 4] = ["node_modules/.bin", ".venv/bin", "venv/bin", "env/bin"];

/// The program `name` of the nearest project at or above one of `folders`.
pub fn installed_above(name: &Path, folders: &[PathBuf]) -> Option<PathBuf> {
    let projects = folders.iter().flat_map(|folder| folder.ancestors());
    let mut places =
        projects.flat_map(|project| PROJECT_PROGRAMS.map(|own| project.join(own).join(name)));
    places.find(|place| name.components().count() == 1 && is_executable(place))
}

pub struct Program {
    pub name: String,
    wanted: PathBuf,
    /// What the caller's shell would start, which may be a version manager's shim.
    pub found: Option<PathBuf>,
    pub path: Option<PathBuf>,

    /// Where `bin` is written, unless a flag replaces it.
    span: Option<Span>,
    pub is_required: bool,
}

impl Program {
    pub fn find(
        spec: &spec::Profile,
        flag: Option<&Path>,
        required: &mut Requirements<'_>,
        problems: &mut Diagnostics,
    ) -> Self {
        let written = spec.bin.as_ref().filter(|_| flag.is_none());
        let named = flag.or(spec.bin.as_ref().map(|bin| Path::new(&bin.value)));
        let name = spec.name.as_ref().map(|name| name.value.clone());
        let name = name
            .or_else(|| Some(named?.file_name()?.to_string_lossy().into_owned()))
            .unwrap_or_else(|| "target".to_owned());
        if let Some(bad) = spec
            .name
            .as_ref()
            .filter(|name| matches!(name.as_str(), "" | "." | "..") || name.contains(['/', '\0']))
        {
            problems.error(
                bad,
                "a profile's name is also a program's name",
                "write one without `/`",
            );
        }
        let wanted = named.map_or_else(|| PathBuf::from(&name), Path::to_owned);
        let folder = written.map_or(Path::new(""), |bin| bin.span.folder());
        let beside =
            || named.and_then(|_| required.host.program(&Path::new(".").join(&wanted), folder));
        // `--bin mylint` in the folder that holds it can only mean that file.
        let path = if flag.is_some() {
            beside().or_else(|| required.host.program(&wanted, folder))
        } else {
            required
                .host
                .program(&wanted, folder)
                .or_else(beside)
                .or_else(|| installed_above(&wanted, &required.folders))
        };
        let found = path.filter(|_| named.is_some() || spec.name.is_some());
        Self {
            name,
            wanted,
            path: found.clone().map(|found| required.behind_shims(found)),
            found,
            span: written.map(|bin| bin.span.clone()),
            is_required: named.is_some(),
        }
    }

    pub fn spelling(&self) -> String {
        self.path.as_ref().unwrap_or(&self.wanted).to_string_lossy().into_owned()
    }

    /// `launch`, with the program that the caller's shell finds and the variables that are `chosen`.
    pub fn as_typed(&self, launch: &Launch, chosen: &Env) -> Launch {
        let typed = |word: &str| match &self.found {
            Some(found) => word.replace(&self.spelling(), &found.to_string_lossy()),
            None => word.to_owned(),
        };
        let args = launch.args.iter().map(|arg| typed(arg));
        Launch {
            env: chosen.clone(),
            ..Launch::new(launch.owner, typed(&launch.program.to_string_lossy()), args)
        }
    }

    pub fn provide(&self, is_used: bool, profile: &Span, required: &mut Requirements<'_>) {
        if let Some(path) = &self.path {
            return required.link(&self.name, path.clone());
        }
        if is_used || self.is_required {
            let place = if self.wanted.components().count() > 1 {
                "or is not executable"
            } else {
                "on your PATH"
            };
            let message = format!("the target `{}` was not found {place}", self.wanted.display());
            let span = self
                .span
                .as_ref()
                .or((!self.is_required && !load::is_builtin(profile)).then_some(profile));
            let diagnostic = Diagnostic::maybe_at(span, message);
            required.missing.push(
                diagnostic.help(
                    "build or install it, or name it with --bin or with `bin:` in the profile",
                ),
            );
        }
    }
}
