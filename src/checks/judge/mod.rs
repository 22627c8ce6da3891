//! Compares claims with observations. Nothing here touches a file or starts a process.

mod decision;
mod files;
mod findings;
mod index;
mod pairing;
mod session;
mod text;

use std::sync::Arc;

use findings::FindingsJudge;
pub use index::FindingIndex;
use serde_json::Value;

use super::mismatch::{Judgement, check, observed};
use super::{
    Assertion, AssertionId, Block, Channel, Claim, Conditions, Doubt, Key, Mismatch, Observation,
    Status, Xfail,
};
use crate::checks::laws::{fires, valid};
use crate::checks::{Need, doubts};
use crate::workspace::{ArgPattern, Secrets, ShimCall};

/// The judgement of one assertion.
#[derive(Clone, Debug)]
pub struct Verdict {
    pub id: AssertionId,
    pub status: Status,
    /// Why it does not hold, whether or not that was expected.
    pub mismatch: Option<Mismatch>,
    /// The xfail that applied.
    pub xfail: Option<Arc<Xfail>>,
}

/// One verdict for each of the block's assertions, in their order.
pub fn block(block: &Block, seen: &Observation, conditions: &Conditions) -> Vec<Verdict> {
    let findings = seen
        .findings
        .as_ref()
        .map(|findings| FindingsJudge::new(block, findings, conditions, &seen.secrets));
    let judge = Judge { block, seen, conditions, findings };
    let verdict = |(index, assertion): (usize, &Assertion)| {
        if seen.crash.is_some() && !outlasts_a_crash(assertion) {
            return Verdict {
                id: assertion.id,
                status: Status::NotCovered,
                mismatch: None,
                xfail: None,
            };
        }
        let mismatch = judge.claim(index, assertion, &assertion.claim).err();
        let xfail = assertion.xfail_in(conditions).cloned();
        let status = match (&mismatch, &xfail) {
            (Some(Mismatch::Untried(_)), _) if assertion.is_implied => Status::NotCovered,
            (Some(Mismatch::Unobserved(_) | Mismatch::Untried(_)), _) => Status::Error,
            (None, None) => Status::Pass,
            (None, Some(_)) => Status::UnexpectedPass,
            (Some(_), None) => Status::Fail,
            (Some(_), Some(_)) => Status::ExpectedFail,
        };
        Verdict { id: assertion.id, status, mismatch, xfail }
    };
    let mut verdicts: Vec<_> = block.assertions.iter().enumerate().map(verdict).collect();
    if seen.hook.as_ref().is_some_and(|hook| !hook.has_crashed) {
        excuse_the_cause(block, &mut verdicts);
    }
    // A file's markers are one assertion to an xfail, which is met if any of them fails.
    let is_marker =
        |verdict: &Verdict| block.assertion(verdict.id).is_some_and(|own| own.key == Key::MARKERS);
    if verdicts.iter().any(|verdict| verdict.status == Status::ExpectedFail && is_marker(verdict)) {
        for held in verdicts
            .iter_mut()
            .filter(|verdict| verdict.status == Status::UnexpectedPass && is_marker(verdict))
        {
            (held.status, held.xfail) = (Status::Pass, None);
        }
    }
    verdicts
}

/// The doubts that the block has not settled. A block that fails is spared those about what it did not
/// ask for, since its failure says more.
pub fn open_doubts(
    block: &Block,
    seen: &Observation,
    verdicts: &[Verdict],
    conditions: &Conditions,
) -> Vec<Doubt> {
    let mut open = seen.doubts.clone();
    if verdicts
        .iter()
        .all(|verdict| !matches!(verdict.status, Status::Fail | Status::UnexpectedPass))
    {
        open.extend(doubts::unasked(block, seen, conditions));
    }
    open.retain(|doubt| {
        !block.claims().any(|claim| matches!(claim, Claim::Doubted(kind) if *kind == doubt.kind))
    });
    open
}

struct Judge<'a> {
    block: &'a Block,
    seen: &'a Observation,
    conditions: &'a Conditions,
    findings: Option<FindingsJudge<'a>>,
}

