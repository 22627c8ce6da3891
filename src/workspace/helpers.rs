//! A PATH on which the use of helper programs is seen, or one of them is missing.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::{fs, io};

use super::process::hold_spawns;
use super::{Layout, shell_word};

/// Every Linux and every Mac has these, so a hook may count on them.
const STANDARD: &str = "[ awk base64 basename bash cat chmod cksum cmp comm cp cut date dd df diff dirname du echo egrep env \
    expr false fgrep find fold grep head hostname id kill ln logger ls mkdir mkfifo mktemp mv nice nl nohup od paste printenv printf \
    ps pwd readlink realpath rm rmdir sed seq sh sleep sort split stat tail tee test touch tr true tty uname uniq wc whoami xargs";
const LOG: &str = "helpers-used";

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Helpers {
    #[default]
    AsTheyAre,
    Traced,
    Without(String),
}

impl Helpers {
    /// The PATH, which would otherwise be `folders`.
    pub(super) fn search_path(&self, layout: &Layout, folders: &[PathBuf]) -> OsString {
        let own = layout.seed().join("helpers");
        let all = match self {
            Self::AsTheyAre => folders.to_vec(),
            Self::Traced => [&[own], folders].concat(),
            Self::Without(_) => vec![own],
        };
        Vec::from_iter(all.into_iter().map(PathBuf::into_os_string)).join(":".as_ref())
    }

    pub(super) fn install(&self, layout: &Layout, folders: &[PathBuf]) -> io::Result<()> {
        if *self == Self::AsTheyAre {
            return Ok(());
        }
        let (own, tracer) = (layout.seed().join("helpers"), layout.seed().join("tracer"));
        fs::create_dir(&own)?;
        if *self == Self::Traced {
            let _no_spawns = hold_spawns();
            fs::write(&tracer, tracer_script(layout, folders))?;
            fs::set_permissions(&tracer, fs::Permissions::from_mode(0o755))?;
        }
        // Of two with one name, the earlier folder's is kept.
        let entries = folders.iter().rev().flat_map(fs::read_dir).flatten().flatten();
        let standard = BTreeSet::from_iter(STANDARD.split_whitespace());
        for (name, program) in
            BTreeMap::from_iter(entries.map(|entry| (entry.file_name(), entry.path())))
        {
            match self {
                Self::Without(hidden) if name != **hidden => symlink(program, own.join(name))?,
                Self::Traced if !standard.contains(&*name.to_string_lossy()) => {
                    symlink(&tracer, own.join(name))?
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// The helper programs that have been run in the workspace, if they are traced.
    pub fn used(&self, layout: &Layout) -> BTreeSet<String> {
        let log = (*self == Self::Traced).then(|| fs::read_to_string(layout.seed().join(LOG)).ok());
        log.flatten().unwrap_or_default().lines().map(str::to_owned).collect()
    }
}

fn tracer_script(layout: &Layout, folders: &[PathBuf]) -> String {
    let word = |path: &PathBuf| shell_word(&path.to_string_lossy());
    let (log, folders) =
        (word(&layout.seed().join(LOG)), Vec::from_iter(folders.iter().map(word)).join(" "));
    format!(
        "#!/bin/sh\necho \"${{0##*/}}\" >> {log}\nfor gateproof_folder in {folders}; do\n  \
         [ -x \"$gateproof_folder/${{0##*/}}\" ] && exec \"$gateproof_folder/${{0##*/}}\" \"$@\"\ndone\nexit 127\n"
    )
}
