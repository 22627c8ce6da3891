//! Version managers put a shim on the PATH, which picks the real program by the caller's folder, HOME
//! and variables. A workspace has none of those, so the manager is asked beforehand.

use std::borrow::Cow;
use std::ffi::{OsStr, OsString};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::process::Invocation;
use super::tool::script_start;
use super::{Ending, Env, Host, Stream, Supervisor};
use crate::base::diagnostic::clip;

/// Managers whose shims are links to themselves, and whether such a shim gives way to the rest of
/// the PATH where no version is chosen.
const LINKED: [(&str, bool); 2] = [("mise", true), ("rustup", false)];
/// One manager may install another.
const MOST_MANAGERS: usize = 3;
const TIMEOUT: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
#[error("{} cannot say which `{name}` to run here: {why}", manager.display())]
pub struct ManagerError {
    manager: PathBuf,
    name: String,
    why: String,
}

struct Manager {
    program: PathBuf,
    /// The name by which the shim asks it for a program.
    asked_for: OsString,
    gives_way: bool,
}

impl Host {
    /// The program that `found` would start where the caller stands, with `chosen` among its variables.
    pub fn behind_shims(&self, found: &Path, chosen: &Env) -> Result<PathBuf, ManagerError> {
        let mut program = found.to_owned();
        for _ in 0..MOST_MANAGERS {
            let Some(manager) = self.manager_of(&program) else { break };
            let name = &*manager.asked_for;
            let next =
                || self.on_path(Path::new(name)).find(|other| other.parent() != program.parent());
            program = self.ask_which(&manager.program, name, chosen).or_else(|why| {
                next().filter(|_| manager.gives_way).ok_or_else(|| ManagerError {
                    manager: manager.program.clone(),
                    name: name.to_string_lossy().into_owned(),
                    why,
                })
            })?;
        }
        Ok(program)
    }

    /// Variables that make a shim choose as it does for the caller, if `script` names one by its path.
    ///
    /// Only pyenv and its siblings need this: under another HOME the others fail, and these choose otherwise.
    pub fn choices_for(&self, script: &Path) -> Vec<(String, OsString)> {
        let text = script_start(script).unwrap_or_default();
        let shims = regex::regex!(r#"/[^\s"']*/shims/[\w.-]+"#).find_iter(&text);
        let managers = shims.filter_map(|shim| {
            self.manager_of(Path::new(shim.as_str()))?
                .program
                .file_name()?
                .to_str()
                .map(str::to_uppercase)
        });
        let variables = |manager: String| {
            let version = format!("{manager}_VERSION");
            let chosen = self.var(&version).map(|value| (version.clone(), value.to_owned()));
            chosen.into_iter().chain([(format!("{manager}_DIR"), self.cwd.clone().into())])
        };
        managers.filter(|manager| manager.ends_with("ENV")).flat_map(variables).collect()
    }

    fn manager_of(&self, shim: &Path) -> Option<Manager> {
        let identity = |path: &Path| path.metadata().ok().map(|file| (file.dev(), file.ino()));
        let linked = LINKED.into_iter().filter(|(name, _)| !shim.ends_with(name)).find_map(
            |(name, gives_way)| {
                let places =
                    [shim.with_file_name(name), shim.canonicalize().ok()?.with_file_name(name)];
                let program = places.into_iter().find(|place| identity(place) == identity(shim))?;
                Some(Manager { program, asked_for: shim.file_name()?.to_owned(), gives_way })
            },
        );
        // Those of pyenv, asdf, rbenv and their like are scripts.
        linked.or_else(|| {
            let shim = shim.canonicalize().ok()?;
            let script = shim.parent()?.ends_with("shims").then(|| script_start(&shim))??;
            let (_, [manager]) =
                regex::regex!(r#"(?m)^exec "?([^"$\n]+?)"? exec ""#).captures(&script)?.extract();
            Some(Manager {
                program: self.program(Path::new(manager), Path::new(""))?,
                asked_for: shim.file_name()?.to_owned(),
                gives_way: false,
            })
        })
    }

    fn ask_which(&self, manager: &Path, name: &OsStr, chosen: &Env) -> Result<PathBuf, String> {
        let own = self.vars.iter().filter_map(|(name, value)| Some((name.to_str()?, &**value)));
        let chosen = chosen.iter().map(|(name, value)| (&**name, OsStr::new(value)));
        let invocation = Invocation {
            program: manager.to_owned(),
            args: vec!["which".to_owned(), name.to_string_lossy().into_owned()],
            cwd: self.cwd.clone(),
            env: own.chain(chosen).map(|(name, value)| (name, Cow::Borrowed(value))).collect(),
            stdin: None,
            timeout: TIMEOUT,
            partner: None,
            runs_beside_others: false,
        };
        let output = Supervisor::new()
            .and_then(|supervisor| supervisor.run(&invocation, None))
            .map_err(|error| error.to_string())?;
        let (printed, complaint) = (output.text(Stream::Stdout), output.text(Stream::Stderr));
        let named = self.program(Path::new(printed.trim()), Path::new(""));
        named.filter(|_| output.ending == Ending::Exited(0) && printed.contains('/')).ok_or_else(
            || format!("it {}: {}", output.ending, clip((complaint + &printed).trim(), 300)),
        )
    }
}
