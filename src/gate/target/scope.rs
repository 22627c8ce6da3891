//! Accounts for findings that are not in the path which the case is about.

use std::fs;
use std::path::{Path, PathBuf};

use crate::gate::{Field, Finding};
use crate::workspace::{Access, AccessWatch, Layout, RelPath};

/// Where a finding's file lies, seen from the case's path.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Whereabouts {
    Within,
    Elsewhere,
    Nowhere,
}

pub fn whereabouts(finding: &Finding, path: &RelPath, layout: &Layout) -> Whereabouts {
    let Some(file) = finding.text(Field::File) else { return Whereabouts::Within };
    let is_relative = RelPath::parse(file).is_ok() && !file.starts_with("~/");
    if is_relative && !path.is_root() && Path::new(file) == path.as_path() {
        return Whereabouts::Within;
    }
    let place = match file.strip_prefix("~/") {
        Some(in_home) => layout.home().join(in_home),
        None => layout.project().join(file),
    };
    // A gate may print the target of a link, or take a detour through `..`.
    let real = |place: &Path| fs::canonicalize(place).ok();
    let is_beneath = || {
        real(&place)
            .zip(real(&path.under(layout.project())))
            .is_some_and(|(file, own)| file.starts_with(own))
    };
    if place.symlink_metadata().is_err() {
        Whereabouts::Nowhere
    } else if path.is_root()
        || (is_relative && Path::new(file).starts_with(path.as_path()))
        || is_beneath()
    {
        Whereabouts::Within
    } else {
        Whereabouts::Elsewhere
    }
}

/// A watch on the files for which the path could be taken, as `a.txt` for `docs/a.txt`.
pub struct Namesakes(Vec<(PathBuf, AccessWatch)>);

impl Namesakes {
    pub fn watch(path: &RelPath, layout: &Layout) -> Self {
        let parts: Vec<_> = path.as_path().iter().collect();
        let tails = (1..parts.len()).map(|from| parts[from..].iter().collect::<PathBuf>());
        let files = tails.map(|tail| (layout.project().join(&tail), tail));
        let own = files.filter(|(place, _)| {
            place.is_file() && fs::canonicalize(place).is_ok_and(|real| real == *place)
        });
        Self(own.map(|(place, tail)| (tail, AccessWatch::start(&place, false))).collect())
    }

    /// Those that the gate did not read, so that no finding can be about them.
    pub fn unread(self) -> Vec<PathBuf> {
        let accesses = self.0.into_iter().map(|(tail, watch)| (tail, watch.finish()));
        accesses.filter(|(_, access)| *access == Access::Unread).map(|(tail, _)| tail).collect()
    }
}

/// Whether a finding in no file, or in one that was not read, is most likely one of `path`.
pub fn is_mislaid(
    finding: &Finding,
    whereabouts: Whereabouts,
    path: &RelPath,
    unread: &[PathBuf],
    layout: &Layout,
) -> bool {
    let file = Path::new(finding.text(Field::File).unwrap_or_default());
    let own = path.as_path();
    match whereabouts {
        Whereabouts::Within => false,
        Whereabouts::Elsewhere => unread.iter().any(|namesake| namesake == file),
        Whereabouts::Nowhere => {
            let is_respelt = file
                .to_string_lossy()
                .replace('\\', "/")
                .eq_ignore_ascii_case(&own.to_string_lossy());
            is_respelt
                || own.ends_with(file)
                || file.ends_with(own)
                || (file.is_relative() && path.under(layout.project()).join(file).exists())
        }
    }
}
