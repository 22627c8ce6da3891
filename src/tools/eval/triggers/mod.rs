//! Do a plugin's skills fire for the prompts that they should, and for no others?

mod corpus;
mod history;
mod runner;

use std::collections::BTreeMap;

pub use corpus::{Gaps, load_corpus};
pub use history::{TriggerHistory, TriggerRun};
pub use runner::QueryRunner;
use serde::{Deserialize, Serialize};

use super::Cost;
use super::statistics::{is_majority, share};
use crate::engine::TargetInfo;

/// How a corpus and a report spell "no skill".
pub const NONE: &str = "none";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Query {
    pub query: String,
    pub owner: String,
    /// What fired in each completed trial.
    pub fired: Vec<String>,
    /// Why each of the other trials died.
    pub died: Vec<String>,
    /// The folder of its transcripts.
    pub kept_in: String,
}

impl Query {
    pub fn is_conclusive(&self) -> bool {
        is_majority(self.fired.len(), self.fired.len() + self.died.len())
    }

    pub fn is_correct(&self) -> bool {
        self.is_conclusive() && self.mostly(|fired| *fired == self.owner)
    }

    fn mostly(&self, holds: impl Fn(&String) -> bool) -> bool {
        is_majority(self.fired.iter().filter(|fired| holds(fired)).count(), self.fired.len())
    }
}

/// Shares of the conclusive queries, each decided by a strict majority of its completed trials.
#[derive(Debug, PartialEq, Serialize)]
pub struct Metrics {
    /// Positive queries for which any of the plugin's skills fired.
    pub activation: Option<f64>,
    /// Positive queries for which their owner fired.
    pub accuracy: Option<f64>,
    /// `none` queries for which a skill fired.
    pub false_positive: Option<f64>,
    /// Queries that were right in every trial.
    pub pass_all: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct Triggers {
    pub schema: &'static str,
    pub agent_clis: Vec<TargetInfo>,
    pub metrics: Metrics,
    /// Trials, by their query's owner and then by what fired.
    pub confusion: BTreeMap<String, BTreeMap<String, usize>>,
    #[serde(flatten)]
    pub cost: Cost,
    pub queries: Vec<Query>,
}

impl Metrics {
    pub fn of<'a>(queries: impl IntoIterator<Item = &'a Query>) -> Self {
        let conclusive: Vec<_> =
            queries.into_iter().filter(|query| query.is_conclusive()).collect();
        let (negative, positive): (Vec<&Query>, Vec<&Query>) =
            conclusive.iter().partition(|query| query.owner == NONE);
        let of = |among: &[&Query], holds: fn(&Query) -> bool| {
            share(among.iter().filter(|query| holds(query)).count(), among.len())
        };
        let fires = |query: &Query| query.mostly(|fired| fired != NONE);
        Self {
            activation: of(&positive, fires),
            accuracy: of(&positive, Query::is_correct),
            false_positive: of(&negative, fires),
            pass_all: of(&conclusive, |query| {
                query.fired.iter().all(|fired| *fired == query.owner)
            }),
        }
    }
}

impl Triggers {
    pub fn of(queries: Vec<Query>, cost: Cost) -> Self {
        let mut confusion: BTreeMap<String, BTreeMap<String, usize>> = BTreeMap::new();
        for (query, fired) in
            queries.iter().flat_map(|query| query.fired.iter().map(move |fired| (query, fired)))
        {
            *confusion.entry(query.owner.clone()).or_default().entry(fired.clone()).or_default() +=
                1;
        }
        Self {
            schema: "gateproof.triggers/v1",
            agent_clis: Vec::new(),
            metrics: Metrics::of(&queries),
            confusion,
            cost,
            queries,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metrics_are_shares_of_conclusive_queries() {
        let query = |owner: &str, fired: &str, died: usize| Query {
            kept_in: String::new(),
            query: String::new(),
            owner: owner.to_owned(),
            fired: fired.split_whitespace().map(str::to_owned).collect(),
            died: vec![String::new(); died],
        };
        let queries = vec![
            query("a", "a a a", 0),
            query("a", "a none a", 0),
            query("a", "b b a", 0),
            query("b", "b none", 1),
            query("b", "none", 2),
            query("none", "none none none", 0),
            query("none", "a b none", 0),
        ];
        let triggers = Triggers::of(queries, Cost::default());
        assert_eq!(
            triggers.metrics,
            Metrics {
                activation: Some(0.75),
                accuracy: Some(0.5),
                false_positive: Some(0.5),
                pass_all: Some(2.0 / 6.0)
            }
        );
        assert_eq!(
            (
                triggers.confusion["a"]["a"],
                triggers.confusion["a"]["b"],
                triggers.confusion["b"]["none"]
            ),
            (6, 2, 2)
        );
    }
}
