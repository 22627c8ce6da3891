//! Runs a green case in each of its variations, and adds what does not simply pass.

use super::{Conclusion, Engine, Evidence, Raised, Results, Topic, Trial, Warning, batch};
use crate::case::{Case, Derivation};
use crate::checks::{Action, Status, doubts};
use crate::workspace::Variation;

/// All the cases that have one variation run together.
pub fn add_variations(engine: &Engine, all: &mut [&mut Results], keeps_all: bool) {
    let mut wanted: Vec<Variation> = Vec::new();
    for variation in
        all.iter().flat_map(|results| &results.case.vary).flat_map(|written| written.kinds())
    {
        if !wanted.contains(&variation) {
            wanted.push(variation);
        }
    }
    for variation in wanted {
        let mut varied = Vec::new();
        let asks = |results: &&mut &mut Results| {
            results.case.vary.iter().any(|written| written.kinds().contains(&variation))
        };
        for results in all.iter_mut().filter(asks) {
            match results.case.derive(&[Derivation::Varied(variation)]) {
                Some(case) => varied.push((results, case)),
                None if results.case.vary.contains(&variation) => results.unvaried.push(variation),
                None => {}
            }
        }
        let trials = batch::execute(engine, &Vec::from_iter(varied.iter().map(|(_, case)| case)));
        // A run that was cut short says nothing about the case.
        if engine.interrupt().is_some() {
            return;
        }
        for ((results, case), trial) in varied.into_iter().zip(trials) {
            if let Some(trial) = trial {
                add_trial(results, variation, &case, trial, keeps_all);
            }
        }
    }
    for results in all {
        settle_spellings(results);
        doubt_the_unvaried(results);
    }
}

fn add_trial(
    results: &mut Results,
    variation: Variation,
    varied: &Case,
    trial: Trial,
    keeps_all: bool,
) {
    results.variations.push(variation);
    if let Some(workspace) = &trial.workspace {
        results.warnings.push(Warning::KeptVariation(variation, workspace.clone()));
    }
    results.add_doubts(&trial);
    let mut news = Conclusion::of_trial(varied, &trial, results.trials.len());
    news.retain(is_news);
    if keeps_all || !news.is_empty() {
        results.conclusions.extend(news);
        results.trials.push(trial);
    }
}

/// An xfail for `spellings` as a whole says that some of them get through.
fn settle_spellings(results: &mut Results) {
    let is_of_all = |one: &Conclusion| {
        one.xfail.as_ref().is_some_and(|xfail| xfail.vary.contains(&Variation::Spellings))
    };
    let met = results
        .conclusions
        .iter()
        .filter(|one| is_of_all(one) && one.status == Status::ExpectedFail);
    let mut settled: Vec<_> = met.map(|one| one.topic.block()).collect();
    results.conclusions.retain(|one| {
        let is_stale = is_of_all(one) && one.status == Status::UnexpectedPass;
        let is_known = is_stale && settled.contains(&one.topic.block());
        settled.extend((is_stale && !is_known).then(|| one.topic.block()));
        !is_known
    });
    if results.case.vary.contains(&Variation::Spellings)
        && !results.variations.iter().any(|one| one.is_spelling())
    {
        results.unvaried.push(Variation::Spellings);
    }
}

fn doubt_the_unvaried(results: &mut Results) {
    // A guard's table asks for spellings once, also for the rows that it lets pass.
    let has_hook = results.case.blocks().any(|block| matches!(block.action, Action::Hook(_)));
    let unvaried: Vec<_> =
        results.unvaried.iter().copied().filter(|one| !(one.is_spelling() && has_hook)).collect();
    if let Some(written) = results.case.own_vary.as_ref().filter(|_| !unvaried.is_empty()) {
        let raised = Raised::of_case(&results.case, doubts::case::not_varied(&unvaried, written));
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
