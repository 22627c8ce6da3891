//! What is at one path of a workspace.

use std::fs::{File, Metadata};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use sha2::{Digest, Sha256};

use super::Layout;

/// A larger file is known by its hash alone.
const MAX_KEPT: u64 = 16 << 20;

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

    pub(super) fn read(place: &Path, metadata: &Metadata) -> io::Result<Self> {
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
