//! The files that the globs of `native` name.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use globset::GlobBuilder;

use crate::base::diagnostic::{Diagnostics, Span, relative, shortest};
use crate::base::yaml::{Decode, Node, Text};
use crate::case::user_files;

pub struct TestFiles {
    pub span: Span,
    /// Real paths.
    pub paths: BTreeSet<PathBuf>,
    /// The real folder in which each glob starts.
    pub folders: Vec<PathBuf>,
    /// The folder that holds all of those. Rows are named from it.
    pub root: PathBuf,
    /// The working directory, from which messages name the files.
    cwd: PathBuf,
}

impl TestFiles {
    pub fn find(written: &Node, problems: &mut Diagnostics) -> Option<Self> {
        let globs = match written.items() {
            Some(_) => Vec::<Text>::decode(written, problems)?,
            None => vec![Text::decode(written, problems)?],
        };
        let (mut paths, mut folders) = (BTreeSet::new(), Vec::new());
        for glob in &globs {
            let left_out = glob.strip_prefix('!');
            let (folder, matching) = matches(left_out.unwrap_or(glob), glob, problems)?;
            if left_out.is_some() {
                paths.retain(|path| !matching.contains(path));
            } else {
                paths.extend(matching);
                folders.push(folder);
            }
        }
        let root = user_files::common_folder(folders.iter().map(PathBuf::as_path))
            .unwrap_or(Path::new("/"))
            .to_owned();
        let cwd = Path::new(".").canonicalize().unwrap_or_default();
        Some(Self { span: written.span.clone(), paths, folders, root, cwd })
    }

    /// The name of a test's row: its file, and its own name in that.
    pub fn name_of(&self, file: &Path, test: Option<&str>) -> String {
        let own = file.strip_prefix(&self.root).ok().or(file.file_name().map(Path::new));
        let own = own.unwrap_or(file).display();
        test.map_or(own.to_string(), |test| format!("{own}/{test}"))
    }

    pub fn shown(&self, file: &Path) -> PathBuf {
        relative(file, &self.cwd)
    }
}

/// The folder in which `pattern` starts, and the files that it matches. A folder stands for all that it holds.
fn matches(
    pattern: &str,
    written: &Text,
    problems: &mut Diagnostics,
) -> Option<(PathBuf, BTreeSet<PathBuf>)> {
    let start = written.span.folder();
    let is_plain = |path: &&Path| {
        !path.to_string_lossy().contains(['*', '?', '[', '{']) || start.join(path).exists()
    };
    let plain = Path::new(pattern).ancestors().find(is_plain).unwrap_or(Path::new(""));
    let rest = Path::new(pattern).strip_prefix(plain).ok()?.to_string_lossy();
    let rest = if rest.is_empty() { "**" } else { &rest };
    let glob = GlobBuilder::new(rest).literal_separator(true).build();
    let refuse = |error: globset::Error| {
        problems.error(
            written,
            format!("this is no glob: {}", error.kind()),
            "write one such as \"../../tests/*.js\"",
        );
    };
    let glob = glob.map_err(refuse).ok()?.compile_matcher();

    let place = Path::new(".").join(start).join(plain);
    let depth = if rest.contains("**") { usize::MAX } else { rest.split('/').count() };
    let found =
        place.canonicalize().ok().map(|real| match real.parent().filter(|_| real.is_file()) {
            Some(folder) => (folder.to_owned(), BTreeSet::from([real.clone()])),
            None => {
                let is_match =
                    |path: &PathBuf| path.strip_prefix(&real).is_ok_and(|own| glob.is_match(own));
                (real.clone(), user_files::files_below(&real, depth).filter(is_match).collect())
            }
        });
    let found = found.filter(|(_, files)| !files.is_empty());
    if found.is_none() {
        let message = format!("no file in {} matches", shortest(&place).display());
        problems.error(
            written,
            message,
            "the glob starts at this file; `*` stays within a folder, and `**/` goes below it",
        );
    }
    found
}
