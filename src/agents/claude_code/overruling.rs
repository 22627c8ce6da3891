//! What the settings' permission rules mean for a case that is about hooks alone.

use serde_json::Value;

use super::plugin::{PermissionRule, RuledCall};
use super::select::ruled_call;
use crate::agents::NotRunnable;
use crate::agents::hooks::{Event, Heard, HookOutcome, Overruling, Permission, Scene};

/// The strictest rule that stops the call, as it was made or as the hooks have rewritten it.
pub fn strictest_rule(
    outcome: &HookOutcome,
    heard: &[Heard<'_>],
    payload: &Value,
    scene: &Scene<'_>,
) -> Result<Option<Overruling>, NotRunnable> {
    let Some(call) = ruled_call(payload, scene) else { return Ok(None) };
    let rewritten = outcome.updated_input.as_ref().map(|input| RuledCall { input, ..call });
    let rules = scene.registry.settings.iter().flat_map(PermissionRule::all_in);
    let stopping = rules.filter(|rule| {
        rule.permission > Permission::Allow
            && rewritten.into_iter().chain([call]).any(|call| rule.covers(call))
    });
    let Some(rule) = stopping.max_by_key(|rule| (rule.permission, rule.precedes_hooks(call)))
    else {
        return Ok(None);
    };
    if scene.firing.event == Event::PreToolUse {
        let (permission, precedes_hooks) = (rule.permission, rule.precedes_hooks(call));
        return Ok(Some(Overruling { permission, rule: rule.to_string(), precedes_hooks }));
    }
    match heard.first().filter(|_| rule.permission == Permission::Deny) {
        Some(first) => Err(first.hook.refusal(format!(
            "{rule} refuses the call before the hook is asked; test that in a `policy` table, or the hook without that rule"
        ))),
        None => Ok(None),
    }
}
