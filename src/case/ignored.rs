//! Asks git which of the user's files it ignores. Those may hold secrets, and CI does not have them.

use std::collections::{BTreeMap, HashSet};
use std::ffi::OsStr;
use std::fmt::Display;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::diagnostic::Diagnostic;

/// Whether git ignores the file `path`, or the one that it links to.
pub fn is_ignored(path: &Path) -> Result<bool, Diagnostic> {
    Ok(!ignored_among([path.to_owned()])?.is_empty())
}

/// The same for many files, with one question for each folder.
pub fn ignored_among(
    paths: impl IntoIterator<Item = PathBuf>,
) -> Result<HashSet<PathBuf>, Diagnostic> {
    let mut by_folder = BTreeMap::<_, Vec<_>>::new();
    for path in paths.into_iter().filter(|path| path.is_file()) {
        for place in std::path::absolute(&path).into_iter().chain(path.canonicalize()) {
            if let Some((folder, name)) = place.parent().zip(place.file_name()) {
                by_folder
                    .entry(folder.to_owned())
                    .or_default()
                    .push((name.to_owned(), path.clone()));
            }
        }
    }
    let mut all = HashSet::new();
    for (folder, files) in by_folder {
        let ignored = ignored_in(&folder, files.iter().map(|(name, _)| name))?;
        let own = files.into_iter().filter(|(name, _)| ignored.contains(&folder.join(name)));
        all.extend(own.map(|(_, path)| path));
    }
    Ok(all)
}

/// The files at or below `names` that git ignores. Only git knows all the places of its rules.
pub fn ignored_in(
    folder: &Path,
    names: impl IntoIterator<Item: AsRef<OsStr>>,
) -> Result<Vec<PathBuf>, Diagnostic> {
    // Git starts where a link leads, which may be in no repository.
    let real = folder.canonicalize().unwrap_or_default();
    let mut above = real.ancestors();
    if !above.any(|above| above.join(".git/HEAD").is_file() || above.join(".git").is_file()) {
        return Ok(Vec::new());
    }
    let mut git = Command::new("git");
    // A stranger's repository may name a program to run as its monitor.
    git.args(["-c", "core.fsmonitor=false", "-c", "safe.directory=*", "--literal-pathspecs"]);
    git.args(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"]).args(names);
    let failed = |why: &dyn Display| Diagnostic::cannot("ask git what it ignores in", folder, why);
    let output = git.current_dir(folder).output().map_err(|error| failed(&error))?;
    if !output.status.success() {
        return Err(failed(&String::from_utf8_lossy(&output.stderr).trim()));
    }
    let names = output.stdout.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| folder.join(OsStr::from_bytes(name))).collect())
}
