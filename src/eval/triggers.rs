//! Do a plugin's skills fire for the prompts that they should, and for no others?

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;
use serde_json::json;

use super::Spender;
use super::session::ATTEMPTS;
use super::statistics::{is_majority, share};
use crate::agent::Live;
use crate::diagnostic::{Diagnostic, Diagnostics, suggestion};
use crate::machine::shell_word;
use crate::outcome::Fault;
use crate::plan::{Suite, Task};
use crate::plugin::{Component, Plugin};
use crate::run::Runner;
use crate::spec::eval as spec;
use crate::yaml::{self, Decode};

/// How a corpus and a report spell "no skill".
pub const NONE: &str = "none";

/// A model that has reached for no skill by then is doing the work itself.
const MOST_TURNS: &str = "4";

#[derive(Clone, Debug, Serialize)]
pub struct Query {
    pub query: String,
    pub owner: String,
    /// What fired in each completed trial.
    pub fired: Vec<String>,
    /// Why each of the other trials died.
    pub died: Vec<String>,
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
    pub metrics: Metrics,
    /// Trials, by their query's owner and then by what fired.
    pub confusion: BTreeMap<String, BTreeMap<String, usize>>,
    pub cost_usd: f64,
    pub queries: Vec<Query>,
}

impl Triggers {
    pub fn of(queries: Vec<Query>, cost_usd: f64) -> Self {
        let conclusive: Vec<_> = queries.iter().filter(|query| query.is_conclusive()).collect();
        let (negative, positive): (Vec<&Query>, Vec<&Query>) =
            conclusive.iter().partition(|query| query.owner == NONE);
        let of = |among: &[&Query], holds: fn(&Query) -> bool| {
            share(among.iter().filter(|query| holds(query)).count(), among.len())
        };
        let fires = |query: &Query| query.mostly(|fired| fired != NONE);
        let metrics = Metrics {
            activation: of(&positive, fires),
            accuracy: of(&positive, Query::is_correct),
            false_positive: of(&negative, fires),
            pass_all: of(&conclusive, |query| {
                query.fired.iter().all(|fired| *fired == query.owner)
            }),
        };
        let mut confusion: BTreeMap<String, BTreeMap<String, usize>> = BTreeMap::new();
        for (query, fired) in
            queries.iter().flat_map(|query| query.fired.iter().map(move |fired| (query, fired)))
        {
            *confusion.entry(query.owner.clone()).or_default().entry(fired.clone()).or_default() +=
                1;
        }
        Self { schema: "gateproof.triggers/v1", metrics, confusion, cost_usd, queries }
    }
}

/// Reads a corpus, each of whose owners must be a skill of `plugin`.
pub fn load_corpus(path: &Path, plugin: &Plugin) -> Result<Vec<Query>, Vec<Diagnostic>> {
    let (mut problems, skills) = (Diagnostics::default(), plugin.skills());
    let corpus = yaml::load(path, &mut problems).and_then(|node| {
        let written = Vec::<spec::Query>::decode(&node, &mut problems)?;
        if written.is_empty() {
            problems.lacking(
                &node.span,
                "the corpus is empty",
                "list entries such as {query: ..., owner: ...}",
            );
        }
        let query = |spec::Query { query, owner }| {
            let skill = plugin
                .skill_called(&skills, &owner)
                .map(|skill| skill.name.clone())
                .or((owner.value == NONE).then(|| NONE.to_owned()));
            if skill.is_none() {
                problems.error(
                    &owner.span,
                    format!("the plugin has no skill `{}`", owner.value),
                    suggestion(
                        &owner,
                        skills.iter().map(|skill| skill.name.as_str()).chain([NONE]),
                    ),
                );
            }
            if query.trim().is_empty() || query.starts_with('/') {
                problems.error(
                    &query.span,
                    "this cannot make the model call a skill",
                    "write a prompt in plain words, not a slash command",
                );
            }
            Query {
                query: query.value,
                owner: skill.unwrap_or_default(),
                fired: Vec::new(),
                died: Vec::new(),
            }
        };
        Some(written.into_iter().map(query).collect())
    });
    problems.finish(corpus)
}

pub struct Prober<'a> {
    pub runner: &'a Runner<'a>,
    pub spender: &'a Spender<'a>,
    pub suite: &'a Suite,
    pub plugin: &'a Plugin,
}

impl Prober<'_> {
    pub fn run(
        &self,
        mut queries: Vec<Query>,
        trials: usize,
        finished: impl Fn() + Sync,
    ) -> Result<Triggers, Diagnostic> {
        let skills = self.plugin.skills();
        let all: Vec<_> =
            queries.iter().flat_map(|query| std::iter::repeat_n(&query.query, trials)).collect();
        let results = self.runner.each(&all, |prompt| {
            let attempt = || self.trial(prompt, &skills);
            let fired = (1..ATTEMPTS).fold(attempt(), |last, _| {
                if matches!(last, Err(Fault::Agent(_))) { attempt() } else { last }
            });
            finished();
            fired
        })?;
        let mut results =
            results.into_iter().chain(std::iter::repeat_with(|| Err(Fault::Interrupted)));
        for query in &mut queries {
            for result in results.by_ref().take(trials) {
                match result {
                    Ok(fired) => query.fired.push(fired),
                    Err(fault) => query.died.push(fault.to_string()),
                }
            }
        }
        Ok(Triggers::of(queries, self.spender.spent()))
    }

    /// The first of the plugin's skills that the model calls.
    fn trial(&self, prompt: &str, skills: &[Component]) -> Result<String, Fault> {
        let task =
            Task { prompt: prompt.to_owned(), allow: vec!["Skill".to_owned()], ..Task::default() };
        let live = Live {
            flags: ["--max-turns", MOST_TURNS, "--settings", &self.stopping_hook(skills)]
                .map(str::to_owned)
                .into(),
            ..self.spender.trial()
        };
        let stream = self
            .runner
            .on_bare_machine(self.suite, |machine| {
                self.spender.play(machine, Some(self.suite), &task, live)
            })?
            .stream;
        let breakdown = stream.breakdown();
        let session = stream.session(Some(self.plugin));
        let called = session
            .calls
            .iter()
            .filter(|call| call.tool == "Skill")
            .find_map(|call| self.plugin.skill_called(skills, call.input["skill"].as_str()?));
        // A session that broke down, or never had the skills, has not chosen to leave them alone.
        match (called, breakdown.or(session.load_problems.first().cloned())) {
            (Some(skill), _) => Ok(skill.name.clone()),
            (None, Some(why)) => Err(Fault::Agent(why)),
            (None, None) => Ok(NONE.to_owned()),
        }
    }

    /// Settings that end the session once one of the skills is called, since the rest would only cost.
    fn stopping_hook(&self, skills: &[Component]) -> String {
        let names = skills.iter().flat_map(|skill| {
            skill
                .field("name")
                .and_then(|name| name.text())
                .into_iter()
                .chain([skill.name.as_str()])
        });
        let patterns: String = names
            .flat_map(|name| [name.to_owned(), format!("{}:{name}", self.plugin.name)])
            .map(|name| format!(" -e {}", shell_word(&format!("\"skill\":\"{name}\""))))
            .collect();
        let command = format!("! grep -qF{patterns} || echo '{{\"continue\":false}}'");
        json!({"hooks": {"PreToolUse": [{"matcher": "Skill", "hooks": [{"type": "command", "command": command}]}]}}).to_string()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn metrics_are_shares_of_conclusive_queries() {
        let query = |owner: &str, fired: &str, died: usize| Query {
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
        let triggers = Triggers::of(queries, 0.0);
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
