//! A stage's `hook` block.

use super::block::{Calls, Changes, Converges, TextTests};
use super::doubts::Doubts;
use super::laws::{HasLaws, Laws};
use super::step::Write;
use super::xfail::Xfail;
use crate::agents::hooks::Permission;
use crate::base::diagnostic::Spanned;
use crate::base::yaml::{Entries, Json, Text, Timeout, apply, keys, words};
use crate::checks::Surface;

#[apply(keys)]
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
    /// The user's prompt, for UserPromptSubmit and UserPromptExpansion.
    pub prompt: Option<Text>,
    /// Fields to merge over the generated payload.
    pub payload: Option<Spanned<Entries<Json>>>,
    /// The folder of the project in which the agent is working.
    pub cwd: Option<Text>,
    /// What was said and done before the event. It becomes the transcript.
    pub conversation: Option<Spanned<Vec<Spanned<Said>>>>,
    /// The whole text of the transcript file, in place of a generated one.
    pub transcript: Option<Text>,
    /// The skill that is in use, so that the hooks in its frontmatter run.
    pub skill: Option<Text>,
    /// The subagent inside which the event happens, so that the hooks in its frontmatter run.
    pub subagent: Option<Text>,
    /// The values that the user gave the plugin's options.
    pub user_config: Option<Spanned<Entries<Json>>>,
    /// What the model replies to a `prompt` handler.
    pub verdict: Option<Verdict>,
    /// What the server replies to an `http` handler whose address is not on this machine.
    pub response: Option<Spanned<Response>>,
    /// Whether the action does not go ahead unattended. False unless `permission` or `halts` is written.
    pub blocks: Option<Spanned<bool>>,
    /// Texts in the reason that reaches the model.
    pub names: Vec<Text>,
    /// Texts that are not in it.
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
    pub calls: Calls,
    /// Values of the target's log afterwards, by the names that its profile gives them.
    pub log: Option<Spanned<Entries<usize>>>,
    /// The most CPU time that any one hook may take; the suite's unless written.
    pub max_cpu: Option<Spanned<Timeout>>,
    #[schemars(flatten)]
    pub laws: Laws<Self>,
    /// Doubts that this block raises on purpose.
    pub doubts: Doubts,
    pub xfail: Option<Spanned<Xfail>>,
}

impl HasLaws for Hook {
    const SURFACE: Option<Surface> = Some(Surface::Hook);
}

/// One of: what the user says, what the agent says, or a call that the agent makes.
#[apply(keys)]
pub struct Said {
    pub user: Option<Text>,
    pub agent: Option<Text>,
    pub tool: Option<Text>,
    /// The tool's input. A Write or an Edit is made.
    pub input: Option<Entries<Json>>,
}

#[apply(keys)]
pub struct Verdict {
    /// Whether the model finds nothing to object to.
    pub ok: bool,
    pub reason: Option<Text>,
    /// Whether the condition can never be met, which lets the agent stop.
    pub impossible: Option<bool>,
}

#[apply(keys)]
pub struct Response {
    /// The HTTP status. The default is 200.
    pub status: Option<Spanned<usize>>,
    /// Text, or a map that is sent as JSON.
    pub body: Option<Json>,
}

/// What hooks say of a tool call. With `none`, the user's own permission rules decide.
#[apply(words)]
pub enum Ruling {
    None,
    Allow,
    Ask,
    Defer,
    Deny,
}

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
