//! Writes the examples of a sweep of calls as a guard's table.

use serde_json::Value;

use super::past::PastCall;
use super::summary::{CallSummary, Example};
use crate::base::yaml::Draft;
use crate::case::spec::table::GUARD;

impl CallSummary {
    /// Each example under the permission that it gets now. `None` if there is none.
    pub fn as_table(&self) -> Option<Draft> {
        let decided = self
            .stopped
            .iter()
            .chain(&self.passed)
            .map(|group| (group.what.permission, &group.examples));
        let changed = self.changed.iter().flatten().map(|group| (group.what.now, &group.examples));
        let groups = Vec::from_iter(decided.chain(changed));
        let list = |name: &&'static str| {
            let (mut rows, mut names) = (Vec::new(), Vec::new());
            for example in groups
                .iter()
                .filter(|(permission, _)| permission == name)
                .flat_map(|(_, examples)| *examples)
            {
                let own = example.to_string();
                if !names.contains(&own) {
                    rows.push(row(example, &own));
                    names.push(own);
                }
            }
            (!rows.is_empty()).then_some((*name, Draft::List(rows)))
        };
        let lists = Vec::from_iter(GUARD.lists.iter().filter_map(list));
        (!lists.is_empty()).then(|| Draft::map([(GUARD.key, Draft::map(lists))]))
    }
}

fn row(Example(past): &Example, name: &str) -> Draft {
    let is_plain = |key: &String| ["command", "description"].contains(&key.as_str());
    let has_only_a_command =
        past.call.input.as_object().is_some_and(|input| input.keys().all(is_plain));
    if past.call.tool == "Bash"
        && past.cwd.is_root()
        && past.payload.is_empty()
        && has_only_a_command
        && past.call.input["command"] == name
    {
        return Draft::text(name);
    }
    let project =
        folder_of(past).map(|file| ("project", Draft::map([(file, Draft::text(""))]).inline()));
    Draft::map([("name", Draft::text(name))].into_iter().chain(keys_of(past)).chain(project))
}

/// The keys that a `hook` block and a guard's row have for the call.
pub(super) fn keys_of(
    PastCall { call, cwd, payload }: &PastCall,
) -> impl Iterator<Item = (&'static str, Draft)> {
    let cwd = (!cwd.is_root()).then(|| ("cwd", Draft::text(cwd)));
    let payload =
        (!payload.is_empty()).then(|| ("payload", draft_of(&payload.clone().into()).inline()));
    [("tool", Draft::text(&call.tool)), ("input", draft_of(&call.input))]
        .into_iter()
        .chain(cwd)
        .chain(payload)
}

/// A file that makes the call's folder exist.
pub(super) fn folder_of(past: &PastCall) -> Option<String> {
    (!past.cwd.is_root()).then(|| format!("{}/.keep", past.cwd))
}

fn draft_of(value: &Value) -> Draft {
    match value {
        Value::String(text) => Draft::Passage(text.clone()),
        Value::Array(items) => Draft::List(items.iter().map(draft_of).collect()),
        Value::Object(entries) => {
            Draft::map(entries.iter().map(|(key, value)| (key, draft_of(value))))
        }
        other => Draft::Plain(other.to_string()),
    }
}