impl Judge<'_> {
    fn claim(&self, index: usize, assertion: &Assertion, claim: &Claim) -> Judgement {
        let seen = self.seen;
        let findings = || observed(self.findings.as_ref());
        let hook = || observed(seen.hook.as_ref());
        match claim {
            Claim::Exit(expected) => exit(*expected, seen.exit),
            Claim::Count(tally, expected) => findings()?.count(*tally, *expected),
            Claim::Json(query, expected) => {
                findings()?.json(query, &masked(expected, &seen.secrets))
            }
            Claim::Reported(wanted, count) => findings()?.reported(index, wanted, *count),
            Claim::Absent(wanted) => findings()?.absent(wanted),
            Claim::Diagnostics(parts) => findings()?.diagnostics(parts),
            Claim::Exact(_) => findings()?.exact(),
            Claim::Text(channel, test) => text::of_channel(seen, *channel, test),
            Claim::File(path, test) => files::content(
                path,
                observed(seen.files.get(path))?.entry.as_ref(),
                test,
                &seen.secrets,
            ),
            Claim::Unchanged(path) => files::unchanged(seen, path),
            Claim::Changes { listed, only, journal } => {
                files::changes(seen, listed, *only, journal)
            }
            Claim::Law(law) => law.judge(seen),
            Claim::Calls(shim, expected) => {
                calls(shim, expected, observed(seen.calls.get(shim))?, &seen.secrets)
            }
            Claim::Blocks(expected) => decision::blocks(hook()?, *expected),
            Claim::Permission(expected) => decision::permission(hook()?, *expected),
            Claim::Decision(expected) => decision::of_policy(seen, expected),
            Claim::Halts(expected) => hook().and_then(|hook| {
                check(hook.halts == *expected, || Mismatch::Halts { seen: hook.halts })
            }),
            Claim::UpdatedInput(expected) => hook().and_then(|hook| {
                check(hook.updated_input == Some(masked(expected, &seen.secrets)), || {
                    Mismatch::UpdatedInput { seen: hook.updated_input.clone() }
                })
            }),

            Claim::Log(name, expected) => {
                let seen = *observed(seen.log.get(name))?;
                check(seen == Some(*expected), || Mismatch::Log {
                    name: name.clone(),
                    expected: *expected,
                    seen,
                })
            }
            Claim::Exists(path, true) => {
                check(observed(seen.files.get(path))?.entry.is_some(), || Mismatch::NotAFile {
                    path: path.clone(),
                    seen: None,
                })
            }
            Claim::Exists(path, false) => {
                check(observed(seen.files.get(path))?.entry.is_none(), || {
                    Mismatch::Exists(path.clone())
                })
            }
            Claim::Tools(test) => session::tools(observed(seen.session.as_ref())?, test),
            Claim::Script(script, expected) => exit(*expected, seen.scripts.get(script).copied()),
            Claim::Routes(tests) => {
                tests.iter().try_for_each(|test| text::of_channel(seen, Channel::Output, test))
            }

            Claim::Survives(_) => {
                seen.crash.clone().map_or(Ok(()), |how| Err(Mismatch::Crashed(how)))
            }
            Claim::Doubted(kind) => {
                let judged = doubts::unasked(self.block, seen, self.conditions);
                let is_raised = seen.doubts.iter().chain(&judged).any(|doubt| doubt.kind == *kind);
                // The case speaks of its files as they are written.
                check(is_raised || self.conditions.variation.is_some(), || {
                    Mismatch::Undoubted(*kind)
                })
            }
            Claim::Not(law) => match self.claim(index, assertion, law) {
                Ok(()) => Err(Mismatch::Holds(assertion.key)),
                Err(unknown @ (Mismatch::Unobserved(_) | Mismatch::Untried(_))) => Err(unknown),
                Err(_) => Ok(()),
            },
        }
    }
}

fn exit(expected: u8, seen: Option<u8>) -> Judgement {
    let seen = observed(seen)?;
    check(seen == expected, || Mismatch::Exit { expected, seen })
}

fn calls(
    shim: &str,
    expected: &[Vec<ArgPattern>],
    seen: &[ShimCall],
    secrets: &Secrets,
) -> Judgement {
    let fits = |(call, patterns): (&ShimCall, &Vec<ArgPattern>)| {
        call.len() == patterns.len()
            && call.iter().zip(patterns).all(|(arg, pattern)| {
                pattern.accepts(arg) || pattern.accepts(&secrets.unmask_text(arg))
            })
    };
    check(seen.len() == expected.len() && seen.iter().zip(expected).all(fits), || Mismatch::Calls {
        shim: shim.to_owned(),
        seen: seen.to_vec(),
    })
}

/// An agent that loses a decision breaks `valid` or `fires` with it, and its xfail means that too.
fn excuse_the_cause(block: &Block, verdicts: &mut [Verdict]) {
    let met = verdicts.iter().filter(|verdict| verdict.status == Status::ExpectedFail);
    let Some(xfail) =
        met.filter_map(|verdict| verdict.xfail.clone()).find(|xfail| xfail.covers_causes)
    else {
        return;
    };
    for (assertion, verdict) in block.assertions.iter().zip(verdicts) {
        let is_cause = assertion.is_implied
            && (assertion.upholds(&valid::SWITCH) || assertion.upholds(&fires::SWITCH));
        if is_cause && verdict.status == Status::Fail {
            (verdict.status, verdict.xfail) = (Status::ExpectedFail, Some(xfail.clone()));
        }
    }
}

/// A crash leaves nothing else to be judged.
fn outlasts_a_crash(assertion: &Assertion) -> bool {
    matches!(assertion.claim, Claim::Survives(_)) || assertion.claim.needs() == [Need::Attempts]
}

/// An expected value, as it would be seen.
fn masked(expected: &Value, secrets: &Secrets) -> Value {
    serde_json::from_str(&secrets.mask_text(&expected.to_string()))
        .unwrap_or_else(|_| expected.clone())
}
