//! Runs a case several times, and fails what does not end alike in every run.

use super::{Agreement, Conclusion, Engine, Results, Trial};
use crate::case::Case;
use crate::checks::Status;

/// The results of the worst of the runs.
pub fn repeated(engine: &Engine, case: Case, repeats: usize) -> Results {
    let first = engine.execute(&case);
    let mut trials = Vec::new();
    for _ in 0..repeats {
        let again = engine.execute_derived(&case, &[]);
        // A run that was cut short says nothing about the case.
        if engine.interrupt().is_some() {
            break;
        }
        trials.extend(again.map(|(_, trial)| trial));
    }
    if trials.is_empty() {
        return Results::of(case, first);
    }
    // Last, since the last of equally bad runs is the one that is shown.
    trials.push(first);
    let worst = (0..trials.len()).max_by_key(|&index| red_count(&case, &trials[index]));
    let mut results = Results::of(case, trials.swap_remove(worst.unwrap_or_default()));
    for conclusion in &mut results.conclusions {
        mark_if_flaky(conclusion, &trials);
    }
    for trial in &trials {
        results.add_doubts(trial);
    }
    results
}

fn red_count(case: &Case, trial: &Trial) -> usize {
    Conclusion::of_trial(case, trial, 0)
        .iter()
        .filter(|conclusion| conclusion.status.is_red())
        .count()
}

fn mark_if_flaky(conclusion: &mut Conclusion, others: &[Trial]) {
    let status = conclusion.status;
    let alike =
        others.iter().filter(|other| conclusion.topic.status_in(other) == Some(status)).count();
    if alike < others.len() {
        conclusion.agreement =
            Some(Agreement::Flaky { status, alike: alike + 1, runs: others.len() + 1 });
        conclusion.status = Status::Fail;
    }
}
