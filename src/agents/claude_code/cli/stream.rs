//! Reads the stream-json output of `claude -p`.

use serde_json::Value;

use super::model::texts;
use crate::agents::hooks::Package;
use crate::agents::{HookRun, Session, ToolCall, Usage};
use crate::base::diagnostic::clip;

fn hook_run(response: &Value) -> HookRun {
    let text = |key: &str| response[key].as_str().unwrap_or_default().to_owned();
    let exit = response["exit_code"].as_u64().and_then(|code| code.try_into().ok());
    HookRun { name: text("hook_name"), exit, stdout: text("stdout"), stderr: text("stderr") }
}

/// The events of one run. A line that is not a JSON object is passed over.
#[derive(Debug, Default)]
pub struct Stream {
    pub events: Vec<Value>,
    text: String,
    /// Why the process did not get to its end.
    cut_short: Option<String>,
}

/// One thing that was said or done in a session.
pub struct Happening {
    pub who: &'static str,
    pub text: String,
}

impl Stream {
    pub fn parse(text: String) -> Self {
        let events = text
            .lines()
            .filter_map(|line| serde_json::from_str::<Value>(line).ok())
            .filter(Value::is_object)
            .collect();
        Self { events, text, cut_short: None }
    }

    /// Notes why the session ended early, with the error that the agent was retrying after.
    pub fn cut_short(&mut self, why: &str) {
        let retried = self.events.last().filter(|event| event["subtype"] == "api_retry");
        let status = retried.and_then(|event| event["error_status"].as_u64());
        let cause = status.map(|status| format!(", while the API answered {status}"));
        self.cut_short = Some(why.to_owned() + &cause.unwrap_or_default());
    }

    /// Whether it ended on the API's refusal of its credentials.
    pub fn is_unauthorized(&self) -> bool {
        self.events
            .last()
            .is_some_and(|last| last["error_status"] == 401 || last["api_error_status"] == 401)
    }

