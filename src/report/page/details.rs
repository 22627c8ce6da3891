//! What the page shows of one cell when it is opened. `report.mjs` declares the same shapes.

use std::cmp::Reverse;

use indexmap::IndexSet;
use serde::Serialize;

use super::texts::{Kind, Text, Texts};
use crate::base::diagnostic::{Diagnostic, Label, printable};
use crate::checks::{Status, Surface, laws};
use crate::report::data::{AssertionReport, CaseReport, Cell, Transcript};
use crate::report::style::{pasteable, with_visible_end};

const MOST_ASSERTIONS: usize = 200;
const MOST_COMMANDS: usize = 50;

/// The lists that cells point into, since thousands of rows say much the same.
#[derive(Default)]
pub struct Shared<'a> {
    pub texts: Texts<'a>,
    pub assertions: IndexSet<Assertion>,
    pub commands: IndexSet<Command>,
}

#[derive(Serialize)]
pub struct Details {
    file: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    run: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    config: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    variations: Option<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    invalid: Vec<Problem>,
    /// Each one's index among the shared ones, and its line.
    assertions: Vec<(usize, usize)>,
    commands: Vec<usize>,
    /// How many assertions and how many commands are past the limits.
    #[serde(skip_serializing_if = "Option::is_none")]
    more: Option<[usize; 2]>,
    /// An eval's trials: each one's status, title and transcript.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    trials: Vec<(Status, String, Text)>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Assertion {
    status: Status,
    /// Its stage and its subject.
    block: Text,
    key: Text,
    #[serde(skip_serializing_if = "Option::is_none")]
    asserts: Option<Text>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    law: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grounds: Option<Text>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problem: Option<Box<Problem>>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
struct Problem {
    message: Text,
    /// A file with its line number, and the text of that line.
    at: Option<[Text; 2]>,
    /// Each one's label and text.
    notes: Vec<(Option<Text>, Text)>,
    diff: Option<Text>,
}

#[derive(PartialEq, Eq, Hash, Serialize)]
pub struct Command {
    line: Text,
    ending: Text,
    /// The findings, stdout and stderr.
    printed: [Option<Text>; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    repeat: Option<Text>,
}

impl<'a> Shared<'a> {
    pub fn details(&mut self, case: &'a CaseReport, surface: Surface, cell: &'a Cell) -> Details {
        let output = if cell.status == Status::Pass { Kind::Output } else { Kind::Failure };
        let (assertions, more_assertions) =
            most_telling(cell.assertions.iter(), MOST_ASSERTIONS, |one| one.status);
        let is_cited =
            |index: &usize| cell.assertions.iter().any(|one| one.commands.contains(index));
        let own = case
            .commands
            .iter()
            .enumerate()
            .filter(|(_, one)| one.surface.is_none_or(|own| own == surface));
        let (commands, more_commands) =
            most_telling(own, MOST_COMMANDS, |(index, _)| is_cited(index));
        let variations = Vec::from_iter(case.variations.iter().map(ToString::to_string));
        let run = case.run_alone.as_ref().or(case.rerun.as_ref());
        let trials = case.trials.iter().filter(|_| surface == Surface::Agent);
        Details {
            file: self.texts.add(Kind::Whole, &case.file),
            run: run.map(|line| self.texts.add(Kind::Whole, pasteable(line))),
            source: case.source.as_ref().map(|text| self.texts.add(Kind::Premise, text)),
            config: case.config.as_ref().map(|text| self.texts.add(Kind::Premise, text)),
            // A policy's rows share a process, and no output.
            batch: case.batch.filter(|_| surface != Surface::Policy),
            variations: self.texts.add_some(Kind::Whole, variations.join(", ")),
            invalid: case.invalid.iter().map(|one| self.problem(one, case)).collect(),
            assertions: assertions
                .into_iter()
                .map(|one| (self.assertion(one, case), one.line))
                .collect(),
            commands: commands.into_iter().map(|(_, one)| self.command(one, output)).collect(),
            more: Some([more_assertions, more_commands]).filter(|more| *more != [0, 0]),
            trials: trials
                .map(|trial| {
                    let arm = if trial.without_plugin { " without the plugin" } else { "" };
                    let text = format!("{}\n\nIt is kept in {}.", trial.transcript, trial.folder);
                    (
                        trial.status,
                        format!("Trial {}{arm}", trial.number),
                        self.texts.add(output, text),
                    )
                })
                .collect(),
        }
    }

