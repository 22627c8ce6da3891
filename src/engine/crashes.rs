//! What a block's commands mean for it, if they show that the gate died.

use crate::agents::hooks::Flaw;
use crate::case::Case;
use crate::checks::doubts::output;
use crate::checks::laws::valid;
use crate::checks::{Action, Block, Claim, Conditions, Observation};
use crate::gate::target::{Ended, Examiner, Symptom};
use crate::gate::{Crash, Fault};
use crate::workspace::{Ending, Layout, Ran, Shim, Variation};

pub struct Examination<'a> {
    pub case: &'a Case,
    pub layout: &'a Layout,
    pub block: &'a Block,
    pub conditions: &'a Conditions,
    /// Every command of the gate that ran for the block, second runs too.
    pub commands: Vec<&'a Ran>,
}

impl Examination<'_> {
    /// Turns a crash into an error, a breach of `valid`, or what the block's xfail expects.
    pub fn conclude(&self, observed: Result<Observation, Fault>) -> Result<Observation, Fault> {
        let refusals = Shim::take_refusals(self.layout);
        let mut result = self.with_symptoms(observed);
        if let Ok(seen) = &mut result {
            seen.doubts.extend(output::about_refusals(self.block, &refusals));
        }
        match (result, self.block.expected_crash(self.conditions)) {
            (Err(fault), Some(text)) if fault.is_breakdown() && self.shows(text) => {
                Ok(Observation { crash: Some(fault.to_string()), ..Observation::default() })
            }
            (Err(fault), Some(text)) if fault.is_breakdown() => {
                Err(Fault::OtherCrash { fault: Box::new(fault), expected: text.to_owned() })
            }
            (result, _) => result,
        }
    }

    fn with_symptoms(
        &self,
        mut observed: Result<Observation, Fault>,
    ) -> Result<Observation, Fault> {
        // Without its helper a guard is meant to complain, and only its decision counts.
        let lacks_a_helper = self.conditions.variation == Some(Variation::MissingTools);
        if lacks_a_helper || observed.as_ref().is_err_and(|fault| !fault.is_breakdown()) {
            return observed;
        }
        let hooks_of_agent = observed
            .as_ref()
            .ok()
            .and_then(|seen| seen.session.as_ref())
            .map(|session| session.hook_runs.clone());
        let ends: Vec<Ended<'_>> = match (&self.block.action, &hooks_of_agent) {
            // The agent's own output is a transcript, in which any program may have died.
            (Action::Agent(task), runs) => {
                // An eval's trial would be excluded for an error, and the plugin spared the blame.
                runs.iter().flatten().filter(|_| task.script.is_some()).map(Ended::from).collect()
            }
            _ => self.commands.iter().copied().map(Ended::from).collect(),
        };
        let examiner = self.examiner();
        for ended in &ends {
            match (examiner.examine(ended), &mut observed) {
                (Some(Symptom::Crash(crash)), Ok(Observation { hook: Some(hook), .. }))
                    if self.is_for_valid(crash.is_unstarted) =>
                {
                    // The dialect has its own, better words for a hook that did not start.
                    let is_said = crash.is_unstarted && !hook.flaws.is_empty();
                    let flaw = flaw_of(ended, &crash);
                    hook.has_crashed |= !crash.is_unstarted;
                    hook.flaws.splice(..0, (!is_said).then_some(flaw));
                }
                (Some(Symptom::Crash(crash)), Ok(seen)) if self.expects_no_start(ended) => {
                    seen.doubts.push(output::not_started(&crash));
                }
                (Some(Symptom::Crash(crash)), _) => return Err(Fault::Crashed(crash)),
                (Some(Symptom::Odd(oddity)), Ok(seen)) => {
                    let doubt = output::of_symptom(self.block, &oddity);
                    seen.doubts.extend(doubt.filter(|doubt| !seen.doubts.contains(doubt)));
                }
                _ => {}
            }
        }
        let mut endings = self.commands.iter().map(|ran| ran.output.ending);
        if let Ok(Observation { hook: Some(hook), .. }) = &mut observed {
            hook.has_crashed |= endings
                .clone()
                .any(|ending| matches!(ending, Ending::Signalled(_) | Ending::Exited(129..=159)));
        }
        match endings.find(|ending| matches!(ending, Ending::Signalled(_))) {
            Some(ending) if observed.is_ok() && !self.is_for_valid(true) => {
                Err(Fault::Ended(ending))
            }
            _ => observed,
        }
    }

    /// A command that asserts the shell's own 126 or 127 claims just what happened.
    fn expects_no_start(&self, ended: &Ended<'_>) -> bool {
        let is_it = |claim: &Claim| matches!(claim, Claim::Exit(code @ (126 | 127)) if Some(*code) == ended.exit);
        matches!(self.block.action, Action::Command(_)) && self.block.claims().any(is_it)
    }

    fn examiner(&self) -> Examiner<'_> {
        let (subject, exits) = match &self.block.action {
            Action::Check(call) => (Some(&call.path), Some(&call.of.exits)),
            Action::Fix(call, _) => (Some(&call.path), None),
            Action::Context(call) => (Some(&call.path), None),
            Action::Hook(firing) | Action::Policy(firing, _) => {
                (firing.edit.as_ref().map(|edit| &edit.path), None)
            }
            Action::Command(_) | Action::Agent(_) => (None, None),
        };
        let runs_the_project =
            matches!(self.block.action, Action::Hook(_) | Action::Policy(..) | Action::Agent(_));
        let gates_files = runs_the_project.then_some(&self.case.hook_files);
        Examiner {
            signs: &self.case.suite.signs,
            layout: self.layout,
            subject,
            runs_the_project,
            gates_files,
            exits,
        }
    }

    /// Whether a hook's death is left to `valid`. A case that expects that law to break may mean a
    /// hook that is registered wrongly or is killed, which the agent loses; it never means a crash.
    fn is_for_valid(&self, is_lost: bool) -> bool {
        let valid = self.block.asserted(&valid::SWITCH);
        self.block.expected_crash(self.conditions).is_none()
            && valid.is_some_and(|valid| {
                is_lost
                    || (valid.upholds(&valid::SWITCH) && valid.xfail_in(self.conditions).is_none())
            })
    }

    fn shows(&self, text: &str) -> bool {
        self.commands.iter().any(|Ran { output, .. }| {
            let holds = |bytes: &[u8]| memchr::memmem::find(bytes, text.as_bytes()).is_some();
            holds(&output.stderr)
                || holds(&output.stdout)
                || output.ending.to_string().contains(text)
        })
    }
}

fn flaw_of(ended: &Ended<'_>, crash: &Crash) -> Flaw {
    let mut why = format!("it crashed: {crash}");
    // With this code a hook blocks, and what it prints may be its reason.
    if ended.exit == Some(2) && !crash.is_unstarted {
        why += &format!(". If it means to say that, write `crashes: {{{}: false}}`", crash.sign);
    }
    Flaw { hook: ended.command.clone(), why }
}
