//! What the replay driver must know of an agent's own program.

use serde_json::Value;

use super::{Play, Played, Response, Script};
use crate::agents::AgentError;
use crate::agents::hooks::{Event, HookOutcome, Permission, Scene, ToolRequest};
use crate::workspace::Launch;

/// No key, endpoint or setting of the user's may reach a replay, even through `pass_env`.
const WITHHELD: &[&str] = &[
    "OPENAI_",
    "CODEX_",
    "GEMINI_",
    "GOOGLE_",
    "COPILOT_",
    "GH_",
    "GITHUB_TOKEN",
    "ANTHROPIC_",
    "CLAUDE_",
];

/// How one agent's CLI is made to fire an event, and how to read what it did.
pub trait Cli: Sync {
    /// How the names of the variables start that it must not get.
    fn withheld(&self) -> &'static [&'static str] {
        WITHHELD
    }

    /// A variable that it gives to its hooks, and does not have itself.
    fn mark_of_children(&self) -> &'static str;

    /// A call of the shell tool that `launch` keeps from running.
    fn shell_call(&self, command: &str) -> ToolRequest;

    /// What the user and the model do to bring the event about, if that can be done harmlessly.
    fn script(&self, scene: &Scene<'_>) -> Result<Script, AgentError>;

    /// Sets the CLI up to talk to `url`. The launch lacks its program.
    fn launch(&self, play: &Play<'_>, url: &str) -> Result<Launch, AgentError>;

    /// Whether `path` is where the CLI asks for the model's next turn.
    fn is_turn(&self, path: &str) -> bool;

    /// The model's reply to the last of `requests`.
    fn reply(&self, script: &Script, requests: &[Value]) -> Response;

    /// What the CLI did about the event's hooks. `None` if it never got to the event.
    fn read(&self, played: &Played<'_>, scene: &Scene<'_>) -> Result<Option<Visible>, AgentError>;
}

/// As much of an outcome as a CLI lets be seen. `None` stands for what it does not show.
#[derive(Debug, Default)]
pub struct Visible {
    pub fired: Option<usize>,
    pub blocks: bool,
    pub permission: Option<Permission>,
    /// Whether an approval would be in `permission`.
    pub shows_approval: bool,
    pub halts: bool,
    pub reasons: Vec<String>,
    pub context: Option<Vec<String>>,
    pub shown: Option<Vec<String>>,
}

impl Visible {
    /// The outcome, with what is not shown taken from `simulated`, so that it is not compared.
    pub fn over(self, simulated: &HookOutcome, played: &Played<'_>) -> HookOutcome {
        let redacted = |texts: Vec<String>| {
            texts.iter().map(|text| played.play.layout().redact_text(text)).collect()
        };
        let arrived = || {
            let told = played.told();
            simulated.context.iter().filter(|text| told.contains(text.trim())).cloned().collect()
        };
        let approval = simulated
            .permission
            .filter(|ruling| *ruling == Permission::Allow && !self.blocks && !self.shows_approval);
        HookOutcome {
            fired: self.fired.unwrap_or(simulated.fired),

            blocks: self.blocks,
            permission: self.permission.or(approval),
            halts: self.halts,
            reasons: redacted(self.reasons),
            context: self.context.map_or_else(arrived, redacted),
            shown: self.shown.unwrap_or_else(|| simulated.shown.clone()),
            ..HookOutcome::default()
        }
    }

    /// Adds a denial that the model is told in a call's result.
    pub fn denied(self, event: Event, reason: Option<&str>) -> Self {
        let permission = reason.filter(|_| event.is_guard()).map(|_| Permission::Deny);
        Self {
            blocks: self.blocks || reason.is_some(),
            permission,
            reasons: reason.map(str::to_owned).into_iter().collect(),
            ..self
        }
    }
}

impl From<HookOutcome> for Visible {
    fn from(whole: HookOutcome) -> Self {
        let HookOutcome { fired, blocks, permission, halts, reasons, context, shown, .. } = whole;
        Self {
            fired: Some(fired),
            blocks,
            permission,
            shows_approval: true,
            halts,
            reasons,
            context: Some(context),
            shown: Some(shown),
        }
    }
}
