//! Puts each hook expectation of a case to the agent's own program as well.

use super::{Conclusion, Engine, Raised, Results, Topic, Warning};
use crate::agents::AgentError;
use crate::base::diagnostic::Diagnostic;
use crate::checks::{Action, Block, Claim, Conditions, Need, Observation, doubts, judge};
use crate::gate::Fault;
use crate::workspace::Executor;

/// Adds a conclusion for each hook block that was observed, or a warning that says why not.
pub fn add_replays(engine: &Engine, results: &mut Results) {
    let agent = results.case.agent;
    let Some(program) = engine.options.program_of(agent) else { return };
    let Results { case, trials, conclusions, warnings, doubts, .. } = results;
    for (block, observed) in case.blocks().zip(&trials[0].blocks) {
        let simulated = observed.seen.hook.clone().unwrap_or_default();
        let Action::Hook(firing) = &block.action else { continue };
        let topic = Topic::Replay(block.id);
        // A session fires other events too and leaves files behind, so each gets its own workspace.
        let replay = |executor: &Executor<'_>| match program.replay(
            executor,
            &case.suite.installation,
            firing,
            &simulated,
        ) {
            Err(AgentError::Unreplayable(why)) => Ok(Err(why)),
            Ok(outcome) => Ok(Ok(Observation {
                hook: Some(outcome),
                attempts: executor.take_attempts(),
                secrets: executor.layout().secrets.clone(),
                ..Observation::default()
            })),
            Err(error) => {
                Err(Fault::from(error).after(executor.take_attempts().unwrap_or_default()))
            }
        };
        match engine.at_block(case, block.id, replay) {
            Ok(Ok(seen)) => {
                let problem = disagreement(block, &seen, &trials[0].conditions);
                conclusions.push(Conclusion::stated(topic, problem));
            }
            Ok(Err(why)) => {
                let doubt = doubts::case::not_replayed(&why);
                if case.suite.is_strict && !case.settled.contains(&doubt.kind) {
                    let problem = doubt.diagnostic(Some(&block.span));
                    conclusions.push(Conclusion::stated(
                        Topic::Doubt(block.id, doubt.clone()),
                        Some(problem),
                    ));
                    doubts.push(Raised::new(case, block.id, doubt));
                }
                warnings.push(Warning::NotReplayed { line: block.span.line(), why });
            }
            Err(fault) => {
                let problem = Diagnostic::at(&block.span, format!("in {}, {fault}", agent.title()));
                conclusions.push(Conclusion::error(topic, problem));
            }
        }
    }
}

/// The first of the block's claims about the decision that the program's own outcome turns red.
fn disagreement(block: &Block, seen: &Observation, conditions: &Conditions) -> Option<Diagnostic> {
    let is_replayed = |claim: &Claim| {
        claim
            .needs()
            .iter()
            .all(|need| matches!(need, Need::Decision | Need::Text | Need::Attempts))
    };
    let mut judged = block.assertions.iter().zip(judge::block(block, seen, conditions));
    let (assertion, verdict) = judged
        .find(|(assertion, verdict)| is_replayed(&assertion.claim) && verdict.status.is_red())?;
    let Some(mismatch) = verdict.mismatch else {
        return Some(Diagnostic::at(
            &assertion.span,
            format!("in {}, this holds despite its xfail", conditions.agent.title()),
        ));
    };
    let mut explanation = mismatch.explain();
    // The advice is for the case's author, and a disagreement is not theirs to mend.
    explanation.notes.retain(|note| note.label != Some(crate::base::diagnostic::Label::Help));
    let message = format!("in {}, {}", conditions.agent.title(), explanation.message);
    Some(Diagnostic { notes: explanation.notes, ..Diagnostic::at(&assertion.span, message) })
}
