//! Which calls can be put to the CLI with no effect that lasts.

use std::path::{Path, PathBuf};

use crate::agents::AgentError;
use crate::agents::claude_code::cli::containment::OUR_CALL;
use crate::agents::claude_code::registry::list;
use crate::agents::claude_code::{ClaudeCode, input_for};
use crate::agents::hooks::{Dialect, Registry, ToolRequest, expand, unique_tail};
use crate::agents::replay::mcp_parts;
use crate::workspace::Executor;

/// The most of a file that is read to make an Edit fit it.
const MOST_BYTES: u64 = 16 << 20;

pub fn is_decidable(tool: &str) -> bool {
    ["Bash", "Read", "Write", "Edit", "WebFetch", "WebSearch"].contains(&tool)
        || mcp_parts(tool).is_some()
}

pub fn admit_settings(registry: &Registry) -> Result<(), AgentError> {
    // Lists of the settings add up, so one of the case's would undo our limit to loopback.
    if list(registry, &["allowedHttpHookUrls"]).is_some_and(|urls| !urls.is_empty()) {
        return refuse("the settings' `allowedHttpHookUrls` would let Claude Code call other machines; take it out of this case".to_owned());
    }
    Ok(())
}

/// The call as the model sends it.
pub fn admit(call: &ToolRequest, executor: &Executor<'_>) -> Result<ToolRequest, AgentError> {
    let layout = executor.layout();
    let mut call = ToolRequest::new(&call.tool, expand(&call.input, layout));
    if call.input.to_string().contains(OUR_CALL) {
        return refuse(format!("a call with `{OUR_CALL}` in it would really run"));
    }
    let tidied = ClaudeCode.tidy(&call, layout.project(), layout.home());
    let written = tidied["file_path"].as_str().filter(|_| ["Write", "Edit"].contains(&&*call.tool));
    let Some(path) = written.map(Path::new) else { return Ok(call) };
    if !real_path(path).is_some_and(|real| executor.shields(&real)) {
        return refuse(format!(
            "nothing here would keep Claude Code from writing to {}; name a path in the project, or one that starts with `~/`",
            path.display()
        ));
    }
    if call.tool == "Edit" {
        fit_to_the_file(&mut call, path);
    }
    Ok(call)
}

fn refuse<T>(why: String) -> Result<T, AgentError> {
    Err(AgentError::Unobserved(why))
}

/// With the links followed of as much of it as exists. `None` if one of them leads nowhere.
fn real_path(path: &Path) -> Option<PathBuf> {
    let there = path.ancestors().find(|part| part.symlink_metadata().is_ok())?;
    Some(there.canonicalize().ok()?.join(path.strip_prefix(there).ok()?))
}

/// An Edit that does not apply is never decided. One whose texts we made up gets those that do.
fn fit_to_the_file(call: &mut ToolRequest, path: &Path) {
    let filler = input_for("Edit", "").unwrap_or_default();
    let is_made_up = |call: &ToolRequest, key: &str| filler.get(key) == call.input.get(key);
    if !is_made_up(call, "old_string") {
        return;
    }
    let is_small_file =
        path.metadata().is_ok_and(|file| file.is_file() && file.len() <= MOST_BYTES);
    let text = is_small_file
        .then(|| std::fs::read_to_string(path).ok())
        .flatten()
        .unwrap_or_default()
        .replace("\r\n", "\n");
    let tail = unique_tail(&text);
    if is_made_up(call, "new_string") && !tail.is_empty() {
        // A blank keeps a settings file valid, which the CLI insists on.
        call.input["new_string"] = format!(" {tail}").into();
    }
    call.input["old_string"] = tail.into();
}
