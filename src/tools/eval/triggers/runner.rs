//! Puts each query to the agent, and sees which skill it calls.

use std::path::Path;
use std::sync::OnceLock;

use serde_json::json;

use super::{NONE, Query, Triggers};
use crate::agents::claude_code::cli::Live;
use crate::agents::claude_code::plugin::{Component, Plugin};
use crate::agents::replay::Script;
use crate::base::diagnostic::Diagnostic;
use crate::case::Suite;
use crate::engine::Engine;
use crate::gate::Fault;
use crate::tools::eval::session::with_retries;
use crate::tools::eval::{Budget, Spender};
use crate::workspace::{shell_word, write_atomically};

/// A model that has reached for no skill by then is doing the work itself.
const MOST_TURNS: &str = "4";

pub struct QueryRunner<'a> {
    pub engine: &'a Engine,
    pub spender: &'a Spender<'a>,
    pub suite: &'a Suite,
    pub plugin: &'a Plugin,
    /// The folder in which the transcripts are kept.
    pub run: &'a Path,
    /// The model, as the first session names it.
    pub model: OnceLock<String>,
}

impl QueryRunner<'_> {
    pub fn run(
        &self,
        mut queries: Vec<Query>,
        trials: usize,
        finished: impl Fn() + Sync,
    ) -> Result<Triggers, Diagnostic> {
        let skills = self.plugin.skills();
        for (number, query) in (1..).zip(&mut queries) {
            query.kept_in = self.run.join(format!("query-{number}")).display().to_string();
        }
        let all: Vec<_> = queries
            .iter()
            .flat_map(|query| (1..=trials).map(move |number| (query, number)))
            .collect();
        let results = self.engine.each(&all, |(query, number)| {
            let fired = with_retries(self.spender.settings.attempts, |attempt| {
                let again = if attempt > 1 { "-again" } else { "" };
                let file = Path::new(&query.kept_in).join(format!("trial-{number}{again}.jsonl"));
                self.trial(&query.query, &skills, &file)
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
    fn trial(
        &self,
        prompt: &str,
        skills: &[Component],
        transcript: &Path,
    ) -> Result<String, Fault> {
        let script = Script { allow: vec!["Skill".to_owned()], ..Script::asking(prompt) };
        let live = Live {
            flags: ["--max-turns", MOST_TURNS, "--settings", &self.stopping_hook(skills)]
                .map(str::to_owned)
                .into(),
            ..self.spender.trial()
        };
        let stream = self
            .engine
            .in_bare_workspace(self.suite, |executor| {
                self.spender.play(
                    executor,
                    &self.suite.installation,
                    &script,
                    &live,
                    &Budget::new(None),
                )
            })?
            .stream;
        let _ = write_atomically(transcript, stream.text().as_bytes());
        let breakdown = stream.breakdown();
        let session = stream.session(Some(self.plugin));
        if let Some(model) = &session.model {
            self.model.get_or_init(|| model.clone());
        }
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
        let hook = json!({"type": "command", "command": command});
        json!({"hooks": {"PreToolUse": [{"matcher": "Skill", "hooks": [hook]}]}}).to_string()
    }
}
