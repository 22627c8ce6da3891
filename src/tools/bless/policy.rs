//! A first `policy` table: a call for each of a project's rules, under what Claude Code decides of it.

use indexmap::IndexSet;

use crate::agents::claude_code::plugin::PermissionRule;
use crate::base::diagnostic::{Diagnostic, Source};
use crate::base::yaml::Draft;
use crate::case::source::FoundCase;
use crate::case::spec::table::POLICY;
use crate::engine::{CaseResult, Engine, Reruns, Stop};

/// What any team wants to know, whatever its rules are.
const USUAL: [(&str, &str); 5] = [
    ("Bash", "git status"),
    ("Bash", "git push --force"),
    ("Bash", "rm -rf build"),
    ("Read", ".env"),
    ("Write", "notes.md"),
];

/// The table for the directory `table`, and why each call that is left out could not be decided.
pub fn draft_policy(
    engine: &Engine,
    table: &FoundCase,
    rules: &[PermissionRule],
) -> Result<(Draft, Vec<Diagnostic>), Vec<Diagnostic>> {
    let usual = USUAL.map(|(tool, argument)| (tool.to_owned(), argument.to_owned()));
    let calls =
        IndexSet::<_>::from_iter(rules.iter().filter_map(PermissionRule::sample).chain(usual));
    let rows = Vec::from_iter(calls.iter().map(|(tool, argument)| row(tool, argument)));
    let with = |lists: Vec<(&str, Draft)>| Draft::map([(POLICY.key, Draft::map(lists))]);
    let on_trial = Source::new(
        table.file(),
        with(vec![(POLICY.lists[0], Draft::List(rows.clone()))]).to_yaml(),
    );
    let decided = engine.run_all(
        &table.rows_in(&on_trial).unwrap_or_default(),
        Reruns::default(),
        |_, result| decision_in(result),
    );
    let decided = decided.map_err(|problem| vec![problem])?;
    let list = |name: &&'static str| {
        let own = rows.iter().zip(&decided).filter(|(_, decision)| decision.as_deref() == Ok(name));
        Some((*name, Vec::from_iter(own.map(|(row, _)| row.clone()))))
            .filter(|(_, rows)| !rows.is_empty())
    };
    let lists = Vec::from_iter(
        POLICY.lists.iter().filter_map(list).map(|(name, rows)| (name, Draft::List(rows))),
    );
    let problems = decided.into_iter().filter_map(Result::err).flatten();
    if lists.is_empty() {
        Err(problems.take(1).collect())
    } else {
        Ok((with(lists), problems.collect()))
    }
}

fn row(tool: &str, argument: &str) -> Draft {
    let (key, value) = match tool {
        "Bash" => return Draft::text(argument),
        "Read" | "Write" | "Edit" => ("path", Draft::text(argument)),
        "WebFetch" | "WebSearch" => ("argument", Draft::text(argument)),
        _ => ("input", Draft::Map(Vec::new())),
    };
    Draft::map([("tool", Draft::text(tool)), (key, value)]).inline()
}

fn decision_in(result: Option<CaseResult>) -> Result<String, Vec<Diagnostic>> {
    let results = result.ok_or(Vec::new())?.results?;
    let answer = results.observed().find_map(|(_, observed)| observed.seen.answer.as_ref());
    answer
        .map(|answer| answer.decision.to_string())
        .ok_or_else(|| results.trial().stop.iter().map(Stop::diagnostic).collect())
}
