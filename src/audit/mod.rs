//! How much would a suite catch? The observations of one run are sabotaged and judged again.

mod coverage;
mod sabotage;

use serde::Serialize;

use coverage::Coverage;
pub use coverage::RuleCoverage;

use crate::diagnostic::Diagnostic;
use crate::judge;
use crate::outcome::Status;
use crate::run::Observed;
use crate::study::Results;

#[derive(Debug, Default, Serialize)]
pub struct Audit {
    pub schema: &'static str,
    /// The share of sabotages that turn their case red, from 0 to 1.
    pub score: f64,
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
}

/// Starts no process: it only judges what was observed again.
pub fn of_case(name: &str, results: &Results) -> CaseAudit {
    let mut audit = CaseAudit { sabotages: 0, missed: Vec::new(), coverage: Coverage::of(results) };
    // Where the gate is known to be wrong, a case cannot also pin down what it does.
    let sound = results.observed().filter(|(_, observed)| {
        observed.verdicts.iter().all(|verdict| verdict.status == Status::Pass)
    });
    let conditions = &results.trial().conditions;
    for (block, Observed { seen, .. }) in sound {
        sabotage::each(block, seen, |what, remedy, sabotaged| {
            audit.sabotages += 1;
            if judge::block(block, &sabotaged, conditions)
                .iter()
                .all(|verdict| !verdict.status.is_red())
            {
                audit.missed.push(Missed {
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
                });
            }
        });
    }
    audit
}

impl Audit {
    /// `listed` has each target's name with all the rules that it says it has.
    pub fn of(cases: Vec<CaseAudit>, listed: Vec<(String, Vec<String>)>) -> Self {
        let (mut audit, mut coverage) =
            (Self { schema: "gateproof.audit/v1", ..Self::default() }, Coverage::listing(listed));
        for case in cases {
            audit.sabotages += case.sabotages;
            audit.missed.extend(case.missed);
            coverage.absorb(case.coverage);
        }
        audit.caught = audit.sabotages - audit.missed.len();
        audit.score =
            if audit.sabotages == 0 { 1.0 } else { audit.caught as f64 / audit.sabotages as f64 };
        Self { rules: coverage.into_rules(), ..audit }
    }
}
