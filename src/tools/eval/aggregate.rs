//! Makes one row of the matrix from an eval's trials.

use std::sync::Arc;

use super::grade::Grade;
use super::statistics::{is_majority, mean, share};
use super::trial::{Completed, GradedTrial, is_decided_by_majority};
use super::{CaseRollup, Conditions, Eval, Rates, Rollup, Tally};
use crate::base::diagnostic::{Diagnostic, Label, Span, Spanned, clip};
use crate::case::Case;
use crate::checks::{Block, Grading, Status, Xfail};
use crate::engine::{
    Agreement, CaseResult, Conclusion, Evidence, Results, TargetInfo, Topic, TrialReport, Warning,
};

/// How many of the judge's reasons one failure shows.
const MOST_REASONS: usize = 20;

pub struct Outcome {
    pub result: CaseResult,
    pub figures: CaseRollup,
    pub completed: Vec<Completed>,
    pub trials: Vec<TrialReport>,
    pub is_overblocking: bool,
}

/// A trial that completed, with its index among all of them.
type Counted<'a> = (usize, &'a GradedTrial, &'a Completed);

/// `None` if an interrupt kept every trial from starting.
pub fn outcome(
    eval: &Eval<'_>,
    target: Option<TargetInfo>,
    graded: Vec<GradedTrial>,
    without: Vec<GradedTrial>,
) -> Option<Outcome> {
    let (block, task) = eval.case.eval().filter(|_| !graded.is_empty())?;
    let grading = &task.grading;
    let counted: Vec<Counted<'_>> = graded
        .iter()
        .enumerate()
        .filter_map(|(index, one)| Some((index, one, one.played.as_ref().ok()?)))
        .collect();
    let tally = tally_of(eval.trials, &graded);
    let mut conclusions = if tally.is_conclusive() {
        [combine(&eval.case, &counted), judge_rubric(block, grading, &counted, tally.rubric)]
            .concat()
    } else {
        let message =
            format!("inconclusive: {} of {} trials completed", counted.len(), eval.trials);
        let problem = Diagnostic::at(&block.span, message).note(Label::Trials, kept_in(&graded[0]));
        vec![Conclusion::error(Topic::Completion(block.id), problem)]
    };
    conclusions.extend(overspent(block, &counted));
    let routing_failed =
        conclusions.iter().any(|one| one.status == Status::Fail && is_routing(block, &one.topic));
    if grading.is_capability {
        forgive(
            &mut conclusions,
            format!("capability: it passed {} of {} trials", tally.passed, eval.trials),
            &block.span,
        );
    }

    let doubts =
        counted.first().map(|(_, first, _)| first.trial.doubts.clone()).unwrap_or_default();
    let (elapsed, warnings) =
        (graded.iter().map(|one| one.elapsed).sum(), warnings(&graded, &without));
    let reports = graded.iter().chain(&without).map(|one| one.report.clone()).collect();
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
    let figures = CaseRollup {
        name: eval.entry.name.clone(),
        status: results.status(),
        capability: grading.is_capability,
        tally,
        cost: eval.budget.spent(),
        without_plugin: (eval.trials_without > 0).then(|| tally_of(eval.trials_without, &without)),
    };
    Some(Outcome {
        result: CaseResult { target, elapsed, results: Ok(results) },
        is_overblocking: routing_failed && grading.guards_overblocking,
        figures,
        completed: played.into_iter().flatten().collect(),
        trials: reports,
    })
}

fn tally_of(trials: usize, graded: &[GradedTrial]) -> Tally {
    let completed = || graded.iter().flat_map(|one| &one.played);
    let grades = || completed().flat_map(|done| &done.grades);
    Tally {
        trials,
        completed: completed().count(),
        passed: completed().filter(|done| done.has_passed).count(),
        rubric: share(grades().filter(|grade| grade.is_met()).count(), grades().count()),
    }
}

fn kept_in(trial: &GradedTrial) -> String {
    format!("they are kept in {}", trial.folder.parent().unwrap_or(&trial.folder).display())
}

