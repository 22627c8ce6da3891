//! What is at one path of a workspace.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;

use rustix::fs::{FileType, Stat};
use sha2::{Digest, Sha256};

use super::Layout;
use super::open_folder::OpenFolder;

/// A larger file is known by its hash alone.
const MAX_KEPT: u64 = 16 << 20;

/// A file's bytes, or for a large file their length and hash.
#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Bytes(Arc<[u8]>),
    Large { len: u64, sha256: Arc<[u8; 32]> },
}

impl Content {
    pub fn read(file: File, len: u64) -> io::Result<Self> {
        let mut file = file.take(len);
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
pub enum TreeEntry {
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

impl TreeEntry {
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
            Self::File { mode, content: Content::Bytes(bytes) } if layout.is_named_in(bytes) => {
                Self::File { mode: *mode, content: layout.redact(bytes.to_vec()).into() }
            }
            Self::Link { target } => {
                Self::Link { target: layout.redact_text(&target.to_string_lossy()).into() }
            }
            other => other.clone(),
        }
    }

    pub(super) fn read(folder: &OpenFolder, name: &OsStr, status: &Stat) -> io::Result<Self> {
        let mode = mode_of(status);
        Ok(match FileType::from_raw_mode(status.st_mode) {
            FileType::Directory => Self::Folder { mode },
            FileType::Symlink => Self::Link { target: folder.link_target(name)? },
            FileType::RegularFile => match folder.file(name) {
                Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {
                    Self::Locked { mode }
                }
                file => Self::File { mode, content: Content::read(file?, status.st_size as u64)? },
            },
            _ => Self::Special,
        })
    }
}

/// A folder's set-group-id bit is left out, since it is inherited from the machine's temp folder.
pub(super) fn mode_of(status: &Stat) -> u32 {
    let is_folder = FileType::from_raw_mode(status.st_mode).is_dir();
    // It has 16 bits on a Mac.
    (status.st_mode & if is_folder { 0o5777 } else { 0o7777 }) as _
}
