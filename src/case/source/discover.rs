//! Finds case directories, and the suite that each belongs to.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};

use super::walk;
use crate::base::diagnostic::{Diagnostic, parent_of, tidy};
use crate::case::spec::{CASE_FILE, SUITE_FILE};
use crate::checks::Doubt;

#[derive(Clone, Debug)]
pub struct Folder {
    /// As the command line reached it.
    pub shown: PathBuf,
    /// Absolute, for telling whether two are the same.
    pub real: PathBuf,
}

#[derive(Debug)]
pub struct Found {
    pub folder: PathBuf,
    pub name: String,
    pub suite: Folder,
    /// The rows of its table that were named, if the whole was not.
    pub rows: Vec<String>,
    /// Why it is no case, though it looks as if it was meant for one.
    pub stray: Option<Doubt>,
}

pub fn cases(paths: &[PathBuf], cwd: &Path) -> Result<Vec<Found>, Diagnostic> {
    let (mut found, mut seen) = (Vec::<Found>::new(), HashMap::<PathBuf, usize>::new());
    let mut has_suite_file = HashMap::new();
    for given in paths {
        let (start, row) = split_at_row(given).map_or_else(
            || start_of(given).map(|start| (start, None)),
            |(table, row)| Ok((table, Some(row))),
        )?;
        let real_start =
            absolute(&start, cwd).map_err(|error| Diagnostic::cannot("read", given, error))?;
        for (below, stray) in
            walk::cases(&start).map_err(|error| Diagnostic::cannot("read", &start, error))?
        {
            let real: PathBuf = real_start.join(&below).components().collect();
            if let Some(earlier) = seen.get(&real).map(|at| &mut found[*at].rows) {
                match row.clone() {
                    Some(row) if !earlier.is_empty() => earlier.push(row),
                    _ => earlier.clear(),
                }
                continue;
            }
            seen.insert(real.clone(), found.len());
            let mut is_suite = |folder: &&Path| {
                *has_suite_file
                    .entry(folder.to_path_buf())
                    .or_insert_with(|| folder.join(SUITE_FILE).exists())
            };
            // A case's own gateproof.yaml is a fixture, unless there is no other.
            let declared = real.ancestors().skip(1).chain([real.as_path()]).find(&mut is_suite);
            let assumed = if below.as_os_str().is_empty() {
                real.parent().unwrap_or(&real)
            } else {
                &real_start
            };
            let suite = declared.unwrap_or(assumed);
            let name = real.strip_prefix(suite).ok().filter(|name| !name.as_os_str().is_empty());
            let name = name.unwrap_or(Path::new(real.file_name().unwrap_or_default()));
            let folder = tidy(&start.join(&below));
            let shown = tidy(
                &(suite.components().count()..real.components().count())
                    .fold(folder.clone(), |path, _| parent_of(&path)),
            );
            found.push(Found {
                stray,
                rows: row.iter().cloned().collect(),
                folder,
                name: name.to_string_lossy().into_owned(),
                suite: Folder { shown, real: suite.to_owned() },
            });
        }
    }
    Ok(found)
}

/// A case file or a suite file stands for its folder.
fn start_of(given: &Path) -> Result<PathBuf, Diagnostic> {
    match given.metadata().map_err(|error| Diagnostic::cannot("read", given, error))? {
        metadata if metadata.is_dir() => Ok(given.to_owned()),
        _ if given.ends_with(CASE_FILE) || given.ends_with(SUITE_FILE) => Ok(parent_of(given)),
        _ => Err(Diagnostic::new(format!("{} is not a case or a suite", given.display()))
            .help("name a directory, or its expect.yaml")),
    }
}

/// Links are left alone where possible, so a linked case belongs to the suite that links it.
fn absolute(path: &Path, cwd: &Path) -> std::io::Result<PathBuf> {
    let path = cwd.join(path);
    if path.components().any(|part| part == Component::ParentDir) {
        path.canonicalize()
    } else {
        Ok(path.components().collect())
    }
}

/// `DIRECTORY/ROW`, where the row's name is any text. A case's own files and inner cases are no rows.
fn split_at_row(given: &Path) -> Option<(PathBuf, String)> {
    let text = given.to_str().filter(|_| !given.join(CASE_FILE).exists())?;
    let mut splits = text.match_indices('/').map(|(at, _)| (&text[..at], &text[at + 1..]));
    let (table, row) = splits
        .rfind(|(folder, _)| {
            !folder.is_empty()
                && !folder.ends_with(['/', '.'])
                && Path::new(folder).join(CASE_FILE).is_file()
        })
        .or_else(|| {
            Path::new(CASE_FILE).is_file().then(|| (".", text.strip_prefix("./").unwrap_or(text)))
        })?;
    let is_elsewhere = given.is_dir()
        || (given.is_file() && (given.ends_with(CASE_FILE) || given.ends_with(SUITE_FILE)));
    (!is_elsewhere).then(|| (table.into(), row.to_owned()))
}
