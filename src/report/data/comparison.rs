//! The differences from a baseline, as they are stored and listed.

use std::collections::HashSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::agents::AgentKind;
use crate::checks::{Status, Surface};

/// The cells and the cases that differ from a baseline.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Comparison {
    pub newly_failing: Vec<CellChange>,
    pub newly_passing: Vec<CellChange>,
    /// Cells that were covered, and are not now. Those of a case that is gone are among them.
    pub lost_coverage: Vec<CellChange>,
    /// Cells that have come under an xfail.
    pub newly_expected: Vec<CellChange>,
    /// Cells that were red, and are now of another red status.
    pub failing_otherwise: Vec<CellChange>,
    pub new_cases: Vec<CaseChange>,
    /// They are known only when whole suites were run.
    pub gone_cases: Vec<CaseChange>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
pub struct CellChange {
    #[serde(flatten)]
    pub case: CaseChange,
    pub surface: Surface,
    pub was: Status,
    pub now: Status,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct CaseChange {
    pub suite: String,
    pub name: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub agent: Option<AgentKind>,
    /// The target, where a case ran against more than one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<String>,
}

/// One line of a comparison.
pub struct Difference<'a> {
    pub case: &'a CaseChange,
    pub cell: Option<&'a CellChange>,
}

impl std::fmt::Display for Difference<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let CaseChange { suite, name, agent, target } = self.case;
        write!(f, "{suite}/{name}{}", AgentKind::suffix(*agent))?;
        target.iter().try_for_each(|target| write!(f, " [{target}]"))?;
        self.cell
            .iter()
            .try_for_each(|cell| write!(f, ", {}: {}, was {}", cell.surface, cell.now, cell.was))
    }
}

impl Comparison {
    /// The lists that are not empty, under their headings.
    pub fn sections(&self) -> Vec<(&'static str, Vec<Difference<'_>>)> {
        fn cells(changes: &[CellChange]) -> Vec<Difference<'_>> {
            changes.iter().map(|cell| Difference { case: &cell.case, cell: Some(cell) }).collect()
        }
        fn cases(changes: &[CaseChange]) -> Vec<Difference<'_>> {
            changes.iter().map(|case| Difference { case, cell: None }).collect()
        }
        let (gone, mut lost): (HashSet<_>, _) =
            (self.gone_cases.iter().collect(), cells(&self.lost_coverage));
        lost.retain(|entry| !gone.contains(entry.case));
        let all = [
            ("Newly failing", cells(&self.newly_failing)),
            ("Failing in another way", cells(&self.failing_otherwise)),
            ("Newly expected to fail", cells(&self.newly_expected)),
            ("Newly passing", cells(&self.newly_passing)),
            ("Lost coverage", lost),
            ("Cases that are gone", cases(&self.gone_cases)),
            ("New cases", cases(&self.new_cases)),
        ];
        all.into_iter().filter(|(_, entries)| !entries.is_empty()).collect()
    }
}
