//! MCP servers, in `.mcp.json` and in the manifest.

use std::path::Path;

use super::{Linter, Rule};
use crate::agents::claude_code::plugin::Plugin;
use crate::base::yaml;
use crate::base::yaml::Node;

const REMOTE_TYPES: [&str; 4] = ["http", "sse", "ws", "streamable-http"];

impl Linter<'_> {
    pub(super) fn mcp_of_plugin(&mut self, plugin: &Plugin) {
        for path in plugin.mcp_files() {
            self.mcp_file(&path);
        }
        for inline in plugin.manifest.values("mcpServers") {
            self.mcp_servers(inline);
        }
    }

    pub(super) fn mcp_file(&mut self, path: &Path) {
        if !path.is_file() {
            return;
        }
        match yaml::read_source(path).and_then(|source| yaml::parse_json(&source)) {
            Ok(node) => self.mcp_servers(node.get("mcpServers").unwrap_or(&node)),
            Err(problem) => self.add(Rule::McpSyntax, problem, None),
        }
    }

    fn mcp_servers(&mut self, servers: &Node) {
        let servers = servers.entries().unwrap_or_default().iter();
        for (name, server) in servers.filter(|(_, server)| server.entries().is_some()) {
            if let Some((fault, help)) = fault_of(server) {
                let message = format!("the server `{}` {fault}, so it is dropped", name.value);
                self.report(Rule::McpServer, &name.span, message, help);
            }
        }
    }
}

fn fault_of(server: &Node) -> Option<(&'static str, &'static str)> {
    let has = |key: &str| server.get(key).and_then(Node::string).is_some();
    let is_text = |node: &Node| node.string().is_some();
    let is_list = |node: &Node| node.items().is_some_and(|items| items.iter().all(is_text));
    let is_map =
        |node: &Node| node.entries().is_some_and(|all| all.iter().all(|(_, one)| is_text(one)));
    match server.get("type").map(|kind| kind.text().unwrap_or_default()) {
        Some(kind) if REMOTE_TYPES.contains(&kind) => {
            (!has("url")).then_some(("has no `url`", "add its address"))
        }
        None if has("url") && !has("command") => {
            Some(("has a `url` and no `type`", "add \"type\": \"http\""))
        }
        None | Some("stdio") if !has("command") => {
            Some(("has no `command`", "add the program to start"))
        }
        None | Some("stdio") if !server.get("args").is_none_or(is_list) => {
            Some(("has `args` that are not a list of strings", "write [\"one\", \"two\"]"))
        }
        None | Some("stdio") => (!server.get("env").is_none_or(is_map))
            .then_some(("has an `env` value that is not a string", "put it in quotes")),
        Some(_) => Some(("has an unknown `type`", "write `stdio`, `http`, `sse` or `ws`")),
    }
}
