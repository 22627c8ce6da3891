//! Reads a Claude Code plugin the way Claude Code does, and says what it would drop.

mod components;
mod condition;

mod frontmatter;
mod handler;
mod hooks;
mod manifest;
mod matcher;

mod schema;
mod settings;
mod subcommands;
mod workflows;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use components::{Component, ComponentKind, SKILL_FILE};
pub use condition::{Condition, ToolUse, wildcard_matches};
pub use frontmatter::Frontmatter;
pub use handler::{Action, Handler, OPTION};
pub use hooks::Hooks;
pub use manifest::{COMPONENTS, Manifest};
pub use matcher::{Dead, Matcher};
pub use settings::Settings;

pub use crate::hooks::{Defect, DefectKind, Loss};
use crate::workspace::PluginCopy;

/// A plugin folder. A broken one still loads: its defects explain why a hook did not fire.
#[derive(Debug)]
pub struct Plugin {
    /// The folder, absolute.
    pub root: PathBuf,
    /// The folder as the user named it.
    pub folder: PathBuf,
    pub name: String,
    pub manifest: Manifest,
    /// The hooks as written, whether or not a defect keeps them from running.
    pub hooks: Hooks,
    /// Which of its folders are tests of it, and so are left out of its copy.
    pub is_test: fn(&Path) -> bool,
    copy: OnceLock<PluginCopy>,
}

impl Plugin {
    /// What runs in its place: a copy without the plugin's own cases.
    pub fn copy(&self) -> &PluginCopy {
        self.copy.get_or_init(|| PluginCopy::scan(&self.root, self.is_test))
    }

    /// Reads the plugin in `folder`, which messages name as it is given here.
    pub fn read(folder: &Path) -> std::io::Result<Self> {
        let root = folder.canonicalize()?;
        std::fs::read_dir(&root)?;
        let manifest = Manifest::read(folder);
        let folder_name = || root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = manifest.name().map_or_else(folder_name, str::to_owned);
        let hooks = Hooks::of_plugin(folder, &manifest);
        Ok(Self {
            root,
            folder: folder.to_owned(),
            name,
            manifest,
            hooks,
            is_test: |_| false,
            copy: OnceLock::new(),
        })
    }

    pub fn defects(&self) -> impl Iterator<Item = &Defect> {
        self.manifest.defects.iter().chain(&self.hooks.defects)
    }

    /// The handlers that Claude Code registers.
    pub fn handlers(&self) -> &[Handler] {
        let is_dropped = self.defects().any(|defect| defect.loss == Loss::Everything);
        if is_dropped { &[] } else { &self.hooks.handlers }
    }
}
