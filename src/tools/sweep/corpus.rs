//! Finds the files to sweep.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use globset::{Glob, GlobSet};
use ignore::WalkBuilder;

use crate::base::diagnostic::{Diagnostic, code_list, tidy};
use crate::workspace::RelPath;

#[derive(Clone, Debug)]
pub struct File {
    /// What reports call it.
    pub name: String,
    /// Where it is put in the project.
    pub path: RelPath,
    pub place: PathBuf,
    pub size: u64,
}

pub struct Corpus<'a> {
    pub roots: &'a [PathBuf],
    /// With none, every file is taken.
    pub globs: &'a [String],
}

impl Corpus<'_> {
    /// In the order of their names, each once. A file that is named as a root is always taken.
    pub fn files(&self) -> Result<Vec<File>, Diagnostic> {
        let globs = self.glob_set()?;
        let (mut files, mut seen) = (Vec::new(), HashSet::new());
        for root in self.roots {
            let unreadable = |error: &dyn Display| Diagnostic::cannot("sweep", root, error);
            let real = root.canonicalize().map_err(|error| unreadable(&error))?;
            // Ignore files of the user's own would make a sweep differ between machines.
            let mut walk = WalkBuilder::new(root);
            walk.require_git(false).git_global(false).ignore(false).sort_by_file_path(Path::cmp);
            for entry in walk.build() {
                let entry = entry.map_err(|error| unreadable(&error))?;
                let below = entry.path().strip_prefix(root).unwrap_or(entry.path());
                let is_named = entry.depth() == 0;
                let is_wanted = is_named
                    || (!entry.path_is_symlink()
                        && (self.globs.is_empty() || globs.is_match(below)));
                if is_wanted && entry.path().is_file() && seen.insert(real.join(below)) {
                    files.push(self.file(
                        entry.path(),
                        if is_named { entry.file_name().as_ref() } else { below },
                    )?);
                }
            }
        }
        if files.is_empty() {
            let wanted = if self.globs.is_empty() {
                "is there".to_owned()
            } else {
                format!("matches {}", code_list(self.globs))
            };
            return Err(Diagnostic::new(format!("no file to sweep {wanted}"))
                .help("choose files with --glob; hidden ones, links and those in a .gitignore are left out"));
        }
        Ok(files)
    }

    fn glob_set(&self) -> Result<GlobSet, Diagnostic> {
        let globs =
            self.globs.iter().map(|glob| Glob::new(glob.strip_prefix("./").unwrap_or(glob)));
        let set = globs.collect::<Result<Vec<_>, _>>().and_then(GlobSet::new);
        set.map_err(|error| Diagnostic::new(format!("invalid --glob: {error}")))
    }

    fn file(&self, place: &Path, below: &Path) -> Result<File, Diagnostic> {
        let refusal = |why: &dyn Display| {
            Diagnostic::cannot("sweep", place, why).help("leave it out with --glob or a .gitignore")
        };
        let path = RelPath::parse(&format!("./{}", below.to_string_lossy()))
            .map_err(|why| refusal(&why))?;
        let name = if self.roots.len() == 1 {
            path.to_string()
        } else {
            tidy(place).display().to_string()
        };
        let size = place.metadata().map_err(|error| refusal(&error))?.len();
        Ok(File { name, path, place: place.to_owned(), size })
    }
}

/// How a command names the file, so that no tool takes it for a flag.
pub(super) fn as_argument(path: &RelPath) -> String {
    let path = path.to_string();
    if path.starts_with(|first: char| first.is_alphanumeric() || first == '_') {
        path
    } else {
        format!("./{path}")
    }
}
