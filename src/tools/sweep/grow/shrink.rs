//! Sees each fault alone, and cuts its file down. The cuts of all faults are tried together, in batches.

use std::time::Instant;

use super::suspects::{Cause, Suspect};
use super::trial::{Tried, screen};
use crate::base::diagnostic::Diagnostic;
use crate::checks::DoubtKind;
use crate::engine::Engine;
use crate::tools::sweep::Limits;
use crate::tools::sweep::breach::Broken;
use crate::tools::sweep::shrink::{is_same_damage, smaller_texts};

/// A fault, on the smallest text that was seen to show it.
pub struct Witness {
    pub suspect: Suspect,
    /// The suspect's text before it was cut.
    pub variant: String,
    pub is_finished: bool,
}

/// The first suspect that shows the fault in a run of its own. After an interrupt there is only the batch's word.
pub fn confirmed(engine: &Engine, cause: &Cause) -> Option<Suspect> {
    let first = cause.suspects.first()?;
    // A timeout is only ever taken from a run alone.
    if first.broken.breach.law.0 == DoubtKind::BatchCrash.name() || first.broken.is_timeout {
        return Some(first.clone());
    }
    cause.suspects.iter().find_map(|suspect| alone(engine, suspect, &suspect.text))
}

fn alone(engine: &Engine, suspect: &Suspect, text: &str) -> Option<Suspect> {
    let case = suspect.planted.case_for(text);
    let tried = Tried::of(&case, &engine.execute(&case)).ok()??;
    let broken = tried.shows(&suspect.broken.breach)?.clone();
    Some(Suspect { text: text.to_owned(), broken, fixed: tried.fixed, ..suspect.clone() })
}

pub fn shrink(
    engine: &Engine,
    suspects: Vec<Suspect>,
    limits: Limits,
) -> Result<Vec<Witness>, Diagnostic> {
    let started = Instant::now();
    let mut texts = Vec::from_iter(suspects.iter().map(|suspect| suspect.text.clone()));
    let (mut runs_left, mut is_finished) =
        (vec![limits.runs; texts.len()], vec![false; texts.len()]);
    // Each try of a hang would take the whole timeout, and a smaller file may rightly be emptied.
    let can_shrink =
        |broken: &Broken| !broken.is_timeout && broken.breach.law.0 != DoubtKind::Emptied.name();
    let mut open = Vec::from_iter((0..texts.len()).filter(|at| can_shrink(&suspects[*at].broken)));
    let mut grains = vec![0; texts.len()];
    while !open.is_empty() && started.elapsed() < limits.time && engine.interrupt().is_none() {
        let mut attempts = Vec::new();
        open.retain(|&at| {
            let Some(mut smaller) = smaller_texts(&texts[at], grains[at]) else {
                is_finished[at] = true;
                return false;
            };
            let has_budget = runs_left[at] > 0;
            smaller.truncate(runs_left[at]);
            runs_left[at] -= smaller.len();
            attempts.extend(smaller.into_iter().map(|text| (at, text)));
            grains[at] += 1;
            has_budget
        });
        for part in attempts.chunks(engine.screening_size()) {
            let cases = part.iter().map(|(at, text)| suspects[*at].planted.to_screen(text));
            let shows_it = screen(engine, cases, |index, tried, _| {
                is_the_same(&suspects[part[index].0], &part[index].1, &tried)
            })?;
            for ((at, text), _) in
                part.iter().zip(shows_it).filter(|(_, shows_it)| *shows_it == Some(true))
            {
                if text.len() < texts[*at].len() {
                    (texts[*at], grains[*at]) = (text.clone(), 0);
                }
            }
        }
    }
    let pairs = Vec::from_iter(suspects.iter().zip(&texts));
    let mut shrunk = engine
        .each(&pairs, |(suspect, text)| {
            (suspect.text != **text).then(|| alone(engine, suspect, text))
        })?
        .into_iter();
    let witness = |(suspect, is_finished): (Suspect, bool)| {
        let (variant, shrunk) = (suspect.text.clone(), shrunk.next());
        let is_finished = is_finished && matches!(shrunk, Some(None | Some(Some(_))));
        Witness { suspect: shrunk.flatten().flatten().unwrap_or(suspect), variant, is_finished }
    };
    Ok(suspects.iter().cloned().zip(is_finished).map(witness).collect())
}

/// A cut can make a new mistake, whose fix breaks the law in another way.
fn is_the_same(suspect: &Suspect, text: &str, tried: &Tried) -> bool {
    let is_valid = tried.reading.skipped.is_none() || suspect.broken.sign.is_some();
    is_valid
        && tried.shows(&suspect.broken.breach).is_some()
        && tried.found.is_subset(&suspect.found)
        && is_same_damage((&suspect.text, suspect.fixed.as_deref()), (text, tried.fixed.as_deref()))
}
