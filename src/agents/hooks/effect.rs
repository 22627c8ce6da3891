//! What an agent makes of one hook's reply.

use serde_json::Value;

use super::{Hook, HookOutcome, Permission, Reply};

#[derive(Debug, Default)]
pub struct Effect {
    pub blocks: bool,
    pub permission: Option<Permission>,
    pub halts: bool,
    pub reason: Option<String>,
    pub context: Option<String>,
    pub shown: Vec<String>,
    pub rewrite: Option<Value>,
    /// How the agent refuses or loses the answer, each with what to do.
    pub flaws: Vec<String>,
    /// Whether it blocks because the hook failed and asks for that, so that the failure is meant.
    pub fails_closed: bool,
    /// Why the agent counts the hook as failed, whatever it then does.
    pub failure: Option<String>,
    /// Whether the other hooks' answers are lost with it.
    pub voids_all: bool,
    /// Where the reason of a refusal belongs, if there is none there.
    pub lacks_reason: Option<&'static str>,
    /// Why the decision holds only in some sessions.
    pub unsteady: Option<&'static str>,
}

impl Effect {
    pub fn failed(why: impl Into<String>) -> Self {
        Self { failure: Some(why.into()), ..Self::default() }
    }

    /// A block whose reason both the model and the user get.
    pub fn block(is_guard: bool, reason: Option<&str>) -> Self {
        Self {
            blocks: true,
            permission: is_guard.then_some(Permission::Deny),
            reason: reason.map(str::to_owned),
            shown: reason.map(str::to_owned).into_iter().collect(),
            ..Self::default()
        }
    }

    /// A refusal of the input that the hook has put in the call's place.
    pub fn refused_input(lacking: &str) -> Self {
        let why = format!(
            "the new input replaces the whole input and lacks `{lacking}`, so the call is refused"
        );
        Self { blocks: true, ..Self::failed(why) }
    }

    /// The effect in an agent that waits until a hook's output is closed.
    pub fn unless_output_is_held(self, reply: &Reply) -> Self {
        let may_time_out = (self.blocks && reply.has_strays).then_some(
            "the block is lost at the timeout if the process that the hook left behind holds its output",
        );
        Self { unsteady: self.unsteady.or(may_time_out), ..self }
    }

    pub fn decides(&self) -> bool {
        self.blocks
            || self.halts
            || self.permission.is_some()
            || self.context.is_some()
            || self.rewrite.is_some()
    }

    /// What comes of `effects` where each counts in full. The last new input wins.
    pub fn sum<'a>(effects: impl IntoIterator<Item = &'a Self>) -> HookOutcome {
        let mut outcome = HookOutcome::default();
        for effect in effects {
            outcome.blocks |= effect.blocks;
            outcome.halts |= effect.halts;
            outcome.permission = outcome.permission.max(effect.permission);
            outcome.reasons.extend(effect.reason.clone());
            outcome.context.extend(effect.context.clone());
            outcome.shown.extend(effect.shown.iter().cloned());
            outcome.updated_input = effect.rewrite.clone().or(outcome.updated_input);
        }
        outcome.updated_input.take_if(|_| outcome.blocks || outcome.halts);
        outcome
    }
}

/// A hook that has run.
pub struct Heard<'a> {
    pub hook: &'a Hook,
    pub reply: Reply,
    pub effect: Effect,
}
