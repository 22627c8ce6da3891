//! The state of the project and HOME at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File, Metadata};
use std::io::{self, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sha2::{Digest, Sha256};

use super::{Change, FileError, Layout, PathSet, RelPath, Root, TreePath, Workspace};

const MAX_ENTRIES: usize = 200_000;
const MAX_BYTES: u64 = 512 << 20;

/// A larger file is known by its hash alone.
const MAX_KEPT: u64 = 16 << 20;

/// What git rewrites when it is only asked a question, or besides the refs that tell the story.
const GIT_BOOKKEEPING: [&str; 6] =
    ["index", "objects", "logs", "COMMIT_EDITMSG", "ORIG_HEAD", "FETCH_HEAD"];

#[derive(Debug, thiserror::Error)]
pub enum SnapshotError {
    #[error(
        "the workspace has grown past 200,000 entries or 512 MiB; name the tool's output under `state`"
    )]
    TooLarge,
    #[error("cannot read `{0}` to see what changed: {1}")]
    Io(TreePath, io::Error),
    #[error("cannot put `{0}` back after the second run")]
    Unrestorable(TreePath),
    #[error(transparent)]
    File(#[from] FileError),
}

/// A file's bytes, or for a large file their length and hash.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Bytes(Arc<[u8]>),
    Large { len: u64, sha256: Arc<[u8; 32]> },
}

impl Content {
    pub fn read(path: &Path, len: u64) -> io::Result<Self> {
        let mut file = File::open(path)?.take(len);
        if len <= MAX_KEPT {
            let mut bytes = Vec::with_capacity(len as usize);
            file.read_to_end(&mut bytes)?;
            return Ok(bytes.into());
        }
        let (mut hash, mut chunk) = (Sha256::new(), vec![0; 1 << 16]);
        loop {
            match file.read(&mut chunk)? {
                0 => return Ok(Self::Large { len, sha256: Arc::new(hash.finalize().into()) }),
                read => hash.update(&chunk[..read]),
            }
        }
    }

    pub fn bytes(&self) -> Option<&[u8]> {
        match self {
            Self::Bytes(bytes) => Some(bytes),
            Self::Large { .. } => None,
        }
    }

    /// The content as text, unless it is binary.
    pub fn text(&self) -> Option<&str> {
        str::from_utf8(self.bytes()?).ok().filter(|text| !text.contains('\0'))
    }

    /// The length and the hash, for content that cannot be shown.
    pub fn fingerprint(&self) -> String {
        let (len, sha256) = match self {
            Self::Bytes(bytes) => (bytes.len() as u64, Sha256::digest(bytes).into()),
            Self::Large { len, sha256 } => (*len, **sha256),
        };
        format!("{len} bytes sha256:{}", sha256.map(|byte| format!("{byte:02x}")).concat())
    }
}

impl From<Vec<u8>> for Content {
    fn from(bytes: Vec<u8>) -> Self {
        Self::Bytes(bytes.into())
    }
}

/// What is at one path.
#[derive(Clone, Debug, PartialEq)]
pub enum Entry {
    File {
        mode: u32,
        content: Content,
    },
    Folder {
        mode: u32,
    },
    Link {
        target: PathBuf,
    },
    /// A file or folder whose mode forbids reading it.
    Locked {
        mode: u32,
    },
    /// A named pipe, a socket or a device.
    Special,
}

impl Entry {
    pub fn content(&self) -> Option<&Content> {
        match self {
            Self::File { content, .. } => Some(content),
            _ => None,
        }
    }

    pub fn mode(&self) -> Option<u32> {
        match self {
            Self::File { mode, .. } | Self::Folder { mode } | Self::Locked { mode } => Some(*mode),
            Self::Link { .. } | Self::Special => None,
        }
    }

    /// The entry with placeholders for the workspace's paths.
    pub fn redacted(&self, layout: &Layout) -> Self {
        match self {
            Self::File { mode, content: Content::Bytes(bytes) } => {
                Self::File { mode: *mode, content: layout.redact(bytes.to_vec()).into() }
            }
            Self::Link { target } => {
                Self::Link { target: layout.redact_text(&target.to_string_lossy()).into() }
            }
            other => other.clone(),
        }
    }

    fn read(place: &Path, metadata: &Metadata) -> io::Result<Self> {
        let mode = metadata.permissions().mode() & 0o777;
        Ok(match metadata.file_type() {
            kind if kind.is_dir() => Self::Folder { mode },
            kind if kind.is_symlink() => Self::Link { target: fs::read_link(place)? },
            kind if kind.is_file() => match Content::read(place, metadata.len()) {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    Self::Locked { mode }
                }
                content => Self::File { mode, content: content? },
            },
            _ => Self::Special,
        })
    }
}

/// Which paths a snapshot looks at.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub home: bool,
    /// The tool's own state, which is left out.
    pub state: &'a PathSet,
    /// Paths that an assertion names, which are seen even inside the state.
    pub named: &'a [TreePath],
}

