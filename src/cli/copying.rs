//! Chooses the user's files that `init` and `new` copy into a case.
//!
//! A file that git ignores may hold secrets, and at its place in a case the rule would not match it.

use std::collections::HashSet;
use std::fmt::Display;
use std::path::{Path, PathBuf};

use super::{Failure, console};
use crate::agents::Survey;
use crate::base::diagnostic::Diagnostic;
use crate::case::ignored::{ignored_in, is_ignored};
use crate::case::spec::CASE_FILE;
use crate::case::{HookFiles, Suite};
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
    let (mut fixture, paths) = gather(sources)?;
    for (source, path) in sources.iter().zip(&paths) {
        if source.is_dir() {
            leave_out_ignored(&mut fixture, path, source)?;
        }
        if is_ignored(source)? || !fixture.has(path) {
            let problem = Diagnostic::new(format!(
                "git ignores {}, so it is not copied into a case",
                source.display()
            ));
            return Err(problem
                .help("if it holds no secret, name a copy of it that git does not ignore")
                .into());
        }
    }
    Ok((fixture, paths))
}

/// A case is a project of its own, so it needs a copy of the project's hooks unless its suite supplies them.
pub fn hook_files(project: &Path, survey: &Survey, suite: &Suite) -> Result<HookFiles, Failure> {
    if let Some(supplied) = &suite.project_hooks {
        note_what_is_left_out(&supplied.files);
        return Ok(HookFiles::default());
    }
    let (copies, further) = HookFiles::named(project, survey)?;
    note_what_is_left_out(&copies);
    if let Some(copied) = first_and_more(&Vec::from_iter(copies.fixture.files())) {
        console::note(&format!(
            "the case tests its own copy of {copied}; `hooks_from` in gateproof.yaml tests the original"
        ));
    }
    if let Some(further) = first_and_more(&further) {
        console::note(&format!("the copy is made without {further}, which the hooks may need"));
    }
    Ok(copies)
}

pub fn note_what_is_left_out(tested: &HookFiles) {
    for path in &tested.ignored {
        note_left_out(&path.to_string());
    }
    for path in &tested.private {
        console::note(&format!("{path} may hold credentials, so the hooks are tested without it"));
    }
}

/// Takes out what git ignores of `folder`, which `fixture` has at `path`, and the links to that.
pub fn leave_out_ignored(
    fixture: &mut Fixture,
    path: &RelPath,
    folder: &Path,
) -> Result<(), Failure> {
    let real = folder.canonicalize().map_err(|error| Failure::cannot("copy", folder, error))?;
    let place_of =
        |file: &RelPath| Some(real.join(file.as_path().strip_prefix(path.as_path()).ok()?));
    // A repository inside it has rules of its own.
    let inner = walkdir::WalkDir::new(&real)
        .min_depth(2)
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_name() == ".git");
    let mut ignored = HashSet::new();
    for top in
        inner.filter_map(|entry| Some(entry.path().parent()?.to_owned())).chain([real.clone()])
    {
        ignored.extend(ignored_in(&top, ["."])?);
    }
    let is_ignored = |place: &Path| place.ancestors().any(|above| ignored.contains(above));
    let is_left_out = |file: &&RelPath| {
        place_of(file).is_some_and(|place| {
            is_ignored(&place) || place.canonicalize().is_ok_and(|target| is_ignored(&target))
        })
    };
    let files = Vec::from_iter(fixture.files().filter(is_left_out).cloned());
    if let Some(left_out) = first_and_more(&files) {
        note_left_out(&left_out);
    }
    for file in &files {
        fixture.remove(file);
    }
    Ok(())
}

fn first_and_more(files: &[impl Display]) -> Option<String> {
    Some(match files.split_first()? {
        (first, []) => first.to_string(),
        (first, more) => format!("{first} and {} more", more.len()),
    })
}

fn note_left_out(what: &str) {
    console::note(&format!("git ignores {what}, which the case is made without"));
}
