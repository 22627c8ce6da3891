//! Puts each hook expectation of a case to the real CLI as well.

use super::execution::Execution;
use super::ledger::Ledger;
use super::{Record, Runner};
use crate::agent::{Agent, Unreplayable};
use crate::diagnostic::Diagnostic;
use crate::hooks::{Firing, HookOutcome};
use crate::judge;
use crate::outcome::{AssertionReport, CaseReport, Fault, Key, Observation, Status, Surface};
use crate::plan::{Block, Case, Claim, Need, Probe};

impl Runner<'_> {
    /// Adds a `replay` assertion for each hook block that was observed, or a warning that says why not.
    pub(super) fn replay(&self, agent: &Agent, record: &Record, report: &mut CaseReport) {
        let blocks = record.case.staged_blocks();
        for (index, (stage, block)) in blocks.take(record.blocks.len()).enumerate() {
            let Probe::Hook(firing) = &block.probe else { continue };
            let (status, problem) = match self.fire_for_real(agent, &record.case, index, firing) {
                Ok(Ok(outcome)) => disagreement(block, outcome)
                    .map_or((Status::Pass, None), |problem| (Status::Fail, Some(problem))),
                Ok(Err(Unreplayable(why))) => {
                    report.warnings.push(format!(
                        "the hook on line {} was not replayed: {why}",
                        block.span.line()
                    ));
                    continue;
                }
                Err(fault) => (
                    Status::Error,
                    Some(Diagnostic::at(&block.span, format!("in Claude Code, {fault}"))),
                ),
            };
            report.surfaces.entry(Surface::Hook).or_default().assertions.push(AssertionReport {
                stage: stage.name.clone(),
                key: Key("replay").to_string(),
                line: block.span.line(),
                status,
                subject: block.subject.clone(),
                problem: problem.map(Box::new),
                ..AssertionReport::default()
            });
        }
    }

    /// A session fires other events too and leaves files behind, so each replay gets a machine
    /// of its own, brought up to the block.
    fn fire_for_real(
        &self,
        agent: &Agent,
        case: &Case,
        index: usize,
        firing: &Firing,
    ) -> Result<Result<HookOutcome, Unreplayable>, Fault> {
        let execution = Execution { runner: self, case, model: None };
        let machine = execution.build().map_err(|stop| *stop.fault)?;
        let mut scratch = CaseReport::default();
        let mut ledger = Ledger::new(case, &mut scratch, false);
        let advanced = execution
            .advance(&machine, Some(index), &mut ledger, &mut Vec::new())
            .map_err(|stop| *stop.fault);
        let outcome = advanced.and_then(|()| agent.replay(&machine, &case.suite, firing));
        ledger.close(machine);
        outcome
    }
}

/// The first of the block's claims about the decision that the CLI's own outcome turns red.
fn disagreement(block: &Block, outcome: HookOutcome) -> Option<Diagnostic> {
    let verdicts =
        judge::block(block, &Observation { hook: Some(outcome), ..Observation::default() });
    let is_replayed = |claim: &Claim| {
        claim.needs().iter().all(|need| matches!(need, Need::Decision | Need::Text))
    };
    let (assertion, verdict) =
        block.assertions.iter().zip(verdicts).find(|(assertion, verdict)| {
            is_replayed(&assertion.claim) && verdict.status.is_red()
        })?;
    let explanation = verdict.mismatch.map(|mismatch| mismatch.explain());
    let (message, notes) = explanation
        .map_or(("this holds despite its xfail".to_owned(), Vec::new()), |explanation| {
            (explanation.message, explanation.notes)
        });
    Some(Diagnostic {
        notes,
        ..Diagnostic::at(&assertion.span, format!("in Claude Code, {message}"))
    })
}