    /// Whether the agent was stopped for having spent its budget, and for nothing else.
    pub fn ran_out(&self) -> bool {
        self.cut_short.is_none() && self.result()["subtype"] == "error_max_budget_usd"
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn system(&self, subtype: &str) -> impl Iterator<Item = &Value> {
        self.events
            .iter()
            .filter(move |event| event["type"] == "system" && event["subtype"] == subtype)
    }

    /// The closing event, or null if the run did not get that far.
    pub fn result(&self) -> &Value {
        self.events.iter().rfind(|event| event["type"] == "result").unwrap_or(&Value::Null)
    }

    /// Why the run says nothing about the agent. Running out of turns is the agent's own doing.
    pub fn breakdown(&self) -> Option<String> {
        let result = self.result();
        match result["subtype"].as_str() {
            _ if self.cut_short.is_some() => self.cut_short.clone(),
            None => Some("it printed no result".to_owned()),
            Some("error_max_turns") => None,
            // A hook has interrupted it.
            Some(_) if result["terminal_reason"] == "aborted_tools" => None,
            Some("error_max_budget_usd") => Some("it reached its budget".to_owned()),
            // An API error comes with the subtype "success".
            Some("success")
                if result["is_error"] != true && result["terminal_reason"] != "api_error" =>
            {
                None
            }
            Some(subtype) => {
                Some(clip(result["result"].as_str().unwrap_or(subtype), 300).into_owned())
            }
        }
    }

    /// The agent's last message.
    pub fn output(&self) -> String {
        self.result()["result"].as_str().unwrap_or_default().to_owned()
    }

    /// The answer that `--json-schema` asked for, whether or not it fits the schema.
    pub fn structured(&self) -> Option<Value> {
        let answer = self.calls().into_iter().rfind(|call| call.tool == "StructuredOutput");
        answer.map(|call| call.input).or_else(|| self.result().get("structured_output").cloned())
    }

    /// All the text that the model wrote.
    pub fn said(&self) -> String {
        let texts = self.blocks("assistant").filter_map(|(_, block)| block["text"].as_str());
        texts.collect::<Vec<_>>().join("\n")
    }

    pub fn usage(&self) -> Usage {
        let result = self.result();
        let number = |key: &str| result[key].as_u64().unwrap_or(0);
        Usage {
            cost_usd: result["total_cost_usd"].as_f64().unwrap_or(0.0),
            turns: number("num_turns"),
            duration_ms: number("duration_ms"),
        }
    }

    fn blocks(&self, role: &str) -> impl Iterator<Item = (&Value, &Value)> {
        let messages = self.events.iter().filter(move |event| event["type"] == role);
        messages.flat_map(|event| {
            event["message"]["content"]
                .as_array()
                .into_iter()
                .flatten()
                .map(move |block| (event, block))
        })
    }

    /// A call's result: its event, and its text.
    pub fn tool_result(&self, id: &str) -> Option<(&Value, String)> {
        self.blocks("user")
            .find(|(_, block)| block["tool_use_id"] == id)
            .map(|(event, block)| (event, texts(&block["content"]).join("\n")))
    }

    pub fn calls(&self) -> Vec<ToolCall> {
        let denials = self.result()["permission_denials"]
            .as_array()
            .into_iter()
            .flatten()
            .chain(self.system("permission_denied"));
        let mut denied: Vec<&Value> = denials.map(|denial| &denial["tool_use_id"]).collect();
        let rulings = self
            .events
            .iter()
            .flat_map(|event| event["tool_result_meta"].as_array().into_iter().flatten());
        denied.extend(
            rulings
                .filter(|meta| meta["permission_decision"]["decision"] == "reject")
                .map(|meta| &meta["id"]),
        );
        denied.push(&self.result()["deferred_tool_use"]["id"]);
        let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
        let call = |block: &Value| ToolCall {
            tool: text(&block["name"]),
            input: block["input"].clone(),
            is_denied: block["id"].is_string() && denied.contains(&&block["id"]),
        };
        self.blocks("assistant")
            .filter(|(_, block)| block["type"] == "tool_use")
            .map(|(_, block)| call(block))
            .collect()
    }

    pub fn session(self, plugin: Option<&Package>) -> Session {
        let init = self.system("init").next().unwrap_or(&Value::Null);
        let list = |key: &str| init[key].as_array().into_iter().flatten();
        let mut load_problems: Vec<_> = list("plugin_errors")
            .map(|error| error["message"].as_str().map_or_else(|| error.to_string(), str::to_owned))
            .collect();
        if let Some(plugin) = plugin
            .filter(|plugin| !list("plugins").any(|loaded| loaded["name"] == plugin.name.as_str()))
        {
            load_problems
                .push(format!("`{}` is not among the plugins that were loaded", plugin.name));
        }
        let model = init["model"].as_str().map(str::to_owned);
        Session {
            calls: self.calls(),
            load_problems,
            unplayed: 0,
            hook_runs: self.system("hook_response").map(hook_run).collect(),
            usage: self.usage(),
            model,
            stream: self.text,
        }
    }

    /// What was said and done, in order, for a reader.
    pub fn narrative(&self) -> Vec<Happening> {
        let happening = |event: &Value, block: &Value| {
            let (who, text) = match block["type"].as_str()? {
                "text" if event["type"] == "user" => {
                    ("harness", block["text"].as_str()?.to_owned())
                }
                "text" => ("agent", block["text"].as_str()?.to_owned()),
                "tool_use" => {
                    ("tool call", format!("{} {}", block["name"].as_str()?, block["input"]))
                }
                "tool_result" => ("tool result", texts(&block["content"]).join("\n")),
                _ => return None,
            };
            Some(Happening { who, text })
        };
        let messages = self
            .events
            .iter()
            .filter(|event| event["type"] == "assistant" || event["type"] == "user");
        messages
            .flat_map(|event| {
                let blocks = event["message"]["content"].as_array().into_iter().flatten();
                blocks.filter_map(move |block| happening(event, block))
            })
            .collect()
    }
}
