//! `eval:` in `gateproof.yaml`, and a corpus of trigger queries.

use crate::base::yaml::{Text, Timeout, apply, keys};

/// Settings for `gateproof eval` and `gateproof triggers`. Flags and variables beat them.
#[apply(keys)]
#[derive(Clone, Default)]
pub struct Eval {
    /// Trials for each case or query; 3 unless written.
    pub trials: Option<usize>,
    /// How many times a trial is played again after it died; 1 unless written.
    pub retries: Option<u8>,
    /// Sessions at once; 4 unless written.
    pub jobs: Option<usize>,
    /// The most that one trial may cost, in US dollars; 0.50 unless written.
    pub budget: Option<f64>,
    /// The most that the whole run may cost; 20 unless written.
    pub total_budget: Option<f64>,
    /// The limit for one trial; 10m unless written.
    pub trial_timeout: Option<Timeout>,
    /// The agent's model; Claude Code's default unless written.
    pub model: Option<Text>,
    /// The model that judges rubrics; claude-haiku-4-5 unless written.
    pub judge_model: Option<Text>,
    /// Variables that the agent needs in order to reach its model, besides Anthropic's own.
    pub credentials: Vec<Text>,
    /// The share of a corpus's positive queries for which a skill must fire; 0.8 unless written.
    pub min_activation: Option<f64>,
    /// The share of its `none` queries for which one may; 0.1 unless written.
    pub max_false_positive: Option<f64>,
}

#[apply(keys)]
pub struct Query {
    pub query: Text,
    /// The skill that should fire, or `none`.
    pub owner: Text,
}
