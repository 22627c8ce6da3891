//! A made-up case that has run.

use crate::base::diagnostic::{Diagnostic, Label};
use crate::case::source::FoundCase;
use crate::checks::Observation;
use crate::engine::CaseResult;

pub struct Preview {
    pub entry: FoundCase,
    pub result: CaseResult,
}

impl Preview {
    /// What its last block saw, or why it saw nothing.
    pub fn seen(&self) -> Result<&Observation, Vec<Diagnostic>> {
        let trial = match &self.result.results {
            Ok(results) => results.trial(),
            Err(problems) => {
                return Err(problems
                    .iter()
                    .map(|problem| self.unplaced(problem.clone()))
                    .collect());
            }
        };
        let Some(stop) = &trial.stop else {
            return trial.blocks.last().map(|block| &block.seen).ok_or_else(Vec::new);
        };
        let mut problem = self.unplaced(stop.diagnostic());
        if let Some(command) = trial.commands.last() {
            problem.notes.push(Label::Output.note(format!("{}{}", command.stdout, command.stderr)));
        }
        Err(vec![problem])
    }

    /// The made-up case is in no file, so there is no line of it to point at.
    fn unplaced(&self, mut problem: Diagnostic) -> Diagnostic {
        problem.at.take_if(|at| at.file == self.entry.file().to_string_lossy());
        problem
    }
}
