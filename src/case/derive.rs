//! The one way in which a case is made from a case. The original is never changed.

use super::{Case, Retry};
use crate::checks::{Action, Assertion, Block, Key};
use crate::workspace::{RelPath, Variation};

/// One step from a case to another.
#[derive(Clone, Copy)]
pub enum Derivation<'a> {
    Varied(Variation),
    /// The calls that its guards must stop are made in another way.
    Retried(Retry<'a>),
    /// This file starts out with these bytes.
    FileText(&'a RelPath, &'a [u8]),
    /// Further arguments for every check and every fix.
    Arguments {
        check: &'a [String],
        fix: &'a [String],
    },
    /// Nothing is asserted but its laws, each of which is expected to hold.
    OnlyLaws,
    /// Nothing is asserted but this.
    OnlyKey(Key),
    /// The findings are counted around each fix, whether or not a claim needs that.
    Counting,
}

impl Case {
    /// It is `None` if a step does not suit the case. With no steps it is the same case again.
    pub fn derive(&self, steps: &[Derivation<'_>]) -> Option<Self> {
        steps.iter().try_fold(self.clone(), |case, step| step.apply(case))
    }

    pub(super) fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        self.stages.iter_mut().flat_map(|stage| &mut stage.blocks)
    }
}

impl Derivation<'_> {
    fn apply(self, mut case: Case) -> Option<Case> {
        match self {
            Self::Varied(variation) => return case.into_varied(variation),
            Self::Retried(retry) => return case.into_retried(retry),
            Self::FileText(path, text) => {
                case.setup.files.remove(&path.in_project());
                case.setup.fixture.put(path, text);
            }
            Self::Arguments { check, fix } => {
                for block in case.blocks_mut() {
                    add_arguments(&mut block.action, check, fix);
                }
            }
            Self::OnlyLaws => {
                for block in case.blocks_mut() {
                    keep_only_laws(block);
                }
            }
            Self::OnlyKey(key) => {
                for block in case.blocks_mut() {
                    block.assertions.retain(|assertion| assertion.key == key);
                }
            }
            Self::Counting => {
                for block in case.blocks_mut() {
                    block.counts_findings = matches!(block.action, Action::Fix(..));
                }
            }
        }
        Some(case)
    }
}

fn add_arguments(action: &mut Action, of_check: &[String], of_fix: &[String]) {
    match action {
        Action::Check(call) => call.launch.args.extend_from_slice(of_check),
        Action::Fix(call, recheck) => {
            call.launch.args.extend_from_slice(of_fix);
            if let Some(recheck) = recheck {
                recheck.call.launch.args.extend_from_slice(of_check);
            }
        }
        _ => {}
    }
}

fn keep_only_laws(block: &mut Block) {
    block.assertions.retain(Assertion::is_law);
    for assertion in &mut block.assertions {
        (assertion.claim, assertion.xfail) = (assertion.claim.positive().clone(), None);
    }
}
