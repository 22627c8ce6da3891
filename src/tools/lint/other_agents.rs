//! What an agent other than Claude Code would drop or ignore.

use std::path::Path;

use super::{Config, Finding, Linter, Rule, in_order};
use crate::agents::claude_code::plugin::{Manifest, Plugin};
use crate::agents::hooks::{Dialect, Files};
use crate::base::diagnostic::Diagnostic;

/// Lints the agent's own hook files in `folder`, and the plugin or the marketplace that it is.
pub fn lint_as(
    dialect: &dyn Dialect,
    folder: &Path,
    config: &Config,
) -> Result<Vec<Finding>, Diagnostic> {
    let own = Plugin::read(folder).map_err(|error| Diagnostic::cannot("read", folder, error))?;
    let mut plugins =
        Linter { root: folder, config, findings: Vec::new(), cleared_names: Vec::new() }
            .marketplace(folder)
            .unwrap_or_default();
    let signs = [Manifest::PATH, "hooks/hooks.json"];
    if signs.iter().chain(dialect.about().own_manifests).any(|name| folder.join(name).exists()) {
        plugins.push(own);
    }
    let project = Files { project: Some(folder), home: None, plugin: None };
    let of_plugins =
        plugins.iter().map(|plugin| Files { project: None, home: None, plugin: Some(plugin) });
    let mut linter =
        Linter { root: folder, config, findings: Vec::new(), cleared_names: Vec::new() };
    let mut has_hooks = false;
    for files in of_plugins.chain([project]) {
        let registry = dialect.load(&files);
        has_hooks |= !registry.hooks.is_empty()
            || !registry.defects.is_empty()
            || !registry.unread.is_empty();
        linter.defects(&registry.defects);
        // Claude Code's files are no loss to an agent that has hooks of its own there.
        for (file, why) in registry.foreign.iter().filter(|_| registry.hooks.is_empty()) {
            has_hooks = true;
            linter.report_file(Rule::HooksPlace, file, why.message, why.help);
        }
    }
    if !has_hooks && plugins.is_empty() {
        let (agent, places) = (
            dialect.about().title,
            dialect.about().config_places.iter().filter(|place| !place.starts_with('~')),
        );
        let help = format!(
            "name a plugin, or a project with {}",
            Vec::from_iter(places.copied()).join(" or ")
        );
        return Err(
            Diagnostic::new(format!("{} has no hooks for {agent}", folder.display())).help(help)
        );
    }
    Ok(in_order(linter.findings))
}
