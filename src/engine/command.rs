//! What a trial keeps of each command that it ran.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use crate::checks::{Action, BlockId, Claim, Need};
use crate::workspace::{Ending, Output, Ran};

#[derive(Debug)]
pub struct CommandRecord {
    pub place: Place,
    pub phase: Phase,
    pub program: PathBuf,
    pub args: Vec<String>,
    pub ending: Ending,
    pub elapsed: Duration,
    pub stdout: Printed,
    pub stderr: Printed,
    /// A shell line that runs it again, if the workspace is kept.
    pub repeat: Option<String>,
}

/// How much of a command's output is kept.
#[derive(Clone, Copy, Debug)]
pub enum Detail {
    Brief,
    Full,
}

impl CommandRecord {
    pub(super) fn new(ran: &Ran, place: Place, phase: Phase, detail: Detail) -> Self {
        let Output { stdout, stderr, own_part, .. } = &ran.output;
        let [stdout, stderr] = own_part.as_ref().map_or([stdout, stderr], <[_; 2]>::each_ref);
        Self {
            place,
            phase,
            program: ran.launch.program.clone(),
            args: ran.launch.args.clone(),
            ending: ran.output.ending,
            elapsed: ran.output.elapsed,
            stdout: Printed::new(stdout, detail),
            stderr: Printed::new(stderr, detail),
            repeat: None,
        }
    }
}

/// The start of a stream. As text, bytes that are not UTF-8 are spelt out.
#[derive(Debug)]
pub struct Printed {
    start: Vec<u8>,
    cut: usize,
}

impl Printed {
    fn new(bytes: &[u8], detail: Detail) -> Self {
        let limit = match detail {
            Detail::Brief => 2 << 10,
            Detail::Full => 256 << 10,
        };
        let (start, rest) = bytes.split_at(bytes.len().min(limit));
        Self { start: start.to_vec(), cut: rest.len() }
    }
}

impl fmt::Display for Printed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for chunk in self.start.utf8_chunks() {
            write!(f, "{}{}", chunk.valid(), chunk.invalid().escape_ascii())?;
        }
        if self.cut > 0 {
            write!(f, "\n… and {} more bytes", self.cut)?;
        }
        Ok(())
    }
}

/// The part of a block's work that a command ran for, so that a failure shows only its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Phase {
    Main,
    SecondRun,
    /// A look at the result: the check after a fix, the log, a `then` script.
    FollowUp,
}

impl Phase {
    pub fn bears_on(self, claim: &Claim, action: &Action) -> bool {
        claim.needs().into_iter().any(|need| self.serves(need, action))
    }

    fn serves(self, need: Need<'_>, action: &Action) -> bool {
        match need {
            Need::SecondRun => self == Self::SecondRun,
            Need::Script(_) => self == Self::FollowUp,
            Need::Symptoms | Need::Attempts => true,
            Need::Log | Need::Parsing | Need::Tallies => self != Self::SecondRun,
            Need::Findings | Need::Document if matches!(action, Action::Fix(..)) => {
                self != Self::SecondRun
            }
            Need::Exit
            | Need::Findings
            | Need::Document
            | Need::Text
            | Need::File(_)
            | Need::Existing(_)
            | Need::Changes
            | Need::Access
            | Need::FixedText
            | Need::FixOf(_)
            | Need::Rendering(_)
            | Need::Calls(_)
            | Need::Decision
            | Need::Answers
            | Need::Session => self == Self::Main,
        }
    }
}

/// A part of a case.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// What comes before the first stage.
    Setup,
    /// The steps of the stage with this index.
    Steps(usize),
    Block(BlockId),
}
