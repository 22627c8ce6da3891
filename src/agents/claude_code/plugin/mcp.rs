//! A plugin's MCP servers, and the names that their tools get.

use std::path::PathBuf;

use super::Plugin;
use crate::base::yaml;
use crate::base::yaml::Node;

/// The servers of a file such as `.mcp.json`, as they are spelt in the names of their tools.
pub fn mcp_servers_in(file: &Node) -> impl Iterator<Item = String> {
    let servers = file.get("mcpServers").unwrap_or(file).entries().unwrap_or_default();
    servers.iter().map(|(name, _)| as_in_a_tools_name(name))
}

fn as_in_a_tools_name(name: &str) -> String {
    name.replace(|c: char| !c.is_ascii_alphanumeric() && c != '-', "_")
}

impl Plugin {
    /// The files in which it may have servers.
    pub fn mcp_files(&self) -> impl Iterator<Item = PathBuf> {
        let named = self.manifest.paths("mcpServers", &self.folder).into_iter();
        let named = named.filter(|path| path.extension().is_some_and(|ending| ending == "json"));
        [self.folder.join(".mcp.json")].into_iter().chain(named)
    }

    /// Each of its servers: by its own name, and as Claude Code calls it.
    pub fn mcp_servers(&self) -> Vec<(String, String)> {
        let files = self.mcp_files().flat_map(|path| yaml::parse_json(&yaml::read_source(&path)?));
        let all = files.chain(self.manifest.values("mcpServers").iter().cloned());
        let own = all.flat_map(|file| Vec::from_iter(mcp_servers_in(&file)));
        let plugin = as_in_a_tools_name(&self.name);
        own.map(|server| (server.clone(), format!("plugin_{plugin}_{server}"))).collect()
    }
}
