//! The variants on which a law broke in a batch, and the rule that is to blame for each.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::trial::{Planted, Tried, screen};
use crate::base::diagnostic::Diagnostic;
use crate::engine::Engine;
use crate::tools::sweep::breach::{Broken, CRASH};
use crate::tools::sweep::shrink::Rules;

/// So many are kept of those that are alike, in case the smallest does not show the fault alone.
const MOST_ALIKE: usize = 3;

#[derive(Clone)]
pub struct Suspect {
    pub planted: Arc<Planted>,
    /// `None` for the seed itself.
    pub edit: Option<String>,
    /// The rule near whose finding the edit was made.
    pub aimed_at: Option<String>,
    pub text: String,
    pub broken: Broken,
    pub fixed: Option<String>,
    pub found: Rules,
    pub blamed: Option<Rules>,
    /// The rules that do not show it alone.
    pub cleared: Rules,
}

impl Suspect {
    pub fn all_of(
        planted: &Arc<Planted>,
        tried: &Tried,
        text: &str,
        edit: Option<(&str, Option<&String>)>,
    ) -> Vec<Self> {
        let is_news =
            |broken: &&Broken| planted.is_news(&broken.breach, edit.map(|(name, _)| name));
        let suspect = |broken: &Broken| Self {
            planted: Arc::clone(planted),
            edit: edit.map(|(name, _)| name.to_owned()),
            aimed_at: edit.and_then(|(_, rule)| rule.cloned()),
            text: text.to_owned(),
            broken: broken.clone(),
            fixed: tried.fixed.clone(),
            found: tried.found.clone(),
            cleared: Rules::new(),
            blamed: tried
                .suggested_by
                .clone()
                .filter(|_| broken.block.0 == 0)
                .map(|rule| [rule].into()),
        };
        tried.reading.broken.iter().filter(is_news).map(suspect).collect()
    }

    /// The seed itself comes first, and then the shortest.
    fn rank(&self) -> (bool, usize, &str) {
        (self.edit.is_some(), self.text.len(), &self.text)
    }

    /// Without a way to switch rules off: the only one that it has findings of, or the only such that the seed's fix mends.
    fn by_findings(&self) -> Rules {
        let mended = &self.found & &self.planted.mended;
        let all = if mended.is_empty() { &self.found } else { &mended };
        if all.len() == 1 { all - &self.cleared } else { Rules::new() }
    }
}

