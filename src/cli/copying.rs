//! Chooses the user's files that `init` and `new` copy into a case.
//!
//! A file that git ignores may hold secrets, and at its place in a case the rule would not match it.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use ignore::WalkBuilder;

use super::{Failure, console};
use crate::agents::Survey;
use crate::base::diagnostic::Diagnostic;
use crate::case::spec::CASE_FILE;
use crate::report;
use crate::workspace::{Fixture, RelPath};

/// A project of files and folders, and where in it each is. A relative path is kept; of one that
/// is absolute or leads upwards, only the last name.
pub fn gather(sources: &[PathBuf]) -> Result<(Fixture, Vec<RelPath>), Failure> {
    let (mut fixture, mut paths) = (Fixture::default(), Vec::new());
    for source in sources {
        let failed = |error: &dyn Display| Failure::cannot("copy", source, error);
        let own = |path: &Path| RelPath::parse(path.to_str()?).ok().filter(|path| !path.is_root());
        let path = own(source)
            .or_else(|| own(source.file_name()?.as_ref()))
            .ok_or_else(|| failed(&"it has no name of its own"))?;
        if fixture.has(&path) || path.as_path() == CASE_FILE {
            return Err(failed(&format!("the case would have two files called {path}")));
        }
        fixture.add(&path, source).map_err(|error| failed(&error))?;
        paths.push(path);
    }
    Ok((fixture, paths))
}

/// The same for a case that will be stored. It is an error to name a file that git ignores.
pub fn gather_tracked(sources: &[PathBuf]) -> Result<(Fixture, Vec<RelPath>), Failure> {
    if let Some(source) = sources.iter().find(|source| is_ignored(source)) {
        let problem = Diagnostic::new(format!(
            "git ignores {}, so it is not copied into a case",
            source.display()
        ));
        return Err(problem
            .help("if it holds no secret, name a copy of it that git does not ignore")
            .into());
    }
    let (mut fixture, paths) = gather(sources)?;
    for (source, path) in sources.iter().zip(&paths).filter(|(source, _)| source.is_dir()) {
        leave_out_ignored(&mut fixture, path, source);
    }
    Ok((fixture, paths))
}

/// A case is a project of its own, so it needs the project's hooks among its files.
pub fn hook_files(project: &Path, survey: &Survey) -> Result<Fixture, Failure> {
    let mut fixture = Fixture::default();
    for path in survey.files.iter().filter_map(|name| RelPath::parse(name).ok()) {
        if is_ignored(&path.under(project)) {
            note_left_out(&path.to_string());
            continue;
        }
        fixture
            .add(&path, &path.under(project))
            .map_err(|error| Failure::new(format!("cannot copy {path}: {error}")))?;
        console::err(&format!(
            "note: the case tests its own copy of {}\n",
            report::line(&path.to_string())
        ));
    }
    Ok(fixture)
}

/// Takes out what git ignores of `folder`, which `fixture` has at `path`.
pub fn leave_out_ignored(fixture: &mut Fixture, path: &RelPath, folder: &Path) {
    let Ok(real) = folder.canonicalize() else { return };
    let kept = not_ignored(&real, &real);
    let is_left_out = |file: &&RelPath| {
        file.as_path()
            .strip_prefix(path.as_path())
            .is_ok_and(|below| !kept.contains(&real.join(below)))
    };
    let files = Vec::from_iter(fixture.files().filter(is_left_out).cloned());
    if let Some(first) = files.first() {
        let more =
            if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
        note_left_out(&format!("{first}{more}"));
    }
    for file in &files {
        fixture.remove(file);
    }
}

fn note_left_out(what: &str) {
    console::err(&format!(
        "note: git ignores {}, which the case is made without\n",
        report::line(what)
    ));
}

/// Whether git ignores `path`, or the file that it links to.
fn is_ignored(path: &Path) -> bool {
    let own = std::path::absolute(path)
        .ok()
        .and_then(|path| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)));
    own.into_iter().chain(path.canonicalize()).filter(|place| place.exists()).any(|place| {
        // A rule for a folder covers all that is in it, so the walk starts at the top.
        let mut above = place.ancestors().skip(1);
        let top =
            above.clone().find(|folder| folder.join(".git").exists()).or_else(|| above.next());
        top.is_some_and(|top| !not_ignored(top, &place).contains(&place))
    })
}

/// What git does not ignore of the way from `top` down to `place`, and of all that is in that.
fn not_ignored(top: &Path, place: &Path) -> HashSet<PathBuf> {
    let place = place.to_owned();
    let mut walk = WalkBuilder::new(top);
    walk.hidden(false)
        .ignore(false)
        .require_git(top.ancestors().any(|folder| folder.join(".git").exists()));
    walk.filter_entry(move |entry| {
        place.starts_with(entry.path()) || entry.path().starts_with(&place)
    });
    walk.build().flatten().map(ignore::DirEntry::into_path).collect()
}
