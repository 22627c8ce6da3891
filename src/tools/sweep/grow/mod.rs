//! Makes small edits to files that the gate is right on, and holds it to the laws on each result.

mod command;
mod edits;
mod save;
mod shrink;
mod suspects;
mod trial;

use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

use edits::{Edit, STATEMENT_ABOVE};
pub use save::save;
use shrink::Witness;
use suspects::{Cause, Suspect, Suspects};
use trial::{Planted, screen};

use super::breach::Skipped;
use super::seed::Seed;
use super::summary::{Grown, Sample, Variants};
use super::{Fault, Limits, Remark, Step, Summary};
use crate::base::diagnostic::Diagnostic;
use crate::checks::laws::keeps_code;
use crate::engine::Engine;
use crate::gate::Field;
use crate::gate::language::Language;

/// What the edit is called when a seed breaks a law as it is.
const NO_EDIT: &str = "none";

pub struct Grow<'a> {
    pub engine: &'a Engine,
    pub most_variants: Option<usize>,
    pub limits: Limits,
}

impl Grow<'_> {
    /// Fills `summary`, which has the laws and the files that could not be seeds.
    pub fn run(
        &self,
        mut seeds: Vec<Seed>,
        mut summary: Summary,
        tell: &(impl Fn(Step<'_>) + Sync),
    ) -> Result<Summary, Vec<Diagnostic>> {
        summary.laws.push(keeps_code::KEY.0);
        summary.empty = seeds.extract_if(.., |seed| seed.text.is_empty()).count();
        summary.left_out = summary.unchecked.len();
        summary.files = summary.empty + summary.left_out;
        let (mut suspects, mut fertile) = (Suspects::default(), Vec::new());
        while !seeds.is_empty() {
            tell(Step::Working("running the seeds"));
            let part = Vec::from_iter(seeds.drain(..seeds.len().min(self.engine.screening_size())));
            for planted in Planted::all(self.engine, part)?.into_iter().flatten().map(Arc::new) {
                for suspect in Suspect::all_of(&planted, &planted.tried, &planted.seed.text, None) {
                    suspects.add(suspect);
                }
                fertile.extend(note(&mut summary, &planted).then_some(planted));
            }
        }
        summary.variants = Some(
            self.try_variants(&fertile, &mut suspects, tell).map_err(|problem| vec![problem])?,
        );

        tell(Step::Working("finding the rules to blame"));
        let causes = suspects.into_causes(self.engine)?;
        tell(Step::Working("shrinking"));
        summary.faults =
            self.faults(&causes, &mut summary.doubts).map_err(|problem| vec![problem])?;
        let faulty = HashSet::<_>::from_iter(summary.faults.iter().flat_map(|fault| &fault.files));
        summary.clean =
            fertile.iter().filter(|planted| !faulty.contains(&planted.seed.name)).count();
        summary.interrupted = self.engine.interrupt();
        Ok(summary)
    }

    /// Variants are made as they are needed, so that only one screening's worth is ever held.
    fn try_variants(
        &self,
        seeds: &[Arc<Planted>],
        suspects: &mut Suspects,
        tell: &(impl Fn(Step<'_>) + Sync),
    ) -> Result<Variants, Diagnostic> {
        let of_each = Vec::from_iter(seeds.iter().map(|planted| edits_of(planted).len()));
        let (possible, idle_seeds) =
            (of_each.iter().sum::<usize>(), of_each.iter().filter(|own| **own == 0).count());
        let due = possible.min(self.most_variants.unwrap_or(usize::MAX));
        tell(Step::Planned(due));
        let all = seeds
            .iter()
            .flat_map(|planted| edits_of(planted).into_iter().map(move |edit| (planted, edit)));
        // Evenly spread, so that every seed has its share.
        let is_due = |at: usize| (at + 1) * due / possible > at * due / possible;
        let mut chosen = all
            .enumerate()
            .filter(|(at, (planted, edit))| {
                is_due(*at) || (edit.name == STATEMENT_ABOVE && planted.is_emptied())
            })
            .take(due)
            .map(|(_, (planted, edit))| (planted, edit.applied_to(&planted.seed.text), edit));
        let (mut counts, mut hung) =
            (Variants { possible, idle_seeds, ..Variants::default() }, HashSet::new());
        while self.engine.interrupt().is_none() {
            let part = Vec::from_iter(
                chosen
                    .by_ref()
                    .filter(|(planted, ..)| !hung.contains(&planted.seed.name))
                    .take(self.engine.screening_size()),
            );
            let Some((first, ..)) = part.first() else { break };
            let cases = part.iter().map(|(planted, text, _)| planted.to_screen(text));
            let tried = screen(self.engine, cases, |index, tried, _| {
                tell(Step::Swept(&first.seed.name));
                let (planted, text, edit) = &part[index];
                (
                    tried.reading.skipped.is_some(),
                    Suspect::all_of(planted, &tried, text, Some((&edit.name, edit.rule.as_ref()))),
                )
            })?;
            for (is_invalid, own) in tried.into_iter().flatten() {
                counts.tried += 1;
                counts.invalid += usize::from(is_invalid);
                for suspect in own {
                    hung.extend(
                        suspect.broken.is_timeout.then(|| suspect.planted.seed.name.clone()),
                    );
                    suspects.add(suspect);
                }
            }
        }
        Ok(counts)
    }

    fn faults(&self, causes: &[Cause], doubts: &mut Vec<Remark>) -> Result<Vec<Fault>, Diagnostic> {
        let mut seen_alone =
            self.engine.each(causes, |cause| shrink::confirmed(self.engine, cause))?.into_iter();
        let (mut real, mut suspects) = (Vec::new(), Vec::new());
        for cause in causes {
            let first = &cause.suspects[0];
            match seen_alone
                .next()
                .flatten()
                .or_else(|| self.engine.interrupt().map(|_| first.clone()))
            {
                Some(suspect) => {
                    real.push(cause);
                    suspects.push(suspect);
                }
                None => doubts.push(Remark {
                    subject: first.broken.breach.law.to_string(),
                    why: format!(
                        "it broke on a variant of {} in a batch, but not when that was run alone",
                        first.planted.seed.name
                    ),
                }),
            }
        }
        let witnesses = shrink::shrink(self.engine, suspects, self.limits)?;
        Ok(real.into_iter().zip(witnesses).map(|(cause, witness)| fault(cause, witness)).collect())
    }
}

/// Counts a seed, and says whether the laws could be tried on it.
fn note(summary: &mut Summary, planted: &Planted) -> bool {
    let (name, reading) = (planted.seed.name.clone(), &planted.tried.reading);
    summary.files += 1;
    match &reading.skipped {
        Some(Skipped::Unparsed) => summary.unparsed.push(name),
        Some(Skipped::Ignored) => summary.ignored.push(name),
        Some(Skipped::Refused(why)) => {
            summary.unchecked.push(Remark { subject: name, why: why.clone() })
        }
        None => return reading.broken.iter().all(|broken| broken.sign.is_none()),
    }
    false
}

/// A tool whose findings have no place, such as a formatter, is edited throughout.
fn edits_of(planted: &Planted) -> Vec<Edit> {
    let seed = &planted.seed;
    let Some(profile) = &seed.suite.profile else { return Vec::new() };
    let has_places = profile.check.as_ref().is_some_and(|check| check.report.supplies(Field::Line));
    let language = Language::of(&seed.path, &profile.languages)
        .filter(|_| !has_places || !planted.aims.is_empty());
    language.map(|language| edits::edits(&language, &seed.text, &planted.aims)).unwrap_or_default()
}

fn fault(cause: &Cause, Witness { suspect, variant, is_finished }: Witness) -> Fault {
    let names = BTreeSet::from_iter(cause.suspects.iter().map(|one| one.planted.seed.name.clone()));
    let command = command::command(&suspect).unwrap_or_default();
    let Suspect { planted, edit, text, broken, fixed, .. } = suspect;
    Fault {
        law: broken.breach.law.0,
        files: names.into_iter().collect(),
        shrunk: text,
        fixed,
        finished: is_finished,
        from: planted.seed.name.clone(),
        message: broken.message,
        rules: cause.rules.clone(),
        variation: None,
        saved: None,
        is_known: false,
        grown: Some(Grown {
            seed: planted.seed.text.clone(),
            edit: edit.unwrap_or_else(|| NO_EDIT.to_owned()),
            variant,
            command,
        }),
        sample: Sample::Variant { seed: Box::new(planted.seed.clone()), breach: broken.breach },
    }
}
