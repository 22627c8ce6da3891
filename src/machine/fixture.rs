//! A case's own files: listed when the case is compiled, copied when it runs.

use std::fs::{self, File, OpenOptions, Permissions};
use std::io::{self};
use std::os::unix::fs::{OpenOptionsExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use super::RelPath;
use super::process::hold_spawns;

const MAX_ENTRIES: usize = 100_000;
const MAX_BYTES: u64 = 256 << 20;

/// Why a case's directory cannot be used as its project.
#[derive(Debug, thiserror::Error)]
pub enum FixtureError {
    #[error(
        "the case's files pass the limit of 100,000 entries or 256 MiB; generate large inputs in an `sh` step"
    )]
    TooLarge,
    #[error(
        "the link `{0}` leaves the case's directory; copy the file in, or make the link in an `sh` step"
    )]
    Escapes(RelPath),
    #[error("`{0}` is not a file, a folder or a link; make it in an `sh` step")]
    Special(RelPath),
    #[error("cannot copy `{0}`: {1}")]
    Io(RelPath, io::Error),
}

#[derive(Clone, Debug)]
enum Item {
    Folder { mode: u32 },
    File { mode: u32 },
    Link { target: PathBuf },
}

/// The entries of a case's directory, each folder before what it holds.
#[derive(Clone, Debug, Default)]
pub struct Fixture {
    root: PathBuf,
    items: Vec<(RelPath, Item)>,
}

impl Fixture {
    /// Lists `root`, less the files in `left_out`.
    pub fn scan(root: &Path, left_out: &[RelPath]) -> Result<Self, FixtureError> {
        let mut fixture = Self { root: root.to_owned(), items: Vec::new() };
        let mut folders = vec![RelPath::default()];
        let mut bytes = 0;
        while let Some(folder) = folders.pop() {
            let unreadable = |error| FixtureError::Io(folder.clone(), error);
            for entry in fs::read_dir(folder.under(root)).map_err(unreadable)? {
                let entry = entry.map_err(unreadable)?;
                let path = folder.child(entry.file_name());
                if left_out.contains(&path) {
                    continue;
                }
                let metadata = entry.metadata().map_err(unreadable)?;
                let mode = metadata.permissions().mode() & 0o777;
                let item = match metadata.file_type() {
                    kind if kind.is_file() => {
                        bytes += metadata.len();
                        Item::File { mode }
                    }
                    kind if kind.is_dir() => {
                        folders.push(path.clone());
                        Item::Folder { mode }
                    }
                    kind if kind.is_symlink() => Item::Link { target: link_inside(root, &path)? },
                    _ => return Err(FixtureError::Special(path)),
                };
                fixture.items.push((path, item));
                if fixture.items.len() > MAX_ENTRIES || bytes > MAX_BYTES {
                    return Err(FixtureError::TooLarge);
                }
            }
        }
        fixture.items.sort_by(|(a, _), (b, _)| a.cmp(b));
        fixture.items.shrink_to_fit();
        Ok(fixture)
    }

    /// Whether `path` is there, directly or behind a link.
    pub fn has(&self, path: &RelPath) -> bool {
        let listed = self.items.binary_search_by(|(listed, _)| listed.cmp(path)).is_ok();
        let behind_link = |(link, item): &(RelPath, Item)| {
            matches!(item, Item::Link { .. }) && path.as_path().starts_with(link.as_path())
        };
        path.is_root() || listed || self.items.iter().any(behind_link)
    }

    /// The text of one of its files, unless that is binary or a link.
    pub fn text(&self, path: &RelPath) -> Option<String> {
        let at = self
            .items
            .binary_search_by(|(listed, _)| listed.cmp(path))
            .ok()
            .filter(|&at| matches!(self.items[at].1, Item::File { .. }))?;
        fs::read_to_string(self.items[at].0.under(&self.root))
            .ok()
            .filter(|text| !text.contains('\0'))
    }

    pub fn copy_to(&self, project: &Path) -> Result<(), FixtureError> {
        for (path, item) in &self.items {
            let copy = path.under(project);
            match item {
                Item::Folder { .. } => fs::create_dir(copy),
                Item::File { mode } => copy_file(&path.under(&self.root), &copy, *mode),
                Item::Link { target } => symlink(target, copy),
            }
            .map_err(|error| FixtureError::Io(path.clone(), error))?;
        }
        // Last, and inside out: a read-only folder takes no more files.
        for (path, item) in self.items.iter().rev() {
            if let Item::Folder { mode } = item {
                fs::set_permissions(path.under(project), Permissions::from_mode(*mode))
                    .map_err(|error| FixtureError::Io(path.clone(), error))?;
            }
        }
        Ok(())
    }
}

fn copy_file(from: &Path, to: &Path, mode: u32) -> io::Result<()> {
    let _no_spawns = (mode & 0o111 != 0).then(hold_spawns);
    let mut copy = OpenOptions::new().write(true).create_new(true).mode(mode).open(to)?;
    io::copy(&mut File::open(from)?, &mut copy)?;
    // The umask may have taken bits from the mode.
    copy.set_permissions(Permissions::from_mode(mode))
}

/// The target of a link, if following it stays inside `root`. A gate could otherwise write
/// through it to the user's own files.
fn link_inside(root: &Path, link: &RelPath) -> Result<PathBuf, FixtureError> {
    let unreadable = |error| FixtureError::Io(link.clone(), error);
    let target = fs::read_link(link.under(root)).map_err(unreadable)?;
    let spelt_inside = RelPath::parse(
        &Path::new(".").join(link.split().0.as_path()).join(&target).to_string_lossy(),
    )
    .is_ok();
    let real_root = root.canonicalize().map_err(unreadable)?;
    let leads_outside =
        link.under(root).canonicalize().is_ok_and(|real| !real.starts_with(real_root));
    if spelt_inside && !leads_outside {
        Ok(target)
    } else {
        Err(FixtureError::Escapes(link.clone()))
    }
}
