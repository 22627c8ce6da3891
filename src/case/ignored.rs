//! Asks git which of the user's files it ignores. Those may hold secrets, and CI does not have them.

use std::ffi::OsStr;
use std::fmt::Display;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::base::diagnostic::Diagnostic;

/// Whether git ignores the file `path`, or the one that it links to.
pub fn is_ignored(path: &Path) -> Result<bool, Diagnostic> {
    for place in std::path::absolute(path)
        .into_iter()
        .chain(path.canonicalize())
        .filter(|place| place.is_file())
    {
        if let Some((folder, name)) = place.parent().zip(place.file_name())
            && !ignored_in(folder, name)?.is_empty()
        {
            return Ok(true);
        }
    }
    Ok(false)
}

/// The files at or below `name` that git ignores. Only git knows all the places of its rules.
pub fn ignored_in(folder: &Path, name: &OsStr) -> Result<Vec<PathBuf>, Diagnostic> {
    let mut above = folder.ancestors();
    if !above.any(|above| above.join(".git/HEAD").is_file() || above.join(".git").is_file()) {
        return Ok(Vec::new());
    }
    let mut git = Command::new("git");
    // A stranger's repository may name a program to run as its monitor.
    git.args(["-c", "core.fsmonitor=false", "-c", "safe.directory=*", "--literal-pathspecs"]);
    git.args(["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--"]).arg(name);
    let failed = |why: &dyn Display| Diagnostic::cannot("ask git what it ignores in", folder, why);
    let output = git.current_dir(folder).output().map_err(|error| failed(&error))?;
    if !output.status.success() {
        return Err(failed(&String::from_utf8_lossy(&output.stderr).trim()));
    }
    let names = output.stdout.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| folder.join(OsStr::from_bytes(name))).collect())
}
