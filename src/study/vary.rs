//! Runs a green case in each of its variations, and adds what does not simply pass.

use super::{Conclusion, Evidence, Results, Topic};
use crate::diagnostic::code_list;
use crate::outcome::{DoubtKind, Status, Warning};
use crate::run::{Raised, Runner};

pub fn add_variations(runner: &Runner<'_>, results: &mut Results) {
    for variation in results.case.vary.clone() {
        let Some(varied) = results.case.varied(variation) else {
            results.unvaried.push(variation);
            continue;
        };
        let trial = runner.execute(&varied);
        // A run that was cut short says nothing about the case.
        if runner.interrupt().is_some() {
            return;
        }
        results.variations.push(variation);
        if let Some(workspace) = &trial.workspace {
            results.warnings.push(Warning::KeptVariation(variation, workspace.clone()));
        }
        results.add_doubts(&trial);
        let mut news = Conclusion::of_trial(&varied, &trial, results.trials.len());
        news.retain(is_news);
        if !news.is_empty() {
            results.conclusions.extend(news);
            results.trials.push(trial);
        }
    }
    if let Some(written) = results.case.own_vary.as_ref().filter(|_| !results.unvaried.is_empty()) {
        let message = format!(
            "{} did not run: no file of the case can be varied so",
            code_list(&results.unvaried)
        );
        let raised =
            Raised::of_case(&results.case, DoubtKind::NotVaried.because(message).at(written));
        if let Some(raised) = raised.as_ref().filter(|raised| raised.is_red) {
            let topic = Topic::Doubt(raised.block, raised.doubt.clone());
            results.conclusions.push(Conclusion {
                topic,
                status: Status::Fail,
                xfail: None,
                evidence: Evidence::Trial(0),
                agreement: None,
            });
        }
        results.doubts.extend(raised);
    }
}

/// An xfail of the plain case has been reported once, and promises nothing about a variation.
fn is_news(conclusion: &Conclusion) -> bool {
    match conclusion.status {
        Status::Fail | Status::Error => true,
        Status::ExpectedFail | Status::UnexpectedPass => {
            conclusion.xfail.as_ref().is_some_and(|xfail| !xfail.vary.is_empty())
        }
        Status::Pass | Status::NotCovered => false,
    }
}
