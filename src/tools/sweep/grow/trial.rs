//! Runs texts under the laws, and keeps only what growing needs of each trial.

use std::collections::BTreeSet;

use super::edits::{Aim, STATEMENT_ABOVE};
use crate::base::diagnostic::Diagnostic;
use crate::case::{Case, Derivation};
use crate::checks::laws::{converges, keeps_code, keeps_line_endings, parses};
use crate::checks::{DoubtKind, Parsing};
use crate::engine::{Engine, Screening, Trial};
use crate::gate::{Field, Finding};
use crate::tools::sweep::breach::{self, Breach, Broken, Reading, Skipped};
use crate::tools::sweep::seed::Seed;
use crate::tools::sweep::shrink::{Rules, fixed_text, mended};

/// On a variant, any other doubt is about the profile and not the gate.
const TELLING_DOUBTS: [DoubtKind; 6] = [
    DoubtKind::CrashText,
    DoubtKind::Emptied,
    DoubtKind::Removed,
    DoubtKind::ModeLost,
    DoubtKind::OtherChanges,
    DoubtKind::BatchCrash,
];

/// What came of one text.
pub struct Tried {
    pub reading: Reading,
    /// What the fix made of it, or the suggestion that breaks it.
    pub fixed: Option<String>,
    /// The rule of that suggestion.
    pub suggested_by: Option<String>,
    pub found: Rules,
}

impl Tried {
    /// `None` after an interrupt.
    pub fn of(case: &Case, trial: &Trial) -> Result<Option<Self>, Diagnostic> {
        let Some(mut reading) = breach::read(case, trial)? else { return Ok(None) };
        // Nothing is promised of how a fix leaves a file that was broken already.
        let of_text = [
            converges::SWITCH.key,
            parses::SWITCH.key,
            keeps_line_endings::SWITCH.key,
            keeps_code::KEY,
        ];
        let is_invalid = reading.skipped.is_some();
        reading.broken.retain(|broken| match DoubtKind::named(broken.breach.law.0) {
            Some(kind) => TELLING_DOUBTS.contains(&kind),
            None => !is_invalid || !of_text.contains(&broken.breach.law),
        });
        // One damage is one fault, and the gate's own parser is the better witness.
        if reading.broken.iter().any(|broken| broken.breach.law == parses::SWITCH.key) {
            reading.broken.retain(|broken| {
                ![keeps_code::KEY, converges::SWITCH.key].contains(&broken.breach.law)
            });
        }
        let suggestion = trial.blocks.iter().find_map(|block| match &block.seen.parsing {
            Some(Parsing::AfterSuggestion { rule, text, .. }) => Some((rule.clone(), text.clone())),
            _ => None,
        });
        let (suggested_by, suggested) = suggestion.unzip();
        Ok(Some(Self {
            reading,
            fixed: suggested.or_else(|| fixed_text(case, trial)),
            suggested_by: suggested_by.flatten(),
            found: findings(trial)
                .filter_map(|finding| finding.text(Field::Rule))
                .map(str::to_owned)
                .collect(),
        }))
    }

    pub fn shows(&self, breach: &Breach) -> Option<&Broken> {
        self.reading.broken.iter().find(|broken| broken.breach == *breach)
    }
}

fn findings(trial: &Trial) -> impl Iterator<Item = &Finding> {
    trial
        .blocks
        .iter()
        .take(1)
        .flat_map(|block| &block.seen.findings)
        .flat_map(|findings| &findings.list)
}

/// Runs cases in batches, each with the name of its seed. `then` is given each one's index and what came of it.
pub fn screen<'s, T: Send>(
    engine: &Engine,
    cases: impl Iterator<Item = (Case, &'s str)>,
    then: impl Fn(usize, Tried, &Trial) -> T + Sync,
) -> Result<Vec<Option<T>>, Diagnostic> {
    let is_own = |case: &Case, trial: &Trial| {
        let reading = breach::read(case, trial).ok().flatten();
        let names_it = |why: &str| {
            case.blocks().filter_map(breach::subject).any(|path| why.contains(&path.to_string()))
        };
        reading.filter(|reading| reading.broken.is_empty()).is_some_and(|reading| {
            match reading.skipped {
                Some(Skipped::Unparsed) => true,
                Some(Skipped::Refused(why)) => names_it(&why),
                Some(Skipped::Ignored) | None => false,
            }
        })
    };
    let (cases, families): (Vec<_>, Vec<_>) = cases.unzip();
    let all =
        engine.screen(
            &cases,
            &Screening { is_own: &is_own, families: &families },
            |index, trial| {
                Ok(Tried::of(&cases[index], &trial)?.map(|tried| then(index, tried, &trial)))
            },
        )?;
    all.into_iter().map(|one| one.transpose().map(Option::flatten)).collect()
}

