//! Runs `claude -p`, against the scripted model or a real one.

use std::collections::BTreeSet;
use std::time::Duration;

use serde_json::{Value, json};

use super::model::{Exchange, Speaker};
use super::{Stream, model};
use crate::agents::claude_code::plugin::Plugin;
use crate::agents::hooks::{Installation, Package, expand};
use crate::agents::replay::{DUMMY_KEY, Executable, Play, Played, Script, Turn};
use crate::agents::{AgentError, Session};
use crate::base::diagnostic::clip;
use crate::base::yaml::Json;
use crate::workspace;
use crate::workspace::{Ending, Executor, FileError, Launch, Layout, Owner, Ran, Secrets, Stdin};

/// A scripted session's `http` hooks may call this machine only.
pub(super) const LOOPBACK_URLS: [&str; 3] =
    ["http://127.0.0.1:*", "http://localhost:*", "http://[::1]:*"];

/// Claude Code overrides the ninth block of a Stop hook in a row, so this many more turns suffice.
const SPARE_TURNS: usize = 10;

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

/// A session that has ended.
pub struct Recording {
    pub stream: Stream,
    pub(super) exchanges: Vec<Exchange>,
    /// How many turns of the script the model was never asked for.
    unplayed: usize,
}

impl Recording {
    pub fn recorded(stream: String) -> Self {
        Self { stream: Stream::parse(stream), exchanges: Vec::new(), unplayed: 0 }
    }

    /// A scripted session, unless it broke down.
    pub(super) fn of(played: &Played<'_>) -> Result<Self, AgentError> {
        let (script, stream) = (played.play.script, stream_of(&played.ran));
        if let Some(why) = stream.breakdown() {
            return Err(AgentError::Broke(why));
        }
        let exchange = |request| Exchange::of(script, request, &played.requests);
        let recording =
            Self { stream, exchanges: played.requests.iter().map(exchange).collect(), unplayed: 0 };
        Ok(Self { unplayed: recording.unplayed(&script.turns), ..recording })
    }

    pub(super) fn requests_of(&self, speaker: Speaker) -> usize {
        self.exchanges
            .iter()
            .filter(|exchange| exchange.speaker == speaker)
            .map(|exchange| exchange.step + 1)
            .max()
            .unwrap_or(0)
    }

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

    pub fn session(self, plugin: Option<&Package>) -> Session {
        Session { unplayed: self.unplayed, ..self.stream.session(plugin) }
    }

    /// Whether the model was asked something beside the conversation, as by a prompt hook.
    pub fn had_aside(&self) -> bool {
        self.requests_of(Speaker::Aside) > 0
    }
}

/// Plays `script` with all that it does, which is what an `agent` block asks for.
pub fn scripted(
    executable: &Executable,
    executor: &Executor<'_>,
    installed: &Installation,
    script: &Script,
) -> Result<Recording, AgentError> {
    let script = Script { turns: resolved(&script.turns, executor.layout()), ..script.clone() };
    let play = Play::new(executable, executor, installed, &script);
    let launch = |url: &str| scripted_launch(&play, url, settings(&play));
    Recording::of(&play.run(
        |path| path == model::PATH,
        |requests| model::reply(&script, requests),
        launch,
    )?)
}

/// Lets a real model play. The stream may tell of a breakdown, and still has what was spent.
pub fn live(
    executable: &Executable,
    executor: &Executor<'_>,
    installed: &Installation,
    script: &Script,
    live: &Live,
) -> Result<Recording, AgentError> {
    let play = Play { is_live: true, ..Play::new(executable, executor, installed, script) };
    let mut launch = Launch {
        secrets: live.credentials.clone(),
        timeout: Some(live.timeout),
        ..launch(&play, &settings(&play))?
    };
    launch.args.extend(["--max-budget-usd".to_owned(), live.budget_usd.to_string()]);
    launch.args.extend(
        live.model
            .iter()
            .flat_map(|model| ["--model".to_owned(), model.clone()])
            .chain(live.flags.clone()),
    );
    Ok(Recording { stream: stream_of(&*play.start(launch)?), exchanges: Vec::new(), unplayed: 0 })
}

pub(super) fn scripted_launch(
    play: &Play<'_>,
    url: &str,
    mut settings: Value,
) -> Result<Launch, AgentError> {
    settings["allowedHttpHookUrls"] = json!(LOOPBACK_URLS);
    let mut launch = launch(play, &settings)?;
    launch
        .args
        .extend(["--max-turns".to_owned(), (play.script.turns.len() + SPARE_TURNS).to_string()]);
    launch.args.extend(play.script.flags.clone());
    let own = [("ANTHROPIC_BASE_URL", url), ("ANTHROPIC_API_KEY", DUMMY_KEY)];
    launch.set(own);
    Ok(launch)
}

/// The script's settings, with what loads the plugin or, where there is none, the target's hooks.
pub(super) fn settings(play: &Play<'_>) -> Value {
    let mut settings = play.script.settings.clone();
    match (&play.installed.plugin, &play.installed.events) {
        (Some(plugin), _) if Plugin::of(plugin).manifest.is_off_by_default() => {
            settings["enabledPlugins"] = json!({format!("{}@inline", plugin.name): true});
        }
        (None, Some(events)) => settings["hooks"] = Json::of(events),
        _ => {}
    }
    settings
}

/// A session with the plugin and with `settings`, in which nothing is granted.
pub(super) fn bare_launch(play: &Play<'_>, settings: &Value) -> Result<Launch, FileError> {
    let flags = "-p --output-format stream-json --verbose --include-hook-events";
    let mut launch = Launch::new(Owner::Agent, "", flags.split(' '));
    let own =
        [("CLAUDE_CODE_TMPDIR", "<SEED>/tmp"), ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1")];
    launch.set(own);
    if let Some(plugin) = &play.installed.plugin {
        plugin.copy().copy_to(play.layout()).map_err(FileError::Plugin)?;
        launch.args.extend(["--plugin-dir".to_owned(), plugin.copy().place()]);
    }
    if !settings.is_null() {
        launch.args.extend(["--settings".to_owned(), settings.to_string()]);
    }
    Ok(launch)
}

/// The same, where edits and the script's own calls are granted.
fn launch(play: &Play<'_>, settings: &Value) -> Result<Launch, FileError> {
    let (mut launch, script) = (bare_launch(play, settings)?, play.script);
    launch.args.extend(["--permission-mode", "acceptEdits"].map(str::to_owned));
    let turns = script.turns.iter().flat_map(|turn| turn.subagent.iter().chain([turn]));
    let rules: BTreeSet<_> =
        turns.filter_map(|turn| Some(&turn.call.as_ref()?.tool)).chain(&script.allow).collect();
    launch
        .args
        .extend(rules.into_iter().flat_map(|rule| ["--allowedTools".to_owned(), rule.clone()]));

    // The prompt goes in on stdin, where it can have any length and start with a dash.
    Ok(Launch { stdin: Some(Stdin::Socket(play.layout().expand(&script.prompt))), ..launch })
}

fn stream_of(Ran { output, .. }: &Ran) -> Stream {
    let mut stream = Stream::parse(output.text(workspace::Stream::Stdout));
    match output.ending {
        Ending::Exited(code) if stream.result().is_null() => stream.cut_short(&format!(
            "it exited {code} with no result: {}",
            clip(output.text(workspace::Stream::Stderr).trim(), 300)
        )),
        Ending::Exited(_) => {}
        other => stream.cut_short(&format!("it {other}")),
    }
    stream
}

/// The turns with real paths in them.
pub(super) fn resolved(script: &[Turn], layout: &Layout) -> Vec<Turn> {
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
