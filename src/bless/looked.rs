//! A made-up case that has run.

use crate::diagnostic::{Diagnostic, Label};
use crate::outcome::Observation;
use crate::run::Executed;

pub struct Looked(pub Executed);

impl Looked {
    /// What its last block saw, or why it saw nothing.
    pub fn seen(&self) -> Result<&Observation, Vec<Diagnostic>> {
        let Executed { report, record } = &self.0;
        let complete =
            record.as_ref().filter(|record| record.blocks.len() == record.case.blocks().count());
        complete.and_then(|record| record.blocks.last()).map(|(seen, _)| seen).ok_or_else(|| {
            let problem = report
                .surfaces
                .values()
                .flat_map(|cell| &cell.assertions)
                .filter_map(|one| one.problem.as_deref())
                .next_back();
            let output = report
                .commands
                .last()
                .map(|command| Label::Output.note(format!("{}{}", command.stdout, command.stderr)));
            // The made-up text is in no file, so there is no line to point at.
            let unplaced = |problem: &Diagnostic| Diagnostic {
                at: None,
                notes: problem.notes.iter().cloned().chain(output.clone()).collect(),
                message: problem.message.clone(),
            };
            problem
                .into_iter()
                .map(unplaced)
                .chain(
                    report
                        .invalid
                        .iter()
                        .map(|one| if self.is_made_up(one) { unplaced(one) } else { one.clone() }),
                )
                .collect()
        })
    }

    fn is_made_up(&self, problem: &Diagnostic) -> bool {
        problem.at.as_ref().is_some_and(|at| at.file == self.0.report.file)
    }
}
