//! Makes the real CLI fire one event, and reads what it did about the hooks' answers.
//!
//! Nothing here uses our own rules for deciding, or our idea of what hooks are given, so the two
//! can be compared.

mod containment;
mod reading;
mod record;
mod scenario;

use reading::Reading;
use record::Record;
use scenario::Scenario;

use super::Agent;
use crate::hooks::claude_code::{Identity, ToolAction};
use crate::hooks::{Firing, HookOutcome, Said};
use crate::outcome::Fault;
use crate::plan::{Suite, Task};
use crate::workspace::{Executor, FileError, RelPath};

/// Why an expectation cannot be put to the real CLI.
pub struct Unreplayable(pub String);

impl Agent {
    pub fn replay(
        &self,
        executor: &Executor<'_>,
        suite: &Suite,
        firing: &Firing,
    ) -> Result<Result<HookOutcome, Unreplayable>, Fault> {
        let (workspace, layout) = (executor.workspace(), executor.layout());
        // The calls that the CLI will not make itself have left their files behind.
        for said in &scenario::split_conversation(firing).0.0 {
            if let Said::Call(call) = said {
                ToolAction::of_call(call, &RelPath::default(), workspace).perform(workspace)?;
            }
        }
        let action = ToolAction::of(firing, workspace)?;
        let sent = action.as_ref().map(|action| &action.sent);
        let mut scenario = match Scenario::of(firing, sent, suite.plugin.as_deref(), layout) {
            Ok(scenario) => scenario,
            Err(why) => return Ok(Err(why)),
        };
        if let Some(action) = action.filter(|_| !scenario.makes_the_call) {
            action.perform(workspace)?;
        }
        if !self.contain(executor, firing.event, &mut scenario)? {
            let why = "this Claude Code ignores CLAUDE_CODE_SHELL, so the command would really run";
            return Ok(Err(Unreplayable(why.to_owned())));
        }
        if !scenario.earlier.0.is_empty() {
            let session = Identity::new(None, layout);
            let text = scenario.earlier.text(&session, layout);
            workspace.write(layout.home(), &session.transcript, text.as_bytes())?;
            scenario.setup.args.extend(["--resume".to_owned(), session.id]);
        }
        if firing.subagent.is_some() {
            trust_project(executor)?;
        }
        scenario.setup.args.extend(["--debug-file", record::DEBUG_FILE].map(str::to_owned));
        let task = Task { prompt: scenario.prompt.clone(), ..Task::default() };
        let played =
            self.scripted(executor, Some(suite), &task, &scenario.script, &scenario.setup)?;
        let record = Record { firing, scenario: &scenario, played: &played, layout };
        Ok(Reading(record).outcome())
    }
}

/// The hooks of a project's agent run only once the user has trusted the project.
fn trust_project(executor: &Executor<'_>) -> Result<(), FileError> {
    let layout = executor.layout();
    let project = layout.project().to_string_lossy();
    let state = serde_json::json!({"projects": {project: {"hasTrustDialogAccepted": true}}});
    let file = RelPath::parse(".claude.json").unwrap_or_default();
    executor.workspace().write(layout.home(), &file, state.to_string().as_bytes())
}
