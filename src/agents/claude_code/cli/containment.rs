//! Keeps a replay's calls from having any effect outside the workspace.

use std::path::Path;

use serde_json::json;

use crate::agents::AgentError;
use crate::agents::hooks::ToolRequest;
use crate::agents::replay::{Play, is_in_workspace, mcp_parts};
use crate::workspace::{FileError, Layout};

/// A Bash call with this in it is ours, and is the only kind that really runs.
pub const OUR_CALL: &str = "gateproof-own-call";

/// Refuses a call that a case wrote, unless all that it can do stays in the workspace.
pub fn admit(call: &ToolRequest, cwd: &Path, layout: &Layout) -> Result<(), AgentError> {
    let is_inside =
        |key: &str| call.input[key].as_str().is_none_or(|path| is_in_workspace(path, cwd, layout));
    let why = match call.tool.as_str() {
        _ if call.input.to_string().contains(OUR_CALL) => {
            format!("its call has `{OUR_CALL}` in it")
        }
        "Bash" | "Skill" | "TaskCreate" | "TaskUpdate" | "TodoWrite" => return Ok(()),
        tool if mcp_parts(tool).is_some() => return Ok(()),
        "Agent" if call.input["isolation"].is_null() => return Ok(()),
        "Write" | "Edit" | "Read" | "Grep" | "Glob" => {
            let is_pattern_inside = call.tool != "Glob" || is_inside("pattern");
            if is_inside("file_path") && is_inside("path") && is_pattern_inside {
                return Ok(());
            }
            "the call would reach outside the workspace".to_owned()
        }
        tool => format!("a {tool} call could have effects that cannot be contained"),
    };
    Err(AgentError::Unreplayable(why))
}

/// Puts a `bash` in the workspace that runs nothing but our own calls, and says where.
pub fn install_inert_shell(play: &Play<'_>) -> Result<String, FileError> {
    let (path, exit) = (play.own_folder().join("bash"), u8::from(play.script.commands_fail));
    let script = format!(
        "#!/bin/sh\ncase \"$*\" in\n  *{OUR_CALL}*) exec /bin/bash \"$@\" ;;\n  *'eval '*) exit {exit} ;;\nesac\n"
    );
    play.write(&path, &script).map(|()| path.display().to_string())
}

/// The flags that put our stand-in in the place of every MCP server.
pub fn only_stand_in_servers(play: &Play<'_>, url: &str) -> [String; 3] {
    let servers = json!({"mcpServers": play.script.stand_in_servers(url)});
    ["--mcp-config".to_owned(), servers.to_string(), "--strict-mcp-config".to_owned()]
}
