//! Runs a green case in each of its variations, and adds what does not simply pass.

use super::{Conclusion, Engine, Evidence, Raised, Results, Topic, Trial, Warning, batch};
use crate::case::{Case, Derivation, Retry};
use crate::checks::{Status, doubts};
use crate::workspace::Variation;

/// How many variants with a large input are held at once.
const MOST_LARGE: usize = 32;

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
    // A policy's calls share a process whatever is done to them.
    for group in wanted.chunk_by(|a, b| a.changes_only_the_call() && b.changes_only_the_call()) {
        let variants = all.iter_mut().enumerate().flat_map(|(index, results)| {
            Vec::from_iter(
                group
                    .iter()
                    .flat_map(|variation| variants_of(engine, results, *variation))
                    .map(|variant| (index, variant)),
            )
        });
        // Some are large, so they are made a part at a time.
        let mut variants = variants.peekable();
        let mut done = Vec::new();
        while variants.peek().is_some() {
            let most = if group.contains(&Variation::LargeInput) { MOST_LARGE } else { usize::MAX };
            let part = Vec::from_iter(variants.by_ref().take(most));
            let trials = batch::execute(
                engine,
                &Vec::from_iter(part.iter().map(|(_, variant)| &variant.case)),
            );
            done.extend(part.into_iter().zip(trials).filter_map(|((index, variant), trial)| {
                Some((index, variant.judged(engine, trial?)?))
            }));
        }
        drop(variants);
        // A run that was cut short says nothing about the case.
        if engine.interrupt().is_some() {
            return;
        }
        for (index, (variation, trial, conclusions)) in done {
            add_trial(all[index], variation, trial, conclusions, keeps_all);
        }
    }
    for results in all {
        settle_retries(results);
        doubt_the_unvaried(results);
    }
}

/// One of the cases that a variation makes of a case.
struct Variant {
    variation: Variation,
    case: Case,
    control: Option<Case>,
    /// How it differs, where the variation's name does not say.
    how: Option<String>,
}

impl Variant {
    /// `None` if it fails for a reason that its control has too.
    fn judged(self, engine: &Engine, trial: Trial) -> Option<(Variation, Trial, Vec<Conclusion>)> {
        let falls_short = |trial: &Trial| {
            trial.stop.is_some() || trial.verdicts().any(|verdict| verdict.mismatch.is_some())
        };
        if falls_short(&trial)
            && self.control.is_some_and(|control| falls_short(&engine.execute(&control)))
        {
            return None;
        }
        let mut news = Conclusion::of_trial(&self.case, &trial, 0);
        news.retain(is_news);
        Some((self.variation, Trial { variant: self.how, ..trial }, news))
    }
}

fn variants_of(engine: &Engine, results: &mut Results, variation: Variation) -> Vec<Variant> {
    let case = &results.case;
    if !case.vary.iter().any(|written| written.kinds().contains(&variation)) {
        return Vec::new();
    }
    let retried = |retry| case.derive(&[Derivation::Retried(retry)]);
    let traced = (variation == Variation::MissingTools).then(|| retried(Retry::Traced)).flatten();
    let helpers = traced.as_ref().map(|traced| engine.execute(traced).helpers).unwrap_or_default();
    let variants = if variation.is_of_a_guard() {
        Vec::from_iter(Retry::all_of(variation, &helpers).into_iter().filter_map(
            |(retry, control)| {
                let how = (!variation.is_spelling()).then(|| retry.to_string());
                Some(Variant {
                    variation,
                    case: case.derive(&[Derivation::Retried(retry)])?,
                    control: control
                        .and_then(|control| case.derive(&[Derivation::Retried(control)])),
                    how,
                })
            },
        ))
    } else {
        Vec::from_iter(case.derive(&[Derivation::Varied(variation)]).map(|case| Variant {
            variation,
            case,
            control: None,
            how: None,
        }))
    };
    // Most cases have no hook, and need not be told so by a default.
    let saw_no_helper = traced.is_some() && helpers.is_empty();
    let is_missed = case.vary.contains(&variation)
        && (case.own_vary.is_some()
            || variation.is_spelling()
            || !variation.is_of_hooks()
            || saw_no_helper);
    results.unvaried.extend((variants.is_empty() && is_missed).then_some(variation));
    variants
}

fn add_trial(
    results: &mut Results,
    variation: Variation,
    trial: Trial,
    mut news: Vec<Conclusion>,
    keeps_all: bool,
) {
    if !results.variations.contains(&variation) {
        results.variations.push(variation);
    }
    if let Some(workspace) = &trial.workspace {
        results.warnings.push(Warning::KeptVariation(variation, workspace.clone()));
    }
    results.add_doubts(&trial);
    for conclusion in &mut news {
        conclusion.evidence = Evidence::Trial(results.trials.len());
    }
    if keeps_all || !news.is_empty() {
        results.conclusions.extend(news);
        results.trials.push(trial);
    }
}

/// An xfail for a variation with many variants, or for `spellings` as a whole, says that some of them get through.
fn settle_retries(results: &mut Results) {
    let Results { conclusions, trials, .. } = results;
    let family = |one: &Conclusion| {
        let (xfail, Evidence::Trial(index)) = (one.xfail.as_ref()?, &one.evidence) else {
            return None;
        };
        let own = trials[*index].conditions.variation.filter(|own| own.is_of_a_guard())?;
        let is_of_all = own.is_spelling() && xfail.vary.contains(&Variation::Spellings);
        Some((one.topic.block(), if is_of_all { Variation::Spellings } else { own }))
    };
    let met = conclusions.iter().filter(|one| one.status == Status::ExpectedFail);
    let mut settled = Vec::from_iter(met.filter_map(family));
    conclusions.retain(|one| {
        let stale = family(one).filter(|_| one.status == Status::UnexpectedPass);
        let is_known = stale.is_some_and(|family| settled.contains(&family));
        settled.extend(stale);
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
    let has_hook = results.case.blocks().any(|block| block.action.firing().is_some());
    let unvaried: Vec<_> =
        results.unvaried.iter().copied().filter(|one| !(one.is_of_hooks() && has_hook)).collect();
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
