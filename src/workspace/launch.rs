//! A command as a case or a profile asks for it.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use super::{RelPath, Secrets};

/// Variables by name, with values that may hold placeholders such as `<HOME>`.
pub type Env = BTreeMap<String, String>;

/// A command to start. Its arguments and variables may hold placeholders such as `<HOME>`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Launch {
    /// A path, or a bare name to look up on the workspace's PATH.
    pub program: PathBuf,
    pub args: Vec<String>,
    /// Variables on top of the workspace's.
    pub env: Env,
    /// The working directory, from the project's root.
    pub cwd: RelPath,
    /// Text for stdin. With it, all three streams are sockets, as they are for an agent's hook.
    pub input: Option<String>,
    /// Standard input as a shell's `<` gives it.
    pub stdin: Option<Stdin>,
    /// The starts of names of the workspace's variables that this command must not see.
    pub withheld: &'static [&'static str],
    /// Variables whose values are shown nowhere.
    pub secrets: Secrets,
    /// A limit other than the workspace's.
    pub timeout: Option<Duration>,
}

impl Launch {
    pub fn new(
        program: impl Into<PathBuf>,
        args: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            program: program.into(),
            args: args.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }

    pub fn shell(script: &str) -> Self {
        Self::new("/bin/sh", ["-c", script])
    }

    /// A case's own script, which stops at its first failing command.
    pub fn script(script: &str) -> Self {
        Self::new("/bin/sh", ["-ec", script])
    }

    pub fn is_script(&self) -> bool {
        self.program.as_os_str() == "/bin/sh"
            && self.args.first().is_some_and(|flags| flags == "-ec")
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stdin {
    /// A file of the project.
    File(RelPath),
    Text(String),
}
