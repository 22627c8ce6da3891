//! A stand-in for the MCP servers whose tools a script calls. It does nothing, whatever it is asked.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Response, Script};

const ROUTE: &str = "/mcp/";

/// The server and the tool in a name such as `mcp__db__query`.
pub fn mcp_parts(name: &str) -> Option<(&str, &str)> {
    name.strip_prefix("mcp__")?.split_once("__")
}

impl Script {
    /// Each server, as an entry of `mcpServers` that leads to the stand-in behind `url`.
    pub fn stand_in_servers(&self, url: &str) -> Value {
        let entry =
            |(server, _)| (server, json!({"type": "http", "url": format!("{url}{ROUTE}{server}")}));
        self.mcp_tools().into_iter().map(entry).collect()
    }

    /// `None` unless `path` is a stand-in's.
    pub fn answer_as_server(&self, path: &str, request: &Value) -> Option<Response> {
        let server = path.strip_prefix(ROUTE)?;
        let result = match request["method"].as_str()? {
            "initialize" => json!({
                "protocolVersion": request["params"]["protocolVersion"], "capabilities": {"tools": {}},
                "serverInfo": {"name": "gateproof-stand-in", "version": "1"},
            }),
            "tools/list" => {
                let own = self.mcp_tools().into_iter().filter(|(of, _)| *of == server);
                json!({"tools": Value::from_iter(own.map(|(_, name)| json!({"name": name, "inputSchema": {"type": "object"}})))})
            }
            "tools/call" => json!({"content": [{"type": "text", "text": "A stand-in answered."}]}),
            _ => json!({}),
        };
        Some(Response::Json(json!({"jsonrpc": "2.0", "id": request["id"], "result": result})))
    }

    pub fn mcp_tools(&self) -> BTreeSet<(&str, &str)> {
        let turns = self.turns.iter().flat_map(|turn| turn.subagent.iter().chain([turn]));
        turns.filter_map(|turn| mcp_parts(&turn.call.as_ref()?.tool)).collect()
    }
}