    fn assertion(&mut self, one: &'a AssertionReport, case: &CaseReport) -> usize {
        let mut problem = one.problem.as_deref().map(|problem| self.problem(problem, case));
        if let Some(problem) = &mut problem {
            let diff = one.diff.iter().flat_map(|diff| diff.split_terminator('\n'));
            let diff = diff.map(|line| with_visible_end(&printable(line)) + "\n");
            problem.diff = self.texts.add_some(Kind::Failure, String::from_iter(diff));
            let variation =
                one.variation.map(|variation| self.texts.add(Kind::Whole, variation.to_string()));
            let label = variation.map(|_| self.texts.add(Kind::Whole, "variation"));
            problem.notes.splice(..0, variation.map(|variation| (label, variation)));
        }
        let subject = if one.subject.is_empty() { "" } else { ": " };
        let assertion = Assertion {
            status: one.status,
            block: self
                .texts
                .add(Kind::Premise, format!("Stage {}{subject}{}", one.stage, one.subject)),
            key: self.texts.add(Kind::Whole, &one.key),
            asserts: self.texts.add_some(Kind::Premise, &*one.asserts),
            law: laws::switch(&one.key).is_some(),
            file: one.file.as_deref().map(|file| self.texts.add(Kind::Whole, file)),
            grounds: one.decided_by.as_deref().map(|text| self.texts.add(Kind::Premise, text)),
            input: one.input.as_deref().map(|input| self.texts.add(Kind::Premise, input)),
            problem: problem.map(Box::new),
        };
        self.assertions.insert_full(assertion).0
    }

    fn problem(&mut self, problem: &'a Diagnostic, case: &CaseReport) -> Problem {
        let texts = &mut self.texts;
        // The row's source has a place of its own.
        let notes = problem
            .notes
            .iter()
            .filter(|note| note.label != Some(Label::Source) || case.source.is_none());
        Problem {
            message: texts.add(Kind::Failure, &problem.message),
            at: problem.at.as_ref().map(|at| {
                [
                    texts.add(Kind::Whole, format!("{}:{}", at.file, at.line)),
                    texts.add(Kind::Failure, at.text.trim()),
                ]
            }),
            notes: notes
                .map(|note| {
                    let label = note.label.map(|label| texts.add(Kind::Whole, label.to_string()));
                    (label, texts.add(Kind::Failure, &note.text))
                })
                .collect(),
            diff: None,
        }
    }

    fn command(&mut self, one: &'a Transcript, output: Kind) -> usize {
        let texts = &mut self.texts;
        let findings = one.findings.as_deref().unwrap_or_default().join("\n");
        let command = Command {
            line: texts.add(Kind::Premise, pasteable(one.command.trim_end())),
            ending: texts.add(Kind::Whole, &one.ending),
            printed: [
                texts.add_some(output, findings),
                texts.add_some(output, &one.stdout),
                texts.add_some(output, &one.stderr),
            ],
            repeat: one.repeat.as_ref().map(|line| texts.add(Kind::Failure, pasteable(line))),
        };
        self.commands.insert_full(command).0
    }
}

/// The `most` items of the highest rank in their own order, and how many others there are.
fn most_telling<T, R: Ord>(
    items: impl Iterator<Item = T>,
    most: usize,
    rank: impl Fn(&T) -> R,
) -> (Vec<T>, usize) {
    let mut items = Vec::from_iter(items.enumerate());
    let more = items.len().saturating_sub(most);
    if more > 0 {
        items.sort_by_cached_key(|(_, item)| Reverse(rank(item)));
        items.truncate(most);
        items.sort_by_key(|(index, _)| *index);
    }
    (items.into_iter().map(|(_, item)| item).collect(), more)
}
