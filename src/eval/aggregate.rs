//! Makes one row of the matrix from an eval's trials.

use std::sync::Arc;

use super::statistics::{is_majority, share};
use super::trial::{Completed, GradedTrial};
use super::{Eval, Grade};
use crate::diagnostic::{Diagnostic, Label, Span};
use crate::outcome::{Status, TargetInfo, Warning};
use crate::plan::{Assertion, AssertionId, Block, Case, Claim, Grading, Xfail};
use crate::study::{Agreement, CaseResult, Conclusion, Evidence, Results, Topic};

pub struct Outcome {
    pub name: String,
    pub result: CaseResult,
    pub grading: Grading,
    pub attempted: usize,
    /// The completed trials in which everything held.
    pub passed: usize,
    pub completed: Vec<Completed>,
    /// The share of the rubric's grades that are `met`.
    pub rubric: Option<f64>,
    pub is_overblocking: bool,
}

/// A trial that completed, with its index among all of them.
type Counted<'a> = (usize, &'a GradedTrial, &'a Completed);

/// `None` if an interrupt kept every trial from starting.
pub fn outcome(
    eval: &Eval<'_>,
    target: Option<TargetInfo>,
    graded: Vec<GradedTrial>,
) -> Option<Outcome> {
    let (block, task) = eval.case.eval().filter(|_| !graded.is_empty())?;
    let grading = task.grading.clone();
    let counted: Vec<Counted<'_>> = graded
        .iter()
        .enumerate()
        .filter_map(|(index, one)| Some((index, one, one.played.as_ref().ok()?)))
        .collect();
    let all_grades = || counted.iter().flat_map(|(.., done)| &done.grades);
    let rubric = share(all_grades().filter(|grade| grade.is_met()).count(), all_grades().count());
    let passed = counted
        .iter()
        .filter(|(_, one, done)| !one.trial.is_red() && meets_rubric(&grading, &done.grades))
        .count();

    let mut conclusions = if is_majority(counted.len(), eval.trials) {
        [combine(&eval.case, &counted), judge_rubric(block, &grading, &counted, rubric)].concat()
    } else {
        let message =
            format!("inconclusive: {} of {} trials completed", counted.len(), eval.trials);
        vec![Conclusion::error(Topic::Completion(block.id), Diagnostic::at(&block.span, message))]
    };
    let routing_failed =
        conclusions.iter().any(|one| one.status == Status::Fail && is_routing(block, &one.topic));
    if grading.is_capability {
        forgive(
            &mut conclusions,
            format!("capability: it passed {passed} of {} trials", eval.trials),
            &block.span,
        );
    }

    let doubts =
        counted.first().map(|(_, first, _)| first.trial.doubts.clone()).unwrap_or_default();
    let (elapsed, warnings) = (graded.iter().map(|one| one.elapsed).sum(), warnings(&graded));
    let (trials, played): (_, Vec<_>) =
        graded.into_iter().map(|one| (one.trial, one.played)).unzip();
    let results = Results {
        case: eval.case.clone(),
        trials,
        conclusions,
        variations: Vec::new(),
        unvaried: Vec::new(),
        warnings,
        doubts,
    };
    Some(Outcome {
        name: eval.entry.name.clone(),
        result: CaseResult { target, elapsed, results: Ok(results) },
        is_overblocking: routing_failed && grading.guards_overblocking,
        grading,
        attempted: eval.trials,
        passed,
        completed: played.into_iter().flatten().collect(),
        rubric,
    })
}

fn warnings(graded: &[GradedTrial]) -> Vec<Warning> {
    let excluded = (1..).zip(graded).filter_map(|(number, one)| {
        Some(Warning::TrialExcluded { number, why: one.played.as_ref().err()?.clone() })
    });
    graded.iter().flat_map(|one| one.trial.warnings.clone()).chain(excluded).collect()
}

fn is_routing(block: &Block, topic: &Topic) -> bool {
    matches!(*topic, Topic::Assertion(id) if is_decided_by_majority(block, id))
}

