//! What the hooks have found, and how much of it was then mended.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::project::Project;
use crate::store::Store;

/// One run of a hook.
#[derive(Serialize, Deserialize)]
pub struct Run {
    pub session: String,
    /// The tool call that it followed, which is recorded only once.
    pub turn: Option<String>,
    /// The one file that it looked at, or `None` for all.
    pub only: Option<String>,
    pub failing: Vec<Seen>,
}

#[derive(PartialEq, Serialize, Deserialize)]
pub struct Seen {
    pub file: String,
    pub rule: String,
    pub quote: String,
}

/// A finding is caught by the first run that looks at its file again and does not see it.
pub fn operations(project: &Project, store: &Store, session: &str) -> Value {
    let (mut open, mut operations): (Vec<&Seen>, Vec<Value>) = (Vec::new(), Vec::new());
    for run in store.runs.iter().filter(|run| run.session == session) {
        let mut gone: Vec<_> = open
            .extract_if(.., |seen| run.only.as_ref().is_none_or(|file| *file == seen.file))
            .collect();
        for still in &run.failing {
            if let Some(at) = gone.iter().position(|seen| *seen == still) {
                gone.remove(at);
            }
        }
        open.extend(&run.failing);
        operations.insert(0, json!({"kind": "check", "check": {"failing": run.failing.len(), "findings": run.failing}, "caught": gone.len()}));
    }
    json!({"project": project.name, "operations": operations})
}
