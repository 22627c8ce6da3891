//! Claims about what is decided of an event or a call.

use std::ops::RangeInclusive;

use crate::agents::Decision;
use crate::agents::hooks::{HookOutcome, Permission};
use crate::base::diagnostic::{Label, clip};
use crate::checks::explanation::Explanation;
use crate::checks::mismatch::{Judgement, check, observed};
use crate::checks::{Mismatch, Observation};

pub fn blocks(hook: &HookOutcome, expected: bool) -> Judgement {
    is_asked(hook)?;
    check(hook.blocks == expected, || Mismatch::Blocks {
        seen: hook.blocks,
        reasons: hook.reasons.clone(),
        caveats: hook.caveats.clone(),
    })?;
    if expected { Ok(()) } else { within_the_rules(hook, None) }
}

pub fn permission(hook: &HookOutcome, expected: Option<Permission>) -> Judgement {
    is_asked(hook)?;
    check(hook.permission == expected, || Mismatch::Permission {
        expected,
        seen: hook.permission,
        caveats: hook.caveats.clone(),
    })?;
    within_the_rules(hook, expected)
}

pub fn of_policy(seen: &Observation, expected: &RangeInclusive<Decision>) -> Judgement {
    let answer = observed(seen.answer.as_ref())?;
    check(expected.contains(&answer.decision), || {
        let hooks = seen.hook.iter().filter(|_| answer.is_a_hooks).flat_map(|hook| &hook.ran);
        let wanted =
            if answer.decision < *expected.start() { expected.start() } else { expected.end() };
        let told = Explanation::new(format!(
            "expected `{wanted}`, but the call {}",
            answer.decision.as_verb()
        ))
        .list(Label::Because, &answer.causes)
        .list(
            Label::Reason,
            Some(clip(answer.reason.trim(), 500)).filter(|reason| !reason.is_empty()),
        );
        Mismatch::Broken(
            told.list(Label::Note, hooks.map(|place| format!("the hook at {place} was asked"))),
        )
    })
}

/// What a hook answers means nothing if the agent would never ask it.
fn is_asked(hook: &HookOutcome) -> Judgement {
    let earlier = hook.overruling.clone().filter(|rule| rule.precedes_hooks);
    earlier.map_or(Ok(()), |rule| Err(Mismatch::Overruled(rule)))
}

/// A case may not say that a call gets further than the permission rules let it.
fn within_the_rules(hook: &HookOutcome, asserted: Option<Permission>) -> Judgement {
    let stricter = hook.overruling.clone().filter(|rule| Some(rule.permission) > asserted);
    stricter.map_or(Ok(()), |rule| Err(Mismatch::Overruled(rule)))
}