/// Routing is, so one trial's miss of it has not failed anything yet.
pub fn is_decided_by_majority(block: &Block, id: AssertionId) -> bool {
    matches!(block.assertion(id), Some(Assertion { claim: Claim::Routes(_), .. }))
}

/// A code grader must hold in every trial, and routing in a strict majority.
fn combine(case: &Case, counted: &[Counted<'_>]) -> Vec<Conclusion> {
    let (Some((index, first, _)), Some((block, _))) = (counted.first(), case.eval()) else {
        return Vec::new();
    };
    let mut conclusions = Conclusion::of_trial(case, &first.trial, *index);
    for conclusion in &mut conclusions {
        let each = counted.iter().filter_map(|&(index, one, _)| {
            Some((conclusion.topic.status_in(&one.trial)?, index, one))
        });
        let (holding, others): (Vec<_>, Vec<_>) =
            each.partition(|(status, ..)| matches!(status, Status::Pass | Status::UnexpectedPass));
        let holds = if is_routing(block, &conclusion.topic) {
            is_majority(holding.len(), counted.len())
        } else {
            others.is_empty()
        };
        let shown =
            if holds { &holding } else { &others }.iter().max_by_key(|(status, ..)| *status);
        if let Some(&(status, index, one)) = shown {
            conclusion.status = status;
            conclusion.evidence = Evidence::Trial(index);
            conclusion.agreement = Some(Agreement::Sampled {
                holding: holding.len(),
                completed: counted.len(),
                kept_in: one.folder.clone(),
            });
        }
    }
    conclusions
}

/// One conclusion for each statement, or one for the threshold.
fn judge_rubric(
    block: &Block,
    grading: &Grading,
    counted: &[Counted<'_>],
    mean: Option<f64>,
) -> Vec<Conclusion> {
    let conclude = |span: &Span, holds: bool, problem| {
        Conclusion::stated(
            Topic::Rubric(block.id, span.clone()),
            if holds { None } else { Some(problem) },
        )
    };
    if let Some(threshold) = &grading.threshold {
        let score = mean.unwrap_or(0.0);
        let problem =
            Diagnostic::at(&threshold.span, format!("the rubric's mean score is {score:.2}"));
        return vec![conclude(&threshold.span, score >= threshold.value, problem)];
    }
    let mut conclusions = Vec::new();
    for (index, statement) in grading.rubric.iter().enumerate() {
        let grades = counted.iter().filter_map(|(.., done)| done.grades.get(index));
        let (met, others): (Vec<&Grade>, Vec<_>) = grades.partition(|grade| grade.is_met());
        let mut problem = Diagnostic::at(
            &statement.span,
            format!("met in {} of {} trials", met.len(), counted.len()),
        );
        for grade in others {
            problem = problem.note(Label::Judge, format!("{:?}: {}", grade.verdict, grade.reason));
        }
        conclusions.push(conclude(&statement.span, is_majority(met.len(), counted.len()), problem));
    }
    conclusions
}

fn meets_rubric(grading: &Grading, grades: &[Grade]) -> bool {
    let least = grading.threshold.as_ref().map_or(1.0, |threshold| threshold.value);
    share(grades.iter().filter(|grade| grade.is_met()).count(), grades.len())
        .is_none_or(|score| score >= least)
}

/// A capability is a hill to climb: what would be red is an expected failure.
fn forgive(conclusions: &mut [Conclusion], reason: String, span: &Span) {
    let xfail = Arc::new(Xfail {
        agents: Vec::new(),
        covers_causes: false,
        reason,
        issue: None,
        versions: None,
        vary: Vec::new(),
        span: span.clone(),
    });
    for conclusion in conclusions.iter_mut().filter(|one| one.status.is_red()) {
        conclusion.status = Status::ExpectedFail;
        conclusion.xfail = Some(Arc::clone(&xfail));
    }
}
