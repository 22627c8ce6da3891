//! One run of a CLI against the scripted model.

use std::path::{Path, PathBuf};

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::Program;
use super::script::{GO_ON, Script};
use crate::agent::server::{
    Response, {self},
};
use crate::base::diagnostic::clip;
use crate::hooks::claude_code::plugin::Plugin;
use crate::outcome::Fault;
use crate::workspace::{Ending, Env, Executor, Launch, RelPath, Stream, shell_word};

pub const DUMMY_KEY: &str = "gateproof-dummy-key";
/// No key, endpoint or setting of the user's may reach a replay, even through `pass_env`.
const WITHHELD: &[&str] = &[
    "OPENAI_",
    "CODEX_",
    "GEMINI_",
    "GOOGLE_",
    "COPILOT_",
    "GH_",
    "GITHUB_TOKEN",
    "ANTHROPIC_",
    "CLAUDE_",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
    "http_proxy",
    "https_proxy",
    "all_proxy",
];

pub struct Play<'a> {
    pub program: &'a Program,
    pub executor: &'a Executor<'a>,
    pub project: PathBuf,
    pub home: PathBuf,
    /// The profile's variables for hooks.
    pub env: &'a Env,
    pub plugin: Option<&'a Plugin>,
    pub script: &'a Script,
}

pub struct Played<'a> {
    pub play: &'a Play<'a>,
    /// What the model was sent, with the workspace's paths as placeholders.
    pub requests: Vec<Value>,
    pub stdout: String,
    pub stderr: String,
    pub has_failed: bool,
}

impl<'a> Play<'a> {
    pub fn run(&'a self) -> Result<Played<'a>, Fault> {
        let (driver, script, requests) = (self.program.driver, self.script, Mutex::new(Vec::new()));
        let answer = |path: &str, request: Value| {
            if !driver.is_turn(path) {
                return Response::Enough;
            }
            let mut requests = requests.lock();
            let redacted = self.executor.layout().redact_text(&request.to_string());
            requests.push(serde_json::from_str(&redacted).unwrap_or(request));
            // Some agents never cap a Stop hook's blocks, and all that matters has been seen.
            if requests.len() > script.lead() + 1 {
                return Response::Enough;
            }
            let events =
                driver.turn(script.call.as_ref().filter(|_| requests.len() == 1), &script.words);
            let data =
                |event: &Value| event.as_str().map_or_else(|| event.to_string(), str::to_owned);
            Response::Events(
                events.iter().map(|event| format!("data: {}\n\n", data(event))).collect(),
            )
        };
        let client = |address| self.start(driver.prepare(self, &format!("http://{address}"))?);
        let (stdout, stderr, code) = server::serve(answer, client)??;
        Ok(Played {
            play: self,
            requests: requests.into_inner(),
            stdout,
            stderr,
            has_failed: code != 0,
        })
    }

    /// Runs the CLI with the arguments and variables of `launch`. It gives stdout, stderr and the exit code.
    pub fn start(&self, mut launch: Launch) -> Result<(String, String, u8), Fault> {
        let words = self.program.command.iter().map(|path| path.display().to_string());
        launch.args.splice(..0, words);
        if self.project != self.executor.layout().project() {
            let enter =
                ["/bin/sh", "-c", "cd \"$0\" && exec \"$@\"", &self.project.to_string_lossy()];
            launch.args.splice(..0, enter.map(str::to_owned));
        }
        let own = std::mem::replace(&mut launch.env, self.env.clone());
        launch
            .env
            .extend(own.into_iter().chain([("HOME".to_owned(), self.home.display().to_string())]));
        let launch = Launch {
            program: launch.args.remove(0).into(),
            withheld: self.executor.variables_starting(WITHHELD),
            ..launch
        };
        let output = &self.executor.run(launch)?.output;
        match output.ending {
            Ending::Exited(code) => {
                Ok((output.text(Stream::Stdout), output.text(Stream::Stderr), code))
            }
            Ending::Cancelled => Err(Fault::Interrupted),
            other => Err(Fault::Ended(other)),
        }
    }

    /// Writes an executable file anywhere in the workspace.
    pub fn write(&self, path: &Path, text: &str) -> Result<(), Fault> {
        let (workspace, seed) = (self.executor.workspace(), self.executor.layout().seed());
        let inside = RelPath::parse(&path.strip_prefix(seed).unwrap_or(path).to_string_lossy())
            .unwrap_or_default();
        workspace.write(seed, &inside, text.as_bytes())?;
        Ok(workspace.set_mode(seed, &inside, 0o755)?)
    }

    /// A folder for what the replay itself needs.
    pub fn own_folder(&self) -> PathBuf {
        self.home.with_file_name("replay")
    }

    pub fn plugin_root(&self) -> Option<String> {
        Some(self.executor.layout().expand(&self.plugin?.copy().place()))
    }

    /// A command that blocks the first stop, if the script is about the second.
    pub fn first_stop_blocker(&self) -> Option<String> {
        let seen = shell_word(&self.home.with_file_name("stopped").to_string_lossy());
        let answer = json!({"decision": "block", "reason": GO_ON});
        self.script
            .is_second_stop
            .then(|| format!("test -e {seen} && exit; : > {seen}; echo '{answer}'"))
    }
}

impl Played<'_> {
    /// The first request after the event.
    pub fn next(&self) -> Option<&Value> {
        self.requests.get(self.play.script.lead())
    }

    /// The entries of its list `key` that the request before did not have.
    pub fn news(&self, key: &str) -> &[Value] {
        let before =
            self.play.script.lead().checked_sub(1).and_then(|index| self.requests.get(index));
        let known = before.and_then(|request| request[key].as_array()).map_or(0, Vec::len);
        self.next().and_then(|request| request[key].as_array()?.get(known..)).unwrap_or_default()
    }

    pub fn has_reached_event(&self) -> bool {
        self.requests.len() >= self.play.script.lead()
    }

    /// Every text of the first request after the event.
    pub fn told(&self) -> String {
        self.next().map(texts).unwrap_or_default().join("\n")
    }

    /// What the CLI said last.
    pub fn complaint(&self) -> String {
        let text = if self.stderr.trim().is_empty() { &self.stdout } else { &self.stderr };
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let last = lines[lines.len().saturating_sub(3)..].join(" ");
        format!("the CLI asked the model nothing; it said: {}", clip(&last, 400))
    }
}

fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(texts).collect(),
        Value::Object(map) => map.values().flat_map(texts).collect(),
        _ => Vec::new(),
    }
}

/// Each text between `open` and the next `close`, without the escapes that it got there.
pub fn between(text: &str, open: &str, close: &str) -> Vec<String> {
    let inner = text.split(open).skip(1).filter_map(|rest| Some(rest.split_once(close)?.0));
    inner.map(|text| text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")).collect()
}
