//! A change that a case makes to one file.

use std::path::Path;

use super::{FileError, RelPath, Workspace};

/// Its texts may hold placeholders such as `<WORKSPACE>`.
#[derive(Clone, Debug)]
pub struct Edit {
    pub path: RelPath,
    pub kind: EditKind,
}

#[derive(Clone, Debug)]
pub enum EditKind {
    Content(String),
    Append(String),
    Replace { old: String, new: String },
}

impl Edit {
    /// The bytes that the file in `root` would have afterwards.
    pub fn result(&self, workspace: &Workspace, root: &Path) -> Result<Vec<u8>, FileError> {
        let expand = |text: &str| workspace.layout().expand(text).into_bytes();
        match &self.kind {
            EditKind::Content(text) => Ok(expand(text)),
            EditKind::Append(text) => {
                Ok([workspace.read(root, &self.path)?, expand(text)].concat())
            }
            EditKind::Replace { old, new } => {
                let (bytes, old) = (workspace.read(root, &self.path)?, expand(old));
                match memchr::memmem::find_iter(&bytes, &old).collect::<Vec<_>>()[..] {
                    [at] => Ok([&bytes[..at], &expand(new), &bytes[at + old.len()..]].concat()),
                    ref others => Err(FileError::Replace(self.path.clone(), others.len())),
                }
            }
        }
    }

    pub fn apply(&self, workspace: &Workspace, root: &Path) -> Result<(), FileError> {
        workspace.write(root, &self.path, &self.result(workspace, root)?)
    }
}
