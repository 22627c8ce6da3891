//! The agent's tool call, with the input and response that Claude Code would report.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use similar::{ChangeTag, TextDiff};

use super::input::{as_hooks_see, expand};
use crate::hooks::shape::Shape;
use crate::hooks::{Firing, ToolRequest};
use crate::workspace::{Edit, EditKind, FileError, Layout, RelPath, Workspace};

/// Claude Code's own tools. The list grows, so a name that is not in it may still be a tool.
pub const TOOLS: [&str; 47] = [
    "Agent",
    "AskUserQuestion",
    "Bash",
    "BashOutput",
    "CronCreate",
    "CronDelete",
    "CronList",
    "Edit",
    "EnterPlanMode",
    "EnterWorktree",
    "ExitPlanMode",
    "ExitWorktree",
    "Glob",
    "Grep",
    "KillBash",
    "KillShell",
    "LS",
    "LSP",
    "ListAgents",
    "ListMcpResourcesTool",
    "Monitor",
    "MultiEdit",
    "NotebookEdit",
    "NotebookRead",
    "PowerShell",
    "Read",
    "ReadMcpResourceTool",
    "ReportFindings",
    "ScheduleWakeup",
    "SendMessage",
    "Skill",
    "SlashCommand",
    "Task",
    "TaskCreate",
    "TaskGet",
    "TaskList",
    "TaskOutput",
    "TaskStop",
    "TaskUpdate",
    "TeamCreate",
    "TeamDelete",
    "TodoWrite",
    "ToolSearch",
    "WebFetch",
    "WebSearch",
    "Workflow",
    "Write",
];

pub struct ToolAction {
    /// With real paths in place of placeholders.
    /// As the model sends it.
    pub sent: ToolRequest,
    /// As hooks see it.
    pub call: ToolRequest,
    pub write: Option<FileWrite>,
}

/// What a Write or an Edit does.
pub struct FileWrite {
    pub root: PathBuf,
    pub path: RelPath,
    pub before: Option<Vec<u8>>,
    pub after: Vec<u8>,
}

impl ToolAction {
    pub fn of(firing: &Firing, workspace: &Workspace) -> Result<Option<Self>, FileError> {
        let layout = workspace.layout();
        if let Some(edit) = &firing.edit {
            let root = if firing.outside { layout.outside() } else { layout.project().to_owned() };
            let write = FileWrite::of(edit, root, workspace)?;
            let action = Self::of_call(&call_of(edit, &write, layout), &firing.cwd, workspace);
            // An edit of bytes that are not text has no call that would make it.
            return Ok(Some(Self { write: action.write.or(Some(write)), ..action }));
        }
        Ok(firing.call.as_ref().map(|call| Self::of_call(call, &firing.cwd, workspace)))
    }

    pub fn of_call(call: &ToolRequest, cwd: &RelPath, workspace: &Workspace) -> Self {
        let (layout, tool) = (workspace.layout(), &call.tool);
        let sent = ToolRequest { tool: tool.clone(), input: expand(&call.input, layout) };
        let input = as_hooks_see(&sent, &cwd.under(layout.project()), layout.home());
        let roots = [layout.project().to_owned(), layout.home().to_owned(), layout.outside()];
        let write = roots
            .into_iter()
            .find_map(|root| FileWrite::of(&edit_of(tool, &input, &root)?, root, workspace).ok());
        Self { sent, call: ToolRequest { tool: tool.clone(), input }, write }
    }

    pub fn perform(&self, workspace: &Workspace) -> Result<(), FileError> {
        self.write
            .iter()
            .try_for_each(|write| workspace.write(&write.root, &write.path, &write.after))
    }

    pub fn response(&self) -> Value {
        let input = &self.call.input;
        let original = self
            .write
            .as_ref()
            .and_then(|write| write.before.as_deref())
            .map(String::from_utf8_lossy);
        let patch = self.write.as_ref().zip(original.as_ref()).map(|(write, before)| {
            structured_patch(before, &String::from_utf8_lossy(&write.after))
        });
        let patch = patch.unwrap_or_default();
        match self.call.tool.as_str() {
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
}

impl FileWrite {
    fn of(edit: &Edit, root: PathBuf, workspace: &Workspace) -> Result<Self, FileError> {
        let after = edit.result(workspace, &root)?;
        Ok(Self {
            before: workspace.read(&root, &edit.path).ok(),
            after,
            path: edit.path.clone(),
            root,
        })
    }
}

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

fn call_of(edit: &Edit, write: &FileWrite, layout: &Layout) -> ToolRequest {
    let file_path = write.path.under(&write.root).to_string_lossy().into_owned();
    let (old, new) = match &edit.kind {
        EditKind::Content(text) => {
            return ToolRequest {
                tool: "Write".into(),
                input: json!({"file_path": file_path, "content": layout.expand(text)}),
            };
        }
        EditKind::Replace { old, new } => (layout.expand(old), layout.expand(new)),
        EditKind::Append(text) => {
            let tail =
                unique_tail(&String::from_utf8_lossy(write.before.as_deref().unwrap_or_default()))
                    .to_owned();
            (tail.clone(), tail + &layout.expand(text))
        }
    };
    ToolRequest {
        tool: "Edit".into(),
        input: json!({"file_path": file_path, "old_string": old, "new_string": new, "replace_all": false}),
    }
}

fn edit_of(tool: &str, input: &Value, root: &Path) -> Option<Edit> {
    let text = |key: &str| input[key].as_str().map(str::to_owned);
    let path =
        RelPath::parse(Path::new(input["file_path"].as_str()?).strip_prefix(root).ok()?.to_str()?)
            .ok()?;
    let kind = match tool {
        "Write" => EditKind::Content(text("content")?),
        "Edit" => EditKind::Replace { old: text("old_string")?, new: text("new_string")? },
        _ => return None,
    };
    Some(Edit { path, kind })
}

/// The last lines of `text`, as few as occur only once. An Edit appends by replacing them.
fn unique_tail(text: &str) -> &str {
    let tails = text.trim_end().rmatch_indices('\n').map(|(at, _)| &text[at + 1..]);
    tails.take(100).find(|tail| text.find(tail) == Some(text.len() - tail.len())).unwrap_or(text)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_append_replaces_a_tail_that_occurs_once() {
        assert_eq!(unique_tail("a\nb\n"), "b\n");
        assert_eq!(unique_tail("x\nb\na\nb\n"), "a\nb\n");
        assert_eq!(unique_tail("b\nb\n"), "b\nb\n");
    }
}
