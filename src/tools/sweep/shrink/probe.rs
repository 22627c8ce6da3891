//! Asks whether a fault is still there, with another text in the file or with fewer rules.

use std::collections::BTreeSet;

use crate::case::Case;
use crate::checks::laws::adds_none;
use crate::checks::{Action, Assertion, AssertionId, Claim, Observation};
use crate::engine::{Runner, Trial};
use crate::gate::Field;
use crate::gate::profile::Profile;
use crate::tools::sweep::breach;
use crate::tools::sweep::breach::{Apart, Breach, Broken};
use crate::tools::sweep::plan::CRASH;
use crate::workspace::RelPath;

pub type Rules = BTreeSet<String>;

pub struct Prober<'a> {
    pub runner: &'a Runner<'a>,
    pub case: Case,
    pub path: RelPath,
    pub breach: Breach,
}

/// The fault, and what else was seen of the file that shows it.
#[derive(Clone)]
pub struct Sighting {
    pub broken: Broken,
    pub parses: bool,
    /// The rules with findings, before the fix or after it.
    pub found: Rules,
    /// Those of which the fix leaves fewer.
    pub mended: Rules,
}

/// `case` with nothing but its laws, each of which is expected to hold.
pub fn with_only_laws(mut case: Case) -> Case {
    for block in case.stages.iter_mut().flat_map(|stage| &mut stage.blocks) {
        block.assertions.retain(|assertion| assertion.is_law());
        for assertion in &mut block.assertions {
            (assertion.claim, assertion.xfail) = (assertion.claim.positive().clone(), None);
        }
    }
    case
}

impl<'a> Prober<'a> {
    /// `case` has only laws. Those that are not the broken one are dropped, as they cost runs.
    pub fn new(runner: &'a Runner<'a>, mut case: Case, path: RelPath, breach: Breach) -> Self {
        let tells_rules = |profile: &Profile| {
            profile.check.as_ref().is_some_and(|check| check.report.supplies(Field::Rule))
        };
        let has_tallies = case.suite.profile.as_ref().is_some_and(tells_rules);
        let blocks = case.stages.iter_mut().flat_map(|stage| &mut stage.blocks);
        for block in blocks.filter(|_| breach.law != CRASH) {
            block.assertions.retain(|assertion| assertion.key == breach.law);
            if has_tallies
                && breach.law != adds_none::KEY
                && matches!(block.action, Action::Fix(..))
            {
                // It names no rule, so it holds, and it has the findings counted.
                block.assertions.push(Assertion {
                    id: AssertionId { block: block.id, position: usize::MAX },
                    key: adds_none::KEY,
                    span: block.span.clone(),
                    claim: Claim::Law(std::sync::Arc::new(adds_none::AddsNone(Vec::new()))),
                    xfail: None,
                    is_implied: true,
                });
            }
        }
        Self { runner, case, path, breach }
    }

    /// With `rules`, only those are on.
    pub fn sight(&self, text: &[u8], rules: Option<&Rules>) -> Option<Sighting> {
        let mut case = self.case.clone();
        case.setup.files.remove(&self.path.in_project());
        case.setup.fixture.put(&self.path, text);
        if let Some(rules) = rules {
            self.select(&mut case, rules)?;
        }
        if let Some(variation) = self.breach.variation {
            case = case.varied(variation)?;
        }
        let trial = self.runner.execute(&case);
        let reading = breach::read(&case, &trial).ok()??;
        let broken = reading.broken.into_iter().find(|broken| broken.breach == self.breach)?;
        let parses = !matches!(reading.apart, Some(Apart::Unparsed));
        Some(Sighting {
            parses,
            found: found(&trial),
            mended: mended(trial.block(broken.block).map(|block| &block.seen)),
            broken,
        })
    }

    fn select(&self, case: &mut Case, rules: &Rules) -> Option<()> {
        let [of_check, of_fix] = selection(case.suite.profile.as_ref()?, rules, &self.breach)?;
        for block in case.stages.iter_mut().flat_map(|stage| &mut stage.blocks) {
            match &mut block.action {
                Action::Check(call) => call.launch.args.extend(of_check.clone()),
                Action::Fix(call, recheck) => {
                    call.launch.args.extend(of_fix.clone());
                    if let Some(recheck) = recheck {
                        recheck.call.launch.args.extend(of_check.clone());
                    }
                }
                _ => {}
            }
        }
        Some(())
    }
}

/// The arguments that leave only `rules` on, for a check and for a fix. A check must also see the rule that a fix adds.
pub fn selection(profile: &Profile, rules: &Rules, breach: &Breach) -> Option<[Vec<String>; 2]> {
    let select = profile.select.as_ref().filter(|_| !rules.is_empty())?;
    let mut watched = rules.clone();
    watched.extend((breach.law == adds_none::KEY).then(|| breach.cause.clone()));
    Some([&watched, rules].map(|rules| {
        let rules = Vec::from_iter(rules.iter().cloned());
        select.words(&[("rule", &rules), ("rules", &[rules.join(",")])])
    }))
}

fn found(trial: &Trial) -> Rules {
    let seen = || trial.blocks.iter().map(|block| &block.seen);
    let listed = seen().flat_map(|seen| &seen.findings).flat_map(|findings| &findings.list);
    let counted = seen()
        .flat_map(|seen| &seen.tallies)
        .flat_map(|tallies| tallies.before.keys().chain(tallies.after.keys()));
    listed
        .filter_map(|finding| finding.text(Field::Rule))
        .chain(counted.map(String::as_str))
        .map(str::to_owned)
        .collect()
}

fn mended(seen: Option<&Observation>) -> Rules {
    let Some(tallies) = seen.and_then(|seen| seen.tallies.as_ref()) else { return Rules::new() };
    tallies
        .before
        .keys()
        .filter(|rule| tallies.after.get(*rule) < tallies.before.get(*rule))
        .cloned()
        .collect()
}