/// A seed that has been run.
pub struct Planted {
    pub seed: Seed,
    pub tried: Tried,
    pub aims: Vec<Aim>,
    /// The rules of which its fix leaves fewer findings.
    pub mended: Rules,
    /// The rules that are on, if its case names them.
    pub selected: Rules,
    /// With the seed's own fix as the reference of `keeps_code`.
    case: Case,
}

impl Planted {
    /// An entry is `None` after an interrupt.
    pub fn all(engine: &Engine, seeds: Vec<Seed>) -> Result<Vec<Option<Self>>, Vec<Diagnostic>> {
        let counting = |seed: &Seed| {
            seed.case(&seed.text, None)
                .map(|case| case.derive(&[Derivation::Counting]).unwrap_or(case))
        };
        let cases = seeds.iter().map(counting).collect::<Result<Vec<_>, _>>()?;
        let seen = screen(
            engine,
            cases.into_iter().zip(seeds.iter().map(|seed| seed.name.as_str())),
            |index, tried, trial| {
                let aims = Vec::from_iter(
                    findings(trial).filter_map(|finding| aim_of(finding, &seeds[index].text)),
                );
                (tried, aims, mended(trial))
            },
        );
        let planted = |(seed, seen): (Seed, Option<(Tried, _, _)>)| {
            let Some((tried, aims, mended)) = seen else { return Ok(None) };
            let fixed = tried.fixed.as_deref().filter(|_| tried.suggested_by.is_none());
            let case = seed.case(&seed.text, Some(fixed.unwrap_or(&seed.text)))?;
            let selected = BTreeSet::from_iter(case.selection.rules.iter().cloned());
            Ok(Some(Self { seed, tried, aims, mended, selected, case }))
        };
        seeds.into_iter().zip(seen.map_err(|problem| vec![problem])?).map(planted).collect()
    }

    pub fn to_screen(&self, text: &str) -> (Case, &str) {
        (self.case_for(text), &self.seed.name)
    }

    pub fn case_for(&self, text: &str) -> Case {
        let derived = self.case.derive(&[Derivation::FileText(&self.seed.path, text.as_bytes())]);
        derived.unwrap_or_else(|| self.case.clone())
    }

    /// Whether `breach` is a fault that has not been told yet. Without an `edit`, it is the seed's own.
    pub fn is_news(&self, breach: &Breach, edit: Option<&str>) -> bool {
        // A seed is often one statement, which a fix may rightly remove.
        if breach.law.0 == DoubtKind::Emptied.name() {
            return edit == Some(STATEMENT_ABOVE);
        }
        let is_the_seeds = self.tried.reading.broken.iter().any(|own| own.breach.law == breach.law);
        !self.seed.excused.contains(&breach.law) && (edit.is_none() || !is_the_seeds)
    }

    pub fn is_emptied(&self) -> bool {
        self.tried.fixed.as_ref().is_some_and(|text| text.trim().is_empty())
    }
}

/// A finding without a column is about its whole line.
fn aim_of(finding: &Finding, text: &str) -> Option<Aim> {
    let offset = |line: usize, column: usize| {
        let start: usize = text.split_inclusive('\n').take(line - 1).map(str::len).sum();
        let own = text[start..].lines().next().unwrap_or_default();
        start + own.char_indices().nth(column - 1).map_or(own.len(), |(at, _)| at)
    };
    let (line, column) = (finding.number(Field::Line)?, finding.number(Field::Column));
    let end_column = finding.number(Field::EndColumn).unwrap_or(usize::MAX);
    let end = offset(finding.number(Field::EndLine).unwrap_or(line), end_column);
    Some(Aim {
        bytes: offset(line, column.unwrap_or(1))..end,
        rule: finding.text(Field::Rule).map(str::to_owned),
    })
}
