//! One run of a CLI against the scripted model.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;
use serde_json::{Value, json};

use super::server::Response;
use super::{Script, server};
use crate::agents::AgentError;
use crate::agents::hooks::Installation;
use crate::base::diagnostic::clip;
use crate::workspace::{
    AgentProcess, Ending, Executor, FileError, Host, Launch, Layout, Partner, Ran, RelPath, Stream,
    shell_word,
};

pub const DUMMY_KEY: &str = "gateproof-dummy-key";
const PROXIES: &[&str] =
    &["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "http_proxy", "https_proxy", "all_proxy"];

/// An agent's own program.
#[derive(Debug)]
pub struct Executable {
    /// The program, after Node if it needs that: a case's PATH need not have Node on it.
    command: Vec<PathBuf>,
    /// How the names of the variables start that it must not get, besides proxies.
    withheld: &'static [&'static str],
    mark_of_children: &'static str,
    /// What the CLI unpacks is kept for all the replays of a run.
    pub cache: tempfile::TempDir,
}

impl Executable {
    pub fn new(
        path: PathBuf,
        (withheld, mark_of_children): (&'static [&'static str], &'static str),
        host: &Host,
    ) -> std::io::Result<Self> {
        let is_script = path.canonicalize()?.extension().is_some_and(|ending| ending == "js");
        let node = is_script.then(|| host.program("node".as_ref(), "".as_ref())).flatten();
        let cache = tempfile::Builder::new()
            .prefix("gateproof-agent-")
            .tempdir_in(host.temp_dir().canonicalize()?)?;
        Ok(Self {
            command: node.into_iter().chain([path]).collect(),
            withheld,
            mark_of_children,
            cache,
        })
    }
}

pub struct Play<'a> {
    pub executable: &'a Executable,
    pub executor: &'a Executor<'a>,
    pub installed: &'a Installation,
    pub script: &'a Script,
    pub project: PathBuf,
    pub home: PathBuf,
    /// Whether a real model plays.
    pub is_live: bool,
    pub partner: Option<&'a dyn Partner>,
}

pub struct Played<'a> {
    pub play: &'a Play<'a>,
    /// What the model was sent.
    pub requests: Vec<Value>,
    pub ran: Arc<Ran>,
}

impl<'a> Play<'a> {
    pub fn new(
        executable: &'a Executable,
        executor: &'a Executor<'a>,
        installed: &'a Installation,
        script: &'a Script,
    ) -> Self {
        let (project, home) =
            (executor.layout().project().to_owned(), executor.layout().home().to_owned());
        Self {
            executable,
            executor,
            installed,
            script,
            project,
            home,
            is_live: false,
            partner: None,
        }
    }

