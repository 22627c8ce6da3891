//! Compares claims with observations. Nothing here touches a file or starts a process.

mod files;
mod findings;
mod pairing;
mod text;

use crate::outcome::{Mismatch, Observation, Status, Verdict};
use crate::plan::{Assertion, Block, Claim};
use findings::FindingsJudge;

/// `Ok` if a claim holds.
type Judgement = Result<(), Mismatch>;

/// One verdict for each of the block's assertions, in their order.
pub fn block(block: &Block, seen: &Observation) -> Vec<Verdict> {
    let findings = seen.findings.as_ref().map(|findings| FindingsJudge::new(block, findings));
    let judge = Judge { seen, findings };
    let verdict = |(index, assertion): (usize, &Assertion)| {
        let mismatch = judge.claim(index, assertion, &assertion.claim).err();
        let status = match (&mismatch, &assertion.xfail) {
            (Some(Mismatch::Unobserved), _) => Status::Error,
            (None, None) => Status::Pass,
            (None, Some(_)) => Status::UnexpectedPass,
            (Some(_), None) => Status::Fail,
            (Some(_), Some(_)) => Status::ExpectedFail,
        };
        Verdict { status, mismatch }
    };
    block.assertions.iter().enumerate().map(verdict).collect()
}

struct Judge<'a> {
    seen: &'a Observation,
    findings: Option<FindingsJudge<'a>>,
}

impl Judge<'_> {
    fn claim(&self, index: usize, assertion: &Assertion, claim: &Claim) -> Judgement {
        let seen = self.seen;
        let findings = || observed(self.findings.as_ref());
        let hook = || observed(seen.hook.as_ref());
        match claim {
            Claim::Exit(expected) => observed(seen.exit).and_then(|seen| {
                check(seen == *expected, || Mismatch::Exit { expected: *expected, seen })
            }),
            Claim::Count(tally, expected) => findings()?.count(*tally, *expected),
            Claim::Json(query, expected) => findings()?.json(query, expected),
            Claim::Reported(wanted, count) => findings()?.reported(index, wanted, *count),
            Claim::Absent(wanted) => findings()?.absent(wanted),
            Claim::Exact => findings()?.exact(),
            Claim::Text(channel, test) => text::of_channel(seen, *channel, test),
            Claim::File(path, test) => {
                files::content(path, observed(seen.files.get(path))?.entry.as_ref(), test)
            }
            Claim::Unchanged(path) => files::unchanged(seen, path),
            Claim::Changes { listed, only, journal } => {
                files::changes(seen, listed, *only, journal)
            }
            Claim::Confined { free, listed } => files::confined(seen, free.as_ref(), listed),
            Claim::Converges { stdout, journal } => files::converges(seen, stdout, journal),
            Claim::Calls(shim, expected) => {
                let calls = observed(seen.calls.get(shim))?;
                let fits = |(call, patterns): (&Vec<String>, &Vec<crate::machine::ArgPattern>)| {
                    call.len() == patterns.len()
                        && call.iter().zip(patterns).all(|(arg, pattern)| pattern.accepts(arg))
                };
                check(calls.len() == expected.len() && calls.iter().zip(expected).all(fits), || {
                    Mismatch::Calls { shim: shim.clone(), seen: calls.clone() }
                })
            }
            Claim::Blocks(expected) => hook().and_then(|hook| {
                check(hook.blocks == *expected, || Mismatch::Blocks {
                    seen: hook.blocks,
                    reasons: hook.reasons.clone(),
                })
            }),
            Claim::Permission(expected) => hook().and_then(|hook| {
                check(hook.permission == Some(*expected), || Mismatch::Permission {
                    expected: *expected,
                    seen: hook.permission,
                })
            }),
            Claim::Halts(expected) => hook().and_then(|hook| {
                check(hook.halts == *expected, || Mismatch::Halts { seen: hook.halts })
            }),
            Claim::UpdatedInput(expected) => hook().and_then(|hook| {
                check(hook.updated_input.as_ref() == Some(expected), || Mismatch::UpdatedInput {
                    seen: hook.updated_input.clone(),
                })
            }),
            Claim::Fires => hook().and_then(|hook| {
                check(hook.fired > 0, || Mismatch::NotFired(hook.passed_over.clone()))
            }),
            Claim::Valid => hook().and_then(|hook| {
                check(hook.flaws.is_empty(), || Mismatch::Invalid(hook.flaws.clone()))
            }),
            Claim::Log(name, expected) => {
                let seen = *observed(seen.log.get(name))?;
                check(seen == Some(*expected), || Mismatch::Log {
                    name: name.clone(),
                    expected: *expected,
                    seen,
                })
            }
            Claim::Not(law) => match self.claim(index, assertion, law) {
                Ok(()) => Err(Mismatch::Holds(assertion.key)),
                Err(Mismatch::Unobserved) => Err(Mismatch::Unobserved),
                Err(_) => Ok(()),
            },
        }
    }
}

fn observed<T>(part: Option<T>) -> Result<T, Mismatch> {
    part.ok_or(Mismatch::Unobserved)
}

fn check(holds: bool, mismatch: impl FnOnce() -> Mismatch) -> Judgement {
    if holds { Ok(()) } else { Err(mismatch()) }
}
