//! A real program on a workspace's PATH.

use std::fs::File;
use std::io;
use std::io::Read;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use super::fixture::write_file;
use super::{Host, shell_word};

/// So much of a script is enough to see what it starts.
const SCRIPT_START: u64 = 8 << 10;

#[derive(Clone, Debug, PartialEq)]
pub struct Tool {
    pub path: PathBuf,
    /// A script finds its own files, and Python its packages, from the path by which it is started.
    needs_own_path: bool,
}

impl Tool {
    pub fn at(path: PathBuf) -> Self {
        Self { needs_own_path: is_python(&path) || script_start(&path).is_some(), path }
    }

    pub(super) fn install(&self, place: &Path) -> io::Result<()> {
        if !self.needs_own_path {
            return symlink(&self.path, place);
        }
        let launcher =
            format!("#!/bin/sh\nexec {} \"$@\"\n", shell_word(&self.path.to_string_lossy()));
        write_file(launcher.as_bytes(), place, 0o755)
    }

    /// The interpreter that a script takes from the PATH: through `env`, or as pnpm's launchers do.
    pub fn interpreter(&self) -> Option<String> {
        let named = regex::regex!(r#"\A#! ?\S*/env (?:-S )?(\w[\w.-]*)\s|(?m)^\s*exec (node) +""#);
        Some(named.captures_iter(&script_start(&self.path)?).last()?.extract::<1>().1[0].to_owned())
    }

    /// Where `pip install --user` has put the packages that it may need. Python looks for that in HOME.
    pub fn python_user_base(&self, host: &Host) -> Option<PathBuf> {
        let first_line = || Some(script_start(&self.path)?.lines().next()?.to_owned());
        if !is_python(&self.path) && !first_line()?.contains("python") {
            return None;
        }
        if let Some(base) = host.var("PYTHONUSERBASE") {
            return Some(base.into());
        }
        let home = Path::new(host.var("HOME")?);
        let on_a_mac = self
            .path
            .ancestors()
            .find(|folder| folder.parent() == Some(&home.join("Library/Python")));
        Some(on_a_mac.map_or_else(|| home.join(".local"), Path::to_owned))
            .filter(|base| base.join("lib").is_dir())
    }
}

fn is_python(program: &Path) -> bool {
    let name = program.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with("python") || name.starts_with("pypy")
}

/// The first lines of `program`, if it is a script.
pub(super) fn script_start(program: &Path) -> Option<String> {
    let mut start = Vec::new();
    File::open(program).ok()?.take(SCRIPT_START).read_to_end(&mut start).ok()?;
    start.starts_with(b"#!").then(|| String::from_utf8_lossy(&start).into_owned())
}