    pub fn layout(&self) -> &'a Layout {
        self.executor.layout()
    }

    /// Runs what `launch` makes of the model's URL, while `reply` answers each request for a turn.
    pub fn run(
        &'a self,
        is_turn: impl Fn(&str) -> bool + Sync,
        reply: impl Fn(&[Value]) -> Response + Sync,
        launch: impl FnOnce(&str) -> Result<Launch, AgentError>,
    ) -> Result<Played<'a>, AgentError> {
        let requests = Mutex::new(Vec::new());
        let answer = |path: &str, request: Value| {
            if !is_turn(path) {
                return self.script.answer_as_server(path, &request).unwrap_or(Response::Enough);
            }
            let mut requests = requests.lock();
            requests.push(request);
            reply(&requests)
        };
        let ran =
            server::serve(answer, |address| self.start(launch(&format!("http://{address}"))?))??;
        match ran.output.ending {
            Ending::Exited(_) => Ok(Played { play: self, requests: requests.into_inner(), ran }),
            other => Err(AgentError::Broke(format!("it {other}"))),
        }
    }

    /// Runs the CLI with the arguments and variables of `launch`.
    pub fn start(&self, mut launch: Launch) -> Result<Arc<Ran>, AgentError> {
        launch
            .args
            .splice(..0, self.executable.command.iter().map(|path| path.display().to_string()));
        if self.project != self.layout().project() {
            let enter =
                ["/bin/sh", "-c", "cd \"$0\" && exec \"$@\"", &self.project.to_string_lossy()];
            launch.args.splice(..0, enter.map(str::to_owned));
        }
        let home = ("HOME".to_owned(), self.home.display().to_string());
        let Executable { withheld, mark_of_children, cache, .. } = self.executable;
        let agent = AgentProcess {
            cache: cache.path().to_owned(),
            mark_of_children,
            is_live: self.is_live,
        };
        let ran = self.executor.converse(
            Launch {
                agent: Some(agent),
                program: launch.args.remove(0).into(),
                env: self
                    .installed
                    .env
                    .clone()
                    .into_iter()
                    .chain(launch.env)
                    .chain([home])
                    .collect(),
                withheld: self
                    .executor
                    .variables_starting(&[withheld, PROXIES, &[*mark_of_children]].concat()),
                ..launch
            },
            self.partner,
        )?;
        if ran.output.ending == Ending::Cancelled {
            Err(AgentError::Ended(Ending::Cancelled))
        } else {
            Ok(ran)
        }
    }

    /// Writes an executable file anywhere in the workspace.
    pub fn write(&self, path: &Path, text: &str) -> Result<(), FileError> {
        let (workspace, seed) = (self.executor.workspace(), self.executor.layout().seed());
        let inside = RelPath::parse(&path.strip_prefix(seed).unwrap_or(path).to_string_lossy())
            .unwrap_or_default();
        workspace.write(seed, &inside, text.as_bytes())?;
        workspace.set_mode(seed, &inside, 0o755)
    }

    /// A folder for what the replay itself needs.
    pub fn own_folder(&self) -> PathBuf {
        self.home.with_file_name("replay")
    }

    pub fn plugin_root(&self) -> Option<String> {
        Some(self.executor.layout().expand(&self.installed.plugin.as_ref()?.copy().place()))
    }

    /// A command that blocks the first stop, if the script is about the second.
    pub fn first_stop_blocker(&self) -> Option<String> {
        let seen = shell_word(&self.home.with_file_name("stopped").to_string_lossy());
        let answer = json!({"decision": "block", "reason": "gateproof: go on"});
        self.script
            .blocked_stop
            .map(|_| format!("test -e {seen} && exit; : > {seen}; echo '{answer}'"))
    }
}

impl Played<'_> {
    pub fn printed(&self, stream: Stream) -> String {
        self.ran.output.text(stream)
    }

    pub fn has_failed(&self) -> bool {
        self.ran.output.ending != Ending::Exited(0)
    }

    /// How many firings of the event come before the case's, each with one hook of ours.
    pub fn own_stops(&self) -> usize {
        usize::from(self.play.script.blocked_stop.is_some())
    }

    /// The first request after the event.
    pub fn next(&self) -> Option<&Value> {
        self.requests.get(self.play.script.turns.len())
    }

    /// The entries of its list `key` that the request before did not have.
    pub fn news(&self, key: &str) -> &[Value] {
        let before =
            self.play.script.turns.len().checked_sub(1).and_then(|index| self.requests.get(index));
        let known = before.and_then(|request| request[key].as_array()).map_or(0, Vec::len);
        self.next().and_then(|request| request[key].as_array()?.get(known..)).unwrap_or_default()
    }

    pub fn has_reached_event(&self) -> bool {
        self.requests.len() >= self.play.script.turns.len()
    }

    /// Every text of the first request after the event.
    pub fn told(&self) -> String {
        self.play.layout().redact_text(&self.next().map(texts).unwrap_or_default().join("\n"))
    }

    /// What the CLI said last.
    pub fn complaint(&self) -> String {
        let complaint = Some(self.printed(Stream::Stderr)).filter(|text| !text.trim().is_empty());
        let text = complaint.unwrap_or_else(|| self.printed(Stream::Stdout));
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
