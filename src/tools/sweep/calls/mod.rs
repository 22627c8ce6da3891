//! Fires a guard's hooks on the calls that a team has made before. No call is carried out.

mod masking;
mod past;
mod save;
mod summary;

use std::path::PathBuf;
use std::sync::Arc;

use masking::in_general;
pub use past::files_under;
use past::{PastCall, Reader};
use summary::{CallFault, Changed, Stopped, count_in};
pub use summary::{CallSummary, Group};

use super::breach::CRASH;
use crate::agents::hooks::Permission;

use crate::base::diagnostic::{Diagnostic, Label};
use crate::base::yaml::Draft;
use crate::case::source::{FoundCase, InMemory};
use crate::case::{Case, Derivation, Suite};
use crate::checks::DoubtKind;
use crate::checks::laws::fires;
use crate::engine::{Engine, HookTime, HookTimes, Trial};
use crate::gate::Fault;
use crate::workspace::{Fixture, RelPath};

/// Calls are swept so many at a time, which bounds what is held of them.
const SLICE: usize = 128;
/// These say that a case has not asked for something, and a past call asks for nothing.
const UNASKED: [DoubtKind; 4] =
    [DoubtKind::Halts, DoubtKind::Grants, DoubtKind::Rewrites, DoubtKind::PartialCall];

pub struct CallSweep<'a> {
    pub engine: &'a Engine,
    pub suite: &'a Arc<Suite>,
    /// The same suite with an older plugin.
    pub against: Option<&'a Arc<Suite>>,
    /// The files that each call's project starts with.
    pub project: &'a Fixture,
    /// The user's real HOME, as the transcripts name it.
    pub home: Option<PathBuf>,
}

/// What is kept of one call's trial.
struct Outcome {
    was_asked: bool,
    /// A permission rule stops the call, so a row may not say that it passes.
    is_overruled: bool,
    /// `None` if the hooks came to no decision.
    decision: Option<Stopped>,
    faults: Vec<CallFault>,
    times: Vec<HookTime>,
}

impl CallSweep<'_> {
    /// `tell` hears of each call that is done.
    pub fn run(
        &self,
        files: &[PathBuf],
        tell: &(impl Fn() + Sync),
    ) -> Result<CallSummary, Vec<Diagnostic>> {
        let mut summary = CallSummary {
            schema: "gateproof.calls/v1",
            changed: self.against.map(|_| Vec::new()),
            ..CallSummary::default()
        };
        let (mut reader, mut slice, mut times) =
            (Reader::new(self.home.clone()), Vec::new(), HookTimes::default());
        for file in files.iter().take_while(|_| self.engine.interrupt().is_none()) {
            let mut swept = Ok(());
            let read = reader.read(file, |call| {
                slice.push(call);
                if slice.len() == SLICE {
                    swept = self.sweep(&std::mem::take(&mut slice), &mut summary, &mut times, tell);
                }
                swept.is_ok() && self.engine.interrupt().is_none()
            });
            read.map_err(|error| vec![Diagnostic::cannot("read", file, error)])?;
            swept?;
        }
        self.sweep(&slice, &mut summary, &mut times, tell)?;
        summary.stopped.sort_by_key(|group| std::cmp::Reverse(group.count));
        Ok(CallSummary {
            hook_times: times.summary(),
            read: reader.tally,
            interrupted: self.engine.interrupt(),
            ..summary
        })
    }

    fn sweep(
        &self,
        slice: &[PastCall],
        summary: &mut CallSummary,
        times: &mut HookTimes,
        tell: &(impl Fn() + Sync),
    ) -> Result<(), Vec<Diagnostic>> {
        let fire = |past: &PastCall| -> Result<_, Vec<Diagnostic>> {
            let outcomes = (
                self.fire(self.suite, past)?,
                self.against.map(|suite| self.fire(suite, past)).transpose()?,
            );
            tell();
            Ok(outcomes)
        };
        for (past, outcomes) in
            slice.iter().zip(self.engine.each(slice, fire).map_err(|problem| vec![problem])?)
        {
            let (Some(now), was) = outcomes? else { continue };
            summary.calls += 1;
            summary.asked += usize::from(now.was_asked);
            if let Some((groups, was)) = summary
                .changed
                .as_mut()
                .zip(was.flatten())
                .filter(|(_, was)| was.permission() != now.permission())
            {
                count_in(groups, Changed { was: was.permission(), now: now.permission() }, past);
            }
            times.add(now.times);
            match now.decision {
                Some(decision) if !["none", "allow"].contains(&decision.permission) => {
                    count_in(&mut summary.stopped, decision, past)
                }
                Some(decision) if now.was_asked && now.faults.is_empty() && !now.is_overruled => {
                    count_in(&mut summary.passed, decision, past)
                }
                _ => {}
            }
            for fault in now.faults {
                count_in(&mut summary.faults, fault, past);
            }
        }
        Ok(())
    }

    /// It is `None` after an interrupt.
    fn fire(
        &self,
        suite: &Arc<Suite>,
        past: &PastCall,
    ) -> Result<Option<Outcome>, Vec<Diagnostic>> {
        let hook = Draft::map(
            [("event", Draft::text("PreToolUse"))].into_iter().chain(save::keys_of(past)),
        );
        let document = Draft::map([("stages", Draft::List(vec![Draft::map([("hook", hook)])]))]);
        let mut fixture = self.project.clone();
        if let Some(file) = save::folder_of(past).and_then(|file| RelPath::parse(&file).ok()) {
            fixture.add_text(&file, "");
        }
        let source =
            InMemory { folder: suite.folder.join("past-call"), document, fixture, native: None };
        let case = FoundCase::single(suite, source).for_each_agent().swap_remove(0).compile()?;
        let ran = self.engine.execute_derived(&case, &[Derivation::OnlyLaws]);
        let is_whole = |(_, trial): &(Case, Trial)| {
            !trial.stop.as_ref().is_some_and(|stop| matches!(*stop.fault, Fault::Interrupted))
        };
        Ok(ran.filter(is_whole).map(|(case, trial)| Outcome::of(&case, &trial, past)))
    }
}

