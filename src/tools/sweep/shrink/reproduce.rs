//! Asks whether a fault is still there, with another text in the file or with fewer rules.

use std::collections::BTreeSet;

use crate::base::yaml::decode_lossy;
use crate::case::{Case, Derivation};
use crate::checks::Action;
use crate::checks::laws::adds_none;
use crate::engine::{Engine, Trial};
use crate::gate::Field;
use crate::gate::profile::Profile;
use crate::tools::sweep::breach;
use crate::tools::sweep::breach::{Breach, Broken, CRASH, Skipped};
use crate::workspace::RelPath;

pub type Rules = BTreeSet<String>;

pub struct Reproducer<'a> {
    pub engine: &'a Engine,
    pub case: Case,
    pub path: RelPath,
    pub breach: Breach,
}

/// The fault, and what else was seen of the file that shows it.
#[derive(Clone)]
pub struct Reproduction {
    pub broken: Broken,
    pub parses: bool,
    /// The file before the fix, and after it if that changed it.
    pub text: String,
    pub fixed: Option<String>,
    /// The rules with findings, before the fix or after it.
    pub found: Rules,
    /// Those of which the fix leaves fewer.
    pub mended: Rules,
}

impl<'a> Reproducer<'a> {
    /// `case` has only laws. Those that are not the broken one are dropped, as they cost runs.
    pub fn new(engine: &'a Engine, case: &Case, path: RelPath, breach: Breach) -> Option<Self> {
        let check = case.suite.profile.as_ref().and_then(|profile| profile.check.as_ref());
        let tells_rules = check.is_some_and(|check| check.report.supplies(Field::Rule));
        let mut steps = Vec::new();
        if breach.law != CRASH {
            steps.push(Derivation::OnlyKey(breach.law));
            steps.extend(tells_rules.then_some(Derivation::Counting));
        }
        Some(Self { engine, case: case.derive(&steps)?, path, breach })
    }

    /// With `rules`, only those are on.
    pub fn reproduce(&self, text: &[u8], rules: Option<&Rules>) -> Option<Reproduction> {
        let selection = match rules {
            Some(rules) => Some(selection(self.case.suite.profile.as_ref()?, rules, &self.breach)?),
            None => None,
        };
        let mut steps = vec![Derivation::FileText(&self.path, text)];
        steps.extend(selection.as_ref().map(|[check, fix]| Derivation::Arguments { check, fix }));
        steps.extend(self.breach.variation.map(Derivation::Varied));
        let (case, trial) = self.engine.execute_derived(&self.case, &steps)?;
        let reading = breach::read(&case, &trial).ok()??;
        let broken = reading.broken.into_iter().find(|broken| broken.breach == self.breach)?;
        let parses = !matches!(reading.skipped, Some(Skipped::Unparsed));
        Some(Reproduction {
            parses,
            text: decode_lossy(text).into_owned(),
            fixed: fixed_text(&case, &trial),
            found: found(&trial),
            mended: mended(&trial),
            broken,
        })
    }
}

/// The arguments that leave only `rules` on, for a check and for a fix. A check must also see the rule that a fix adds.
pub fn selection(profile: &Profile, rules: &Rules, breach: &Breach) -> Option<[Vec<String>; 2]> {
    let select = Some(&profile.select).filter(|_| !rules.is_empty())?;
    let mut watched = rules.clone();
    watched.extend((breach.law == adds_none::KEY).then(|| breach.cause.clone()));
    let [of_check, of_fix] =
        [&watched, rules].map(|rules| select.args(&Vec::from_iter(rules.iter().cloned())));
    Some([of_check?, of_fix?])
}

/// What the case's fix has made of its file, if it has changed it.
pub fn fixed_text(case: &Case, trial: &Trial) -> Option<String> {
    let (block, observed) = case
        .blocks()
        .zip(&trial.blocks)
        .find(|(block, _)| matches!(block.action, Action::Fix(..)))?;
    let path = breach::subject(block)?.in_project();
    let change = observed.seen.changes.as_ref()?.iter().find(|change| change.path == path)?;
    Some(change.after.as_ref()?.content()?.text()?.to_owned())
}

/// Whether the fix of a smaller file brings in no word that it did not bring into the larger one.
pub fn is_same_damage(larger: (&str, Option<&str>), smaller: (&str, Option<&str>)) -> bool {
    fn new_words<'t>((before, after): (&'t str, Option<&'t str>)) -> BTreeSet<&'t str> {
        let words = |text: &'t str| {
            BTreeSet::from_iter(
                text.split(|letter: char| !letter.is_alphanumeric())
                    .filter(|word| !word.is_empty()),
            )
        };
        &words(after.unwrap_or_default()) - &words(before)
    }
    let (of_larger, of_smaller) = (new_words(larger), new_words(smaller));
    // A word that the larger file had itself is no new one either.
    larger.1.is_none()
        || of_smaller.iter().all(|word| {
            of_larger.contains(word)
                || larger.0.contains(word) && larger.1.is_some_and(|fixed| fixed.contains(word))
        })
}

fn found(trial: &Trial) -> Rules {
    let seen = || trial.blocks.iter().map(|block| &block.seen);
    let listed = seen().flat_map(|seen| &seen.findings).flat_map(|findings| &findings.list);
    let counted = seen().flat_map(|seen| &seen.tallies).flat_map(|tallies| {
        tallies
            .before
            .keys()
            .chain(tallies.after.keys())
            .filter(|rule| !tallies.aliases.contains(*rule))
    });
    listed
        .filter_map(|finding| finding.text(Field::Rule))
        .chain(counted.map(String::as_str))
        .map(str::to_owned)
        .collect()
}

/// The rules of which the fix leaves fewer findings, without their other names.
pub fn mended(trial: &Trial) -> Rules {
    let Some(tallies) = trial.blocks.iter().find_map(|block| block.seen.tallies.as_ref()) else {
        return Rules::new();
    };

    tallies
        .before
        .keys()
        .filter(|rule| tallies.after.get(*rule) < tallies.before.get(*rule))
        .filter(|rule| !tallies.aliases.contains(*rule))
        .cloned()
        .collect()
}
