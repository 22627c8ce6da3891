//! What a user and a model must do for the real CLI to fire one event.

use serde_json::{Value, json};

use super::Unreplayable;
use super::containment::{OUR_CALL, admit};
use crate::agent::claude_code::driver::Setup;
use crate::agent::claude_code::model::Speaker;
use crate::base::yaml::Node;
use crate::hooks::claude_code::plugin::{Plugin, Settings};
use crate::hooks::claude_code::{SETTINGS_FILES, Transcript};
use crate::hooks::{Event, Firing, Said, ToolRequest};
use crate::plan::Turn;
use crate::workspace::{Layout, TreePath, shell_word};

/// Keeps the agent from stopping once, so that the next Stop has `stop_hook_active`.
const ONE_MORE_TURN: &str = "grep -q '\"stop_hook_active\":true' || { echo 'Go on.' >&2; exit 2; }";

pub struct Scenario {
    /// The session that is resumed, if it is not empty.
    pub earlier: Transcript,
    pub prompt: String,
    pub script: Vec<Turn>,
    /// Whose turn brings the event about, and which.
    pub speaker: Speaker,
    pub step: usize,
    /// Whether the case's call is in the script, and not done beforehand.
    pub makes_the_call: bool,
    /// Whether the event is the second Stop in a row.
    pub stops_twice: bool,
    pub setup: Setup,
}

fn cannot<T>(why: impl Into<String>) -> Result<T, Unreplayable> {
    Err(Unreplayable(why.into()))
}

impl Scenario {
    /// `sent` is the case's call, as a model would send it.
    pub fn of(
        firing: &Firing,
        sent: Option<&ToolRequest>,
        plugin: Option<&Plugin>,
        layout: &Layout,
    ) -> Result<Self, Unreplayable> {
        let event = firing.event;
        require_scriptable(firing)?;
        if plugin.is_some_and(|plugin| plugin.manifest.has_dependencies()) {
            return cannot("the plugin loads only beside its `dependencies`");
        }
        if widens_urls(layout) {
            return cannot("its `allowedHttpHookUrls` would let the CLI call other machines");
        }
        let (earlier, this_turn) = split_conversation(firing);
        let sent = sent.filter(|_| event.has_tool() || event == Event::POST_TOOL_BATCH);
        if let Some(call) = sent {
            admit(call, &firing.cwd.under(layout.project()), layout)?;
            if event == Event::PostToolUseFailure && call.tool != "Bash" {
                return cannot("only a Bash call can be made to fail");
            }
        }
        let mut scenario = Self {
            earlier,
            prompt: firing.prompt.clone().unwrap_or_else(|| "Hello.".to_owned()),
            script: Vec::new(),
            speaker: Speaker::Main,
            step: 0,
            makes_the_call: sent.is_some(),
            stops_twice: firing.payload.get("stop_hook_active") == Some(&true.into()),
            setup: Setup::default(),
        };
        scenario.configure(firing, plugin);
        if is_in_a_turn(event) {
            scenario.lead_up(firing, &this_turn, plugin, layout)?;
            scenario.bring_about(firing, sent)?;
        } else if firing.skill.is_some() || firing.subagent.is_some() || !firing.cwd.is_root() {
            return cannot(format!(
                "{event} comes outside a turn, so `cwd`, `skill` and `subagent` cannot be brought about"
            ));
        } else {
            scenario.start_for(firing)?;
        }
        Ok(scenario)
    }

    fn configure(&mut self, firing: &Firing, plugin: Option<&Plugin>) {
        self.setup.verdict.clone_from(&firing.verdict);
        if let Some(plugin) = plugin.filter(|_| !firing.user_config.is_empty()) {
            let name = format!("{}@inline", plugin.name);
            self.setup.settings["pluginConfigs"] = json!({name: {"options": firing.user_config}});
        }
        self.setup.env.insert("CLAUDE_CODE_ENABLE_TODO_TOOLS".to_owned(), "1".to_owned());
    }

