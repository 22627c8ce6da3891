//! What Claude Code makes of a tool call's input before any hook sees it.

use std::path::Path;

use serde_json::{Map, Value};

use crate::agents::hooks::{ToolRequest, folded};

const RENAMED: [(&str, &str, &str); 3] = [
    ("Write", "path", "file_path"),
    ("Edit", "old_str", "old_string"),
    ("Edit", "new_str", "new_string"),
];

/// The keys whose number or flag may be given as text.
const COERCED: [(&str, &str); 5] = [
    ("Bash", "timeout"),
    ("Bash", "run_in_background"),
    ("Edit", "replace_all"),
    ("Read", "limit"),
    ("Read", "offset"),
];

/// The input that hooks get when the model sends `call` from `cwd`.
pub fn as_hooks_see(call: &ToolRequest, cwd: &Path, home: &Path) -> Value {
    let Value::Object(mut input) = with_proper_keys(call) else { return call.input.clone() };
    let tool = call.tool.as_str();
    for (_, key) in COERCED.iter().filter(|(of, _)| *of == tool) {
        rewrite(&mut input, key, |text| {
            let parsed =
                text.parse().ok().filter(|value: &Value| value.is_number() || value.is_boolean());
            parsed.unwrap_or_else(|| text.into())
        });
    }
    // Two blanks at a line's end are a line break in Markdown.
    let path = input.get("file_path").and_then(Value::as_str).unwrap_or_default().to_lowercase();
    let is_markdown = [".md", ".mdx"].iter().any(|ending| path.ends_with(ending));
    match tool {
        "Bash" => {
            let prefix = format!("cd {} && ", cwd.display());
            rewrite(&mut input, "command", |text| {
                text.strip_prefix(&prefix).unwrap_or(text).into()
            });
        }
        "Write" if !is_markdown => rewrite(&mut input, "content", without_final_blanks),
        "Edit" if !is_markdown => rewrite(&mut input, "new_string", without_final_blanks),
        _ => {}
    }
    if tool == "Edit" {
        input.entry("replace_all").or_insert(false.into());
    }
    if !tool.starts_with("mcp__") {
        rewrite(&mut input, "file_path", |text| folded(text, cwd, home).into());
    }
    input.into()
}

/// With the other names that Claude Code accepts for a key replaced.
pub fn with_proper_keys(call: &ToolRequest) -> Value {
    let mut input = call.input.clone();
    for (_, other, proper) in RENAMED.iter().filter(|(tool, ..)| *tool == call.tool) {
        if let Some(keys) = input.as_object_mut().filter(|keys| !keys.contains_key(*proper))
            && let Some(value) = keys.shift_remove(*other)
        {
            keys.insert((*proper).to_owned(), value);
        }
    }
    input
}

fn rewrite(input: &mut Map<String, Value>, key: &str, change: impl FnOnce(&str) -> Value) {
    if let Some(value) = input.get_mut(key)
        && let Some(text) = value.as_str()
    {
        *value = change(text);
    }
}

fn without_final_blanks(text: &str) -> Value {
    let lines = text.split_inclusive(['\n', '\r']).flat_map(|line| {
        let words = line.trim_end_matches(['\n', '\r']);
        [words.trim_end(), &line[words.len()..]]
    });
    lines.collect::<String>().into()
}

/// The keys that are always sent with a call of this tool, and which `call` lacks.
pub fn incomplete_keys(call: &ToolRequest) -> Vec<&'static str> {
    super::tool::lacking_keys(&call.tool, &with_proper_keys(call))
}
