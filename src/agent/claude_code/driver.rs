//! Runs `claude -p`, against the scripted model or a real one.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::Duration;

use serde_json::{Value, json};

use super::Stream;
use super::model::{
    Exchange, Speaker, {self},
};
use crate::base::diagnostic::clip;
use crate::hooks::claude_code::expand;
use crate::hooks::{Event, Verdict};
use crate::outcome::{Channel, Fault, Session};
use crate::plan::{Suite, Task, Turn};
use crate::workspace::{
    Ending, Env, Executor, Launch, Layout, Owner, Secrets, Stdin, {self},
};

const DUMMY_KEY: &str = "sk-ant-gateproof-dummy-key";

/// A suite may pass these through for its own reasons. They must not steer or pay for the agent.
const WITHHELD: &[&str] = &[
    "ANTHROPIC_",
    "CLAUDE_",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
];

/// A scripted session's `http` hooks may call this machine only.
const LOOPBACK_URLS: [&str; 3] = ["http://127.0.0.1:*", "http://localhost:*", "http://[::1]:*"];

/// Claude Code overrides the ninth block of a Stop hook in a row, so this many more turns suffice.
const SPARE_TURNS: usize = 10;

/// The Claude Code program.
#[derive(Debug)]
pub struct Agent {
    program: PathBuf,
    /// Whether it has been seen to send Bash calls to the shell that we name.
    pub(super) obeys_shell: OnceLock<bool>,
}

/// How a session with a real model is run and paid for.
#[derive(Clone, Debug)]
pub struct Live {
    pub credentials: Secrets,
    pub model: Option<String>,
    pub budget_usd: f64,
    pub timeout: Duration,
    /// Further flags for `claude`.
    pub flags: Vec<String>,
}

/// What a scripted session gets besides its suite's hooks.
#[derive(Default)]
pub struct Setup {
    pub args: Vec<String>,
    pub env: Env,
    pub settings: Value,
    /// Further groups of hooks.
    pub hooks: Vec<(Event, Value)>,
    /// The model's reply to a prompt hook.
    pub verdict: Option<Verdict>,
}

/// A session that has ended.
pub struct Played {
    pub stream: Stream,
    pub(super) exchanges: Vec<Exchange>,
}

impl Played {
    pub fn recorded(stream: String) -> Self {
        Self { stream: Stream::parse(stream), exchanges: Vec::new() }
    }

    pub(super) fn requests_of(&self, speaker: Speaker) -> usize {
        self.exchanges
            .iter()
            .filter(|exchange| exchange.speaker == speaker)
            .map(|exchange| exchange.step + 1)
            .max()
            .unwrap_or(0)
    }

    /// How many turns of `script` the model was never asked for.
    fn unplayed(&self, script: &[Turn]) -> usize {
        let of_subagents = script.iter().enumerate().map(|(index, turn)| {
            turn.subagent.len().saturating_sub(self.requests_of(Speaker::Subagent(index)))
        });
        script.len().saturating_sub(self.requests_of(Speaker::Main)) + of_subagents.sum::<usize>()
    }

    /// All that the model was told. Each request repeats its conversation, so the last of each has it all.
    pub fn told(&self, layout: &Layout) -> String {
        let is_last = |exchange: &&Exchange| {
            exchange.step + 1 == self.requests_of(exchange.speaker)
                && exchange.speaker != Speaker::Aside
        };
        layout.redact_text(
            &self
                .exchanges
                .iter()
                .filter(is_last)
                .map(|exchange| exchange.told.as_str())
                .collect::<Vec<_>>()
                .join("\n"),
        )
    }

    /// The session, and the texts that claims can be made about.
    pub fn observe(
        self,
        executor: &Executor<'_>,
        suite: &Suite,
        script: &[Turn],
    ) -> (Session, [(Channel, String); 2]) {
        let texts = [
            (Channel::Told, self.told(executor.layout())),
            (Channel::Output, self.stream.output()),
        ];
        (
            Session {
                unplayed: self.unplayed(script),
                ..self.stream.session(suite.plugin.as_deref())
            },
            texts,
        )
    }

    /// Whether the model was asked something beside the conversation, as by a prompt hook.
    pub fn had_aside(&self) -> bool {
        self.requests_of(Speaker::Aside) > 0
    }
}

impl Agent {
    pub fn new(program: PathBuf) -> Self {
        Self { program, obeys_shell: OnceLock::new() }
    }

    pub fn scripted(
        &self,
        executor: &Executor<'_>,
        suite: Option<&Suite>,
        task: &Task,
        script: &[Turn],
        setup: &Setup,
    ) -> Result<Played, Fault> {
        let script = resolved(script, executor.layout());
        let calls = script
            .iter()
            .flat_map(|turn| turn.subagent.iter().chain([turn]))
            .filter_map(|turn| turn.call.as_ref());
        let mut launch = self.command(suite, calls.map(|call| &call.tool).chain(&task.allow));
        let mut settings = settings(suite, setup);
        settings["allowedHttpHookUrls"] = json!(LOOPBACK_URLS);
        launch.args.extend(["--settings".to_owned(), settings.to_string()]);
        launch.args.extend(["--max-turns".to_owned(), (script.len() + SPARE_TURNS).to_string()]);
        launch.args.extend(setup.args.clone());
        launch.env.extend(setup.env.clone());
        let served =
            model::serve(&model::Script::new(&script, setup.verdict.as_ref()), |address| {
                launch.env.extend([
                    ("ANTHROPIC_BASE_URL".to_owned(), format!("http://{address}")),
                    ("ANTHROPIC_API_KEY".to_owned(), DUMMY_KEY.to_owned()),
                ]);
                play(executor, suite, launch, &task.prompt)
            });
        let (stream, exchanges) = served?;
        let stream = stream?;
        match stream.breakdown() {
            Some(why) => Err(Fault::Agent(why)),
            None => Ok(Played { stream, exchanges }),
        }
    }

