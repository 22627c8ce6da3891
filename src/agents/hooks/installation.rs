//! What a suite has installed in an agent.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::base::yaml::Node;
use crate::workspace::{Env, PluginCopy};

#[derive(Clone, Debug, Default)]
pub struct Installation {
    pub plugin: Option<Package>,
    /// The target's own hooks, by event. They are registered where there is no plugin.
    pub events: Option<Node>,
    /// Variables for the hooks, besides the agent's own.
    pub env: Env,
    /// The session's id, if the profile fixes one.
    pub session_id: Option<String>,
    /// Whether a hook that does not block must say nothing.
    pub must_be_silent: bool,
}

/// A plugin's folder, whichever agent reads it.
#[derive(Clone, Debug)]
pub struct Package {
    /// The folder, absolute.
    pub root: PathBuf,
    /// The folder as the user named it.
    pub folder: PathBuf,
    pub name: String,
    /// Which of its folders are tests of it, and so are left out of its copy.
    pub is_test: fn(&Path) -> bool,
    copy: Arc<OnceLock<PluginCopy>>,
    installed_copy: Arc<OnceLock<PluginCopy>>,
}

impl Package {
    /// Without a `name` it has that of its folder.
    pub fn new(folder: &Path, name: Option<&str>) -> std::io::Result<Self> {
        let root = folder.canonicalize()?;
        std::fs::read_dir(&root)?;
        let of_folder = || root.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let name = name.map_or_else(of_folder, str::to_owned);
        Ok(Self {
            root,
            folder: folder.to_owned(),
            name,
            is_test: |_| false,
            copy: Arc::default(),
            installed_copy: Arc::default(),
        })
    }

    /// The same plugin, whose copy lies in `NAME/VERSION/` of a marketplace's cache.
    #[must_use]
    pub fn as_installed(&self, version: &str) -> Self {
        let place = ["cache", "marketplace", &self.name, version]
            .map(|part| part.replace('/', "-").replace("..", "-"));
        self.installed_copy.get_or_init(|| {
            PluginCopy::scan_as_installed(&self.root, self.is_test, &PathBuf::from_iter(place))
        });
        Self { copy: Arc::clone(&self.installed_copy), ..self.clone() }
    }

    /// What runs in its place: a copy without the plugin's own cases.
    pub fn copy(&self) -> &PluginCopy {
        self.copy.get_or_init(|| PluginCopy::scan(&self.root, self.is_test))
    }
}
