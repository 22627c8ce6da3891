//! Claims about what is decided of an event or a call.

use crate::agents::hooks::{HookOutcome, Permission};
use crate::checks::Mismatch;
use crate::checks::mismatch::{Judgement, check};

pub fn blocks(hook: &HookOutcome, expected: bool) -> Judgement {
    check(hook.blocks == expected, || Mismatch::Blocks {
        seen: hook.blocks,
        reasons: hook.reasons.clone(),
        caveats: hook.caveats.clone(),
    })?;
    if expected { Ok(()) } else { within_the_rules(hook, None) }
}

pub fn permission(hook: &HookOutcome, expected: Option<Permission>) -> Judgement {
    check(hook.permission == expected, || Mismatch::Permission {
        expected,
        seen: hook.permission,
        caveats: hook.caveats.clone(),
    })?;
    within_the_rules(hook, expected)
}

/// A case may not say that a call gets further than the permission rules let it.
fn within_the_rules(hook: &HookOutcome, asserted: Option<Permission>) -> Judgement {
    let stricter = hook.overruling.clone().filter(|rule| Some(rule.permission) > asserted);
    stricter.map_or(Ok(()), |rule| Err(Mismatch::Overruled(rule)))
}