/// Its size depends on the seeds and their rules, and not on the number of variants.
#[derive(Default)]
pub struct Suspects(BTreeMap<(String, &'static str, String, Option<String>), Vec<Suspect>>);

/// One bug.
pub struct Cause {
    pub rules: Rules,
    /// The best to show first.
    pub suspects: Vec<Suspect>,
}

impl Suspects {
    pub fn add(&mut self, suspect: Suspect) {
        let breach = &suspect.broken.breach;
        let rule = suspect.blamed.iter().flatten().next().or(suspect.aimed_at.as_ref()).cloned();
        let alike = self
            .0
            .entry((suspect.planted.seed.name.clone(), breach.law.0, breach.cause.clone(), rule))
            .or_default();
        alike.push(suspect);
        alike.sort_by(|a, b| a.rank().cmp(&b.rank()));
        alike.truncate(MOST_ALIKE);
    }

    /// One for each rule and law, and for each kind of crash.
    pub fn into_causes(self, engine: &Engine) -> Result<Vec<Cause>, Vec<Diagnostic>> {
        let mut suspects = Vec::from_iter(self.0.into_values().flatten());
        for suspect in suspects
            .iter_mut()
            .filter(|one| one.blamed.is_none() && one.planted.selected.len() == 1)
        {
            suspect.blamed = Some(suspect.planted.selected.clone());
        }
        let likeliest = |suspect: &Suspect| Vec::from_iter(suspect.aimed_at.clone());
        let others = |suspect: &Suspect| {
            Vec::from_iter(
                suspect
                    .found
                    .iter()
                    .filter(|rule| Some(*rule) != suspect.aimed_at.as_ref())
                    .cloned(),
            )
        };
        blame(engine, &mut suspects, likeliest)?;
        blame(engine, &mut suspects, others)?;

        let mut causes = BTreeMap::<_, Vec<Suspect>>::new();
        for mut suspect in suspects {
            let breach = suspect.broken.breach.clone();
            let by_findings =
                if breach.law == CRASH { Rules::new() } else { suspect.by_findings() };
            let rules = suspect.blamed.get_or_insert(by_findings).clone();
            // A crash is known by what it prints, but one timeout is like another.
            let is_known_by_cause = breach.law == CRASH && !suspect.broken.is_timeout;
            causes
                .entry((
                    breach.law.0,
                    if is_known_by_cause { Rules::new() } else { rules },
                    breach.cause,
                ))
                .or_default()
                .push(suspect);
        }
        let cause = |mut suspects: Vec<Suspect>| {
            suspects.sort_by(|a, b| a.rank().cmp(&b.rank()));
            // What happens whichever rule is on is no rule's doing.
            let blamed =
                BTreeSet::from_iter(suspects.iter().filter_map(|suspect| suspect.blamed.clone()));
            Cause {
                rules: blamed.first().filter(|_| blamed.len() == 1).cloned().unwrap_or_default(),
                suspects,
            }
        };
        Ok(causes.into_values().map(cause).collect())
    }
}

/// Tries each suspect that has no rule yet with each of its `candidates` on alone.
fn blame(
    engine: &Engine,
    suspects: &mut [Suspect],
    candidates: impl Fn(&Suspect) -> Vec<String>,
) -> Result<(), Vec<Diagnostic>> {
    let open = suspects
        .iter()
        .enumerate()
        .filter(|(_, one)| one.blamed.is_none() && one.planted.selected.is_empty());
    let attempts = Vec::from_iter(
        open.flat_map(|(at, one)| candidates(one).into_iter().map(move |rule| (at, rule))),
    );
    let key =
        |(at, rule): &(usize, String)| (suspects[*at].planted.seed.name.clone(), rule.clone());
    let (mut numbers, mut seeds) = (HashMap::new(), Vec::new());
    for attempt in &attempts {
        numbers.entry(key(attempt)).or_insert_with(|| {
            let seed = suspects[attempt.0].planted.seed.with_rule(&attempt.1)?;
            // Not all that a finding is called can be switched on: a syntax error, for one.
            seed.case(&seed.text, None).ok().filter(|case| engine.has_the_rule_of(case))?;
            seeds.push(seed);
            Some(seeds.len() - 1)
        });
    }
    let planted = Planted::all(engine, seeds)?;
    let planted = Vec::from_iter(planted.into_iter().map(|one| one.map(Arc::new)));
    let ready = |attempt: &(usize, String)| {
        Some((attempt.clone(), planted.get(numbers[&key(attempt)]?)?.clone()?))
    };
    let attempts = Vec::from_iter(attempts.iter().filter_map(ready));
    for part in attempts.chunks(engine.screening_size()) {
        let cases = part.iter().map(|((at, _), planted)| planted.to_screen(&suspects[*at].text));
        let tried = screen(engine, cases, |_, tried, _| tried).map_err(|problem| vec![problem])?;
        for (((at, rule), planted), tried) in part.iter().zip(tried) {
            let suspect = &mut suspects[*at];
            let Some(tried) = tried.filter(|_| suspect.blamed.is_none()) else { continue };
            if let Some(broken) = tried.shows(&suspect.broken.breach).cloned() {
                *suspect = Suspect {
                    planted: Arc::clone(planted),
                    broken,
                    fixed: tried.fixed,
                    blamed: Some([rule.clone()].into()),
                    ..suspect.clone()
                };
            } else {
                suspect.cleared.insert(rule.clone());
            }
        }
    }
    Ok(())
}
