//! A fix that goes round by round: by the findings' own edits, or by a command that makes one pass.

use std::cell::RefCell;
use std::collections::HashMap;

use crate::checks::laws::converges::MOST_PASSES;
use crate::checks::{Block, SecondRun};
use crate::gate::profile::{Check, Fix, GateCall};
use crate::gate::target::{Checked, Fixed, Tolerance};
use crate::gate::{Fault, target};
use crate::workspace::Executor;

/// Runs a fix that goes over a file once, until it changes that no more.
pub(super) fn fix_to_rest(
    executor: &Executor<'_>,
    call: &GateCall<Fix>,
    tolerance: Tolerance,
) -> Result<SecondRun, Fault> {
    let text = || executor.workspace().read(executor.layout().project(), &call.path);
    for _ in 0..=MOST_PASSES {
        let before = text()?;
        target::fix(executor, call, tolerance)?;
        if text()? == before {
            return Ok(SecondRun::default());
        }
    }
    Ok(SecondRun { is_endless: true, ..SecondRun::default() })
}

/// Runs the checks of one file. One check shows whether a fixed file parses, counts its findings and
/// gives their edits, so the gate is asked once about each text while nothing else changes.
pub(super) struct Checker<'a> {
    executor: &'a Executor<'a>,
    /// What the gate said of each text, or `None` while nothing is remembered.
    known: Option<RefCell<HashMap<Vec<u8>, Checked>>>,
}

impl<'a> Checker<'a> {
    pub fn new(executor: &'a Executor<'a>, remembers: bool) -> Self {
        Self { executor, known: remembers.then(RefCell::default) }
    }

    pub fn remembers(&self) -> bool {
        self.known.is_some()
    }

    pub fn check(&self, call: &GateCall<Check>, tolerance: Tolerance) -> Result<Checked, Fault> {
        let read = |known| {
            let text = self.executor.workspace().read(self.executor.layout().project(), &call.path);
            Some((known, text.ok()?))
        };
        let Some((known, text)) = self.known.as_ref().and_then(read) else {
            return target::check(self.executor, call, tolerance);
        };
        if let Some(checked) = known.borrow().get(&text) {
            return Ok(checked.clone());
        }
        let checked = target::check(self.executor, call, tolerance)?;
        known.borrow_mut().insert(text, checked.clone());
        Ok(checked)
    }

    /// The block's fix: its command, or its passes.
    pub fn fix(
        &self,
        block: &Block,
        call: &GateCall<Fix>,
        tolerance: Tolerance,
    ) -> Result<Fixed, Fault> {
        let Some((check, passes)) = block.passes() else {
            return target::fix(self.executor, call, tolerance);
        };
        let Checked { exit, access, ignored, .. } = self.check(&check.call, tolerance)?;
        self.comes_to_rest(&check.call, passes, tolerance)?;
        Ok(Fixed { exit, access, ignored, loops: None, breaks_syntax: None })
    }

    /// Whether the edits go on after as many rounds as a fixer allows.
    pub fn is_endless(&self, call: &GateCall<Check>, tolerance: Tolerance) -> Result<bool, Fault> {
        Ok(!self.comes_to_rest(call, MOST_PASSES + 1, tolerance)?)
    }

    /// Applies up to `rounds` rounds, and says whether the last changed nothing.
    fn comes_to_rest(
        &self,
        call: &GateCall<Check>,
        rounds: usize,
        tolerance: Tolerance,
    ) -> Result<bool, Fault> {
        for _ in 0..rounds {
            if !target::apply_edits(self.executor, call, &self.check(call, tolerance)?)? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
