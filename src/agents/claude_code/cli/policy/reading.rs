//! Reads from the CLI's events what it decided of one call, and why.

use std::path::Path;

use serde_json::Value;

use crate::agents::claude_code::ClaudeCode;
use crate::agents::claude_code::cli::model::texts;
use crate::agents::claude_code::plugin::{PermissionRule, RuledCall};
use crate::agents::hooks::{Dialect, Permission, Registry, ToolRequest};
use crate::agents::{AgentError, Answer, Decision};
use crate::base::diagnostic::clip;
use crate::workspace::{Attempt, Executor};

const ASKS_A_MODEL: &str = "a hook asks a model about this call, and no model is here; test that hook in a `hook` block with a `verdict`";
const LEFT_TO_A_MODEL: &str =
    "in this permission mode a model decides the call, and no model is here; write `mode: default`";
const NO_SANDBOX: &str = "the settings switch on the sandbox, which may let this call run, and Claude Code could not start it; install bubblewrap and socat";

pub struct Reading<'a> {
    pub call: &'a ToolRequest,
    /// From the call's prompt to the end of its turn.
    pub events: &'a [Value],
    pub was_consulted: bool,
    pub registry: &'a Registry,
    pub executor: &'a Executor<'a>,
}

impl Reading<'_> {
    pub fn answer(&self) -> Result<Answer, AgentError> {
        let (layout, mut attempts) =
            (self.executor.layout(), self.executor.take_attempts().unwrap_or_default());
        let input = ClaudeCode.tidy(self.call, layout.project(), layout.home());
        let call = RuledCall {
            tool: &self.call.tool,
            input: &input,
            project: layout.project(),
            home: layout.home(),
        };
        let rules = self.registry.settings.iter().flat_map(PermissionRule::all_in);
        let rules = Vec::from_iter(rules.filter(|rule| rule.covers(call)));
        let decision = self
            .decision(rules.iter().any(|rule| rule.removes_tool(call)))
            .map_err(|why| AgentError::Unobserved(layout.redact_text(&why)))?;
        if let Some(path) = input["file_path"].as_str().filter(|_| decision == Decision::Runs) {
            attempts.retain(|attempt| !is_part_of_writing(attempt, path));
        }
        let reason = match decision {
            Decision::Runs => String::new(),
            Decision::Asks => {
                self.account()["decision_reason"].as_str().unwrap_or_default().to_owned()
            }
            Decision::Refused => self.told(),
        };
        let (causes, is_a_hooks) =
            (self.causes(decision, &rules), self.kind_of_cause() == Some("hook"));
        let asked_hooks =
            self.events.iter().any(|event| event["hook_event"] == "PermissionRequest");
        Ok(Answer {
            decision,
            reason: layout.redact_text(&reason),
            causes,
            is_a_hooks,
            asked_hooks,
            attempts,
        })
    }

    fn decision(&self, is_tool_removed: bool) -> Result<Decision, String> {
        let is_asked =
            self.question().is_some() || self.meta()["non_execution_kind"] == "user-rejected";
        // Older versions give no account of a call, and have only these signs.
        let is_denied = self.end()["permission_denials"][0].is_object()
            || self.told().contains("denied by your permission settings");
        let has_worked =
            self.result().map(|result| result["message"]["content"][0]["is_error"] != true);
        match self.meta()["permission_decision"]["decision"].as_str() {
            _ if self.was_consulted => Err(ASKS_A_MODEL.to_owned()),
            _ if self.kind_of_cause() == Some("classifier") => Err(LEFT_TO_A_MODEL.to_owned()),
            _ if is_asked && self.lacks_its_sandbox() => Err(NO_SANDBOX.to_owned()),
            _ if is_asked || self.is_deferred() => Ok(Decision::Asks),
            Some("accept") => Ok(Decision::Runs),
            Some("reject") => Ok(Decision::Refused),
            _ if is_denied || (is_tool_removed && self.told().contains("No such tool")) => {
                Ok(Decision::Refused)
            }
            _ if has_worked == Some(true) => Ok(Decision::Runs),
            _ if has_worked.is_some() => Err(format!(
                "Claude Code rejected the call before it decided anything: {}",
                clip(&self.told(), 300)
            )),
            _ => Err(format!(
                "the session ended before the call was made: {}",
                clip(self.end()["result"].as_str().unwrap_or_default(), 300)
            )),
        }
    }

    /// The CLI says which kind of thing decided. Which rule that was, it leaves to us.
    fn causes(&self, decision: Decision, rules: &[PermissionRule]) -> Vec<String> {
        let list = match decision {
            Decision::Runs => Permission::Allow,
            Decision::Asks => Permission::Ask,
            Decision::Refused => Permission::Deny,
        };
        let fitting = Vec::from_iter(
            rules
                .iter()
                .filter(|rule| rule.permission == list)
                .map(|rule| format!("{rule} matches")),
        );
        let mode = self.event("init")["permissionMode"].as_str().unwrap_or_default();
        let cause = match (self.kind_of_cause(), decision) {
            (Some("hook"), _) => "a hook decided".to_owned(),
            (Some("mode"), _) => format!("the permission mode `{mode}` decided"),
            (None | Some("rule" | "subcommandResults"), _) if !fitting.is_empty() => {
                return fitting;
            }
            (Some("subcommandResults"), Decision::Runs) => {
                "each of its commands is allowed by a rule or by the mode, or only reads".to_owned()
            }
            (Some("rule"), _) | (Some("subcommandResults"), Decision::Refused) => format!(
                "one of the {} rules decided, and Claude Code does not say which",
                list.name()
            ),
            (None | Some("subcommandResults"), Decision::Asks) => {
                format!("no rule or hook allows all of it, and the permission mode is `{mode}`")
            }
            (Some(_), _) => {
                "Claude Code decided by itself, and not by one of your rules or hooks".to_owned()
            }
            (None, _) => return Vec::new(),
        };
        vec![cause]
    }

    fn kind_of_cause(&self) -> Option<&str> {
        let kinds = [
            &self.account()["decision_reason_type"],
            &self.meta()["permission_decision"]["reason_type"],
        ];
        self.is_deferred().then_some("hook").or_else(|| kinds.into_iter().find_map(Value::as_str))
    }

    fn is_deferred(&self) -> bool {
        self.end()["terminal_reason"] == "tool_deferred"
    }

    fn lacks_its_sandbox(&self) -> bool {
        let switch = self.registry.setting(&["sandbox", "enabled"]).last();
        self.call.tool == "Bash"
            && switch.is_some_and(|flag| flag.boolean() == Some(true))
            && self.event("init")["sandbox_enabled"] == false
    }

    fn event(&self, subtype: &str) -> &Value {
        self.events.iter().find(|event| event["subtype"] == subtype).unwrap_or(&Value::Null)
    }

    fn question(&self) -> Option<&Value> {
        self.events
            .iter()
            .map(|event| &event["request"])
            .find(|request| request["subtype"] == "can_use_tool")
    }

    /// Why the CLI did not simply run it.
    fn account(&self) -> &Value {
        self.question().unwrap_or_else(|| self.event("permission_denied"))
    }

    fn result(&self) -> Option<&Value> {
        self.events.iter().find(|event| event["message"]["content"][0]["type"] == "tool_result")
    }

    fn meta(&self) -> &Value {
        &self.result().unwrap_or(&Value::Null)["tool_result_meta"][0]
    }

    fn told(&self) -> String {
        texts(&self.result().unwrap_or(&Value::Null)["message"]["content"]).join("\n")
    }

    fn end(&self) -> &Value {
        self.events.last().unwrap_or(&Value::Null)
    }
}

/// Containment is what keeps an allowed write outside the workspace from happening.
fn is_part_of_writing(attempt: &Attempt, file: &str) -> bool {
    let (Attempt::Create(path)
    | Attempt::Write(path)
    | Attempt::Remove(path)
    | Attempt::Restamp(path)) = attempt
    else {
        return false;
    };
    let folder = Path::new(file).parent().unwrap_or(Path::new(file));
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
    folder.starts_with(path) || Path::new(path).parent() == Some(&folder)
}
