//! Reads a Claude Code plugin the way Claude Code does, and says what it would drop.

mod components;
mod condition;

mod frontmatter;
mod handler;
mod hooks;
mod manifest;
mod matcher;
mod mcp;
mod permissions;

mod schema;
mod settings;
mod subcommands;
mod workflows;

use std::path::Path;

pub use components::{Component, ComponentKind, SKILL_FILE};
pub use condition::{Condition, RuledCall, wildcard_matches};
use derive_more::Deref;
pub use frontmatter::Frontmatter;
pub use handler::{Handler, OPTION};
pub use hooks::Hooks;
pub use manifest::Manifest;
pub use matcher::{Dead, Matcher};
pub use mcp::mcp_servers_in;
pub use permissions::PermissionRule;
pub use settings::Settings;

use crate::agents::hooks::{Defect, Loss, Package};

/// A plugin as Claude Code reads it. A broken one still loads: its defects explain why a hook did
/// not fire.
#[derive(Debug, Deref)]
pub struct Plugin {
    #[deref]
    pub package: Package,
    pub manifest: Manifest,
    /// The hooks as written, whether or not a defect keeps them from running.
    pub hooks: Hooks,
}

impl Plugin {
    /// Reads the plugin in `folder`, which messages name as it is given here.
    pub fn read(folder: &Path) -> std::io::Result<Self> {
        Ok(Self::of(&Package::new(folder, Manifest::read(folder).name())?))
    }

    pub fn of(package: &Package) -> Self {
        let manifest = Manifest::read(&package.folder);
        let hooks = Hooks::of_plugin(&package.folder, &manifest);
        Self { package: package.clone(), manifest, hooks }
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
