//! A stage's `hook` block.

use schemars::JsonSchema;

use super::block::{Calls, Changes, Converges, TextTests};
use super::doubts::Doubts;
use super::step::Write;
use super::xfail::Xfail;
use crate::diagnostic::Spanned;
use crate::hooks::Permission;
use crate::yaml::{Entries, Json, Text, decode_fields, decode_words};

#[derive(Debug, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Hook {
    /// `stop` (the default), `edit` (PostToolUse for `edit`), or any Claude Code event.
    pub event: Option<Text>,
    /// An edit by the agent: a Write for `content`, an Edit for `append` and `replace`.
    pub edit: Option<Spanned<Write>>,
    /// Whether the edit goes to a folder outside the project.
    pub outside: Option<Spanned<bool>>,
    /// The tool, for a tool event.
    pub tool: Option<Text>,
    /// The tool's input.
    pub input: Option<Spanned<Entries<Json>>>,
    /// The command, path or URL that the tool is called with. What else it needs is filled in.
    pub argument: Option<Text>,
    /// The user's prompt, for UserPromptSubmit.
    pub prompt: Option<Text>,
    /// Fields to merge over the generated payload.
    pub payload: Option<Spanned<Entries<Json>>>,
    /// The folder of the project in which the agent is working.
    pub cwd: Option<Text>,
    /// The text of the session's transcript file, which otherwise does not exist.
    pub transcript: Option<Text>,
    /// Whether the action does not go ahead unattended. False unless `permission` or `halts` is written.
    pub blocks: Option<Spanned<bool>>,
    /// Texts in the reason that reaches the model.
    #[schemars(default)]
    pub names: Vec<Text>,
    /// Texts that are not in it.
    #[schemars(default)]
    pub omits: Vec<Text>,
    /// Whether `names` and `omits` take no notice of letter case.
    pub ignore_case: Option<Spanned<bool>>,
    /// The text that is added to the model's context.
    pub context: Option<Spanned<TextTests>>,
    /// The text that the user is shown.
    pub user: Option<Spanned<TextTests>>,
    /// The ruling on a PreToolUse call.
    pub permission: Option<Spanned<Ruling>>,
    /// Whether the hook ends the whole run, with `continue: false`.
    pub halts: Option<Spanned<bool>>,
    /// The whole input with which a PreToolUse call goes ahead.
    pub updated_input: Option<Spanned<Entries<Json>>>,
    /// Every path of the project and of HOME (`~/`) that the hooks change.
    pub changes: Option<Spanned<Changes>>,
    /// Whether firing the event again changes nothing.
    pub converges: Option<Spanned<Converges>>,
    /// The exact calls that each named shim gets.
    #[schemars(default)]
    pub calls: Calls,
    /// Values of the target's log afterwards, by the names that its profile gives them.
    pub log: Option<Spanned<Entries<usize>>>,
    /// Law: at least one hook matches the event.
    pub fires: Option<Spanned<bool>>,
    /// Law: every answer is one that the agent accepts, and no decision is lost.
    pub valid: Option<Spanned<bool>>,
    /// Doubts that this block raises on purpose.
    #[schemars(default)]
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}
decode_fields!(Hook:
    event, edit, outside, tool, input, argument, prompt, payload, cwd, transcript, blocks, names, omits, ignore_case, context,
    user, permission, halts, updated_input, changes, converges, calls, log, fires, valid, doubts, xfail,
);

/// What hooks say of a tool call. With `none`, the user's own permission rules decide.
#[derive(Clone, Copy, Debug, JsonSchema)]
#[schemars(rename_all = "lowercase")]
pub enum Ruling {
    None,
    Allow,
    Ask,
    Defer,
    Deny,
}
decode_words!(Ruling: "none" => None, "allow" => Allow, "ask" => Ask, "defer" => Defer, "deny" => Deny);

impl Ruling {
    pub fn permission(self) -> Option<Permission> {
        match self {
            Self::None => None,
            Self::Allow => Some(Permission::Allow),
            Self::Ask => Some(Permission::Ask),
            Self::Defer => Some(Permission::Defer),
            Self::Deny => Some(Permission::Deny),
        }
    }
}
