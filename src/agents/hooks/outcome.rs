//! What came of firing an event's hooks, whatever the agent.

use std::time::Duration;

use derive_more::Display;
use serde_json::Value;
use strum::IntoStaticStr;

use crate::base::diagnostic::Span;

/// A guard's ruling on a tool call, from the most lenient to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Permission {
    Allow,
    Ask,
    Defer,
    Deny,
}

impl Permission {
    pub const ALL: [Self; 4] = [Self::Allow, Self::Ask, Self::Defer, Self::Deny];

    pub fn name(self) -> &'static str {
        self.into()
    }
}

/// The joint effect of the hooks that ran for one event.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct HookOutcome {
    /// How many hooks ran.
    pub fired: usize,
    /// Where each of them is registered, as far as that is known.
    pub ran: Vec<Span>,
    /// What each of those cost that was really called.
    pub costs: Vec<HookCost>,
    /// Why each of the others did not.
    pub passed_over: Vec<String>,
    pub blocks: bool,
    pub permission: Option<Permission>,
    pub halts: bool,
    /// Why it blocks, as far as the model is told.
    pub reasons: Vec<String>,
    /// What is added to the model's context.
    pub context: Vec<String>,
    /// What the user is shown.
    pub shown: Vec<String>,
    pub updated_input: Option<Value>,
    pub overruling: Option<Overruling>,
    /// How this agent differs from Claude Code, in ways that could explain an unexpected decision.
    pub caveats: Vec<String>,
    /// What breaks the `valid` law.
    pub flaws: Vec<Flaw>,
    /// Whether one of those is a crash, which no agent is to blame for.
    pub has_crashed: bool,
    /// Hooks of the event that can never fire as they are written.
    pub dead: Vec<Flaw>,
    /// Reasons that a hook gave where the agent does not read them.
    pub lost_reasons: Vec<Flaw>,
    /// Hooks whose decision holds only in some sessions.
    pub unsteady: Vec<Flaw>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct HookCost {
    /// Its event, and what it runs.
    pub hook: String,
    pub elapsed: Duration,
    pub cpu: Option<Duration>,
}

/// A permission rule that stops the call whatever its hooks say.
#[derive(Clone, Debug, PartialEq)]
pub struct Overruling {
    pub permission: Permission,
    /// Which it is and where, in words.
    pub rule: String,
    /// Whether the agent refuses the call without asking any hook.
    pub precedes_hooks: bool,
}

/// A hook whose answer the agent refuses or loses.
#[derive(Clone, Debug, PartialEq, Display)]
#[display("{hook}: {why}")]
pub struct Flaw {
    /// Where the hook is registered.
    pub hook: String,
    /// The dialect's account of it, with what to do.
    pub why: String,
}

impl HookOutcome {
    /// Whether the agent and the user notice nothing of the hooks.
    pub fn is_silent(&self) -> bool {
        let decides =
            self.blocks || self.halts || self.permission.is_some() || self.updated_input.is_some();
        !decides && self.context.is_empty() && self.shown.is_empty()
    }
}