    /// The prompt and the flags for an event that the user causes.
    fn start_for(&mut self, firing: &Firing) -> Result<(), Unreplayable> {
        let field = |key: &str| firing.payload.get(key).and_then(Value::as_str);
        let cause = ["source", "trigger", "reason"].into_iter().find_map(field);
        match (firing.event.name(), cause) {
            ("SessionStart", None | Some("startup")) if !self.earlier.0.is_empty() => {
                return cannot("a session that starts up has had no conversation");
            }
            ("SessionStart", None | Some("startup" | "resume"))
            | ("SessionEnd", None | Some("other"))
            | ("UserPromptSubmit", None) => {}
            ("UserPromptExpansion", None) if self.prompt.starts_with('/') => {}
            ("SessionStart", Some("fork")) => self.setup.args.push("--fork-session".to_owned()),
            ("SessionStart" | "SessionEnd", Some("clear")) => self.prompt = "/clear".to_owned(),
            ("SessionStart", Some("compact"))
            | ("PreCompact" | "PostCompact", None | Some("manual")) => {
                self.prompt =
                    format!("/compact {}", field("custom_instructions").unwrap_or_default());
            }
            ("Setup", None | Some("init" | "maintenance")) => {
                self.setup.args.push(format!("--{}", cause.unwrap_or("init")));
            }
            ("PreModelSwitch", None) => self.prompt = "/model sonnet".to_owned(),
            (event, None) => return cannot(format!("a script cannot bring {event} about")),
            (event, Some(cause)) => {
                return cannot(format!("a script cannot bring {event} about for `{cause}`"));
            }
        }
        Ok(())
    }

    /// The turns before the event: the skill, what the case says was done, and the change of folder.
    fn lead_up(
        &mut self,
        firing: &Firing,
        this_turn: &[Said],
        plugin: Option<&Plugin>,
        layout: &Layout,
    ) -> Result<(), Unreplayable> {
        if let Some(name) = &firing.skill {
            let of_plugin = plugin.and_then(|plugin| {
                Some(format!(
                    "{}:{}",
                    plugin.name,
                    plugin.skill_called(&plugin.skills(), name)?.name
                ))
            });
            self.script.push(call("Skill", json!({"skill": of_plugin.as_ref().unwrap_or(name)})));
        }
        let mut words = Vec::new();
        for said in this_turn {
            match said {
                Said::User(text) => self.prompt.clone_from(text),
                Said::Agent(text) => words.push(text.as_str()),
                Said::Call(request) => {
                    admit(request, layout.project(), layout)?;
                    let say =
                        Some(std::mem::take(&mut words).join("\n\n")).filter(|say| !say.is_empty());
                    self.script.push(Turn { say, call: Some(request.clone()), ..Turn::default() });
                }
            }
        }
        if !firing.cwd.is_root() {
            let folder = shell_word(&firing.cwd.under(layout.project()).to_string_lossy());
            self.script.push(bash(&format!("cd {folder} # {OUR_CALL}")));
        }
        Ok(())
    }