    /// Lets a real model play. The stream may tell of a breakdown, and still has what was spent.
    pub fn live(
        &self,
        executor: &Executor<'_>,
        suite: Option<&Suite>,
        task: &Task,
        live: &Live,
    ) -> Result<Played, Fault> {
        let mut launch = Launch {
            secrets: live.credentials.clone(),
            timeout: Some(live.timeout),
            ..self.command(suite, task.allow.iter())
        };
        let settings = settings(suite, &Setup::default());
        if !settings.is_null() {
            launch.args.extend(["--settings".to_owned(), settings.to_string()]);
        }
        launch.args.extend(["--max-budget-usd".to_owned(), live.budget_usd.to_string()]);
        launch.args.extend(
            live.model
                .iter()
                .flat_map(|model| ["--model".to_owned(), model.clone()])
                .chain(live.flags.clone()),
        );
        Ok(Played { stream: play(executor, suite, launch, &task.prompt)?, exchanges: Vec::new() })
    }

    fn command<'a>(
        &self,
        suite: Option<&Suite>,
        allow: impl Iterator<Item = &'a String>,
    ) -> Launch {
        let mut launch = Launch::new(
            Owner::Agent,
            &self.program,
            [
                "-p",
                "--output-format",
                "stream-json",
                "--verbose",
                "--include-hook-events",
                "--permission-mode",
                "acceptEdits",
            ],
        );

        let settings = suite.and_then(|suite| suite.profile.as_ref()).map(|profile| &profile.hook);
        launch.env = settings.map(|settings| settings.env.clone()).unwrap_or_default();
        launch.env.extend(
            [
                ("CLAUDE_CODE_TMPDIR", "<SEED>/tmp"),
                ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
            ]
            .map(|(name, value)| (name.into(), value.into())),
        );
        if let Some(plugin) = suite.and_then(|suite| suite.plugin.as_ref()) {
            launch.args.extend(["--plugin-dir".to_owned(), plugin.copy().place()]);
        }
        let rules: std::collections::BTreeSet<_> = allow.collect();
        launch
            .args
            .extend(rules.into_iter().flat_map(|rule| ["--allowedTools".to_owned(), rule.clone()]));
        launch
    }
}

/// The settings of `setup`, with its hooks and, where there is no plugin, the target's own.
fn settings(suite: Option<&Suite>, setup: &Setup) -> Value {
    let mut settings = setup.settings.clone();
    let plugin = suite.and_then(|suite| suite.plugin.as_ref());
    if let Some(plugin) = plugin.filter(|plugin| plugin.manifest.is_off_by_default()) {
        settings["enabledPlugins"] = json!({format!("{}@inline", plugin.name): true});
    }
    let profile =
        suite.filter(|suite| suite.plugin.is_none()).and_then(|suite| suite.profile.as_ref());
    if let Some(events) = profile.and_then(|profile| profile.hook.events.as_ref()) {
        settings["hooks"] = json!(events);
    }
    for (event, group) in &setup.hooks {
        let groups = &mut settings["hooks"][event.name()];
        *groups = groups.as_array().into_iter().flatten().chain([group]).cloned().collect();
    }
    settings
}

/// The prompt goes in on stdin, where it can have any length and start with a dash.
fn play(
    executor: &Executor<'_>,
    suite: Option<&Suite>,
    launch: Launch,
    prompt: &str,
) -> Result<Stream, Fault> {
    if let Some(plugin) = suite.and_then(|suite| suite.plugin.as_ref()) {
        plugin.copy().copy_to(executor.layout()).map_err(workspace::FileError::Plugin)?;
    }
    let ran = executor.run(Launch {
        stdin: Some(Stdin::Socket(executor.layout().expand(prompt))),
        withheld: executor.variables_starting(WITHHELD),
        ..launch
    })?;
    let mut stream = Stream::parse(ran.output.text(workspace::Stream::Stdout));
    match ran.output.ending {
        Ending::Cancelled => return Err(Fault::Interrupted),
        Ending::Exited(code) if stream.result().is_null() => stream.cut_short(&format!(
            "it exited {code} with no result: {}",
            clip(ran.output.text(workspace::Stream::Stderr).trim(), 300)
        )),
        Ending::Exited(_) => {}
        other => stream.cut_short(&format!("it {other}")),
    }
    Ok(stream)
}

/// The turns with real paths in them.
fn resolved(script: &[Turn], layout: &Layout) -> Vec<Turn> {
    let resolve = |turn: &Turn| {
        let mut call = turn.call.clone();
        if let Some(call) = &mut call {
            call.input = expand(&call.input, layout);
            // In the background, a subagent's turns would race with the main script's.
            if let Some(input) = call.input.as_object_mut().filter(|_| call.tool == "Agent") {
                input.entry("run_in_background").or_insert(false.into());
            }
        }
        Turn {
            say: turn.say.as_ref().map(|text| layout.expand(text)),
            call,
            subagent: resolved(&turn.subagent, layout),
        }
    };
    script.iter().map(resolve).collect()
}
