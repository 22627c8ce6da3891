//! How much would a suite catch? The observations of one run are sabotaged and judged again.

mod sabotage;

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::Serialize;

use crate::base::diagnostic::Diagnostic;
use crate::checks::{Observation, Status, Surface, judge};
use crate::engine::{Coverage, Observed, Results, RuleCoverage};
use crate::gate::target::RuleNames;

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub schema: &'static str,
    /// The share of sabotages that turn their case red, from 0 to 1. It is null if there are none.
    pub score: Option<f64>,
    pub sabotages: usize,
    pub caught: usize,
    pub missed: Vec<Missed>,
    pub rules: Vec<RuleCoverage>,
}

/// A sabotage that its case would not notice.
#[derive(Debug, Serialize)]
pub struct Missed {
    pub case: String,
    pub file: String,
    pub line: usize,
    pub sabotage: String,
    /// What to write so that it would be noticed.
    pub remedy: String,
    #[serde(skip)]
    pub diagnostic: Diagnostic,
}

/// What the audit of one green case found.
pub struct CaseAudit {
    sabotages: usize,
    missed: Vec<Missed>,
    coverage: Coverage,
    /// For each block that runs a gate, the miss that it is if it would pass with one that does nothing.
    idle: Vec<((PathBuf, Surface), Option<Missed>)>,
}

/// Starts no process: it only judges what was observed again.
pub fn of_case(name: &str, results: &Results) -> CaseAudit {
    let mut audit = CaseAudit {
        sabotages: 0,
        missed: Vec::new(),
        coverage: Coverage::of(results),
        idle: Vec::new(),
    };
    // Where the gate is known to be wrong, a case cannot also pin down what it does.
    let sound = results.observed().filter(|(_, observed)| {
        observed
            .verdicts
            .iter()
            .all(|verdict| matches!(verdict.status, Status::Pass | Status::NotCovered))
    });
    let conditions = &results.trial().conditions;
    for (block, Observed { seen, .. }) in sound {
        let miss = |what: String, remedy: String, sabotaged: &Observation| {
            let verdicts = judge::block(block, sabotaged, conditions);
            let is_doubted = results.case.suite.is_strict
                && !judge::open_doubts(block, sabotaged, &verdicts, conditions).is_empty();
            (!is_doubted && verdicts.iter().all(|verdict| !verdict.status.is_red())).then(|| {
                Missed {
                    case: name.to_owned(),
                    file: block.span.source().path().display().to_string(),
                    line: block.span.line(),
                    diagnostic: Diagnostic::at(
                        &block.span,
                        format!("{name} would not notice {what}"),
                    )
                    .help(&remedy),
                    sabotage: what,
                    remedy,
                }
            })
        };
        sabotage::each(block, seen, |what, remedy, sabotaged| {
            audit.sabotages += 1;
            audit.missed.extend(miss(what, remedy, &sabotaged));
        });
        if let Some(idle) = sabotage::idle(block, seen) {
            let surface = block.action.surface();
            let what =
                format!("a {surface} that does nothing at all, and nor would any other case");
            let missed =
                miss(what, format!("add a case in which the {surface} has something to do"), &idle);
            audit.idle.push(((results.case.suite.folder.clone(), surface), missed));
        }
    }
    audit
}

impl Audit {
    /// The listed rules that never fire, or are never quiet.
    pub fn untested(&self) -> impl Iterator<Item = &RuleCoverage> {
        self.rules.iter().filter(|rule| rule.is_listed && !(rule.fires && rule.quiet))
    }

    /// `listed` has each target's name with all the rules that it says it has.
    pub fn of(cases: Vec<CaseAudit>, listed: Vec<(String, Vec<RuleNames>)>) -> Self {
        let (mut audit, mut coverage) =
            (Self { schema: "gateproof.audit/v1", ..Self::default() }, Coverage::listing(listed));
        // A clean case rightly passes with a gate that does nothing, so that is one sabotage for a whole suite.
        let mut idle: BTreeMap<_, Option<Missed>> = BTreeMap::new();
        for case in cases {
            for (gate, missed) in case.idle {
                let is_caught = missed.is_none();
                idle.entry(gate).or_insert(missed).take_if(|_| is_caught);
            }
            audit.sabotages += case.sabotages;
            audit.missed.extend(case.missed);
            coverage.absorb(case.coverage);
        }
        audit.sabotages += idle.len();
        audit.missed.extend(idle.into_values().flatten());
        audit.caught = audit.sabotages - audit.missed.len();
        audit.score = (audit.sabotages > 0).then(|| audit.caught as f64 / audit.sabotages as f64);
        Self { rules: coverage.into_rules(), ..audit }
    }
}