fn overspent(block: &Block, counted: &[Counted<'_>]) -> Option<Conclusion> {
    let stopped: Vec<_> = counted.iter().filter(|(.., done)| done.ran_out).collect();
    let message = format!(
        "{} of {} trials used up their budget before they ended",
        stopped.len(),
        counted.len()
    );
    let problem =
        stopped.iter().fold(Diagnostic::at(&block.span, message), |problem, (_, one, done)| {
            problem.note(
                Label::Trials,
                format!("trial {} is kept in {}", done.number, one.folder.display()),
            )
        });
    let problem =
        problem.help("see whether the agent loops; if the task needs more, raise `budget`");
    (!stopped.is_empty()).then(|| Conclusion::stated(Topic::Budget(block.id), Some(problem)))
}

fn warnings(graded: &[GradedTrial], without: &[GradedTrial]) -> Vec<Warning> {
    let excluded = graded.iter().chain(without).filter_map(|one| {
        let arm = if one.report.without_plugin { "without the plugin, " } else { "" };
        let why = format!("{arm}{}", one.played.as_ref().err()?);
        Some(Warning::TrialExcluded { number: one.report.number, why })
    });
    graded.iter().flat_map(|one| one.trial.warnings.clone()).chain(excluded).collect()
}

fn is_routing(block: &Block, topic: &Topic) -> bool {
    matches!(*topic, Topic::Assertion(id) if is_decided_by_majority(block, id))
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
    let (Some(score), Some((_, first, _))) = (mean, counted.first()) else { return Vec::new() };
    let grades = || {
        counted.iter().flat_map(|(.., done)| done.grades.iter().map(|grade| (done.number, grade)))
    };
    let conclude = |span: &Span, holds: bool, message: String, about: &[(usize, &Grade)]| {
        let missed = about.iter().filter(|(_, grade)| !grade.is_met()).take(MOST_REASONS);
        let problem = missed.fold(Diagnostic::at(span, message), |problem, (number, grade)| {
            let statement = clip(&grading.rubric[grade.statement - 1], 80);
            let reason = format!(
                "trial {number}, {statement:?}: {}: {}",
                grade.verdict.name(),
                grade.reason
            );
            problem.note(Label::Judge, reason)
        });
        let problem = problem.note(Label::Trials, kept_in(first));
        Conclusion::stated(Topic::Rubric(block.id, span.clone()), (!holds).then_some(problem))
    };
    if let Some(threshold) = &grading.threshold {
        let message = format!("the rubric's mean score is {score:.2}");
        return vec![conclude(
            &threshold.span,
            score >= threshold.value,
            message,
            &Vec::from_iter(grades()),
        )];
    }
    let of_statement = |(number, statement): (usize, &Spanned<String>)| {
        let own: Vec<_> = grades().filter(|(_, grade)| grade.statement == number).collect();
        let met = own.iter().filter(|(_, grade)| grade.is_met()).count();
        conclude(
            &statement.span,
            is_majority(met, own.len()),
            format!("met in {met} of {} trials", own.len()),
            &own,
        )
    };
    (1..).zip(&grading.rubric).map(of_statement).collect()
}

/// A capability is a hill to climb: what would be red is an expected failure. An
/// inconclusive one has no score, and stays red.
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
    for conclusion in conclusions
        .iter_mut()
        .filter(|one| one.status.is_red() && !matches!(one.topic, Topic::Completion(_)))
    {
        conclusion.status = Status::ExpectedFail;
        conclusion.xfail = Some(Arc::clone(&xfail));
    }
}

impl Rollup {
    /// The figures of `outcomes`. What is known only to the caller is left for it to set.
    pub fn of(outcomes: &[Outcome], conditions: Conditions) -> Self {
        let sessions =
            || outcomes.iter().flat_map(|outcome| &outcome.completed).map(|done| &done.session);
        Self {
            conditions: Conditions {
                model: sessions().find_map(|session| session.model.clone()),
                ..conditions
            },
            rates: Rates::of(outcomes.iter().map(|outcome| outcome.figures.tally)),
            mean_turns: mean(sessions().map(|session| session.usage.turns as f64)),
            mean_tool_calls: mean(sessions().map(|session| session.calls.len() as f64)),
            mean_duration_ms: mean(sessions().map(|session| session.usage.duration_ms as f64)),
            overblocking: outcomes.iter().filter(|outcome| outcome.is_overblocking).count(),
            cases: outcomes.iter().map(|outcome| outcome.figures.clone()).collect(),
            ..Self::default()
        }
    }
}
