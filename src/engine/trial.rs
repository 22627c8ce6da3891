//! What one execution of a case gives.

use std::collections::BTreeSet;
use std::ops::Range;
use std::path::PathBuf;

use super::{Alone, CommandRecord, Place, Warning};
use crate::base::diagnostic::{Diagnostic, Excerpt, Label, Span};
use crate::case::Case;
use crate::checks::judge::Verdict;
use crate::checks::laws::contained;
use crate::checks::{AssertionId, BlockId, Conditions, Doubt, DoubtKind, Observation, Status};
use crate::gate::Fault;
use crate::workspace::Variation;

/// How many further attempts an error names.
const MOST_ATTEMPTS: usize = 20;

#[derive(Debug, Default)]
pub struct Trial {
    pub conditions: Conditions,
    /// One for each block that was observed, in order. A stop cuts it short.
    pub blocks: Vec<Observed>,
    pub stop: Option<Stop>,
    /// Every command that ran, in order.
    pub commands: Vec<CommandRecord>,
    pub warnings: Vec<Warning>,
    /// The doubts that the case has not settled.
    pub doubts: Vec<Raised>,
    /// Where its folders are, if they were kept.
    pub workspace: Option<PathBuf>,
    /// The helper programs that were run, if the case has them traced.
    pub helpers: BTreeSet<String>,
    /// How its call differs from the written one.
    pub variant: Option<String>,
    /// How many rows shared its processes.
    pub batch: Option<usize>,
    /// Why none did, though its gate takes batches.
    pub alone: Option<Alone>,
}

/// What was seen of one block, and how that was judged.
#[derive(Debug)]
pub struct Observed {
    pub seen: Observation,
    /// In the order of the block's assertions.
    pub verdicts: Vec<Verdict>,
    /// Which of the trial's commands ran for it.
    pub commands: Range<usize>,
}

/// A doubt that one trial raised. One about the whole case goes with its first block.
#[derive(Clone, Debug)]
pub struct Raised {
    pub block: BlockId,
    pub doubt: Doubt,
    pub variation: Option<Variation>,
    pub is_red: bool,
}

impl Raised {
    /// A doubt about the whole case stands at its first block, unless the case has settled it.
    pub fn of_case(case: &Case, doubt: Doubt) -> Option<Self> {
        (!case.settled.contains(&doubt.kind)).then(|| Self::new(case, BlockId(0), doubt))
    }

    pub fn new(case: &Case, block: BlockId, doubt: Doubt) -> Self {
        let variation = case.variation();
        // That the file keeps its mode is all that this variation asks.
        let is_asked =
            (variation, doubt.kind) == (Some(Variation::Executable), DoubtKind::ModeLost);
        Self { block, doubt, variation, is_red: case.suite.is_strict || is_asked }
    }

    pub fn is(&self, block: BlockId, kind: DoubtKind) -> bool {
        (self.block, self.doubt.kind) == (block, kind)
    }
}

/// An error that ended the trial, and where it happened.
#[derive(Debug)]
pub struct Stop {
    pub fault: Box<Fault>,
    pub place: Place,
    pub span: Option<Span>,
    /// Which of the trial's commands led up to it.
    pub commands: Range<usize>,
}

impl Trial {
    pub fn block(&self, id: BlockId) -> Option<&Observed> {
        self.blocks.get(id.0)
    }

    /// `None` for an assertion that a stop cut off.
    pub fn verdict(&self, id: AssertionId) -> Option<&Verdict> {
        let verdicts = &self.block(id.block)?.verdicts;
        verdicts.get(verdicts.binary_search_by_key(&id, |verdict| verdict.id).ok()?)
    }

    pub fn status_of(&self, id: AssertionId) -> Status {
        self.verdict(id).map_or(Status::Error, |verdict| verdict.status)
    }

    pub fn verdicts(&self) -> impl Iterator<Item = &Verdict> {
        self.blocks.iter().flat_map(|block| &block.verdicts)
    }

    pub fn is_red(&self) -> bool {
        self.stop.is_some()
            || self.verdicts().any(|verdict| verdict.status.is_red())
            || self.doubts.iter().any(|raised| raised.is_red)
    }

    pub(super) fn warn(&mut self, warnings: impl IntoIterator<Item = Warning>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }
}

impl Stop {
    pub(super) fn new(fault: Fault, place: Place, span: Option<&Span>) -> Self {
        Self { fault: Box::new(fault), place, span: span.cloned(), commands: 0..0 }
    }

    pub fn diagnostic(&self) -> Diagnostic {
        let message = match self.place {
            Place::Steps(_) => format!("a step failed: {}", self.fault),
            Place::Setup | Place::Block(_) => self.fault.to_string(),
        };
        let diagnostic = Diagnostic::maybe_at(self.span.as_ref(), message);
        match &*self.fault {
            Fault::Unreadable(unreadable) => {
                let line = Excerpt::of(&unreadable.profile).text;
                diagnostic.note(Label::Profile, format!("{}: {}", unreadable.profile, line.trim()))
            }
            Fault::Uncontained { attempts, .. } => {
                let others = attempts
                    .iter()
                    .skip(1)
                    .take(MOST_ATTEMPTS)
                    .map(|attempt| format!("it also tried to {attempt}"));
                others
                    .fold(diagnostic, |told, other| told.note(Label::Note, other))
                    .help(contained::advice(&attempts[0]))
            }
            Fault::Crashed(crash) if crash.sign == "exit-127" => diagnostic.help(
                "if the gate needs another program, \
                 list that under `tools` in gateproof.yaml",
            ),
            Fault::Crashed(crash) => diagnostic.help(format!(
                "expect a known crash with `xfail: {{reason, crash: TEXT}}`; \
                 if this is none, write `crashes: {{{}: false}}` in the profile or the suite",
                crash.sign
            )),
            Fault::OtherVersion { .. } => diagnostic.help(
                "it depends on your folder, your HOME or a variable; \
                 name the real program with --bin, or list the variable under `pass_env`",
            ),
            _ => diagnostic,
        }
    }
}
