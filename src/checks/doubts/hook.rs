//! Doubts about what a hook was sent, and about what it answered.

use crate::agents::hooks::{Firing, HookOutcome, Permission};
use crate::agents::{AgentKind, Decision, claude_code};
use crate::base::diagnostic::{clip, code_list, is_near_miss};
use crate::checks::laws::fires;
use crate::checks::{Block, Claim, Doubt, DoubtKind};

pub fn about_firing(firing: &Firing) -> impl Iterator<Item = Doubt> {
    about_input(firing).into_iter().chain(about_payload(firing))
}

pub(super) fn about_outcome(block: &Block, hook: &HookOutcome) -> Vec<Doubt> {
    // Where a hook was expected and none fired, `fires` names the same matcher.
    let is_named =
        hook.fired == 0 && block.assertions.iter().any(|one| one.upholds(&fires::SWITCH));
    let flaws = [
        (DoubtKind::DeadMatcher, hook.dead.first().filter(|_| !is_named)),
        (DoubtKind::LostReason, hook.lost_reasons.first()),
        (DoubtKind::Unsteady, hook.unsteady.first()),
    ];
    let of_flaws =
        flaws.into_iter().filter_map(|(kind, flaw)| Some(kind.because(flaw?.to_string())));
    unasked_decisions(block, hook).into_iter().chain(of_flaws).collect()
}

/// Each of these has one key, and a case that writes the key has thought of it, even under an xfail.
fn unasked_decisions(block: &Block, hook: &HookOutcome) -> Vec<Doubt> {
    let lacks = |is_it: fn(&Claim) -> bool| !block.claims().any(is_it);
    // A policy's call that is stopped is stopped, whatever else its hooks do.
    if !lacks(|claim| matches!(claim, Claim::Decision(range) if *range.start() > Decision::Runs)) {
        return Vec::new();
    }

    let mut doubts = Vec::new();
    if hook.halts && lacks(|claim| matches!(claim, Claim::Halts(_))) {
        doubts.push(DoubtKind::Halts.because("the hook ends the agent's whole run"));
    }
    if hook.permission == Some(Permission::Allow)
        && lacks(|claim| matches!(claim, Claim::Permission(_) | Claim::Decision(_)))
    {
        doubts.push(
            DoubtKind::Grants
                .because("the hook allows the call, which skips the user's own permission prompt"),
        );
    }
    if let Some(input) = &hook.updated_input
        && lacks(|claim| matches!(claim, Claim::UpdatedInput(_)))
    {
        let message = format!("the hook rewrites the call to {}", clip(&input.to_string(), 200));
        doubts.push(DoubtKind::Rewrites.because(message));
    }
    doubts
}

/// A guard that does not find its key in the input lets anything through.
fn about_input(firing: &Firing) -> Option<Doubt> {
    let call = firing.call.as_ref().filter(|_| !firing.payload.contains_key("tool_input"))?;
    let lacking = claude_code::incomplete_keys(call);
    if lacking.is_empty() {
        return None;
    }
    let (tool, lacking, agent) = (&call.tool, code_list(lacking), AgentKind::default().title());
    Some(
        DoubtKind::PartialCall
            .because(format!("the {tool} call lacks {lacking}, which {agent} always sends")),
    )
}

/// A key that is nearly one of the agent's is sent beside that one, which keeps its usual value.
fn about_payload(firing: &Firing) -> Option<Doubt> {
    let known = claude_code::payload_keys(firing.event);
    firing.payload.keys().filter(|key| !known.contains(&key.as_str())).find_map(|key| {
        let meant = known
            .iter()
            .find(|proper| is_near_miss(key, proper) && !firing.payload.contains_key(**proper))?;
        let (agent, event) = (AgentKind::default().title(), firing.event);
        Some(
            DoubtKind::PayloadKey
                .because(format!("{agent} sends no `{key}` with {event}; did you mean `{meant}`?")),
        )
    })
}