impl Outcome {
    fn of(case: &Case, trial: &Trial, past: &PastCall) -> Self {
        let hook = trial.blocks.first().and_then(|block| block.seen.hook.as_ref());
        let decision = hook.map(|hook| {
            let unruled = if hook.halts {
                "halt"
            } else if hook.blocks {
                "deny"
            } else {
                "none"
            };
            let permission = hook
                .permission
                .filter(|ruling| *ruling > Permission::Allow || !hook.halts)
                .map_or(unruled, Permission::name);
            let texts = if hook.halts { &hook.shown } else { &hook.reasons };
            Stopped { permission, reason: in_general(&texts.join("\n"), past) }
        });
        let fault = |law, message: &str| CallFault { law, message: in_general(message, past) };
        // A call that no hook is asked about is only counted.
        let broken =
            case.assertions().filter(|law| law.key != fires::SWITCH.key).filter_map(|law| {
                let told = trial
                    .verdict(law.id)
                    .filter(|verdict| verdict.status.is_red())?
                    .mismatch
                    .as_ref()?
                    .explain();
                let causes = told.notes.iter().filter(|note| note.label == Some(Label::Because));
                Some(fault(
                    law.key.0,
                    &causes.fold(told.message.clone(), |message, cause| {
                        format!("{message}: {}", cause.text)
                    }),
                ))
            });
        let doubts = trial
            .doubts
            .iter()
            .filter(|raised| raised.is_red && !UNASKED.contains(&raised.doubt.kind));
        let doubts = doubts.map(|raised| fault(raised.doubt.kind.name(), &raised.doubt.message));
        let stop = trial.stop.iter().map(|stop| {
            fault(
                if stop.fault.is_breakdown() { CRASH.0 } else { "error" },
                &stop.fault.to_string(),
            )
        });
        Self {
            is_overruled: hook.is_some_and(|hook| hook.overruling.is_some()),
            was_asked: hook.is_none_or(|hook| hook.fired > 0),
            decision,
            faults: broken.chain(doubts).chain(stop).collect(),
            times: trial.hook_times().collect(),
        }
    }

    fn permission(&self) -> &'static str {
        self.decision.as_ref().map_or("error", |decision| decision.permission)
    }
}
