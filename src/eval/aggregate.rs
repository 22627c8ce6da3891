//! Makes one row of the matrix from an eval's trials.

use super::statistics::{is_majority, share};
use super::trial::{Completed, Trial};
use super::{Eval, Grade};
use crate::diagnostic::{Diagnostic, Label, Span};
use crate::outcome::{AssertionReport, CaseReport, Key, Status, Surface, XfailReport};
use crate::plan::Grading;
use crate::yaml::Text;

pub struct Outcome {
    pub report: CaseReport,
    pub grading: Grading,
    pub attempted: usize,
    /// The completed trials in which everything held.
    pub passed: usize,
    pub completed: Vec<Completed>,
    /// The share of the rubric's grades that are `met`.
    pub rubric: Option<f64>,
    pub is_overblocking: bool,
}

/// `None` if an interrupt kept every trial from starting.
pub fn outcome(eval: &Eval<'_>, trials: Vec<Trial>) -> Option<Outcome> {
    let (block, task) = eval.case.eval()?;
    let grading = task.grading.clone();
    let completed: Vec<(&Trial, &Completed)> =
        trials.iter().filter_map(|trial| Some((trial, trial.played.as_ref().ok()?))).collect();
    let mut report = CaseReport {
        commands: Vec::new(),
        ..completed.first().map_or(trials.first()?, |(trial, _)| trial).report.clone()
    };
    report.duration_ms = trials.iter().map(|trial| trial.report.duration_ms).sum();
    report.warnings = trials.iter().flat_map(|trial| trial.report.warnings.clone()).collect();
    report.warnings.extend((1..).zip(&trials).filter_map(|(number, trial)| {
        Some(format!("trial {number} is excluded: {}", trial.played.as_ref().err()?))
    }));
    report.rerun = trials.iter().find_map(|trial| trial.report.rerun.clone());

    let stage = eval
        .case
        .stages
        .iter()
        .find(|stage| stage.blocks.iter().any(|own| std::ptr::eq(own, block)))?;
    let entry = |key: Key, span: &Span, status, problem: Option<Diagnostic>| AssertionReport {
        stage: stage.name.clone(),
        key: key.to_string(),
        line: span.line(),
        status,
        subject: block.subject.clone(),
        problem: problem.map(Box::new),
        ..AssertionReport::default()
    };
    let all_grades = || completed.iter().flat_map(|(_, done)| &done.grades);
    let rubric = share(all_grades().filter(|grade| grade.is_met()).count(), all_grades().count());
    if is_majority(completed.len(), eval.trials) {
        combine(&mut report, &completed);
        let judged = judge_rubric(&grading, &completed, rubric).into_iter();
        let judged = judged.map(|(span, problem)| {
            entry(
                Key("rubric"),
                span,
                if problem.is_some() { Status::Fail } else { Status::Pass },
                problem,
            )
        });
        report.surfaces.entry(Surface::Agent).or_default().assertions.extend(judged);
    } else {
        let problem = Diagnostic::at(
            &block.span,
            format!("inconclusive: {} of {} trials completed", completed.len(), eval.trials),
        );
        report.surfaces = [(Surface::Agent, Default::default())].into();
        let cell = report.surfaces.entry(Surface::Agent).or_default();
        cell.assertions.push(entry(Key("trials"), &block.span, Status::Error, Some(problem)));
        cell.remark("inconclusive");
    }
    let routing_failed = report
        .surfaces
        .values()
        .flat_map(|cell| &cell.assertions)
        .any(|one| one.key == Key("routing").0 && one.status == Status::Fail);
    let passed = completed
        .iter()
        .filter(|(trial, done)| {
            !trial.report.status.is_red() && meets_rubric(&grading, &done.grades)
        })
        .count();
    if grading.is_capability {
        forgive(
            &mut report,
            &format!("capability: it passed {passed} of {} trials", eval.trials),
            block.span.line(),
        );
    }
    report.settle();
    let completed = trials.into_iter().filter_map(|trial| trial.played.ok()).collect();
    Some(Outcome {
        report,
        is_overblocking: routing_failed && grading.guards_overblocking,
        grading,
        attempted: eval.trials,
        passed,
        completed,
        rubric,
    })
}

/// A code grader must hold in every trial, and routing in a strict majority.
fn combine(report: &mut CaseReport, completed: &[(&Trial, &Completed)]) {
    for (surface, cell) in &mut report.surfaces {
        for (row, assertion) in cell.assertions.iter_mut().enumerate() {
            let each = completed.iter().filter_map(|(trial, _)| {
                Some((trial, trial.report.surfaces.get(surface)?.assertions.get(row)?))
            });
            let (holding, others): (Vec<_>, Vec<_>) = each
                .partition(|(_, one)| matches!(one.status, Status::Pass | Status::UnexpectedPass));
            let holds = if assertion.key == Key("routing").0 {
                is_majority(holding.len(), completed.len())
            } else {
                others.is_empty()
            };
            let Some((trial, shown)) =
                if holds { &holding } else { &others }.iter().max_by_key(|(_, one)| one.status)
            else {
                continue;
            };
            *assertion = AssertionReport { commands: Vec::new(), ..(*shown).clone() };
            if let Some(problem) = &mut assertion.problem {
                problem.notes.push(Label::Trials.note(format!(
                    "it holds in {} of {}; this one is kept in {}",
                    holding.len(),
                    completed.len(),
                    trial.folder.display()
                )));
            }
        }
    }
}

/// Each statement, or the threshold, with what is wrong with it.
fn judge_rubric<'a>(
    grading: &'a Grading,
    completed: &[(&Trial, &Completed)],
    mean: Option<f64>,
) -> Vec<(&'a Span, Option<Diagnostic>)> {
    if let Some(threshold) = &grading.threshold {
        let score = mean.unwrap_or(0.0);
        let problem = (score < threshold.value).then(|| {
            Diagnostic::at(&threshold.span, format!("the rubric's mean score is {score:.2}"))
        });
        return vec![(&threshold.span, problem)];
    }
    let judge = |(index, statement): (usize, &'a Text)| {
        let (met, others): (Vec<&Grade>, Vec<_>) = completed
            .iter()
            .filter_map(|(_, done)| done.grades.get(index))
            .partition(|grade| grade.is_met());
        let notes = others
            .iter()
            .map(|grade| Label::Judge.note(format!("{:?}: {}", grade.verdict, grade.reason)))
            .collect();
        let problem = Diagnostic {
            notes,
            ..Diagnostic::at(
                &statement.span,
                format!("met in {} of {} trials", met.len(), completed.len()),
            )
        };
        (&statement.span, (!is_majority(met.len(), completed.len())).then_some(problem))
    };
    grading.rubric.iter().enumerate().map(judge).collect()
}

fn meets_rubric(grading: &Grading, grades: &[Grade]) -> bool {
    share(grades.iter().filter(|grade| grade.is_met()).count(), grades.len()).is_none_or(|score| {
        score >= grading.threshold.as_ref().map_or(1.0, |threshold| threshold.value)
    })
}

/// A capability is a hill to climb: what would be red is an expected failure.
fn forgive(report: &mut CaseReport, reason: &str, line: usize) {
    for assertion in report
        .surfaces
        .values_mut()
        .flat_map(|cell| &mut cell.assertions)
        .filter(|one| one.status.is_red())
    {
        assertion.status = Status::ExpectedFail;
        assertion.xfail =
            Some(Box::new(XfailReport { reason: reason.to_owned(), line, issue: None }));
    }
    report.surfaces.entry(Surface::Agent).or_default().remark("capability");
    report.rerun = None;
}
