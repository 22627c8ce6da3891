//! `triggers.jsonl`: one line for each run of a corpus.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::Query;
use crate::tools::eval::{Conditions, Cost, Journal};

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub enum Format {
    #[default]
    #[serde(rename = "gateproof.trigger-history/v1")]
    V1,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct TriggerRun {
    pub schema: Format,
    /// The name of its folder under `runs`, which is its time.
    pub run: String,
    pub interrupted: bool,
    #[serde(flatten)]
    pub conditions: Conditions,
    #[serde(flatten)]
    pub cost: Cost,
    pub queries: Vec<Query>,
}

pub type TriggerHistory = Journal<TriggerRun>;

impl TriggerHistory {
    pub fn read(results: &Path) -> Self {
        Self::at(results.join("triggers.jsonl"))
    }

    /// The last run that decided some of the newest one's queries, and those as they were and are.
    pub fn comparable(&self) -> Option<(&TriggerRun, Vec<[&Query; 2]>)> {
        let (newest, earlier) = self.runs.split_last()?;
        earlier.iter().rev().filter(|run| !run.interrupted).find_map(|before| {
            let pairs = newest.queries.iter().filter_map(|new| {
                let old = before
                    .queries
                    .iter()
                    .find(|old| (&old.query, &old.owner) == (&new.query, &new.owner));
                Some([old?, new]).filter(|pair| pair.iter().all(|query| query.is_conclusive()))
            });
            Some((before, Vec::from_iter(pairs))).filter(|(_, pairs)| !pairs.is_empty())
        })
    }
}
