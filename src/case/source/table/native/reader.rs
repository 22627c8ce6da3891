//! Runs the profile's reader of native tests. They may be programs, so it is contained like a gate.

use std::path::PathBuf;
use std::thread;

use serde::Deserialize;
use serde_json::{Value, json};

use super::TestFiles;
use crate::base::diagnostic::{Diagnostic, Label, clip};
use crate::case::{Suite, user_files};
use crate::gate::{Fault, target};
use crate::workspace::{Executor, Launch, Naming, Sharing, Stdin, Stream, WorkspacePool};

/// One line of what a reader prints.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ReadTest {
    pub file: PathBuf,
    pub line: usize,
    /// With none, the file is one test.
    pub name: Option<String>,
    #[serde(default)]
    pub rules: Vec<String>,
    #[serde(default)]
    pub row: Value,
    #[serde(default)]
    pub data: Value,
    #[serde(default)]
    pub written: Value,
    pub error: Option<String>,
    #[serde(default, rename = "skipped")]
    pub is_skipped: bool,
}

pub fn read(files: &TestFiles, suite: &Suite) -> Result<Vec<ReadTest>, Vec<Diagnostic>> {
    let Some(native) = suite.profile.as_ref().and_then(|profile| profile.native.as_ref()) else {
        let problem =
            Diagnostic::at(&files.span, "the target's profile does not say how its tests are read");
        return Err(vec![problem.help("use `rows` or `each`, or give the profile a `native`")]);
    };
    suite.require_programs()?;
    let request = json!({
        "files": Vec::from_iter(files.paths.iter().map(|path| path.to_string_lossy())),
        "ruleset": suite.ruleset.as_ref().map(|path| path.to_string_lossy()),
        "yaml": native.needs_yaml.then(|| user_files::yaml_below(&files.root)),
    });
    let launch = Launch { stdin: Some(Stdin::Pipe(request.to_string())), ..native.read.clone() };
    let refuse = |why: String, said: &str| {
        let problem = Diagnostic::at(&files.span, format!("the tests cannot be read: {why}"));
        let said = Some(said.trim()).filter(|said| !said.is_empty());
        vec![
            said.into_iter()
                .fold(problem, |problem, said| problem.note(Label::Note, clip(said, 2_000))),
        ]
    };
    // The children of the main thread are taken for orphans.
    let ran = thread::scope(|scope| scope.spawn(|| run(&launch, suite)).join());
    let (code, [stdout, stderr]) = ran
        .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        .map_err(|fault| refuse(fault.to_string(), ""))?;
    if code != 0 {
        return Err(refuse(format!("their reader exited {code}"), &stderr));
    }
    let parse = |line| {
        serde_json::from_str(line)
            .map_err(|error| refuse(format!("their reader printed no test: {error}"), line))
    };
    stdout.lines().map(parse).collect()
}

/// The exit code, and both streams.
fn run(launch: &Launch, suite: &Suite) -> Result<(u8, [String; 2]), Fault> {
    let unobserved = |error: std::io::Error| Fault::Unobserved(error.to_string());
    let supervisor = suite.host.supervisor().map_err(unobserved)?;
    let workspaces = WorkspacePool::inside(&suite.host.temp_dir()).map_err(unobserved)?;
    let turn = workspaces.turns.take(&suite.folder, Sharing::Alone, supervisor.cancel());
    let mut executor = Executor::new(&suite.setup, Naming::Plain, &workspaces, &supervisor, &turn)?;
    let ended = target::exited(&executor, launch);
    executor.kill_strays();
    match executor.take_attempts().filter(|attempts| !attempts.is_empty()) {
        Some(attempts) => Err(Fault::Uncontained { attempts, then: None }),
        None => ended.map(|(code, ran)| {
            (code, [Stream::Stdout, Stream::Stderr].map(|stream| ran.output.text(stream)))
        }),
    }
}
