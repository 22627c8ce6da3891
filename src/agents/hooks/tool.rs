//! The tool call of a case, and what it does to the workspace.

use std::path::{Component, Path, PathBuf};

use serde_json::{Value, json};

use super::{Event, Firing, ToolRequest};
use crate::workspace::{Edit, EditKind, FileError, Layout, RelPath, Workspace};

/// Gives the input that a tool gets when the model sends a call from a folder.
pub type Tidy<'a> = &'a dyn Fn(&ToolRequest, &Path) -> Value;

pub struct ToolAction {
    /// As the model sends it, with real paths in place of placeholders.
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

/// A tool call. Its path is as the case wrote it.
#[derive(Clone, Debug)]
pub enum ToolUse {
    Shell { command: String, description: Option<String> },
    Read { path: String },
    Write { path: String, content: String },
    Edit { path: String, old: String, new: String },
}

impl ToolUse {
    pub fn of(made: &ToolAction, firing: &Firing) -> Option<Self> {
        let text = |key: &str| made.sent.input[key].as_str().map(str::to_owned);
        let inside = firing.edit.as_ref().filter(|_| !firing.outside);
        let path = || inside.map(|edit| edit.path.to_string()).or_else(|| text("file_path"));
        Some(match made.sent.tool.as_str() {
            "Bash" => Self::Shell { command: text("command")?, description: text("description") },
            "Read" if firing.event == Event::PreToolUse => Self::Read { path: path()? },
            "Write" => Self::Write { path: path()?, content: text("content")? },
            "Edit" => {
                Self::Edit { path: path()?, old: text("old_string")?, new: text("new_string")? }
            }
            _ => return None,
        })
    }

    pub fn path(&self) -> Option<&str> {
        match self {
            Self::Shell { .. } => None,
            Self::Read { path } | Self::Write { path, .. } | Self::Edit { path, .. } => Some(path),
        }
    }

    pub fn is_edit(&self) -> bool {
        matches!(self, Self::Write { .. } | Self::Edit { .. })
    }
}

impl ToolAction {
    pub fn of(
        firing: &Firing,
        workspace: &Workspace,
        tidy: Tidy<'_>,
    ) -> Result<Option<Self>, FileError> {
        let layout = workspace.layout();
        if let Some(edit) = &firing.edit {
            let root = if firing.outside { layout.outside() } else { layout.project().to_owned() };
            let write = FileWrite::of(edit, root, workspace)?;
            let action =
                Self::of_call(&call_of(edit, &write, layout), &firing.cwd, workspace, tidy);
            // An edit of bytes that are not text has no call that would make it.
            return Ok(Some(Self { write: action.write.or(Some(write)), ..action }));
        }
        Ok(firing.call.as_ref().map(|call| Self::of_call(call, &firing.cwd, workspace, tidy)))
    }

    pub fn of_call(
        call: &ToolRequest,
        cwd: &RelPath,
        workspace: &Workspace,
        tidy: Tidy<'_>,
    ) -> Self {
        let (layout, tool) = (workspace.layout(), &call.tool);
        let sent = ToolRequest { tool: tool.clone(), input: expand(&call.input, layout) };
        let cwd = cwd.under(layout.project());
        let input = tidy(&sent, &cwd);
        let file = input["file_path"].as_str().map(|path| folded(path, &cwd, layout.home()));
        let roots = [layout.project().to_owned(), layout.home().to_owned(), layout.outside()];
        let write = roots.into_iter().find_map(|root| {
            FileWrite::of(
                &edit_of(tool, &input, Path::new(file.as_ref()?).strip_prefix(&root).ok()?)?,
                root,
                workspace,
            )
            .ok()
        });
        Self { sent, call: ToolRequest { tool: tool.clone(), input }, write }
    }

    pub fn perform(&self, workspace: &Workspace) -> Result<(), FileError> {
        self.write
            .iter()
            .try_for_each(|write| workspace.write(&write.root, &write.path, &write.after))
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

fn edit_of(tool: &str, input: &Value, path: &Path) -> Option<Edit> {
    let text = |key: &str| input[key].as_str().map(str::to_owned);
    let path = RelPath::parse(path.to_str()?).ok()?;
    let kind = match tool {
        "Write" => EditKind::Content(text("content")?),
        "Edit" => EditKind::Replace { old: text("old_string")?, new: text("new_string")? },
        _ => return None,
    };
    Some(Edit { path, kind })
}

/// The last lines of `text`, as few as occur only once. An Edit appends by replacing them.
pub fn unique_tail(text: &str) -> &str {
    let tails = text.trim_end().rmatch_indices('\n').map(|(at, _)| &text[at + 1..]);
    tails.take(100).find(|tail| text.find(tail) == Some(text.len() - tail.len())).unwrap_or(text)
}

/// An absolute path, folded as text: links are not followed.
pub fn folded(written: &str, cwd: &Path, home: &Path) -> String {
    let written = written.trim();
    let path = Path::new(written)
        .strip_prefix("~")
        .map_or_else(|_| cwd.join(written), |rest| home.join(rest));
    let mut folded = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            folded.pop();
        } else {
            folded.push(part);
        }
    }
    if written.starts_with('/') && written.ends_with('/') {
        folded.push("");
    }
    folded.to_string_lossy().into_owned()
}

/// With the workspace's paths in place of `<WORKSPACE>` and its like.
pub fn expand(value: &Value, layout: &Layout) -> Value {
    match value {
        Value::String(text) => layout.expand(text).into(),
        Value::Array(items) => items.iter().map(|item| expand(item, layout)).collect(),
        Value::Object(entries) => {
            entries.iter().map(|(key, value)| (key.clone(), expand(value, layout))).collect()
        }
        other => other.clone(),
    }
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
