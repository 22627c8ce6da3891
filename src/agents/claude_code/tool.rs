//! The agent's tool call, with the input and response that Claude Code would report.

use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use crate::agents::hooks::ToolAction;
use crate::agents::hooks::shape::Shape;

/// The keys without which Claude Code refuses a call of `tool`, and which `input` does not have.
pub fn lacking_keys(tool: &str, input: &Value) -> Vec<&'static str> {
    let required: &[&str] = match tool {
        "Bash" => &["command"],
        "Read" => &["file_path"],
        "Write" => &["file_path", "content"],
        "Edit" => &["file_path", "old_string", "new_string"],
        _ => &[],
    };
    let optional: &[_] = match tool {
        "Bash" => &[("timeout", Shape::Number), ("description", Shape::Text)],
        _ => &[],
    };
    // The CLI reads a number that is written as text.
    let is_wrong = |(key, shape): &&(&str, Shape)| {
        let as_meant = |value: &Value| {
            value.as_str().and_then(|text| text.parse::<f64>().ok()).map(Value::from)
        };
        input.get(key).is_some_and(|value| {
            !shape.fits(value) && !as_meant(value).is_some_and(|value| shape.fits(&value))
        })
    };
    let lacking = required.iter().copied().filter(|key| !input[key].is_string());
    lacking.chain(optional.iter().filter(is_wrong).map(|(key, _)| *key)).collect()
}

pub fn response(action: &ToolAction) -> Value {
    let input = &action.call.input;
    let original = action
        .write
        .as_ref()
        .and_then(|write| write.before.as_deref())
        .map(String::from_utf8_lossy);
    let patch =
        action.write.as_ref().zip(original.as_ref()).map(|(write, before)| {
            structured_patch(before, &String::from_utf8_lossy(&write.after))
        });
    let patch = patch.unwrap_or_default();
    match action.call.tool.as_str() {
        "Write" => json!({
            "type": if original.is_some() { "update" } else { "create" }, "filePath": input["file_path"], "content": input["content"],
            "structuredPatch": patch, "originalFile": original, "userModified": false,
        }),
        "Edit" => json!({
            "filePath": input["file_path"], "oldString": input["old_string"], "newString": input["new_string"],
            "originalFile": original.unwrap_or_default(), "structuredPatch": patch, "userModified": false, "replaceAll": input["replace_all"],
        }),
        "Bash" => {
            json!({"stdout": "", "stderr": "", "interrupted": false, "isImage": false, "noOutputExpected": false})
        }
        "Skill" => json!({"success": true, "commandName": input["skill"]}),
        _ => json!({}),
    }
}

fn structured_patch(before: &str, after: &str) -> Vec<Value> {
    let diff =
        TextDiff::configure().timeout(std::time::Duration::from_secs(1)).diff_lines(before, after);
    let hunk = |operations: Vec<similar::DiffOp>| {
        let (first, last) = (operations.first()?, operations.last()?);
        let (old, new) = (
            first.old_range().start..last.old_range().end,
            first.new_range().start..last.new_range().end,
        );
        let lines =
            operations.iter().flat_map(|operation| diff.iter_changes(operation)).map(|change| {
                let sign = match change.tag() {
                    ChangeTag::Equal => ' ',
                    ChangeTag::Delete => '-',
                    ChangeTag::Insert => '+',
                };
                format!("{sign}{}", change.value().trim_end_matches('\n'))
            });
        Some(
            json!({"oldStart": old.start + 1, "oldLines": old.len(), "newStart": new.start + 1, "newLines": new.len(), "lines": lines.collect::<Vec<_>>()}),
        )
    };
    diff.grouped_ops(3).into_iter().filter_map(hunk).collect()
}

/// The input of a call of `tool` with its one main argument, if the tool is known to have one.
pub fn input_for(tool: &str, argument: &str) -> Option<serde_json::Map<String, Value>> {
    let path = argument
        .strip_prefix("~/")
        .map_or_else(|| argument.to_owned(), |in_home| format!("<HOME>/{in_home}"));
    let entries = match tool {
        "Bash" | "PowerShell" => vec![("command", argument)],
        "Read" => vec![("file_path", &*path)],
        "Write" => vec![("file_path", &*path), ("content", "text\n")],
        "Edit" => vec![("file_path", &*path), ("old_string", "old"), ("new_string", "new")],
        "Glob" | "Grep" => vec![("pattern", argument)],
        "WebFetch" => vec![("url", argument), ("prompt", "Summarise it.")],
        "WebSearch" => vec![("query", argument)],
        _ => return None,
    };
    Some(entries.into_iter().map(|(key, value)| (key.to_owned(), value.into())).collect())
}
