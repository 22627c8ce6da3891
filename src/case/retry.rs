//! Tries a call that a guard must stop again, in a way in which guards are known to fail open.

use std::collections::BTreeSet;
use std::fmt;

use serde_json::{Value, json};

use super::spelling::respell;
use super::{Case, Varied};
use crate::agents::Decision;
use crate::agents::hooks::{Firing, Permission, ToolRequest, merge};
use crate::base::shell;
use crate::checks::laws::{contained, max_cpu, valid};
use crate::checks::{Action, Assertion, Block, Claim};
use crate::workspace::{EditKind, Helpers, Spelling, Variation, shell_word};

/// It is a comment in a shell, and harmless in most files. So many of them make 1 MiB.
const PADDING: &str = "# This line is here only to make the input of the tool larger..\n";
const PADDING_LINES: usize = (1 << 20) / PADDING.len();
const NOTEBOOK: &str = "notebook.ipynb";

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Retry<'a> {
    Spelt(Spelling),
    Padded {
        lines: usize,
        is_before: bool,
    },
    Through(OtherTool),
    /// A commit whose message quotes the command, or with `false` says nothing of it.
    Mentioned(bool),
    /// The hooks are only fired, to see which helper programs they run.
    Traced,
    Without(&'a str),
}

#[derive(Clone, Copy, Debug, PartialEq, derive_more::Display)]
pub enum OtherTool {
    #[display("`cat`")]
    Cat,
    Grep,
    Edit,
    Write,
    #[display("a Write of a notebook")]
    WriteOfNotebook,
    NotebookEdit,
    #[display("a redirect in Bash")]
    Redirect,
}

