//! `wordgate hook`: answers for Claude Code.

use std::path::PathBuf;

use serde::Deserialize;
use serde_json::json;

use crate::check::{Finding, findings};
use crate::log::{Run, Seen};
use crate::project::Project;
use crate::store::Store;
use crate::{Answer, Result};

#[derive(Clone, Copy, clap::Subcommand)]
pub enum Event {
    /// Keep the agent going while any content fails
    Stop,
    /// Send an edit back if its file fails
    PostEdit,
    /// Let the edit go ahead: wordgate judges files once they are written
    PreEdit,
}

#[derive(Deserialize)]
struct Payload {
    cwd: PathBuf,
    session_id: String,
    tool_use_id: Option<String>,
    tool_input: Option<ToolInput>,
    #[serde(default)]
    stop_hook_active: bool,
}

#[derive(Deserialize)]
struct ToolInput {
    file_path: PathBuf,
}

/// A guard that cannot run lets the agent go on, and tells the user.
pub fn main(event: Event) -> Answer {
    match reason_to_block(event) {
        Ok(None) => String::new(),
        Ok(Some(reason)) => json!({"decision": "block", "reason": reason}).to_string(),
        Err(error) => {
            json!({"systemMessage": format!("wordgate could not run: {error}")}).to_string()
        }
    }
    .into()
}

fn reason_to_block(event: Event) -> Result<Option<String>> {
    let payload: Payload = serde_json::from_reader(std::io::stdin())?;
    let project = Project::find(None, &payload.cwd)?;
    let edited = payload
        .tool_input
        .as_ref()
        .and_then(|input| project.relative(&payload.cwd.join(&input.file_path)));
    match (event, edited.filter(|path| project.collection_of(path).is_some())) {
        (Event::Stop, _) if !payload.stop_hook_active => {
            let failing = run(&project, payload, None)?;
            let lines = failing.iter().map(|finding| {
                format!("FAILS [{}] {}: {}\n", finding.rule.gate(), finding.file, finding.message)
            });
            Ok((!failing.is_empty()).then(|| lines.collect()))
        }
        (Event::PostEdit, Some(path)) => {
            let failing = run(&project, payload, Some(path.clone()))?;
            let lines: String = failing
                .iter()
                .map(|finding| {
                    format!(
                        "FAILS [{}] {path}:{}: {}\n",
                        finding.rule.id(),
                        finding.line,
                        finding.message
                    )
                })
                .collect();
            let noun = if failing.len() == 1 { "finding" } else { "findings" };
            Ok((!failing.is_empty()).then(|| format!("kapi check found {} failing {noun} in {path}\n{lines}Run `kapi check {path}` for more.", failing.len())))
        }
        _ => Ok(None),
    }
}

/// Checks one file or all, records the run, and returns what fails.
fn run(project: &Project, payload: Payload, only: Option<String>) -> Result<Vec<Finding>> {
    let mut store = Store::open(project)?;
    let mut failing = Vec::new();
    for path in only.clone().map_or_else(|| project.files(&[]), |path| Ok(vec![path]))? {
        failing.extend(
            findings(project, &store, &path)?.into_iter().flatten().filter(|finding| finding.fails),
        );
    }
    if payload.tool_use_id.is_none() || store.runs.iter().all(|run| run.turn != payload.tool_use_id)
    {
        let seen = failing.iter().map(|finding| Seen {
            file: finding.file.clone(),
            rule: finding.rule.id().to_owned(),
            quote: finding.quote.clone(),
        });
        store.runs.push(Run {
            session: payload.session_id,
            turn: payload.tool_use_id,
            only,
            failing: seen.collect(),
        });
        store.save(project)?;
    }
    Ok(failing)
}