    fn bring_about(
        &mut self,
        firing: &Firing,
        sent: Option<&ToolRequest>,
    ) -> Result<(), Unreplayable> {
        let event = firing.event;
        let field =
            |key: &str, default: &str| firing.payload.get(key).cloned().unwrap_or(default.into());
        let last_word = Turn {
            say: Some(firing.last_words().unwrap_or("Done.").to_owned()),
            ..Turn::default()
        };
        let task = || {
            let (subject, description) =
                (field("task_subject", "A task"), field("task_description", "Do it."));
            call("TaskCreate", json!({"subject": subject, "description": description}))
        };
        let turns = match (event.name(), sent) {
            (_, Some(sent)) => vec![call(&sent.tool, sent.input.clone())],
            ("PostToolBatch", None) => {
                return cannot("a batch needs a call: write `tool` or `edit`");
            }
            ("TaskCreated", _) => vec![task()],
            ("TaskCompleted", _) => {
                vec![task(), call("TaskUpdate", json!({"taskId": "1", "status": "completed"}))]
            }
            _ => vec![last_word; if self.stops_twice { 2 } else { 1 }],
        };
        if let Some(sent) = sent.filter(|_| event == Event::PERMISSION_REQUEST) {
            self.setup.settings["permissions"] = json!({"ask": [sent.tool]});
        }
        if self.stops_twice {
            let hook = json!({"type": "command", "command": ONE_MORE_TURN});
            self.setup.hooks.push((event, json!({"hooks": [hook]})));
        }
        let is_of_subagent = event == Event::SubagentStop || event == Event::SUBAGENT_START;
        if is_of_subagent || firing.subagent.is_some() {
            let kind = field("agent_type", firing.subagent.as_deref().unwrap_or("general-purpose"));
            let input = json!({"description": "Replay", "prompt": "Do the subtask.", "subagent_type": kind});
            (self.speaker, self.step) = (Speaker::Subagent(self.script.len()), turns.len() - 1);
            self.script.push(Turn { subagent: turns, ..call("Agent", input) });
        } else {
            self.script.extend(turns);
            self.step = self.script.len() - 1;
        }
        Ok(())
    }
}

/// Lists of the settings add up, so one of the case's would undo our limit to loopback.
fn widens_urls(layout: &Layout) -> bool {
    SETTINGS_FILES.iter().filter_map(|name| Some((name, TreePath::parse(name).ok()?))).any(
        |(name, path)| {
            let settings = Settings::read(&layout.locate(&path), name);
            settings
                .get(&["allowedHttpHookUrls"])
                .and_then(Node::items)
                .is_some_and(|urls| !urls.is_empty())
        },
    )
}

/// Whether the event comes of what the model does.
fn is_in_a_turn(event: Event) -> bool {
    let others = ["PostToolBatch", "SubagentStart", "TaskCreated", "TaskCompleted"];
    (event.has_tool() && event != Event::PERMISSION_DENIED)
        || event.is_stop()
        || others.contains(&event.name())
}

/// What is resumed, and what is played: the last prompt and all that follows it.
pub fn split_conversation(firing: &Firing) -> (Transcript, Vec<Said>) {
    if firing.event == Event::SESSION_END && firing.conversation.is_empty() {
        return (Transcript(Vec::new()), Vec::new());
    }
    let mut earlier = Transcript::before(firing);
    let last_prompt = earlier.0.iter().rposition(|said| matches!(said, Said::User(_)));
    let this_turn =
        last_prompt.filter(|_| is_in_a_turn(firing.event)).map(|at| earlier.0.split_off(at));
    (earlier, this_turn.unwrap_or_default())
}

fn require_scriptable(firing: &Firing) -> Result<(), Unreplayable> {
    let scriptable: &[&str] = match firing.event.name() {
        "Stop" => &["last_assistant_message", "stop_hook_active"],
        "SubagentStop" => &["last_assistant_message", "stop_hook_active", "agent_type"],
        "SubagentStart" => &["agent_type"],
        "SessionStart" => &["source"],
        "SessionEnd" => &["reason"],
        "Setup" | "PostCompact" => &["trigger"],
        "PreCompact" => &["trigger", "custom_instructions"],
        "TaskCreated" | "TaskCompleted" => &["task_subject", "task_description"],
        _ => &[],
    };
    match firing.payload.keys().find(|key| !scriptable.contains(&key.as_str())) {
        Some(key) => cannot(format!("a script cannot set the payload's `{key}`")),
        None if firing.transcript.is_some() => {
            cannot("the CLI writes its own transcript; say what was said under `conversation`")
        }
        None if firing.response.is_some() => cannot("its server is on another machine"),
        None => Ok(()),
    }
}

fn call(tool: &str, input: Value) -> Turn {
    Turn { call: Some(ToolRequest { tool: tool.to_owned(), input }), ..Turn::default() }
}

pub fn bash(command: &str) -> Turn {
    call("Bash", json!({"command": command}))
}
