//! Workflow commands, by which GitHub Actions marks lines of a file.

use std::path::{Path, PathBuf};

use super::budget::first;
use super::causes::red_assertions;
use super::data::Report;
use super::failures::MOST_LISTED;
use super::grid::Grid;
use super::style::inert;
use crate::base::diagnostic::{Diagnostic, clip};

/// Gives a file's path from the root of its repository.
pub type FromRoot<'a> = &'a dyn Fn(&Path) -> PathBuf;

/// One annotation for each red assertion and each doubt. GitHub itself shows only the first few.
pub fn annotations(report: &Report, base: FromRoot<'_>) -> String {
    let grid = Grid::of(report);
    let mut commands = Vec::new();
    for case in &report.cases {
        let failed = red_assertions(case).into_iter().filter_map(|(surface, one)| {
            Some((
                format!("{}: {}, {surface}", one.status, grid.name(case)),
                one.problem.as_deref()?,
            ))
        });
        let invalid = case.invalid.iter().map(|problem| ("invalid case".to_owned(), problem));
        commands.extend(
            failed
                .chain(invalid)
                .map(|(title, problem)| annotation("error", &title, problem, &case.file, base)),
        );
    }
    for (case, doubt) in report.open_doubts() {
        let title = case.map_or("doubt".to_owned(), |case| format!("doubt: {}", grid.name(case)));
        let file = case.map(|case| case.file.as_str()).unwrap_or_default();
        commands.push(annotation("warning", &title, &doubt.problem, file, base));
    }
    commands.dedup();
    first(commands, MOST_LISTED, "the job summary has them")
}

pub fn annotation(
    level: &str,
    title: &str,
    problem: &Diagnostic,
    otherwise_in: &str,
    base: FromRoot<'_>,
) -> String {
    let (file, line, column) =
        problem.at.as_ref().map_or((otherwise_in, 1, 1), |at| (&at.file, at.line, at.column));
    let file = base(file.as_ref());
    let message =
        problem.notes.iter().fold(problem.message.clone(), |text, note| format!("{text}\n{note}"));
    format!(
        "::{level} file={},line={line},col={column},title={}::{}\n",
        property(&file.to_string_lossy()),
        property(title),
        data(&clip(&message, 2_000))
    )
}

fn data(text: &str) -> String {
    inert(text).replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(text).replace(':', "%3A").replace(',', "%2C")
}
