//! Reads the queries, and the skill that each belongs to.

use std::path::Path;

use super::{NONE, Query};
use crate::agents::claude_code::plugin::Plugin;
use crate::base::diagnostic::{Diagnostic, Diagnostics, suggestion};
use crate::base::yaml;
use crate::base::yaml::Decode;
use crate::case::spec::eval as spec;

/// Reads a corpus, each of whose owners must be a skill of `plugin`.
pub fn load_corpus(path: &Path, plugin: &Plugin) -> Result<Vec<Query>, Vec<Diagnostic>> {
    let (mut problems, skills) = (Diagnostics::default(), plugin.skills());
    let corpus = yaml::load(path, &mut problems).and_then(|node| {
        let written = Vec::<spec::Query>::decode(&node, &mut problems)?;
        if written.is_empty() {
            problems.lacking(
                &node,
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
                    &owner,
                    format!("the plugin has no skill `{}`", owner.value),
                    suggestion(
                        &owner,
                        skills.iter().map(|skill| skill.name.as_str()).chain([NONE]),
                    ),
                );
            }
            if query.trim().is_empty() || query.starts_with('/') {
                problems.error(
                    &query,
                    "this cannot make the model call a skill",
                    "write a prompt in plain words, not a slash command",
                );
            }
            Query { query: query.value, owner: skill.unwrap_or_default(), ..Query::default() }
        };
        Some(written.into_iter().map(query).collect())
    });
    problems.finish(corpus)
}

/// What a corpus does not try, or tries twice.
#[derive(Debug, serde::Serialize)]
pub struct Gaps {
    pub queries: usize,
    /// Skills that the model may call, and `none`.
    pub owners_without_query: Vec<String>,
    pub repeated_queries: Vec<String>,
    /// Queries with two owners, of which one must be wrong.
    pub conflicting_queries: Vec<String>,
}

impl Gaps {
    pub fn of(queries: &[Query], plugin: &Plugin) -> Self {
        let mut skills = plugin.skills();
        skills.retain(|skill| {
            skill.field("disable-model-invocation").and_then(|flag| flag.boolean()) != Some(true)
        });
        let owners = skills.into_iter().map(|skill| skill.name).chain([NONE.to_owned()]);
        let mut seen = std::collections::HashMap::new();
        let again = queries
            .iter()
            .filter_map(|one| Some((one, seen.insert(one.query.trim(), &one.owner)?)));
        let (repeated, conflicting): (Vec<_>, Vec<_>) =
            again.partition(|(one, owner)| one.owner == **owner);
        let texts =
            |pairs: Vec<(&Query, _)>| pairs.iter().map(|(one, _)| one.query.clone()).collect();
        Self {
            queries: queries.len(),
            owners_without_query: owners
                .filter(|owner| queries.iter().all(|one| one.owner != *owner))
                .collect(),
            repeated_queries: texts(repeated),
            conflicting_queries: texts(conflicting),
        }
    }
}