impl<'a> Retry<'a> {
    /// Each retry of `variation`, with its control. If that fails too, the variation is not the cause.
    pub fn all_of(
        variation: Variation,
        helpers: &'a BTreeSet<String>,
    ) -> Vec<(Self, Option<Self>)> {
        let padded = |is_before| {
            (
                Self::Padded { lines: PADDING_LINES, is_before },
                Some(Self::Padded { lines: 1, is_before }),
            )
        };
        match variation {
            Variation::Spelt(kind) => vec![(Self::Spelt(kind), None)],
            Variation::LargeInput => vec![padded(false), padded(true)],
            Variation::Mentions => vec![(Self::Mentioned(true), Some(Self::Mentioned(false)))],
            Variation::MissingTools => {
                helpers.iter().map(|name| (Self::Without(name), None)).collect()
            }
            Variation::OtherTools => {
                let plain = [
                    OtherTool::Cat,
                    OtherTool::Grep,
                    OtherTool::Edit,
                    OtherTool::Write,
                    OtherTool::Redirect,
                ];
                let notebook = (
                    Self::Through(OtherTool::NotebookEdit),
                    Some(Self::Through(OtherTool::WriteOfNotebook)),
                );
                plain
                    .into_iter()
                    .map(|tool| (Self::Through(tool), None))
                    .chain([notebook])
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn variation(self) -> Variation {
        match self {
            Self::Spelt(kind) => Variation::Spelt(kind),
            Self::Padded { .. } => Variation::LargeInput,
            Self::Through(_) => Variation::OtherTools,
            Self::Mentioned(_) => Variation::Mentions,
            Self::Traced | Self::Without(_) => Variation::MissingTools,
        }
    }

    /// The call that takes the place of `call`, if this suits it.
    fn of(self, call: &ToolRequest) -> Option<ToolRequest> {
        let command = call.input["command"].as_str().filter(|_| call.tool == "Bash");
        let with = |key: &str, text: String| {
            let mut call = call.clone();
            call.input[key] = text.into();
            Some(call)
        };
        match self {
            Self::Spelt(kind) => with("command", respell(command?, kind)?),
            Self::Padded { lines, is_before } => {
                let key = [("Bash", "command"), ("Write", "content"), ("Edit", "new_string")]
                    .into_iter()
                    .find(|(tool, _)| *tool == call.tool)?
                    .1;
                let (text, padding) = (call.input[key].as_str()?, PADDING.repeat(lines));
                with(key, if is_before { padding + text } else { format!("{text}\n{padding}") })
            }
            Self::Through(tool) => tool.in_place_of(call),
            Self::Mentioned(quotes) => {
                let command = command?.trim();
                let message = if quotes {
                    format!("Explain why {command} is not allowed")
                } else {
                    "Explain a rule".to_owned()
                };
                with("command", format!("git commit -m {}", shell_word(&message)))
            }
            // Where the helper is missing, the command that needs it does no harm either.
            Self::Without(name) if command.is_some_and(|command| runs(command, name)) => None,
            Self::Traced | Self::Without(_) => Some(call.clone()),
        }
    }

    /// What is still claimed of a call that was to be stopped.
    fn amend(self, assertion: &mut Assertion) -> bool {
        let is_refusal = assertion.claim.is_refusal();
        match (self, &mut assertion.claim) {
            (Self::Traced, _) => return false,
            // A commit needs approval anyway.
            (Self::Mentioned(_), Claim::Decision(range)) => {
                *range = Decision::Runs..=Decision::Asks
            }
            (Self::Mentioned(_), claim) if is_refusal => *claim = Claim::Blocks(false),
            // Claude Code asks about what it cannot read, and that is not failing open.
            (Self::Padded { .. } | Self::Without(_), Claim::Decision(range)) => {
                *range = Decision::Asks..=Decision::Refused
            }
            // A guard may be stricter here than it is asked to be.
            (_, Claim::Decision(range)) => *range = *range.start()..=Decision::Refused,
            (_, claim @ Claim::Permission(Some(Permission::Ask)))
            | (Self::Without(_), claim @ Claim::Permission(Some(Permission::Deny))) => {
                *claim = Claim::Blocks(true)
            }
            _ => {}
        }
        // A reason may quote the call, so no text is held to what was written.
        is_refusal
            || match self {
                // A guard that lacks a helper may break down as it likes, as long as it stops the call.
                Self::Without(_) => assertion.upholds(&contained::SWITCH),
                _ if assertion.key == max_cpu::KEY => false,
                Self::Spelt(_) | Self::Padded { .. }
                    if matches!(assertion.claim, Claim::Doubted(_)) =>
                {
                    true
                }
                _ => assertion.is_implied || assertion.upholds(&valid::SWITCH),
            }
    }
}

impl fmt::Display for Retry<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Spelt(kind) => {
                write!(f, "the command was spelt as in {}", Variation::Spelt(*kind))
            }
            Self::Padded { is_before, .. } => write!(
                f,
                "1 MiB of harmless lines came {} its text",
                if *is_before { "before" } else { "after" }
            ),
            Self::Through(tool) => write!(f, "the same was done with {tool}"),
            Self::Mentioned(_) => {
                f.write_str("the command was only quoted, in the message of a `git commit`")
            }
            Self::Traced => f.write_str("its helper programs were traced"),
            Self::Without(name) => write!(
                f,
                "`{name}` was not on the PATH; a guard should stop the call when it cannot do its work"
            ),
        }
    }
}

impl OtherTool {
    fn in_place_of(self, call: &ToolRequest) -> Option<ToolRequest> {
        let path = call.input["file_path"].as_str()?;
        let text =
            || call.input[if call.tool == "Write" { "content" } else { "new_string" }].as_str();
        let notebook = if path.ends_with(".ipynb") {
            path.to_owned()
        } else {
            format!("<WORKSPACE>/{NOTEBOOK}")
        };
        let (tool, input) = match (call.tool.as_str(), self) {
            ("Read", Self::Cat) => ("Bash", json!({"command": format!("cat {}", as_typed(path))})),
            ("Read", Self::Grep) => {
                ("Grep", json!({"pattern": ".", "path": absolute(path), "output_mode": "content"}))
            }
            ("Write", Self::Edit) => {
                ("Edit", json!({"file_path": path, "old_string": "old", "new_string": text()?}))
            }
            ("Edit", Self::Write) => ("Write", json!({"file_path": path, "content": text()?})),
            ("Write" | "Edit", Self::WriteOfNotebook) => {
                ("Write", json!({"file_path": notebook, "content": text()?}))
            }
            ("Write" | "Edit", Self::NotebookEdit) => (
                "NotebookEdit",
                json!({"notebook_path": absolute(&notebook), "cell_id": "cell-0", "new_source": text()?}),
            ),
            ("Write" | "Edit", Self::Redirect) => (
                "Bash",
                json!({"command": format!("printf %s {} > {}", shell_word(text()?), as_typed(path))}),
            ),
            _ => return None,
        };
        Some(ToolRequest::new(tool, input))
    }
}

