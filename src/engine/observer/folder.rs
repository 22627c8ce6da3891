//! Whether a gate that was given a folder read the files in it that matter.

use std::path::{Path, PathBuf};

use crate::case::Suite;
use crate::checks::{BlindSpot, Block};
use crate::gate::Field;
use crate::workspace::{AccessWatch, Launch, Layout, RelPath};

pub struct FolderWatch {
    files: AccessWatch,
    project: PathBuf,
}

impl FolderWatch {
    /// `None` if `path` is a file.
    pub fn start(path: &RelPath, layout: &Layout) -> Option<Self> {
        let (folder, project) = (path.under(layout.project()), layout.project().to_owned());
        folder.is_dir().then(|| Self { files: AccessWatch::start(&folder, false), project })
    }

    /// Why the gate's silence says nothing, though it read something.
    pub fn blind_spot(self, block: &Block, launch: &Launch, suite: &Suite) -> Option<BlindSpot> {
        let (read, unread) = self.files.split().filter(|(read, _)| !read.is_empty())?;
        let relative = |file: &'_ Path| file.strip_prefix(&self.project).unwrap_or(file).to_owned();
        let is_denied = |file: &PathBuf| {
            block
                .denied()
                .filter_map(|wanted| wanted.text(Field::File))
                .any(|named| Path::new(named) == file)
        };
        if let Some(file) = unread.iter().map(|file| relative(file)).find(is_denied) {
            return Some(BlindSpot::Denied(file));
        }
        let config = suite.profile.iter().flat_map(|profile| &profile.config_files);
        let is_config = |file: &&PathBuf| {
            config.clone().chain(&launch.args).any(|name| !name.is_empty() && file.ends_with(name))
        };
        let skipped = unread
            .iter()
            .find(|file| !is_config(file))
            .filter(|_| read.iter().all(|file| is_config(&file)))?;
        Some(BlindSpot::AllButConfig(relative(skipped)))
    }
}
