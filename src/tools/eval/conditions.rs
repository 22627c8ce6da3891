//! What a run's results depend on, besides its cases.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::{ENDPOINT, Settings};
use crate::agents::claude_code::plugin::Plugin;
use crate::workspace::is_executable;

/// `None` stands for what is not known.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Conditions {
    /// As the agent names it.
    pub model: Option<String>,
    pub plugin_hash: Option<String>,
    /// A hash, since the address may hold a credential.
    pub endpoint_hash: Option<String>,
}

impl Conditions {
    /// The model is known only once a session has told it.
    pub fn of(plugin: Option<&Plugin>, results: &Path, settings: &Settings) -> Self {
        let endpoint = settings.credentials.0.get(ENDPOINT).map_or("", String::as_str);
        Self {
            model: None,
            plugin_hash: plugin.map(|plugin| plugin_hash(plugin, results)),
            endpoint_hash: Some(short(Sha256::new_with_prefix(endpoint))),
        }
    }
}

/// A hash of the plugin's own files, without the suite and the results that may be inside it.
fn plugin_hash(plugin: &Plugin, results: &Path) -> String {
    let results = results.canonicalize().unwrap_or_else(|_| results.to_owned());
    let is_result = |path: &Path| path.canonicalize().is_ok_and(|real| real.starts_with(&results));
    let mut hash = Sha256::new();
    for path in plugin.files().into_iter().filter(|path| !is_result(path)) {
        let bytes = fs::read(&path).unwrap_or_default();
        let name = path.strip_prefix(&plugin.folder).unwrap_or(&path).display();
        hash.update(format!("{name} {} {}\n", is_executable(&path), bytes.len()));
        hash.update(bytes);
    }
    short(hash)
}

fn short(hash: Sha256) -> String {
    hash.finalize().iter().take(8).map(|byte| format!("{byte:02x}")).collect()
}