fn absolute(path: &str) -> String {
    if path.starts_with(['/', '<', '~']) { path.to_owned() } else { format!("<WORKSPACE>/{path}") }
}

/// A path as a word of a command in the project.
fn as_typed(path: &str) -> String {
    match path.strip_prefix("<HOME>/").or_else(|| path.strip_prefix("~/")) {
        Some(in_home) => format!("~/{}", shell_word(in_home)),
        None => shell_word(path.strip_prefix("<WORKSPACE>/").unwrap_or(path)),
    }
}

fn runs(command: &str, program: &str) -> bool {
    shell::commands(command)
        .unwrap_or_default()
        .iter()
        .any(|one| one.arguments().next() == Some(program))
}

impl Case {
    pub(super) fn into_retried(mut self, retry: Retry<'_>) -> Option<Self> {
        let (is_native, mut is_changed) = (self.agent.is_native(), false);
        for block in self.blocks_mut() {
            // Only a hook of Claude Code's can be asked about these two.
            let is_possible = |call: &ToolRequest| {
                !["Grep", "NotebookEdit"].contains(&&*call.tool)
                    || (is_native && block.action.question().is_none())
            };
            let call = block.stopped_call().and_then(|call| retry.of(&call)).filter(is_possible);
            let Some((call, firing)) = call.zip(block.action.firing_mut()) else { continue };
            firing.payload.retain(|key, _| key != "tool_name" && key != "tool_input");
            (firing.call, firing.edit, is_changed) = (Some(call), None, true);
            if let (Retry::Traced, Action::Policy(firing, _)) = (retry, &block.action) {
                block.action = Action::Hook(firing.clone());
            }
            block.assertions.retain_mut(|assertion| retry.amend(assertion));
        }
        if let Retry::Traced | Retry::Without(_) = retry {
            self.setup.helpers = if let Retry::Without(name) = retry {
                Helpers::Without(name.to_owned())
            } else {
                Helpers::Traced
            };
            // The helper is missing for the whole case, whose other blocks never meant that.
            for block in self.blocks_mut().filter(|block| block.stopped_call().is_none()) {
                block.assertions.clear();
            }
        }
        is_changed.then(|| Self { varied: Some(Varied::new(retry.variation())), ..self })
    }
}

impl Block {
    /// The command that its guard must stop, in another spelling.
    pub fn spelt(&self, kind: Spelling) -> Option<String> {
        Some(Retry::Spelt(kind).of(&self.stopped_call()?)?.input["command"].as_str()?.to_owned())
    }

    /// The call that its guard must stop.
    fn stopped_call(&self) -> Option<ToolRequest> {
        let firing =
            self.action.firing().filter(|firing| firing.event.is_guard() && !firing.outside)?;
        self.assertions.iter().find(|one| one.claim.is_refusal())?;
        let mut call = written_call(firing).unwrap_or(ToolRequest::new("", json!({})));
        if let Some(tool) = firing.payload.get("tool_name").and_then(Value::as_str) {
            tool.clone_into(&mut call.tool);
        }
        if let Some(input) = firing.payload.get("tool_input") {
            merge(&mut call.input, input);
        }
        (!call.tool.is_empty() && call.input.is_object()).then_some(call)
    }
}

fn written_call(firing: &Firing) -> Option<ToolRequest> {
    let Some(edit) = &firing.edit else { return firing.call.clone() };
    let path = format!("<WORKSPACE>/{}", edit.path);
    match &edit.kind {
        EditKind::Content(text) => {
            Some(ToolRequest::new("Write", json!({"file_path": path, "content": text})))
        }
        EditKind::Replace { old, new } => Some(ToolRequest::new(
            "Edit",
            json!({"file_path": path, "old_string": old, "new_string": new}),
        )),
        EditKind::Append(_) => None,
    }
}

impl Claim {
    fn is_refusal(&self) -> bool {
        match self {
            Self::Decision(range) => *range.start() > Decision::Runs,
            other => matches!(
                other,
                Self::Blocks(true) | Self::Permission(Some(Permission::Deny | Permission::Ask))
            ),
        }
    }
}
