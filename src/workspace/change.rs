//! One path that differs between two snapshots.

use derive_more::Display;

use super::{TreeEntry, TreePath};
use crate::base::yaml::{apply, words};

#[apply(words)]
#[derive(Display)]
#[schemars(rename = "Verb")]
#[display(rename_all = "lowercase")]
pub enum ChangeKind {
    Created,
    Modified,
    Removed,
}

/// What was and what is at a path, with placeholders for the workspace's own paths.
#[derive(Clone, Debug, PartialEq)]
pub struct Change {
    pub path: TreePath,
    pub before: Option<TreeEntry>,
    pub after: Option<TreeEntry>,
    /// A folder that came or went with its contents, which a case need not list.
    pub implied: bool,
}

impl Change {
    pub fn kind(&self) -> ChangeKind {
        match (&self.before, &self.after) {
            (None, _) => ChangeKind::Created,
            (_, None) => ChangeKind::Removed,
            _ => ChangeKind::Modified,
        }
    }

    /// Whether a file or folder stayed and got other permissions.
    pub fn changes_mode(&self) -> bool {
        matches!((&self.before, &self.after), (Some(before), Some(after)) if before.mode() != after.mode())
    }

    pub fn changes_only_mode(&self) -> bool {
        match (&self.before, &self.after) {
            (
                Some(TreeEntry::File { content: before, .. }),
                Some(TreeEntry::File { content: after, .. }),
            ) => before == after,
            (Some(TreeEntry::Folder { .. }), Some(TreeEntry::Folder { .. })) => true,
            _ => false,
        }
    }
}