impl Scope<'_> {
    /// Whether `path` is left out unless it is named.
    pub fn hides(&self, path: &TreePath) -> bool {
        let in_git = path.path.as_path().strip_prefix(".git");
        let is_bookkeeping =
            in_git.is_ok_and(|rest| GIT_BOOKKEEPING.iter().any(|name| rest.starts_with(name)));
        is_bookkeeping || self.state.covers(path)
    }
}

#[derive(Debug, Default)]
pub struct Snapshot {
    entries: BTreeMap<TreePath, Entry>,
    /// Folders that hold something, seen or not. Their coming and going follows from what they hold.
    filled: BTreeSet<TreePath>,
}

impl Snapshot {
    pub fn take(layout: &Layout, scope: Scope<'_>) -> Result<Self, SnapshotError> {
        let mut snapshot = Self::default();
        let roots = [Some(Root::Project), scope.home.then_some(Root::Home)];
        let mut folders: Vec<_> = roots
            .into_iter()
            .flatten()
            .map(|root| TreePath { root, path: RelPath::default() })
            .collect();
        let mut bytes = 0;
        while let Some(folder) = folders.pop() {
            let listed = match list(&layout.locate(&folder)) {
                Err(error)
                    if error.kind() == io::ErrorKind::PermissionDenied
                        && !folder.path.is_root() =>
                {
                    snapshot.entries.entry(folder).and_modify(|entry| {
                        *entry = Entry::Locked { mode: entry.mode().unwrap_or(0) }
                    });
                    continue;
                }
                other => other.map_err(|error| SnapshotError::Io(folder.clone(), error))?,
            };
            if !listed.is_empty() {
                snapshot.filled.insert(folder.clone());
            }
            for (name, metadata) in listed {
                let path = TreePath { root: folder.root, path: folder.path.child(name) };
                if scope.hides(&path)
                    && !scope.named.iter().any(|named| {
                        path.holds(named) || (named.holds(&path) && scope.hides(named))
                    })
                {
                    continue;
                }
                bytes += metadata.len();
                if bytes > MAX_BYTES || snapshot.entries.len() >= MAX_ENTRIES {
                    return Err(SnapshotError::TooLarge);
                }
                let entry = Entry::read(&layout.locate(&path), &metadata)
                    .map_err(|error| SnapshotError::Io(path.clone(), error))?;
                if metadata.is_dir() {
                    folders.push(path.clone());
                }
                snapshot.entries.insert(path, entry);
            }
        }
        Ok(snapshot)
    }

    pub fn get(&self, path: &TreePath) -> Option<&Entry> {
        self.entries.get(path)
    }

    /// What differs in `later`, by path.
    pub fn changes(&self, later: &Self, layout: &Layout) -> Vec<Change> {
        let change = |path: &TreePath| {
            let (before, after) = (self.get(path), later.get(path));
            let implied = match (before, after) {
                (None, Some(_)) => later.filled.contains(path),
                (Some(_), None) => self.filled.contains(path),
                _ => false,
            };
            let redacted = |entry: Option<&Entry>| entry.map(|entry| entry.redacted(layout));
            Change { path: path.clone(), before: redacted(before), after: redacted(after), implied }
        };
        self.differing(later).into_iter().map(change).collect()
    }

    fn differing<'a>(&'a self, other: &'a Self) -> BTreeSet<&'a TreePath> {
        let changed = self
            .entries
            .iter()
            .filter(|(path, entry)| other.get(path) != Some(entry))
            .map(|(path, _)| path);
        changed.chain(other.entries.keys().filter(|path| self.get(path).is_none())).collect()
    }

    /// Puts the workspace, which now looks like `current`, back to this snapshot.
    pub fn restore(&self, current: &Self, workspace: &Workspace) -> Result<(), SnapshotError> {
        let differing = self.differing(current);
        for &path in differing.iter().rev() {
            match (self.get(path), current.get(path)) {
                (_, None)
                | (Some(Entry::Folder { .. }), Some(Entry::Folder { .. }))
                | (Some(Entry::File { .. }), Some(Entry::File { .. })) => {}
                _ => workspace.delete(workspace.layout().root(path.root), &path.path)?,
            }
        }
        for path in differing {
            let Some(entry) = self.get(path) else { continue };
            let (root, place) =
                (workspace.layout().root(path.root), workspace.layout().locate(path));
            let failed = |error| SnapshotError::Io(path.clone(), error);
            match entry {
                Entry::File { content: Content::Bytes(bytes), .. } => {
                    workspace.write(root, &path.path, bytes)?
                }
                Entry::Folder { .. } => fs::create_dir_all(place).map_err(failed)?,
                Entry::Link { target } => symlink(target, place).map_err(failed)?,
                _ => return Err(SnapshotError::Unrestorable(path.clone())),
            }
            if let Some(mode) = entry.mode() {
                workspace.set_mode(root, &path.path, mode)?;
            }
        }
        Ok(())
    }
}

fn list(folder: &Path) -> io::Result<Vec<(std::ffi::OsString, Metadata)>> {
    let described = fs::read_dir(folder)?.take(MAX_ENTRIES + 1).map(|entry| {
        let entry = entry?;
        Ok((entry.file_name(), entry.metadata()?))
    });
    described.collect()
}
