//! What an agent makes of one hook's reply.

use std::time::Duration;

use serde_json::Value;

use crate::hooks::Permission;

#[derive(Debug, Default)]
pub struct Effect {
    pub blocks: bool,
    pub permission: Option<Permission>,
    pub halts: bool,
    pub reason: Option<String>,
    pub context: Option<String>,
    pub shown: Vec<String>,
    pub rewrite: Option<Value>,
    pub elapsed: Duration,
    /// Why the agent counts the hook as failed, whatever it then does.
    pub failure: Option<String>,
    /// Whether the other hooks' answers are lost with it.
    pub voids_all: bool,
    /// Why the model is not told the reason that the hook gave.
    pub lost_reason: Option<&'static str>,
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
}
